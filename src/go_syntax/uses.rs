//! What a file's code does with maps and kinds, read from its tokens.

use memchr::memmem;

use super::file::Import;
use super::generated_map::MAP_FUNCTION;
use super::lexer::{Cursor, Kind, Lexer, Parsed, Token};
use super::type_decl::TypePath;
use crate::source::Position;

#[derive(Debug, Default)]
pub(crate) struct Uses {
    /// Each mention of `GetOpenAPIDefinitions`, with its qualifier.
    pub maps: Vec<(Option<Box<str>>, Position)>,
    /// It imports the API server's packages, or calls `WithOpenAPIDefinitions`.
    pub configures_server: bool,
    /// It adds definitions of its own to a map.
    pub writes_definitions: bool,
    /// Types added to a scheme.
    pub registered: Vec<TypePath>,
    /// Types that a REST storage makes.
    pub stored: Vec<TypePath>,
}

pub(super) fn uses(text: &str, imports: &[Import], is_map: bool) -> Parsed<Uses> {
    let imports_below = |prefix| imports.iter().any(|import| import.path.starts_with(prefix));
    let mentions = |word: &str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    let is_storage = imports_below("k8s.io/apiserver/pkg/registry");
    let mut uses = Uses { configures_server: imports_below("k8s.io/apiserver/pkg/"), ..Uses::default() };
    let serves = (!is_map || uses.configures_server) && mentions(MAP_FUNCTION);
    if !(serves || is_storage || (!is_map && (mentions("AddKnownType") || mentions("Builder.Register(")))) {
        return Ok(uses);
    }

    let mut lexer = Lexer::new(text, 0..text.len());
    let tokens = lexer.tokens()?;
    let words: Vec<_> = tokens.iter().map(|token| lexer.text_of(*token)).collect();
    let mut cursor = Cursor::new(text, Position::START);
    let mut searched_to = 0;
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Name) {
        let list = match (&words[..index], &words[index..]) {
            ([.., "func"], _) => None,
            (before, [MAP_FUNCTION, ..]) => {
                let qualifier = if let [.., qualifier, "."] = before { Some(Box::from(*qualifier)) } else { None };
                uses.maps.push((qualifier, cursor.at(token.start)));
                None
            }
            (_, ["WithOpenAPIDefinitions", "(", ..]) => {
                uses.configures_server = true;
                None
            }
            (_, ["OpenAPIDefinition", "{", "Schema", ":", ..] | ["OpenAPIDefinition", "{", _, ":", "{", ..]) => {
                uses.writes_definitions |= !is_map;
                None
            }
            (_, ["AddKnownTypes" | "AddKnownTypeWithName" | "Register", "(", ..])
            | ([.., "]", _, "."], ["Object", "{", ..]) => Some(&mut uses.registered),
            ([.., ")", _, "."], ["Object", "{", ..]) if is_storage => Some(&mut uses.stored),
            _ => None,
        };
        if let Some(list) = list.filter(|_| index >= searched_to) {
            searched_to = index + 1 + bracket_length(&tokens[index + 1..]);
            list.extend((index..searched_to).filter_map(|at| new_value(&words[at..searched_to])));
        }
    }
    Ok(uses)
}

/// How many tokens the bracket that opens `tokens` spans.
fn bracket_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += token.nesting();
        depth == 0
    });
    close.map_or(tokens.len(), |close| close + 1)
}

/// The type in `&T{` or `new(T)`.
fn new_value(words: &[&str]) -> Option<TypePath> {
    match words {
        ["&", name, "{", ..] | ["new", "(", name, ")", ..] => Some(TypePath::new(None, name)),
        ["&", qualifier, ".", name, "{", ..] | ["new", "(", qualifier, ".", name, ")", ..] => {
            Some(TypePath::new(Some(qualifier), name))
        }
        _ => None,
    }
}
