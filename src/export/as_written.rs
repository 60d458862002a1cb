//! Schemas that are true to what `encoding/json` writes.

use super::as_generated::{basic, object};
use super::comment::Doc;
use super::described::{Described, described};
use super::{Exporter, Made, Schema, defaults, refusal, scalar, schema, unions, validation};
use crate::generator::InlineRule;
use crate::go_syntax::MethodName;
use crate::go_types::{
    DeclaredMethod, Field, Hint, META_V1, Named, Promoted, Selection, Type, TypeName, TypeRef, Wire, WireField,
};
use crate::source::Location;
use crate::spec::Version;

/// They write whatever object they were given.
const RAW_OBJECTS: [TypeName; 2] = [
    TypeName { import_path: "k8s.io/apimachinery/pkg/runtime", name: "RawExtension" },
    TypeName { import_path: META_V1, name: "FieldsV1" },
];

fn anything() -> Schema {
    schema([("x-kubernetes-preserve-unknown-fields", true.into()), ("nullable", true.into())])
}

fn or_null(mut schema: Schema) -> Schema {
    schema.insert("nullable".to_owned(), true.into());
    schema
}

impl<'a> Exporter<'_, 'a> {
    pub(super) fn written_definition(&mut self, named: &Named<'a>) -> Made {
        let (doc, place) = (Doc::of_type(named), named.location());
        let mut definition = doc.description(&[]);
        definition.extend(self.written_contents(named, &place)?);
        definition.extend(doc.extensions());
        definition.extend(unions::extension(named, InlineRule::ByEmptyName)?);
        definition.extend(validation::keywords(&doc).map_err(|why| refusal(&place, &why))?);
        Ok(definition)
    }

    /// What a declared type is on the wire, without what its comment adds.
    fn written_contents(&mut self, named: &Named<'a>, place: &Location) -> Made {
        if let Some(schema) = self.by_methods(named, place)? {
            return Ok(schema);
        }
        // A type that holds itself and has no definition to refer to, such as `type Tree map[string]Tree`.
        if self.open.iter().filter(|open| **open == named.name()).count() > usize::from(!named.arguments.is_empty()) {
            return Ok(anything());
        }
        self.open.push(named.name());
        let contents = self.written_type(named.underlying()?, Some(named.name()), place);
        self.open.pop();
        let mut contents = contents?;
        contents.extend(self.enumeration_of(named)?.map(|found| ("enum".to_owned(), found.values.clone().into())));
        Ok(contents)
    }

    /// The schema of a type whose methods describe it or write it.
    fn by_methods(&mut self, named: &Named<'a>, place: &Location) -> Made<Option<Schema>> {
        match named.name() {
            TypeName::TIME => return Ok(Some(scalar("string", "date-time"))),
            TypeName { import_path: "encoding/json", name: "Number" } => return Ok(Some(scalar("number", ""))),
            name if RAW_OBJECTS.contains(&name) => {
                let mut open = schema([("type", "object".into()), ("additionalProperties", true.into())]);
                open.extend(anything());
                return Ok(Some(open));
            }
            _ => {}
        }
        let select = |method| named.select(method, &|_, _| Hint::None);
        let marshaller = select(MethodName::MarshalJson)?;
        let is_v3 = self.options.version != Version::Swagger2;
        if let Some(described) = described(named, is_v3)? {
            let schema = match described {
                // Swagger cannot say "one of these types", and to name just one would refuse the others.
                Described::Scalar { mut schema, has_alternatives: true } if !is_v3 => {
                    schema.shift_remove("type");
                    schema
                }
                Described::Scalar { schema, .. } | Described::Whole(schema) => schema,
            };
            let is_typed =
                ["type", "oneOf", "anyOf", "format", "properties"].iter().any(|keyword| schema.contains_key(*keyword));
            let writes_null = |method: DeclaredMethod| method.method.source.text.contains("null");
            return Ok(Some(match marshaller {
                _ if !is_typed => anything().into_iter().chain(schema).collect(),
                Selection::Declared(method) | Selection::Promoted(Promoted { method: Some(method), .. })
                    if writes_null(method) =>
                {
                    or_null(schema)
                }
                _ => schema,
            }));
        }
        Ok(match marshaller {
            Selection::Promoted(Promoted { owner, method: Some(method), .. }) => {
                let owner = Named::find(method.scope.package, owner.name)?;
                owner
                    .map(|owner| self.nested(place, |exporter| exporter.written_contents(&owner, place)))
                    .transpose()?
            }
            Selection::Declared(_) | Selection::Promoted(_) => Some(anything()),
            _ => writes_text(named)?.then(|| scalar("string", "")),
        })
    }

    fn written(&mut self, type_ref: &TypeRef<'a>, place: &Location) -> Made {
        let resolved = type_ref.resolve()?;
        self.nested(place, |exporter| exporter.written_type(resolved, None, place))
    }

    fn written_type(&mut self, resolved: Type<'a>, owner: Option<TypeName<'a>>, place: &Location) -> Made {
        let unwritable = || refusal(place, "encoding/json cannot write this field's type; tag it `json:\"-\"`");
        Ok(match resolved {
            Type::Named(named)
                if named.arguments.is_empty() && named.name() != TypeName::TIME && named.fields()?.is_some() =>
            {
                self.refer_to(named)
            }
            Type::Named(named) => self.written_contents(&named, place)?,
            Type::Basic("any" | "error") | Type::Interface(_) => anything(),
            // The generator's formats are too narrow for some of these, and `byte` means base64.
            Type::Basic("int") => scalar("integer", "int64"),
            Type::Basic("uint" | "uint64" | "uintptr") => scalar("integer", ""),
            Type::Basic("byte" | "int8" | "uint8" | "rune") => scalar("integer", "int32"),
            Type::Basic(name) => basic(name).ok_or_else(unwritable)?,
            Type::Pointer(target) => or_null(self.written(&target, place)?),
            Type::Slice(item) if is_byte(&item)? => or_null(scalar("string", "byte")),
            Type::Slice(item) => or_null(self.written_type(Type::Array(item), None, place)?),
            Type::Array(item) => schema([("type", "array".into()), ("items", self.written(&item, place)?.into())]),
            Type::Map(key, value) if is_key(&key)? => or_null(schema([
                ("type", "object".into()),
                ("additionalProperties", self.written(&value, place)?.into()),
            ])),
            Type::Struct(fields) => self.written_object(owner, fields)?,
            Type::Map(..) | Type::Function | Type::Channel => return Err(unwritable()),
        })
    }

    fn written_object(&mut self, owner: Option<TypeName<'a>>, fields: Vec<Field<'a>>) -> Made {
        let wire = Wire::of(owner, fields)?;
        if let Some(gap) = wire.embeds.iter().find_map(|embed| embed.gap.clone()) {
            return Err(gap.into());
        }
        let (mut properties, mut required) = (Schema::new(), Vec::new());
        for each in &wire.fields {
            let doc = Doc::of_field(&each.field);
            let has = |option| each.tag.options().any(|given| given == option);
            let is_struct = matches!(each.field.type_ref.resolve()?.underlying()?, Type::Struct(_));
            let may_be_left_out = has("omitzero")
                || (has("omitempty") && !is_struct)
                || wire.path(each.parent).any(|embed| embed.is_pointer);
            if !may_be_left_out && (doc.has("required") || !(doc.has("optional") || has("omitempty"))) {
                required.push(each.name.clone());
            }
            properties.insert(
                each.name.clone(),
                self.written_property(each, &doc, has("omitempty") || has("omitzero"))?.into(),
            );
        }
        Ok(object(properties, required))
    }

    fn written_property(
        &mut self,
        WireField { field, tag, .. }: &WireField<'a>,
        doc: &Doc<'a>,
        omits_nil: bool,
    ) -> Made {
        let place = field.location();
        let mut property = doc.description(self.enumeration(&field.type_ref)?.map_or(&[], |found| &found.description));
        let (target, is_pointer) = field.type_ref.resolve_embedded();
        let target = target?;
        let by_itself = matches!(&target, Type::Named(named) if named.marshals_itself(&|_| false)?);
        let is_scalar = matches!(target.clone().underlying()?, Type::Basic(name) if !matches!(name, "any" | "error"));
        if is_scalar && !by_itself && tag.options().any(|option| option == "string") {
            property.extend(if is_pointer && !omits_nil {
                or_null(scalar("string", ""))
            } else {
                scalar("string", "")
            });
        } else {
            // A nil is left out, but what a pointer leads to can still be one.
            let is_nil_itself =
                !is_pointer && !by_itself && matches!(target.clone().underlying()?, Type::Slice(_) | Type::Map(..));
            let mut value = self.nested(&place, |exporter| exporter.written_type(target, None, &place))?;
            if is_pointer && !omits_nil {
                value = or_null(value);
            } else if is_nil_itself && omits_nil {
                value.shift_remove("nullable");
            }
            property.extend(value);
            property
                .extend(defaults::declared(doc, &field.type_ref, &place)?.map(|value| ("default".to_owned(), value)));
            property.extend(validation::keywords(doc).map_err(|why| refusal(&place, &why))?);
        }
        property.extend(doc.extensions());
        Ok(property)
    }
}

fn writes_text(named: &Named) -> Made<bool> {
    Ok(matches!(
        named.select(MethodName::MarshalText, &|_, _| Hint::None)?,
        Selection::Declared(_) | Selection::Promoted(_)
    ))
}

/// A slice of these is written as base64.
fn is_byte(item: &TypeRef) -> Made<bool> {
    let item = item.resolve()?;
    let is_small = matches!(item.clone().underlying()?, Type::Basic("byte" | "uint8"));
    Ok(is_small && !matches!(item, Type::Named(named) if named.marshals_itself(&|_| false)?))
}

fn is_key(key: &TypeRef) -> Made<bool> {
    let key = key.resolve()?;
    let is_plain = matches!(key.clone().underlying()?, Type::Basic(name) if name.contains("int") || matches!(name, "string" | "byte" | "rune"));
    Ok(is_plain || matches!(key, Type::Named(named) if writes_text(&named)?))
}
