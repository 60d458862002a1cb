//! `--format github`.

use super::*;

const ARGS: [&str; 3] = ["check", "--format", "github"];

/// What stands before the message of each workflow command.
fn heads(stdout: &str) -> Vec<&str> {
    stdout.lines().map(|line| line.strip_prefix("::").unwrap().split_once("::").unwrap().0).collect()
}

#[test]
fn each_finding_and_unchecked_item_is_one_command() {
    let project = shop_with(&entry("bad-marker", ""));
    project.write("charts/crd.yaml", TEMPLATE);
    let run = project.run(&[&ARGS[..], &["--color", "always"]].concat());
    let heads = heads(&run.stdout);
    let expected = [
        "warning file=.goapi-names.toml,line=1,col=1,title=goapi-names (unused-allow)",
        "error file=apis/v1/doc.go,line=2,col=1,title=goapi-names (slash-name)",
        "error file=billing/v1/doc.go,line=2,col=1,title=goapi-names (slash-name)",
    ];
    assert_eq!((run.status, &heads[..3], heads.len()), (1, &expected[..], 4));
    assert!(heads[3].starts_with("notice file=charts/crd.yaml,line="), "{}", heads[3]);
    assert!(run.stdout.contains(&format!("%0A    {CART}%0A")) && !run.stdout.contains('\u{1b}'), "{}", run.stdout);
}

#[test]
fn a_name_cannot_start_a_command_or_be_decoded() {
    let run = named("apis", &["a/\r\n::error::b%0A\u{1b}[0m"]).run(&ARGS);
    assert_eq!(run.stdout.lines().count(), 1);
    assert!(run.stdout.contains(r"a/\r\n::error::b%250A\u{1b}[0m"), "{}", run.stdout);
}

#[cfg(unix)]
#[test]
fn a_path_cannot_add_a_property() {
    let project = Project::new("");
    project.write("a,line=9::b%2C.yaml", TEMPLATE);
    let run = project.run(&ARGS);
    assert!(run.stdout.starts_with("::notice file=a%2Cline=9%3A%3Ab%252C.yaml,line="), "{}", run.stdout);
}

#[test]
fn in_a_workflow_paths_start_at_the_top_of_the_repository() {
    let project = shop();
    let file = |workspace: Option<&str>| {
        let mut command = project.command(&[&ARGS[..], &["-C", "apis"]].concat());
        command.env_remove("GITHUB_WORKSPACE").envs(workspace.map(|dir| ("GITHUB_WORKSPACE", project.path(dir))));
        let stdout = String::from_utf8(command.output().unwrap().stdout).unwrap();
        stdout.split(['=', ',']).nth(1).unwrap().to_owned()
    };
    assert_eq!(file(None), "v1/doc.go");
    assert_eq!(file(Some("")), "apis/v1/doc.go");
    // As after actions/checkout with `path`.
    assert_eq!(file(Some("..")), "apis/v1/doc.go");
}
