//! What `fix` and `stubs` did, or would do.

use indexmap::IndexMap;
use similar::{Algorithm, TextDiff};

use super::text::{BOLD, CYAN, YELLOW, count};
use super::{Paths, inert};
use crate::diagnostic::Report;
use crate::repair::Plan;

/// Changes shown for one file; version control has the rest.
const CHANGES_SHOWN: usize = 10;

pub(crate) fn changes(plan: &Plan, paths: &Paths) -> String {
    let mut by_file = IndexMap::<_, Vec<_>>::new();
    for (path, summary) in &plan.changes {
        by_file.entry(inert(&paths.show(path))).or_default().push(inert(summary));
    }
    let mut text = String::new();
    for (path, mut summaries) in by_file {
        if summaries.len() > CHANGES_SHOWN + 1 {
            let more = format!("and {} more changes", summaries.split_off(CHANGES_SHOWN).len());
            summaries.push(more);
        }
        text.extend(summaries.iter().map(|summary| format!("{BOLD}{path}:{BOLD:#} {summary}\n")));
    }
    text
}

pub(crate) fn remarks(plan: &Plan, paths: &Paths) -> String {
    let cautions = plan.cautions.iter().map(|each| (CYAN, "note", each));
    let remarks = cautions.chain(plan.declined.iter().map(|each| (YELLOW, "declined", each)));
    let line = |(colour, label, (place, text)): (anstyle::Style, _, &(_, String))| {
        format!("{BOLD}{}:{BOLD:#} {colour}{label}:{colour:#} {}\n", paths.place(place), inert(text))
    };
    remarks.map(line).collect()
}

/// The closing line. `left` is what `check` would still say.
pub(crate) fn summary(plan: &Plan, is_preview: bool, left: Option<&Report>) -> String {
    let files = count(plan.files.edited.len(), "file");
    let verb = if is_preview { "would change" } else { "changed" };
    match left {
        Some(left) => {
            format!("{verb} {files}; {} left, {} unchecked\n", count(left.findings.len(), "finding"), left.gaps.len())
        }
        None if plan.files.edited.is_empty() => format!("{verb} {files}\n"),
        None => format!("{verb} {files}; regenerate any map of these types, or run `goapi-names fix`\n"),
    }
}

/// One file's part of a patch, in git's format. `old` is `None` for a new file.
pub(crate) fn patch(path: &str, old: Option<&str>, new: &str) -> String {
    let [before, after] = ["a", "b"].map(|side| quoted(&format!("{side}/{path}")));
    let mut text = format!("diff --git {before} {after}\n");
    // A tab ends a name that holds a space.
    let end = if path.contains(' ') { "\t" } else { "" };
    text += &match old {
        Some(_) => format!("--- {before}{end}\n+++ {after}{end}\n"),
        None => format!("new file mode 100644\n--- /dev/null\n+++ {after}{end}\n"),
    };
    // To git only `\n` ends a line, so the lines are cut here.
    let [old, new] = [old.unwrap_or_default(), new].map(|side| side.split_inclusive('\n').collect::<Vec<_>>());
    let diff = TextDiff::configure().algorithm(Algorithm::Patience).diff_slices(&old, &new);
    for hunk in diff.unified_diff().iter_hunks() {
        text += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes() {
            let ending = if change.value().ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            text += &format!("{}{}{ending}", change.tag(), change.value());
        }
    }
    text
}

/// As git writes a path that holds a quote or a control character.
fn quoted(path: &str) -> String {
    let is_special = |byte: u8| byte.is_ascii_control() || matches!(byte, b'"' | b'\\');
    if !path.bytes().any(is_special) {
        return path.to_owned();
    }
    let spell = |byte: u8| {
        if is_special(byte) || !byte.is_ascii() { format!("\\{byte:03o}") } else { char::from(byte).to_string() }
    };
    format!("\"{}\"", path.bytes().map(spell).collect::<String>())
}
