//! The JSON formats. Their fields are a lasting promise.

use serde_json::{Value, json};

use super::Paths;
use crate::diagnostic::{Finding, Gap, Related, Report, Severity};

pub(crate) fn check(report: &Report, paths: &Paths) -> String {
    let counts = report.counts;
    let value = json!({
        "version": 1,
        "findings": report.findings.iter().map(|each| finding(each, paths)).collect::<Value>(),
        "unchecked": unchecked(&report.gaps, paths),
        "summary": {
            "packages": counts.packages,
            "models": counts.models,
            "maps": counts.maps,
            "documents": counts.documents,
            "errors": report.count(Severity::Error),
            "warnings": report.count(Severity::Warning),
        },
    });
    format!("{value:#}\n")
}

fn finding(finding: &Finding, paths: &Paths) -> Value {
    let related = |related: &Related| {
        json!({
            "path": paths.show(&related.location.path),
            "line": related.location.position.line,
            "column": related.location.position.column,
            "message": related.message,
        })
    };
    json!({
        "rule": finding.rule.id(),
        "severity": finding.severity.name(),
        "path": paths.show(&finding.location.path),
        "line": finding.location.position.line,
        "column": finding.location.position.column,
        "message": finding.text(),
        "help": finding.help,
        "subjects": finding.subjects.iter().map(|subject| subject.name.as_str()).collect::<Value>(),
        "related": finding.all_related().map(related).collect::<Value>(),
        "fixable": finding.fixable,
    })
}

pub(super) fn unchecked(gaps: &[Gap], paths: &Paths) -> Value {
    let item = |gap: &Gap| {
        json!({
            "subject": paths.gap_subject(gap),
            "path": paths.show(&gap.location.path),
            "line": gap.location.position.line,
            "reason": gap.reason,
        })
    };
    gaps.iter().map(item).collect()
}
