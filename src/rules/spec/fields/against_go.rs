//! A definition held against what `encoding/json` writes for a Go type.

use foldhash::HashSet;
use indexmap::IndexMap;

use super::{Comparison, Difference, Fault, wrapped};
use crate::diagnostic::Fact;
use crate::document::{Member, Node, Span};
use crate::generator::markers::is_opted_out;
use crate::generator::{describes_itself, past_pointers};
use crate::go_types::{Embed, Field, Named, Type, Wire, sketch};
use crate::spec::{Definition, Shape, Spec, Spelling, sole_reference};

/// A definition that a property refers to, and the type of that property's field.
pub(super) type Link<'d, 'a> = (&'d str, Fact<Named<'a>>);

#[derive(Default)]
pub(super) struct Judged<'d, 'a> {
    pub comparison: Comparison,
    pub links: Vec<Link<'d, 'a>>,
    /// The type's fields do not decide its JSON.
    pub is_opaque: bool,
}

pub(super) fn judge<'d, 'a>(spec: &Spec<'d>, definition: &Definition<'d>, named: &Named<'a>) -> Fact<Judged<'d, 'a>> {
    let marshals_itself = named.marshals_itself(&|embedded| embedded.import_path.starts_with("k8s.io/api/"));
    // protojson, not encoding/json, writes the types that protoc made.
    let is_protobuf = named.scope.file.path.to_string_lossy().ends_with(".pb.go");
    let fields = match named.fields()? {
        Some(fields) if marshals_itself != Ok(true) && !is_protobuf && !describes_itself(named)? => fields,
        _ => return Ok(Judged { is_opaque: true, ..Judged::default() }),
    };
    let wire = Wire::of(Some(named.name()), fields)?;
    let shape = spec.shape(definition);
    let mut judge = Judge::new(spec, shape, &wire);
    judge.find_wrappers();
    judge.find_missing(definition.name_span);
    judge.find_surplus(named);
    let mut judged = judge.judged;
    if let Err(gap) = marshals_itself {
        // Whatever an unread embed's method would write, it is no wrapper.
        judged.comparison.differences.retain(|each| each.fault == Fault::Nested);
        judged.comparison.gaps.push(gap);
    }
    Ok(judged)
}

struct Judge<'j, 'd, 'a> {
    spec: &'j Spec<'d>,
    shape: &'j Shape<'d>,
    wire: &'j Wire<'a>,
    /// What is on the wire and not published, with its field and the embed that holds that.
    missing: IndexMap<&'j str, (&'j Field<'a>, Option<usize>)>,
    /// What is published and not on the wire.
    surplus: IndexMap<&'d str, &'d Member<'d>>,
    /// The embeds whose fields are not known, and may be among the surplus.
    unread: Vec<usize>,
    judged: Judged<'d, 'a>,
}

impl<'j, 'd, 'a> Judge<'j, 'd, 'a> {
    fn new(spec: &'j Spec<'d>, shape: &'j Shape<'d>, wire: &'j Wire<'a>) -> Self {
        let mut on_wire: IndexMap<_, _> =
            wire.fields.iter().map(|each| (&*each.name, (&each.field, each.parent))).collect();
        let mut unread = Vec::new();
        for (at, embed) in wire.embeds.iter().enumerate().filter(|(_, embed)| embed.gap.is_some()) {
            match embed.type_name.and_then(|name| name.known_fields()) {
                Some(names) => on_wire.extend(names.map(|name| (name, (&embed.field, Some(at))))),
                None => unread.push(at),
            }
        }
        let mut judged = Judged::default();
        let mut surplus = IndexMap::new();
        for (&name, &member) in &shape.properties {
            match on_wire.get(name) {
                Some((field, _)) => {
                    judged.comparison.shared += 1;
                    judged.links.extend(link(spec, member, field));
                }
                None => drop(surplus.insert(name, member)),
            }
        }
        on_wire.retain(|name, _| !shape.has(name));
        Self { spec, shape, wire, missing: on_wire, surplus, unread, judged }
    }

    fn differ(&mut self, fault: Fault, property: &str, span: Span, field: &Field, proof: String) {
        let difference = Difference { fault, property: property.to_owned(), span, proof: (field.location(), proof) };
        self.judged.comparison.differences.push(difference);
    }

    fn find_wrappers(&mut self) {
        let wire = self.wire;
        for (at, embed) in wire.embeds.iter().enumerate() {
            if self.surplus.is_empty() {
                return;
            }
            let is_inside = |parent| wire.path(parent).any(|outer| std::ptr::eq(outer, embed));
            let flat: Vec<_> =
                self.missing.iter().filter(|(_, (_, parent))| is_inside(*parent)).map(|(name, _)| *name).collect();
            let hidden: HashSet<_> = flat.iter().copied().collect();
            let is_unread = self.unread.contains(&at);
            let is_wrapper = |member: &Member<'d>, schema| {
                if is_unread {
                    return self.wraps_unread(embed, schema);
                }
                let is_namesake = member.key.eq_ignore_ascii_case(&embed.field.decl.name);
                let is_spent = flat.is_empty() && wire.fields.iter().any(|each| is_inside(each.parent));
                !is_spent && (is_namesake || wrapped(self.spec, schema, |name| hidden.contains(name)).is_some())
            };
            let Some(&member) = self.surplus.values().find(|member| is_wrapper(member, &member.value)) else {
                continue;
            };
            self.surplus.shift_remove(&*member.key);
            self.missing.retain(|name, _| !hidden.contains(name));
            self.unread.retain(|&inner| !is_inside(Some(inner)));
            self.judged.comparison.shared += flat.len().max(1);
            self.judged.links.extend(link(self.spec, member, &embed.field));
            let proof =
                format!("on the wire {}, in the schema {{\"{}\": {}}}", sketch(&flat), member.key, sketch(&flat));
            self.differ(Fault::Nested, &member.key, member.key_span, &embed.field, proof);
        }
    }

    /// An unread struct may have a field of any name, but hardly one of its own type.
    fn wraps_unread(&self, embed: &Embed, schema: &'d Node<'d>) -> bool {
        let names_it = sole_reference(schema).is_some_and(|reference| {
            let name = reference.rsplit('/').next().unwrap_or_default();
            Spelling::of(name).type_name == &*embed.field.decl.name
        });
        let contents = self.spec.contents(schema);
        let is_struct = match self.spec.target(schema) {
            Some(_) => contents.properties.keys().any(|name| !self.shape.has(name)),
            None => embed.field.tag("json").is_some_and(|tag| tag.contains(",inline")),
        };
        names_it && is_struct
    }

    fn find_missing(&mut self, definition: Span) {
        for (name, (field, parent)) in std::mem::take(&mut self.missing) {
            if self.shape.is_open
                || is_opted_out(field)
                || self.wire.path(parent).any(|embed| is_opted_out(&embed.field))
            {
                continue;
            }
            let inner = if self.surplus.is_empty() { Vec::new() } else { inner_names(field) };
            let spilled: Vec<_> = inner.iter().filter(|name| self.surplus.contains_key(name.as_str())).collect();
            if 2 * spilled.len() > inner.len() {
                let span = self.surplus[spilled[0].as_str()].key_span;
                self.surplus.retain(|name, _| !inner.iter().any(|each| each == name));
                self.judged.comparison.shared += spilled.len();
                let proof = format!("on the wire {{\"{name}\": {}}}, in the schema {}", sketch(&inner), sketch(&inner));
                self.differ(Fault::Flattened, name, span, field, proof);
            } else {
                // A document made from protobuf lacks these two in every kind.
                self.judged.comparison.unshared += usize::from(!matches!(name, "kind" | "apiVersion"));
                self.differ(Fault::Missing, name, definition, field, "the field".to_owned());
            }
        }
    }

    fn find_surplus(&mut self, named: &Named) {
        let comparison = &mut self.judged.comparison;
        if !self.unread.is_empty() {
            return comparison.gaps.extend(self.unread.iter().filter_map(|&at| self.wire.embeds[at].gap.clone()));
        }
        comparison.unshared += self.surplus.len();
        comparison.differences.extend(self.surplus.iter().map(|(&name, member)| Difference {
            fault: Fault::Surplus,
            property: name.to_owned(),
            span: member.key_span,
            proof: (named.location(), format!("{} has no such field", named.decl.name)),
        }));
    }
}

/// What a struct field holds on the wire.
fn inner_names(field: &Field) -> Vec<String> {
    let Ok((name, Type::Struct(fields))) = past_pointers(&field.type_ref) else { return Vec::new() };
    Wire::of(name, fields).map(|wire| wire.fields.into_iter().map(|each| each.name).collect()).unwrap_or_default()
}

fn link<'d, 'a>(spec: &Spec<'d>, property: &'d Member<'d>, field: &Field<'a>) -> Option<Link<'d, 'a>> {
    let target = spec.element(&property.value).filter(|target| !spec.shape(target).properties.is_empty())?;
    Some((target.name, field.type_ref.element().transpose()?))
}
