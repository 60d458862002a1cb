//! Runs `check` on each txtar archive in `golden/cases`; `CASE=word cargo test cases` picks some by name.
//!
//! A line says what it expects: `// want error slash-name SUBJECT…` (`# want` in YAML), with `;` between
//! several. Subjects are optional, and `unchecked WORDS` expects a gap whose reason holds the words. In the
//! archive's opening comment, `want PATH:LINE …` does the same for files that take no comments, `args …` adds
//! to the command, and `use NAME` first unpacks `golden/parts/NAME.txtar`. Anything unexpected fails the case.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Project, files_below, repository_root, txtar};

pub struct Case {
    pub project: Project,
    pub args: Vec<String>,
    /// `PATH:LINE`, and what is expected there.
    wants: Vec<(String, String)>,
}

impl Case {
    pub fn load(path: &Path) -> Self {
        let (comment, files) = txtar(&fs::read_to_string(path).unwrap());
        let mut case = Self { project: Project::new(""), args: Vec::new(), wants: Vec::new() };
        for line in comment.lines() {
            match line.split_once(' ') {
                Some(("args", args)) => case.args.extend(args.split_whitespace().map(str::to_owned)),
                Some(("use", name)) => case.project.add(&part(name)),
                Some(("want", want)) => {
                    let (place, what) = want.split_once(' ').unwrap();
                    case.want(place, what);
                }
                _ => {}
            }
        }
        for (name, text) in files {
            let mut stripped = String::new();
            for (index, line) in text.lines().enumerate() {
                let split = line.split_once(" // want ").or_else(|| line.split_once(" # want "));
                if let Some((_, what)) = split {
                    case.want(&format!("{name}:{}", index + 1), what);
                }
                stripped += split.map_or(line, |(code, _)| code);
                stripped.push('\n');
            }
            case.project.write(&name, stripped);
        }
        case
    }

    fn want(&mut self, place: &str, what: &str) {
        self.wants.extend(what.split(';').map(|each| (place.to_owned(), each.trim().to_owned())));
    }

    pub fn check(&self) -> Value {
        self.project.check(&self.args.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn faults(mut self) -> Vec<String> {
        let report = self.check();
        let mut faults = Vec::new();
        for item in items(&report, "findings").iter().chain(items(&report, "unchecked")) {
            let place = format!("{}:{}", word(&item["path"]), item["line"]);
            match self.wants.iter().position(|(at, what)| *at == place && fits(item, what)) {
                Some(index) => drop(self.wants.remove(index)),
                None => faults.push(format!("unexpected {item}")),
            }
        }
        faults.extend(self.wants.iter().map(|(place, what)| format!("missing {place} {what}")));

        // Knowing less must never prove more.
        if fs::remove_dir_all(self.project.path("$CACHE/")).is_ok() {
            let known = claims(&report);
            let gained = claims(&self.check()).into_iter().filter(|claim| !known.contains(claim));
            faults.extend(gained.map(|claim| format!("gained without dependencies: {claim}")));
        }
        faults
    }
}

/// A shared piece of many cases.
pub fn part(name: &str) -> String {
    fs::read_to_string(repository_root().join(format!("golden/parts/{name}.txtar"))).unwrap()
}

fn items<'a>(report: &'a Value, key: &str) -> &'a [Value] {
    report[key].as_array().map_or(&[], Vec::as_slice)
}

fn word(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn fits(item: &Value, want: &str) -> bool {
    if let Some(words) = want.strip_prefix("unchecked") {
        return item["reason"].as_str().is_some_and(|reason| reason.contains(words.trim()));
    }
    let mut wanted = want.split_whitespace();
    let same_kind = wanted.next() == item["severity"].as_str() && wanted.next() == item["rule"].as_str();
    let subjects: Vec<_> = wanted.collect();
    same_kind && (subjects.is_empty() || items(item, "subjects").iter().map(word).eq(subjects))
}

fn claims(report: &Value) -> Vec<String> {
    let of_finding =
        |finding| items(finding, "subjects").iter().map(move |subject| format!("{} {subject}", word(&finding["rule"])));
    items(report, "findings").iter().flat_map(of_finding).collect()
}

/// Runs `judge` on every chosen case, and fails with all that it objects to.
pub fn for_each_case(judge: impl Fn(Case) -> Vec<String> + Sync) {
    let chosen = std::env::var("CASE").unwrap_or_default();
    let mut paths = files_below(&repository_root().join("golden/cases"));
    paths.retain(|path| path.to_string_lossy().contains(&chosen));
    assert!(!paths.is_empty(), "no case matches {chosen:?}");
    let judged = paths.par_iter().flat_map_iter(|path| {
        judge(Case::load(path)).into_iter().map(move |fault| format!("{}: {fault}", path.display()))
    });
    let faults: Vec<_> = judged.collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_case_gives_what_it_wants() {
    for_each_case(Case::faults);
}
