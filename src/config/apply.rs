//! Takes what is allowed or excluded out of a report.

use std::path::Path;

use super::unused::Coverage;
use super::{Allow, Config};
use crate::diagnostic::{Finding, Report, Rule, Severity, Subject};
use crate::load::{Listing, Scope};
use crate::source::Location;

impl Config {
    /// `report` must hold the findings of every rule, or the entries for the others would look unused.
    pub fn apply(&self, report: &mut Report, scope: &Scope, listing: &Listing) {
        let mut used = vec![false; self.allows.len()];
        report
            .findings
            .retain_mut(|finding| self.survives(finding, &mut used) && !self.excludes(&finding.location.path));

        let coverage = Coverage::new(self, scope, listing, &report.gaps);
        let (judged, unjudged): (Vec<_>, Vec<_>) =
            self.idle(&used, |rule| rule != Rule::UnusedAllow).partition(|allow| coverage.checked(allow));
        let mut unused: Vec<_> = judged.into_iter().map(|allow| self.unused(allow)).collect();
        unused.retain_mut(|finding| self.survives(finding, &mut used));
        // An entry for `unused-allow` is about the other entries, so it can be judged only when they all were.
        if unjudged.is_empty() && coverage.is_whole() {
            let about_entries: Vec<_> = self.idle(&used, |rule| rule == Rule::UnusedAllow).collect();
            let mut more: Vec<_> = about_entries.into_iter().map(|allow| self.unused(allow)).collect();
            more.retain_mut(|finding| self.survives(finding, &mut used));
            unused.extend(more);
        }
        if !self.excludes(&self.path) {
            report.findings.extend(unused);
        }
        report.gaps.retain(|gap| !self.excludes(&gap.location.path));
    }

    pub(super) fn excludes(&self, path: &Path) -> bool {
        !self.exclude.lines.is_empty() && self.exclude.matches(&self.relative(path), path.is_dir())
    }

    /// Removes the allowed subjects, marks the entries that allowed them, and says whether anything is left.
    fn survives(&self, finding: &mut Finding, used: &mut [bool]) -> bool {
        if self.allows.is_empty() {
            return true;
        }
        let (rule, path) = (finding.rule, self.relative(&finding.location.path));
        let mut is_allowed = |subject: &str| {
            let mut entries = self.subjects.matches(subject);
            entries.retain(|&index| self.allows[index].rule == rule && self.allows[index].covers(&path));
            entries.iter().for_each(|&index| used[index] = true);
            !entries.is_empty()
        };
        if finding.subjects.is_empty() {
            return !is_allowed("");
        }
        finding.subjects.retain(|subject| !is_allowed(&subject.name));
        !finding.subjects.is_empty()
    }

    /// The entries that have matched nothing, for the chosen rules.
    fn idle<'c>(&'c self, used: &[bool], chosen: fn(Rule) -> bool) -> impl Iterator<Item = &'c Allow> {
        self.allows.iter().zip(used).filter(move |(allow, used)| !**used && chosen(allow.rule)).map(|(allow, _)| allow)
    }

    fn unused(&self, allow: &Allow) -> Finding {
        let location = Location { path: self.path.as_path().into(), position: allow.position };
        let about = allow.subject.as_ref().map(|glob| format!(" for `{glob}`")).unwrap_or_default();
        Finding::new(
            Rule::UnusedAllow,
            Severity::Warning,
            location,
            format!("the `[[allow]]` entry{about} matches nothing"),
        )
        .subjects([Subject::new(allow.rule.id())])
        .help("delete the entry, or correct its `subject` or `path`")
    }
}

impl Allow {
    /// Whether the entry applies to findings in the file at this relative path.
    pub(super) fn covers(&self, file: &Path) -> bool {
        self.path.as_ref().is_none_or(|globs| globs.matches(file, false))
    }
}
