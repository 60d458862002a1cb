//! The two kinds of glob: for paths, as in `.gitignore`, and for subjects, where `*` crosses `/`.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobBuilder};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// `.gitignore` lines, matched against relative paths.
pub(super) struct PathGlobs {
    pub lines: Vec<String>,
    inside: Gitignore,
    /// The lines that start with `../`. Only they reach outside the directory.
    outside: Gitignore,
}

impl PathGlobs {
    /// On failure, gives the index of the line at fault, and the cause.
    pub fn new(lines: &[&str]) -> Result<Self, (usize, String)> {
        let mut builders = [GitignoreBuilder::new("."), GitignoreBuilder::new(".")];
        for (index, line) in lines.iter().enumerate() {
            let (negation, glob) = line.split_at(usize::from(line.starts_with('!')));
            if glob.trim().is_empty() || line.starts_with('#') {
                return Err((index, "it is blank or a comment, so it would match nothing".to_owned()));
            }
            let glob = if glob == "." || glob == "./" { "*" } else { glob };
            let anchored = glob.strip_prefix("./").map_or_else(|| glob.to_owned(), |rest| format!("/{rest}"));
            builders[usize::from(glob.starts_with("../"))]
                .allow_unclosed_class(false)
                .add_line(None, &format!("{negation}{anchored}"))
                .map_err(|error| (index, cause(error)))?;
        }
        let [inside, outside] = builders.map(|builder| builder.build().map_err(|error| (0, cause(error))));
        Ok(Self { lines: lines.iter().map(|&line| line.to_owned()).collect(), inside: inside?, outside: outside? })
    }

    pub fn matches(&self, path: &Path, is_dir: bool) -> bool {
        let globs = if path.starts_with("..") { &self.outside } else { &self.inside };
        // As in git, `!` cannot bring back a file whose directory is matched.
        let mut names = path.ancestors().take_while(|each| each.file_name().is_some());
        names.any(|each| globs.matched(each, is_dir || each != path).is_ignore())
    }

    /// The deepest relative path that holds all that the first line can match.
    pub fn base(&self) -> PathBuf {
        let line = self.lines.first().map_or("", |line| line.trim_end_matches('/'));
        let anchored = if line.contains('/') { line } else { "" };
        anchored.split('/').map_while(literal).filter(|name| !name.is_empty() && name != ".").collect()
    }
}

fn cause(error: ignore::Error) -> String {
    match error {
        ignore::Error::Glob { err, .. } => err,
        other => other.to_string(),
    }
}

pub(super) fn subject_glob(glob: &str) -> Result<Glob, String> {
    GlobBuilder::new(glob).backslash_escape(true).build().map_err(|error| error.kind().to_string())
}

/// The glob of either kind that matches `text` alone.
pub(super) fn escape(text: &str) -> String {
    let mut glob = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        // `.gitignore` drops a trailing space.
        if WILDCARDS.contains(&c) || matches!(c, ']' | '}' | '\\') || (c == ' ' && at + 1 == text.len()) {
            glob.push('\\');
        }
        glob.push(c);
    }
    glob
}

/// The one text that `glob` matches, if it has no wildcard.
pub(super) fn literal(glob: &str) -> Option<String> {
    let mut text = String::new();
    let mut chars = glob.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => text.push(chars.next()?),
            _ if WILDCARDS.contains(&c) => return None,
            _ => text.push(c),
        }
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escaped_text_matches_itself_and_no_other() {
        let mut random = fastrand::Rng::with_seed(9);
        let alphabet: Vec<char> = "ab/.*?[]{},\\!#-^ é\n".chars().collect();
        let texts: Vec<String> = (0..300)
            .map(|_| (0..random.usize(1..5)).map(|_| alphabet[random.usize(..alphabet.len())]).collect())
            .collect();
        for text in &texts {
            let glob = escape(text);
            assert_eq!(literal(&glob).as_ref(), Some(text));
            let set = globset::GlobSet::new([subject_glob(&glob).unwrap()]).unwrap();
            for other in &texts {
                assert_eq!(set.is_match(other), other == text, "{glob:?} on {other:?}");
            }
        }
    }

    #[test]
    fn paths_match_as_in_gitignore() {
        let cases: [(&[&str], &str, bool); 13] = [
            (&["a.json"], "deep/a.json", true),
            (&["/a.json"], "deep/a.json", false),
            (&["./a.json"], "a.json", true),
            (&["./a.json"], "deep/a.json", false),
            (&["api/*.json"], "api/v1/a.json", false),
            (&["api/**/*.json"], "api/v1/a.json", true),
            (&["api"], "pkg/api/v1/a.json", true),
            (&["a.json/"], "a.json", false),
            (&["api/**", "!api/a.json"], "api/a.json", false),
            (&["api/", "!api/a.json"], "api/a.json", true),
            (&["*.json"], "../a.json", false),
            (&["../other/*.json"], "../other/a.json", true),
            (&["../*"], "../../a.json", false),
        ];
        for (lines, path, expected) in cases {
            assert_eq!(PathGlobs::new(lines).unwrap().matches(Path::new(path), false), expected, "{lines:?} on {path}");
        }
    }
}
