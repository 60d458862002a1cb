//! `slash-name`, `reversed-name` and `duplicate-name`, in documents.

use indexmap::IndexMap;

use super::gathered;
use crate::diagnostic::{Message, Related, Report, Rule, Severity, Subject};
use crate::spec::{NameFault, Remedies};

pub(super) fn check(remedies: &Remedies, report: &mut Report) {
    let Remedies { spec, names, .. } = remedies;
    let faulty = |fault| {
        let subject = |name: &str| {
            let place = spec.location(spec.definitions[name].name_span);
            Subject::new(name).related(place, format!("should be {}", names.meant(name)))
        };
        names.with_fault(fault).map(subject).collect()
    };

    let rest = "a slash, as `/` or `~1`: kubectl fails with `unknown model in reference`, or client generators cannot follow a `$ref` to it";
    let message = Message::counted("definition name holds", "definition names hold", rest);
    let help = "so that it stays repaired, give the Go types OpenAPIModelName methods";
    let slashed = gathered(Rule::SlashName, Severity::Error, message, faulty(NameFault::Slash));
    report.findings.extend(slashed.map(|finding| finding.help(help)));

    let rest = "reversed: a dotted name went through the conversion that is meant for import paths";
    let message = Message::counted("definition name is", "definition names are", rest);
    let help =
        "so that it stays repaired, have the code that builds this document convert only names that hold a slash";
    let reversed = gathered(Rule::ReversedName, Severity::Error, message, faulty(NameFault::Reversed));
    report.findings.extend(reversed.map(|finding| finding.help(help)));

    let mut repeated = IndexMap::new();
    for [first, again] in &spec.repeats {
        let subject = repeated.entry(&*first.key).or_insert_with(|| Subject::new(&*first.key));
        let place = |(span, message): (_, &str)| Related { location: spec.location(span), message: message.into() };
        subject.related.extend([(again.key_span, "repeated here"), (first.key_span, "first used here")].map(place));
    }
    let rest = "repeated in one object: some readers refuse the document, and the others silently keep the last value";
    let message = Message::counted("key is", "keys are", rest);
    let repeated = gathered(Rule::DuplicateName, Severity::Error, message, repeated.into_values().collect());
    report.findings.extend(repeated.map(|finding| finding.help("rename or delete one of each pair")));
}
