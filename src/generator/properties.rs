//! The properties that the generator writes for a struct. Its rule is not that of `encoding/json`.

use foldhash::HashMap;

use super::markers::is_opted_out;
use super::versions::InlineRule;
use crate::diagnostic::{Fact, Gap};
use crate::go_syntax::MethodName;
use crate::go_types::{Field, JsonTag, Named, Type, TypeName, TypeRef, Unknown};
use crate::source::MAX_DEPTH;

/// Whether the type's own methods give its schema, so that its fields play no part.
pub(crate) fn describes_itself(named: &Named) -> Fact<bool> {
    let has = |name| Fact::Ok(named.declared_method(name)?.is_some());
    Ok(has(MethodName::Definition)?
        || has(MethodName::V3Definition)?
        || (has(MethodName::SchemaType)? && has(MethodName::SchemaFormat)?))
}

impl InlineRule {
    pub fn flattens(self, field: &Field) -> bool {
        let tag = JsonTag::of(field);
        match self {
            Self::ByOption => tag.options().next() == Some("inline"),
            Self::ByEmptyName => field.decl.embedded && tag.text.is_some() && tag.name().is_empty(),
        }
    }
}

/// The name of a field that is not flattened; `None` if the generator drops it.
pub(crate) fn property_name(field: &Field) -> Option<String> {
    let tag = JsonTag::of(field);
    let name = if tag.text.as_deref().is_none_or(str::is_empty) { &field.decl.name } else { tag.name() };
    (!matches!(name, "" | "-")).then(|| name.to_owned())
}

#[derive(Default)]
pub(crate) struct Properties<'a> {
    /// In the order written. The generator settles no conflict, so a name can repeat.
    pub written: Vec<(String, Field<'a>)>,
    /// Flattened fields whose type could not be read.
    pub unknown: Vec<(Field<'a>, Unknown<'a>)>,
    /// A struct is flattened into itself here, and the generator overflows its stack.
    pub endless: Option<Field<'a>>,
    visits: HashMap<TypeName<'a>, usize>,
    open: Vec<Option<TypeName<'a>>>,
}

impl<'a> Properties<'a> {
    /// For a struct with these fields. `owner` is its name, if it has one.
    pub fn of(owner: Option<TypeName<'a>>, fields: Vec<Field<'a>>, rule: InlineRule) -> Fact<Self> {
        let mut properties = Self { open: vec![owner], ..Self::default() };
        properties.add(fields, rule)?;
        Ok(properties)
    }

    fn add(&mut self, fields: Vec<Field<'a>>, rule: InlineRule) -> Fact<()> {
        for field in fields.into_iter().filter(|field| !is_opted_out(field)) {
            if rule.flattens(&field) {
                self.flatten(field, rule)?;
                continue;
            }
            self.written.extend(property_name(&field).map(|name| (name, field)));
        }
        Ok(())
    }

    fn flatten(&mut self, field: Field<'a>, rule: InlineRule) -> Fact<()> {
        let (type_name, fields) = match past_pointers(&field.type_ref) {
            Ok((type_name, Type::Struct(fields))) => (type_name, fields),
            Ok(_) => return Ok(()),
            Err(unknown) => {
                self.unknown.push((field, unknown));
                return Ok(());
            }
        };
        if let Some(name) = type_name {
            if self.open.contains(&type_name) {
                self.endless.get_or_insert(field);
                return Ok(());
            }
            // Twice shows every repeated name; more could take exponential time.
            if *self.visits.entry(name).and_modify(|visits| *visits += 1).or_insert(1) > 2 {
                return Ok(());
            }
        }
        if self.open.len() > MAX_DEPTH {
            return Err(Gap::new(
                field.location(),
                "",
                format!("embeds structs deeper than the limit of {MAX_DEPTH} levels"),
            ));
        }
        self.open.push(type_name);
        self.add(fields, rule)?;
        self.open.pop();
        Ok(())
    }
}

/// The underlying type behind any pointers, and the name that it was last given.
pub(crate) fn past_pointers<'a>(type_ref: &TypeRef<'a>) -> Result<(Option<TypeName<'a>>, Type<'a>), Unknown<'a>> {
    let mut at = type_ref.resolve()?;
    for _ in 0..MAX_DEPTH {
        let name = at.name();
        match at.underlying().map_err(|unknown| Unknown { name, ..unknown })? {
            Type::Pointer(target) => at = target.resolve()?,
            other => return Ok((name, other)),
        }
    }
    // `type P *P` leads to nothing that has a schema.
    Ok((None, Type::Function))
}

/// Enough of a property's schema to tell that its field has changed type.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Outline<'a> {
    /// `None` for a reference, and for whatever generators have not always agreed on.
    pub json_type: Option<&'static str>,
    /// The struct that it refers to, itself or by its items or values.
    pub target: Option<TypeName<'a>>,
    /// It is a scalar, or its items or values are.
    pub ends_in_scalar: bool,
}

impl<'a> Outline<'a> {
    pub fn of(field: &Field<'a>) -> Fact<Self> {
        if JsonTag::of(field).options().next() == Some("string") {
            return Ok(Self::scalar("string"));
        }
        Self::of_type(&field.type_ref, 0)
    }

    fn scalar(json_type: &'static str) -> Self {
        Self { json_type: Some(json_type), target: None, ends_in_scalar: true }
    }

    fn of_type(type_ref: &TypeRef<'a>, depth: usize) -> Fact<Self> {
        let holding = |json_type, inner| Ok(Self { json_type: Some(json_type), ..Self::of_type(inner, depth + 1)? });
        match &past_pointers(type_ref)? {
            _ if depth > MAX_DEPTH => Ok(Self::default()),
            (Some(TypeName::TIME), _) => Ok(Self::scalar("string")),
            (target, Type::Struct(_)) => Ok(Self { target: *target, ..Self::default() }),
            (_, Type::Basic("string")) => Ok(Self::scalar("string")),
            (_, Type::Basic("bool")) => Ok(Self::scalar("boolean")),
            (_, Type::Basic("float32" | "float64")) => Ok(Self::scalar("number")),
            (_, Type::Basic(name)) if name.contains("int") => Ok(Self::scalar("integer")),
            // Whether bytes make a string has changed with their spelling and with the generator.
            (_, Type::Slice(item)) if matches!(item.resolve(), Ok(Type::Basic("byte" | "uint8"))) => {
                Ok(Self::default())
            }
            (_, Type::Slice(item) | Type::Array(item)) => holding("array", item),
            (_, Type::Map(_, value)) => holding("object", value),
            _ => Ok(Self::default()),
        }
    }
}
