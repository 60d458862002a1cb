//! The rules that hold a struct's JSON against its schema: `nested-embed`, `flattened-embed`, `field-mismatch`,
//! `field-collision` and `stale-map`. One comparison serves them all, so that each difference has one cause.

mod field_collision;
mod shape;
mod stale_map;
mod wrong_shape;

use std::collections::BTreeSet;

use foldhash::HashSet;
use rayon::prelude::*;

use super::findings::Findings;
use crate::diagnostic::{Fact, Finding, Gap};
use crate::generator::{InlineRule, describes_itself};
use crate::go_syntax::Property;
use crate::go_types::{Named, TypeName};
use crate::source::Location;
use crate::survey::{Entry, Map, Survey};
use shape::{Fault, Published, Shapes};
use wrong_shape::Age;

/// One struct to judge, against its entry or, with no map yet, against what the generator would write.
struct Job<'s, 'a> {
    named: &'s Named<'a>,
    rule: InlineRule,
    mapped: Option<Mapped<'s, 'a>>,
    /// No map holds any type of its package.
    is_unmapped: bool,
}

#[derive(Clone, Copy)]
struct Mapped<'s, 'a> {
    map: &'s Map<'a>,
    entry: &'s Entry<'a>,
    properties: &'a [Property],
    /// Types that the map keys or refers to, which shows them to be structs.
    structs: &'s HashSet<TypeName<'a>>,
}

impl Job<'_, '_> {
    fn is_published(&self) -> bool {
        self.mapped.is_some_and(|mapped| mapped.entry.published_by.is_some())
    }
}

/// Findings, each with the place of its cause.
type Judged = Vec<(Location, Finding)>;

pub(super) fn check(survey: &Survey, out: &mut Findings) {
    let structs: Vec<_> = survey.own_maps().map(Map::mentioned_types).collect();
    let mut jobs = Vec::new();
    for (map, structs) in survey.own_maps().zip(&structs) {
        stale_map::types(survey, map, out);
        let rule = map.generator.inline_rule();
        for entry in map.entries.iter().filter(|entry| survey.concerns(map, entry)) {
            let properties = entry.definition().and_then(|definition| definition.properties.as_deref());
            let (Some(named), Some(properties)) = (entry.named(), properties) else { continue };
            // Nobody here can mend a dependency's type, so it is judged only where it can do harm.
            let is_too_new = rule == InlineRule::ByOption && named.decl.source.text.contains(r#"json:"""#);
            if named.package().is_own || entry.published_by.is_some() || is_too_new {
                jobs.push(Job {
                    named,
                    rule,
                    mapped: Some(Mapped { map, entry, properties, structs }),
                    is_unmapped: false,
                });
            }
        }
    }
    for api in survey.reported() {
        let unmapped = api.models.iter().filter(|model| model.choice.generated && model.entries.is_empty());
        let (rule, is_unmapped) = (api.pins.inline_rule(), api.maps.is_empty());
        jobs.extend(unmapped.map(|model| Job { named: &model.named, rule, mapped: None, is_unmapped }));
    }

    let run = |job| {
        let (mut judged, mut gaps) = (Vec::new(), Vec::new());
        let outcome = judge(job, &mut judged, &mut gaps);
        gaps.extend(outcome.err());
        (judged, gaps)
    };
    for (judged, gaps) in jobs.par_iter().map(run).collect::<Vec<_>>() {
        out.gaps.extend(gaps);
        judged.into_iter().for_each(|(cause, finding)| out.add(cause, finding));
    }
}

fn judge<'a>(job: &Job<'_, 'a>, judged: &mut Judged, gaps: &mut Vec<Gap>) -> Fact<()> {
    let Some(fields) = job.named.fields()?.filter(|_| job.named.parameters().is_ok_and(<[_]>::is_empty)) else {
        return Ok(());
    };
    if describes_itself(job.named)? {
        return Ok(());
    }
    let shapes = Shapes::new(job, fields)?;
    gaps.extend(shapes.gaps());
    let generated = shapes.generated(job.rule)?;
    let marshals_itself = job.named.marshals_itself(&|embedded| shapes.is_plain(embedded));
    let by_fields = marshals_itself == Ok(false);
    let collided = field_collision::check(job, &shapes, &generated, by_fields, judged);
    if marshals_itself == Ok(true) {
        return Ok(());
    }
    gaps.extend(marshals_itself.err());

    let faults = |published: &Published<'a>| -> Vec<Fault<'a>> {
        shapes.faults(published).into_iter().filter(|fault| !collided.contains(fault.property())).collect()
    };
    let would_be = faults(&generated.published);
    let Some(mapped) = job.mapped else {
        judged.extend(
            would_be.iter().filter(|_| by_fields).map(|fault| wrong_shape::finding(job, &shapes, fault, Age::Unborn)),
        );
        return Ok(());
    };

    let in_map = Published::of_map(mapped.properties);
    let is_now = faults(&in_map);
    let by_other_generator = shapes.generated(job.rule.other())?.published.names == in_map.names;
    let lasting: BTreeSet<_> = would_be.iter().map(Fault::key).collect();
    let mut changes = Vec::new();
    for fault in &is_now {
        let is_lasting = lasting.contains(&fault.key());
        if !is_lasting && !by_other_generator && matches!(fault, Fault::Missing { .. } | Fault::Surplus { .. }) {
            changes.push(fault);
        } else if by_fields {
            let age = if is_lasting { Age::Lasting } else { Age::Passing };
            judged.push(wrong_shape::finding(job, &shapes, fault, age));
        }
    }
    let present: BTreeSet<_> = is_now.iter().map(Fault::key).collect();
    let coming = would_be.iter().filter(|fault| by_fields && !present.contains(&fault.key()));
    judged.extend(coming.map(|fault| wrong_shape::finding(job, &shapes, fault, Age::Coming)));
    judged.extend(stale_map::fields(job, mapped, &changes, &generated, &collided, gaps));
    Ok(())
}
