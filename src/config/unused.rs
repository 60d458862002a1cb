//! Decides whether a run looked everywhere that an entry could match. Only then is a silent entry unused.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};

use super::globs::literal;
use super::{Allow, Config, is_go};
use crate::diagnostic::{Gap, Rule};
use crate::load::{Listing, Scope};
use crate::source::STDIN;

pub(super) struct Coverage<'a> {
    config: &'a Config,
    scope: &'a Scope,
    listing: &'a Listing,
    /// Gaps in Go files and build files, whose effects can show anywhere.
    go_gaps: Vec<&'a Gap>,
    /// Documents with a gap, by relative path.
    doubtful_documents: BTreeSet<PathBuf>,
    /// Directories with a gap, by relative path.
    doubtful_dirs: BTreeSet<PathBuf>,
}

impl<'a> Coverage<'a> {
    pub fn new(config: &'a Config, scope: &'a Scope, listing: &'a Listing, gaps: &'a [Gap]) -> Self {
        let (mut go_gaps, mut doubtful_documents, mut doubtful_dirs) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for gap in gaps.iter().collect::<BTreeSet<_>>() {
            let path = &gap.location.path;
            if is_go(path) || is_build_file(path) {
                go_gaps.push(gap);
            } else if !config.excludes(path) {
                let set = if path.is_dir() { &mut doubtful_dirs } else { &mut doubtful_documents };
                set.insert(config.relative(path));
            }
        }
        Self { config, scope, listing, go_gaps, doubtful_documents, doubtful_dirs }
    }

    /// Whether the config's whole directory is under a PATH.
    pub fn is_whole(&self) -> bool {
        self.scope.has_tree(self.config.root())
    }

    pub fn checked(&self, allow: &Allow) -> bool {
        let base = allow.path.as_ref().map(|globs| globs.base()).unwrap_or_default();
        let glob = allow.path.as_ref().map_or("", |globs| &globs.lines[0]);
        let only_documents = [".json", ".yaml", ".yml"].iter().any(|ending| glob.ends_with(ending));
        // Standard input may hold something else on each run.
        glob != STDIN
            && self.searched(&base)
            && !self.doubtful_dirs.iter().any(|dir| dir.starts_with(&base) || base.starts_with(dir))
            && !(reads_documents(allow.rule) && self.doubtful_documents.iter().any(|path| allow.covers(path)))
            && !self.go_gaps.iter().any(|gap| may_hide(gap, allow, only_documents))
    }

    /// Whether everything at the relative path `base` was examined.
    fn searched(&self, base: &Path) -> bool {
        let mut path = self.config.root().to_owned();
        for name in base.components() {
            match name {
                Component::ParentDir => drop(path.pop()),
                _ => path.push(name),
            }
        }
        if self.config.excludes(&path) {
            return false;
        }
        if !path.exists() {
            return path.parent().is_some_and(|dir| self.scope.has_tree(dir));
        }
        // What an ignore file hides is under a PATH, but not in the listing.
        let documents = &self.listing.documents;
        let next_document = documents.get(documents.partition_point(|document| document.path < path));
        let has_document = next_document.is_some_and(|document| document.path.starts_with(&path));
        let has_go = |dir: &Path| {
            let mut later = self.listing.go_files.range::<Path, _>((Bound::Included(dir), Bound::Unbounded));
            later.next().is_some_and(|(listed, _)| listed.starts_with(dir))
        };
        if path.is_dir() {
            self.scope.has_tree(&path) && (has_document || has_go(&path))
        } else {
            has_document || (is_go(&path) && self.scope.has_file(&path) && path.parent().is_some_and(has_go))
        }
    }
}

fn is_build_file(path: &Path) -> bool {
    ["go.mod", "go.work", "modules.txt"].iter().any(|name| path.ends_with(name))
}

fn reads_documents(rule: Rule) -> bool {
    use Rule::*;
    !matches!(rule, MissingModelName | InheritedModelName | WrongModelName | KeyMismatch | BadMarker | StaleMap)
}

/// Whether, had this Go source been known, the entry might have matched.
fn may_hide(gap: &Gap, allow: &Allow, only_documents: bool) -> bool {
    use Rule::*;
    match allow.rule {
        CrdRef | CrdSchema | UndefinedKind | UnusedAllow => false,
        // These compare documents with Go types too, and an embedded field can come from any module.
        NestedEmbed | FlattenedEmbed | FieldMismatch | FieldCollision => true,
        _ if only_documents => false,
        InheritedModelName | DuplicateName | StaleMap | DanglingRef | ReversedName | KeyMismatch => true,
        // These rest on the subject's own package, so a missing module hides only its own names.
        SlashName | MissingModelName | WrongModelName | BadMarker => {
            let module = gap.subject.split_once('@').filter(|_| is_build_file(&gap.location.path));
            let subject = allow.subject.as_ref().and_then(|glob| literal(glob.glob()));
            module.zip(subject).is_none_or(|((module, _), subject)| subject.starts_with(module))
        }
    }
}
