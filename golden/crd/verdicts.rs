//! Replays the verdicts of the real validator that `golden/upstream/crd` recorded.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader};

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::support::{Project, repository_root, subjects};

#[test]
fn our_verdict_is_the_validators() {
    let record = File::open(repository_root().join("golden/upstream/crd/verdicts.jsonl.gz")).unwrap();
    let lines = BufReader::new(GzDecoder::new(record)).lines();
    let cases: Vec<Value> = lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    assert_eq!(cases.iter().filter(|case| case["group"] == "schema").count(), 2000);

    let crd = |(index, case): (usize, &Value)| {
        let subresources = if case["status"] == true { json!({"status": {}}) } else { json!({}) };
        let version = json!({"schema": {"openAPIV3Schema": case["schema"]}, "subresources": subresources});
        json!({"metadata": {"name": index.to_string()}, "spec": {"versions": [version]}})
    };
    let items: Vec<_> = cases.iter().enumerate().map(crd).collect();
    let project = Project::new("");
    project.write("crds.json", json!({"kind": "CustomResourceDefinitionList", "items": items}).to_string());
    let report = project.check(&["crds.json"]);

    let refused: BTreeSet<_> = ["crd-ref", "crd-schema"].into_iter().flat_map(|rule| subjects(&report, rule)).collect();
    let differs =
        |(index, case): &(usize, &Value)| refused.contains(&index.to_string()) == (case["refused"] == json!([]));
    let wrong: Vec<_> = cases.iter().enumerate().filter(differs).map(|(_, case)| case.to_string()).collect();
    assert!(wrong.is_empty(), "we judge otherwise than the validator:\n{}", wrong.join("\n"));
}
