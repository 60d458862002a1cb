//! The fields that `encoding/json` writes for a struct.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::methods::{Hint, Selection};
use super::types::{Field, Named, Type, TypeName, endless};
use crate::diagnostic::{Fact, Gap};
use crate::go_syntax::MethodName;
use crate::source::MAX_DEPTH;

/// A field's `json` tag, cut at its commas.
#[derive(Clone, Debug, Default)]
pub(crate) struct JsonTag {
    /// `None` if the field has no such tag.
    pub text: Option<String>,
}

impl JsonTag {
    pub fn of(field: &Field) -> Self {
        Self { text: field.tag("json").map(Into::into) }
    }

    pub fn name(&self) -> &str {
        self.text.as_deref().and_then(|text| text.split(',').next()).unwrap_or_default()
    }

    pub fn options(&self) -> impl Iterator<Item = &str> {
        self.text.as_deref().unwrap_or_default().split(',').skip(1)
    }

    /// The name, unless it holds a character for which `encoding/json` ignores it.
    fn wire_name(&self) -> Option<&str> {
        // Rust's `is_alphanumeric` takes more than Go does, such as `²`.
        static LETTER_OR_DIGIT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\p{L}\p{Nd}]").expect("it is valid"));
        let allowed = |c: char| {
            c.is_ascii_alphanumeric()
                || "!#$%&()*+-./:;<=>?@[]^_{|}~ ".contains(c)
                || (!c.is_ascii() && LETTER_OR_DIGIT.is_match(c.encode_utf8(&mut [0; 4])))
        };
        Some(self.name()).filter(|name| !name.is_empty() && name.chars().all(allowed))
    }
}

#[derive(Clone)]
pub(crate) struct WireField<'a> {
    pub name: String,
    pub field: Field<'a>,
    pub tag: JsonTag,
    /// The index of the embed that it is promoted from.
    pub parent: Option<usize>,
}

/// An embedded struct whose fields are written among its parent's.
pub(crate) struct Embed<'a> {
    pub field: Field<'a>,
    pub type_name: Option<TypeName<'a>>,
    pub is_pointer: bool,
    pub parent: Option<usize>,
    /// Its type could not be read: its fields are missing here, and it may be no struct at all.
    pub gap: Option<Gap>,
}

#[derive(Default)]
pub(crate) struct Wire<'a> {
    /// In the order written.
    pub fields: Vec<WireField<'a>>,
    /// Fields that lose their name to another, or that cancel each other out.
    pub hidden: Vec<WireField<'a>>,
    pub embeds: Vec<Embed<'a>>,
}

struct Candidate<'a> {
    wire: WireField<'a>,
    /// The field's index at each depth.
    order: Vec<usize>,
}

impl Candidate<'_> {
    /// The lowest wins, if it is alone: the shallowest, then the tagged.
    fn rank(&self) -> (usize, bool) {
        (self.order.len(), self.wire.tag.wire_name().is_none())
    }
}

/// A struct whose fields are yet to be listed.
struct Pending<'a> {
    type_name: Option<TypeName<'a>>,
    fields: Vec<Field<'a>>,
    embed: Option<usize>,
    order: Vec<usize>,
}

impl<'a> Wire<'a> {
    /// The shape of a struct with these fields. `owner` is its name, if it has one.
    pub fn of(owner: Option<TypeName<'a>>, fields: Vec<Field<'a>>) -> Fact<Self> {
        let mut wire = Self::default();
        let mut candidates = Vec::new();
        let mut visited = HashSet::default();
        let mut level = vec![Pending { type_name: owner, fields, embed: None, order: Vec::new() }];
        while !level.is_empty() {
            let mut counts = HashMap::<_, usize>::default();
            level.iter().filter_map(|pending| pending.type_name).for_each(|name| *counts.entry(name).or_default() += 1);
            let mut next = Vec::new();
            for pending in level {
                if pending.type_name.is_none_or(|name| visited.insert(name)) {
                    // A struct embedded twice at one depth is listed twice, so that its fields cancel out.
                    let copies = pending.type_name.map_or(1, |name| counts[&name].min(2));
                    wire.list(pending, copies, &mut candidates, &mut next)?;
                }
            }
            level = next;
        }

        candidates.sort_by(|a, b| (&a.wire.name, a.rank()).cmp(&(&b.wire.name, b.rank())));
        let verdicts = candidates.chunk_by(|a, b| a.wire.name == b.wire.name).flat_map(|rivals| {
            let is_alone = rivals.get(1).is_none_or(|second| second.rank() != rivals[0].rank());
            (0..rivals.len()).map(move |at| at == 0 && is_alone)
        });
        let verdicts: Vec<_> = verdicts.collect();
        let mut judged: Vec<_> = candidates.into_iter().zip(verdicts).collect();
        judged.sort_by(|(a, _), (b, _)| a.order.cmp(&b.order));
        for (candidate, wins) in judged {
            if wins { &mut wire.fields } else { &mut wire.hidden }.push(candidate.wire);
        }
        Ok(wire)
    }

    fn list(
        &mut self,
        pending: Pending<'a>,
        copies: usize,
        candidates: &mut Vec<Candidate<'a>>,
        next: &mut Vec<Pending<'a>>,
    ) -> Fact<()> {
        let parent = pending.embed;
        for (index, field) in pending.fields.into_iter().enumerate() {
            let tag = JsonTag::of(&field);
            if tag.text.as_deref() == Some("-") || !(field.decl.embedded || field.is_exported()) {
                continue;
            }
            let order = [&pending.order[..], &[index]].concat();
            if order.len() > MAX_DEPTH {
                return Err(endless(field.location()));
            }
            if field.decl.embedded && (tag.wire_name().is_none() || !field.is_exported()) {
                let (resolved, is_pointer) = field.type_ref.resolve_embedded();
                let type_name = resolved.as_ref().map_or_else(|unknown| unknown.name, Type::name);
                let mut embed =
                    |gap| self.embeds.push(Embed { field: field.clone(), type_name, is_pointer, parent, gap });
                match resolved.and_then(Type::underlying) {
                    Ok(Type::Struct(fields)) if tag.wire_name().is_none() => {
                        embed(None);
                        next.push(Pending { type_name, fields, embed: Some(self.embeds.len() - 1), order });
                        continue;
                    }
                    Ok(Type::Struct(_)) => {}
                    Ok(_) if field.is_exported() => {}
                    Ok(_) => continue,
                    Err(unknown) if tag.wire_name().is_some() => return Err(unknown.gap),
                    Err(unknown) => {
                        embed(Some(unknown.gap));
                        continue;
                    }
                }
            }
            let wire = WireField { name: tag.wire_name().unwrap_or(&field.decl.name).to_owned(), field, tag, parent };
            candidates
                .extend(std::iter::repeat_n((wire, order), copies).map(|(wire, order)| Candidate { wire, order }));
        }
        Ok(())
    }

    /// The embed with this index and those that hold it, innermost first.
    pub fn path(&self, embed: Option<usize>) -> impl Iterator<Item = &Embed<'a>> {
        std::iter::successors(embed.map(|at| &self.embeds[at]), |embed| embed.parent.map(|at| &self.embeds[at]))
    }
}

impl<'a> Named<'a> {
    /// Whether a `MarshalJSON` or `MarshalText` method, its own or promoted, writes it in place of its fields.
    ///
    /// `is_plain` vouches for embedded types that cannot be read.
    pub fn marshals_itself(&self, is_plain: &dyn Fn(TypeName<'a>) -> bool) -> Fact<bool> {
        let hint =
            |name: TypeName<'a>, _| if name.is_object_meta() || is_plain(name) { Hint::Lacks } else { Hint::None };
        let has =
            |method| Fact::Ok(matches!(self.select(method, &hint)?, Selection::Declared(_) | Selection::Promoted(_)));
        Ok(has(MethodName::MarshalJson)? || has(MethodName::MarshalText)?)
    }
}
