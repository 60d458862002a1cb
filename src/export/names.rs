//! The names of the exported definitions.

use foldhash::HashMap;

use super::{Made, Options, refusal};
use crate::document::pointer;
use crate::generator::markers::PackageMarkers;
use crate::go_types::{Named, TypeName};
use crate::model_name::{Evidence, Published, canonical};

pub(super) struct Name {
    pub key: String,
    pub reference: String,
    /// The server finds the kind under this name.
    pub keeps_kind: bool,
}

/// By `IMPORT_PATH.Type`.
pub(super) fn assign<'n, 'a: 'n>(
    types: impl Iterator<Item = &'n Named<'a>>,
    options: &Options,
) -> Made<HashMap<String, Name>> {
    let types: Vec<_> = types.collect();
    let mut short = if options.short_names {
        shortened(types.iter().map(|named| named.name()).collect())
    } else {
        HashMap::default()
    };
    let (mut names, mut holders) = (HashMap::default(), HashMap::default());
    let mut markers = HashMap::default();
    for named in types {
        let of_package =
            markers.entry(named.package().import_path).or_insert_with(|| PackageMarkers::new(named.package()));
        let marker = of_package.choose(named).model_package;
        let (name, keeps_kind, escapes_key) = match (short.remove(&named.name()), &options.upstream) {
            (Some(short), _) => (short, true, false),
            (None, None) => (canonical(named, marker.as_ref()), true, false),
            (None, Some(pins)) => {
                let published = Published::of(named, marker.as_ref(), pins, &Evidence::default())?;
                (published.name, published.keeps_kind, pins.escapes_keys())
            }
        };
        if let Some(other) = holders.insert(name.clone(), named.name()).filter(|_| options.upstream.is_none()) {
            let why = format!("{} and {other} are both named {name}; correct one, or use --short-names", named.name());
            return Err(refusal(&named.location(), &why));
        }
        let escaped = pointer::escape(&name);
        let reference = format!("{}{escaped}", options.version.prefix());
        names.insert(
            named.name().to_string(),
            Name { key: if escapes_key { escaped } else { name }, reference, keeps_kind },
        );
    }
    Ok(names)
}

/// Each type's own name. Those that collide take on elements of their paths, from the end, until they do not.
fn shortened<'a>(types: Vec<TypeName<'a>>) -> HashMap<TypeName<'a>, String> {
    let capitalised =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>();
    let spell = |go_type: TypeName, length: usize| {
        let elements: Vec<_> = go_type.import_path.split('/').collect();
        let words = elements[elements.len().saturating_sub(length)..]
            .iter()
            .flat_map(|each| each.split(|c: char| !c.is_alphanumeric()));
        words.chain([go_type.name]).map(capitalised).collect::<String>()
    };
    let mut names = HashMap::default();
    let mut taken = HashMap::default();
    let mut open = types;
    for length in 0.. {
        open.iter().for_each(|&go_type| *taken.entry(spell(go_type, length)).or_insert(0) += 1);
        open.retain(|&go_type| {
            let name = spell(go_type, length);
            let is_settled = taken[&name] == 1 || length > go_type.import_path.split('/').count();
            if is_settled {
                // Paths that differ only in punctuation or case leave nothing but a number.
                let number = if taken[&name] == 1 { String::new() } else { format!("_{}", names.len()) };
                names.insert(go_type, name + &number);
            }
            !is_settled
        });
        if open.is_empty() {
            break;
        }
    }
    names
}
