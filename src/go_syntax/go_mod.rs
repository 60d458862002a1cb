//! `go.mod` and `go.work`, which share one syntax. Directives that do not decide where source lies are passed over.

use super::literal::unquote;
use crate::source::{Position, Unreadable};

#[derive(Debug, Default)]
pub(crate) struct GoMod {
    pub module: Option<String>,
    pub requires: Vec<Require>,
    pub replaces: Vec<Replace>,
    /// A workspace's member directories.
    pub uses: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Require {
    pub path: String,
    pub version: String,
    pub line: u32,
}

#[derive(Debug)]
pub(crate) struct Replace {
    pub path: String,
    /// Only this version is replaced.
    pub version: Option<String>,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Directory(String),
    Module { path: String, version: String },
}

impl GoMod {
    pub fn parse(text: &str) -> Result<Self, Unreadable> {
        let mut file = Self::default();
        let mut block: Option<(String, u32)> = None;
        for (line, number) in text.lines().zip(1..) {
            let refuse = |cause: &str| Unreadable::new(Position { line: number, column: 1 }, cause);
            if line.starts_with("<<<<<<<") {
                return Err(refuse("holds a merge conflict marker; resolve the conflict"));
            }
            let words = words(line).ok_or_else(|| refuse("has a string that is never closed"))?;
            let words: Vec<_> = words.iter().map(String::as_str).collect();
            let understood = match (&block, &words[..]) {
                (_, []) | (None, [_, "(", ")"]) => true,
                (Some(_), [")"]) => block.take().is_some(),
                (Some((verb, _)), arguments) => file.add(verb, arguments, number),
                (None, [verb, "("]) => block.replace((verb.to_string(), number)).is_none(),
                (None, [verb, arguments @ ..]) => file.add(verb, arguments, number),
            };
            if !understood {
                return Err(refuse("has a line that Go cannot read"));
            }
        }
        match block {
            Some((_, line)) => Err(Unreadable::new(
                Position { line, column: 1 },
                "has a `(` that is never closed; is the file cut off?",
            )),
            None => Ok(file),
        }
    }

    fn add(&mut self, verb: &str, arguments: &[&str], line: u32) -> bool {
        match (verb, arguments) {
            ("module", [path]) => self.module = Some(path.to_string()),
            ("require", [path, version]) => {
                self.requires.push(Require { path: path.to_string(), version: version.to_string(), line });
            }
            ("use", [directory]) => self.uses.push(directory.to_string()),
            ("replace", _) => {
                let (path, version, target) = match arguments {
                    [path, "=>", target @ ..] => (path, None, target),
                    [path, version, "=>", target @ ..] => (path, Some(version.to_string()), target),
                    _ => return false,
                };
                let target = match target {
                    [directory] => Target::Directory(directory.to_string()),
                    [path, version] => Target::Module { path: path.to_string(), version: version.to_string() },
                    _ => return false,
                };
                self.replaces.push(Replace { path: path.to_string(), version, target });
            }
            ("module" | "require" | "use", _) => return false,
            _ => {}
        }
        true
    }
}

fn words(line: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with("//") {
        let quoted = rest.starts_with(['"', '`']);
        let length = if quoted {
            let (quote, mut escaped) = (rest.as_bytes()[0], false);
            2 + rest.bytes().skip(1).position(|byte| {
                let closes = byte == quote && !escaped;
                escaped = quote == b'"' && byte == b'\\' && !escaped;
                closes
            })?
        } else {
            let ends =
                |&(at, c): &(usize, char)| c.is_whitespace() || c == '(' || c == ')' || rest[at..].starts_with("//");
            rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at.max(1))
        };
        let (word, after) = rest.split_at(length);
        words.push(if quoted { unquote(word)?.into_owned() } else { word.to_owned() });
        rest = after.trim_start();
    }
    Some(words)
}
