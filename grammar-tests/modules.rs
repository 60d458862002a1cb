//! Finding a package as the `go` command would. Each copy of the dependency names its type after its place.

use super::GENERATE;
use crate::support::Project;

const REQUIRE: &str = "module example.com/m\n\nrequire example.com/Dep v1.2.0\n";

fn project(go_mod: &str) -> Project {
    let project = Project::new(&format!(
        "-- m/p/doc.go --\n{GENERATE}\npackage p\n\nimport \"example.com/Dep/go-api/v2\"\n\ntype Cart struct{{ api.Base }}\n"
    ));
    project.write("m/go.mod", go_mod);
    for (dir, place) in [
        ("$CACHE/example.com/!dep@v1.2.0", "cache"),
        ("$CACHE/example.com/!dep@v1.10.0", "newer"),
        ("$CACHE/example.com/fork@v0.1.0", "fork"),
        ("local dep", "local"),
    ] {
        project.write(&format!("{dir}/go.mod"), "module example.com/Dep\n");
        add_copy(&project, dir, place);
    }
    project
}

fn add_copy(project: &Project, dir: &str, place: &str) {
    let method = format!("func (Base) OpenAPIModelName() string {{ return \"{place}.Base\" }}");
    project.write(&format!("{dir}/go-api/v2/base.go"), format!("package api\n\ntype Base struct{{}}\n\n{method}\n"));
}

fn place(project: &Project) -> String {
    let name = &project.names()["example.com/m/p.Cart"]["name"];
    name.as_str().map_or("unknown", |name| name.trim_end_matches(".Base")).to_owned()
}

#[test]
fn go_mod_chooses_the_copy() {
    for (rest, expected) in [
        ("", "cache"),
        (
            "require (\n\t\"example.com/Dep\" v1.10.0 // indirect\n)\ntool example.com/t\ngodebug x=1\nretract [v1.0.0, v1.0.1]",
            "newer",
        ),
        ("replace example.com/Dep => example.com/fork v0.1.0", "fork"),
        ("replace (\n\texample.com/Dep => \"../local dep\"\n)", "local"),
        ("replace example.com/Dep v1.0.0 => example.com/fork v0.1.0", "cache"),
        (
            "replace example.com/Dep => \"../local dep\"\nreplace example.com/Dep v1.2.0 => example.com/fork v0.1.0",
            "fork",
        ),
        (
            "replace example.com/Dep => example.com/fork v0.1.0\nreplace example.com/fork => example.com/Dep v1.2.0",
            "fork",
        ),
        ("replace example.com/Dep => ../gone", "unknown"),
    ] {
        assert_eq!(place(&project(&format!("{REQUIRE}{rest}"))), expected, "{rest}");
    }
}

#[test]
fn vendor_counts_once_it_has_a_manifest() {
    let project = project(REQUIRE);
    add_copy(&project, "m/vendor/example.com/Dep", "vendor");
    assert_eq!(place(&project), "cache");
    project.write("m/vendor/modules.txt", "# example.com/Dep v1.2.0\n");
    assert_eq!(place(&project), "vendor");
}

#[test]
fn a_workspace_beats_go_mod() {
    let project = project(REQUIRE);
    for (go_work, expected) in [
        ("use (\n\t./m\n\t\"./local dep\"\n)", "local"),
        ("use ./m\nreplace example.com/Dep => example.com/fork v0.1.0", "fork"),
        ("use \"./local dep\"", "cache"),
    ] {
        project.write("go.work", format!("go 1.26\n{go_work}\n"));
        assert_eq!(place(&project), expected, "{go_work}");
    }
}

#[test]
fn the_cache_is_found_by_gopath_and_by_the_env_file() {
    let project = project(REQUIRE);
    add_copy(&project, "_gopath/pkg/mod/example.com/!dep@v1.2.0", "gopath");
    project.write("_env", format!("GOPATH={}\n", project.path("_gopath").display()));
    for (variable, value) in [("GOPATH", "_gopath"), ("GOENV", "_env")] {
        let mut command = project.command(&["names"]);
        let output = command.env_remove("GOMODCACHE").env_remove("GOPATH").env(variable, project.path(value)).output();
        assert!(String::from_utf8(output.unwrap().stdout).unwrap().contains("gopath.Base"), "{variable}");
    }
}

#[test]
fn a_nested_module_has_its_own_path() {
    let project = Project::module(&format!(
        "-- api/go.mod --\nmodule example.org/api/v3\n-- api/p/doc.go --\n{GENERATE}\npackage p\n\ntype Cart struct{{}}\n"
    ));
    assert_eq!(Vec::from_iter(project.names().into_keys()), ["example.org/api/v3/p.Cart"]);
}
