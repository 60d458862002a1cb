//! Type declarations. The only user of tree-sitter; no node leaves this file.

use std::cell::RefCell;
use std::sync::OnceLock;

use tree_sitter::{Node, Parser};

use super::comments::{Comment, Comments};
use super::file::Snippet;
use super::lexer::{Cursor, Kind, Lexer, Parsed, SyntaxError, Token};
use super::literal::unquote;
use crate::source::{MAX_DEPTH, Position, Unreadable};

/// The most code, comments and tags aside, that tree-sitter gets at once: it can need 240 times as much memory.
const MAX_DECLARATION_BYTES: usize = 1 << 20;

/// `Name` or `qualifier.Name`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypePath {
    pub qualifier: Option<Box<str>>,
    pub name: Box<str>,
}

impl TypePath {
    pub fn new(qualifier: Option<&str>, name: &str) -> Self {
        Self { qualifier: qualifier.map(Box::from), name: name.into() }
    }
}

#[derive(Debug)]
pub(crate) enum TypeExpr {
    /// With its type arguments.
    Named(TypePath, Vec<TypeExpr>),
    Pointer(Box<TypeExpr>),
    Slice(Box<TypeExpr>),
    Array(Box<TypeExpr>),
    Map(Box<TypeExpr>, Box<TypeExpr>),
    Struct(Vec<FieldDecl>),
    /// The names of the methods that it lists.
    Interface(Vec<Box<str>>),
    Function,
    Channel,
}

#[derive(Debug)]
pub(crate) struct FieldDecl {
    /// For an embedded field, its type's name.
    pub name: Box<str>,
    pub embedded: bool,
    pub type_expr: TypeExpr,
    pub tag: Box<str>,
    pub doc: Option<Comment>,
    pub position: Position,
}

#[derive(Debug)]
pub(crate) struct TypeBody {
    pub parameters: Vec<Box<str>>,
    pub type_expr: TypeExpr,
}

#[derive(Debug)]
pub(crate) struct TypeDecl {
    pub name: Box<str>,
    pub is_alias: bool,
    /// For `type A = B` with `B` unqualified: `B`.
    pub local_alias_of: Option<Box<str>>,
    pub doc: Option<Comment>,
    /// From the name on.
    pub source: Snippet,
    body: OnceLock<Result<TypeBody, Unreadable>>,
}

impl TypeDecl {
    pub(super) fn new(source: Snippet, doc: Option<Comment>) -> Parsed<Self> {
        let mut lexer = Lexer::new(&source.text, 0..source.text.len());
        let name = lexer.next()?;
        if name.kind != Kind::Name {
            return Err(SyntaxError::new(0, "has a type without a name"));
        }
        let mut next = lexer.next()?;
        if next.is(b'[') {
            lexer.skip_brackets(next)?;
            next = lexer.next()?;
        }
        let is_alias = next.is(b'=');
        let target = lexer.next()?;
        let is_local = is_alias && target.kind == Kind::Name && target.end == source.text.len();
        let local_alias_of = is_local.then(|| lexer.text_of(target).into());
        Ok(Self { name: lexer.text_of(name).into(), is_alias, local_alias_of, doc, source, body: OnceLock::new() })
    }

    pub fn position(&self) -> Position {
        self.source.position
    }

    /// Parses the declaration when first asked.
    pub fn body(&self) -> Result<&TypeBody, Unreadable> {
        let parse = || self.parse().map_err(|error| error.within(&self.source.text, self.source.position));
        self.body.get_or_init(parse).as_ref().map_err(Clone::clone)
    }

    fn parse(&self) -> Parsed<TypeBody> {
        let text = &*self.source.text;
        let mut lexer = Lexer::new(text, 0..text.len());
        let tokens = lexer.tokens()?;
        let (code, starts) = compact(text, &tokens)?;
        let unparsed = |offset| SyntaxError::new(offset, format!("type {} does not parse as Go", self.name));
        let tree = PARSER.with_borrow_mut(|parser| parser.parse(&code, None)).ok_or_else(|| unparsed(0))?;
        let mut walk = Walk {
            decl: self,
            tokens,
            starts,
            comments: Comments::new(text, self.source.position, &lexer.comments),
            cursor: Cursor::new(text, self.source.position),
        };
        let root = tree.root_node();
        if root.has_error() {
            return Err(unparsed(walk.token(first_error(root)).start));
        }
        let spec = root.named_child(0).and_then(|declaration| declaration.named_child(0)).ok_or_else(|| unparsed(0))?;
        let mut parameters = Vec::new();
        for group in spec.child_by_field_name("type_parameters").into_iter().flat_map(children) {
            parameters
                .extend(group.children_by_field_name("name", &mut group.walk()).map(|name| walk.word(name).into()));
        }
        Ok(TypeBody { parameters, type_expr: walk.part(spec, "type", 0)? })
    }
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_go::LANGUAGE.into()).expect("the grammar is built with this tree-sitter");
        parser
    });
}

/// The declaration without comments, indentation or the content of tags, and where each token starts in that.
fn compact(text: &str, tokens: &[Token]) -> Parsed<(String, Vec<usize>)> {
    let mut code = String::from("type ");
    let mut starts = Vec::with_capacity(tokens.len());
    let (mut end, mut prefixes) = (0, 0);
    for token in tokens {
        if token.start > end {
            code.push(if token.starts_line { '\n' } else { ' ' });
        }
        starts.push(code.len());
        code += if token.kind == Kind::String { "``" } else { &text[token.start..token.end] };
        end = token.end;
        // `****int` nests without brackets, so the splitter's limit misses it.
        prefixes = if matches!(token.kind, Kind::Punct(b'*' | b'[' | b']')) { prefixes + 1 } else { 0 };
        if prefixes > 2 * MAX_DEPTH {
            return Err(SyntaxError::too_deep(token.start));
        }
    }
    if code.len() > MAX_DECLARATION_BYTES {
        return Err(SyntaxError::new(0, format!("has a type over the limit of {} MiB", MAX_DECLARATION_BYTES >> 20)));
    }
    code.push('\n');
    Ok((code, starts))
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn first_error(mut node: Node) -> Node {
    while let Some(child) = node.children(&mut node.walk()).find(Node::has_error) {
        node = child;
    }
    node
}

struct Walk<'a> {
    decl: &'a TypeDecl,
    tokens: Vec<Token>,
    starts: Vec<usize>,
    comments: Comments<'a>,
    cursor: Cursor<'a>,
}

impl<'a> Walk<'a> {
    /// The original of the node's first token.
    fn token(&self, node: Node) -> Token {
        self.tokens[self.starts.partition_point(|&start| start <= node.start_byte()).saturating_sub(1)]
    }

    fn word(&self, node: Node) -> &'a str {
        let token = self.token(node);
        &self.decl.source.text[token.start..token.end]
    }

    fn unsupported(&self, node: Node) -> SyntaxError {
        SyntaxError::new(self.token(node).start, format!("type {} has a form that cannot be read", self.decl.name))
    }

    fn part(&mut self, node: Node, field: &str, depth: usize) -> Parsed<TypeExpr> {
        self.type_expr(node.child_by_field_name(field).ok_or_else(|| self.unsupported(node))?, depth + 1)
    }

    fn inner(&mut self, node: Node, depth: usize) -> Parsed<TypeExpr> {
        self.type_expr(node.named_child(0).ok_or_else(|| self.unsupported(node))?, depth + 1)
    }

    fn type_expr(&mut self, node: Node, depth: usize) -> Parsed<TypeExpr> {
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(self.token(node).start));
        }
        Ok(match node.kind() {
            "type_identifier" => TypeExpr::Named(TypePath::new(None, self.word(node)), Vec::new()),
            "qualified_type" => {
                let name = node.named_child(1).ok_or_else(|| self.unsupported(node))?;
                TypeExpr::Named(TypePath::new(Some(self.word(node)), self.word(name)), Vec::new())
            }
            "generic_type" => {
                let TypeExpr::Named(path, _) = self.part(node, "type", depth)? else {
                    return Err(self.unsupported(node));
                };
                let arguments = node.child_by_field_name("type_arguments").into_iter().flat_map(children);
                TypeExpr::Named(path, arguments.map(|each| self.type_expr(each, depth + 1)).collect::<Parsed<_>>()?)
            }
            "parenthesized_type" | "type_elem" => self.inner(node, depth)?,
            "pointer_type" => TypeExpr::Pointer(self.inner(node, depth)?.into()),
            "slice_type" => TypeExpr::Slice(self.part(node, "element", depth)?.into()),
            "array_type" => TypeExpr::Array(self.part(node, "element", depth)?.into()),
            "map_type" => TypeExpr::Map(self.part(node, "key", depth)?.into(), self.part(node, "value", depth)?.into()),
            "struct_type" => {
                let mut fields = Vec::new();
                for declaration in node.named_child(0).into_iter().flat_map(children) {
                    self.fields(declaration, depth, &mut fields)?;
                }
                TypeExpr::Struct(fields)
            }
            "interface_type" => {
                let methods = children(node).into_iter().filter(|element| element.kind() == "method_elem");
                TypeExpr::Interface(methods.map(|method| self.word(method).into()).collect())
            }
            "function_type" => TypeExpr::Function,
            "channel_type" => TypeExpr::Channel,
            _ => return Err(self.unsupported(node)),
        })
    }

    fn fields(&mut self, declaration: Node, depth: usize, fields: &mut Vec<FieldDecl>) -> Parsed<()> {
        let mut parts = children(declaration);
        let tag = match parts.pop_if(|last| self.token(*last).kind == Kind::String) {
            Some(tag) => unquote(self.word(tag)).ok_or_else(|| self.unsupported(tag))?,
            None => "".into(),
        };
        let type_node = parts.pop().ok_or_else(|| self.unsupported(declaration))?;
        let embedded = parts.is_empty();
        if embedded {
            parts.push(declaration);
        }
        // `A, B struct{ C, D struct{ … } }` doubles at each level, so a shared type uses up the depth faster.
        let depth = if parts.len() > 1 { depth + MAX_DEPTH / 4 } else { depth };
        let positions: Vec<_> = parts.iter().map(|name| self.cursor.at(self.token(*name).start)).collect();
        for (name, position) in parts.into_iter().zip(positions) {
            let mut type_expr = self.type_expr(type_node, depth + 1)?;
            let name = match &type_expr {
                TypeExpr::Named(path, _) if embedded => path.name.clone(),
                _ => self.word(name).into(),
            };
            if embedded && self.token(declaration).is(b'*') {
                type_expr = TypeExpr::Pointer(type_expr.into());
            }
            let on_first_line = position.line == self.decl.position().line;
            let doc = if on_first_line { self.decl.doc.clone() } else { self.comments.above(position.line) };
            fields.push(FieldDecl { name, embedded, type_expr, tag: tag.as_ref().into(), doc, position });
        }
        Ok(())
    }
}
