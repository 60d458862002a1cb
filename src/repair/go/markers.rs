//! Writes, mends and moves markers.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use super::lines::Lines;
use super::method_file::header;
use crate::generator::markers::{GENERATE, MODEL_PACKAGE};
use crate::generator::{Home, MarkerFault};
use crate::go_syntax::GoFile;
use crate::go_types::Named;
use crate::load::{Package, Repository};
use crate::repair::{Edit, Plan};
use crate::source::Position;

/// Edits of the markers in one package's files.
pub(super) struct MarkerEdits<'a> {
    package: Package<'a>,
    files: BTreeMap<PathBuf, Lines>,
    for_doc_go: Vec<String>,
}

pub(super) fn repair(repository: &Repository, package: Package, faults: &[MarkerFault], plan: &mut Plan) {
    let Some(first) = faults.first() else { return };
    plan.attempt(first.location.clone(), package.import_path, |plan| {
        let mut edits = MarkerEdits::new(package);
        let mut moved = Vec::<(&Path, Vec<Position>)>::new();
        for (fault, repair) in faults.iter().filter_map(|fault| Some((fault, fault.repair.as_ref()?))) {
            let (path, position) = (&*fault.location.path, fault.location.position);
            let lines = edits.file(path, plan)?;
            lines.say(format!(
                "{} `// {}`",
                if repair.home == Home::WhereItIs { "corrected" } else { "moved" },
                repair.text
            ));
            match repair.home {
                Home::WhereItIs => {
                    rewrite(lines, position, &repair.text);
                    continue;
                }
                Home::Above(line) => lines.insert_above(line, &format!("// {}\n", repair.text)),
                Home::DocGo => edits.for_doc_go.push(repair.text.clone()),
            }
            match moved.last_mut().filter(|(last, _)| *last == path) {
                Some((_, positions)) => positions.push(position),
                None => moved.push((path, vec![position])),
            }
        }
        for (path, positions) in moved {
            remove(edits.file(path, plan)?, &positions);
        }
        let edits = edits.finish(plan)?;
        plan.take(repository, edits)
    });
}

impl<'a> MarkerEdits<'a> {
    pub fn new(package: Package<'a>) -> Self {
        Self { package, files: BTreeMap::new(), for_doc_go: Vec::new() }
    }

    fn file(&mut self, path: &Path, plan: &Plan) -> Result<&mut Lines, String> {
        Ok(match self.files.entry(path.to_owned()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(free) => free.insert(Lines::open(path, plan)?),
        })
    }

    /// Makes `prefix` the package's. The first such marker wins, so one that is there must be replaced.
    pub fn set_prefix(&mut self, prefix: &str, plan: &Plan) -> Result<(), String> {
        let text = format!("{MODEL_PACKAGE}={prefix}");
        let doc_go = self.package.sources.doc_go().filter(|file| file.visibility.generator);
        match doc_go.and_then(|file| Some((file, marker_lines(file, MODEL_PACKAGE).next()?))) {
            Some((file, position)) => {
                let lines = self.file(&file.path, plan)?;
                rewrite(lines, position, &text);
                lines.say(format!("set `// {text}`"));
            }
            None => self.for_doc_go.push(text),
        }
        Ok(())
    }

    pub fn mark_type(&mut self, named: &Named, prefix: &str, plan: &Plan) -> Result<(), String> {
        let (name, position) = (&named.decl.name, named.decl.position());
        let lines = self.file(&named.scope.file.path, plan)?;
        let before = &lines.body()[lines.start(position.line)..lines.offset(position)];
        // In doc.go a marker on a type is the package's too.
        if named.scope.file.is_doc_go() || !matches!(before.trim(), "" | "type") {
            return Err(format!(
                "{name} cannot take a marker of its own where it is, and another type's name is allowed to stay"
            ));
        }
        lines.insert_above(position.line, &format!("// {MODEL_PACKAGE}={prefix}\n"));
        lines.say(format!("marked {name}"));
        Ok(())
    }

    pub fn finish(mut self, plan: &Plan) -> Result<Vec<Edit>, String> {
        let mut wanted = std::mem::take(&mut self.for_doc_go);
        wanted.dedup();
        if !wanted.is_empty() {
            let package = self.package;
            let path = package.sources.dir.join("doc.go");
            let text: String = wanted.iter().map(|marker| format!("// {marker}\n")).collect();
            let lines = self.file(&path, plan)?;
            match package.sources.doc_go().filter(|file| file.visibility.generator) {
                Some(file) => add_to(lines, file, &text),
                None if plan.files.exists(&path) => {
                    return Err("a build constraint hides its doc.go from the generator".to_owned());
                }
                None => {
                    let (licence, newline) = header(package, plan);
                    let name = package.sources.name().unwrap_or_default();
                    lines.append(&format!("{licence}{text}\npackage {name}\n").replace('\n', newline));
                }
            }
            wanted.iter().for_each(|marker| lines.say(format!("added `// {marker}`")));
        }
        self.files.into_values().map(Lines::finish).collect()
    }
}

fn marker_lines(file: &GoFile, marker: &str) -> impl Iterator<Item = Position> {
    let lines = file.marker_comments.iter().flat_map(|each| each.comment.placed_lines());
    lines.filter(move |(_, line)| line.trim_start().starts_with(marker)).map(|(position, _)| position)
}

/// Below `+k8s:openapi-gen`, as Kubernetes has it; else in a comment of its own, above the package's.
fn add_to(lines: &mut Lines, doc_go: &GoFile, text: &str) {
    let clause = doc_go.package_position.line;
    let is_plain = |at: &Position| at.line < clause && lines.line(at.line).starts_with("//");
    match marker_lines(doc_go, GENERATE).find(is_plain) {
        Some(neighbour) => lines.replace(lines.start(neighbour.line + 1)..lines.start(neighbour.line + 1), text),
        None => lines.insert_above(lines.comment_start(clause), &format!("{text}\n")),
    }
}

/// The comment on the line at `position`: its range, whether it is a `//` one, and any remark after the marker.
fn comment_at(lines: &Lines, position: Position) -> (std::ops::Range<usize>, bool, String) {
    let start = lines.offset(position);
    let whole = &lines.line(position.line)[position.column as usize - 1..];
    let is_line_comment = position.column > 1 && whole.starts_with("//") || is_outside_block(lines, start);
    let (skipped, inside) = match whole.strip_prefix("/*").filter(|_| !is_line_comment) {
        Some(inside) => (2, inside),
        None => (0, whole),
    };
    let inside = if is_line_comment { inside } else { inside.split("*/").next().unwrap_or_default() };
    let after = &inside[inside.find('+').unwrap_or_default()..];
    let remark = [" //", " #", "\t//", "\t#"].iter().filter_map(|sign| after.find(sign)).min().map(|at| &after[at..]);
    let remark = remark.unwrap_or_default().trim_start_matches([' ', '\t', '/', '#']).trim_end();
    (start + skipped..start + skipped + inside.trim_end().len(), is_line_comment, remark.to_owned())
}

fn is_outside_block(lines: &Lines, offset: usize) -> bool {
    let (before, rest) = lines.body().split_at(offset);
    let opened =
        before.rfind("/*").filter(|&at| !before[before[..at].rfind('\n').unwrap_or_default()..at].contains("//"));
    rest.starts_with("//") && opened.is_none_or(|at| before[at..].contains("*/"))
}

/// A remark cannot stay on a marker's line. Apart from the comment, it stays out of descriptions too.
fn keep_remark(lines: &mut Lines, position: Position, remark: &str, is_line_comment: bool) {
    if !remark.is_empty() && is_line_comment {
        lines.insert_above(lines.comment_start(position.line), &format!("// {remark}\n\n"));
    }
}

fn rewrite(lines: &mut Lines, position: Position, text: &str) {
    let (range, is_line_comment, remark) = comment_at(lines, position);
    keep_remark(lines, position, &remark, is_line_comment);
    let is_opening = range.start > lines.offset(position);
    let new = match (is_line_comment, remark.is_empty()) {
        (true, _) => format!("// {text}"),
        (false, true) => format!("{}{text}", if is_opening { " " } else { "" }),
        (false, false) => format!("{remark}\n{text}"),
    };
    lines.replace(range, &new);
}

/// Takes out the markers at `positions`, which rise, and any blank line that gofmt would then drop.
fn remove(lines: &mut Lines, positions: &[Position]) {
    let mut whole_lines = Vec::new();
    for &position in positions {
        let (range, is_line_comment, remark) = comment_at(lines, position);
        let code = lines.body()[lines.start(position.line)..range.start].trim_end();
        let is_alone = code.is_empty() && lines.line(position.line).trim() == lines.body()[range.clone()].trim();
        if !remark.is_empty() {
            lines.replace(range, &format!("{} {remark}", if is_line_comment { "//" } else { "" }));
        } else if is_alone {
            whole_lines.push(position.line);
        } else {
            lines.replace(lines.start(position.line) + code.len()..range.end, "");
        }
    }
    for run in whole_lines.chunk_by(|a, b| a + 1 == *b) {
        let (mut first, mut next) = (run[0], run[run.len() - 1] + 1);
        let (above, below) = (lines.line(first - 1).trim(), lines.line(next).trim());
        if above == "//" && (below == "//" || !below.starts_with("//")) {
            first -= 1;
        } else if below.is_empty() && (above.is_empty() || above.ends_with(['(', '{']))
            || (below == "//" && above.is_empty())
        {
            next += 1;
        }
        lines.replace(lines.start(first)..lines.start(next), "");
    }
}
