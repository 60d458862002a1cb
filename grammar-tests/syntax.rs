//! Go's forms of declarations, constants and tags.

use serde_json::{Value, json};

use super::{defined, package};
use crate::support::keys;

#[test]
fn declarations_are_found_however_they_are_laid_out() {
    let project = package(
        r#"
import ("fmt"; . "strings")
  type   Indented struct { A, B int }; type Beside struct{}
type (Left struct{}; Right struct{})
type
Broken struct {
}
var text = `
type InString struct{}
` + "}" + string('{') + "\"{"
/* type InComment struct{} */
var limit = new(1 << 3)
func Map[T, U any, S ~[]T](in S, f func(T) U) (out []U) {
	for i := range 3 { fmt.Println(i, ToUpper("}")) } // }
	return
}
func external(x int) int
type Set[T comparable] = map[T]struct{}
type Number interface{ ~int | ~float64 }
type Sized [len("ab")]int
type Last struct{ _ int }"#,
    );
    assert_eq!(defined(&project), ["Beside", "Broken", "Indented", "Last", "Left", "Right"]);
}

fn name_of(code: &str) -> Value {
    let project = package(&format!(
        "import (\n\tk \"example.com/m/c\"\n\t. \"example.com/m/c\"\n)\ntype Cart struct{{}}\n{code}"
    ));
    project.write("c/c.go", "package c\n\nconst Group = root + `.shop`\nconst root = \"com\"\n");
    project.names()["example.com/m/p.Cart"]["name"].clone()
}

#[test]
fn a_method_gives_the_value_of_its_constant_expression() {
    for code in [
        r#"func (Cart) OpenAPIModelName() string { return "com.shop.Cart" }"#,
        "func (c Cart) OpenAPIModelName() (name string) {\n\t// Ours.\n\treturn `com.shop.Cart`\n}",
        r#"func (_ Cart) OpenAPIModelName() string { return "com\x2eshop\u002e\103art" }"#,
        "func (Cart) OpenAPIModelName() string { return (k.Group +\n\".\") + \"Cart\" }",
        r#"func (Cart) OpenAPIModelName() string { return Group + ".Cart" }"#,
        "const (\n\ta, b = \"x\", \"com.shop.Cart\"\n\tc, d\n)\nfunc (Cart) OpenAPIModelName() string { return d }",
        "type Word string\nconst w Word = \"com.shop.Cart\"\nfunc (Cart) OpenAPIModelName() string { return string(w) }",
        "type Basket = Cart\nfunc (Basket) OpenAPIModelName() string { return \"com.shop.Cart\" }",
    ] {
        assert_eq!(name_of(code), json!("com.shop.Cart"), "{code}");
    }
}

#[test]
fn any_other_method_gives_no_name() {
    for code in [
        "var name = \"a\"\nfunc (Cart) OpenAPIModelName() string { return name }",
        "func (Cart) OpenAPIModelName() string { return compute() }",
        "func (Cart) OpenAPIModelName() string {\n\tif old {\n\t\treturn \"a\"\n\t}\n\treturn \"b\"\n}",
        "const a, b = b, a\nfunc (Cart) OpenAPIModelName() string { return a }",
    ] {
        assert_eq!(name_of(code), Value::Null, "{code}");
    }
}

#[test]
fn tags_are_read_as_reflect_reads_them() {
    let project = package(
        r#"type Cart struct {
	A int `yaml:"x" json:"a,omitempty"`
	B int "json:\"b\""
	C int `json: "spaced"`
	D int `json:"-"`
	E int `json:"-,"`
	F int `json:"f" json:"second"`
	G int `json:"a\\b"`
	H int `myjson:"h"`
	i int `json:"i"`
}"#,
    );
    let document = project.run(&["openapi", "./p.Cart", "--short-names"]).json();
    let mut names = keys(&document["components"]["schemas"]["Cart"]["properties"]);
    names.sort_unstable();
    assert_eq!(names, ["-", "C", "G", "H", "a", "b", "f"]);
}

#[test]
fn an_embedded_generic_takes_its_arguments() {
    let project = package("type page[T any] struct { Items [2]T `json:\"items\"` }\ntype Cart struct { page[bool] }");
    let document = project.run(&["openapi", "./p.Cart", "--short-names"]).json();
    assert_eq!(document["components"]["schemas"]["Cart"]["properties"]["items"]["items"]["type"], "boolean");
}
