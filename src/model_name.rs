//! A type's several names. The faults lie between them.

use std::fmt;

use foldhash::HashSet;

use crate::diagnostic::{Fact, Gap};
use crate::generator::Pins;
use crate::generator::markers::{Marker, is_valid_prefix};
use crate::go_syntax::MethodName;
use crate::go_types::{Hint, META_V1, Named, Promoted, Selection, TypeName};

/// `example.com/a-b/v1.T` as `com.example.a-b.v1.T`. A name without a slash is reversed whole, as servers before 0.35 do.
pub(crate) fn friendly(name: &str) -> String {
    let mut pieces = name.split('/');
    let host = pieces.next().unwrap_or_default();
    host.rsplit('.').chain(pieces).collect::<Vec<_>>().join(".")
}

/// Whether some consumer of a `$ref` will fail to find a definition of this name.
pub(crate) fn needs_escape(name: &str) -> bool {
    name.contains(['/', '~'])
}

/// A model name, known by its text or only by where it comes from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ModelName<'a> {
    Text(String),
    /// Whatever this type's method returns. Two of these are equal even when the type is not on disk.
    Of(TypeName<'a>),
}

impl ModelName<'_> {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Of(_) => None,
        }
    }
}

impl fmt::Display for ModelName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Of(owner) => owner.fmt(f),
        }
    }
}

/// What is known of types whose source is not on disk.
#[derive(Default)]
pub(crate) struct Evidence<'a> {
    /// Types whose method a generated map calls.
    pub called: HashSet<TypeName<'a>>,
    /// An upgrade to 0.35 or later is previewed, which brings an apimachinery whose types all have the method.
    pub upgrading: bool,
}

/// How a type gets its name at run time.
#[derive(Clone)]
pub(crate) struct Naming<'a> {
    pub selection: Selection<'a>,
    /// What a server of 0.35 or later computes.
    pub name: ModelName<'a>,
    /// Why the name's text is unknown.
    pub gap: Option<Gap>,
}

impl<'a> Naming<'a> {
    pub fn of(named: &Named<'a>, evidence: &Evidence<'a>) -> Fact<Self> {
        let hint = |embedded: TypeName<'a>, was_read: bool| match embedded.import_path {
            META_V1 if evidence.upgrading && (embedded.is_object_meta() || !was_read) => Hint::Declares,
            _ if was_read => Hint::None,
            _ if evidence.called.contains(&embedded) => Hint::Declares,
            META_V1 if embedded.is_object_meta() => Hint::AllOrNone,
            _ => Hint::None,
        };
        let selection = named.select(MethodName::ModelName, &hint)?;
        let (owner, result) = match &selection {
            Selection::Declared(method) => (named.name(), method.string_result()),
            Selection::Promoted(Promoted { owner, method: None, .. })
                if evidence.upgrading && owner.import_path == META_V1 =>
            {
                (*owner, Ok(friendly(&owner.to_string())))
            }
            Selection::Promoted(promoted) => {
                let unknown = || {
                    let reason = "its OpenAPIModelName cannot be read, so the name that it passes on is unknown";
                    Gap::new(promoted.field.location(), promoted.owner.to_string(), reason)
                };
                let absent =
                    || named.package().program.package(promoted.owner.import_path).err().unwrap_or_else(unknown);
                (promoted.owner, promoted.method.ok_or_else(absent).and_then(|method| method.string_result()))
            }
            Selection::Ambiguous | Selection::Absent => (named.name(), legacy_name(named)),
        };
        let gap = result.as_ref().err().cloned();
        Ok(Self { selection, name: result.map_or(ModelName::Of(owner), ModelName::Text), gap })
    }

    /// The word that `names` prints.
    pub fn source(&self, named: &Named) -> &'static str {
        match self.selection {
            Selection::Declared(_) => "method",
            Selection::Promoted(_) => "inherited",
            _ if named.declarations_of(MethodName::CanonicalTypeName).next().is_some() => "method",
            _ => "import-path",
        }
    }

    pub fn has_method(&self) -> bool {
        matches!(self.selection, Selection::Declared(_) | Selection::Promoted(_))
    }

    /// The key that the builder looks for when the type is a served kind.
    pub fn looked_up(&self, named: &Named<'a>, pins: &Pins) -> Fact<ModelName<'a>> {
        if pins.looks_up_methods() { Ok(self.name.clone()) } else { legacy_name(named).map(ModelName::Text) }
    }
}

/// What a fresh run of the pinned generator, and then the pinned server, make of a type.
pub(crate) struct Published {
    pub key: String,
    /// Before any escaping.
    pub name: String,
    /// The server finds the type's kind under this key.
    pub keeps_kind: bool,
}

impl Published {
    pub fn of<'a>(named: &Named<'a>, marker: Option<&Marker>, pins: &Pins, evidence: &Evidence<'a>) -> Fact<Self> {
        let go_name = named.name().to_string();
        let method = named.declared_method(MethodName::ModelName)?;
        let by_marker = marker.map(|marker| prefixed(named, marker.value));
        let key = match (method, &by_marker) {
            _ if !pins.generates_method_keys() => go_name.clone(),
            (Some(method), _) if method.scope.file.visibility.generator || marker.is_some() => {
                method.string_result()?
            }
            _ => by_marker.unwrap_or_else(|| go_name.clone()),
        };
        if !pins.publishes_verbatim() {
            return Ok(Self { name: friendly(&key), keeps_kind: key == go_name, key });
        }
        let inherits_it =
            || Naming::of(named, evidence).is_ok_and(|naming| naming.has_method() && naming.name.text() == Some(&key));
        Ok(Self { name: key.clone(), keeps_kind: key != go_name || inherits_it(), key })
    }
}

/// The name of a type whose `OpenAPIModelName` is missing, or is not asked for.
fn legacy_name(named: &Named) -> Fact<String> {
    match named.declared_method(MethodName::CanonicalTypeName)? {
        Some(method) => method.string_result(),
        None => Ok(named.name().to_string()),
    }
}

/// The dotted name that a type should have: its own method's result, else the marker's, else its reversed import path.
pub(crate) fn canonical(named: &Named, model_package: Option<&Marker>) -> String {
    let own = named.declarations_of(MethodName::ModelName).next().and_then(|method| method.string_result().ok());
    own.filter(|name| !name.contains('/')).unwrap_or_else(|| {
        let marked = model_package.map(|marker| marker.value.to_owned()).filter(|value| !value.contains('/'));
        prefixed(named, &marked.unwrap_or_else(|| friendly(named.package().import_path)))
    })
}

/// The name that the generator gives a type under a prefix.
pub(crate) fn prefixed(named: &Named, prefix: &str) -> String {
    let parameters = named.parameters().ok().filter(|names| !names.is_empty());
    let brackets = parameters.map(|names| format!("[{}]", names.join(","))).unwrap_or_default();
    format!("{prefix}.{}{brackets}", named.decl.name)
}

/// The name that a well-formed marker gives a type.
pub(crate) fn marked_name(named: &Named, marker: &Marker) -> Option<String> {
    is_valid_prefix(marker.value).then(|| format!("{}.{}", marker.value, named.decl.name))
}
