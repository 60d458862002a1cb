//! The two markers, read exactly as the generator reads them, and the types that they choose.

use crate::diagnostic::Fact;
use crate::go_syntax::{Comment, GoFile};
use crate::go_types::{Field, Named};
use crate::load::Package;
use crate::source::Location;

pub(crate) const GENERATE: &str = "+k8s:openapi-gen";
pub(crate) const MODEL_PACKAGE: &str = "+k8s:openapi-model-package";

/// A marker that the generator has taken.
#[derive(Clone, Debug)]
pub(crate) struct Marker<'a> {
    pub value: &'a str,
    pub location: Location,
}

/// The value of a `+k8s:openapi-gen` line. Its parser allows spaces before the `+`, but no tab.
pub(super) fn generate_value(line: &str) -> Option<&str> {
    line.trim_start_matches(' ').strip_prefix(GENERATE)?.strip_prefix('=')
}

/// The value of a `+k8s:openapi-model-package` line: all the rest of it, comments and quotes too.
pub(super) fn model_package_value(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches([' ', '\t']).strip_prefix(MODEL_PACKAGE)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('=') }
}

/// The comments that the generator reads for a package, a type or a field.
#[derive(Clone)]
pub(crate) struct Markers<'a>(Vec<(&'a GoFile, &'a Comment)>);

impl<'a> Markers<'a> {
    /// Every comment of the file named exactly doc.go, and no other.
    pub fn of_package(package: Package<'a>) -> Self {
        let doc_go = package.sources.doc_go().filter(|file| file.visibility.generator).into_iter();
        Self(doc_go.flat_map(|file| file.marker_comments.iter().map(move |each| (file, &each.comment))).collect())
    }

    pub fn of_type(named: &Named<'a>) -> Self {
        Self(type_comment(named).filter(|(_, comment)| comment.may_hold_marker()).into_iter().collect())
    }

    fn values(&self, parse: fn(&str) -> Option<&str>) -> impl Iterator<Item = Marker<'a>> {
        self.0.iter().flat_map(move |&(file, comment)| {
            let marker =
                move |(position, line)| Some(Marker { value: parse(line)?, location: file.location(position) });
            comment.placed_lines().into_iter().filter_map(marker)
        })
    }

    /// The first `+k8s:openapi-gen` with this value.
    pub fn generate(&self, wanted: bool) -> Option<Marker<'a>> {
        self.values(generate_value).find(|marker| marker.value == if wanted { "true" } else { "false" })
    }

    /// The first `+k8s:openapi-model-package` wins; an empty one counts as none.
    pub fn model_package(&self) -> Option<Marker<'a>> {
        self.values(model_package_value).next().filter(|marker| !marker.value.is_empty())
    }
}

/// A type's own comment or, if it has none, that of its first alias.
pub(crate) fn type_comment<'a>(named: &Named<'a>) -> Option<(&'a GoFile, &'a Comment)> {
    let has_text = |(_, comment): &(_, &Comment)| !comment.lines().is_empty();
    let own = named.decl.doc.as_ref().map(|doc| (named.scope.file, doc));
    let mut aliases = named.package().sources.aliases_of(&named.decl.name).peekable();
    if aliases.peek().is_none() {
        return own;
    }
    let documented =
        aliases.filter_map(|(file, alias)| Some((&alias.name, Some((file, alias.doc.as_ref()?)).filter(has_text)?)));
    own.filter(has_text).or_else(|| documented.min_by_key(|(name, _)| *name).map(|(_, comment)| comment))
}

/// Whether a field is marked `+k8s:openapi-gen=false`.
pub(crate) fn is_opted_out(field: &Field) -> bool {
    let doc = field.decl.doc.as_ref().filter(|doc| doc.may_hold_marker());
    doc.is_some_and(|doc| doc.lines().into_iter().any(|line| generate_value(line) == Some("false")))
}

/// Whether the generator would write anything for a type, given a marker: it must be an exported struct that it sees.
pub(crate) fn is_candidate(named: &Named) -> Fact<bool> {
    Ok(named.is_exported() && named.scope.file.visibility.generator && named.fields()?.is_some())
}

/// A package's markers, and what they choose among its types.
pub(crate) struct PackageMarkers<'a> {
    pub generate: Option<Marker<'a>>,
    pub model_package: Option<Marker<'a>>,
}

/// What the markers say of one type.
#[derive(Clone)]
pub(crate) struct Choice<'a> {
    /// It gets an entry in the map, if it is a candidate.
    pub generated: bool,
    /// The `+k8s:openapi-gen` marker that decides that, if any does.
    pub decided_by: Option<Marker<'a>>,
    /// It gets a method with this prefix, if it is a candidate.
    pub model_package: Option<Marker<'a>>,
}

impl<'a> PackageMarkers<'a> {
    pub fn new(package: Package<'a>) -> Self {
        let markers = Markers::of_package(package);
        Self { generate: markers.generate(true), model_package: markers.model_package() }
    }

    pub fn choose(&self, named: &Named<'a>) -> Choice<'a> {
        let own = Markers::of_type(named);
        let in_package = self.generate.is_some();
        let exception = own.generate(!in_package);
        Choice {
            generated: in_package != exception.is_some(),
            decided_by: exception.or_else(|| self.generate.clone()),
            model_package: own.model_package().or_else(|| self.model_package.clone()),
        }
    }
}

/// Whether a marker's value makes names that every consumer takes.
pub(crate) fn is_valid_prefix(prefix: &str) -> bool {
    prefix
        .split('.')
        .all(|part| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_')))
}
