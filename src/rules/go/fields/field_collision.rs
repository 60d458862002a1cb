//! `field-collision`.

use std::collections::{BTreeMap, BTreeSet};

use super::shape::{Generated, Shapes};
use super::{Job, Judged};
use crate::diagnostic::{Finding, Rule, Severity, Subject};
use crate::generator::markers::is_opted_out;
use crate::go_types::{Field, WireField};
use crate::source::Location;

/// Returns the names that collide, which no other field rule need mention.
pub(super) fn check(
    job: &Job,
    shapes: &Shapes,
    generated: &Generated,
    by_fields: bool,
    judged: &mut Judged,
) -> BTreeSet<String> {
    let mut written: BTreeMap<&str, Vec<&Field>> = BTreeMap::new();
    for (name, field) in &generated.properties.written {
        written.entry(name).or_default().push(field);
    }
    written.retain(|_, fields| fields.len() > 1);
    let mut listed: BTreeMap<&str, usize> = BTreeMap::new();
    for property in job.mapped.iter().flat_map(|mapped| mapped.properties) {
        *listed.entry(&property.name).or_default() += 1;
    }

    // Shadowing an embedded field is idiomatic Go. Only fields that cancel out are a fault on the wire.
    let wire = &shapes.wire;
    let on_wire: BTreeSet<_> = wire.fields.iter().map(|each| each.name.as_str()).collect();
    let is_wanted = |each: &&WireField| {
        !is_opted_out(&each.field) && !wire.path(each.parent).any(|embed| is_opted_out(&embed.field))
    };
    let mut cancelled: BTreeMap<&str, Vec<&Field>> = BTreeMap::new();
    for each in wire.hidden.iter().filter(|each| by_fields && !on_wire.contains(each.name.as_str())).filter(is_wanted) {
        cancelled.entry(&each.name).or_default().push(&each.field);
    }

    let repeated = listed.iter().filter(|(_, count)| **count > 1).map(|(name, _)| name);
    let names: BTreeSet<_> = written.keys().chain(cancelled.keys()).chain(repeated).copied().collect();
    for &name in &names {
        let in_map = listed.get(name).copied().unwrap_or_default();
        let fields = written.get(name).or(cancelled.get(name)).map_or(&[][..], Vec::as_slice);
        let is_lost = cancelled.contains_key(name);
        let breaks = in_map > 1
            || (written.contains_key(name) && job.is_unmapped)
            || (is_lost && in_map > 0 && job.is_published());
        let on_the_wire = if is_lost { "encoding/json writes neither" } else { "encoding/json writes only one" };
        let in_the_map = if written.contains_key(name) || in_map > 1 {
            ", and openapi-gen writes both, so its map fails to compile with `duplicate key`"
        } else {
            ""
        };
        let message =
            format!("two fields of {} claim the JSON name \"{name}\": {on_the_wire}{in_the_map}", job.named.decl.name);
        let help = "rename one, or tag it `json:\"-\"`, then regenerate; if one is meant to shadow the other, mark the hidden one `+k8s:openapi-gen=false`";
        judged.push(finding(
            job,
            name,
            fields,
            Finding::new(Rule::FieldCollision, Severity::error_if(breaks), job.named.location(), message).help(help),
        ));
    }

    if let Some(field) = generated.properties.endless.as_ref().filter(|_| names.is_empty()) {
        let message = format!(
            "{} is inlined into itself, so its fields repeat without end: openapi-gen fails with `stack overflow`",
            field.decl.name
        );
        let endless =
            Finding::new(Rule::FieldCollision, Severity::error_if(job.is_unmapped), job.named.location(), message);
        judged.push(finding(job, &field.decl.name, &[field], endless.help("give the field a JSON name")));
    }
    names.into_iter().map(str::to_owned).collect()
}

fn finding(job: &Job, name: &str, fields: &[&Field], finding: Finding) -> (Location, Finding) {
    let subject = Subject::new(format!("{}#{name}", job.named.name()));
    let subject = fields.iter().fold(subject, |subject, field| subject.related(field.location(), "claimed here"));
    let subject = job
        .mapped
        .iter()
        .fold(subject, |subject, mapped| subject.related(mapped.entry.location.clone(), "the type in the map"));
    (job.named.location(), finding.subjects([subject]))
}
