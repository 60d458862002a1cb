//! CustomResourceDefinitions, judged as the API server judges them.

mod cel;
mod defaults;
pub(crate) mod formats;
pub(crate) mod keyword;
mod lists;
pub(crate) mod pattern;
mod schema;
mod structural;
mod unsupported;
mod values;

use crate::diagnostic::{Finding, Gap, Report, Rule, Severity, Subject};
use crate::document::{Document, Member, Node, Span, Value};

const INLINE: &str = "`goapi-names inline FILE` writes a schema that the server takes";
const PATCH: &str = "has no `group` and no `names`, so it is a patch; check the CRD that it is merged into";
const OLD_API: &str = "apiextensions.k8s.io/v1beta1 was last served by Kubernetes 1.21, under other rules; move to v1";

/// One reason for the server to refuse a schema.
pub(crate) struct Fault {
    pub rule: Rule,
    pub at: Span,
    pub message: String,
    /// The key of a keyword without which this reason is gone.
    pub culprit: Option<Span>,
}

#[derive(Default)]
struct Faults(Vec<Fault>);

impl Faults {
    /// A fault that no keyword's removal mends.
    fn at(&mut self, at: Span, message: impl Into<String>) {
        self.0.push(Fault { rule: Rule::CrdSchema, at, message: message.into(), culprit: None });
    }

    /// A fault at `at` that exists only because of `culprit`.
    fn because(&mut self, culprit: &Member, at: Span, message: impl Into<String>) {
        self.0.push(Fault { rule: Rule::CrdSchema, at, message: message.into(), culprit: Some(culprit.key_span) });
    }

    /// Refuses `word`, if it is there. The message goes on from its name.
    fn refuse(&mut self, word: Option<&Member>, rest: &str) {
        if let Some(word) = word {
            let rule = if matches!(&*word.key, "$ref" | "definitions") { Rule::CrdRef } else { Rule::CrdSchema };
            let message = format!("`{}` {rest}", word.key);
            self.0.push(Fault { rule, at: word.key_span, message, culprit: Some(word.key_span) });
        }
    }
}

/// Every reason to refuse the schema `root`, whose key is at `at`.
pub(crate) fn faults(root: &Node, at: Span, status_subresource: bool) -> Vec<Fault> {
    let mut faults = Faults::default();
    let schema = schema::decode(root, at, &mut faults);
    unsupported::check(&schema, status_subresource, &mut faults);
    structural::check(&schema, &mut faults);
    defaults::check(&schema, &mut faults);
    faults.0
}

/// A schema of a CRD, with what the rules need to know of its version.
pub(crate) struct Versioned<'n, 'a> {
    /// The `openAPIV3Schema` member.
    pub schema: &'n Member<'a>,
    /// A JSON pointer to the schema, from the CRD.
    pub pointer: String,
    pub status_subresource: bool,
}

/// The schema of each version, and the one that `v1beta1` shares between them.
pub(crate) fn schemas<'n, 'a>(crd: &'n Node<'a>) -> Vec<Versioned<'n, 'a>> {
    let Some(spec) = crd.get("spec") else { return Vec::new() };
    let versions = spec.list("versions").iter().enumerate();
    let owners = versions.map(|(index, version)| (version, "schema", format!("/spec/versions/{index}")));
    let versioned = |(owner, key, pointer): (&'n Node<'a>, &str, String)| {
        let schema = owner.get(key)?.member("openAPIV3Schema").filter(|schema| !is_null(&schema.value))?;
        let status_subresource = owner.at(&["subresources", "status"]).is_some_and(Node::is_object);
        Some(Versioned { schema, pointer: format!("{pointer}/{key}/openAPIV3Schema"), status_subresource })
    };
    owners.chain([(spec, "validation", "/spec".to_owned())]).filter_map(versioned).collect()
}

/// Runs `crd-ref` and `crd-schema` on one CRD. One that the user did not name may be a mere patch.
pub(crate) fn check(document: &Document, crd: &Node, is_named: bool, report: &mut Report) {
    let schemas = schemas(crd);
    let of_version = |each: &Versioned| faults(&each.schema.value, each.schema.key_span, each.status_subresource);
    let mut found: Vec<_> = schemas.iter().flat_map(of_version).collect();
    match crd.member("apiVersion").map(|member| (member.key_span, member.value.as_str())) {
        None | Some((_, Some("apiextensions.k8s.io/v1"))) => found.extend(missing_schemas(crd)),
        Some((at, Some("apiextensions.k8s.io/v1beta1"))) if !schemas.is_empty() => {
            found.retain(|fault| fault.rule == Rule::CrdRef);
            report.gaps.push(Gap::new(document.location(at), name(crd), OLD_API));
        }
        Some(_) => return,
    }
    let is_patch = !is_named && ["group", "names"].iter().all(|key| crd.at(&["spec", key]).is_none());
    if is_patch && found.iter().any(|fault| fault.rule == Rule::CrdSchema) {
        found.retain(|fault| fault.rule == Rule::CrdRef);
        report.gaps.push(Gap::new(document.location(crd.span), name(crd), PATCH));
    }
    report.findings.extend(found.into_iter().map(|fault| {
        let help = if fault.rule == Rule::CrdRef || !schemas.is_empty() { INLINE } else { "" };
        Finding::new(fault.rule, Severity::Error, document.location(fault.at), fault.message)
            .help(help)
            .subjects([Subject::new(name(crd))])
    }));
}

pub(crate) fn name<'n>(crd: &'n Node) -> &'n str {
    crd.at(&["metadata", "name"]).and_then(Node::as_str).unwrap_or("(unnamed)")
}

fn missing_schemas(crd: &Node) -> Vec<Fault> {
    let mut faults = Faults::default();
    // A kustomize patch has the same kind, and leaves out all that it does not change.
    let whole = crd.get("spec").filter(|spec| ["group", "names", "scope"].iter().all(|key| spec.get(key).is_some()));
    for version in whole.map_or(&[][..], |spec| spec.list("versions")) {
        if version.at(&["schema", "openAPIV3Schema"]).is_none_or(is_null) {
            faults.at(version.span, "this version has no `schema.openAPIV3Schema`; every version needs one");
        }
    }
    faults.0
}

fn is_null(node: &Node) -> bool {
    matches!(node.value, Value::Null)
}
