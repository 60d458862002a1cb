//! Turns a generated map's string keys, references and dependencies into calls of `OpenAPIModelName`.

use foldhash::HashSet;

use super::{alignment, imports};
use crate::go_syntax::{MethodName, NameExpr, NameUse};
use crate::go_types::TypeName;
use crate::load::Repository;
use crate::repair::{Edit, Plan};
use crate::survey::{Map, Survey};

/// `is_wanted` is asked about each string, with the import path of the type that it names.
pub(super) fn rekey<'a>(
    repository: &Repository,
    survey: &Survey<'a>,
    map: &Map<'a>,
    is_wanted: &dyn Fn(&str, &str) -> bool,
    plan: &mut Plan,
) {
    let together: Vec<_> = survey.served_with(map).collect();
    let inputs: HashSet<_> = map.entries.iter().filter_map(|entry| Some(entry.key.go_type?.import_path)).collect();
    let call_for = |used: &NameUse| {
        let (NameExpr::Literal(text), spelling) = (&used.name, map.spelling(used)) else { return None };
        let go_type = spelling.go_type.filter(|go_type| is_wanted(text, go_type.import_path))?;
        let is_called = together.iter().filter_map(|each| each.entry_for(go_type)).any(|entry| entry.is_call());
        let named = spelling.declaration.iter().flatten().next().filter(|named| named.is_exported());
        let method = named.and_then(|named| named.declarations_of(MethodName::ModelName).next());
        // The generator sees a generated method only by its marker, and a marker only in a package that is an input.
        let is_seen = method.is_some_and(|method| {
            !method.method.pointer_receiver
                && (method.scope.file.visibility.generator || inputs.contains(go_type.import_path))
        });
        (is_called || is_seen).then(|| (used.span.clone(), go_type))
    };
    let calls: Vec<_> = map.literal.name_uses().filter_map(call_for).collect();
    if calls.is_empty() {
        return;
    }
    plan.attempt(map.location(), "the map", |plan| {
        if let Some(old) = map.servers.iter().find(|server| !server.pins.publishes_verbatim()) {
            return Err(format!("k8s.io/apiserver {} serves it, and needs its keys as they are", old.pins.apiserver));
        }
        if map.server().is_none() && !map.generator.generates_method_keys() {
            return Err("the pinned kube-openapi is from before 0.35, and would write the same keys again".to_owned());
        }
        let is_unread = map.entries.iter().any(|entry| entry.definition().is_none());
        if is_unread || map.file.package.complete().is_err() {
            return Err("it, or its package, could not be read fully; regenerate it with openapi-gen".to_owned());
        }
        let path = &*map.file.file.path;
        let old = plan.text(path)?;
        let types: HashSet<TypeName> = calls.iter().map(|(_, go_type)| *go_type).collect();
        let summary = format!("re-keyed {} type{}", types.len(), if types.len() == 1 { "" } else { "s" });
        let body = imports::with_calls(&old.body, map.file, calls).and_then(|body| alignment::realigned(path, body));
        let body = body.ok_or("it is not laid out as the generator writes it; regenerate it with openapi-gen")?;
        plan.take(repository, vec![Edit { path: path.to_owned(), old, body, summaries: vec![summary] }])
    });
}
