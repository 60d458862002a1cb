//! `x-kubernetes-list-type` and its keys.

use foldhash::HashSet;

use super::Faults;
use super::keyword::{LIST_KEYS, LIST_TYPE, MAP_TYPE};
use super::schema::Schema;
use crate::document::{Member, Node};

pub(super) fn check(list: &Schema, faults: &mut Faults) {
    if list.text(LIST_TYPE) != Some("map") {
        faults.refuse(list.filled(LIST_KEYS), "needs `x-kubernetes-list-type: map`");
    }
    let Some(word) = list.word(LIST_TYPE) else { return };
    if list.is_not("array") {
        return faults.refuse(Some(word), "needs `type: array`");
    }
    match word.value.as_str().unwrap_or_default() {
        "atomic" => return,
        "set" => list.items.iter().for_each(|items| set(word, items, faults)),
        "map" if list.filled(LIST_KEYS).is_none() => {
            faults.refuse(Some(word), &format!("is map, so needs `{LIST_KEYS}`"))
        }
        "map" => list.items.iter().for_each(|items| map(word, list.list(LIST_KEYS), items, faults)),
        _ => return faults.refuse(Some(word), "must be atomic, set or map"),
    }
    if let Some(nullable) = list.items.as_ref().and_then(|items| items.word("nullable")) {
        faults.because(word, nullable.key_span, "the items of a set or map list cannot be `nullable`");
    }
}

fn set(word: &Member, items: &Schema, faults: &mut Faults) {
    let key = match items.kind() {
        "array" if items.text(LIST_TYPE).is_some_and(|kind| kind != "atomic") => LIST_TYPE,
        "object" if items.text(MAP_TYPE) != Some("atomic") => MAP_TYPE,
        _ => return,
    };
    let at = items.word(key).map_or(items.at, |word| word.key_span);
    faults.because(word, at, format!("the items of a set need `{key}: atomic`"));
}

fn map(word: &Member, keys: &[Node], items: &Schema, faults: &mut Faults) {
    if items.opaque {
        return;
    }
    if items.is_not("object") {
        return faults.because(word, items.type_at(), "the items of a map list need `type: object`");
    }
    let required: HashSet<_> = items.list("required").iter().map(|name| name.as_str().unwrap_or_default()).collect();
    let mut seen = HashSet::default();
    for key in keys {
        let name = key.as_str().unwrap_or_default();
        let mut refuse = |at, rest| faults.because(word, at, format!("the list-map key `{name}` {rest}"));
        if !seen.insert(name) {
            refuse(key.span, "is repeated");
            continue;
        }
        let Some(property) = items.properties.get(name) else {
            refuse(key.span, "is not a property of the items");
            continue;
        };
        if matches!(property.kind(), "array" | "object") {
            refuse(property.type_at(), "is not a scalar");
        }
        if !required.contains(name) && property.word("default").is_none() && !property.opaque {
            refuse(property.at, "is neither required nor given a default");
        }
        if let Some(nullable) = property.word("nullable") {
            refuse(nullable.key_span, "cannot be `nullable`");
        }
    }
}
