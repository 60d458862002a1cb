use serde_json::json;

use super::*;
use crate::mutation::{fixtures, for_each_seed, mutated};

fn read(name: &str, text: &str) -> Result<Vec<serde_json::Value>, String> {
    let document = Document::parse(Path::new(name), text).map_err(|why| why.to_string())?;
    Ok(document.roots.iter().map(Node::to_json).collect())
}

#[test]
fn scalars_have_the_types_that_kubernetes_gives_them() {
    let text = "[yes, Off, 'yes', ~, 0x1F, 017, 08, 1_000, -.5, 1e3, 1:30, 2001-01-01, !!str 1, 1.2.3, -inf, 0x+1]";
    let expected = json!([
        true,
        false,
        "yes",
        null,
        31,
        15,
        8.0,
        1000,
        -0.5,
        1e3,
        "1:30",
        "2001-01-01",
        "1",
        "1.2.3",
        "-inf",
        "0x+1"
    ]);
    assert_eq!(read("a.yaml", text), Ok(vec![expected]));
    assert_eq!(read("a.yaml", "200: a\non: b\n"), Ok(vec![json!({"200": "a", "on": "b"})]));
}

#[test]
fn merges_aliases_and_empty_documents() {
    let text =
        "---\n---\na: &a {p: 1, q: 2}\nb: &b {p: 3, r: 4}\nc:\n  <<: [*a, *b]\n  q: 5\n---\n# nothing\n---\nd: 1";
    let roots = read("a.yaml", text).unwrap();
    assert_eq!(roots.len(), 2);
    assert_eq!(roots[0]["c"], json!({"q": 5, "p": 1, "r": 4}));
}

#[test]
fn spans_cover_what_is_written() {
    for text in
        ["é: 1\r\nk:\r\n  a: \"x\" # note\r\n\r\n# more\r\nz: [1]\r\n", r#"{"é": 1, "k": {"a": "x"}, "z": [1]}"#]
    {
        let document = Document::parse(Path::new("-"), text).unwrap();
        let written = |keys| &text[document.roots[0].at(keys).unwrap().span.range()];
        assert_eq!(written(&["k", "a"]), "\"x\"");
        assert_eq!(written(&["z"]), "[1]");
        assert!(["a: \"x\"", r#"{"a": "x"}"#].contains(&written(&["k"])));
    }
}

#[test]
fn faults_have_a_place_and_a_cause() {
    let bomb: String = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))).collect();
    let tower: String = (1..300).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect();
    for (name, text, expected) in [
        ("a.json", "{\n  \"a\": 1,\n}", "2:9: is not valid JSON: trailing comma"),
        ("a.json", "{\"a\": [1", "1:9: is not valid JSON: the text ends too early"),
        ("a.json", "{\n// note\n}", "2:1: is not valid JSON: comments"),
        ("a.json", "{\n<<<<<<< HEAD\n}", "2:1: holds a merge conflict marker"),
        ("a.yaml", "a: 1\n<<<<<<< HEAD\nb: 1\n=======\n", "2:1: holds a merge conflict marker"),
        ("a.yaml", "a: &a [*a]", "1:8: is not valid YAML: an alias stands inside"),
        ("a.yaml", "a: {{ .Values.a }}", "1:5: is not valid YAML: a key is"),
        ("a.json", &"[".repeat(100_000), "1:257: is nested over the limit"),
        ("a.yaml", &format!("a: {}", "[".repeat(100_000)), "is nested over the limit"),
        ("a.yaml", &"- ".repeat(100_000), "is nested over the limit"),
        ("a.yaml", &format!("a0: &a0 x\n{tower}"), "is nested over the limit"),
        ("a.yaml", &format!("a0: &a0 x\n{bomb}"), "aliases that expand over the limit"),
    ] {
        let fault = read(name, text).unwrap_err();
        assert!(fault.contains(expected), "{fault}, not {expected}");
    }
}

#[test]
fn pointers_are_decoded() {
    assert_eq!(pointer::keys("#/a~1b/c~01/%7Bd%7D").unwrap(), ["a/b", "c~1", "{d}"]);
    assert_eq!(pointer::keys("#"), Some(Vec::new()));
    assert_eq!(pointer::keys("other.json#/a"), None);
    assert_eq!(pointer::escape("a/~b"), "a~1~0b");
}

fn random_text(random: &mut fastrand::Rng) -> String {
    const PIECES: &[&str] = &[
        "yes",
        "n",
        "~",
        "null",
        "1",
        "0x1",
        "0o7",
        "1_0",
        "1e3",
        ".5",
        "-",
        "<<",
        "=",
        ": ",
        " #",
        " ",
        "\n",
        "\r",
        "\t",
        "\"",
        "'",
        "\\",
        "é",
        "\u{1b}",
        "\u{85}",
        "\u{2028}",
        "\u{feff}",
        "{",
        "[",
        "*",
        "&",
        "---",
        "...",
        "|",
        "word",
        "some words that make a line long enough to be worth folding, if a writer is keen on that",
    ];
    (0..random.usize(..4)).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
}

fn random_value(random: &mut fastrand::Rng, depth: usize) -> serde_json::Value {
    match random.usize(..if depth == 0 { 4 } else { 7 }) {
        0 => [json!(null), json!(true), json!(-7), json!(0.25), json!(1e21)][random.usize(..5)].clone(),
        1..4 => random_text(random).into(),
        4 => (0..random.usize(..4)).map(|_| random_value(random, depth - 1)).collect(),
        _ => (0..random.usize(..4)).map(|_| (random_text(random), random_value(random, depth - 1))).collect(),
    }
}

#[test]
fn what_is_rendered_reads_back_and_damage_never_panics() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..2000 {
        let value = json!({"root": random_value(&mut random, 3)});
        for format in [Format::Json, Format::Yaml] {
            let mut text = render(&value, format);
            assert_eq!(read("-", &text), Ok(vec![value.clone()]), "{text}");
            let places: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
            text.insert_str(places[random.usize(..places.len())], &random_text(&mut random));
            if let Ok(document) = Document::parse(Path::new("-"), &text) {
                assert!(document.roots.iter().all(|root| text.get(root.span.range()).is_some()), "{text}");
            }
        }
    }
}

fn assert_spans_lie_in(text: &str, node: &Node) {
    assert!(text.get(node.span.range()).is_some());
    node.items().iter().for_each(|item| assert_spans_lie_in(text, item));
    for member in node.members() {
        assert!(text.get(member.key_span.range()).is_some());
        assert_spans_lie_in(text, &member.value);
    }
}

#[test]
fn the_tree_places_every_value_and_can_be_edited() {
    const PIECES: &[&str] = &[
        "{",
        "}",
        "[",
        "]",
        "\"",
        "'",
        "\\",
        "\\ud800",
        ": ",
        "- ",
        "? ",
        ",",
        "\n",
        "\r",
        "\t",
        "  ",
        "#",
        "é",
        "\u{feff}",
        "\u{85}",
        "&a ",
        "*a",
        "<<: ",
        "!!int ",
        "|\n",
        ">-\n",
        "\n---\n",
        "\n...\n",
        "%YAML 1.1\n",
        "1e999",
        "0x",
        "{{",
    ];
    let texts = fixtures(&[".yaml", ".json"]);
    for_each_seed(1000, |rng| {
        let text = mutated(&texts, PIECES, rng);
        let Ok(document) = Document::parse(Path::new("-"), &text) else { return };
        for root in &document.roots {
            assert_spans_lie_in(&text, root);
            let mut value = root.to_json();
            let Some(fields) = value.as_object_mut() else { continue };
            fields.retain(|_, _| rng.u8(..4) > 0);
            fields.insert(random_text(rng), random_value(rng, 2));
            if let Ok(edited) = document.rewrite(&[(root, value.clone())]) {
                assert!(read("-", &edited).unwrap().contains(&value));
            }
        }
    });
}
