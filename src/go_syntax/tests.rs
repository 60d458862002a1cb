//! Properties of the readers, on seeded mutations of the fixtures.

use std::path::Path;

use super::*;
use crate::mutation::{fixtures, for_each_seed, mutated};
use crate::source::{LineIndex, Position, Unreadable};

const PIECES: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "`",
    "'",
    "\\",
    "/*",
    "*/",
    "//",
    "\n",
    "\r",
    "\t",
    " ",
    ";",
    ",",
    ".",
    "=",
    "*",
    ":",
    "+",
    "é",
    "\u{feff}",
    "\u{a0}",
    "\0",
    "0x",
    "1e+",
    "\\u12",
    "\\777",
    "=>",
    "type ",
    "const ",
    "func ",
    "import ",
    "struct",
    "interface",
    "map[",
    "[T any]",
    "...",
    "//go:build !(a && ",
    "// +build ",
    "// +k8s:openapi-gen=true\n",
];

fn parse(text: &str) -> Result<Option<GoFile>, Unreadable> {
    GoFile::parse(Path::new("a.go").into(), text.to_owned())
}

/// The text from `position` on. It panics if that is not in the text.
fn from(text: &str, position: Position) -> &str {
    &text[LineIndex::new(text).start(position.line).unwrap() + position.column as usize - 1..]
}

#[test]
fn the_splitter_places_all_that_it_finds() {
    let texts = fixtures(&[".go"]);
    for_each_seed(3000, |rng| {
        let text = mutated(&texts, PIECES, rng);
        let file = match parse(&text) {
            Ok(Some(file)) => file,
            Ok(None) => return,
            Err(why) => return assert!(text.ends_with(from(&text, why.position))),
        };
        for decl in &file.types {
            assert!(from(&text, decl.position()).starts_with(&*decl.name));
            decl.body().err().iter().for_each(|why| _ = from(&text, why.position));
        }
        for method in &file.methods {
            assert!(from(&text, method.source.position).starts_with("func"));
            method.result();
        }
        file.constants.iter().for_each(|constant| drop(constant.value()));
        for (position, line) in file.marker_comments.iter().flat_map(|each| each.comment.placed_lines()) {
            assert!(from(&text, position).contains(line));
        }
    });
}

#[test]
fn the_map_reader_places_every_name() {
    let mut texts = fixtures(&[".go"]);
    texts.retain(|text| parse(text).is_ok_and(|file| file.is_some_and(|file| matches!(file.map(), Ok(Some(_))))));
    for_each_seed(3000, |rng| {
        let text = mutated(&texts, PIECES, rng);
        let Ok(Some(file)) = parse(&text) else { return };
        match file.map() {
            Ok(map) => map.into_iter().flat_map(GeneratedMap::name_uses).for_each(|used| {
                assert_eq!(from(&text, used.position), &text[used.span.start..]);
                assert!(!text[used.span.clone()].is_empty());
            }),
            Err(why) => _ = from(&text, why.position),
        }
    });
}

#[test]
fn go_mod_reads_the_same_with_comments_and_crlf() {
    let texts = fixtures(&["go.mod", "go.work"]);
    for_each_seed(3000, |rng| {
        let text = mutated(&texts, PIECES, rng);
        let read = |text: &str| format!("{:?}", GoMod::parse(text).ok());
        if GoMod::parse(&text).is_ok() {
            assert_eq!(read(&text), read(&text.replace('\n', " // note\r\n")));
        }
    });
}

#[test]
fn a_tag_gives_back_what_was_quoted() {
    let texts = [r#"json:"name,omitempty" protobuf:"bytes,1,opt,name=name""#.to_owned()];
    for_each_seed(3000, |rng| {
        let text = mutated(&texts, PIECES, rng);
        if struct_tag(&text, "json").is_some() {
            assert!(text.contains("json:\""));
        }
        // JSON's escapes are among Go's.
        let tag = format!("yaml:{0} json:{0} {text}", serde_json::Value::from(text.as_str()));
        assert_eq!(struct_tag(&tag, "json").as_deref(), Some(&*text));
    });
}
