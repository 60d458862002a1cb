//! The `GetOpenAPIDefinitions` function that openapi-gen writes, in every shape since 2017.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::expr::{self, Element, Expr, Form};
use super::lexer::{Parsed, SyntaxError};
use super::type_decl::TypePath;
use crate::source::{LineIndex, Position, Unreadable};

pub(super) const MAP_FUNCTION: &str = "GetOpenAPIDefinitions";

#[derive(Debug)]
pub(crate) struct GeneratedMap {
    /// Of the function.
    pub position: Position,
    pub entries: Vec<MapEntry>,
}

impl GeneratedMap {
    /// Every key, reference and dependency.
    pub fn name_uses(&self) -> impl Iterator<Item = &NameUse> {
        self.entries.iter().flat_map(|entry| {
            std::iter::once(&entry.key).chain(entry.definition.iter().flat_map(Definition::name_uses))
        })
    }
}

#[derive(Debug)]
pub(crate) struct MapEntry {
    pub key: NameUse,
    pub definition: Result<Definition, Unreadable>,
}

/// A model name where a map spells it: as a key, a reference or a dependency.
#[derive(Debug)]
pub(crate) struct NameUse {
    pub name: NameExpr,
    pub span: Range<usize>,
    pub position: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NameExpr {
    Literal(Box<str>),
    /// `T{}.OpenAPIModelName()`.
    Method(TypePath),
    /// Something that the generator never writes.
    Other,
}

#[derive(Debug, Default)]
pub(crate) struct Definition {
    /// `None` when the type's own methods give the schema.
    pub properties: Option<Vec<Property>>,
    pub dependencies: Vec<NameUse>,
}

impl Definition {
    pub fn references(&self) -> impl Iterator<Item = &NameUse> {
        self.properties.iter().flatten().filter_map(|property| property.reference.as_ref())
    }

    /// Its references, then its dependencies.
    pub fn name_uses(&self) -> impl Iterator<Item = &NameUse> {
        self.references().chain(&self.dependencies)
    }
}

#[derive(Debug)]
pub(crate) struct Property {
    pub name: Box<str>,
    pub position: Position,
    /// Its JSON type; a reference has none.
    pub json_type: Option<Box<str>>,
    /// What it refers to, itself or by its items or values.
    pub reference: Option<NameUse>,
}

/// Every plain function of a file: its name and its whole span.
pub(super) type Functions = Vec<(Range<usize>, Range<usize>)>;

/// A file that declares the function, kept until the map is asked for.
#[derive(Debug)]
pub(super) struct MapSource {
    pub text: String,
    pub functions: Functions,
}

impl MapSource {
    /// `None` if the function is hand-written code, such as one that merges other maps.
    pub fn read(&self) -> Result<Option<GeneratedMap>, Unreadable> {
        let text = self.text.as_str();
        let functions = self.functions.iter().map(|(name, span)| (&text[name.clone()], span.clone())).collect();
        let reader = Reader { text, lines: LineIndex::new(text), functions };
        reader.map().map_err(|error| reader.placed(error))
    }
}

struct Reader<'a> {
    text: &'a str,
    lines: LineIndex,
    functions: HashMap<&'a str, Range<usize>>,
}

impl Reader<'_> {
    fn placed(&self, error: SyntaxError) -> Unreadable {
        Unreadable::new(self.lines.position(error.offset), error.cause)
    }

    fn map(&self) -> Parsed<Option<GeneratedMap>> {
        let Some(function) = self.functions.get(MAP_FUNCTION) else { return Ok(None) };
        let result = expr::sole_result(self.text, function.clone())?;
        let Some(elements) = result.as_ref().and_then(Expr::elements) else { return Ok(None) };
        let entry = |element: &Element| {
            let key = element.key.as_ref().ok_or_else(|| unfamiliar(&element.value))?;
            let definition = self.entry_value(&element.value).map_err(|error| self.placed(error));
            Ok(MapEntry { key: self.name(key), definition })
        };
        let entries: Vec<_> = elements.par_iter().map(entry).collect();
        let entries = entries.into_iter().collect::<Parsed<_>>()?;
        Ok(Some(GeneratedMap { position: self.lines.position(function.start), entries }))
    }

    fn entry_value(&self, value: &Expr) -> Parsed<Definition> {
        if let Form::Call(callee, _) = &value.form
            && let Form::Name(name) = callee.form
        {
            let function = self.functions.get(name).ok_or_else(|| unfamiliar(value))?;
            return self.definition(&expr::sole_result(self.text, function.clone())?.ok_or_else(|| unfamiliar(value))?);
        }
        self.definition(value)
    }

    fn definition(&self, value: &Expr) -> Parsed<Definition> {
        if let Form::Call(callee, _) = &value.form {
            let by_method = matches!(
                callee.form,
                Form::Select(_, "OpenAPIDefinition" | "OpenAPIV3Definition" | "EmbedOpenAPIDefinitionIntoV2Extension")
            );
            return if by_method { Ok(Definition::default()) } else { Err(unfamiliar(value)) };
        }
        elements(Some(value))?;
        let dependencies = elements(value.field("Dependencies"))?.iter().map(|each| self.name(&each.value)).collect();
        let schema = keywords(value.field("Schema"))?;
        let keyword = |name| schema.and_then(|schema| schema.field(name));
        if keyword("Type").is_some_and(|given| given.elements().is_none()) {
            return Ok(Definition { properties: None, dependencies });
        }
        let properties =
            elements(keyword("Properties"))?.iter().map(|each| self.property(each)).collect::<Parsed<_>>()?;
        Ok(Definition { properties: Some(properties), dependencies })
    }

    fn property(&self, element: &Element) -> Parsed<Property> {
        let key = element.key.as_ref().ok_or_else(|| unfamiliar(&element.value))?;
        let schema = keywords(Some(&element.value))?;
        let json_type = schema.and_then(|schema| schema.field("Type")?.elements()?.first()?.value.string());
        Ok(Property {
            name: key.string().ok_or_else(|| unfamiliar(key))?.into(),
            position: self.lines.position(key.span.start),
            json_type: json_type.map(Box::from),
            reference: schema.and_then(reference).map(|target| self.name(target)),
        })
    }

    fn name(&self, expr: &Expr) -> NameUse {
        let name = match (expr.string(), expr.zero_value_call()) {
            (Some(text), _) => NameExpr::Literal(text.into()),
            (_, Some((qualifier, name, "OpenAPIModelName"))) => NameExpr::Method(TypePath::new(qualifier, name)),
            _ => NameExpr::Other,
        };
        NameUse { name, span: expr.span.clone(), position: self.lines.position(expr.span.start) }
    }
}

fn unfamiliar(expr: &Expr) -> SyntaxError {
    SyntaxError::new(expr.span.start, "has a map entry that openapi-gen did not write")
}

/// A field that is left out has no elements; one that is not a literal cannot be read.
fn elements<'e, 'a>(literal: Option<&'e Expr<'a>>) -> Parsed<&'e [Element<'a>]> {
    literal.map_or(Ok(&[]), |literal| literal.elements().ok_or_else(|| unfamiliar(literal)))
}

/// The `SchemaProps` literal of a `spec.Schema` literal.
fn keywords<'e, 'a>(schema: Option<&'e Expr<'a>>) -> Parsed<Option<&'e Expr<'a>>> {
    elements(schema)?;
    let keywords = schema.and_then(|schema| schema.field("SchemaProps"));
    elements(keywords).map(|_| keywords)
}

fn reference<'e, 'a>(keywords: &'e Expr<'a>) -> Option<&'e Expr<'a>> {
    if let Some(Expr { form: Form::Call(callee, arguments), .. }) = keywords.field("Ref") {
        return arguments.first().filter(|_| matches!(callee.form, Form::Name(_)));
    }
    let inner = keywords.field("Items").or_else(|| keywords.field("AdditionalProperties"))?;
    reference(inner.field("Schema")?.field("SchemaProps")?)
}
