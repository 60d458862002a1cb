//! Numeric bounds: their spellings, their intersection, and those that the server gets wrong.

use super::schema::{Part, Schema};
use crate::crd::formats::holds_number;

/// A bound, its flag, and the sign of the direction in which it tightens.
pub(super) const BOUNDS: [(&str, &str, f64); 2] =
    [("minimum", "exclusiveMinimum", 1.0), ("maximum", "exclusiveMaximum", -1.0)];

/// Since draft 6 an exclusive bound is a number of its own; in a CRD it is a flag.
pub(super) fn respell(schema: &mut Schema) {
    for (key, flag, sign) in BOUNDS {
        let Some((exclusive, written)) = schema.number(flag).zip(schema.data(flag).cloned()) else { continue };
        if schema.number(key).is_some_and(|inclusive| sign * inclusive > sign * exclusive) {
            schema.take(flag);
        } else {
            schema.rename(flag, key, Part::Data(written));
            let after = schema.words.get_index_of(key).map_or(0, |index| index + 1);
            schema.set(flag, true);
            schema.words.move_index(schema.words.len() - 1, after);
        }
    }
}

/// Leaves each bound in only one of the two schemas: the tighter one, or `outer` if it wins.
pub(super) fn settle(outer: &mut Schema, inner: &mut Schema, outer_wins: bool) {
    for (key, flag, sign) in BOUNDS {
        let tightness = |schema: &Schema| schema.number(key).map(|bound| (sign * bound, schema.is(flag)));
        let (Some(ours), Some(theirs)) = (tightness(outer), tightness(inner)) else { continue };
        if outer_wins && ours < theirs {
            outer.edit(key, format!("`{key}` beside `$ref` replaces the target's"));
        }
        let loser = if outer_wins || ours >= theirs { &mut *inner } else { &mut *outer };
        loser.take(key);
        loser.take(flag);
    }
}

/// Whether the server applies the bounds of `schema` rightly to a value of any numeric type.
pub(super) fn are_plain(schema: &Schema) -> bool {
    let numbers = ["minimum", "maximum", "multipleOf"].into_iter().filter_map(|key| schema.number(key));
    numbers.into_iter().all(|number| holds_number("integer", "", number))
}

/// The server compares a whole value with each bound cut to an int64, which can refuse every value.
pub(super) fn mend(schema: &mut Schema, kind: &str) {
    let format = schema.data("format").and_then(|format| format.as_str()).unwrap_or_default().to_owned();
    let holds =
        |number: f64| holds_number("integer", "", number.trunc()) && holds_number(kind, &format, number.trunc());
    for (key, flag, sign) in BOUNDS {
        let Some(bound) = schema.number(key) else { continue };
        if !holds(bound) {
            schema.drop_word(key, "it is out of the range that the server can compare with");
            schema.take(flag);
        } else if bound.fract() != 0.0 && kind == "integer" {
            schema.set(key, (sign * (sign * bound).ceil()) as i64);
            schema.take(flag);
            // Rounding may have left the range.
            return mend(schema, kind);
        } else if bound.fract() != 0.0 && sign * bound < 0.0 && schema.is(flag) {
            schema.drop_word(flag, &format!("with it, the server would also refuse {}", bound.trunc() as i64));
        }
    }
    if schema.number("multipleOf").is_some_and(|factor| factor.fract() != 0.0 || factor <= 0.0 || !holds(factor)) {
        schema.drop_word("multipleOf", "the server misjudges whole values unless it is a positive whole number");
    }
}
