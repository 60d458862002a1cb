//! `undefined-kind`.

use super::gathered;
use crate::diagnostic::{Gap, Report, Rule, Severity, Subject};
use crate::spec::Remedies;

pub(super) fn check(remedies: &Remedies, report: &mut Report) {
    let spec = remedies.spec;
    for operations in remedies.undefined_kinds() {
        let kind = &operations[0].kind;
        if let Some(reference) = remedies.kinds.out_of_sight(kind).filter(|_| remedies.kinds.bearer(kind).is_none()) {
            // One that leads nowhere is the cause, and dangling-ref reports it.
            if !reference.starts_with('#') {
                let reason = format!("may be defined in {reference}, which is not read");
                report.gaps.push(Gap::new(spec.location(operations[0].kind_span), &kind.kind, reason));
            }
            continue;
        }
        let subject = operations.iter().fold(Subject::new(&kind.kind), |subject, operation| {
            let request = format!("{} {}", operation.method.to_uppercase(), operation.path);
            subject.related(spec.location(operation.kind_span), request)
        });
        let only_connects = operations.iter().all(|operation| operation.is_connect());
        let (breaks, help) = if only_connects {
            (
                "strict client generators fail on it",
                "the server makes query parameters of such a type, and publishes no definition",
            )
        } else {
            (
                "server-side apply fails with `no corresponding type`",
                "so that it stays repaired, register the type in the scheme that the document is built from",
            )
        };
        let message = format!("operations name the kind {kind}, and no definition is of that kind: {breaks}");
        let finding = gathered(Rule::UndefinedKind, Severity::error_if(!only_connects), message.into(), vec![subject]);
        report.findings.extend(finding.map(|finding| finding.help(help)));
    }
}
