//! `+default`, and the zero values that the generator gives as defaults.

use serde_json::{Value, json};

use super::comment::Doc;
use super::{Made, refusal};
use crate::go_syntax::MethodName;
use crate::go_types::{FileScope, Type, TypeName, TypeRef};
use crate::source::{Location, MAX_DEPTH};

/// The `+default` of a comment or else of the type, or of what that points to.
pub(super) fn declared<'a>(doc: &Doc<'a>, type_ref: &TypeRef<'a>, place: &Location) -> Made<Option<Value>> {
    if let Some(value) = in_comment(doc, type_ref.scope, place)? {
        return Ok(Some(value));
    }
    match type_ref.resolve_embedded().0? {
        Type::Named(named) => in_comment(&Doc::of_type(&named), named.scope, &named.location()),
        _ => Ok(None),
    }
}

fn in_comment<'a>(doc: &Doc<'a>, scope: FileScope<'a>, place: &Location) -> Made<Option<Value>> {
    let text = match doc.values("default") {
        [] | [""] => return Ok(None),
        [only] => *only,
        _ => return Err(refusal(place, "`+default` is given twice")),
    };
    let value = match text.strip_prefix("ref(").and_then(|rest| rest.strip_suffix(')')) {
        Some(reference) => {
            let (import_path, name) = reference.rsplit_once('.').unwrap_or((scope.package.import_path, reference));
            let package = scope.package.program.package(import_path)?;
            let Some((file, constant)) = package.sources.constant(name) else {
                return Err(refusal(place, &format!("`+default` refers to {reference}, which is no constant")));
            };
            constant.value().map_or(Ok(None), |value| FileScope { package, file }.json_value(&value))?
        }
        None => serde_json::from_str(text).ok(),
    };
    let unreadable = || {
        refusal(place, &format!("`+default={text}` is neither JSON nor a plain constant; a string needs its quotes"))
    };
    Ok(Some(value.ok_or_else(unreadable)?).filter(|value| !value.is_null()))
}

/// What a field that is left out decodes to, where the generator insists on that as its default.
pub(super) fn enforced(type_ref: &TypeRef, omits_empty: bool) -> Made<Option<Value>> {
    let mut at = type_ref.resolve()?;
    for _ in 0..MAX_DEPTH {
        let decodes_itself = match &at {
            Type::Named(named) => named.declared_method(MethodName::UnmarshalJson)?.is_some(),
            _ => false,
        };
        let is_time = at.name() == Some(TypeName::TIME);
        at = match at.underlying()? {
            Type::Struct(_) if decodes_itself || is_time => break,
            Type::Struct(fields) => match &fields[..] {
                [only] if only.decl.embedded => only.type_ref.resolve()?,
                _ => return Ok(Some(json!({}))),
            },
            Type::Basic("any" | "error") => break,
            Type::Basic(_) if omits_empty => break,
            Type::Basic("string") => return Ok(Some("".into())),
            Type::Basic("bool") => return Ok(Some(false.into())),
            Type::Basic(_) => return Ok(Some(0.into())),
            _ => break,
        };
    }
    Ok(None)
}
