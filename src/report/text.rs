//! Findings and gaps for people. Colour codes are always written; the output stream drops them when unwanted.

use anstyle::{AnsiColor, Style};

use super::{Paths, inert};
use crate::diagnostic::{Finding, Gap, Report, Severity};

/// Subjects shown for one finding; JSON has them all.
const SUBJECTS_SHOWN: usize = 5;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const CYAN: Style = AnsiColor::Cyan.on_default();

pub(crate) fn check(report: &Report, paths: &Paths) -> String {
    let findings = report.findings.iter().map(|each| finding(each, paths));
    findings.chain(report.gaps.iter().map(|each| gap(each, paths))).collect()
}

pub(crate) fn finding(finding: &Finding, paths: &Paths) -> String {
    let colour = if finding.severity == Severity::Error { RED } else { YELLOW };
    let mut text = format!(
        "{BOLD}{}:{BOLD:#} {colour}{}:{colour:#} {} [{}]\n",
        paths.place(&finding.location),
        finding.severity.name(),
        inert(&finding.text()),
        finding.rule.id()
    );
    for subject in finding.subjects.iter().take(SUBJECTS_SHOWN) {
        text += &format!("    {}\n", inert(&subject.name));
        for related in subject.related.iter().take(SUBJECTS_SHOWN) {
            text += &format!("        {}: {}\n", paths.place(&related.location), inert(&related.message));
        }
    }
    if finding.subjects.len() > SUBJECTS_SHOWN {
        text += &format!("    and {} more; --format json lists them all\n", finding.subjects.len() - SUBJECTS_SHOWN);
    }
    for related in &finding.related {
        text += &format!("    {}: {}\n", paths.place(&related.location), inert(&related.message));
    }
    if !finding.help.is_empty() {
        text += &format!("    {CYAN}help:{CYAN:#} {}\n", inert(&finding.help));
    }
    text
}

pub(crate) fn gap(gap: &Gap, paths: &Paths) -> String {
    let subject = if gap.subject.is_empty() { String::new() } else { format!("{}: ", inert(&gap.subject)) };
    format!("{BOLD}{}:{BOLD:#} {CYAN}unchecked:{CYAN:#} {subject}{}\n", paths.place(&gap.location), inert(&gap.reason))
}

/// The closing line of `check`.
pub(crate) fn summary(report: &Report) -> String {
    let counts = report.counts;
    format!(
        "{}, {}, {} unchecked ({}, {}, {}, {})\n",
        count(report.count(Severity::Error), "error"),
        count(report.count(Severity::Warning), "warning"),
        report.gaps.len(),
        count(counts.packages, "package"),
        count(counts.models, "model"),
        count(counts.maps, "map"),
        count(counts.documents, "document"),
    )
}

/// "1 file", "2 files".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
