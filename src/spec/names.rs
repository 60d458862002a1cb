//! What is wrong with definitions' names, and what they should be.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::{Definition, GroupVersionKind, Spec};
use crate::document::pointer;
use crate::model_name::{friendly, needs_escape};

/// Endings of the hosts in Go import paths. Those that are also everyday words in a name are left out.
const TOP_LEVEL_DOMAINS: [&str; 12] = ["ai", "cc", "cn", "co", "com", "de", "dev", "io", "net", "org", "sh", "xyz"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NameFault {
    Slash,
    Reversed,
}

/// A definition's name, taken apart.
pub(crate) struct Spelling<'n> {
    /// What comes before the type's name: `io.k8s.api.core.v1`, or the `v1` of `v1Pod`.
    pub qualifier: &'n str,
    pub type_name: &'n str,
}

impl<'n> Spelling<'n> {
    pub fn of(name: &'n str) -> Self {
        let last = name.rfind('.').map_or(0, |dot| dot + 1);
        let (qualifier, type_name) = name.split_at(last + name[last..].find(char::is_uppercase).unwrap_or_default());
        Self { qualifier: qualifier.trim_end_matches(['.', '_']), type_name }
    }

    /// The last of the qualifier's words that is an API version.
    pub fn version(&self) -> Option<&'n str> {
        self.qualifier.rsplit(['.', '/', '_']).find(|word| is_version(word))
    }

    /// False if it names another version.
    pub fn may_be_of(&self, version: Option<&str>) -> bool {
        self.version().zip(version).is_none_or(|(own, other)| own == other)
    }
}

fn is_version(word: &str) -> bool {
    word.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// The faulty names of one document.
pub(crate) struct Names<'d> {
    /// In the order written, each with the name that it stands for.
    faulty: IndexMap<&'d str, (NameFault, String)>,
    /// How many definitions stand for each of those names.
    claims: HashMap<String, usize>,
}

impl<'d> Names<'d> {
    pub fn new(spec: &Spec<'d>) -> Self {
        let has_reversed = spec.definitions.values().any(|definition| is_reversed(definition, false));
        let judge = |definition: &Definition<'d>| {
            let name = definition.name;
            if needs_escape(name) {
                return Some((name, (NameFault::Slash, Self::dotted(name))));
            }
            is_reversed(definition, has_reversed).then(|| (name, (NameFault::Reversed, friendly(name))))
        };
        let faulty: IndexMap<_, _> = spec.definitions.values().filter_map(judge).collect();
        let mut claims = HashMap::default();
        for (_, meant) in faulty.values() {
            *claims.entry(meant.clone()).or_insert(usize::from(spec.definitions.contains_key(&**meant))) += 1;
        }
        Self { faulty, claims }
    }

    /// A name with its slashes, in either spelling, turned into dots.
    pub fn dotted(name: &str) -> String {
        let path = pointer::unescape(name);
        if path.contains('/') { friendly(&path) } else { path.into_owned() }
    }

    pub fn fault(&self, name: &str) -> Option<NameFault> {
        self.faulty.get(name).map(|(fault, _)| *fault)
    }

    pub fn with_fault(&self, wanted: NameFault) -> impl Iterator<Item = &'d str> {
        self.faulty.iter().filter(move |(_, (fault, _))| *fault == wanted).map(|(name, _)| *name)
    }

    /// The dotted name that `name` stands for: itself, unless it is faulty.
    pub fn meant<'n>(&'n self, name: &'n str) -> &'n str {
        self.faulty.get(name).map_or(name, |(_, meant)| meant)
    }

    pub fn spelling<'n>(&'n self, name: &'n str) -> Spelling<'n> {
        Spelling::of(self.meant(name))
    }

    /// Whether some faulty name stands for this one.
    pub(super) fn is_claimed(&self, name: &str) -> bool {
        self.claims.contains_key(name)
    }

    /// What a faulty name can be changed to, or why it cannot.
    pub(super) fn replacement<'n>(&'n self, name: &'n str) -> Result<&'n str, &'static str> {
        match self.meant(name) {
            meant if needs_escape(meant) => Err("the dotted name would still hold a `~`; choose another name"),
            meant if self.claims.get(meant) != Some(&1) => {
                Err("another definition has the dotted name, or would get it too; keep one of them")
            }
            meant => Ok(meant),
        }
    }
}

/// Whether a name reads `Type.version.….domain`. In a document with one clear case, any domain will do.
fn is_reversed(definition: &Definition, has_reversed: bool) -> bool {
    if !definition.name.starts_with(char::is_uppercase) || needs_escape(definition.name) {
        return false;
    }
    let words: Vec<_> = definition.name.split('.').collect();
    let [type_name, package, _, .., domain] = words[..] else { return false };
    let is_lower = |word: &str| word.starts_with(char::is_lowercase);
    let is_own_kind =
        || GroupVersionKind::of(definition.schema).any(|(own, _)| own.kind == type_name && own.version == package);
    is_lower(package)
        && is_lower(domain)
        && (TOP_LEVEL_DOMAINS.contains(&domain) || (has_reversed && is_version(package)) || is_own_kind())
}
