//! What `[[allow]]` and `exclude` take out of a report.

use super::*;

#[test]
fn a_file_of_the_first_release_keeps_its_meaning() {
    let project = shop_with(include_str!("version-1.toml"));
    add_names(&project, "odd", &["odd/[a]*", "odd/a"]);
    project.write("third_party/theirs.yaml", TEMPLATE);
    project.write("third_party/ours.yaml", TEMPLATE);
    let report = project.check(&[]);
    assert_eq!(subjects(&report, "slash-name"), [ITEM, "odd/a"]);
    assert!(subjects(&report, "unused-allow").is_empty());
    let unchecked = report["unchecked"].as_array().unwrap();
    assert_eq!(unchecked.iter().map(|gap| &gap["path"]).collect::<Vec<_>>(), ["third_party/ours.yaml"]);
}

#[test]
fn the_rule_ids_of_the_first_release_are_still_known() {
    let ids = "slash-name missing-model-name inherited-model-name duplicate-name wrong-model-name key-mismatch \
               bad-marker stale-map dangling-ref nested-embed flattened-embed field-mismatch field-collision \
               undefined-kind reversed-name crd-ref crd-schema unused-allow";
    let run = shop_with(&ids.split(' ').map(|id| entry(id, "")).collect::<String>()).run(&["check"]);
    assert_eq!(run.status, 0, "{}", run.stderr);
}

#[test]
fn an_entry_matches_by_rule_subject_and_path() {
    let project = shop();
    let cases: [(&str, &str, &[&str]); 13] = [
        ("slash-name", "", &[]),
        ("key-mismatch", "", &[CART, ITEM, BILL]),
        ("slash-name", "subject = 'example.com/shop/apis/v1.Cart'", &[ITEM, BILL]),
        ("slash-name", "subject = 'Cart'", &[CART, ITEM, BILL]),
        ("slash-name", "subject = '*cart'", &[CART, ITEM, BILL]),
        ("slash-name", "subject = 'example.*Cart'", &[ITEM, BILL]),
        ("slash-name", "subject = '*.{Cart,B?l[a-m]}'", &[ITEM]),
        ("slash-name", "path = 'apis'", &[BILL]),
        ("slash-name", "path = 'apis/*.go'", &[CART, ITEM, BILL]),
        ("slash-name", "path = 'apis/**/*.go'", &[BILL]),
        // The map is only a related place.
        ("slash-name", "path = 'openapi/'", &[CART, ITEM, BILL]),
        ("slash-name", "path = 'apis'\nsubject = '*Item'", &[CART, BILL]),
        ("slash-name", "path = 'apis'\nsubject = '*Bill'", &[CART, ITEM, BILL]),
    ];
    for (rule, keys, left) in cases {
        project.write(CONFIG, entry(rule, keys));
        assert_eq!(slash_names(&project, &[]), left, "{rule} {keys}");
        assert_eq!(project.run(&["check"]).status, i32::from(!left.is_empty()), "{rule} {keys}");
    }
}

#[test]
fn an_allowed_subject_leaves_no_trace_in_its_finding() {
    let report = shop_with(&entry("slash-name", "subject = '*Cart'")).check(&["apis"]);
    let finding = &report["findings"][0];
    assert!(finding["message"].as_str().unwrap().starts_with("1 "), "{finding}");
    let related = finding["related"].as_array().unwrap().iter();
    let in_types: Vec<_> = related.filter(|place| place["path"] == "apis/v1/types.go").collect();
    assert_eq!(in_types.iter().map(|place| &place["line"]).collect::<Vec<_>>(), [5]);
    assert_eq!(report["summary"]["errors"], 1);
}

#[test]
fn the_nearest_file_alone_is_read_and_its_globs_start_there() {
    let project = shop_with(&entry("slash-name", "path = '/apis/v1'\nsubject = '*Cart'"));
    assert_eq!(slash_names(&project, &["-C", "apis/v1"]), [ITEM]);
    project.write("apis/.goapi-names.toml", entry("slash-name", "path = '/v1'\nsubject = '*Item'"));
    assert_eq!(slash_names(&project, &["-C", "apis/v1"]), [CART]);
    assert_eq!(slash_names(&project, &["apis"]), [ITEM]);
}

#[test]
fn exclude_drops_findings_and_unchecked_items() {
    let project = shop();
    project.write("charts/crd.yaml", TEMPLATE);
    project.write(CONFIG, "exclude = ['apis/**']");
    assert_eq!(slash_names(&project, &[]), [BILL]);
    project.write(CONFIG, "exclude = ['v1/']");
    assert_eq!((project.run(&["check"]).status, project.run(&["check", "--strict"]).status), (0, 1));
    project.write(CONFIG, "exclude = ['v1/', 'charts']");
    let run = project.run(&["check", "--strict"]);
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
}

#[test]
fn excluded_files_are_still_read() {
    // Only the map and the server make these errors.
    let report = shop_with("exclude = ['openapi/**', 'cmd/**']").check(&[]);
    assert_eq!(report["summary"]["errors"], 2);
}

#[test]
fn every_spelling_of_a_file_means_the_same() {
    let plain = entry("slash-name", "subject = '*Cart'");
    let inline = "allow = [{ rule = 'slash-name', subject = '*Cart', reason = 'deliberate' }]".to_owned();
    for text in [format!("\u{feff}{plain}"), plain.replace('\n', "\r\n"), plain.replace('\n', " # note\n"), inline] {
        assert_eq!(slash_names(&shop_with(&text), &[]), [ITEM, BILL], "{text:?}");
    }
}

#[test]
fn fix_leaves_allowed_types_as_they_are() {
    let cases: [(String, &[&str]); 4] = [
        (entry("slash-name", ""), &[CART, ITEM, BILL]),
        (entry("slash-name", "path = 'billing'"), &[BILL]),
        (entry("slash-name", "subject = '*Cart'"), &[CART]),
        ("exclude = ['apis']".to_owned(), &[CART, ITEM]),
    ];
    for (config, kept) in cases {
        let project = shop_with(&config);
        let run = project.run(&["fix"]);
        std::fs::remove_file(project.path(CONFIG)).unwrap();
        let left = slash_names(&project, &[]);
        assert!(kept.iter().all(|&name| left.iter().any(|each| each == name)), "{config}: {left:?}");
        assert!(!left.iter().any(|name| name == BILL) || kept.contains(&BILL), "{config}: {}", run.stderr);
        // A package's marker renames all its types, so `fix` may decline the rest of one; it must then fail.
        assert_eq!(run.status, i32::from(left.len() > kept.len()), "{config}: {}", run.stderr);
    }
}

#[test]
fn the_example_in_the_manual_works() {
    let example = include_str!("../../docs/config.md").split("```").nth(1).unwrap();
    assert_eq!(slash_names(&shop_with(example.strip_prefix("toml").unwrap()), &[]), [ITEM, BILL]);
}
