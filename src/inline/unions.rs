//! `anyOf` and `oneOf` that stand for something simpler: a wrapper, a nullable, an enum or a list of types.

use foldhash::HashSet;
use serde_json::Value as Json;

use super::merge::{self, Mode};
use super::schema::{Part, Place, Schema, Types};

pub(super) fn simplify(schema: &mut Schema) {
    let unions = ["anyOf", "oneOf"].map(|key| Some((key, schema.words.shift_remove_full(key)?)));
    for (key, (index, _, word)) in unions.into_iter().rev().flatten() {
        let inner = union(word.at, key, word.part.into_schemas());
        merge::absorb(schema, inner, index, Mode::Intersect);
    }
}

/// The schema of a value that fits any of `choices`.
pub(super) fn either(at: Place, mut choices: Vec<Schema>) -> Schema {
    let mut seen = HashSet::default();
    choices.retain(|choice| seen.insert(choice.to_json().to_string()));
    union(at, "anyOf", choices)
}

fn union(at: Place, key: &'static str, mut branches: Vec<Schema>) -> Schema {
    if branches.is_empty() {
        return Schema::anything(at);
    }
    let allows_null = branches.iter().any(Schema::names_null);
    let has_null_branch = branches.iter().any(is_null);
    branches.retain(|branch| !branch.is_nothing() && !is_null(branch));
    let mut schema = match branches.len() {
        0 if has_null_branch => Schema::with(at, "type", Part::Data(Json::Array(Vec::new()))),
        0 => Schema::nothing(at),
        1 => branches.remove(0),
        _ => several(at, key, branches),
    };
    if has_null_branch {
        schema.allow_null();
    } else if allows_null {
        schema.set("nullable", true);
    }
    schema
}

/// OpenAPI 3.0 has no type for null, and spells it as a nullable enum of nothing else.
fn is_null(branch: &Schema) -> bool {
    branch.types().is_some_and(|types| types.0.is_empty())
        || (branch.is("nullable") && branch.list("enum") == [Json::Null])
}

fn several(at: Place, key: &'static str, branches: Vec<Schema>) -> Schema {
    let mut schema = Schema::anything(at);
    let types: Option<Vec<_>> = branches.iter().map(Schema::types).collect();
    let types = types.map(|each| Types::of(each.into_iter().flat_map(|types| types.0)));
    if let Some(types) = &types {
        schema.set_types(types);
    }
    let all_say_only = |keys: &[&str]| branches.iter().all(|branch| branch.says_only(keys));
    if all_say_only(&["type", "nullable", "enum"]) && branches.iter().all(|branch| branch.has("enum")) {
        let mut seen = HashSet::default();
        let choices = branches.iter().flat_map(|branch| branch.list("enum"));
        schema.set("enum", choices.filter(|choice| seen.insert(choice.to_string())).cloned().collect::<Json>());
    } else if types == Some(Types::int_or_string()) && branches.len() == 2 && branches.iter().all(has_only_own_bounds) {
        // A bound on numbers says nothing of strings, nor the other way round, so both can stand side by side.
        let words = branches.into_iter().flat_map(|branch| branch.words);
        schema.words.extend(words.filter(|(key, _)| INTEGER_BOUNDS.contains(key) || STRING_BOUNDS.contains(key)));
    } else if !all_say_only(&["type", "nullable"]) {
        schema.put(key, Part::Many(branches));
    }
    schema
}

const INTEGER_BOUNDS: [&str; 5] = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const STRING_BOUNDS: [&str; 3] = ["minLength", "maxLength", "pattern"];

fn has_only_own_bounds(branch: &Schema) -> bool {
    let own = match branch.types().and_then(|types| types.single()) {
        Some("integer") => [&INTEGER_BOUNDS[..], &["format"]].concat(),
        Some("string") => STRING_BOUNDS.to_vec(),
        _ => return false,
    };
    branch.says_only(&[&own[..], &["type", "nullable"]].concat())
}
