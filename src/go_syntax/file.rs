//! What is kept of one Go file.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use memchr::memmem;

use super::comments::{Comment, Comments, MARKER_STEM, MarkerComment, marker_comments};
use super::constraint::{Visibility, visibility};
use super::expr::{self, Expr};
use super::generated_map::{Functions, GeneratedMap, MAP_FUNCTION, MapSource};
use super::lexer::{Cursor, Kind, Lexer, Parsed, SyntaxError};
use super::literal::unquote;
use super::split::split;
use super::type_decl::{TypeDecl, TypePath};
use super::uses::{Uses, uses};
use crate::source::{Location, Position, Unreadable};

/// A piece of source, kept to be parsed if it is needed.
#[derive(Debug)]
pub(crate) struct Snippet {
    pub text: Box<str>,
    pub position: Position,
}

impl Snippet {
    pub fn end(&self) -> Position {
        self.position.after(self.text.as_bytes())
    }
}

#[derive(Debug)]
pub(crate) struct Import {
    /// The name that the file gives it, which may be `.` or `_`.
    pub alias: Option<Box<str>>,
    pub path: Box<str>,
}

#[derive(Debug)]
pub(crate) struct Constant {
    pub name: Box<str>,
    /// The type written before `=`.
    pub declared_type: Option<TypePath>,
    pub doc: Option<Comment>,
    /// The expression list of its line, or of the line that it repeats, and its place in that.
    values: Arc<str>,
    index: usize,
}

impl Constant {
    pub fn value(&self) -> Option<Expr<'_>> {
        expr::list(&self.values, 0..self.values.len()).ok()?.into_iter().nth(self.index)
    }
}

/// The methods that name a type, describe it, or take over its encoding. No other is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MethodName {
    ModelName,
    CanonicalTypeName,
    SchemaType,
    SchemaFormat,
    V3OneOfTypes,
    Definition,
    V3Definition,
    MarshalJson,
    UnmarshalJson,
    MarshalText,
}

impl MethodName {
    pub fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "OpenAPIModelName" => Self::ModelName,
            "OpenAPICanonicalTypeName" => Self::CanonicalTypeName,
            "OpenAPISchemaType" => Self::SchemaType,
            "OpenAPISchemaFormat" => Self::SchemaFormat,
            "OpenAPIV3OneOfTypes" => Self::V3OneOfTypes,
            "OpenAPIDefinition" => Self::Definition,
            "OpenAPIV3Definition" => Self::V3Definition,
            "MarshalJSON" => Self::MarshalJson,
            "UnmarshalJSON" => Self::UnmarshalJson,
            "MarshalText" => Self::MarshalText,
            _ => return None,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Method {
    pub name: MethodName,
    pub receiver: Box<str>,
    pub pointer_receiver: bool,
    /// From `func` on.
    pub source: Snippet,
}

impl Method {
    /// What it returns, if its whole body is one `return`.
    pub fn result(&self) -> Option<Expr<'_>> {
        expr::sole_result(&self.source.text, 0..self.source.text.len()).ok()?
    }
}

#[derive(Debug)]
pub(crate) struct GoFile {
    pub path: Arc<Path>,
    pub visibility: Visibility,
    /// It has the `Code generated … DO NOT EDIT.` line.
    pub is_generated: bool,
    pub package_name: Box<str>,
    /// Of the `package` keyword.
    pub package_position: Position,
    pub imports: Vec<Import>,
    pub types: Vec<TypeDecl>,
    pub constants: Vec<Constant>,
    pub methods: Vec<Method>,
    pub marker_comments: Vec<MarkerComment>,
    pub uses: Uses,
    map_source: Option<MapSource>,
    map: OnceLock<Result<Option<GeneratedMap>, Unreadable>>,
}

impl GoFile {
    /// `None` if its build constraint hides it from both the compiler and the generator.
    pub fn parse(path: Arc<Path>, text: String) -> Result<Option<Self>, Unreadable> {
        let visibility = visibility(&text);
        if !visibility.compiler && !visibility.generator {
            return Ok(None);
        }
        let mut file = Self {
            path,
            visibility,
            is_generated: false,
            package_name: "".into(),
            package_position: Position::START,
            imports: Vec::new(),
            types: Vec::new(),
            constants: Vec::new(),
            methods: Vec::new(),
            marker_comments: Vec::new(),
            uses: Uses::default(),
            map_source: None,
            map: OnceLock::new(),
        };
        let functions = file.read(&text).map_err(|error| error.within(&text, Position::START))?;
        file.map_source = functions.map(|functions| MapSource { text, functions });
        Ok(Some(file))
    }

    pub fn location(&self, position: Position) -> Location {
        Location::new(&self.path, position)
    }

    pub fn is_doc_go(&self) -> bool {
        self.path.file_name().is_some_and(|name| name == "doc.go")
    }

    /// The generated map in this file, read when first asked for.
    pub fn map(&self) -> Result<Option<&GeneratedMap>, Unreadable> {
        let Some(source) = &self.map_source else { return Ok(None) };
        // Not inside `get_or_init`, since reading uses rayon.
        let read = self.map.get().unwrap_or_else(|| {
            let read = source.read();
            self.map.get_or_init(|| read)
        });
        read.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    /// Fills in the file. If it declares the map's function, returns all its plain functions.
    fn read(&mut self, text: &str) -> Parsed<Option<Functions>> {
        let split = split(text)?;
        let clause = split.pieces.first().filter(|first| &text[first.keyword.clone()] == "package");
        let clause = clause.ok_or_else(|| SyntaxError::new(0, "has no package clause"))?;
        let comments = Comments::new(text, Position::START, &split.comments);
        let mut cursor = Cursor::new(text, Position::START);
        self.package_position = cursor.at(clause.span.start);
        let name = Lexer::new(text, clause.keyword.end..clause.span.end).next()?;
        self.package_name = text[name.start..name.end].into();
        self.is_generated = text[..clause.span.start]
            .lines()
            .any(|line| line.starts_with("// Code generated ") && line.trim_end().ends_with(" DO NOT EDIT."));

        let mut functions = Vec::new();
        for piece in &split.pieces[1..] {
            let span = piece.span.clone();
            let mut snippet = || Snippet { text: text[span.clone()].into(), position: cursor.at(span.start) };
            match &text[piece.keyword.clone()] {
                "import" => self.imports.push(import(text, span)?),
                "type" => {
                    let source = snippet();
                    let doc = comments.above(source.position.line);
                    let shifted = |error: SyntaxError| SyntaxError { offset: span.start + error.offset, ..error };
                    self.types.push(TypeDecl::new(source, doc).map_err(shifted)?);
                }
                "const" => {
                    let doc = comments.above(cursor.at(span.start).line);
                    self.add_constants(text, span, doc)?;
                }
                "func" => match function(text, piece.keyword.end..span.end)? {
                    Function::Plain(name) => functions.push((name, span)),
                    Function::Method(name, receiver, pointer_receiver) => {
                        self.methods.push(Method {
                            name,
                            receiver: receiver.into(),
                            pointer_receiver,
                            source: snippet(),
                        });
                    }
                    Function::OtherMethod => {}
                },
                _ => {}
            }
        }
        if memmem::find(text.as_bytes(), MARKER_STEM.as_bytes()).is_some() {
            self.marker_comments = marker_comments(text)?;
        }
        let is_map = functions.iter().any(|(name, _)| &text[name.clone()] == MAP_FUNCTION);
        self.uses = uses(text, &self.imports, is_map)?;
        Ok(is_map.then_some(functions))
    }

    fn add_constants(&mut self, text: &str, span: Range<usize>, doc: Option<Comment>) -> Parsed<()> {
        let mut lexer = Lexer::new(text, span.clone());
        let (mut words, mut token) = (Vec::new(), lexer.next()?);
        while token.kind != Kind::End && !token.is(b'=') {
            words.push(lexer.text_of(token));
            token = lexer.next()?;
        }
        let count = 1 + words.iter().skip(1).step_by(2).take_while(|word| **word == ",").count();
        let (declared_type, values) = match (self.constants.last(), words.get(2 * count - 1..)) {
            (Some(above), _) if token.kind == Kind::End => (above.declared_type.clone(), above.values.clone()),
            (_, type_words) => {
                let declared_type = match type_words {
                    Some([name]) => Some(TypePath::new(None, name)),
                    Some([qualifier, ".", name]) => Some(TypePath::new(Some(qualifier), name)),
                    _ => None,
                };
                (declared_type, text[token.end..span.end].into())
            }
        };
        for (index, name) in words.into_iter().step_by(2).take(count).enumerate() {
            let (declared_type, doc, values) = (declared_type.clone(), doc.clone(), values.clone());
            self.constants.push(Constant { name: name.into(), declared_type, doc, values, index });
        }
        Ok(())
    }
}

fn import(text: &str, span: Range<usize>) -> Parsed<Import> {
    let mut lexer = Lexer::new(text, span.clone());
    let words: Vec<_> = lexer.tokens()?.into_iter().map(|token| lexer.text_of(token)).collect();
    let (alias, path) = match words[..] {
        [path] => (None, unquote(path)),
        [alias, path] => (Some(alias.into()), unquote(path)),
        _ => (None, None),
    };
    let path = path.ok_or_else(|| SyntaxError::new(span.start, "has an import that cannot be read"))?;
    Ok(Import { alias, path: path.into() })
}

enum Function<'a> {
    Plain(Range<usize>),
    /// With its receiver's type, and whether that is a pointer.
    Method(MethodName, &'a str, bool),
    OtherMethod,
}

/// Reads the head of a function, from just after `func`.
fn function(text: &str, span: Range<usize>) -> Parsed<Function<'_>> {
    let mut lexer = Lexer::new(text, span);
    let first = lexer.next()?;
    if !first.is(b'(') {
        return Ok(Function::Plain(first.start..first.end));
    }
    let receiver_end = lexer.skip_brackets(first)?;
    let name = lexer.next()?;
    let Some(name) = MethodName::parse(lexer.text_of(name)) else { return Ok(Function::OtherMethod) };
    let tokens = Lexer::new(text, first.end..receiver_end).tokens()?;
    let receiver = tokens.iter().take_while(|token| !token.is(b'[')).filter(|token| token.kind == Kind::Name).last();
    let is_pointer = tokens.iter().any(|token| token.is(b'*'));
    Ok(receiver
        .map_or(Function::OtherMethod, |token| Function::Method(name, &text[token.start..token.end], is_pointer)))
}
