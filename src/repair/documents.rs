//! Repairs Swagger and OpenAPI documents.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Edit, Plan};
use crate::diagnostic::Finding;
use crate::document::Document;
use crate::load::Repository;
use crate::source::Location;
use crate::spec::{Remedies, Spec};

/// Cures those of `findings` that are in documents.
pub(crate) fn repair(repository: &Repository, findings: &[&Finding], plan: &mut Plan) {
    let mut by_file = BTreeMap::<&Path, Vec<_>>::new();
    for finding in findings {
        by_file.entry(&finding.location.path).or_default().push(*finding);
    }
    for input in &repository.listing.documents {
        if let Some(findings) = by_file.get(&*input.path) {
            plan.attempt(Location::start_of(&input.path), "the document", |plan| {
                let edit = edit(&input.path, findings, plan)?;
                plan.take(repository, vec![edit])
            });
        }
    }
}

fn edit(path: &Path, findings: &[&Finding], plan: &Plan) -> Result<Edit, String> {
    let old = plan.text(path)?;
    let document = Document::parse(path, &old.body).map_err(|why| why.cause)?;
    let specs: Vec<_> = Spec::all(&document).collect();
    let (mut changed, mut summaries) = (Vec::new(), Vec::new());
    for (index, spec) in specs.iter().enumerate() {
        let remedies = Remedies::new(spec);
        let start = |spec: &Spec| spec.location(spec.root.span);
        let is_within = |finding: &&&Finding| {
            start(spec) <= finding.location && specs.get(index + 1).is_none_or(|next| finding.location < start(next))
        };
        let subjects =
            findings.iter().filter(is_within).flat_map(|each| each.subjects.iter().map(|subject| (each.rule, subject)));
        let changes: BTreeSet<_> =
            subjects.filter_map(|(rule, subject)| remedies.of(rule, &subject.name)?.ok()).flatten().collect();
        if !changes.is_empty() {
            summaries.extend(changes.iter().map(ToString::to_string));
            changed.push((spec.root, remedies.apply(&changes)));
        }
    }
    let body = document.rewrite(&changed)?;
    Ok(Edit { path: path.to_owned(), old: old.clone(), body, summaries })
}
