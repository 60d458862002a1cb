//! Finds what is to be inlined in a file: its CRDs, the definition that `--root` names, or the schema that it is.

use crate::crd::keyword::{PRESERVE, TYPES};
use crate::diagnostic::Failure;
use crate::document::{Document, Member, Node, Value, pointer};
use crate::source::Location;
use crate::spec::Version;

const NAMES_SHOWN: usize = 8;
const SHAPING_KEYWORDS: [&str; 11] = [
    "$ref",
    "type",
    "properties",
    "additionalProperties",
    "patternProperties",
    "items",
    "allOf",
    "anyOf",
    "oneOf",
    "enum",
    PRESERVE,
];

/// Each CRD in `root`, with the pointer to it.
pub(super) fn crds<'n, 'a>(root: &'n Node<'a>) -> Vec<(String, &'n Node<'a>)> {
    let items = root.list("items").iter().enumerate().map(|(index, item)| (format!("/items/{index}"), item));
    match root.text("kind") {
        Some("CustomResourceDefinition") => vec![(String::new(), root)],
        Some("CustomResourceDefinitionList") => items.collect(),
        Some("List") => {
            let within = |(outer, item): (String, _)| {
                crds(item).into_iter().map(move |(inner, crd)| (outer.clone() + &inner, crd))
            };
            items.flat_map(within).collect()
        }
        _ => Vec::new(),
    }
}

/// The one document of a file without CRDs, and the schema in it.
pub(super) fn schema<'a>(document: &Document<'a>, name: Option<&str>) -> Result<(Node<'a>, Node<'a>), Failure> {
    let fail = |message: String| Failure::cannot_run(message).at(Location::start_of(&document.path));
    let root = match &document.roots[..] {
        [root] => root,
        [] => return Err(fail("is empty".to_owned())),
        _ => return Err(fail("holds several documents and no CRD; give one schema at a time".to_owned())),
    };
    let homes: [&[&str]; 3] = [&["definitions"], &["$defs"], &["components", "schemas"]];
    let definitions: Vec<_> = homes.iter().filter_map(|home| root.at(home)).flat_map(Node::members).collect();
    let schema = match name {
        Some(name) => &pick(&definitions, name).map_err(fail)?.value,
        None if Version::of(root).is_none() && is_schema(root, definitions.is_empty()) => root,
        None if definitions.is_empty() => {
            return Err(fail("holds no JSON Schema, no OpenAPI definitions and no CRD".to_owned()));
        }
        None => return Err(fail(format!("holds definitions; choose one with --root{}", listed(&definitions)))),
    };
    Ok((root.clone(), schema.clone()))
}

fn is_schema(root: &Node, has_no_definitions: bool) -> bool {
    // A package.json or a Secret also has a `type`.
    let has_other_type = root.text("type").is_some_and(|kind| !TYPES.contains(&kind));
    let is_open = root.get("$schema").is_some() || (root.is_object() && root.members().is_empty());
    let has_shape = SHAPING_KEYWORDS.iter().any(|key| root.get(key).is_some());
    (has_shape && !has_other_type) || (is_open && has_no_definitions) || matches!(root.value, Value::Bool(true))
}

/// The definition called `name`, or the only one whose name ends in it.
fn pick<'n, 'a>(definitions: &[&'n Member<'a>], name: &str) -> Result<&'n Member<'a>, String> {
    let plain = |member: &Member| pointer::unescape(&member.key).into_owned();
    if let Some(exact) = definitions.iter().rev().find(|member| member.key == name || plain(member) == name) {
        return Ok(exact);
    }
    let ends_in_name =
        |member: &&Member| plain(member).strip_suffix(name).is_some_and(|rest| rest.ends_with(['.', '/']));
    match &definitions.iter().copied().filter(ends_in_name).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => {
            let last = |name: &str| name.rsplit(['.', '/']).next().unwrap_or_default().to_lowercase();
            let is_near = |member: &&Member| strsim::osa_distance(&last(&member.key), &last(name)) <= 2;
            let near: Vec<_> = definitions.iter().copied().filter(is_near).collect();
            Err(format!(
                "has no definition `{name}`{}{}",
                if near.is_empty() { "" } else { "; the nearest are" },
                listed(&near)
            ))
        }
        several => {
            Err(format!("has several definitions that end in `{name}`; give more of the name{}", listed(several)))
        }
    }
}

fn listed(definitions: &[&Member]) -> String {
    let names: String = definitions.iter().take(NAMES_SHOWN).map(|member| format!("\n{}", member.key)).collect();
    let more = definitions.len().saturating_sub(NAMES_SHOWN);
    if more == 0 { names } else { format!("{names}\nand {more} more") }
}
