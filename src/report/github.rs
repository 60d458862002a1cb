//! Workflow commands, which GitHub Actions turns into annotations.

use super::{Paths, inert, text};
use crate::diagnostic::Report;
use crate::source::{Location, STDIN};

pub(crate) fn check(report: &Report, paths: &Paths) -> String {
    let findings = report.findings.iter().map(|finding| {
        command(finding.severity.name(), finding.rule.id(), &finding.location, &text::finding(finding, paths), paths)
    });
    let gaps =
        report.gaps.iter().map(|gap| command("notice", "unchecked", &gap.location, &text::gap(gap, paths), paths));
    findings.chain(gaps).collect()
}

/// The message is the text format's, place included, because the job's log shows nothing else.
fn command(level: &str, title: &str, location: &Location, styled: &str, paths: &Paths) -> String {
    let place = match paths.show(&location.path) {
        file if file == STDIN => String::new(),
        file => {
            let file = escape(&inert(&file)).replace(':', "%3A").replace(',', "%2C");
            format!("file={file},line={},col={},", location.position.line, location.position.column)
        }
    };
    let message = anstream::adapter::strip_str(styled).to_string();
    format!("::{level} {place}title=goapi-names ({title})::{}\n", escape(message.trim_end()))
}

/// Other control characters have been spelled out already.
fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}
