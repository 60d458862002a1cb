//! `check --accept`: the file's text with an entry added for each subject reported.

use std::path::{MAIN_SEPARATOR, Path};

use indexmap::IndexSet;
use toml_edit::Value;

use super::globs::escape;
use super::{Config, is_go};
use crate::diagnostic::Finding;
use crate::source::STDIN;

const REASON: &str = "accepted with `check --accept`";
const HEADER: &str = "# Findings that goapi-names lets pass. Delete an entry once its fault is repaired.\n";

/// The `key = value` pairs of one entry.
type Entry = Vec<String>;

impl Config {
    /// What to save so that `findings` are allowed, and how many entries that adds. The old text is kept byte for byte.
    pub fn accepting(&self, findings: &[Finding]) -> (String, usize) {
        let entries: IndexSet<Entry> = findings.iter().flat_map(|finding| self.entries(finding)).collect();
        let mut body = self.text.body.clone();
        let is_crlf = body.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let with_endings = |text: String| if is_crlf { text.replace('\n', "\r\n") } else { text };
        if let Some(list) = &self.inline_list {
            let lines: String = entries.iter().map(|entry| format!("  {{ {} }},\n", entry.join(", "))).collect();
            let start = if body[..list.closing_bracket].ends_with('\n') { "" } else { "\n" };
            body.insert_str(list.closing_bracket, &with_endings(format!("{start}{lines}")));
            if let Some(at) = list.missing_comma {
                body.insert(at, ',');
            }
        } else {
            let tables: String = entries.iter().map(|entry| format!("\n[[allow]]\n{}\n", entry.join("\n"))).collect();
            let start = match body.chars().last() {
                None => HEADER,
                Some('\n') => "",
                Some(_) => "\n",
            };
            body += &with_endings(format!("{start}{tables}"));
        }
        (self.text.saved_with(&body), entries.len())
    }

    fn entries(&self, finding: &Finding) -> Vec<Entry> {
        let path = self.path_glob(&finding.location.path);
        let entry = |subject: Option<&str>| {
            let rule = finding.rule.id();
            let pairs =
                [("rule", Some(rule)), ("subject", subject), ("path", path.as_deref()), ("reason", Some(REASON))];
            pairs.into_iter().filter_map(|(key, text)| Some(format!("{key} = {}", quoted(text?)))).collect()
        };
        if finding.subjects.is_empty() {
            return vec![entry(None)];
        }
        finding.subjects.iter().map(|subject| entry(Some(&escape(&subject.name)))).collect()
    }

    /// The glob for a finding's file, unless that has no lasting name.
    fn path_glob(&self, file: &Path) -> Option<String> {
        if file == Path::new(STDIN) {
            return Some(STDIN.to_owned());
        }
        let relative = self.relative(file);
        // A pipe from the shell's `<(…)`, and a module cache, lie somewhere else on the next run or machine.
        if !file.is_file() || relative.is_absolute() || (is_go(file) && relative.starts_with("..")) {
            return None;
        }
        let spelled = |path: &Path| Some(escape(&path.to_str()?.replace(MAIN_SEPARATOR, "/")));
        // A Go file stands for its package: a finding moves between files as types are added.
        let glob = if is_go(file) { format!("{}/*.go", spelled(relative.parent()?)?) } else { spelled(&relative)? };
        Some(if glob.contains('/') && !glob.starts_with(['!', '#']) { glob } else { format!("/{glob}") })
    }
}

/// `text` as a TOML string on one line.
fn quoted(text: &str) -> String {
    // toml_edit would write a line break as it is, and line endings get converted. A key is never written that way.
    if text.contains('\n') { toml_edit::Key::new(text).to_string() } else { Value::from(text).to_string() }
}
