//! Definitions against their Go types, and against a reference document.

use super::{assert_repaired, said};
use crate::support::Project;

const TYPES: &str = r#"-- api/types.go --
package api

type Cart struct {
	Source `json:",inline"`
	Owner  Person `json:"owner"`
	Size   int    `json:"size"`
	Colour string `json:"colour"`
	Note   string `json:"note"`
}

type Source struct {
	URL string `json:"url"`
}

type Person struct {
	Name string `json:"name"`
}
"#;

const FLAT: &str = "      url:\n        type: string\n";
const NESTED: &str = "      source:\n        $ref: '#/definitions/com.example.m.api.Source'\n";
const OWNER: &str = "      owner: {$ref: '#/definitions/com.example.m.api.Person'}\n";

fn document(required: &str, properties: &[&str]) -> String {
    format!(
        "swagger: '2.0'
definitions:
  com.example.m.api.Cart:
    required:
      - {required}
    properties:
      size: {{type: integer}} # in litres
      colour: {{type: string}}
      note: {{type: string}}
{}  com.example.m.api.Source:
    required: [url]
    properties:
{FLAT}  com.example.m.api.Person:
    properties:
      name: {{type: string}}
",
        properties.concat()
    )
}

fn beside_types(text: &str) -> Project {
    let project = Project::module(TYPES);
    project.write("api.yaml", text);
    project
}

fn judged(text: &str) -> Vec<String> {
    said(&beside_types(text).check(&["api.yaml"]))
}

#[test]
fn a_nested_embed_is_flattened_with_what_it_requires() {
    let project = beside_types(&document("source", &[NESTED, OWNER]));
    assert_eq!(said(&project.check(&["api.yaml"])), ["error nested-embed com.example.m.api.Cart#source"]);
    assert_repaired(&project, &[], &document("url", &[FLAT, OWNER]));
}

#[test]
fn a_nested_struct_must_not_be_flat() {
    let text = document("url", &[FLAT, "      name: {type: string}\n"]);
    assert_eq!(judged(&text), ["error flattened-embed com.example.m.api.Cart#owner"]);
}

#[test]
fn other_differences_are_warnings() {
    let mut found = judged(&document("url", &[FLAT, "      price: {type: number}\n"]));
    found.sort();
    assert_eq!(found, ["owner", "price"].map(|name| format!("warning field-mismatch com.example.m.api.Cart#{name}")));
}

#[test]
fn a_renamed_definition_is_paired_only_if_its_fields_agree() {
    let renamed = document("source", &[NESTED, OWNER]).replace("com.example.m.api", "io.shop.v1");
    assert_eq!(judged(&renamed), ["error nested-embed io.shop.v1.Cart#source"]);

    let stranger =
        "swagger: '2.0'\ndefinitions:\n  io.shop.v1.Cart:\n    properties: {wheels: {}, horse: {}, size: {}}\n";
    let report = beside_types(stranger).check(&["api.yaml"]);
    assert_eq!((said(&report).len(), report["unchecked"].as_array().unwrap().len()), (0, 1));
}

#[test]
fn a_reference_stands_in_for_go_source() {
    let project = Project::new("");
    let args = ["--reference", "right.yaml"];
    project.write("right.yaml", document("url", &[FLAT, OWNER, "      newer: {type: string}\n"]));
    project.write("api.yaml", document("source", &[NESTED, OWNER]));
    assert_eq!(said(&project.check(&["api.yaml"])), [""; 0]);
    assert_eq!(
        said(&project.check(&["api.yaml", args[0], args[1]])),
        ["error nested-embed com.example.m.api.Cart#source"]
    );
    assert_repaired(&project, &args, &document("url", &[FLAT, OWNER]));

    project.write("api.yaml", document("size", &["      source: {type: object}\n", OWNER]));
    assert_eq!(said(&project.check(&["api.yaml", args[0], args[1]])), [""; 0], "an empty wrapper proves nothing");
    project.run(&["check", "api.yaml", "--reference", "gone.yaml"]).expect(2, &["gone.yaml"]);
}
