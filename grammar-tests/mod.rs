//! How Go source is read: markers, declarations, generated maps and modules.
//!
//! What is expected of markers and of the choice of types is what openapi-gen did with the same forms.

mod maps;
mod markers;
mod modules;
mod syntax;
mod types;

use crate::support::{Project, keys};

const GENERATE: &str = "// +k8s:openapi-gen=true";
const MARKERS: &str = "// +k8s:openapi-gen=true\n// +k8s:openapi-model-package=shop";

/// A module whose package `p` has both markers, and this code.
fn package(code: &str) -> Project {
    Project::module(&format!("-- p/doc.go --\n{MARKERS}\npackage p\n-- p/types.go --\npackage p\n{code}\n"))
}

/// The types of `p` that get a definition, and those that they refer to.
fn defined(project: &Project) -> Vec<String> {
    // Of a package without any, `openapi` would take every struct.
    project.write("p/spare.go", format!("package p\n\n{GENERATE}\ntype Spare struct{{}}\n"));
    let document = project.run(&["openapi", "./p", "--short-names"]).json();
    std::fs::remove_file(project.path("p/spare.go")).unwrap();
    keys(&document["components"]["schemas"]).into_iter().filter(|name| *name != "Spare").map(str::to_owned).collect()
}

/// The dotted name of each type that gets a definition or a method, in the order of the Go types.
fn canonical(project: &Project) -> Vec<String> {
    project.names().values().map(|item| item["canonical"].as_str().unwrap().to_owned()).collect()
}
