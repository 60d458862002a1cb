//! `+union` and its kin, as `x-kubernetes-unions`.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde_json::{Value, json};

use super::comment::Doc;
use super::{Made, Schema};
use crate::generator::markers::is_opted_out;
use crate::generator::{InlineRule, property_name};
use crate::go_types::{Field, Named, Type, TypeName};
use crate::source::MAX_DEPTH;

pub(super) fn extension(named: &Named, rule: InlineRule) -> Made<Schema> {
    let mut unions = Vec::new();
    gather(named, rule, &mut HashSet::default(), &mut unions)?;
    Ok((!unions.is_empty()).then(|| ("x-kubernetes-unions".to_owned(), unions.into())).into_iter().collect())
}

/// The struct's own union, then those of the structs that it inlines, then that of its `+unionDeprecated` fields.
fn gather<'a>(
    named: &Named<'a>,
    rule: InlineRule,
    seen: &mut HashSet<TypeName<'a>>,
    unions: &mut Vec<Value>,
) -> Made<()> {
    if seen.len() > 16 * MAX_DEPTH || !seen.insert(named.name()) {
        return Ok(());
    }
    let (inlined, own): (Vec<_>, Vec<_>) =
        named.fields()?.into_iter().flatten().partition(|field| rule.flattens(field));
    let own: Vec<_> =
        own.iter().filter_map(|field| Some((property_name(field)?, Doc::of_field(field), field))).collect();
    if Doc::of_type(named).has("union") {
        let current: Vec<_> = own.iter().filter(|(_, doc, _)| !doc.has("unionDeprecated")).collect();
        unions.push(union(&current, |doc| !doc.has("unionDiscriminator")));
    }
    for field in inlined.iter().filter(|field| !is_opted_out(field)) {
        if let Type::Named(inner) = field.type_ref.resolve()? {
            gather(&inner, rule, seen, unions)?;
        }
    }
    let is_member = |doc: &Doc| doc.has("unionDeprecated") && !doc.has("union");
    if own.iter().any(|(_, doc, _)| is_member(doc)) {
        unions.push(union(&own.iter().collect::<Vec<_>>(), is_member));
    }
    Ok(())
}

fn union(fields: &[&(String, Doc, &Field)], is_member: impl Fn(&Doc) -> bool) -> Value {
    let members = fields.iter().filter(|(_, doc, _)| is_member(doc));
    let members: BTreeMap<_, _> = members.map(|(name, _, field)| (name, &field.decl.name)).collect();
    match fields.iter().rfind(|(_, doc, _)| doc.has("unionDiscriminator")) {
        Some((name, ..)) => json!({"discriminator": name, "fields-to-discriminateBy": members}),
        None => json!({"fields-to-discriminateBy": members}),
    }
}
