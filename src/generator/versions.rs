//! The versions that a build pins, and what follows from them.

use std::fmt;
use std::str::FromStr;

use crate::go_syntax::Target;
use crate::go_types::JsonTag;
use crate::load::{Module, Program};
use crate::source::Location;

/// The time in a pseudo-version, as the number `YYYYMMDDhhmmss`.
pub(crate) type Stamp = u64;

/// For each release of Kubernetes: its minor version, when work on it began, and the kube-openapi that it pins.
/// Work on 0.35 counts from the commit that made the server publish names verbatim.
const RELEASES: [(u64, Stamp, Stamp); 9] = [
    (30, 0, 20240228011516),
    (31, 20240417000000, 20240228011516),
    (32, 20240813000000, 20241105132330),
    (33, 20241211000000, 20250318190949),
    (34, 20250423000000, 20250710124328),
    (35, 20250910000000, 20250910181357),
    (36, 20251217000000, 20260317180543),
    (37, 20260422000000, 20260721132016),
    (38, 20260826000000, 20261014044854),
];

/// The first kube-openapi with each change.
const LOOKS_UP_METHODS: Stamp = 20250905201326;
const READS_MODEL_MARKER: Stamp = 20250909170358;
const ESCAPES_KEYS: Stamp = 20260330154417;
const FLATTENS_BY_EMPTY_NAME: Stamp = 20260414162039;
const DROPS_ELEMENT_DEFAULTS: Stamp = 20260509000000;
const READS_OMITEMPTY_EXACTLY: Stamp = 20260512000000;

/// A version of the k8s.io modules.
#[derive(Clone, Debug)]
pub(crate) struct Release {
    pub minor: u64,
    text: String,
}

impl Release {
    fn newest() -> Self {
        let (minor, ..) = RELEASES[RELEASES.len() - 1];
        Self { minor, text: format!("v0.{minor}") }
    }

    /// A fork often has a version of its own, or a mere date. Then the `require` line tells more.
    pub fn of(module: &Module) -> Option<Self> {
        let required = module.version.as_deref();
        let (own_line, fork) = match &module.replacement {
            Some(Target::Module { path, version }) if *path == module.path => (Some(version.as_str()), None),
            Some(Target::Module { version, .. }) => (None, Some(version.as_str())),
            _ => (None, None),
        };
        let tagged = |version: Option<&str>| version.filter(|version| version.starts_with("v0."))?.parse::<Self>().ok();
        let dated = |version: Option<&str>| {
            let made = stamp(version?)?;
            let (minor, ..) = RELEASES.iter().rfind(|(_, began, _)| *began <= made)?;
            Some(Self { minor: *minor, text: version?.to_owned() })
        };
        // No release of these modules is older than v0.15.
        let release_of_fork = tagged(fork).filter(|release| release.minor >= 15);
        let by_tag = tagged(own_line).or(release_of_fork).or_else(|| dated(own_line)).or_else(|| tagged(required));
        by_tag.or_else(|| dated(fork)).or_else(|| dated(required))
    }

    fn kube_openapi(&self) -> Stamp {
        RELEASES.iter().rfind(|(minor, ..)| *minor <= self.minor).map_or(0, |(.., pinned)| *pinned)
    }
}

/// Takes `v0.35.0`, `0.35`, and Kubernetes' own `v1.35.2`.
impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare = text.strip_prefix('v').unwrap_or(text);
        let version = semver::Version::parse(bare).or_else(|_| semver::Version::parse(&format!("{bare}.0")));
        let version = version.ok().filter(|version| version.major <= 1 && version.minor > 0);
        let version = version.ok_or("expected a release of k8s.io/apiserver, such as v0.35.0")?;
        // The first alpha is tagged when the release before it branches off, and holds nothing new.
        let is_branch_point = version.pre.as_str() == "alpha.0"
            || (version.pre.starts_with("alpha.0.") && version.minor == 35 && stamp(text) < Some(RELEASES[5].1));
        Ok(Self { minor: version.minor - u64::from(is_branch_point), text: format!("v{bare}") })
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The date of a pseudo-version. The zero date stands in for a module that is only ever replaced.
fn stamp(version: &str) -> Option<Stamp> {
    let digits = version.rsplit(['-', '.']).nth(1).filter(|digits| digits.len() == 14)?;
    digits.parse().ok().filter(|&made| made > 20000101000000)
}

/// When the generator writes a field's properties among its parent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InlineRule {
    /// Until April 2026: the tag's first option is `inline`.
    ByOption,
    /// Since: the field is embedded, and has a `json` tag without a name.
    ByEmptyName,
}

impl InlineRule {
    pub fn other(self) -> Self {
        if self == Self::ByOption { Self::ByEmptyName } else { Self::ByOption }
    }
}

/// The API server and the kube-openapi of one build. kube-openapi holds both the generator and the builder.
#[derive(Clone, Debug)]
pub(crate) struct Pins {
    pub apiserver: Release,
    pub kube_openapi: Stamp,
    /// The line that decides; none in a preview, or when nothing is pinned.
    pub location: Option<Location>,
    pub is_preview: bool,
}

impl Pins {
    pub fn of(program: &Program, preview: Option<&Release>) -> Self {
        if let Some(release) = preview {
            return Self {
                apiserver: release.clone(),
                kube_openapi: release.kube_openapi(),
                location: None,
                is_preview: true,
            };
        }
        let pinned =
            |path| program.module(path).and_then(|module| Some((Release::of(module)?, module.location.clone())));
        let (release, location) = pinned("k8s.io/apiserver").or_else(|| pinned("k8s.io/apimachinery")).unzip();
        let module = program.module("k8s.io/kube-openapi");
        let required = module.and_then(|module| stamp(module.version.as_deref()?));
        let replaced = module.and_then(|module| match &module.replacement {
            Some(Target::Module { path, version }) => {
                stamp(version).filter(|_| *path == module.path || required.is_none())
            }
            _ => None,
        });
        let apiserver = release.unwrap_or_else(Release::newest);
        let kube_openapi = replaced.or(required).unwrap_or_else(|| apiserver.kube_openapi());
        Self { apiserver, kube_openapi, location, is_preview: false }
    }

    /// The server publishes a model name as it is. Before 0.35 it reversed and dotted it.
    pub fn publishes_verbatim(&self) -> bool {
        self.apiserver.minor >= 35
    }

    /// The builder asks a kind for its `OpenAPIModelName`.
    pub fn looks_up_methods(&self) -> bool {
        self.kube_openapi >= LOOKS_UP_METHODS
    }

    /// The generator knows `+k8s:openapi-model-package`, and keys the map by methods.
    pub fn generates_method_keys(&self) -> bool {
        self.kube_openapi >= READS_MODEL_MARKER
    }

    /// The builder writes `~1` for `/` in a definition's key too, not only in references.
    pub fn escapes_keys(&self) -> bool {
        self.kube_openapi >= ESCAPES_KEYS
    }

    /// The generator gives a list's items and a map's values a default too.
    pub fn gives_elements_defaults(&self) -> bool {
        self.kube_openapi < DROPS_ELEMENT_DEFAULTS
    }

    /// Whether the generator takes a tag to say `omitempty`. It used to find the word even in the name.
    pub fn omits_empty(&self, tag: &JsonTag) -> bool {
        let is_anywhere = tag.text.as_ref().is_some_and(|text| text.contains("omitempty"));
        is_anywhere
            && (self.kube_openapi < READS_OMITEMPTY_EXACTLY || tag.options().any(|option| option == "omitempty"))
    }

    pub fn inline_rule(&self) -> InlineRule {
        if self.kube_openapi >= FLATTENS_BY_EMPTY_NAME { InlineRule::ByEmptyName } else { InlineRule::ByOption }
    }
}
