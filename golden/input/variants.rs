//! Ordinary files give the same result as clean ones.

use serde_json::{Value, json};

use crate::cases::for_each_case;
use crate::support::{Project, subjects};

/// What a report says, without columns.
fn verdicts(report: &Value) -> Vec<Value> {
    let items = ["findings", "unchecked"].into_iter().flat_map(|key| report[key].as_array().unwrap());
    let verdict = |item: &Value| json!([item["rule"], item["severity"], item["subjects"], item["path"], item["line"]]);
    items.map(verdict).chain([report["summary"].clone()]).collect()
}

fn resave(project: &Project, change: fn(&str, &str) -> String) {
    for (path, bytes) in project.snapshot() {
        let name = path.to_str().unwrap();
        project.write(name, change(name, std::str::from_utf8(&bytes).unwrap()));
    }
}

fn as_on_windows(_: &str, text: &str) -> String {
    format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"))
}

fn unformatted(name: &str, text: &str) -> String {
    let is_code = |line: &str| {
        ["type ", "func ", "import ", "const ", "module ", "require "].iter().any(|word| line.starts_with(word))
    };
    let spread = |line: &str| {
        if is_code(line) { format!("\t {}  \n", line.replacen(' ', "   ", 1)) } else { format!("{line}\n") }
    };
    if name.ends_with(".go") || name.ends_with("go.mod") { text.lines().map(spread).collect() } else { text.to_owned() }
}

#[test]
fn no_case_depends_on_how_its_files_are_saved() {
    for_each_case(|case| {
        let clean = verdicts(&case.check());
        let differs = |change| {
            resave(&case.project, change);
            Some(verdicts(&case.check()))
                .filter(|found| *found != clean)
                .map(|found| format!("{found:?}, not {clean:?}"))
        };
        [unformatted, as_on_windows].into_iter().filter_map(differs).collect()
    });
}

#[test]
fn no_command_depends_on_it() {
    for (example, args) in [
        ("slash-names", &["names"][..]),
        ("slash-names", &["why", "Item"]),
        ("webhook", &["openapi", "./hooks.Review"]),
        ("crd", &["inline", "carts.yaml", "--format", "json"]),
    ] {
        let project = Project::example(example);
        let clean = project.run(args).expect(0, &[]).stdout;
        resave(&project, as_on_windows);
        assert_eq!(project.run(args).stdout, clean, "{args:?}");
    }
}

#[test]
fn a_document_is_found_under_any_name_and_in_any_style() {
    for (name, text) in [
        ("mein ordner/büro.JSON", r#"{"swagger":"2.0","definitions":{"é.io/v1.Ü":{}}}"#),
        ("escaped.json", r#"{"definitions": {"\u00e9.io\/v1.\u00dc": {}}, "swagger": "2.0"}"#),
        ("plain.YML", "swagger: 2.0\ndefinitions:\n  é.io/v1.Ü: {}"),
        (
            "several.yaml",
            "---\n# Nothing.\n---\nkind: Pod\n---\nopenapi: 3.0.0\ncomponents: {schemas: {é.io/v1.Ü: {}}}\n...\n---\n",
        ),
        ("merged.yaml", "x-all: &all\n  é.io/v1.Ü: {}\nswagger: '2.0'\ndefinitions:\n  <<: *all\n"),
        ("flow.yaml", "{swagger: '2.0', definitions: {é.io/v1.Ü: {}}}"),
    ] {
        let project = Project::new("-- empty.yaml --\n-- empty.json --\n");
        project.write(name, text);
        let report = project.check(&[]);
        assert_eq!(subjects(&report, "slash-name"), ["é.io/v1.Ü"], "{name}");
        assert_eq!((&report["findings"][0]["path"], &report["unchecked"]), (&json!(name), &json!([])));
    }
}

#[test]
fn threads_do_not_change_the_output() {
    for_each_case(|case| {
        let with =
            |threads| case.project.command(&["check", "--format", "json"]).env("RAYON_NUM_THREADS", threads).output();
        Vec::from_iter((with("1").unwrap() != with("4").unwrap()).then(|| "differs".to_owned()))
    });
}
