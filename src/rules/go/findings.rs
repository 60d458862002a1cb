//! Gathers subjects into one finding for each cause, and words what the rules say alike.

use std::collections::BTreeMap;

use crate::diagnostic::{Fact, Finding, Gap, Message, Related, Report, Rule, Severity, Subject};
use crate::go_types::{Named, TypeName};
use crate::source::Location;
use crate::survey::{Entry, Map, Server};

pub(super) const REGENERATE: &str = "regenerate the map with openapi-gen";

#[derive(Default)]
pub(super) struct Findings {
    by_cause: BTreeMap<(Location, Rule, Severity, Message, String), Finding>,
    pub gaps: Vec<Gap>,
}

impl Findings {
    /// Findings that say the same of one `cause` become one, at the first one's location.
    pub fn add(&mut self, cause: Location, finding: Finding) {
        let key = (cause, finding.rule, finding.severity, finding.message.clone(), finding.help.clone());
        match self.by_cause.get_mut(&key) {
            Some(merged) => {
                merged.subjects.extend(finding.subjects);
                merged.related.extend(finding.related);
                merged.fixable &= finding.fixable;
            }
            None => drop(self.by_cause.insert(key, finding)),
        }
    }

    /// The value of `fact`. If it is unknown, and about something reported, lists the gap.
    pub fn known<T>(&mut self, fact: Fact<T>, is_reported: bool) -> Option<T> {
        fact.map_err(|gap| self.gaps.extend(is_reported.then_some(gap))).ok()
    }

    pub fn into_report(self) -> Report {
        let mut findings: Vec<_> = self.by_cause.into_values().collect();
        for finding in &mut findings {
            finding.subjects.sort_by(|a, b| a.name.cmp(&b.name));
            finding.subjects.dedup_by(|later, first| {
                let is_same = later.name == first.name;
                if is_same {
                    first.related.append(&mut later.related);
                }
                is_same
            });
            finding.subjects.iter_mut().for_each(|subject| drop_repeats(&mut subject.related));
            drop_repeats(&mut finding.related);
        }
        Report { findings, gaps: self.gaps, ..Report::default() }
    }
}

fn drop_repeats(related: &mut Vec<Related>) {
    let mut seen = std::collections::BTreeSet::new();
    related.retain(|each| seen.insert(each.clone()));
}

/// A subject, with its type's declaration and its entry's key as related places.
pub(super) fn keyed_subject(name: impl Into<String>, entry: &Entry) -> Subject {
    let subject = Subject::new(name);
    let subject = match entry.named() {
        Some(named) => subject.related(named.location(), "declared here"),
        None => subject,
    };
    subject.related(entry.location.clone(), "keyed here")
}

pub(super) fn type_subject(named: &Named) -> Subject {
    Subject::new(named.name().to_string()).related(named.location(), "declared here")
}

pub(super) fn served_by(mut finding: Finding, server: Option<&Server>) -> Finding {
    let Some(server) = server else { return finding };
    if server.pins.is_preview && finding.fixable {
        finding.help += &format!("; until the upgrade is pinned, add `--apiserver {}`", server.pins.apiserver);
    }
    let how = if server.pins.is_preview { "would be served" } else { "served" };
    finding.related(server.location.clone(), format!("{how} here, by k8s.io/apiserver {}", server.pins.apiserver))
}

/// The module of a type in the map, unless the type is the user's own.
pub(super) fn dependency_of(map: &Map, go_type: TypeName) -> Option<String> {
    match map.file.package.program.module_of(go_type.import_path) {
        Some(module) if module.is_own => None,
        Some(module) => Some(module.path.clone()),
        None => Some(format!("the module of {}", go_type.import_path)),
    }
}
