//! The changes that cure a document's faults. `check` works them out too, to say what `fix` can repair.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value, json};

use super::operations::KIND_EXTENSION;
use super::{GroupVersionKind, Kinds, Names, Operation, Spec, property_subject};
use crate::diagnostic::Rule;
use crate::document::{Node, Span, pointer};
use crate::source::MAX_DEPTH;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change<'d> {
    Rename {
        definition: &'d str,
        to: String,
    },
    GiveKind {
        definition: &'d str,
        kind: GroupVersionKind,
    },
    /// Makes operations, each a path and a method, name another kind.
    Retarget {
        from: String,
        to: GroupVersionKind,
        operations: Vec<(&'d str, &'d str)>,
    },
    /// `wrapper` is `None` for a schema that is written in place.
    Flatten {
        owner: &'d str,
        property: &'d str,
        wrapper: Option<&'d str>,
    },
}

impl fmt::Display for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rename { definition, to } => write!(f, "renamed {definition} to {to}"),
            Self::GiveKind { kind, .. } => write!(f, "restored the kind {kind}"),
            Self::Retarget { from, to, .. } => {
                write!(f, "changed the kind {from} to {} in connect operations", to.kind)
            }
            Self::Flatten { owner, property, .. } => write!(f, "flattened {}", property_subject(owner, property)),
        }
    }
}

type Remedy<'d> = Result<Vec<Change<'d>>, &'static str>;

/// A document, with what is known of its names and kinds.
pub(crate) struct Remedies<'s, 'd> {
    pub spec: &'s Spec<'d>,
    pub names: Names<'d>,
    pub kinds: Kinds<'d>,
    /// By kind, the indexes of the operations that name it though no definition carries it.
    undefined: HashMap<String, Vec<usize>>,
}

impl<'s, 'd> Remedies<'s, 'd> {
    pub fn new(spec: &'s Spec<'d>) -> Self {
        let names = Names::new(spec);
        let kinds = Kinds::new(spec, &names);
        let mut undefined = HashMap::<_, Vec<_>>::default();
        for (index, Operation { kind, .. }) in kinds.operations.iter().enumerate() {
            // A faulty name loses its kind, and is reported as the cause.
            if !kinds.is_defined(kind) && kinds.bearer(kind).is_none_or(|bearer| names.fault(bearer).is_none()) {
                undefined.entry(kind.kind.clone()).or_default().push(index);
            }
        }
        Self { spec, names, kinds, undefined }
    }

    /// The operations whose kind is undefined, and not through a faulty name: those of each kind together.
    pub fn undefined_kinds(&self) -> Vec<Vec<&Operation<'d>>> {
        let groups: BTreeSet<_> = self.undefined.values().collect();
        groups.into_iter().map(|group| group.iter().map(|&index| &self.kinds.operations[index]).collect()).collect()
    }

    /// Whether a reference gives the name that a faulty one will be changed to.
    pub fn awaits_rename(&self, reference: &str) -> bool {
        reference.strip_prefix(self.spec.version.prefix()).is_some_and(|name| self.names.is_claimed(name))
    }

    /// The changes that cure one subject of a rule, or why there are none. `None` if `fix` never repairs the rule.
    pub fn of(&self, rule: Rule, subject: &str) -> Option<Remedy<'d>> {
        match rule {
            Rule::SlashName | Rule::ReversedName => Some(self.rename(self.spec.definitions.get(subject)?.name)),
            Rule::UndefinedKind => Some(self.define(subject, self.undefined.get(subject)?)),
            Rule::NestedEmbed => {
                subject.match_indices('#').find_map(|(at, _)| self.flatten(&subject[..at], &subject[at + 1..]))
            }
            _ => None,
        }
    }

    fn rename(&self, definition: &'d str) -> Remedy<'d> {
        let to = self.names.replacement(definition)?.to_owned();
        Ok([Change::Rename { definition, to }].into_iter().chain(self.restore(definition)).collect())
    }

    fn restore(&self, definition: &'d str) -> impl Iterator<Item = Change<'d>> {
        self.kinds.lost_by(definition).map(move |kind| Change::GiveKind { definition, kind: kind.clone() })
    }

    fn define(&self, kind: &str, operations: &[usize]) -> Remedy<'d> {
        let mut bearers = BTreeSet::new();
        let mut by_parent = BTreeMap::<_, Vec<_>>::new();
        for operation in operations.iter().map(|&index| &self.kinds.operations[index]) {
            if let Some(bearer) = self.kinds.bearer(&operation.kind) {
                bearers.insert(bearer);
            } else if operation.is_connect() {
                let parent = self
                    .kinds
                    .parent(operation)
                    .ok_or("the paths show no parent resource; give the operation a defined kind")?;
                by_parent.entry(parent.clone()).or_default().push((operation.path, operation.method));
            } else {
                return Err(
                    "add the kind to its definition's `x-kubernetes-group-version-kind`, or correct the operation's",
                );
            }
        }
        let retargets =
            by_parent.into_iter().map(|(to, operations)| Change::Retarget { from: kind.to_owned(), to, operations });
        Ok(bearers.into_iter().flat_map(|bearer| self.restore(bearer)).chain(retargets).collect())
    }

    fn flatten(&self, owner: &str, property: &str) -> Option<Remedy<'d>> {
        const COMPOSED: &str =
            "the schemas are composed of others; move the wrapper's properties into its owner by hand";
        let owner = self.spec.definitions.get(owner)?;
        let member = *self.spec.shape(owner).properties.get(property)?;
        let wrapper = self.spec.target(&member.value);
        let contents = wrapper.map_or(&member.value, |wrapper| wrapper.schema);
        let is_composed =
            |schema: &Node| ["$ref", "allOf", "anyOf", "oneOf"].iter().any(|key| schema.get(key).is_some());
        Some(if wrapper.is_none() && super::schema::sole_reference(&member.value).is_some() {
            Err("the wrapper's definition is not in this document; list the embedded struct's properties in its place")
        } else if is_composed(contents)
            || !owner.schema.entries("properties").as_ptr_range().contains(&std::ptr::from_ref(member))
        {
            Err(COMPOSED)
        } else {
            Ok(vec![Change::Flatten {
                owner: owner.name,
                property: &member.key,
                wrapper: wrapper.map(|wrapper| wrapper.name),
            }])
        })
    }

    /// The whole document, once `changes` are made.
    pub fn apply(&self, changes: &BTreeSet<Change<'d>>) -> Value {
        let renames: HashMap<_, _> = changes
            .iter()
            .filter_map(
                |change| if let Change::Rename { definition, to } = change { Some((*definition, &**to)) } else { None },
            )
            .collect();
        let mut root = self.spec.root.to_json_with(&self.redirected(&renames));
        let home = format!("/{}", self.spec.version.home().join("/"));
        let mut definitions =
            root.pointer_mut(&home).and_then(Value::as_object_mut).map(std::mem::take).unwrap_or_default();
        let mut wrappers = Wrappers::new();
        for change in changes {
            match change {
                Change::Rename { .. } => {}
                Change::GiveKind { definition, kind } => give_kind(&mut definitions, definition, kind),
                Change::Retarget { to, operations, .. } => {
                    operations.iter().for_each(|at| retarget(&mut root, *at, to))
                }
                Change::Flatten { owner, property, wrapper } => {
                    wrappers.entry(*owner).or_default().push((*property, *wrapper))
                }
            }
        }
        while let Some(&owner) = wrappers.keys().next() {
            flatten_all(&mut definitions, &mut wrappers, owner, 0);
        }
        if let Some(Value::Object(home)) = root.pointer_mut(&home) {
            let renamed = |name: String| renames.get(&*name).map_or(name, |&to| to.to_owned());
            home.extend(definitions.into_iter().map(|(name, schema)| (renamed(name), schema)));
        }
        root
    }

    /// The new text of each reference to a renamed definition.
    fn redirected(&self, renames: &HashMap<&str, &str>) -> HashMap<Span, String> {
        let redirect = |reference: &super::Reference| {
            if let Some(to) = renames.get(reference.target).filter(|_| reference.may_be_name) {
                return Some((reference.span, (*to).to_owned()));
            }
            let (definition, below) = self.spec.definition_around(reference.target)?;
            Some((reference.span, format!("{}{}{below}", self.spec.version.prefix(), renames.get(definition.name)?)))
        };
        self.spec.references.iter().filter_map(redirect).collect()
    }
}

fn give_kind(definitions: &mut Map<String, Value>, definition: &str, kind: &GroupVersionKind) {
    let schema = definitions.get_mut(definition).and_then(Value::as_object_mut);
    if let Some(Value::Array(kinds)) = schema.map(|schema| schema.entry(KIND_EXTENSION).or_insert(json!([]))) {
        kinds.push(json!({"group": kind.group, "kind": kind.kind, "version": kind.version}));
    }
}

fn retarget(root: &mut Value, (path, method): (&str, &str), to: &GroupVersionKind) {
    let written = match root.pointer_mut(&format!("/paths/{}/{method}/{KIND_EXTENSION}", pointer::escape(path))) {
        Some(Value::Array(kinds)) => kinds.first_mut(),
        other => other,
    };
    let Some(Value::Object(written)) = written else { return };
    for (key, value) in [("group", &to.group), ("kind", &to.kind), ("version", &to.version)] {
        if written.get(key).and_then(Value::as_str).unwrap_or_default() != value {
            written.insert(key.to_owned(), value.as_str().into());
        }
    }
}

/// By owner, each property still to be flattened, and the definition that it refers to.
type Wrappers<'d> = BTreeMap<&'d str, Vec<(&'d str, Option<&'d str>)>>;

/// Flattens `owner`'s wrappers, and first their own.
fn flatten_all<'d>(definitions: &mut Map<String, Value>, wrappers: &mut Wrappers<'d>, owner: &str, depth: usize) {
    for (property, wrapper) in wrappers.remove(owner).unwrap_or_default() {
        if let Some(wrapper) = wrapper.filter(|_| depth < MAX_DEPTH) {
            flatten_all(definitions, wrappers, wrapper, depth + 1);
        }
        let contents =
            wrapper.map_or(&definitions[owner]["properties"][property], |wrapper| &definitions[wrapper]).clone();
        if let Some(Value::Object(schema)) = definitions.get_mut(owner) {
            splice(schema, property, &contents);
        }
    }
}

/// Puts the properties of `contents` in the place of `property`. As in Go, the owner's own fields hide them.
fn splice(schema: &mut Map<String, Value>, property: &str, contents: &Value) {
    let Some(Value::Object(properties)) = schema.get_mut("properties") else { return };
    let mut promoted = contents["properties"].as_object().cloned().unwrap_or_default();
    promoted.retain(|name, _| name == property || !properties.contains_key(name));
    let is_promoted = |name: &&Value| name.as_str().is_some_and(|name| promoted.contains_key(name));
    let mut newly_required: Vec<_> =
        contents["required"].as_array().into_iter().flatten().filter(is_promoted).cloned().collect();
    for (name, value) in std::mem::take(properties) {
        if name == property { properties.append(&mut promoted) } else { drop(properties.insert(name, value)) }
    }

    let mut required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let place = required.iter().position(|name| name == property);
    let kept: HashSet<_> = required.iter().filter(|name| *name != property).collect();
    newly_required.retain(|name| !kept.contains(name));
    if place.is_none() && newly_required.is_empty() {
        return;
    }
    required.splice(place.map_or(required.len()..required.len(), |at| at..at + 1), newly_required);
    // An empty `required` is not valid before OpenAPI 3.1.
    if required.is_empty() {
        schema.shift_remove("required")
    } else {
        schema.insert("required".to_owned(), required.into())
    };
}
