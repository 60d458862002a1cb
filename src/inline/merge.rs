//! Makes one schema of two that apply to the same value.

use foldhash::HashSet;
use indexmap::map::Entry;
use serde_json::Value as Json;

use super::bounds;
use super::schema::{ANNOTATIONS, BOTH_TYPES, Part, Schema, Word};
use crate::crd::keyword::{EMBEDDED, PRESERVE, VALIDATIONS};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// The outer schema's keywords win, as those beside a `$ref` do. Fields and `required` still add up.
    Override,
    /// Both must hold, as in `allOf`.
    Intersect,
}

/// Merges the schemas under `key` into `schema`, in the place of that key.
pub(super) fn flatten(schema: &mut Schema, key: &str, mode: Mode) {
    let Some((mut index, _, word)) = schema.words.shift_remove_full(key) else { return };
    for inner in word.part.into_schemas() {
        index = absorb(schema, inner, index, mode);
    }
}

/// Merges `inner` into `outer`. New keywords go in at `index`; returns the index after them.
pub(super) fn absorb(outer: &mut Schema, mut inner: Schema, mut index: usize, mode: Mode) -> usize {
    bounds::settle(outer, &mut inner, mode == Mode::Override);
    // `nullable` beside a wrapper is how generators say "this, or null".
    let adds_null = outer.is("nullable") && !outer.has("enum");
    outer.edits.append(&mut inner.edits);
    outer.maybe.append(&mut inner.maybe);
    let left_over = inner.take("allOf");
    for (key, word) in inner.words {
        if outer.has(key) {
            combine(outer, key, word, mode);
        } else {
            index = index.min(outer.words.len());
            outer.words.shift_insert(index, key, word);
            index += 1;
        }
    }
    if adds_null {
        outer.allow_null();
    }
    for check in left_over.into_iter().flat_map(|word| word.part.into_schemas()) {
        index = absorb(outer, check, index, Mode::Intersect);
    }
    index
}

fn combine(outer: &mut Schema, key: &'static str, theirs: Word, mode: Mode) {
    let append = |ours: &mut Schema, theirs| _ = absorb(ours, theirs, usize::MAX, mode);
    match (&mut outer.words[key].part, theirs.part) {
        (Part::Named(ours), Part::Named(theirs)) => {
            for (name, schema) in theirs {
                match ours.entry(name) {
                    Entry::Occupied(both) => append(both.into_mut(), schema),
                    Entry::Vacant(new) => drop(new.insert(schema)),
                }
            }
        }
        (Part::One(_), _) if key == "additionalProperties" && mode == Mode::Override => {}
        (Part::One(ours), Part::One(theirs)) if key != "not" => append(ours, *theirs),
        (Part::Data(ours), Part::Data(data)) if *ours == data => {}
        (Part::Data(_), Part::Data(data)) => {
            if let Some(data) = combine_data(outer, key, data, mode) {
                keep_apart(outer, key, Word { at: theirs.at, part: Part::Data(data) });
            }
        }
        (_, part) => keep_apart(outer, key, Word { at: theirs.at, part }),
    }
}

/// Gives `theirs` back if it is a check that one keyword cannot hold together with ours.
fn combine_data(outer: &mut Schema, key: &'static str, theirs: Json, mode: Mode) -> Option<Json> {
    let texts = |list: &[Json]| list.iter().map(Json::to_string).collect::<HashSet<_>>();
    let their_list = theirs.as_array().map_or(&[][..], Vec::as_slice);
    match key {
        _ if ANNOTATIONS.contains(&key) || key == BOTH_TYPES => {}
        "required" | VALIDATIONS => {
            let mut seen = texts(outer.list(key));
            let new = their_list.iter().filter(|item| seen.insert(item.to_string())).cloned();
            outer.data_mut(key)?.as_array_mut()?.extend(new);
        }
        "nullable" if mode == Mode::Override && outer.is(key) => {}
        _ if mode == Mode::Override => outer.edit(key, format!("`{key}` beside `$ref` replaces the target's")),
        "nullable" | "uniqueItems" | "exclusiveMinimum" | "exclusiveMaximum" | PRESERVE | EMBEDDED => {
            outer.set(key, true)
        }
        "type" => {
            let shared = outer.types()?.shared(&Schema::with(outer.at, key, Part::Data(theirs)).types()?);
            if shared.0.is_empty() && !outer.is("nullable") {
                outer.edit(key, "no value has all the types that apply here; kept this one");
            } else {
                outer.set_types(&shared);
            }
        }
        "enum" => {
            let allowed = texts(their_list);
            let shared: Vec<_> =
                outer.list(key).iter().filter(|item| allowed.contains(&item.to_string())).cloned().collect();
            if shared.is_empty() {
                return Some(theirs);
            }
            outer.set(key, shared);
        }
        "pattern" | "format" | "multipleOf" => return Some(theirs),
        _ if key.starts_with("min") || key.starts_with("max") => {
            if (theirs.as_f64() > outer.number(key)) == key.starts_with("min") {
                outer.set(key, theirs);
            }
        }
        _ => outer.edit(key, format!("`{key}` is given twice with different values; kept this one")),
    }
    None
}

/// Adds a check to `allOf`, where the structural rules allow it.
pub(super) fn keep_apart(outer: &mut Schema, key: &'static str, word: Word) {
    let entry = outer.words.entry("allOf").or_insert(Word { at: word.at, part: Part::Many(Vec::new()) });
    if let Part::Many(checks) = &mut entry.part {
        checks.push(Schema::with(word.at, key, word.part));
    }
}
