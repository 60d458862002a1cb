//! Which methods `stubs` writes, and under which prefix.

use super::{METHODS, assert_untouched};
use crate::support::Project;

fn with_types(code: &str) -> Project {
    Project::module(&format!(
        "-- apis/v1/types.go --\npackage v1\n\n// +k8s:openapi-gen=true\ntype Cart struct{{}}\n{code}\n"
    ))
}

fn results(project: &Project) -> Vec<String> {
    let methods = project.read(METHODS);
    methods.lines().filter_map(|line| Some(line.strip_prefix("\treturn ")?.trim_matches('"').to_owned())).collect()
}

#[test]
fn the_file_is_as_the_generator_writes_it() {
    let project = Project::example("inherited-name");
    let generated = project.read(METHODS);
    project.edit("apis/v1/types.go", "type Receipt ", "type receipt ");
    std::fs::remove_file(project.path(METHODS)).unwrap();
    project.run(&["stubs"]).expect(0, &[METHODS]);
    assert_eq!(project.read(METHODS), generated);
    assert_untouched(&project, &["stubs"], 0, &["changed 0 files"]);
}

#[test]
fn new_files_take_the_licence_of_the_package() {
    let project = with_types("");
    let licence = "/*\nCopyright The Shop Authors.\n*/\n\n";
    project.edit("apis/v1/types.go", "package v1", &format!("{licence}package v1"));
    project.run(&["stubs"]).expect(0, &[]);
    assert!(project.read(METHODS).contains(&format!("\n\n{licence}// Code generated")));
    let doc = project.read("apis/v1/doc.go");
    assert!(doc.starts_with(licence) && doc.contains("// +k8s:openapi-model-package=com.example.m.apis.v1\n"), "{doc}");
}

#[test]
fn the_prefix_is_the_flag_the_marker_the_methods_or_the_path() {
    let by_hand = "type Item struct{}\n\nfunc (Item) OpenAPIModelName() string { return \"method.Item\" }";
    let marker = "-- apis/v1/doc.go --\n// +k8s:openapi-model-package=marker\npackage v1\n";
    let flag = ["stubs", "--prefix", "example.com/m/apis/v1=flag"];
    for (code, args, expected) in [
        (format!("{by_hand}\n{marker}"), &flag[..], "flag.Cart"),
        (format!("{by_hand}\n{marker}"), &flag[..1], "marker.Cart"),
        (by_hand.to_owned(), &flag[..1], "method.Cart"),
        (String::new(), &flag[..1], "com.example.m.apis.v1.Cart"),
    ] {
        let project = with_types(&code);
        let types = project.read("apis/v1/types.go");
        project.run(args).expect(0, &[]);
        assert_eq!(results(&project), [expected]);
        assert_eq!(project.read("apis/v1/types.go"), types);
    }
}

#[test]
fn a_bad_prefix_is_refused() {
    let project = with_types(
        "-- other/a.go --\npackage other\n\ntype Cart struct{}\n\nfunc (Cart) OpenAPIModelName() string { return \"taken.Cart\" }",
    );
    for (prefix, words) in
        [("a/b", "joined by dots"), ("a\" + evil() + \"", "joined by dots"), ("taken", "share the name")]
    {
        assert_untouched(&project, &["stubs", "--prefix", &format!("example.com/m/apis/v1={prefix}")], 2, &[words]);
    }
    assert_untouched(&project, &["stubs", "--prefix", "example.com/m/gone=a"], 2, &["no package"]);
}

#[test]
fn an_existing_file_gains_and_loses_methods() {
    let project = with_types("type Gone struct{}");
    project.run(&["stubs"]).expect(0, &[]);
    project.edit("apis/v1/types.go", "type Gone struct{}", "type Bag struct{ Cart }");
    let elsewhere = project.path("apis/v1/generated.names.go");
    std::fs::rename(project.path(METHODS), &elsewhere).unwrap();
    project.run(&["stubs"]).expect(0, &["added 1", "dropped 1"]);
    assert!(!project.path(METHODS).exists());
    std::fs::rename(elsewhere, project.path(METHODS)).unwrap();
    assert_eq!(results(&project), ["com.example.m.apis.v1.Bag", "com.example.m.apis.v1.Cart"]);
}

#[test]
fn copies_of_other_modules_are_never_written() {
    let project = Project::module("require example.org/p v1.0.0\n");
    let package = "// +k8s:openapi-gen=true\npackage p\n\ntype Cart struct{}\n";
    project.write("vendor/modules.txt", "");
    project.write("vendor/example.org/p/doc.go", package);
    assert_untouched(&project, &["stubs", "vendor/example.org/p"], 1, &["declined"]);
    project.write("$CACHE/example.org/p@v1.0.0/go.mod", "module example.org/p\n");
    project.write("$CACHE/example.org/p@v1.0.0/doc.go", package);
    project.run(&["stubs", "../cache/example.org/p@v1.0.0"]).expect(1, &["module cache"]);
    assert_eq!(project.read("$CACHE/example.org/p@v1.0.0/doc.go"), package);
}
