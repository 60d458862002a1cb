//! Holds the product against the recorded answers of the real tools; docs/upstream.md has the method.
//!
//! `UPSTREAM_RECORD=DIR` replays another record, and `CASE=word` picks cases by name.

mod names;
mod record;
mod shapes;
mod verdict;

use rayon::prelude::*;

use record::Record;

/// Fixtures on which the product differs on purpose, each with the last generation in which it does.
const DIFFERENCES: [(&str, &str); 5] = [
    ("odd-item-type", "v0.37"),
    ("odd-alias-comment", "v0.34"),
    ("odd-foreign-alias", "v0.37"),
    ("odd-generic", "v0.37"),
    ("odd-map-key", "v0.37"),
];

fn replay(generation: &str) {
    let record = Record::read(generation);
    let disagreements = record.cases.par_iter().flat_map_iter(|case| {
        let project = record.unpack(case);
        let report = project.check(&[]);
        let mut found = [verdict::compare(case, &report), shapes::compare(case, &report)].concat();
        found.extend(names::compare(case, &project));
        if case.fresh && !case.fails_at("generate") {
            // From the source alone, the product must foresee what the generator wrote.
            case.remove_generated(&project);
            found.extend(names::compare_foreseen(case, &project));
            found.extend(shapes::compare_foreseen(case, &project.check(&[])));
        }
        if DIFFERENCES.iter().any(|&(name, last)| name == case.name && generation <= last) {
            // A repair may take the difference away.
            found = Vec::from_iter(
                (found.is_empty() && std::env::var_os("UPSTREAM_RECORD").is_none())
                    .then(|| "is listed as a difference, and agrees".to_owned()),
            );
        }
        found.into_iter().map(|disagreement| format!("{}: {disagreement}", case.name))
    });
    let disagreements: Vec<_> = disagreements.collect();
    assert!(disagreements.is_empty(), "\n{}", disagreements.join("\n"));
}

#[test]
fn agrees_with_kubernetes_0_34() {
    replay("v0.34");
}

#[test]
fn agrees_with_kubernetes_0_35() {
    replay("v0.35");
}

#[test]
fn agrees_with_kubernetes_0_37() {
    replay("v0.37");
}
