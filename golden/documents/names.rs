//! Names, references and kinds.

use serde_json::json;

use super::{assert_repaired, said};
use crate::support::Project;

const KIND: &str = "    x-kubernetes-group-version-kind:
    - group: shop.io
      kind: Cart
      version: v1
";

/// `@` stands for the prefix in references, and `%` for that in keys.
const SHOP: &str = "# Published by the shop.
swagger: '2.0'
paths:
  /apis/shop.io/v1/carts/{name}:
    get:
      x-kubernetes-action: get
      x-kubernetes-group-version-kind: {group: shop.io, kind: Cart, version: v1}
      responses:
        200:
          schema:
            $ref: '#/definitions/@.Cart' # the kind
definitions:
  %.Cart:
    properties:
      item: {$ref: \"#/definitions/@.Item\"}
KIND  %.Item:
    type: object
";

fn shop(in_keys: &str, in_references: &str, kind: &str) -> String {
    SHOP.replace('%', in_keys).replace('@', in_references).replace("KIND", kind)
}

fn clean() -> String {
    shop("io.shop.api.v1", "io.shop.api.v1", KIND)
}

fn holding(text: &str) -> Project {
    let project = Project::new("");
    project.write("api.yaml", text);
    project
}

#[test]
fn a_clean_document_passes_named_found_or_piped() {
    let project = holding(&clean());
    for path in ["api.yaml", ".", "-"] {
        let report = project.run_with_input(&["check", "--format", "json", path], &clean()).expect(0, &[]).json();
        assert_eq!((said(&report), &report["summary"]["models"]), (vec![], &json!(2)), "{path}");
    }
}

#[test]
fn a_slash_name_is_one_finding_and_gets_its_kind_back() {
    for key in ["shop.io/api/v1", "shop.io~1api~1v1"] {
        let project = holding(&shop(key, "shop.io~1api~1v1", ""));
        let report = project.check(&[]);
        assert_eq!(said(&report), ["Cart", "Item"].map(|name| format!("error slash-name {key}.{name}")));
        let finding = &report["findings"][0];
        assert_eq!([&finding["line"], &finding["column"], &finding["fixable"]], [&json!(13), &json!(3), &json!(true)]);
        assert_repaired(&project, &[], &clean());
    }
}

#[test]
fn a_reversed_name_is_turned_back() {
    let reversed = clean()
        .replace("io.shop.api.v1.Cart", "Cart.v1.api.shop.io")
        .replace("io.shop.api.v1.Item", "Item.v1.api.shop.io");
    let project = holding(&reversed);
    assert_eq!(
        said(&project.check(&[])),
        ["Cart", "Item"].map(|name| format!("error reversed-name {name}.v1.api.shop.io"))
    );
    assert_repaired(&project, &[], &clean());
}

#[test]
fn json_keeps_its_layout() {
    let document = |prefix: &str, escaped: &str| {
        json!({"openapi": "3.1.0", "components": {"schemas": {
            format!("{prefix}.Cart"): {"items": {"$ref": format!("#/components/schemas/{escaped}.Cart")}, "maximum": 1.5},
        }}})
    };
    let (before, after) = (document("shop.io/v1", "shop.io~1v1"), document("io.shop.v1", "io.shop.v1"));
    let layouts: [fn(&serde_json::Value) -> String; 2] =
        [|value| value.to_string(), |value| format!("\u{feff}{value:#}\n").replace("  ", "\t").replace('\n', "\r\n")];
    for layout in layouts {
        assert_repaired(&holding(&layout(&before)), &[], &layout(&after));
    }
}

#[test]
fn a_rename_never_overwrites_another_definition() {
    let text = "swagger: '2.0'\ndefinitions:\n  a.io/v1.T: {type: string}\n  io.a.v1.T: {type: object}\n";
    let project = holding(text);
    project.run(&["fix"]).expect(1, &["slash-name"]);
    assert_eq!(project.read("api.yaml"), text);
}

#[test]
fn a_repeated_key_is_an_error() {
    let project = holding(&(clean() + "  io.shop.api.v1.Item: {}\n"));
    assert_eq!(said(&project.check(&[])), ["error duplicate-name io.shop.api.v1.Item"]);
}

#[test]
fn a_reference_must_lead_somewhere() {
    let with = |target: &str| said(&holding(&clean().replace("#/definitions/io.shop.api.v1.Item", target)).check(&[]));
    assert_eq!(with("#/definitions/Gone"), ["error dangling-ref #/definitions/Gone"]);
    for valid in [
        "#/paths/~1apis~1shop.io~1v1~1carts~1%7Bname%7D/get/responses/200/schema",
        "other.yaml#/Item",
        "https://example.com/a",
    ] {
        assert_eq!(with(valid), [""; 0], "{valid}");
    }
    let collection =
        holding("swagger: '2.0'\ndefinitions:\n  A: {$ref: '#/definitions/B', example: {$ref: '#/data'}}\n");
    assert_eq!(said(&collection.check(&[])), ["warning dangling-ref #/definitions/B"]);
}

#[test]
fn an_operation_needs_a_definition_of_its_kind() {
    let project = holding(&shop("io.shop.api.v1", "io.shop.api.v1", ""));
    assert_eq!(said(&project.check(&[])), ["error undefined-kind Cart"]);
}

#[test]
fn a_connect_operation_takes_the_kind_of_its_parent() {
    let with = |kind: &str| {
        let operation = format!(
            "  /apis/shop.io/v1/carts/{{name}}/proxy:
    get:
      x-kubernetes-action: connect
      x-kubernetes-group-version-kind: {{group: shop.io, kind: {kind}, version: v1}}
definitions:"
        );
        clean().replace("definitions:", &operation)
    };
    let project = holding(&with("CartProxyOptions"));
    assert_eq!(said(&project.check(&[])), ["warning undefined-kind CartProxyOptions"]);
    project.run(&["fix"]).expect(0, &["changed 0 files"]);
    project.run(&["why", "CartProxyOptions"]).expect(0, &["connect"]);
    assert_repaired(&project, &["--rule", "undefined-kind"], &with("Cart"));
}
