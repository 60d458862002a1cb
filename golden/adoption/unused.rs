//! `unused-allow`: given when an entry matches nothing, and only when it could have.

use super::*;

/// The lines of the entries that are reported.
#[track_caller]
fn unused(project: &Project, args: &[&str]) -> Vec<u64> {
    let report = project.check(args);
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == "unused-allow");
    findings.map(|finding| finding["line"].as_u64().unwrap()).collect()
}

#[test]
fn it_is_a_warning_at_the_entry_about_its_rule() {
    let project = shop_with(&(entry("slash-name", "") + &entry("crd-ref", "")));
    let report = project.check(&[]);
    assert_eq!(subjects(&report, "unused-allow"), ["crd-ref"]);
    let finding = &report["findings"][0];
    assert!(finding["severity"] == "warning" && finding["path"] == CONFIG && finding["line"] == 5, "{finding}");
    assert_eq!((project.run(&["check"]).status, project.run(&["check", "--strict"]).status), (0, 1));
}

#[test]
fn entries_that_overlap_are_all_used() {
    assert!(unused(&shop_with(&(entry("slash-name", "") + &entry("slash-name", "path = 'apis'"))), &[]).is_empty());
}

#[test]
fn an_entry_is_judged_only_when_the_paths_hold_its_scope() {
    let entries = ["", "path = 'apis/v1/*.go'", "path = '/billing'", "path = 'gone/a.json'", "path = 'doc.go'"];
    let project = shop_with(&entries.map(|keys| entry("bad-marker", keys)).concat());
    assert_eq!(unused(&project, &[]), [1, 5, 9, 13, 17]);
    assert_eq!(unused(&project, &["apis"]), [5]);
    assert_eq!(unused(&project, &["-C", "billing"]), [9]);
    assert!(unused(&project, &["cmd"]).is_empty());
}

#[test]
fn choosing_rules_makes_no_entry_unused() {
    let project = shop_with(&(entry("slash-name", "") + &entry("crd-ref", "")));
    assert_eq!(unused(&project, &["--rule", "unused-allow"]), [5]);
    assert!(unused(&project, &["--rule", "bad-marker"]).is_empty());
}

#[test]
fn what_was_not_checked_makes_no_entry_unused() {
    let project = shop_with(&(entry("crd-schema", "path = 'charts/crd.yaml'") + &entry("bad-marker", "path = '/old'")));
    assert_eq!(unused(&project, &[]), [1, 5]);
    project.write("charts/crd.yaml", TEMPLATE);
    assert_eq!(unused(&project, &[]), [5]);
    add_names(&project, "old", &["com.example.T0"]);
    project.write(".gitignore", "/old\n");
    assert!(unused(&project, &[]).is_empty());
}

#[test]
fn a_missing_dependency_makes_no_entry_unused() {
    let project = named("apis", &[]);
    let types = "import meta \"k8s.io/apimachinery/pkg/apis/meta/v1\"\ntype Cart struct{ meta.ListMeta }\n";
    project.write("apis/types.go", format!("package v1\n{types}"));
    project.write(CONFIG, entry("inherited-model-name", ""));
    assert!(subjects(&project.check(&[]), "inherited-model-name").is_empty() && unused(&project, &[]).is_empty());
    std::fs::remove_dir_all(project.path("$CACHE/")).unwrap();
    assert!(unused(&project, &[]).is_empty());
}

#[test]
fn it_can_be_allowed_in_turn() {
    let about = entry("unused-allow", "subject = 'crd-ref'");
    assert!(unused(&shop_with(&(entry("crd-ref", "") + &about)), &[]).is_empty());
    assert_eq!(unused(&shop_with(&about), &[]), [1]);
}
