//! Types that give their schema by methods. The methods cannot be run, so each must return a literal.

use serde_json::{Value, json};

use super::{Made, Schema, refusal};
use crate::go_syntax::MethodName;
use crate::go_syntax::expr::{Expr, Form};
use crate::go_types::{DeclaredMethod, FileScope, Named};

pub(super) enum Described {
    /// By `OpenAPIDefinition` or `OpenAPIV3Definition`: comments add nothing to it.
    Whole(Schema),
    /// By `OpenAPISchemaType` and `OpenAPISchemaFormat`.
    Scalar { schema: Schema, has_alternatives: bool },
}

pub(super) fn described(named: &Named, is_v3: bool) -> Made<Option<Described>> {
    let method = |name| named.declared_method(name);
    let (v2, v3) = (method(MethodName::Definition)?, method(MethodName::V3Definition)?);
    let scalar = method(MethodName::SchemaType)?.zip(method(MethodName::SchemaFormat)?);
    let whole = if is_v3 { v3.or(v2) } else { v2.or(v3.filter(|_| scalar.is_none())) };
    if let Some(whole) = whole {
        let schema = result(whole, |scope, value| literal(scope, value.field("Schema")?))?;
        return Ok(Some(Described::Whole(schema.as_object().cloned().unwrap_or_default())));
    }
    let Some((types, format)) = scalar else { return Ok(None) };
    let alternatives = method(MethodName::V3OneOfTypes)?;
    let mut schema = Schema::new();
    match alternatives.filter(|_| is_v3) {
        Some(method) => {
            let each =
                result(method, plain)?.as_array().into_iter().flatten().map(|name| json!({"type": name})).collect();
            schema.insert("oneOf".to_owned(), each);
        }
        None => put(&mut schema, "type", result(types, plain)?),
    }
    put(&mut schema, "format", format.string_result()?.into());
    Ok(Some(Described::Scalar { schema, has_alternatives: alternatives.is_some() }))
}

fn result<'a>(method: DeclaredMethod<'a>, read: impl Fn(FileScope<'a>, &Expr<'a>) -> Option<Value>) -> Made<Value> {
    let value = method.method.result().and_then(|result| read(method.scope, &result));
    value.ok_or_else(|| {
        refusal(&method.location(), "this method gives the type's schema, and is more than the return of a literal")
    })
}

/// Adds a keyword as Go's encoder would: not if it is empty, and a list of one type as that type.
fn put(schema: &mut Schema, keyword: &str, value: Value) {
    let value = match value {
        Value::Array(mut types) if keyword == "type" && types.len() == 1 => types.remove(0),
        other => other,
    };
    let is_empty = value.is_null()
        || (!matches!(keyword, "default" | "additionalProperties")
            && (value == "" || value == false || value == json!([])));
    if !is_empty {
        schema.insert(keyword.to_owned(), value);
    }
}

/// A constant, a pointer to one, or a list or a map of such values.
fn plain<'a>(scope: FileScope<'a>, value: &Expr<'a>) -> Option<Value> {
    collection(scope, value, plain).or_else(|| match &value.form {
        Form::Name("nil") => Some(Value::Null),
        Form::Call(callee, arguments)
            if matches!(callee.qualified_name(), Some((Some("ptr" | "pointer"), _) | (None, "new"))) =>
        {
            plain(scope, arguments.first()?)
        }
        _ => scope.json_value(value).ok()?,
    })
}

fn collection<'a>(
    scope: FileScope<'a>,
    value: &Expr<'a>,
    read: fn(FileScope<'a>, &Expr<'a>) -> Option<Value>,
) -> Option<Value> {
    let elements = value.elements()?;
    if elements.iter().all(|element| element.key.is_none()) {
        return elements.iter().map(|element| read(scope, &element.value)).collect();
    }
    elements
        .iter()
        .map(|each| Some((scope.string_value(each.key.as_ref()?).ok()??, read(scope, &each.value)?)))
        .collect()
}

/// A `spec.Schema` literal, or one of the structs that it is made of.
fn literal<'a>(scope: FileScope<'a>, value: &Expr<'a>) -> Option<Value> {
    let mut schema = Schema::new();
    for element in value.elements()? {
        let (Form::Name(field), inner) = (&element.key.as_ref()?.form, &element.value) else { return None };
        let read = match *field {
            "SchemaProps" | "SwaggerSchemaProps" | "VendorExtensible" | "Extensions" | "ExtraProps" => {
                let parts = if field.starts_with("Ext") { plain(scope, inner) } else { literal(scope, inner) }?;
                schema.extend(parts.as_object().cloned().unwrap_or_default());
                continue;
            }
            "Properties" | "AllOf" | "AnyOf" | "OneOf" => collection(scope, inner, literal)?,
            "Not" => literal(scope, inner)?,
            "Items" | "AdditionalProperties" => match inner.field("Schema") {
                Some(schema) => literal(scope, schema)?,
                None => plain(scope, inner.field("Allows")?)?,
            },
            _ => plain(scope, inner)?,
        };
        let (initial, rest) = field.split_at_checked(1)?;
        put(&mut schema, &(initial.to_lowercase() + rest), read);
    }
    Some(schema.into())
}
