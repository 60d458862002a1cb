//! What `inline` reads and writes, and when it refuses.

use serde_json::{Value, json};

use crate::support::{Project, Run};

const CRDS: &str = "\
-- crds.yaml --
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: carts.example.com}
spec:
  versions:
  - name: v1
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        minProperties: 1
        properties:
          spec: {$ref: '#/definitions/Spec'}
          status: {type: object}
        definitions:
          Spec: {type: string, enum: ['on', 'n', '1:30', '010', '1e3', '2001-01-01', '=', '<<', '~']}
";

fn inline(schema: &Value, args: &[&str]) -> Run {
    Project::new("").run_with_input(&[&["inline", "-"], args].concat(), &schema.to_string())
}

#[track_caller]
fn assert_fails(run: &Run, status: i32, words: &str) {
    assert!(
        run.status == status && run.stdout.is_empty() && run.stderr.contains(words),
        "{}: {}",
        run.status,
        run.stderr
    );
}

fn having(name: &str, schema: Value) -> Value {
    json!({"type": "object", "properties": {name: schema}})
}

#[test]
fn crds_come_back_as_crds_that_pass() {
    let project = Project::new(CRDS);
    assert_eq!(project.run(&["check", "crds.yaml"]).status, 1);
    let run = project.run(&["inline", "crds.yaml", "-o", "crds.yaml"]);
    assert_eq!((run.status, &*run.stdout), (0, ""));
    let places: Vec<_> = run.stderr.lines().map(|line| line.split(": ").next().unwrap()).collect();
    assert_eq!(places, ["crds.yaml:15:9", "crds.yaml:18:11"], "{}", run.stderr);
    assert_eq!(project.run(&["check", "crds.yaml", "--strict"]).status, 0);

    let list = project.run(&["inline", "crds.yaml", "--format", "json"]).json();
    assert_eq!(list["items"][0]["metadata"]["name"], "shop");
    let again = inline(&list, &[]);
    assert_eq!((again.json(), &*again.stderr), (list, ""));
}

#[test]
fn yaml_strings_stay_strings_for_old_readers() {
    let yaml = Project::new(CRDS).run(&["inline", "crds.yaml"]).stdout;
    for text in ["on", "n", "1:30", "010", "1e3", "2001-01-01", "=", "<<", "~"] {
        assert!(yaml.contains(&format!("- \"{text}\"\n")) || yaml.contains(&format!("- '{text}'\n")), "{text}: {yaml}");
    }
}

#[test]
fn keys_keep_their_order() {
    let schema = r##"{"title":"t","properties":{"z":{"title":"z","$ref":"#/$defs/a","default":"d"},"a":{"type":"string"}},
        "type":"object","$defs":{"a":{"maxLength":1,"type":"string"}}}"##;
    let result = inline(&serde_json::from_str(schema).unwrap(), &[]).json().to_string();
    let z = r#"{"title":"z","maxLength":1,"type":"string","default":"d"}"#;
    assert_eq!(result, format!(r#"{{"title":"t","properties":{{"z":{z},"a":{{"type":"string"}}}},"type":"object"}}"#));
}

#[test]
fn root_is_a_full_name_or_an_end_of_one() {
    for (version, home) in [("2.0", "definitions"), ("3.0.3", "components/schemas"), ("3.1.0", "components/schemas")] {
        let schemas = json!({
            "shop.v1.Cart": having("item", json!({"$ref": format!("#/{home}/shop.v1.Item")})),
            "shop.v1.BigCart": {},
            "shop.v1.Item": having("id", json!({"type": "string"})),
            "shop/v2.Item": having("id", json!({"type": "integer"})),
        });
        let document = match version {
            "2.0" => json!({"swagger": version, "definitions": schemas}),
            _ => json!({"openapi": version, "components": {"schemas": schemas}}),
        };
        for name in ["shop.v1.Cart", "Cart"] {
            assert_eq!(inline(&document, &["--root", name]).json(), having("item", schemas["shop.v1.Item"].clone()));
        }
        assert_eq!(inline(&document, &["--root", "v2.Item"]).json(), schemas["shop/v2.Item"]);
        assert_fails(&inline(&document, &["--root", "Item"]), 2, "shop/v2.Item");
        assert_fails(&inline(&document, &["--root", "kart"]), 2, "shop.v1.Cart");
        assert_fails(&inline(&document, &[]), 2, "--root");
    }
}

#[test]
fn root_metadata_is_trimmed_to_its_name() {
    let name = json!({"type": "string", "maxLength": 9});
    let fields = json!({"name": name, "generateName": {"type": "string"}, "labels": {"type": "object"}});
    let run = inline(&having("metadata", json!({"description": "d", "properties": fields})), &[]);
    assert_eq!(run.json(), having("metadata", having("name", name)));
    assert!(run.stderr.contains("trimmed"), "{}", run.stderr);
}

#[test]
fn files_are_found_from_the_file_that_names_them() {
    let project = Project::new(
        "-- api/cart.json --\n{\"type\": \"object\", \"properties\": {\"a\": {\"$ref\": \"my%20parts/item.yaml#/Item\"}}}\n\
         -- api/my parts/item.yaml --\nItem: {$ref: '#/Id'}\nId: {$ref: ../id.json}\n\
         -- api/id.json --\n{\"type\": \"string\",\n \"unknown\": 1}\n",
    );
    let run = project.run(&["inline", "api/cart.json"]);
    assert_eq!(run.json(), having("a", json!({"type": "string"})));
    assert!(run.stderr.starts_with("api/id.json:2:2: dropped `unknown`"), "{}", run.stderr);

    project.write("api/id.json", r#"{"$ref": "cart.json"}"#);
    assert_fails(&project.run(&["inline", "api/cart.json"]), 1, "cart.json -> my parts/item.yaml#/Item -> #/Id");
}

#[test]
fn what_has_no_correct_result_is_refused() {
    let refer = |target: &str| having("a", json!({"$ref": target}));
    assert_fails(&inline(&refer("#/$defs/A"), &[]), 1, "`#/$defs/A` leads nowhere");
    assert_fails(&inline(&refer("other.json"), &[]), 1, "no file `other.json`");
    assert_fails(&inline(&refer("https://example.invalid/a.json"), &[]), 1, "is not fetched");
    assert_fails(&inline(&refer("#"), &[]), 1, "--cut-cycles");
    assert_fails(&inline(&json!({"type": "string"}), &[]), 1, "must be an object");
    assert_fails(&inline(&json!({"kind": "Secret", "type": "Opaque"}), &[]), 2, "no JSON Schema");
    assert_fails(&Project::new(CRDS).run(&["inline", "crds.yaml", "--root", "Spec"]), 2, "no --root");
    assert_fails(&Project::new("").run(&["inline", "none.json"]), 2, "none.json");
}

#[test]
fn expansion_stops_at_its_limits() {
    let chain = |length: usize, names: &[&str], last: Value| {
        let link = |index: usize| {
            let next = json!({"$ref": format!("#/$defs/{}", index + 1)});
            (
                index.to_string(),
                json!({"properties": names.iter().map(|&name| (name, next.clone())).collect::<Value>()}),
            )
        };
        json!({"$ref": "#/$defs/0", "$defs": (0..length).map(link).chain([(length.to_string(), last)]).collect::<Value>()})
    };
    assert_fails(&inline(&chain(40, &["a", "b"], json!({})), &[]), 2, "over the limit of 100000 schemas");
    assert_fails(&inline(&chain(8, &["a", "b"], json!({"title": "t".repeat(1 << 20)})), &[]), 2, "32 MiB");
    assert_fails(&inline(&chain(5000, &["a"], json!({})), &[]), 2, "nested over the limit");
    assert_eq!(inline(&chain(50, &["a"], json!({})), &[]).status, 0);
}

#[test]
fn a_result_too_big_to_apply_names_the_way_out() {
    let schema = having("description", json!({"type": "string", "description": "d".repeat(256 << 10)}));
    let run = inline(&schema, &[]);
    assert!(run.status == 0 && run.stderr.contains("try --no-descriptions"), "{}", run.stderr);
    let run = inline(&schema, &["--no-descriptions"]);
    assert_eq!((run.json(), &*run.stderr), (having("description", json!({"type": "string"})), ""));
}

#[test]
fn a_crd_in_yaml_keeps_its_comments() {
    let project = Project::example("crd");
    project.edit("carts.yaml", "  scope: Namespaced", "  # One for each customer.\n  scope: 'Namespaced' # for now");
    let before = project.read("carts.yaml");
    project.run(&["inline", "carts.yaml", "-o", "carts.yaml"]).expect(0, &[]);
    assert!(project.read("carts.yaml").starts_with(&before[..before.find("              $ref").unwrap()]));
    project.run(&["check", "--strict"]).expect(0, &[]);
}
