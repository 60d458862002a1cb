//! `dangling-ref`, in documents.

use indexmap::IndexMap;

use super::gathered;
use crate::diagnostic::{Message, Related, Report, Rule, Severity, Subject};
use crate::spec::{Remedies, Resolver};

pub(super) fn check(remedies: &Remedies, report: &mut Report) {
    let spec = remedies.spec;
    let mut resolver = Resolver::new(spec);
    let mut dangling = IndexMap::new();
    for reference in spec.references.iter().filter(|each| each.must_resolve && each.target.starts_with('#')) {
        // A reference that spells a faulty name the right way is an echo of that name.
        if resolver.resolve(reference.target).is_none() && !remedies.awaits_rename(reference.target) {
            let subject = dangling.entry(reference.target).or_insert_with(|| Subject::new(reference.target));
            subject
                .related
                .push(Related { location: spec.location(reference.span), message: "referred to here".into() });
        }
    }
    let rest = "not in the document: kubectl fails with `unknown model in reference`, and client generators stop";
    let message = Message::counted("referenced definition is", "referenced definitions are", rest);
    // A mere collection of schemas is often meant to be merged with others.
    let severity = Severity::error_if(spec.has_operations());
    let finding = gathered(Rule::DanglingRef, severity, message, dangling.into_values().collect());
    let help = "correct the reference, or add the definition: its package may be missing from the generator's inputs";
    report.findings.extend(finding.map(|finding| finding.help(help)));
}
