//! Picks out the files that hold OpenAPI or CRDs, and hands each document to its rules.

use std::path::Path;

use rayon::prelude::*;

use super::spec::{self, Truths};
use crate::crd;
use crate::diagnostic::{Failure, Gap, Report};
use crate::document::{Document, Node, Span, Value, may_be_ours, may_be_spec};
use crate::load::{DocumentInput, Repository};
use crate::lookup::Lookup;
use crate::source::{Position, Text, Unreadable};
use crate::spec::{Spec, Version};

const TEMPLATE: &str = "is a template; check what it renders, as in `helm template CHART | goapi-names check -`";

/// Checks every file, holding one tree for each thread at a time.
pub(crate) fn check(repository: &Repository, references: &[Spec]) -> Result<Report, Failure> {
    check_those(repository, references, may_be_ours)
}

/// Checks only the Swagger and OpenAPI files.
pub(crate) fn check_specs(repository: &Repository) -> Result<Report, Failure> {
    check_those(repository, &[], may_be_spec)
}

fn check_those(repository: &Repository, references: &[Spec], is_wanted: fn(&[u8]) -> bool) -> Result<Report, Failure> {
    let inputs = &repository.listing.documents;
    let truths = Truths { go: &Lookup::new(repository), references };
    let outcomes: Vec<_> =
        inputs.par_iter().with_max_len(1).map(|input| check_file(input, &truths, is_wanted)).collect();
    let mut report = Report::default();
    for (input, outcome) in inputs.iter().zip(outcomes) {
        match outcome {
            Ok(found) => report.absorb(found),
            Err(why) if input.named => return Err(Failure::file(&input.path, why)),
            Err(why) => report.gaps.push(Gap::file(&input.path, why)),
        }
    }
    Ok(report)
}

fn check_file(input: &DocumentInput, truths: &Truths, is_wanted: fn(&[u8]) -> bool) -> Result<Report, Unreadable> {
    let mut report = Report::default();
    let bytes = truths.go.repository.files().bytes(&input.path)?;
    if !input.named && !is_wanted(&bytes) {
        return Ok(report);
    }
    let text = Text::decode(bytes)?;
    let document = Document::parse(&input.path, &text.body).map_err(|why| blame_template(why, &input.path, &text))?;
    let mut contents = Vec::new();
    for root in &document.roots {
        classify(root, &mut contents);
    }
    if contents.is_empty() {
        let not_ours = Unreadable::new(Position::START, "holds no Swagger 2.0 or OpenAPI 3 document, and no CRD");
        return if input.named { Err(not_ours) } else { Ok(report) };
    }
    if let Some(span) = template_action(&document, &contents) {
        report.gaps.push(Gap::new(document.location(span), "", TEMPLATE));
        return Ok(report);
    }
    for (kind, node) in contents {
        report.counts.documents += 1;
        match kind {
            Kind::Spec(version) => spec::check(&Spec::new(&document, node, version), truths, &mut report),
            Kind::Crd => crd::check(&document, node, input.named, &mut report),
        }
    }
    Ok(report)
}

#[derive(Clone, Copy)]
enum Kind {
    Spec(Version),
    Crd,
}

fn classify<'d, 'a>(node: &'d Node<'a>, contents: &mut Vec<(Kind, &'d Node<'a>)>) {
    if let Some(version) = Version::of(node) {
        return contents.push((Kind::Spec(version), node));
    }
    let items = node.get("items").map_or(&[][..], Node::items);
    match node.text("kind") {
        Some("CustomResourceDefinition") => contents.push((Kind::Crd, node)),
        // The server leaves `kind` out of a typed list's items.
        Some("CustomResourceDefinitionList") => contents.extend(items.iter().map(|item| (Kind::Crd, item))),
        Some("List") => items.iter().for_each(|item| classify(item, contents)),
        _ => {}
    }
}

/// Replaces a parser's complaint when the true cause is a template action.
fn blame_template(why: Unreadable, path: &Path, text: &Text) -> Unreadable {
    // A parser may notice only on the line after. In JSON, `{{` is a plain slip.
    let mut nearby = text.body.lines().skip((why.position.line as usize).saturating_sub(2)).take(2);
    let has_action =
        |line: &str| line.split_once("{{").is_some_and(|(_, rest)| rest.starts_with('-') || rest.contains("}}"));
    let is_template = nearby.any(has_action) || (text.body.contains("{{") && in_chart_templates(path));
    if is_template && why.cause.starts_with("is not valid") { Unreadable::new(why.position, TEMPLATE) } else { why }
}

/// Where a file that parses shows itself to be a template. Descriptions and defaults may hold `{{` as plain text.
fn template_action(document: &Document, contents: &[(Kind, &Node)]) -> Option<Span> {
    let first = memchr::memmem::find(document.text.as_bytes(), b"{{")?;
    if in_chart_templates(&document.path) {
        return Some(Span::new(first, first));
    }
    contents.iter().find_map(|(_, node)| action_in_structure(node))
}

fn action_in_structure(node: &Node) -> Option<Span> {
    const STRUCTURAL: &[&str] = &["$ref", "group", "kind", "name", "plural", "scope", "served", "storage", "type"];
    let in_members = node.members().iter().find_map(|member| match &member.value.value {
        Value::String(text) => (text.contains("{{") && STRUCTURAL.contains(&&*member.key)).then_some(member.value.span),
        _ if matches!(&*member.key, "default" | "example" | "examples" | "enum") => None,
        _ if member.key.contains("{{") => Some(member.key_span),
        _ => action_in_structure(&member.value),
    });
    in_members.or_else(|| node.items().iter().find_map(action_in_structure))
}

fn in_chart_templates(path: &Path) -> bool {
    path.ancestors().any(|dir| dir.ends_with("templates") && dir.with_file_name("Chart.yaml").exists())
}
