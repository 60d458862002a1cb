//! Which kinds the definitions carry, and which the operations show that they should.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::operations::KIND_EXTENSION;
use super::{Definition, GroupVersionKind, Names, Operation, Resolver, Spec};

pub(crate) struct Kinds<'d> {
    pub operations: Vec<Operation<'d>>,
    defined: HashSet<GroupVersionKind>,
    /// By definition, the kinds that it lacks.
    lost: HashMap<&'d str, BTreeSet<GroupVersionKind>>,
    /// By kind, the definition that lacks it.
    bearers: HashMap<GroupVersionKind, &'d str>,
    /// Kinds whose definition may be the target of a reference that leads nowhere, or into another file.
    out_of_sight: HashMap<GroupVersionKind, &'d str>,
    /// By path, the index of an operation on the resource itself.
    resources: HashMap<&'d str, usize>,
}

impl<'d> Kinds<'d> {
    pub fn new(spec: &Spec<'d>, names: &Names) -> Self {
        let carried = spec.definitions.values().flat_map(|definition| GroupVersionKind::of(definition.schema));
        let mut kinds = Self {
            operations: Vec::new(),
            defined: carried.map(|(kind, _)| kind).collect(),
            lost: HashMap::default(),
            bearers: HashMap::default(),
            out_of_sight: HashMap::default(),
            resources: HashMap::default(),
        };
        let operations = spec.operations();
        let mut resolver = Resolver::new(spec);
        for (index, operation) in operations.iter().enumerate().filter(|(_, each)| !each.is_connect()) {
            kinds.resources.entry(operation.path).or_insert(index);
            for reference in operation.payloads(&mut resolver) {
                match spec.definition_at(reference) {
                    Some(payload) => kinds.learn(spec, names, operation, payload),
                    None if reference.starts_with('#') && !reference.contains(&operation.kind.kind) => {}
                    None => drop(kinds.out_of_sight.insert(operation.kind.clone(), reference)),
                }
            }
        }
        Self { operations, ..kinds }
    }

    /// An operation on a kind takes or returns the kind, its list, or something general such as `Status`.
    fn learn(&mut self, spec: &Spec<'d>, names: &Names, operation: &Operation, payload: &Definition<'d>) {
        let kind = &operation.kind;
        let list = GroupVersionKind { kind: format!("{}List", kind.kind), ..kind.clone() };
        let type_name = names.spelling(payload.name).type_name;
        // One Go type can be served under many kinds, but only a faulty name makes that a safe guess.
        let is_renamed = names.fault(payload.name).is_some();
        if type_name == list.kind || (is_renamed && operation.action() == Some("list") && type_name.ends_with("List")) {
            self.lose(payload, list);
            let item = payload.schema.at(&["properties", "items"]).and_then(|items| spec.element(items));
            if let Some(item) = item.filter(|item| names.spelling(item.name).type_name == kind.kind) {
                self.lose(item, kind.clone());
            }
        } else if type_name == kind.kind || (is_renamed && matches!(operation.action(), Some("get" | "put"))) {
            self.lose(payload, kind.clone());
        }
    }

    fn lose(&mut self, definition: &Definition<'d>, kind: GroupVersionKind) {
        let has_none = definition.schema.is_object() && definition.schema.get(KIND_EXTENSION).is_none();
        if has_none && !self.defined.contains(&kind) {
            self.bearers.entry(kind.clone()).or_insert(definition.name);
            self.lost.entry(definition.name).or_default().insert(kind);
        }
    }

    pub fn is_defined(&self, kind: &GroupVersionKind) -> bool {
        self.defined.contains(kind)
    }

    /// The definition that should carry `kind`, and does not.
    pub fn bearer(&self, kind: &GroupVersionKind) -> Option<&'d str> {
        self.bearers.get(kind).copied()
    }

    pub fn lost_by(&self, definition: &str) -> impl Iterator<Item = &GroupVersionKind> {
        self.lost.get(definition).into_iter().flatten()
    }

    /// A reference that cannot be followed, behind which `kind` may be defined.
    pub fn out_of_sight(&self, kind: &GroupVersionKind) -> Option<&'d str> {
        self.out_of_sight.get(kind).copied()
    }

    /// The kind of the resource that a connect operation hangs from: `Node` for `/nodes/{name}/proxy/{path}`.
    pub fn parent(&self, connect: &Operation) -> Option<&GroupVersionKind> {
        let up = |path: &'_ str| path.rfind('/').unwrap_or_default();
        let mut subresource = connect.path.trim_end_matches('/');
        while subresource.ends_with('}') {
            subresource = &subresource[..up(subresource)];
        }
        let item = Some(&subresource[..up(subresource)]).filter(|item| item.ends_with('}'))?;
        let index = self.resources.get(item).or_else(|| self.resources.get(&item[..up(item)]))?;
        Some(&self.operations[*index].kind).filter(|kind| self.is_defined(kind) || self.bearer(kind).is_some())
    }
}
