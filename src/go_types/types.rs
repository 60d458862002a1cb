//! Types, resolved one level at a time so that no package is read before it matters.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::file_scope::FileScope;
use crate::diagnostic::{Fact, Gap};
use crate::go_syntax::{FieldDecl, TypeDecl, TypeExpr, struct_tag};
use crate::load::{Package, Program};
use crate::source::{Location, MAX_DEPTH};

pub(crate) const META_V1: &str = "k8s.io/apimachinery/pkg/apis/meta/v1";

pub(super) const PREDECLARED: [&str; 22] = [
    "any",
    "bool",
    "byte",
    "comparable",
    "complex128",
    "complex64",
    "error",
    "float32",
    "float64",
    "int",
    "int16",
    "int32",
    "int64",
    "int8",
    "rune",
    "string",
    "uint",
    "uint16",
    "uint32",
    "uint64",
    "uint8",
    "uintptr",
];

/// Prints as `IMPORT_PATH.Type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TypeName<'a> {
    pub import_path: &'a str,
    pub name: &'a str,
}

impl<'a> TypeName<'a> {
    pub const TIME: TypeName<'static> = TypeName { import_path: "time", name: "Time" };

    /// Reads `IMPORT_PATH.Type`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (import_path, name) = text.rsplit_once('.')?;
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_path = !import_path.is_empty() && !import_path.contains([' ', '{', '[', '*']);
        (is_name && is_path).then_some(Self { import_path, name })
    }

    /// Its declaration, which may be an alias. `None` means that the package has no such type.
    pub fn declaration(self, program: &'a Program) -> Fact<Option<Named<'a>>> {
        Named::find(program.package(self.import_path)?, self.name)
    }

    /// The JSON fields of a type that has had the same ones in every release.
    pub fn known_fields(self) -> Option<[&'static str; 2]> {
        (self == TypeName { import_path: META_V1, name: "TypeMeta" }).then_some(["kind", "apiVersion"])
    }

    /// The structs that every kind embeds. No release gives them a method that takes over their JSON.
    pub fn is_object_meta(self) -> bool {
        self.import_path == META_V1 && matches!(self.name, "TypeMeta" | "ObjectMeta" | "ListMeta")
    }
}

impl fmt::Display for TypeName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.import_path, self.name)
    }
}

/// A type that could not be read. Its name is often known all the same.
#[derive(Clone, Debug)]
pub(crate) struct Unknown<'a> {
    pub name: Option<TypeName<'a>>,
    pub gap: Gap,
}

impl From<Gap> for Unknown<'_> {
    fn from(gap: Gap) -> Self {
        Self { name: None, gap }
    }
}

impl From<Unknown<'_>> for Gap {
    fn from(unknown: Unknown) -> Self {
        unknown.gap
    }
}

pub(crate) type Resolved<'a> = Result<Type<'a>, Unknown<'a>>;

/// A type with its aliases and type parameters seen through.
#[derive(Clone)]
pub(crate) enum Type<'a> {
    /// A predeclared type, as spelled: openapi-gen tells `byte` from `uint8`, and `any` from `interface{}`.
    Basic(&'a str),
    Named(Named<'a>),
    Pointer(TypeRef<'a>),
    Slice(TypeRef<'a>),
    Array(TypeRef<'a>),
    Map(TypeRef<'a>, TypeRef<'a>),
    Struct(Vec<Field<'a>>),
    /// The names of the methods that it lists.
    Interface(&'a [Box<str>]),
    Function,
    Channel,
}

impl<'a> Type<'a> {
    pub fn underlying(self) -> Resolved<'a> {
        match self {
            Self::Named(named) => named.underlying(),
            other => Ok(other),
        }
    }

    pub fn name(&self) -> Option<TypeName<'a>> {
        match self {
            Self::Named(named) => Some(named.name()),
            _ => None,
        }
    }
}

/// Type parameters, and the arguments given for them.
type Bindings<'a> = Option<Arc<(&'a [Box<str>], Vec<TypeRef<'a>>)>>;

/// A type as written somewhere.
#[derive(Clone)]
pub(crate) struct TypeRef<'a> {
    pub scope: FileScope<'a>,
    pub expr: &'a TypeExpr,
    bindings: Bindings<'a>,
}

impl<'a> TypeRef<'a> {
    fn with(&self, expr: &'a TypeExpr) -> Self {
        Self { expr, ..self.clone() }
    }

    pub fn resolve(&self) -> Resolved<'a> {
        let mut at = self.clone();
        for _ in 0..MAX_DEPTH {
            let (path, arguments) = match at.expr {
                TypeExpr::Named(path, arguments) => (path, arguments),
                TypeExpr::Pointer(target) => return Ok(Type::Pointer(at.with(target))),
                TypeExpr::Slice(item) => return Ok(Type::Slice(at.with(item))),
                TypeExpr::Array(item) => return Ok(Type::Array(at.with(item))),
                TypeExpr::Map(key, value) => return Ok(Type::Map(at.with(key), at.with(value))),
                TypeExpr::Struct(fields) => {
                    let field = |decl: &'a FieldDecl| Field { decl, type_ref: at.with(&decl.type_expr) };
                    return Ok(Type::Struct(fields.iter().map(field).collect()));
                }
                TypeExpr::Interface(methods) => return Ok(Type::Interface(methods)),
                TypeExpr::Function => return Ok(Type::Function),
                TypeExpr::Channel => return Ok(Type::Channel),
            };
            let (qualifier, name) = (path.qualifier.as_deref(), &*path.name);
            if qualifier.is_none() {
                if let Some((parameters, given)) = at.bindings.as_deref()
                    && let Some(index) = parameters.iter().position(|parameter| **parameter == *name)
                {
                    // A parameter that is not bound may be anything.
                    let Some(argument) = given.get(index) else { return Ok(Type::Basic("any")) };
                    at = argument.clone();
                    continue;
                }
                if PREDECLARED.contains(&name) && at.scope.package.sources.type_decl(name).is_none() {
                    return Ok(Type::Basic(name));
                }
            }
            let mut named = at.scope.declaration(qualifier, name)?.ok_or_else(|| at.scope.undeclared(name))?;
            named.arguments = arguments.iter().map(|argument| at.with(argument)).collect();
            if !named.decl.is_alias {
                return Ok(Type::Named(named));
            }
            at = named.target()?;
        }
        Err(endless(self.scope.location(self.scope.file.package_position)).into())
    }

    /// The declared struct that it is, points to, or is a list or a map of.
    pub fn element(&self) -> Fact<Option<Named<'a>>> {
        let mut at = self.resolve()?;
        for _ in 0..MAX_DEPTH {
            at = match (at.clone().underlying()?, at) {
                (Type::Struct(_), Type::Named(named)) => return Ok(Some(named)),
                (Type::Pointer(inner) | Type::Slice(inner) | Type::Array(inner) | Type::Map(_, inner), _) => {
                    inner.resolve()?
                }
                _ => break,
            };
        }
        Ok(None)
    }

    /// Resolves it, and then one pointer, as an embedded field allows. Also says whether there was a pointer.
    pub fn resolve_embedded(&self) -> (Resolved<'a>, bool) {
        match self.resolve() {
            Ok(Type::Pointer(target)) => (target.resolve(), true),
            other => (other, false),
        }
    }
}

pub(super) fn endless(location: Location) -> Gap {
    Gap::new(
        location,
        "",
        format!("has a declaration that leads back to itself, or through more than {MAX_DEPTH} others"),
    )
}

/// A declared type.
#[derive(Clone)]
pub(crate) struct Named<'a> {
    pub scope: FileScope<'a>,
    pub decl: &'a TypeDecl,
    /// Of a generic type's instance.
    pub arguments: Vec<TypeRef<'a>>,
}

impl<'a> Named<'a> {
    pub fn new(scope: FileScope<'a>, decl: &'a TypeDecl) -> Self {
        Self { scope, decl, arguments: Vec::new() }
    }

    /// A package's declaration of `name`, which may be an alias. `None` means that it has none.
    pub fn find(package: Package<'a>, name: &str) -> Fact<Option<Self>> {
        match package.sources.type_decl(name) {
            Some((file, decl)) => Ok(Some(Self::new(FileScope { package, file }, decl))),
            None => package.complete().map(|()| None),
        }
    }

    /// Every type that a package declares, aliases aside, in the order of the source.
    pub fn all(package: Package<'a>) -> impl Iterator<Item = Self> {
        let declared =
            FileScope::all(package).flat_map(|scope| scope.file.types.iter().map(move |decl| Self::new(scope, decl)));
        let is_chosen = move |named: &Self| {
            package.sources.type_decl(&named.decl.name).is_some_and(|(_, chosen)| std::ptr::eq(chosen, named.decl))
        };
        declared.filter(|named| !named.decl.is_alias).filter(is_chosen)
    }

    pub fn name(&self) -> TypeName<'a> {
        TypeName { import_path: self.scope.package.import_path, name: &self.decl.name }
    }

    pub fn package(&self) -> Package<'a> {
        self.scope.package
    }

    pub fn location(&self) -> Location {
        self.scope.location(self.decl.position())
    }

    pub fn is_exported(&self) -> bool {
        is_exported(&self.decl.name)
    }

    /// The names of its type parameters.
    pub fn parameters(&self) -> Fact<&'a [Box<str>]> {
        Ok(&self.decl.body().map_err(|why| Gap::file(&self.scope.file.path, why))?.parameters)
    }

    /// The right side of its declaration.
    pub fn target(&self) -> Fact<TypeRef<'a>> {
        let body = self.decl.body().map_err(|why| Gap::file(&self.scope.file.path, why))?;
        let bindings = (!body.parameters.is_empty()).then(|| Arc::new((&body.parameters[..], self.arguments.clone())));
        Ok(TypeRef { scope: self.scope, expr: &body.type_expr, bindings })
    }

    /// The declared type that this is, or is an alias of. `None` for an alias of an unnamed type.
    pub fn unaliased(self) -> Result<Option<Self>, Unknown<'a>> {
        if !self.decl.is_alias {
            return Ok(Some(self));
        }
        Ok(if let Type::Named(named) = self.target()?.resolve()? { Some(named) } else { None })
    }

    /// Never [`Type::Named`].
    pub fn underlying(&self) -> Resolved<'a> {
        let mut at = self.target()?.resolve()?;
        for _ in 0..MAX_DEPTH {
            let Type::Named(named) = at else { return Ok(at) };
            at = named.target()?.resolve()?;
        }
        Err(endless(self.location()).into())
    }

    /// `None` if it is no struct.
    pub fn fields(&self) -> Fact<Option<Vec<Field<'a>>>> {
        Ok(if let Type::Struct(fields) = self.underlying()? { Some(fields) } else { None })
    }
}

fn is_exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

#[derive(Clone)]
pub(crate) struct Field<'a> {
    pub decl: &'a FieldDecl,
    pub type_ref: TypeRef<'a>,
}

impl<'a> Field<'a> {
    pub fn location(&self) -> Location {
        self.type_ref.scope.location(self.decl.position)
    }

    pub fn package(&self) -> Package<'a> {
        self.type_ref.scope.package
    }

    pub fn is_exported(&self) -> bool {
        is_exported(&self.decl.name)
    }

    pub fn tag(&self, key: &str) -> Option<Cow<'a, str>> {
        struct_tag(&self.decl.tag, key)
    }

    /// Whether both are one declaration.
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.decl, other.decl)
    }
}
