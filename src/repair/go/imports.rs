//! A map's imports, named as the generator names them: by path, in the order of first use.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::go_syntax::lexer::{Kind, Lexer, Token};
use crate::go_types::{FileScope, TypeName};
use crate::source::{newline_of, splice};

const KEYWORDS: [&str; 25] = [
    "break",
    "case",
    "chan",
    "const",
    "continue",
    "default",
    "defer",
    "else",
    "fallthrough",
    "for",
    "func",
    "go",
    "goto",
    "if",
    "import",
    "interface",
    "map",
    "package",
    "range",
    "return",
    "select",
    "struct",
    "switch",
    "type",
    "var",
];

/// One import, as written.
struct Spec<'t> {
    path: &'t str,
    alias: Option<Token>,
    literal: Token,
    /// It is in `import (…)`.
    is_grouped: bool,
}

/// `text` with a call of each type's method in place of each range, and the imports that those need.
pub(super) fn with_calls(text: &str, file: FileScope, calls: Vec<(Range<usize>, TypeName)>) -> Option<String> {
    let mut lexer = Lexer::new(text, 0..text.len());
    let tokens = lexer.tokens().ok()?;
    let word = |token: &Token| &text[token.start..token.end];
    let (specs, code) = read_imports(text, &tokens)?;
    let name_of = |spec: &Spec<'_>| spec.alias.as_ref().map_or(leaf(spec.path), |alias| word(alias)).to_owned();
    let paths: HashMap<_, _> = specs.iter().map(|spec| (name_of(spec), spec.path)).collect();

    // Each use of a package: its range, its path, and for a new call the type.
    let selectors =
        code.windows(3).filter(|three| !three[0].is(b'.') && three[1].kind == Kind::Name && three[2].is(b'.'));
    let mut uses: Vec<_> = selectors
        .filter_map(|three| Some((three[1].start..three[1].end, *paths.get(word(&three[1]))?, None)))
        .collect();
    uses.extend(calls.into_iter().map(|(range, go_type)| (range, go_type.import_path, Some(go_type.name))));
    uses.sort_by_key(|(range, ..)| range.start);

    let own_path = file.package.import_path;
    let used: HashSet<_> = uses.iter().filter(|(.., called)| called.is_none()).map(|(_, path, _)| *path).collect();
    // In a file that people edit, a variable may bear a package's name, so no import is renamed there.
    let kept = specs.iter().filter(|spec| !file.file.is_generated || !used.contains(spec.path));
    let mut names: BTreeMap<&str, String> =
        kept.map(|spec| (spec.path, name_of(spec))).filter(|(_, name)| name != "_").collect();
    let mut edits = Vec::new();
    for (range, path, called) in uses {
        if path != own_path && !names.contains_key(path) {
            let is_taken = |name: &str| {
                let sources = file.package.sources;
                [leaf(own_path), "ref"].contains(&name)
                    || names.values().any(|other| other == name)
                    || sources.type_decl(name).is_some()
                    || sources.constant(name).is_some()
            };
            names.insert(path, local_name(path, is_taken)?);
        }
        let qualifier = names.get(path).filter(|name| *name != ".");
        edits.push((
            range,
            match (called, qualifier) {
                (Some(name), Some(qualifier)) => format!("{qualifier}.{name}{{}}.OpenAPIModelName()"),
                (Some(name), None) => format!("{name}{{}}.OpenAPIModelName()"),
                (None, qualifier) => qualifier?.clone(),
            },
        ));
    }

    for spec in specs.iter().filter(|spec| name_of(spec) != "_") {
        if let Some(name) = names.remove(spec.path).filter(|name| *name != name_of(spec)) {
            edits.push((spec.alias.unwrap_or(spec.literal).start..spec.literal.start, format!("{name} ")));
        }
    }
    for (path, name) in names {
        edits.push(new_import(text, &specs, path, &name)?);
    }
    splice(text, edits)
}

fn leaf(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The imports, and the tokens after them.
fn read_imports<'t, 'k>(text: &'t str, tokens: &'k [Token]) -> Option<(Vec<Spec<'t>>, &'k [Token])> {
    let (mut specs, mut is_grouped) = (Vec::new(), false);
    for (at, token) in tokens.iter().enumerate().skip(2) {
        match (token.kind, &text[token.start..token.end]) {
            (Kind::Name, "func" | "var" | "type" | "const") => return Some((specs, &tokens[at..])),
            (Kind::Punct(bracket @ (b'(' | b')')), _) => is_grouped = bracket == b'(',
            (Kind::String, literal) => {
                let before = tokens[at - 1];
                let is_alias =
                    before.is(b'.') || (before.kind == Kind::Name && &text[before.start..before.end] != "import");
                specs.push(Spec {
                    path: &literal[1..literal.len() - 1],
                    alias: is_alias.then_some(before),
                    literal: *token,
                    is_grouped,
                });
            }
            _ => {}
        }
    }
    None
}

/// The shortest tail of the path that is not taken, without its punctuation.
fn local_name(path: &str, is_taken: impl Fn(&str) -> bool) -> Option<String> {
    let mut name = String::new();
    for element in path.rsplit('/') {
        name.insert_str(0, &element.replace(['_', '.', '-'], ""));
        let is_identifier = !name.starts_with(|c: char| c.is_ascii_digit()) && name.chars().all(char::is_alphanumeric);
        let spelled = if KEYWORDS.contains(&&*name) { format!("_{name}") } else { name.clone() };
        if is_identifier && !is_taken(&spelled) {
            return Some(spelled);
        }
    }
    None
}

/// A line for the import, at its sorted place in the paragraph of the most similar paths.
fn new_import(text: &str, specs: &[Spec], path: &str, name: &str) -> Option<(Range<usize>, String)> {
    let is_joined =
        |a: &Spec, b: &Spec| !text[a.literal.end..b.literal.start].lines().skip(1).any(|line| line.is_empty());
    let likeness = |spec: &Spec| {
        let common = spec.path.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count();
        (common, spec.path.split('/').next().is_some_and(|host| host.contains('.')))
    };
    let paragraph = specs.chunk_by(is_joined).max_by_key(|paragraph| paragraph.iter().map(likeness).max())?;
    let next = paragraph.iter().find(|spec| spec.path > path);
    let neighbour = next.or(paragraph.last())?;
    let line_start = text[..neighbour.literal.start].rfind('\n')? + 1;
    let line_end = neighbour.literal.end + text[neighbour.literal.end..].find('\n')? + 1;
    let at = if next.is_some() { line_start } else { line_end };
    Some((
        at..at,
        format!("{}{name} \"{path}\"{}", if neighbour.is_grouped { "\t" } else { "import " }, newline_of(text)),
    ))
}
