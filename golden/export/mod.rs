//! `openapi`. `.ci/export` records upstream's answers for `mapping.txtar`, and tries real Go values and clients.

use serde_json::{Value, json};

use crate::cases::part;
use crate::support::{Project, keys};

#[test]
fn upstream_mode_equals_the_real_generator_and_builders() {
    let project = Project::new(include_str!("mapping.txtar"));
    let recorded: Vec<_> = include_str!("mapping.recorded.jsonl").lines().collect();
    assert_eq!(recorded.len(), 6, "three generations, in two versions of OpenAPI");
    for line in recorded {
        let answer: Value = serde_json::from_str(line).unwrap();
        let [spec, apiserver] = ["spec", "apiserver"].map(|key| answer[key].as_str().unwrap());
        let args = ["openapi", "./api", "--upstream", "--spec", spec, "--apiserver", apiserver];
        let document = project.run(&args).json();
        let ours = document.get("definitions").unwrap_or(&document["components"]["schemas"]);
        assert_eq!(keys(ours), keys(&answer["definitions"]), "{args:?}");
        for name in keys(ours) {
            assert_eq!(ours[name], answer["definitions"][name], "{name} in {args:?}");
        }
    }
}

fn cart(code: &str, spec: &str) -> Value {
    let project =
        Project::module(&format!("-- p/a.go --\npackage p\nimport (\"encoding/json\"; \"net\"; \"time\")\n{code}"));
    let document = project.run(&["openapi", "./p.Cart", "--short-names", "--spec", spec]).json();
    document.get("definitions").unwrap_or(&document["components"]["schemas"])["Cart"].clone()
}

#[test]
fn null_is_allowed_where_go_writes_it() {
    let code = "type Cart struct {\nA *bool `json:\"a\"`\nB *bool `json:\"b,omitempty\"`\n}";
    for (spec, nullable) in [
        ("2.0", json!({"type": "boolean", "x-nullable": true})),
        ("3.0", json!({"type": "boolean", "nullable": true})),
        ("3.1", json!({"type": ["boolean", "null"]})),
    ] {
        let schema = cart(code, spec);
        assert_eq!(schema["properties"], json!({"a": nullable, "b": {"type": "boolean"}}), "{spec}");
        assert_eq!(schema["required"], json!(["a"]));
    }
}

#[test]
fn a_nullable_reference_has_a_branch_for_null() {
    for (spec, only_null) in
        [("3.0", json!({"type": "object", "nullable": true, "enum": [null]})), ("3.1", json!({"type": "null"}))]
    {
        let branches = &cart("type Cart struct { Next *Cart }", spec)["properties"]["Next"]["anyOf"];
        assert_eq!(*branches, json!([{"$ref": "#/components/schemas/Cart"}, only_null]));
    }
}

#[test]
fn embeds_and_standard_types_are_as_on_the_wire() {
    let code = "type base struct { Span time.Duration }
        type Cart struct {\nbase\nWhen time.Time\nAddress net.IP\nCount int `json:\",string\"`\nRaw json.RawMessage\n}";
    let properties = &cart(code, "3.1")["properties"];
    let types: Vec<_> = keys(properties).into_iter().map(|name| (name, properties[name]["type"].as_str())).collect();
    let text = Some("string");
    assert_eq!(types, [("Span", Some("integer")), ("When", text), ("Address", text), ("Count", text), ("Raw", None)]);
}

const TWO_VERSIONS: &str = "-- v1/a.go --
package v1
import \"example.com/m/v2\"
type Cart struct { Next *v2.Cart; Item Item }
type Item struct{}
func (Item) OpenAPIModelName() string { return \"shop.Item\" }
-- v2/a.go --
package v2
type Cart struct { Size int32 `json:\"size\"` }
";

#[test]
fn a_type_has_several_spellings() {
    let project = Project::module(TWO_VERSIONS);
    for spelling in ["./v1.Item", "example.com/m/v1.Item", "shop.Item", "Item"] {
        assert_eq!(keys(&project.run(&["openapi", spelling]).json()["components"]["schemas"]), ["shop.Item"]);
    }
    project.run(&["openapi", "Cart"]).expect(1, &["example.com/m/v1.Cart", "example.com/m/v2.Cart"]);
}

#[test]
fn short_names_grow_only_where_they_collide_and_a_webhook_is_a_path() {
    let project = Project::module(TWO_VERSIONS);
    let document = project.run(&["openapi", "./v1.Cart", "--short-names", "--webhook", "/mutate"]).json();
    assert_eq!(keys(&document["components"]["schemas"]), ["Item", "V1Cart", "V2Cart"]);
    let operation = &document["paths"]["/mutate"]["post"];
    for side in [&operation["requestBody"], &operation["responses"]["200"]] {
        assert_eq!(side["content"]["application/json"]["schema"]["$ref"], "#/components/schemas/V1Cart");
    }
}

#[test]
fn the_result_passes_check_and_inline() {
    let project = Project::module(TWO_VERSIONS);
    for spec in ["2.0", "3.0", "3.1"] {
        project.run(&["openapi", "./v1.Cart", "--spec", spec, "-o", "api.yaml"]).expect(0, &[]);
        project.run(&["check", "api.yaml", "--strict"]).expect(0, &[]);
        let inlined = project.run(&["inline", "api.yaml", "--root", "v1.Cart", "--format", "json"]).json();
        let next = &inlined["properties"]["Next"];
        assert_eq!((&next["nullable"], keys(&next["properties"])), (&json!(true), vec!["size"]), "{spec}");
        assert_eq!(next.get("enum"), None, "{spec}");
    }
}

#[test]
fn a_missing_module_is_named_and_nothing_is_written() {
    let project = Project::new(&part("shop-0.35"));
    project.write(
        "p/a.go",
        "package p\nimport meta \"k8s.io/apimachinery/pkg/apis/meta/v1\"\ntype Cart struct { M meta.ObjectMeta }",
    );
    std::fs::remove_dir_all(project.path("$CACHE/")).unwrap();
    project
        .run(&["openapi", "./p.Cart", "-o", "api.json"])
        .expect(1, &["k8s.io/apimachinery@v0.35.0", "go mod download"]);
    project.run(&["openapi", "k8s.io/api/admission/v1.AdmissionReview"]).expect(1, &["go get k8s.io/api"]);
    assert!(!project.path("api.json").exists());
}
