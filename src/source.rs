//! The text of a file, and places in it.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

/// The largest file that is read.
pub(crate) const MAX_FILE_BYTES: u64 = 64 << 20;
/// The deepest nesting that any reader follows.
pub(crate) const MAX_DEPTH: usize = 256;
/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

const BOM: &str = "\u{feff}";

/// A line and a byte column, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position {
    pub line: u32,
    pub column: u32,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// The position just after `text`, which starts here.
    pub fn after(self, text: &[u8]) -> Self {
        match memchr::memrchr(b'\n', text) {
            None => Self { line: self.line, column: self.column + text.len() as u32 },
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', text).count() as u32,
                column: (text.len() - last) as u32,
            },
        }
    }
}

/// A position in a file. The path is absolute, or [`STDIN`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Location {
    pub path: Arc<Path>,
    pub position: Position,
}

impl Location {
    pub fn new(path: &Arc<Path>, position: Position) -> Self {
        Self { path: path.clone(), position }
    }

    pub fn start_of(path: &Path) -> Self {
        Self { path: path.into(), position: Position::START }
    }
}

/// Turns byte offsets into positions, in any order.
pub(crate) struct LineIndex(Vec<u32>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        Self(std::iter::once(0).chain(later).collect())
    }

    /// The offset of a line's first byte.
    pub fn start(&self, line: u32) -> Option<usize> {
        self.0.get(line.checked_sub(1)? as usize).map(|&start| start as usize)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.0.partition_point(|&start| start as usize <= offset);
        Position { line: line as u32, column: offset as u32 - self.0[line - 1] + 1 }
    }
}

/// Why a file could not be understood, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unreadable {
    pub position: Position,
    pub cause: String,
}

impl Unreadable {
    pub fn new(position: Position, cause: impl Into<String>) -> Self {
        Self { position, cause: cause.into() }
    }
}

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        Self::new(Position::START, format!("cannot be read: {error}"))
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", self.position.line, self.position.column, self.cause)
    }
}

/// A file's text. A byte order mark is set aside, so that it shifts no column.
#[derive(Clone, Debug, Default)]
pub(crate) struct Text {
    pub body: String,
    bom: bool,
}

impl Text {
    /// Reads a file, or standard input for [`STDIN`].
    pub fn read(path: &Path) -> Result<Self, Unreadable> {
        Self::decode(read_bytes(path)?)
    }

    pub fn decode(bytes: Vec<u8>) -> Result<Self, Unreadable> {
        let mut body = String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            Unreadable::new(Position::START.after(valid), "is not UTF-8 text; save it as UTF-8")
        })?;
        let bom = body.starts_with(BOM);
        if bom {
            body.drain(..BOM.len());
        }
        Ok(Self { body, bom })
    }

    /// What to save so that this file holds `body`, with the mark it had.
    pub fn saved_with(&self, body: &str) -> String {
        format!("{}{body}", if self.bom { BOM } else { "" })
    }
}

static FILES_READ: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn files_read() -> usize {
    FILES_READ.load(Ordering::Relaxed)
}

/// The bytes of a file, or of standard input for [`STDIN`], up to the size limit.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Unreadable> {
    // It can be read only once, and `why` asks twice.
    static STANDARD_INPUT: OnceLock<Result<Vec<u8>, Unreadable>> = OnceLock::new();
    if path == Path::new(STDIN) {
        return STANDARD_INPUT.get_or_init(|| read_within_limit(io::stdin(), 0)).clone();
    }
    FILES_READ.fetch_add(1, Ordering::Relaxed);
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_within_limit(file, size)
}

/// `size` is what the source is known to hold at least.
fn read_within_limit(source: impl Read, size: u64) -> Result<Vec<u8>, Unreadable> {
    let too_large = || Unreadable::new(Position::START, format!("is over the limit of {} MiB", MAX_FILE_BYTES >> 20));
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

/// The line ending that `text` uses first.
pub(crate) fn newline_of(text: &str) -> &'static str {
    if text.find('\n').is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" }
}

/// `text` with each range replaced, or `None` if two overlap. Insertions at one place keep their order.
pub(crate) fn splice(text: &str, mut edits: Vec<(Range<usize>, String)>) -> Option<String> {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut spliced, mut done) = (String::with_capacity(text.len()), 0);
    for (range, new) in edits {
        spliced += text.get(done..range.start)?;
        spliced += &new;
        done = range.end;
    }
    Some(spliced + text.get(done..)?)
}
