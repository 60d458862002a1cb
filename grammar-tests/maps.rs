//! The shapes in which openapi-gen has written its map.

use super::GENERATE;
use crate::support::{Project, subjects};

/// A definition whose one property the Go type has since renamed, so a finding shows that it was read.
const BODY: &str = r#"{
	Schema: spec.Schema{
		SchemaProps: spec.SchemaProps{
			Description: "Has a } and a \" in it.",
			Properties: map[string]spec.Schema{
				"old": {SchemaProps: spec.SchemaProps{Type: []string{"string"}, Format: ""}},
			},
		},
	},
	Dependencies: []string{},
}"#;

fn check(code: &str) -> serde_json::Value {
    let code = code.replace("BODY", BODY).replace("KEY", "\"example.com/m/p.Cart\"");
    let code = code.replace("HEAD", "func GetOpenAPIDefinitions(ref common.ReferenceCallback) MAP");
    let code = code.replace("MAP", "map[string]common.OpenAPIDefinition");
    let project = Project::module(&format!(
        "-- p/doc.go --\n{GENERATE}\npackage p\n\ntype Cart struct {{ New string `json:\"new\"` }}\n"
    ));
    let (file, package) = if code.contains("Cart{}") && !code.contains("api.Cart") {
        ("p/openapi.go", "p")
    } else {
        ("out/openapi.go", "out")
    };
    project.write(file, format!("package {package}\n\nimport api \"example.com/m/p\"\n\n{code}\n"));
    project.check(&[])
}

#[test]
fn every_shape_is_read() {
    let schema = "func schema_p_Cart(ref common.ReferenceCallback) common.OpenAPIDefinition {\n\treturn common.OpenAPIDefinition BODY\n}";
    for code in [
        "HEAD {\n\treturn MAP{\nKEY: BODY,\n}\n}".to_owned(),
        format!("HEAD {{\n\treturn MAP{{\nKEY: schema_p_Cart(ref),\n}}\n}}\n{schema}"),
        format!("HEAD {{\n\treturn MAP{{\napi.Cart{{}}.OpenAPIModelName(): schema_p_Cart(ref),\n}}\n}}\n{schema}"),
        format!("{schema}\nHEAD {{ return MAP{{Cart{{}}.OpenAPIModelName(): schema_p_Cart(ref)}} }}"),
    ] {
        assert_eq!(subjects(&check(&code), "stale-map"), ["example.com/m/p.Cart"], "{code}");
    }
}

#[test]
fn a_schema_from_methods_has_no_fields_to_compare() {
    for value in [
        "api.Cart{}.OpenAPIDefinition()",
        "common.EmbedOpenAPIDefinitionIntoV2Extension(api.Cart{}.OpenAPIV3Definition(), api.Cart{}.OpenAPIDefinition())",
        "{Schema: spec.Schema{SchemaProps: spec.SchemaProps{Type: api.Cart{}.OpenAPISchemaType()}}}",
    ] {
        let report = check(&format!("HEAD {{\n\treturn MAP{{KEY: {value}}}\n}}"));
        assert_eq!(subjects(&report, "slash-name"), ["example.com/m/p.Cart"], "{value}");
        assert_eq!((subjects(&report, "stale-map").len(), &report["summary"]["maps"]), (0, &1.into()), "{value}");
    }
}

#[test]
fn what_the_generator_never_writes_is_unchecked() {
    for entry in ["KEY: byHand()", "prefix + name: BODY"] {
        let report = check(&format!("HEAD {{\n\treturn MAP{{{entry}}}\n}}"));
        assert_eq!(report["unchecked"][0]["path"], "out/openapi.go", "{entry}");
    }
}
