//! What `fix` repairs, and what it leaves.

use super::{MAP, METHODS, assert_untouched};
use crate::cases::for_each_case;
use crate::support::{Project, subjects};

#[test]
fn what_is_called_fixable_gets_fixed_and_a_second_run_changes_nothing() {
    for_each_case(|case| {
        let found = case.check();
        let findings = found["findings"].as_array().unwrap();
        let promised: Vec<_> = findings.iter().filter(|finding| finding["fixable"] == true).collect();
        let mut args = vec!["fix"];
        args.extend(promised.iter().flat_map(|finding| ["--rule", finding["rule"].as_str().unwrap()]));
        args.extend(case.args.iter().map(String::as_str));
        let first = case.project.run(&args);
        let (repaired, left) = (case.project.snapshot(), case.check());
        case.project.run(&args);

        let mut faults = Vec::from_iter((case.project.snapshot() != repaired).then(|| "changed again".to_owned()));
        let still = left["findings"].as_array().unwrap().iter().filter(|finding| finding["fixable"] == true);
        faults.extend(still.map(|finding| format!("still there: {}\n{}", finding["message"], first.stderr)));
        if left["summary"]["errors"].as_u64() > found["summary"]["errors"].as_u64() {
            faults.push(format!("more errors than before: {left}"));
        }
        faults
    });
}

#[test]
fn the_map_is_keyed_by_calls() {
    let project = Project::example("slash-names");
    project.run(&["fix"]).expect(0, &["apis/v1/doc.go", METHODS, MAP]);
    let map = project.read(MAP);
    for expected in [
        "\tv1 \"example.com/shop/apis/v1\"\n",
        "\t\tv1.Cart{}.OpenAPIModelName(): schema_",
        "ref(v1.Item{}.OpenAPIModelName())",
        "\t\t\tv1.Item{}.OpenAPIModelName()},\n",
    ] {
        assert!(map.contains(expected), "no {expected:?} in {map}");
    }
    project.run(&["check", "--strict"]).expect(0, &[]);
}

#[test]
fn a_reference_to_a_type_without_an_entry_becomes_a_call_too() {
    let project = Project::example("slash-names");
    project.edit("apis/v1/types.go", "type Item ", "// +k8s:openapi-gen=false\ntype Item ");
    project.edit(MAP, "\t\t\"example.com/shop/apis/v1.Item\": ", "// ");
    project.run(&["fix"]).expect(0, &["re-keyed 2 types"]);
    assert!(!project.read(MAP).contains("v1.Item\""));
}

#[test]
fn an_old_server_is_left_alone_until_the_upgrade() {
    let project = Project::example("upgrade");
    assert_untouched(&project, &["fix"], 0, &[]);
    assert_untouched(&project, &["fix", "--rule", "slash-name"], 0, &["1 finding left"]);
    assert_untouched(&project, &["stubs"], 1, &["declined", "--apiserver v0.35.0"]);
    project.run(&["fix", "--apiserver", "v0.35.0"]).expect(0, &[MAP]);
    project.run(&["check", "--strict", "--apiserver", "v0.35.0"]).expect(0, &[]);
}

#[test]
fn another_module_of_the_same_path_is_left_alone() {
    let project = Project::copy_of("examples", "");
    let mut before = project.snapshot();
    project.run(&["fix", "upgrade", "--apiserver", "v0.35.0"]).expect(0, &["changed 3 files"]);
    let mut after = project.snapshot();
    [&mut before, &mut after].into_iter().for_each(|files| files.retain(|path, _| !path.starts_with("upgrade")));
    assert_eq!(before, after);
}

#[test]
fn an_allowed_name_stays() {
    let project = Project::example("slash-names");
    project.write(
        ".goapi-names.toml",
        "[[allow]]\nrule = 'slash-name'\nsubject = '*.Item'\nreason = 'A script reads it'\n",
    );
    project.run(&["fix"]).expect(0, &[]);
    std::fs::remove_file(project.path(".goapi-names.toml")).unwrap();
    assert_eq!(subjects(&project.check(&[]), "slash-name"), ["example.com/shop/apis/v1.Item"]);
}

#[test]
fn a_marker_is_mended_where_its_intent_is_certain() {
    for (file, written, mended) in [
        ("doc.go", "// +k8s:openapi-gen=\"true\"\n", "// +k8s:openapi-gen=true\n"),
        ("doc.go", "// +k8s:openapi-model-package=shop // ours\n", "// +k8s:openapi-model-package=shop\n"),
        ("register.go", "// +k8s:openapi-gen=true\n", "// +k8s:openapi-gen=true\n"),
    ] {
        let project = Project::module(&format!("-- p/{file} --\n{written}package p\n\ntype Cart struct{{}}\n"));
        project.run(&["fix", "--rule", "bad-marker"]).expect(0, &["p/doc.go"]);
        assert!(project.read("p/doc.go").contains(mended), "{}", project.read("p/doc.go"));
        assert_eq!(subjects(&project.check(&[]), "bad-marker"), [""; 0]);
    }
}

#[test]
fn a_package_that_cannot_be_read_is_not_touched() {
    let project = Project::example("slash-names");
    project.write("apis/v1/more.go", "package v1\n\n<<<<<<< HEAD\n");
    for command in ["fix", "stubs"] {
        assert_untouched(&project, &[command], 1, &["more.go:3", "conflict"]);
    }
}
