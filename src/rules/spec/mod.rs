//! The rules for Swagger and OpenAPI documents.

mod fields;
mod kinds;
mod names;
mod references;

use crate::diagnostic::{Finding, Message, Report, Rule, Severity, Subject};
use crate::lookup::Lookup;
use crate::spec::{Remedies, Spec};

/// What a document's definitions can be compared with.
pub(crate) struct Truths<'t, 'a, 'r> {
    pub go: &'t Lookup<'a>,
    pub references: &'t [Spec<'r>],
}

pub(super) fn check(spec: &Spec, truths: &Truths, report: &mut Report) {
    let remedies = Remedies::new(spec);
    let mut found = Report::default();
    names::check(&remedies, &mut found);
    references::check(&remedies, &mut found);
    kinds::check(&remedies, &mut found);
    fields::check(&remedies, truths, &mut found);
    found.findings = found.findings.into_iter().map(|finding| with_remedy(finding, &remedies)).collect();
    found.counts.models = spec.definitions.len();
    report.absorb(found);
}

/// Says whether `fix` can repair a finding, by working the repair out.
fn with_remedy(finding: Finding, remedies: &Remedies) -> Finding {
    let outcomes = finding.subjects.iter().map(|subject| remedies.of(finding.rule, &subject.name));
    let Some(outcomes) = outcomes.collect::<Option<Vec<_>>>() else { return finding };
    let obstacle = outcomes.iter().find_map(|outcome| outcome.as_ref().err());
    let command = finding.rule.fix_command(finding.severity);
    let help = match obstacle {
        None => format!("run {command}; {}", finding.help),
        Some(why) if outcomes.iter().any(Result::is_ok) => format!("{command} repairs some; for the rest, {why}"),
        Some(why) => (*why).to_owned(),
    };
    let fixable = outcomes.iter().any(Result::is_ok);
    finding.help(help).fixable(fixable)
}

/// One finding for all of a document's subjects of one kind, placed at the first.
fn gathered(rule: Rule, severity: Severity, message: Message, subjects: Vec<Subject>) -> Option<Finding> {
    let first = subjects.first()?.related.first()?.location.clone();
    Some(Finding::new(rule, severity, first, message).subjects(subjects))
}
