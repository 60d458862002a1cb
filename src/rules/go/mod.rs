//! The rules for Go source and generated maps.

mod bad_marker;
mod dangling_ref;
mod duplicate_name;
mod fields;
mod findings;
mod inherited_model_name;
mod key_mismatch;
mod missing_model_name;
mod slash_name;
mod wrong_model_name;

use rayon::prelude::*;

use crate::diagnostic::{Counts, Gap, Report};
use crate::go_syntax::NameExpr;
use crate::source::Unreadable;
use crate::survey::Survey;
use findings::Findings;

const RULES: [fn(&Survey, &mut Findings); 10] = [
    fields::check,
    unknowns,
    slash_name::check,
    missing_model_name::check,
    inherited_model_name::check,
    duplicate_name::check,
    wrong_model_name::check,
    key_mismatch::check,
    bad_marker::check,
    dangling_ref::check,
];

/// Runs every rule, and keeps the findings that have a location under a PATH.
pub(crate) fn check(survey: &Survey) -> Report {
    let run = |rule: &fn(&Survey, &mut Findings)| {
        let mut findings = Findings::default();
        rule(survey, &mut findings);
        findings.into_report()
    };
    let mut report = Report { counts: counts(survey), ..Report::default() };
    RULES.par_iter().with_max_len(1).map(run).collect::<Vec<_>>().into_iter().for_each(|each| report.absorb(each));
    report.findings.retain(|finding| finding.locations().any(|location| survey.scope.has_file(&location.path)));
    report
}

fn counts(survey: &Survey) -> Counts {
    let maps: Vec<_> =
        survey.own_maps().filter(|map| map.entries.iter().any(|entry| survey.concerns(map, entry))).collect();
    let in_maps = maps.iter().flat_map(|map| map.entries.iter().filter(|entry| survey.concerns(map, entry)));
    let mut models: Vec<_> = in_maps.filter_map(|entry| entry.key.go_type).collect();
    models.extend(survey.reported().flat_map(|api| &api.models).map(|model| model.named.name()));
    models.sort_unstable();
    models.dedup();
    Counts { packages: survey.reported().count(), models: models.len(), maps: maps.len(), documents: 0 }
}

/// Lists what no rule could look at.
fn unknowns(survey: &Survey, out: &mut Findings) {
    out.gaps.extend(survey.gaps.iter().cloned());
    for api in survey.reported() {
        out.gaps.extend(api.name_gaps());
        for model in api.models.iter().filter(|model| model.choice.generated) {
            let reason = if model.named.parameters().is_ok_and(|parameters| !parameters.is_empty()) {
                "openapi-gen fails on a generic type, so no schema can be judged; mark it `+k8s:openapi-gen=false`"
            } else if model.choice.model_package.is_some() && !model.named.decl.name.starts_with(|c: char| c.is_ascii())
            {
                "openapi-gen cannot write a method for a name that starts outside ASCII; write the method by hand"
            } else {
                continue;
            };
            out.gaps.push(Gap::new(model.named.location(), model.named.name().to_string(), reason));
        }
    }
    for map in survey.own_maps() {
        for entry in map.entries.iter().filter(|entry| survey.concerns(map, entry)) {
            let unreadable = |why: &Unreadable| Gap::file(&map.file.file.path, why.clone());
            out.gaps.extend(entry.literal.definition.as_ref().err().map(unreadable));
            out.gaps.extend(entry.key.declaration.as_ref().err().cloned());
            match &entry.key.naming {
                Some(Ok(naming)) => out.gaps.extend(naming.gap.clone()),
                Some(Err(gap)) => out.gaps.push(gap.clone()),
                None => {}
            }
            let uses = entry
                .definition()
                .into_iter()
                .flat_map(|definition| definition.name_uses())
                .chain([&entry.literal.key]);
            let computed = uses.filter(|used| used.name == NameExpr::Other).map(|used| used.position);
            let cause = "has a name that is neither a string nor a call of OpenAPIModelName; regenerate the map";
            out.gaps.extend(computed.map(|position| unreadable(&Unreadable::new(position, cause))));
        }
    }
}
