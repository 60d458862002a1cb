//! SARIF 2.1.0, for code scanning services and editors.

use std::hash::Hasher;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Paths, inert};
use crate::diagnostic::{Finding, Gap, Report, Rule};
use crate::source::{Location, Position};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// GitHub shows no more locations than this for a result, and refuses a file that has far more.
const MAX_LISTED: usize = 100;

/// `read` gives a file's text again, if it can be had: SARIF has no way to count columns in bytes.
pub(crate) fn check(report: &Report, paths: &Paths, read: fn(&Path) -> Option<String>) -> String {
    let mut log = Log { paths, read, columns: HashMap::default(), fingerprints: HashMap::default() };
    let results: Value = report.findings.iter().map(|finding| log.result(finding)).collect();
    let notifications: Value = report.gaps.iter().map(|gap| log.notification(gap)).collect();
    let unchecked = json!({"id": "unchecked", "shortDescription": {"text": "Something could not be checked."}});
    let value = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "goapi-names",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Rule::ALL.iter().map(|&each| rule(each)).collect::<Value>(),
                "notifications": [unchecked],
            }},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
            "columnKind": "utf16CodeUnits",
            "results": results,
        }],
    });
    format!("{value:#}\n")
}

fn rule(rule: Rule) -> Value {
    let opening: Vec<_> = rule.text().split("\n\n").take(2).flat_map(str::split_whitespace).collect();
    json!({
        "id": rule.id(),
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": opening.join(" ")},
        "help": {"text": rule.text(), "markdown": rule.text()},
    })
}

struct Log<'a> {
    paths: &'a Paths,
    read: fn(&Path) -> Option<String>,
    columns: HashMap<Arc<Path>, Option<Columns>>,
    /// How often each hash has been given out.
    fingerprints: HashMap<u64, usize>,
}

impl Log<'_> {
    fn result(&mut self, finding: &Finding) -> Value {
        let subjects: Vec<_> = finding.subjects.iter().map(|subject| subject.name.as_str()).collect();
        let mut lines = vec![finding.text()];
        lines.extend(subjects.iter().take(MAX_LISTED).map(|&name| name.to_owned()));
        lines.extend((subjects.len() > MAX_LISTED).then(|| format!("and {} more", subjects.len() - MAX_LISTED)));
        lines.extend((!finding.help.is_empty()).then(|| format!("help: {}", finding.help)));
        let related = finding.all_related().take(MAX_LISTED).enumerate().map(|(index, related)| {
            json!({
                "id": index + 1,
                "physicalLocation": self.place(&related.location),
                "message": message(std::slice::from_ref(&related.message)),
            })
        });
        let related: Value = related.collect();
        json!({
            "ruleId": finding.rule.id(),
            "ruleIndex": Rule::ALL.iter().position(|&rule| rule == finding.rule),
            "level": finding.severity.name(),
            "message": message(&lines),
            "locations": [{"physicalLocation": self.place(&finding.location)}],
            "relatedLocations": related,
            "partialFingerprints": {"subjectHash/v1": self.fingerprint(finding, subjects.clone())},
            "properties": {"subjects": subjects, "fixable": finding.fixable},
        })
    }

    fn notification(&mut self, gap: &Gap) -> Value {
        json!({
            "descriptor": {"id": "unchecked"},
            "level": "warning",
            "message": message(&[format!("{}: {}", self.paths.gap_subject(gap), gap.reason)]),
            "locations": [{"physicalLocation": self.place(&gap.location)}],
        })
    }

    /// Stays the same when lines move or a message is reworded. Equal findings in one file are numbered.
    fn fingerprint(&mut self, finding: &Finding, mut subjects: Vec<&str>) -> String {
        subjects.sort_unstable();
        let mut hasher = fnv::FnvHasher::default();
        for part in [finding.rule.id(), &self.paths.show(&finding.location.path)].into_iter().chain(subjects) {
            hasher.write(part.as_bytes());
            hasher.write(&[0]);
        }
        let occurrence = self.fingerprints.entry(hasher.finish()).or_default();
        *occurrence += 1;
        format!("{:016x}:{occurrence}", hasher.finish())
    }

    fn place(&mut self, location: &Location) -> Value {
        let uri = utf8_percent_encode(&self.paths.show(&location.path), ESCAPED_IN_URI).to_string();
        let mut region = json!({"startLine": location.position.line});
        let read = || (self.read)(&location.path).map(|text| Columns::new(&text));
        if let Some(columns) = self.columns.entry(location.path.clone()).or_insert_with(read) {
            region["startColumn"] = columns.utf16(location.position).into();
        }
        json!({"artifactLocation": {"uri": uri}, "region": region})
    }
}

/// In a message, `{0}` is a placeholder and `[text](target)` is a link. Users' text must be neither.
fn message(lines: &[String]) -> Value {
    let text =
        lines.iter().map(|line| inert(line)).collect::<Vec<_>>().join("\n").replace('{', "{{").replace('}', "}}");
    let may_link = text.contains("](");
    json!({"text": if may_link { text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]") } else { text }})
}

/// Each character outside ASCII, with how many more bytes than UTF-16 units its line has up to its end.
struct Columns(Vec<(Position, u32)>);

impl Columns {
    fn new(text: &str) -> Self {
        let mut wide = Vec::new();
        for (line, content) in (1..).zip(text.split('\n')).filter(|(_, content)| !content.is_ascii()) {
            let mut surplus = 0;
            for (at, c) in content.char_indices().filter(|(_, c)| !c.is_ascii()) {
                surplus += (c.len_utf8() - c.len_utf16()) as u32;
                wide.push((Position { line, column: at as u32 + 1 }, surplus));
            }
        }
        Self(wide)
    }

    fn utf16(&self, position: Position) -> u32 {
        let earlier = &self.0[..self.0.partition_point(|(at, _)| *at < position)];
        let surplus = earlier.last().filter(|(at, _)| at.line == position.line).map_or(0, |(_, surplus)| *surplus);
        position.column.saturating_sub(surplus).max(1)
    }
}
