//! Gives every field a type, or marks it free-form, so that the server neither refuses the schema nor prunes data.

use serde_json::Value as Json;

use super::schema::{BOTH_TYPES, Part, Schema, Types};
use super::{bounds, checks, merge, spelling};
use crate::crd::keyword::{EMBEDDED, INT_OR_STRING, LIST_TYPE, PRESERVE, RESOURCE_FIELDS};

pub(super) struct Shaper {
    /// The input is a CRD, where a schema that says nothing of an object's fields has them pruned.
    pub from_crd: bool,
}

impl Shaper {
    /// `root` must allow objects.
    pub fn root(&self, root: &mut Schema) {
        if root.types().is_some_and(|types| types.0.len() > 1) {
            root.edit("type", "a resource is always an object; dropped the other types");
        }
        if root.is("nullable") {
            root.drop_word("nullable", "a resource is never null");
        }
        root.set_types(&Types::of(["object"]));
        self.shape(root, true);
    }

    fn shape(&self, schema: &mut Schema, is_root: bool) {
        infer_type(schema);
        let kind = schema.types().and_then(|types| types.single()).unwrap_or_default();
        let is_resource = is_root || (kind == "object" && schema.is(EMBEDDED));
        if is_resource {
            resource_fields(schema);
        }
        read_strings(schema);
        bounds::mend(schema, kind);
        checks::settle(schema);
        self.other_fields(schema, kind, is_resource);
        if kind == "array" && !schema.has("items") {
            schema.put("items", Part::One(Schema::anything(schema.at).into()));
        }
        unique_items(schema);
        for (name, property) in schema.properties_mut().into_iter().flatten() {
            if is_root && name == "metadata" { self.root_metadata(property) } else { self.shape(property, false) }
        }
        for key in ["items", "additionalProperties"] {
            schema.one_mut(key).into_iter().for_each(|child| self.shape(child, false));
        }
        write_type(schema);
        nullable_enum(schema);
        // What could not be merged comes last.
        if let Some(word) = schema.take("allOf") {
            schema.words.insert("allOf", word);
        }
    }

    /// Decides what becomes of the fields that `properties` does not name.
    fn other_fields(&self, schema: &mut Schema, kind: &str, is_resource: bool) {
        const KEY: &str = "additionalProperties";
        let is_struct = is_resource || schema.properties().is_some();
        let is_declared = |name: &&str| {
            schema.property(name).is_some() || (is_resource && RESOURCE_FIELDS.iter().any(|(field, _)| field == name))
        };
        // A required field that is pruned could never be given.
        let is_open =
            kind == "object" && (schema.properties().is_none() || !checks::required(schema).iter().all(is_declared));
        let keeps = match schema.one(KEY) {
            None => is_open,
            Some(values) if values.is_anything() => true,
            Some(values) if values.is_nothing() && is_struct => {
                let fate = if is_open || schema.is(PRESERVE) { "kept" } else { "pruned" };
                schema.drop_word(KEY, &format!("unknown fields are now {fate} instead of refused"));
                is_open
            }
            Some(values) if values.is_nothing() => return schema.set(KEY, false),
            Some(_) if is_struct => {
                schema.edit(
                    KEY,
                    format!(
                        "dropped `{KEY}`, which a CRD allows only in a map: other fields are kept, but not checked"
                    ),
                );
                true
            }
            Some(_) => return,
        };
        if keeps && self.from_crd && !schema.is(PRESERVE) {
            schema.edit(
                KEY,
                format!("set `{PRESERVE}`: without it, the server deletes the fields that are not declared"),
            );
        }
        if keeps {
            schema.rename(KEY, PRESERVE, Part::Data(true.into()));
        }
    }

    /// The server owns the root's `metadata`, and lets a schema restrict only the name.
    fn root_metadata(&self, metadata: &mut Schema) {
        let mut names = metadata.properties_mut().map(std::mem::take).unwrap_or_default();
        let declared = names.len();
        names.retain(|name, _| name == "name" || name == "generateName");
        let trimmed = names.len() < declared;
        // What is left of a whole ObjectMeta would only repeat the server's own rules.
        names.retain(|_, name| !(trimmed && name.says_only(&["type", "nullable"])));
        let says_more = trimmed || metadata.has("default") || !metadata.says_only(&["type", "properties"]);
        *metadata = Schema::with(metadata.at, "type", Part::Data("object".into()));
        if says_more {
            metadata.edit("", "trimmed the root's `metadata`, which the server keeps and checks by its own rules");
        }
        if !names.is_empty() {
            names.values_mut().for_each(|name| self.shape(name, false));
            metadata.put("properties", Part::Named(names));
        }
    }
}

fn infer_type(schema: &mut Schema) {
    if schema.names_null() {
        schema.set("nullable", true);
    }
    if let Some(types) = schema.types() {
        // Where a CRD cannot say the types, those of the choices may do.
        let narrower = schema.enum_types().filter(|_| types.single().is_none() && types != Types::int_or_string());
        let narrower = narrower.map(|own| Some(own.shared(&types)).filter(|both| !both.0.is_empty()).unwrap_or(own));
        return schema.set_types(&narrower.unwrap_or(types));
    }
    let has = |key| schema.has(key) && !schema.is(PRESERVE);
    let kind = match (schema.is(EMBEDDED) || has("properties") || has("additionalProperties"), has("items")) {
        (true, false) => "object",
        (false, true) => "array",
        _ if schema.has(PRESERVE) || schema.has("nullable") || schema.is_nothing() => return,
        _ => {
            // Any value includes null, which the server prunes unless it is told not to.
            schema.set(PRESERVE, true);
            return schema.set("nullable", true);
        }
    };
    schema.set_types(&Types::of([kind]));
    schema
        .edit("", format!("added `type: {kind}`, going by the other keywords: values of other types are now refused"));
}

/// The server insists on the types of `apiVersion`, `kind` and `metadata`.
fn resource_fields(resource: &mut Schema) {
    for (name, kind) in RESOURCE_FIELDS {
        let Some(field) = resource.properties_mut().and_then(|fields| fields.get_mut(name)) else { continue };
        if field.types().is_some_and(|types| !types.allows(kind)) {
            *field = Schema::anything(field.at);
            field.edit("", format!("replaced the schema of `{name}`, which in a resource is always of type {kind}"));
        }
        field.set_types(&Types::of([kind]));
    }
}

/// Reads `"3"` and `"true"` in `default` and `enum` as what the type asks for.
fn read_strings(schema: &mut Schema) {
    for key in ["default", "enum"] {
        let Some(mut data) = schema.data(key).cloned() else { continue };
        match &mut data {
            Json::Array(choices) if key == "enum" => choices.iter_mut().for_each(|choice| retype(choice, schema)),
            value => retype(value, schema),
        }
        if schema.data(key) != Some(&data) {
            schema.edit(key, format!("read the strings in `{key}` by their type, as {data}"));
            schema.set(key, data);
        }
    }
}

fn retype(value: &mut Json, schema: &Schema) {
    match value {
        Json::String(text) => {
            let fits = |typed: &Json| match schema.types().and_then(|types| types.single()) {
                Some("integer" | "number") => typed.is_number(),
                Some("boolean") => typed.is_boolean(),
                _ => false,
            };
            if let Some(typed) = spelling::scalar(text).filter(fits) {
                *value = typed;
            }
        }
        Json::Array(items) => {
            schema.one("items").into_iter().for_each(|each| items.iter_mut().for_each(|item| retype(item, each)));
        }
        Json::Object(fields) => {
            for (name, field) in fields {
                schema
                    .property(name)
                    .or(schema.one("additionalProperties"))
                    .into_iter()
                    .for_each(|inner| retype(field, inner));
            }
        }
        _ => {}
    }
}

/// The server refuses `uniqueItems`, but a set of scalars is checked alike.
fn unique_items(schema: &mut Schema) {
    let is_scalar = |items: &Schema| {
        !items.is("nullable")
            && items.types().and_then(|types| types.single()).is_some_and(|kind| kind != "array" && kind != "object")
    };
    if schema.is("uniqueItems") && !schema.has(LIST_TYPE) && schema.one("items").is_some_and(is_scalar) {
        schema.edit(
            "uniqueItems",
            format!("turned `uniqueItems` into `{LIST_TYPE}: set`, which server-side apply merges"),
        );
        schema.rename("uniqueItems", LIST_TYPE, Part::Data("set".into()));
    }
}

/// Writes the list of types as a CRD does.
fn write_type(schema: &mut Schema) {
    let types = schema.types();
    if let Some(kind) = types.as_ref().and_then(Types::single) {
        schema.take(BOTH_TYPES);
        return schema.set("type", kind);
    }
    // Without a type, the server refuses all but strings for a format's sake.
    schema.drop_word("format", "it needs a single type");
    if types == Some(Types::int_or_string()) {
        schema.rename("type", INT_OR_STRING, Part::Data(true.into()));
        schema.take(PRESERVE);
        if let Some(both) = schema.data(BOTH_TYPES).filter(|_| !schema.has("anyOf")).cloned() {
            schema.rename(BOTH_TYPES, "anyOf", Part::Data(both));
        }
    } else {
        if let Some(types) = types.filter(|_| !schema.has("enum")) {
            let allowed = if types.0.is_empty() { "null".to_owned() } else { types.0.join(" or ") };
            schema.edit("type", format!("a CRD has no type for {allowed}, so any value is allowed"));
        }
        schema.rename("type", PRESERVE, Part::Data(true.into()));
    }
    schema.take(BOTH_TYPES);
}

/// The server finds null in no `enum`, but does not hold it against `allOf`.
fn nullable_enum(schema: &mut Schema) {
    if schema.is("nullable")
        && schema.list("enum").contains(&Json::Null)
        && let Some(word) = schema.take("enum")
    {
        merge::keep_apart(schema, "enum", word);
    }
}
