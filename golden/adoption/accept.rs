//! `check --accept`.

use super::*;

#[track_caller]
fn accept(project: &Project, args: &[&str]) {
    let run = project.run(&[&["check", "--accept"], args].concat());
    assert_eq!(run.status, 0, "{}", run.stderr);
}

#[track_caller]
fn assert_clean(project: &Project) {
    let run = project.run(&["check", "--strict"]);
    assert_eq!((run.status, run.stdout.as_str()), (0, ""), "{}\n{}", run.stderr, project.read(CONFIG));
}

fn replace(project: &Project, name: &str, old: &str, new: &str) {
    project.write(name, project.read(name).replace(old, new));
}

#[test]
fn old_faults_pass_and_a_new_one_fails() {
    let project = shop();
    accept(&project, &[]);
    assert_clean(&project);
    let config: toml_edit::DocumentMut = project.read(CONFIG).parse().unwrap();
    let entries = config["allow"].as_array_of_tables().unwrap().iter();
    let entries: Vec<_> =
        entries.map(|entry| ["rule", "subject", "path"].map(|key| entry[key].as_str().unwrap())).collect();
    let expected = [(CART, "apis/v1/*.go"), (ITEM, "apis/v1/*.go"), (BILL, "billing/v1/*.go")];
    assert_eq!(entries, expected.map(|(subject, path)| ["slash-name", subject, path]));

    replace(&project, "apis/v1/types.go", "type Item", "type CartList struct{}\n\ntype Item");
    replace(&project, "openapi/zz_generated.openapi.go", "Cart\":", &format!("Cart\": {{}},\n\"{CART}List\":"));
    assert_eq!(project.run(&["check"]).status, 1);
    assert_eq!(slash_names(&project, &[]), [format!("{CART}List")]);
}

#[test]
fn entries_outlast_a_move_within_the_package() {
    let project = shop();
    accept(&project, &[]);
    std::fs::rename(project.path("apis/v1/types.go"), project.path("apis/v1/cart.go")).unwrap();
    replace(&project, "apis/v1/doc.go", "// +k8s", "// Licence.\n\n// +k8s");
    assert_clean(&project);
}

#[test]
fn with_nothing_new_nothing_is_written() {
    let (clean, accepted) = (named("apis", &["com.example.T0"]), shop());
    accept(&accepted, &[]);
    for project in [clean, accepted] {
        let before = project.snapshot();
        accept(&project, &[]);
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn the_old_text_is_kept_byte_for_byte() {
    let old = format!("# Ours.\nexclude  =  [ 'x' ] # why\n\n{}# The end.", entry("slash-name", "subject = '*Cart'"));
    for (mark, ending, last) in [("", "\n", ""), ("", "\n", "\n"), ("\u{feff}", "\r\n", ""), ("", "\r\n", "\r\n")] {
        let old = format!("{mark}{}{last}", old.replace('\n', ending));
        let project = shop_with(&old);
        accept(&project, &[]);
        let new = project.read(CONFIG);
        let added = new.strip_prefix(&old).unwrap();
        assert_eq!(added.matches("[[allow]]").count(), 2);
        assert!(!added.replace(ending, "").contains(['\r', '\n', '\u{feff}']), "{added:?}");
        assert_clean(&project);
    }
}

#[test]
fn an_inline_list_is_extended_in_place() {
    let one = "{ rule = 'slash-name', subject = '*Cart', reason = 'a' }";
    for list in ["".into(), " # a ]\n".into(), one.into(), format!("{one},"), format!("\n  {one} # a ]\n")] {
        let project = shop_with(&format!("\u{feff}allow = [{list}] # kept\nexclude = []\n"));
        accept(&project, &[]);
        assert_clean(&project);
        let new = project.read(CONFIG);
        assert!(new.ends_with("] # kept\nexclude = []\n") && new.contains("# a ]") == list.contains('#'), "{new}");
    }
}

#[test]
fn an_accepted_subject_is_no_glob() {
    let odd = ["a/*", "b/?", "c/[x]", "d/{x,y}", "e/\\x", "f/'\"", "g/\n\r\t\u{1b}", "h/é ", "**/i", "j/'''\\"];
    let lookalikes = ["a/x", "b/x", "c/x", "d/x", "e/x", "h/é", "x/i"];
    let project = named("apis", &odd);
    project.write(CONFIG, "# Ours.\r\n");
    accept(&project, &[]);
    assert_clean(&project);
    add_names(&project, "apis", &[&odd[..], &lookalikes].concat());
    assert_eq!(slash_names(&project, &[]), lookalikes);
}

#[test]
fn an_accepted_path_is_no_glob() {
    for (dir, lookalike) in [("[v]1", "v1"), ("{a,b}", "a"), ("!a", "a"), ("#a", "a"), (".", "a"), ("a", "b/a")] {
        let project = named(dir, &["a/b"]);
        accept(&project, &[]);
        assert_clean(&project);
        std::fs::remove_file(project.path(&format!("{dir}/doc.go"))).unwrap();
        add_names(&project, lookalike, &["a/b"]);
        assert_eq!(slash_names(&project, &[]), ["a/b"], "{dir}");
    }
}

#[test]
fn only_what_the_command_reports_is_accepted() {
    let project = shop();
    accept(&project, &["--rule", "bad-marker"]);
    accept(&project, &["billing"]);
    assert_eq!(slash_names(&project, &[]), [CART, ITEM]);
}

#[test]
fn the_nearest_file_is_extended_or_else_one_is_made_here() {
    let project = shop_with("");
    accept(&project, &["-C", "apis"]);
    assert_eq!(slash_names(&project, &[]), [BILL]);

    let project = shop();
    accept(&project, &["-C", "apis"]);
    assert!(project.path("apis/.goapi-names.toml").exists() && !project.path(CONFIG).exists());
    assert!(slash_names(&project, &["-C", "apis"]).is_empty());
}

#[test]
fn findings_outside_the_directory_of_the_file_can_be_accepted() {
    let project = shop();
    accept(&project, &["-C", "cmd", ".."]);
    let run = project.run(&["check", "--strict", "-C", "cmd", ".."]);
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
}

#[test]
fn it_exits_0_though_something_is_unchecked_and_still_lists_that() {
    let project = shop();
    project.write("charts/crd.yaml", TEMPLATE);
    let run = project.run(&["check", "--accept", "--strict", "--format", "json"]);
    assert_eq!((run.status, &run.json()["unchecked"][0]["path"]), (0, &"charts/crd.yaml".into()));
}

#[test]
fn warnings_are_accepted_too() {
    let project = shop_with(&entry("slash-name", "subject = 'gone'"));
    accept(&project, &[]);
    assert_clean(&project);
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_a_link() {
    let project = shop();
    project.write("hack/lint.toml", "# Shared.\n");
    std::os::unix::fs::symlink("hack/lint.toml", project.path(CONFIG)).unwrap();
    accept(&project, &[]);
    assert!(project.path(CONFIG).is_symlink() && project.read("hack/lint.toml").contains(CART));
}
