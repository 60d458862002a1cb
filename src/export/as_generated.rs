//! Schemas as openapi-gen writes them, faults included.

use foldhash::HashSet;

use super::comment::Doc;
use super::described::{Described, described};
use super::{Exporter, Made, Schema, defaults, refusal, scalar, schema, unions, validation};
use crate::diagnostic::Failure;
use crate::generator::{Pins, Properties};
use crate::go_types::{Field, JsonTag, Named, Type, TypeName, TypeRef};
use crate::source::{Location, MAX_DEPTH};
use crate::spec::Version;

fn fails(place: &Location, why: &str) -> Failure {
    refusal(
        place,
        &format!("the pinned openapi-gen gives no schema for this: {why}; without --upstream it may have one"),
    )
}

impl<'a> Exporter<'_, 'a> {
    pub(super) fn generated_definition(&mut self, named: &Named<'a>, pins: &Pins) -> Made {
        let place = named.location();
        let Some(fields) = named.fields()? else { return Err(fails(&place, "it defines only structs")) };
        if !named.parameters()?.is_empty() || (!named.is_exported() && pins.generates_method_keys()) {
            return Err(fails(&place, "it defines no generic type, and no unexported one"));
        }
        let doc = Doc::of_type(named);
        let mut definition = doc.description(&[]);
        match described(named, self.options.version != Version::Swagger2)? {
            Some(Described::Whole(whole)) => return Ok(whole),
            Some(Described::Scalar { schema, .. }) => definition.extend(schema),
            None => definition.extend(self.generated_object(named, fields, pins)?),
        }
        definition.extend(doc.extensions());
        definition.extend(unions::extension(named, pins.inline_rule())?);
        definition.extend(validation::keywords(&doc).map_err(|why| refusal(&place, &why))?);
        Ok(definition)
    }

    fn generated_object(&mut self, named: &Named<'a>, fields: Vec<Field<'a>>, pins: &Pins) -> Made {
        let found = Properties::of(Some(named.name()), fields, pins.inline_rule())?;
        if let Some((_, unknown)) = found.unknown.into_iter().next() {
            return Err(unknown.into());
        }
        if let Some(field) = found.endless {
            return Err(fails(&field.location(), "the struct is inlined into itself"));
        }
        let (mut properties, mut required, mut seen) = (Schema::new(), Vec::new(), HashSet::default());
        for (name, field) in &found.written {
            let (doc, tag) = (Doc::of_field(field), JsonTag::of(field));
            if !seen.insert(name) {
                return Err(fails(&field.location(), &format!("two fields claim the name \"{name}\"")));
            }
            if doc.has("optional") && doc.has("required") {
                return Err(fails(&field.location(), "the field is both `+optional` and `+required`"));
            }
            let omits_empty = pins.omits_empty(&tag);
            required.extend((doc.has("required") || !(doc.has("optional") || omits_empty)).then(|| name.clone()));
            properties.insert(name.clone(), self.generated_property(field, &doc, omits_empty, pins)?.into());
        }
        Ok(object(properties, required))
    }

    fn generated_property(&mut self, field: &Field<'a>, doc: &Doc<'a>, omits_empty: bool, pins: &Pins) -> Made {
        let place = field.location();
        for key in ["patchMergeKey", "patchStrategy"] {
            if doc.values(key).concat() != field.tag(key).unwrap_or_default() {
                return Err(fails(&place, &format!("`+{key}` and the struct tag of that name differ")));
            }
        }
        let mut property = doc.description(self.enumeration(&field.type_ref)?.map_or(&[], |found| &found.description));
        let mut keywords = validation::keywords(doc).map_err(|why| refusal(&place, &why))?;
        if JsonTag::of(field).options().next() == Some("string") {
            property.extend(scalar("string", ""));
            keywords.retain(|keyword, _| keyword.starts_with("x-"));
        } else {
            property.extend(self.generated_type(&field.type_ref, &place, pins, false)?);
            property.extend(default(doc, &field.type_ref, omits_empty, &place)?);
        }
        property.extend(doc.extensions());
        property.extend(keywords);
        Ok(property)
    }

    fn generated_type(&mut self, type_ref: &TypeRef<'a>, place: &Location, pins: &Pins, is_element: bool) -> Made {
        let mut target = type_ref.resolve()?;
        let mut underlying = target.clone().underlying()?;
        for _ in 0..MAX_DEPTH {
            let Type::Pointer(inner) = &underlying else { break };
            target = inner.resolve()?;
            underlying = target.clone().underlying()?;
        }
        let mut element = |inner: &TypeRef<'a>| {
            let mut schema = self.nested(place, |exporter| exporter.generated_type(inner, place, pins, true))?;
            if pins.gives_elements_defaults() {
                schema.extend(default(&Doc::default(), inner, false, place)?);
            }
            Made::Ok(schema.into())
        };
        Ok(match (underlying, target) {
            (_, named) if named.name() == Some(TypeName::TIME) => scalar("string", "date-time"),
            (Type::Interface([]), Type::Interface(_)) => scalar("object", ""),
            (Type::Interface(_) | Type::Basic("any" | "error"), _) if !is_element && pins.generates_method_keys() => {
                Schema::new()
            }
            (Type::Basic(name), _) if basic(name).is_some() => {
                let mut schema = basic(name).unwrap_or_default();
                schema
                    .extend(self.enumeration(type_ref)?.map(|found| ("enum".to_owned(), found.values.clone().into())));
                schema
            }
            (Type::Slice(item), _) if matches!(item.resolve()?, Type::Basic("byte")) => scalar("string", "byte"),
            (Type::Slice(item) | Type::Array(item), _) => {
                schema([("type", "array".into()), ("items", element(&item)?)])
            }
            (Type::Map(key, value), _) if matches!(key.resolve()?.underlying()?, Type::Basic("string")) => {
                schema([("type", "object".into()), ("additionalProperties", element(&value)?)])
            }
            (Type::Struct(_), Type::Named(named)) => self.refer_to(named),
            _ => return Err(fails(place, "it does not support this field's type")),
        })
    }
}

pub(super) fn object(properties: Schema, required: Vec<String>) -> Schema {
    let mut object = scalar("object", "");
    object.extend((!required.is_empty()).then(|| ("required".to_owned(), required.into())));
    object.extend((!properties.is_empty()).then(|| ("properties".to_owned(), properties.into())));
    object
}

pub(super) fn basic(name: &str) -> Option<Schema> {
    Some(match name {
        "string" => scalar("string", ""),
        "bool" => scalar("boolean", ""),
        "float32" => scalar("number", "float"),
        "float64" => scalar("number", "double"),
        "byte" | "int8" | "uint8" => scalar("integer", "byte"),
        "int" | "uint" | "int16" | "uint16" | "int32" => scalar("integer", "int32"),
        "uint32" | "int64" | "uint64" => scalar("integer", "int64"),
        _ => return None,
    })
}

fn default<'a>(doc: &Doc<'a>, type_ref: &TypeRef<'a>, omits_empty: bool, place: &Location) -> Made {
    let (declared, enforced) = (defaults::declared(doc, type_ref, place)?, defaults::enforced(type_ref, omits_empty)?);
    // The generator sees no value in a reference to a constant, so the zero value wins unopposed.
    let is_reference = doc.values("default").iter().any(|value| value.starts_with("ref("));
    if let Some((declared, enforced)) = declared.as_ref().zip(enforced.as_ref())
        && declared != enforced
        && !is_reference
    {
        return Err(fails(place, &format!("without `omitempty` or a pointer, the default must be {enforced}")));
    }
    Ok(enforced.or(declared).map(|value| ("default".to_owned(), value)).into_iter().collect())
}
