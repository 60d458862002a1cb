//! Properties of `inline`, on seeded mutations of the fixtures.

use std::path::Path;

use fastrand::Rng;

use super::*;

/// Every schema in the fixtures of `inline` and of the CRD rules.
fn fixtures() -> Vec<Json> {
    let read = |name| std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap();
    let text = read("golden/crd/rewrites.txt") + &read("golden/upstream/crd/fixtures.txt");
    let text = text.replace("FREE", &format!("{:?}:true", crd::keyword::PRESERVE));
    let lines = text.lines().map(|line| line.trim_start_matches("in ").trim_start_matches("out "));
    lines.filter(|line| line.starts_with('{')).map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A random value within `value`.
fn somewhere<'v>(value: &'v mut Json, rng: &mut Rng) -> &'v mut Json {
    let children = value.as_object().map(|fields| fields.len()).or(value.as_array().map(Vec::len)).unwrap_or(0);
    if children == 0 || rng.u8(..3) == 0 {
        return value;
    }
    let index = rng.usize(..children);
    let child = match value {
        Json::Object(fields) => fields.values_mut().nth(index).unwrap(),
        items => &mut items[index],
    };
    somewhere(child, rng)
}

fn mutant(fixtures: &[Json], rng: &mut Rng) -> Json {
    let pick = |rng: &mut Rng| fixtures[rng.usize(..fixtures.len())].clone();
    let mut schema = json!({"type": "object", "properties": {"spec": pick(rng)}});
    for _ in 0..rng.u8(1..6) {
        let mut donor = pick(rng);
        let spot = somewhere(&mut schema, rng);
        match (rng.u8(..8), spot) {
            (0..3, Json::Object(fields)) => fields.extend(donor.as_object().unwrap().clone()),
            (3, Json::Object(fields)) => fields.retain(|_, _| rng.bool()),
            (4, spot) => *spot = json!({*rng.choice(&["allOf", "anyOf", "oneOf"]).unwrap(): [spot.take(), donor]}),
            (5, spot) => {
                *spot = json!({*rng.choice(&["not", "items", "additionalProperties", "then"]).unwrap(): spot.take()})
            }
            (6, spot) => *spot = json!({"properties": {*rng.choice(&["a", "kind", "metadata"]).unwrap(): spot.take()}}),
            (_, spot) => *spot = somewhere(&mut donor, rng).take(),
        }
    }
    schema
}

fn run(text: &str) -> Result<Inlined, Failure> {
    let (texts, path) = (FrozenVec::new(), Path::new(crate::source::STDIN));
    let document = Document::parse(path, text).map_err(|why| Failure::file(path, why))?;
    inline(document, &texts, &Options { cut_cycles: true, format: Some(Format::Json), ..Options::default() })
}

fn for_each_seed(test: impl Fn(&[Json], &mut Rng) + std::panic::RefUnwindSafe) {
    let fixtures = fixtures();
    crate::mutation::for_each_seed(3000, |rng| test(&fixtures, rng));
}

#[test]
fn never_panics() {
    const PIECES: [&str; 16] = [
        "\\\\",
        "é",
        "#",
        "/",
        "~",
        "%",
        "[",
        "(?",
        "{9",
        "\\\\p",
        "\\\\x",
        "['",
        ".",
        "-",
        "99999999999999999999",
        "e308",
    ];
    for_each_seed(|fixtures, rng| {
        let mut text = mutant(fixtures, rng).to_string();
        for _ in 0..rng.u8(..3) {
            // Mostly just inside a string, where references, patterns and paths are.
            let from = rng.usize(..text.len());
            let at =
                text.as_bytes()[from..].windows(2).position(|pair| pair == b":\"").map_or(from, |at| from + at + 2);
            if text.is_char_boundary(at) {
                text.insert_str(at, rng.choice(PIECES).unwrap());
            }
        }
        if let Ok(document) = Document::parse(Path::new("schema"), &text) {
            document.roots.iter().for_each(|root| drop(crd::faults(root, root.span, rng.bool())));
        }
        match run(&text) {
            Ok(inlined) => assert!(!inlined.text.is_empty()),
            Err(failure) => assert!(failure.location.is_some(), "{}", failure.message),
        }
    });
}

#[test]
fn the_result_passes_the_crd_rules() {
    const EXCUSES: [&str; 6] =
        ["is empty", "not fetched", "leads nowhere", "no file", "root of a CRD's schema", "holds "];
    for_each_seed(|fixtures, rng| match run(&mutant(fixtures, rng).to_string()) {
        Ok(inlined) => {
            let root = &Document::parse(Path::new("result"), &inlined.text).unwrap().roots[0];
            let faults: Vec<_> = crd::faults(root, root.span, false).into_iter().map(|fault| fault.message).collect();
            assert!(faults.is_empty(), "{faults:?}");
        }
        Err(failure) => assert!(EXCUSES.iter().any(|excuse| failure.message.contains(excuse)), "{}", failure.message),
    });
}

#[test]
fn a_second_run_changes_nothing() {
    for_each_seed(|fixtures, rng| {
        let Ok(first) = run(&mutant(fixtures, rng).to_string()) else { return };
        let second = run(&first.text).unwrap();
        let compact = |text: &str| serde_json::from_str::<Json>(text).unwrap().to_string();
        assert_eq!(compact(&first.text), compact(&second.text));
        assert_eq!(second.edits.first().map(|edit| &edit.message), None, "{}", compact(&first.text));
    });
}
