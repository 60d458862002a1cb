//! What a team meets when it adopts the tool: the config file, the CI formats, completions and colour.

mod accept;
mod allow;
mod documents;
mod github;
mod refusals;
mod sarif;
mod terminal;
mod unused;

use crate::cases::part;
use crate::support::{Project, subjects};

const CONFIG: &str = ".goapi-names.toml";
const CART: &str = "example.com/shop/apis/v1.Cart";
const ITEM: &str = "example.com/shop/apis/v1.Item";
const BILL: &str = "example.com/shop/billing/v1.Bill";

/// A chart's CRD, which can only be listed as unchecked.
const TEMPLATE: &str = "{{- if .Values.crds }}\nkind: CustomResourceDefinition\nspec: {}\n{{- end }}\n";

/// Two `slash-name` errors: `CART` and `ITEM` at apis/v1/doc.go:2, and `BILL` at billing/v1/doc.go:2.
fn shop() -> Project {
    let project = Project::new(&part("shop-0.35"));
    project.add(&part("server"));
    project.add(include_str!("shop.txtar"));
    project
}

fn shop_with(config: &str) -> Project {
    let project = shop();
    project.write(CONFIG, config);
    project
}

/// An entry of three lines and `keys`.
fn entry(rule: &str, keys: &str) -> String {
    format!("[[allow]]\nrule = '{rule}'\nreason = 'deliberate'\n{keys}\n")
}

#[track_caller]
fn slash_names(project: &Project, args: &[&str]) -> Vec<String> {
    subjects(&project.check(args), "slash-name")
}

/// Adds a generated package whose types have these model names; each that has a `/` is a `slash-name` subject.
fn add_names(project: &Project, dir: &str, names: &[&str]) {
    let declare = |(index, name): (usize, &&str)| {
        let literal = serde_json::to_string(name).unwrap();
        format!("type T{index} struct{{}}\nfunc (T{index}) OpenAPIModelName() string {{ return {literal} }}\n")
    };
    let types: String = names.iter().enumerate().map(declare).collect();
    project.write(&format!("{dir}/doc.go"), format!("// +k8s:openapi-gen=true\npackage v1\n{types}"));
}

/// A module with no map, which has only those names.
fn named(dir: &str, names: &[&str]) -> Project {
    let project = Project::new(&part("shop-0.35"));
    add_names(&project, dir, names);
    project
}
