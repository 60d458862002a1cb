//! Words a difference between the wire and the schema as `nested-embed`, `flattened-embed` or `field-mismatch`.

use super::Job;
use super::shape::{Fault, Shapes};
use crate::diagnostic::{Finding, Message, Rule, Severity, Subject};
use crate::generator::InlineRule;
use crate::go_types::{Field, JsonTag, sketch};
use crate::rules::go::findings::{REGENERATE, served_by};
use crate::source::Location;

/// When a fault is in the schema.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Age {
    /// There is no map yet, and the generator would write it.
    Unborn,
    /// It is in the map, and the generator would write it again.
    Lasting,
    /// It is in the map only.
    Passing,
    /// The map is right, and the generator would now write it.
    Coming,
}

/// What is to be said of one fault.
struct Words<'a> {
    rule: Rule,
    /// The field whose declaration causes it.
    cause: Option<Field<'a>>,
    /// Follows "is", "will be" or "would be".
    state: &'static str,
    contrast: String,
    remedy: String,
}

pub(super) fn finding<'a>(
    job: &Job<'_, 'a>,
    shapes: &Shapes<'_, 'a>,
    fault: &Fault<'a>,
    age: Age,
) -> (Location, Finding) {
    let Words { rule, cause, state, contrast, remedy } = words(job, shapes, fault);
    let property = fault.property();
    let at_field = cause.as_ref().map_or_else(|| job.named.location(), Field::location);
    let package = cause.as_ref().map_or(job.named.package(), Field::package);
    let dependency = package.program.module_of(package.import_path).filter(|_| !package.is_own);

    let mut subject = Subject::new(format!("{}#{property}", job.named.name())).related(at_field.clone(), contrast);
    if cause.is_some() && package != job.named.package() {
        subject = subject.related(job.named.location(), "the type that holds it");
    }
    if let Some(mapped) = job.mapped {
        let listed = mapped.properties.iter().find(|each| *each.name == *property);
        let place =
            listed.map_or_else(|| mapped.entry.location.clone(), |listed| mapped.map.file.location(listed.position));
        subject =
            subject.related(place, if listed.is_some() { "the property in the map" } else { "the type in the map" });
    }

    let needs_new_generator = job.rule == InlineRule::ByOption
        && cause.as_ref().is_some_and(|field| JsonTag::of(field).text.as_deref() == Some(""))
        && rule == Rule::NestedEmbed;
    let remedy = match dependency {
        Some(module) if needs_new_generator => {
            format!(
                "{} writes `json:\"\"`, which needs a kube-openapi of 2026-04-14 or later: upgrade that",
                module.path
            )
        }
        Some(module) => format!("the field is in {}, so upgrade that module or wrap the type", module.path),
        None if needs_new_generator => format!("{remedy}, or upgrade kube-openapi to 2026-04-14 or later"),
        None => remedy,
    };
    let (tense, help) = match age {
        Age::Unborn => (("field would be", "fields would be"), remedy),
        Age::Lasting => (("field is", "fields are"), format!("regenerating will not help: {remedy}")),
        Age::Passing => (("field is", "fields are"), format!("the source is right, so {REGENERATE}")),
        Age::Coming => (
            ("field will, once regenerated, be", "fields will, once regenerated, be"),
            format!("before you regenerate, {remedy}"),
        ),
    };
    let breaks = job.is_published() && matches!(age, Age::Lasting | Age::Passing);
    // A dependency's faults are one cause for each module, and are shown where the user has a say.
    let (cause, location) = match dependency {
        Some(module) => (
            module.location.clone(),
            job.mapped.map_or_else(|| job.named.location(), |mapped| mapped.entry.location.clone()),
        ),
        None if rule == Rule::FieldMismatch => {
            (cause.as_ref().map_or_else(|| at_field.clone(), declaring_type), at_field)
        }
        None => (at_field.clone(), at_field),
    };
    let finding = Finding::new(rule, Severity::error_if(breaks), location, Message::counted(tense.0, tense.1, state));
    let server = job.mapped.filter(|_| breaks).and_then(|mapped| mapped.map.server());
    (cause, served_by(finding.help(help).subjects([subject]), server))
}

/// Where the type that declares a field starts: a struct's unexported fields, say, are one cause.
fn declaring_type(field: &Field) -> Location {
    let file = field.type_ref.scope.file;
    let earlier = &file.types[..file.types.partition_point(|decl| decl.position() <= field.decl.position)];
    file.location(earlier.last().map_or(field.decl.position, |decl| decl.position()))
}

fn words<'a>(job: &Job<'_, 'a>, shapes: &Shapes<'_, 'a>, fault: &Fault<'a>) -> Words<'a> {
    let inline = || "tag the field `json:\",inline\"`".to_owned();
    match fault {
        Fault::Nested { property, embed, flat } => Words {
            rule: Rule::NestedEmbed,
            cause: Some(embed.clone()),
            state: "published nested, though flat on the wire: the server ignores what clients send by the schema",
            contrast: format!("on the wire {}, in the schema {{\"{property}\": {}}}", sketch(flat), sketch(flat)),
            remedy: inline(),
        },
        Fault::Flattened { property, field, inner } => Words {
            rule: Rule::FlattenedEmbed,
            cause: Some(field.clone()),
            state: "published flat, though nested on the wire: the server ignores what clients send by the schema",
            contrast: format!("on the wire {{\"{property}\": {}}}, in the schema {}", sketch(inner), sketch(inner)),
            remedy: format!("tag the field `json:\"{property}\"`; to have it flat, embed it with `json:\",inline\"`"),
        },
        Fault::Missing { property, path } => {
            // The first embed that the generator does not enter, else the field itself.
            let cause = path.iter().find(|field| !job.rule.flattens(field)).or(path.last());
            let is_embed = cause.is_some_and(|cause| shapes.wire.embeds.iter().any(|embed| embed.field.is(cause)));
            Words {
                rule: Rule::FieldMismatch,
                cause: cause.cloned(),
                state: "left out of the schema, though on the wire: server-side apply fails with `field not declared in schema`",
                contrast: format!("on the wire {}, in the schema {{}}", sketch(&[property])),
                remedy: match property.as_str() {
                    _ if is_embed => inline(),
                    "-" => "openapi-gen drops a field named `-`, so name it something else".to_owned(),
                    _ => format!("tag the field `json:\"{property}\"`, or mark it `+k8s:openapi-gen=false`"),
                },
            }
        }
        Fault::Surplus { property, field } => {
            let generated =
                || shapes.generated(job.rule).ok()?.properties.written.into_iter().find(|(name, _)| name == property);
            Words {
                rule: Rule::FieldMismatch,
                cause: field.clone().or_else(|| Some(generated()?.1)),
                state: "published, though never on the wire: the server ignores what clients send there",
                contrast: format!("on the wire {{}}, in the schema {}", sketch(&[property])),
                remedy: "tag the field `json:\"-\"`, or export it under a valid JSON name".to_owned(),
            }
        }
    }
}
