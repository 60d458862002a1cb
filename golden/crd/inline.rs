//! What `inline` makes of each kind of schema, as `rewrites.txt` lists it.

use std::fs;

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::support::{Project, repository_root};

struct Case {
    input: Value,
    output: Value,
    edits: Vec<String>,
}

fn cases() -> Vec<Case> {
    let text = fs::read_to_string(repository_root().join("golden/crd/rewrites.txt")).unwrap();
    let mut cases: Vec<Case> = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (word, rest) = line.split_once(' ').unwrap();
        let value = || {
            serde_json::from_str(&rest.replace("FREE", r#""x-kubernetes-preserve-unknown-fields":true"#)).expect(line)
        };
        match word {
            "in" => cases.push(Case { input: value(), output: value(), edits: Vec::new() }),
            "out" => cases.last_mut().unwrap().output = value(),
            "says" => cases.last_mut().unwrap().edits.push(rest.to_owned()),
            _ => panic!("{line}"),
        }
    }
    cases
}

fn fault(case: &Case) -> Option<String> {
    let resource = json!({"type": "object", "properties": {"spec": case.input}});
    let run = Project::new("").run_with_input(&["inline", "-", "--cut-cycles"], &resource.to_string());
    let output =
        serde_json::from_str(&run.stdout).map_or(Value::Null, |mut all: Value| all["properties"]["spec"].take());
    let says_all =
        run.stderr.lines().count() == case.edits.len() && case.edits.iter().all(|edit| run.stderr.contains(edit));
    (output != case.output || !says_all).then(|| format!("in {}\nout {output}\n{}", case.input, run.stderr))
}

#[test]
fn each_schema_is_rewritten_as_listed() {
    let faults: Vec<_> = cases().par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
