//! Aligns the values of a generated map as gofmt does.

use std::ops::Range;
use std::path::Path;

use crate::go_syntax::GoFile;
use crate::source::splice;

/// Keys up to this many bytes always align with each other.
const SMALL_KEY: usize = 40;
/// A key this many times longer or shorter than the geometric mean of those above it starts a new column.
const RATIO: f64 = 2.5;

struct Row<'t> {
    key: &'t str,
    line: u32,
    /// The spaces between the colon and the value.
    gap: Range<usize>,
    /// Its value ends on its own line.
    is_short: bool,
}

/// `None` if the text is no longer a map, which also proves the edits before this one sound.
pub(super) fn realigned(path: &Path, text: String) -> Option<String> {
    let file = GoFile::parse(path.into(), text.clone()).ok()??;
    let mut rows = Vec::new();
    for key in file.map().ok()??.entries.iter().map(|entry| &entry.key) {
        let rest = text[key.span.end..].strip_prefix(':')?.lines().next()?;
        let gap = key.span.end + 1..key.span.end + 1 + rest.len() - rest.trim_start().len();
        rows.push(Row {
            key: &text[key.span.clone()],
            line: key.position.line,
            gap,
            is_short: rest.trim_end().ends_with(','),
        });
    }

    // How many keys the column has so far, and the sum of the logarithms of their sizes.
    let (mut count, mut sum) = (0.0, 0.0);
    let aligns = |above: &Row, row: &Row| {
        let (before, size) = (above.key.len(), row.key.len());
        (count, sum) = (count + 1.0, sum + (before as f64).ln());
        let ratio = size as f64 / f64::exp(sum / count);
        let is_alike = (before <= SMALL_KEY && size <= SMALL_KEY) || (RATIO * ratio > 1.0 && ratio < RATIO);
        let aligns = above.is_short && row.is_short && above.line + 1 == row.line && is_alike;
        if !aligns {
            (count, sum) = (0.0, 0.0);
        }
        aligns
    };
    let mut edits = Vec::new();
    for column in rows.chunk_by(aligns) {
        let width = column.iter().map(|row| row.key.chars().count()).max()?;
        edits.extend(column.iter().map(|row| (row.gap.clone(), " ".repeat(width + 1 - row.key.chars().count()))));
    }
    splice(&text, edits)
}
