//! `why`.

use crate::cases::part;
use crate::support::Project;

#[test]
fn every_spelling_leads_to_the_same_story() {
    let project = Project::example("slash-names");
    let places = ["apis/v1/types.go:9:6", "apis/v1/doc.go:1:1", "openapi/zz_generated.openapi.go", "goapi-names fix"];
    let story = project.run(&["why", "Item"]).expect(0, &places).stdout;
    for spelling in [
        "./apis/v1.Item",
        "example.com/shop/apis/v1.Item",
        "example.com~1shop~1apis~1v1.Item",
        "com.example.shop.apis.v1.Item",
        "error: SchemaError(example.com/shop/apis/v1.Cart.items): unknown model in reference: \"example.com~1shop~1apis~1v1.Item\"",
        "cannot find model definition for example.com/shop/apis/v1.Item. If you added a new type, you may need to add",
    ] {
        assert_eq!(project.run(&["why", spelling]).expect(0, &[]).stdout, story, "{spelling}");
    }
}

#[test]
fn a_near_miss_gets_a_suggestion() {
    Project::example("slash-names").run(&["why", "Carts"]).expect(1, &["did you mean Cart?"]);
}

#[test]
fn a_bare_go_mod_is_enough_to_find_the_marker_of_a_dependency() {
    let project = Project::new(&part("shop-0.35"));
    let doc = "// +k8s:openapi-gen=false\n\npackage v1\n\ntype Review struct{}\n";
    project.write("$CACHE/k8s.io/apimachinery@v0.35.0/review/v1/doc.go", doc);
    project.run(&["why", "Review"]).expect(0, &["review/v1/doc.go:1:1", "+k8s:openapi-gen=false"]);
}

#[test]
fn the_chain_from_a_kind_is_shown_or_that_there_is_none() {
    let project = Project::new(
        &(part("shop-0.35")
            + "-- api.yaml --
swagger: '2.0'
paths:
  /carts:
    get:
      responses: {200: {schema: {$ref: '#/definitions/shop.Cart'}}}
definitions:
  shop.Cart: {properties: {lines: {items: {$ref: '#/definitions/shop.Line'}}}}
  shop.Line: {}
  shop.Spare: {}
"),
    );
    project.run(&["why", "Line"]).expect(0, &["GET /carts", "lines"]);
    project.run(&["why", "Spare"]).expect(0, &["prune"]);
}
