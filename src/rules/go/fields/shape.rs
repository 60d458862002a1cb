//! The differences between a struct's JSON and a set of published properties.

use std::collections::{BTreeMap, BTreeSet};

use super::{Job, Mapped};
use crate::diagnostic::{Fact, Gap};
use crate::generator::markers::is_opted_out;
use crate::generator::{InlineRule, Properties, past_pointers};
use crate::go_syntax::Property;
use crate::go_types::{Field, META_V1, Type, TypeName, Wire};

pub(super) enum Fault<'a> {
    /// The embed's fields are flat on the wire, and it is published as one property.
    Nested {
        property: String,
        embed: Field<'a>,
        flat: Vec<String>,
    },
    /// The field is one property on the wire, and its own fields are published in its place.
    Flattened {
        property: String,
        field: Field<'a>,
        inner: Vec<String>,
    },
    /// `path` leads from the struct's own field, through embeds, to the field on the wire.
    Missing {
        property: String,
        path: Vec<Field<'a>>,
    },
    Surplus {
        property: String,
        field: Option<Field<'a>>,
    },
}

impl Fault<'_> {
    pub fn property(&self) -> &str {
        self.key().1
    }

    /// Equal for the same fault in two schemas.
    pub fn key(&self) -> (u8, &str) {
        match self {
            Self::Nested { property, .. } => (0, property),
            Self::Flattened { property, .. } => (1, property),
            Self::Missing { property, .. } => (2, property),
            Self::Surplus { property, .. } => (3, property),
        }
    }
}

/// The properties of a schema.
pub(super) struct Published<'a> {
    pub names: BTreeSet<String>,
    /// The field behind each, where the generator was followed.
    sources: BTreeMap<String, Field<'a>>,
    /// Flattened fields whose own fields are not known.
    unknown: Vec<Field<'a>>,
    /// It was read from a map, so any property may come from a struct that is not on disk.
    is_from_map: bool,
}

impl Published<'_> {
    pub fn of_map(properties: &[Property]) -> Self {
        let names = properties.iter().map(|property| property.name.to_string()).collect();
        Self { names, sources: BTreeMap::new(), unknown: Vec::new(), is_from_map: true }
    }
}

pub(super) struct Generated<'a> {
    pub properties: Properties<'a>,
    pub published: Published<'a>,
}

pub(super) struct Shapes<'s, 'a> {
    owner: TypeName<'a>,
    fields: Vec<Field<'a>>,
    rule: InlineRule,
    mapped: Option<Mapped<'s, 'a>>,
    pub wire: Wire<'a>,
}

/// A name on the wire: its field, or the unread embed that it is borrowed for, and the embed that holds that.
type OnWire<'w, 'a> = BTreeMap<&'w str, (&'w Field<'a>, Option<usize>)>;

impl<'s, 'a> Shapes<'s, 'a> {
    pub fn new(job: &Job<'s, 'a>, fields: Vec<Field<'a>>) -> Fact<Self> {
        let owner = job.named.name();
        Ok(Self { wire: Wire::of(Some(owner), fields.clone())?, owner, fields, rule: job.rule, mapped: job.mapped })
    }

    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        self.wire.embeds.iter().filter_map(|embed| embed.gap.clone())
    }

    /// Whether a type that is not on disk is known to be a struct.
    fn is_struct(&self, name: TypeName<'a>) -> bool {
        name.is_object_meta() || self.mapped.is_some_and(|mapped| mapped.structs.contains(&name))
    }

    /// Whether a type that is not on disk is known to be written field by field.
    pub fn is_plain(&self, name: TypeName<'a>) -> bool {
        let entry = self.mapped.and_then(|mapped| mapped.map.entry_for(name));
        let has_properties =
            entry.and_then(|entry| entry.definition()?.properties.as_ref()).is_some_and(|all| !all.is_empty());
        has_properties
            || name.import_path.starts_with("k8s.io/api/")
            || (entry.is_none() && name.import_path != META_V1 && self.is_struct(name))
    }

    /// The properties of a struct that is not on disk, as its own entry in the map lists them.
    fn borrowed(&self, name: Option<TypeName<'a>>) -> Option<Vec<&'a str>> {
        let name = name?;
        let listed = self.mapped.and_then(|mapped| mapped.map.entry_for(name)?.definition()?.properties.as_ref());
        let listed = listed.map(|properties| properties.iter().map(|property| &*property.name).collect());
        listed.or_else(|| name.known_fields().map(Vec::from))
    }

    pub fn generated(&self, rule: InlineRule) -> Fact<Generated<'a>> {
        let properties = Properties::of(Some(self.owner), self.fields.clone(), rule)?;
        let mut sources: BTreeMap<_, _> = properties.written.iter().cloned().collect();
        let mut unknown = Vec::new();
        for (field, unread) in &properties.unknown {
            match self.borrowed(unread.name) {
                Some(names) => sources.extend(names.into_iter().map(|name| (name.to_owned(), field.clone()))),
                None => unknown.push(field.clone()),
            }
        }
        let published = Published { names: sources.keys().cloned().collect(), sources, unknown, is_from_map: false };
        Ok(Generated { properties, published })
    }

    fn on_wire(&self) -> OnWire<'_, 'a> {
        let unread = self.wire.embeds.iter().enumerate().filter(|(_, embed)| embed.gap.is_some());
        let borrowed = unread.flat_map(|(at, embed)| {
            self.borrowed(embed.type_name).into_iter().flatten().map(move |name| (name, (&embed.field, Some(at))))
        });
        borrowed.chain(self.wire.fields.iter().map(|each| (each.name.as_str(), (&each.field, each.parent)))).collect()
    }

    pub fn faults(&self, published: &Published<'a>) -> Vec<Fault<'a>> {
        let on_wire = self.on_wire();
        let mut surplus: BTreeSet<_> =
            published.names.iter().map(String::as_str).filter(|name| !on_wire.contains_key(name)).collect();
        let mut faults = Vec::new();
        // Some of what the map lists may come from fields that are not known.
        let mut is_open = false;

        // For each embed, the fault of the outermost nested one around it. Parents come before their children.
        let mut nested_in: Vec<Option<usize>> = Vec::new();
        for embed in &self.wire.embeds {
            let name = &*embed.field.decl.name;
            let mut fault = embed.parent.and_then(|parent| nested_in[parent]);
            if fault.is_none() && surplus.remove(name) {
                if embed.gap.is_none() || embed.type_name.is_some_and(|name| self.is_struct(name)) {
                    fault = Some(faults.len());
                    faults.push(Fault::Nested {
                        property: name.to_owned(),
                        embed: embed.field.clone(),
                        flat: Vec::new(),
                    });
                }
            } else {
                is_open |= fault.is_none() && embed.gap.is_some() && self.borrowed(embed.type_name).is_none();
            }
            nested_in.push(fault);
        }

        for (&name, &(field, parent)) in on_wire.iter().filter(|(name, _)| !published.names.contains(**name)) {
            let mut path: Vec<_> = self.wire.path(parent).map(|embed| embed.field.clone()).collect();
            path.reverse();
            if path.last().is_none_or(|last| !last.is(field)) {
                path.push(field.clone());
            }
            if let Some(Fault::Nested { flat, .. }) =
                parent.and_then(|parent| nested_in[parent]).map(|at| &mut faults[at])
            {
                flat.push(name.to_owned());
            } else if path.iter().any(is_opted_out) {
                continue;
            } else if let Some(inner) = self.flattened(field, published, &surplus, &mut is_open) {
                inner.iter().for_each(|name| _ = surplus.remove(name.as_str()));
                faults.push(Fault::Flattened { property: name.to_owned(), field: field.clone(), inner });
            } else {
                faults.push(Fault::Missing { property: name.to_owned(), path });
            }
        }

        if !(is_open && published.is_from_map) {
            let fault =
                |name: &str| Fault::Surplus { property: name.to_owned(), field: published.sources.get(name).cloned() };
            faults.extend(surplus.into_iter().map(fault));
        }
        faults
    }

    /// The properties that are published in place of `field`, if it is a struct and all of its own are there.
    fn flattened(
        &self,
        field: &Field<'a>,
        published: &Published,
        surplus: &BTreeSet<&str>,
        is_open: &mut bool,
    ) -> Option<Vec<String>> {
        let stand_in = |names: &Vec<String>| {
            names.iter().all(|name| published.names.contains(name))
                && names.iter().any(|name| surplus.contains(name.as_str()))
        };
        match past_pointers(&field.type_ref) {
            Ok((name, Type::Struct(fields))) => [self.rule, self.rule.other()].into_iter().find_map(|rule| {
                let inner = Properties::of(name, fields.clone(), rule).ok()?;
                let borrowed =
                    inner.unknown.iter().flat_map(|(_, unread)| self.borrowed(unread.name).into_iter().flatten());
                let names = borrowed.map(str::to_owned).chain(inner.written.into_iter().map(|(name, _)| name));
                Some(names.collect()).filter(stand_in)
            }),
            Ok(_) => None,
            Err(unread) => match self.borrowed(unread.name) {
                Some(names) => Some(names.into_iter().map(str::to_owned).collect()).filter(stand_in),
                None => {
                    let by_tag = published.unknown.iter().any(|each| each.is(field))
                        || (published.is_from_map && !surplus.is_empty() && InlineRule::ByOption.flattens(field));
                    *is_open |= by_tag;
                    by_tag.then(Vec::new)
                }
            },
        }
    }
}
