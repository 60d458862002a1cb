//! Keeps the manual true. `BLESS=1 cargo test manual` rewrites what is derived; read the diff afterwards.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{Project, files_below, repository_root};

fn pages() -> Vec<PathBuf> {
    let below = ["docs", "examples"].into_iter().flat_map(|dir| files_below(&repository_root().join(dir)));
    below
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([repository_root().join("README.md")])
        .collect()
}

fn read(name: impl AsRef<Path>) -> String {
    fs::read_to_string(repository_root().join(name)).unwrap()
}

#[track_caller]
fn assert_current(page: &Path, derived: &str) {
    if std::env::var_os("BLESS").is_some() {
        fs::write(repository_root().join(page), derived).unwrap();
    }
    let written = read(page);
    assert!(written == derived, "{}", similar::TextDiff::from_lines(&*written, derived).unified_diff());
}

/// A page's `console` blocks run in order, in one copy of the examples. An example's page starts in its directory.
#[test]
fn console_blocks_show_what_their_commands_print() {
    let block = Regex::new(r"(?ms)^```console\n(.*?)^```$").unwrap();
    for page in pages() {
        let project = Project::copy_of("examples", "examples");
        let home = page.strip_prefix(repository_root()).unwrap().parent().filter(|dir| dir.starts_with("examples"));
        let prelude = format!(
            "PATH=\"${{0%/*}}:$PATH\"; cargo() {{ shift 3; goapi-names \"$@\"; }}; cd ./{}; exec 2>&1",
            home.unwrap_or(Path::new("")).display()
        );
        let replay = |found: &regex::Captures| {
            let commands = found[1].lines().filter_map(|line| line.strip_prefix("$ "));
            let shown =
                |command| format!("$ {command}\n{}", project.run_in_shell(&format!("{prelude}; {command}")).stdout);
            format!("```console\n{}```", commands.map(shown).collect::<String>())
        };
        assert_current(&page, &block.replace_all(&read(&page), replay));
    }
}

#[test]
fn the_rules_page_is_what_explain_prints() {
    let project = Project::new("");
    let listed = project.run(&["explain"]).stdout;
    let rules: Vec<_> = listed.lines().map(|line| line.split_once(' ').unwrap()).collect();
    let written = read("docs/rules.md");
    let mut page = written[..written.find("| Rule |").unwrap()].to_owned() + "| Rule | Fault |\n|---|---|\n";
    page.extend(rules.iter().map(|(id, summary)| format!("| [`{id}`](#{id}) | {} |\n", summary.trim())));
    page.extend(
        rules.iter().map(|(id, _)| format!("\n## {}", project.run(&["explain", id]).stdout.replacen(": ", "\n\n", 1))),
    );
    assert_current(Path::new("docs/rules.md"), &page);
}

/// The synopsis is a promise to scripts: nothing may leave it, and nothing may ship without being in it.
#[test]
fn the_synopsis_has_exactly_the_flags_of_each_command() {
    let (project, page) = (Project::new(""), read("docs/commands.md"));
    let synopsis = page.split("```").nth(1).unwrap();
    let flags = |pattern: &str, text: &str| {
        let mut flags: Vec<_> =
            Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect();
        flags.retain(|flag| !["-C", "--color", "--help", "--version"].contains(&flag.as_str()));
        flags.sort();
        flags
    };
    let usages: Vec<_> = synopsis.split("\ngoapi-names ").skip(1).collect();
    assert_eq!(usages.len(), 9);
    for usage in usages {
        let help = project.run(&[usage.split(' ').next().unwrap(), "--help"]).expect(0, &[]).stdout;
        project.run(&[usage.split(' ').next().unwrap(), "--version"]).expect(0, &[env!("CARGO_PKG_VERSION")]);
        assert_eq!(flags(r"\[(-[-a-zA-Z]+)", usage), flags(r"(?m)^ {2,6}(?:-[hV], )?(-[-a-zA-Z]+)", &help), "{usage}");
    }
}

#[test]
fn links_lead_somewhere() {
    let link = Regex::new(r"\]\(([^)#]+)").unwrap();
    for page in pages() {
        for found in link.captures_iter(&read(&page)) {
            assert!(page.with_file_name(&found[1]).exists(), "{}: {}", page.display(), &found[1]);
        }
    }
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let lib = read("src/lib.rs");
    let order: Vec<_> = lib.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let rank = |module: &str| order.iter().position(|each| *each == module);
    let (import, src) = (Regex::new(r"\bcrate::(\w+)").unwrap(), repository_root().join("src"));
    for path in files_below(&src) {
        let top = path.strip_prefix(&src).unwrap().iter().next().unwrap().to_str().unwrap();
        for found in import.captures_iter(&read(&path)) {
            assert!(rank(&found[1]) <= rank(top.trim_end_matches(".rs")), "{} imports {}", path.display(), &found[1]);
        }
    }
}
