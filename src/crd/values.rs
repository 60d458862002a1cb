//! Validates a value against a schema, with the quirks of the server's validator.

use serde_json::Number;

use super::formats;
use super::keyword::whole;
use super::schema::{Schema, last_of_each};
use crate::document::{Member, Node, Value};

/// Why `value` is refused, to follow the word `default`.
pub(super) fn objection(value: &Node, schema: &Schema) -> Option<String> {
    Judge { unsure: false }.value(value, schema).err()
}

type Verdict = Result<(), String>;

struct Judge {
    /// Something was let through unjudged, so a pass no longer proves a match.
    unsure: bool,
}

fn require(holds: bool, why: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(why()) }
}

impl Judge {
    fn value(&mut self, value: &Node, schema: &Schema) -> Verdict {
        if schema.opaque {
            self.unsure = true;
            return Ok(());
        }
        require(has_type(value, schema), || match schema.kind() {
            "" => "does not fit the `format`".to_owned(),
            kind => format!("is not of type {kind}"),
        })?;
        let choices = schema.list("enum");
        require(choices.is_empty() || choices.iter().any(|choice| is_choice(value, choice)), || {
            "is not in `enum`".into()
        })?;
        match &value.value {
            Value::Null => return Ok(()),
            Value::Bool(_) => {}
            Value::Number(number) => numeric(number, schema)?,
            Value::String(text) => self.text(text, schema)?,
            Value::Array(items) => {
                size(items.len(), "Items", schema)?;
                if let Some(each) = &schema.items {
                    let mut verdicts = items.iter().map(|item| self.value(item, each));
                    verdicts.try_for_each(|verdict| verdict.map_err(|why| format!("has an item that {why}")))?;
                }
            }
            Value::Object(_) => self.object(value, schema)?,
        }
        self.branches(value, schema)
    }

    fn text(&mut self, text: &str, schema: &Schema) -> Verdict {
        size(text.chars().count(), "Length", schema)?;
        let matches = schema.word("pattern").map_or(Some(true), |_| schema.regex().map(|regex| regex.is_match(text)));
        let format = schema.text("format").unwrap_or_default();
        let fits = formats::fits(format, text);
        self.unsure |= matches.is_none() || fits.is_none();
        require(matches != Some(false), || "does not match `pattern`".into())?;
        require(fits != Some(false), || format!("is not in the format {format}"))
    }

    fn object(&mut self, value: &Node, schema: &Schema) -> Verdict {
        let fields = last_of_each(value);
        size(fields.len(), "Properties", schema)?;
        for name in schema.list("required").iter().map(|name| name.as_str().unwrap_or_default()) {
            require(fields.contains_key(name), || format!("lacks the required field `{name}`"))?;
        }
        // Inside a branch the server forgets `additionalProperties: false`.
        let closed = schema.is("additionalProperties", false) && !schema.kind().is_empty();
        for (name, field) in fields {
            match schema.field(name) {
                Some(inner) => self.value(&field.value, inner).map_err(|why| format!("has a `{name}` that {why}"))?,
                None => require(!closed, || format!("has the field `{name}`, which is not allowed"))?,
            }
        }
        Ok(())
    }

    fn branches(&mut self, value: &Node, schema: &Schema) -> Verdict {
        schema.all_of.iter().try_for_each(|branch| self.value(value, branch))?;
        let mut passes = |branches: &[Schema]| branches.iter().filter(|each| self.value(value, each).is_ok()).count();
        let (any, one) = (passes(&schema.any_of), passes(&schema.one_of));
        let excluded = schema.not.as_ref().is_some_and(|branch| self.value(value, branch).is_ok());
        require(schema.any_of.is_empty() || any > 0, || "fits no branch of `anyOf`".into())?;
        require(schema.one_of.is_empty() || one > 0, || "fits no branch of `oneOf`".into())?;
        require(one < 2 || self.unsure, || "fits several branches of `oneOf`".into())?;
        require(!excluded || self.unsure, || "is ruled out by `not`".into())
    }
}

fn has_type(value: &Node, schema: &Schema) -> bool {
    let (kind, format) = (schema.kind(), schema.text("format"));
    let actual = match &value.value {
        Value::Null => return kind.is_empty() || schema.is("nullable", true),
        // With any format, strings and lists pass for every type but the numbers.
        Value::String(_) | Value::Array(_) if format.is_some() => return !matches!(kind, "integer" | "number"),
        Value::Bool(_) => "boolean",
        Value::Number(number) if whole(number).is_some() => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    kind == actual || (kind, actual) == ("number", "integer") || (kind.is_empty() && format.is_none())
}

/// Go converts the value to the choice's type before it compares them.
fn is_choice(value: &Node, choice: &Node) -> bool {
    match (&value.value, &choice.value) {
        (Value::Null, _) => false,
        (Value::Number(value), Value::Number(choice)) if whole(choice).is_some() => {
            whole(value).or(value.as_f64().map(|float| float as i64)) == whole(choice)
        }
        (Value::Number(value), Value::String(choice)) => {
            let letter =
                whole(value).map(|code| u32::try_from(code).ok().and_then(char::from_u32).unwrap_or('\u{fffd}'));
            letter.is_some_and(|letter| choice.chars().eq([letter]))
        }
        _ => same(value, choice),
    }
}

fn same(one: &Node, other: &Node) -> bool {
    match (&one.value, &other.value) {
        (Value::Null, Value::Null) => true,
        (Value::Bool(one), Value::Bool(other)) => one == other,
        (Value::Number(one), Value::Number(other)) => one.as_f64() == other.as_f64(),
        (Value::String(one), Value::String(other)) => one == other,
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other.iter()).all(|(one, other)| same(one, other))
        }
        (Value::Object(_), Value::Object(_)) => {
            let (one, other) = (last_of_each(one), last_of_each(other));
            let has =
                |(key, field): (&&str, &&Member)| other.get(key).is_some_and(|twin| same(&field.value, &twin.value));
            one.len() == other.len() && one.iter().all(has)
        }
        _ => false,
    }
}

/// Judges `minLength` and `maxLength`, or their like for another `unit`.
fn size(size: usize, unit: &str, schema: &Schema) -> Verdict {
    let (min, max) = (format!("min{unit}"), format!("max{unit}"));
    require(schema.number(&min).is_none_or(|min| size as f64 >= min), || format!("is below `{min}`"))?;
    require(schema.number(&max).is_none_or(|max| size as f64 <= max), || format!("is above `{max}`"))
}

fn numeric(number: &Number, schema: &Schema) -> Verdict {
    let value = number.as_f64().unwrap_or_default();
    let (kind, format) = (schema.kind(), schema.text("format").unwrap_or_default());
    let fits = |number| formats::holds_number(kind, format, number);
    let value_fits = fits(value) || (number.is_i64() && format != "int32");
    require(value_fits, || "is out of the range of its type and format".into())?;
    let mut bounds = [None; 3];
    for (bound, key) in bounds.iter_mut().zip(["minimum", "maximum", "multipleOf"]) {
        let Some(limit) = schema.number(key) else { continue };
        require(fits(limit), || format!("cannot be judged, since `{key}` is out of the range of its type and format"))?;
        // A whole value is compared with the whole part of the bound.
        *bound = Some(if whole(number).is_some() { limit.trunc() } else { limit });
    }
    let [min, max, factor] = bounds;
    let within = |bound: f64, gap: f64, exclusive| gap > 0.0 || (value == bound && !schema.is(exclusive, true));
    require(min.is_none_or(|min| within(min, value - min, "exclusiveMinimum")), || "is below `minimum`".into())?;
    require(max.is_none_or(|max| within(max, max - value, "exclusiveMaximum")), || "is above `maximum`".into())?;
    let divides = |factor: f64| {
        let times = value / factor;
        factor > 0.0
            && if whole(number).is_some() {
                value % factor == 0.0
            } else {
                (times - times.round()).abs() <= 1e-9 * times.abs()
            }
    };
    require(factor.is_none_or(divides), || "is not a multiple of `multipleOf`".into())
}
