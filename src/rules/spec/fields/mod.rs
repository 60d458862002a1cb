//! `nested-embed`, `flattened-embed` and `field-mismatch`, in documents.

mod against_go;
mod against_reference;
mod pairing;

use foldhash::HashSet;

use super::{Truths, gathered};
use crate::diagnostic::{Gap, Message, Report, Rule, Severity, Subject};
use crate::document::{Node, Span};
use crate::source::{Location, MAX_DEPTH};
use crate::spec::{Definition, Remedies, Spec, property_subject};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fault {
    Nested,
    Flattened,
    Missing,
    Surplus,
}

struct Difference {
    fault: Fault,
    property: String,
    /// In the document.
    span: Span,
    /// What shows it to be wrong, and how.
    proof: (Location, String),
}

/// A definition held against a Go type, or against a reference's definition.
#[derive(Default)]
struct Comparison {
    /// How many properties the two have in common, wherever they put them, and how many not.
    shared: usize,
    unshared: usize,
    differences: Vec<Difference>,
    gaps: Vec<Gap>,
}

impl Comparison {
    /// Whether the fields show the two to be one type, when their names do not.
    fn confirms(&self) -> bool {
        self.shared > 0 && 2 * self.shared >= 3 * self.unshared
    }
}

pub(super) fn check(remedies: &Remedies, truths: &Truths, report: &mut Report) {
    let spec = remedies.spec;
    // Without properties a definition is a scalar, or free-form on purpose.
    let objects: Vec<_> = spec.definitions.values().filter(|each| !spec.shape(each).properties.is_empty()).collect();
    let references = against_reference::References::new(truths.references);
    let mut differences = Vec::new();
    let mut unpaired = Vec::new();
    for (definition, by_go) in objects.iter().zip(pairing::pair(remedies, &objects, truths.go)) {
        let is_whole = matches!(&by_go, Ok(Some(comparison)) if comparison.gaps.is_empty());
        let by_reference = if is_whole { None } else { references.compare(remedies, definition) };
        let by_go = by_go.unwrap_or_else(|gap| {
            report.gaps.extend(by_reference.is_none().then_some(gap));
            None
        });
        if by_go.is_none() && by_reference.is_none() {
            unpaired.push(*definition);
        }
        let mut seen = HashSet::default();
        for comparison in by_go.into_iter().chain(by_reference) {
            report.gaps.extend(comparison.gaps);
            let new = comparison.differences.into_iter().filter(|each| seen.insert(each.property.clone()));
            differences.extend(new.map(|each| (definition.name, each)));
        }
    }
    report.gaps.extend(unpaired_gap(spec, &unpaired));

    for fault in [Fault::Nested, Fault::Flattened, Fault::Missing, Fault::Surplus] {
        let (rule, place, rest, help) = words(fault);
        let subject = |(owner, difference): &(&str, Difference)| {
            Subject::new(property_subject(owner, &difference.property))
                .related(spec.location(difference.span), place)
                .related(difference.proof.0.clone(), &difference.proof.1)
        };
        let subjects = differences.iter().filter(|(_, each)| each.fault == fault).map(subject).collect();
        let severity = Severity::error_if(rule != Rule::FieldMismatch);
        let finding = gathered(rule, severity, Message::counted("field is", "fields are", rest), subjects);
        report.findings.extend(finding.map(|finding| finding.help(help)));
    }
}

fn words(fault: Fault) -> (Rule, &'static str, &'static str, &'static str) {
    const REGENERATE: &str = "generate the document again from the Go types";
    match fault {
        Fault::Nested => (
            Rule::NestedEmbed,
            "published here",
            "published nested, though flat on the wire: the server ignores what clients send by the schema",
            "so that it stays repaired, build the document from the JSON tags; protobuf nests every embedded struct",
        ),
        Fault::Flattened => (
            Rule::FlattenedEmbed,
            "its fields are published here",
            "published flat, though nested on the wire: the server ignores what clients send by the schema",
            "publish the struct as one property, and take `inline` out of the field's tag",
        ),
        Fault::Missing => (
            Rule::FieldMismatch,
            "not in this definition",
            "left out of the document, though on the wire: generated clients drop such a field",
            REGENERATE,
        ),
        Fault::Surplus => (
            Rule::FieldMismatch,
            "published here",
            "published, though never on the wire: the server ignores what clients send there",
            REGENERATE,
        ),
    }
}

fn unpaired_gap(spec: &Spec, unpaired: &[&Definition]) -> Option<Gap> {
    let subject = match unpaired {
        [] => return None,
        [only] => only.name.to_owned(),
        [first, rest @ ..] => format!("{} and {} more of {}", first.name, rest.len(), spec.definitions.len()),
    };
    let reason = "no Go type was found to compare the fields with; name a correct document with --reference";
    Some(Gap::new(spec.definitions_location(), subject, reason))
}

/// The properties inside `wrapper` that `is_flat` accepts, if they are most of what it holds. Wrappers nest.
fn wrapped<'d>(spec: &Spec<'d>, wrapper: &'d Node<'d>, is_flat: impl Fn(&str) -> bool) -> Option<Vec<&'d str>> {
    let (mut flat, mut others) = (Vec::new(), 0);
    let (mut pending, mut entered) = (vec![wrapper], HashSet::default());
    while let Some(schema) = pending.pop() {
        for (&name, member) in &spec.contents(schema).properties {
            let holds_flat = |inner: &&Definition<'d>| spec.shape(inner).properties.keys().any(|name| is_flat(name));
            // Protobuf names a wrapper after its type.
            let is_wrapper = |inner: &&Definition<'d>| inner.name.to_lowercase().ends_with(&name.to_lowercase());
            if is_flat(name) {
                flat.push(name);
            } else if let Some(inner) = spec.target(&member.value).filter(is_wrapper).filter(holds_flat)
                && entered.len() < MAX_DEPTH
                && entered.insert(inner.name)
            {
                pending.push(&member.value);
            } else {
                others += 1;
            }
        }
    }
    (flat.len() > others).then_some(flat)
}
