//! The config file and the CI formats, on documents and standard input.

use serde_json::json;

use super::*;

fn swagger(names: &[&str]) -> String {
    let definitions: serde_json::Map<_, _> = names.iter().map(|&name| (name.to_owned(), json!({}))).collect();
    json!({"swagger": "2.0", "paths": {}, "definitions": definitions}).to_string()
}

#[test]
fn an_accepted_document_stands_for_itself_alone() {
    let project = Project::new("");
    project.write("api.json", swagger(&["a/b"]));
    assert_eq!(project.run(&["check", "--accept"]).status, 0);
    assert_eq!(project.run(&["check", "--strict"]).status, 0);
    for other in ["other.json", "deep/api.json"] {
        project.write(other, swagger(&["a/b"]));
        assert_eq!(slash_names(&project, &[other]), ["a/b"]);
    }
    project.write("api.json", swagger(&["a.b"]));
    assert_eq!(subjects(&project.check(&["api.json"]), "unused-allow"), ["slash-name"]);
}

#[test]
fn standard_input_can_be_accepted() {
    let project = Project::new("");
    let status =
        |args: &[&str], names| project.run_with_input(&[&["check", "-"], args].concat(), &swagger(names)).status;
    assert_eq!(status(&["--accept"], &["a/b"]), 0);
    assert_eq!(status(&["--strict"], &["a/b"]), 0);
    assert_eq!(status(&["--strict"], &["a.b"]), 0);
    assert_eq!(status(&[], &["a/b", "a/c"]), 1);
    project.write("deep/api.json", swagger(&["a/b"]));
    assert_eq!(project.run_with_input(&["check", "-C", "deep", "-"], &swagger(&["a/b"])).status, 0);
    assert_eq!(project.run(&["check"]).status, 1);
}

#[test]
fn standard_input_is_annotated_without_a_file() {
    let run = Project::new("").run_with_input(&["check", "-", "--format", "github"], &swagger(&["a/b"]));
    assert!(run.stdout.starts_with("::error title=goapi-names (slash-name)::-:1:"), "{}", run.stdout);
}

#[test]
fn fix_leaves_what_is_allowed_or_excluded() {
    let project = Project::new("");
    let (kept, repaired) = ("example.com/v1.Kept", "example.com/v1.Cart");
    project.write("api.json", swagger(&[kept, repaired]));
    project.write("theirs.json", swagger(&[repaired]));
    project.write(CONFIG, format!("exclude = ['theirs.json']\n{}", entry("slash-name", "subject = '*Kept'")));
    assert_eq!(project.run(&["fix"]).status, 0);
    assert_eq!(project.read("api.json"), swagger(&[kept, "com.example.v1.Cart"]));
    assert_eq!(project.read("theirs.json"), swagger(&[repaired]));
}
