//! The rules for Swagger and OpenAPI documents, and their repair.

mod fields;
mod names;

use serde_json::Value;

use crate::support::Project;

/// Each subject of a report, as "severity rule subject".
fn said(report: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let of_finding = |finding: &Value| {
        let line = |subject| format!("{} {} {}", text(&finding["severity"]), text(&finding["rule"]), text(subject));
        finding["subjects"].as_array().unwrap().iter().map(line).collect::<Vec<_>>()
    };
    report["findings"].as_array().unwrap().iter().flat_map(of_finding).collect()
}

/// `fix` turns `api.yaml` into exactly `expected`, and leaves nothing to do.
#[track_caller]
fn assert_repaired(project: &Project, args: &[&str], expected: &str) {
    project.run(&[&["fix", "api.yaml"], args].concat()).expect(0, &["api.yaml"]);
    assert_eq!(project.read("api.yaml"), expected);
    assert_eq!(said(&project.check(&[&["api.yaml"], args].concat())), [""; 0]);
}
