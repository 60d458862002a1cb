//! Each kind's group and version, as its package registers them.

use foldhash::HashMap;
use serde_json::json;

use super::Schema;
use crate::go_syntax::expr;
use crate::go_syntax::lexer::Lexer;
use crate::go_types::{FileScope, META_V1, Named};
use crate::load::{Files, Package};
use crate::spec::KIND_EXTENSION;
use crate::survey::is_kind;

/// Every server registers these in the core group. The rest of their package takes the group of whoever uses it.
const UNVERSIONED: [&str; 5] = ["APIGroup", "APIGroupList", "APIResourceList", "APIVersions", "Status"];

pub(super) struct Groups<'f, 'a> {
    files: &'f Files,
    by_package: HashMap<&'a str, Option<(String, String)>>,
}

impl<'f, 'a> Groups<'f, 'a> {
    pub fn new(files: &'f Files) -> Self {
        Self { files, by_package: HashMap::default() }
    }

    pub fn mark(&mut self, named: &Named<'a>, schema: &mut Schema) {
        let package = named.package();
        let found = match package.import_path {
            META_V1 => UNVERSIONED.contains(&&*named.decl.name).then(|| (String::new(), "v1".to_owned())),
            _ if is_kind(named) => {
                self.by_package.entry(package.import_path).or_insert_with(|| group_version(package, self.files)).clone()
            }
            _ => None,
        };
        if let Some((group, version)) = found {
            schema.insert(
                KIND_EXTENSION.to_owned(),
                json!([{"group": group, "kind": named.decl.name, "version": version}]),
            );
        }
    }
}

/// From a `GroupVersion` literal, best one that a variable of that name holds; else from the `+groupName` marker.
fn group_version(package: Package, files: &Files) -> Option<(String, String)> {
    let (mut unnamed, mut marked) = (None, None);
    let mut scopes: Vec<_> = FileScope::all(package).collect();
    scopes.sort_by_key(|scope| scope.file.uses.registered.is_empty());
    for scope in scopes {
        let Ok(text) = files.text(&scope.file.path) else { continue };
        for (at, word) in text.body.match_indices("GroupVersion{") {
            let Some(found) = literal(scope, &text.body, at + word.len() - 1) else { continue };
            let line = text.body[..at].rsplit('\n').next().unwrap_or_default();
            if line.split_once('=').is_some_and(|(name, _)| name.trim_end().ends_with("GroupVersion")) {
                return Some(found);
            }
            unnamed.get_or_insert(found);
        }
        let group = text.body.lines().find_map(|line| line.strip_prefix("//")?.trim().strip_prefix("+groupName="));
        marked = marked.or(group.map(str::to_owned));
    }
    let by_marker = marked.zip(package.import_path.rsplit('/').next().map(str::to_owned));
    by_marker.or(unnamed)
}

fn literal(scope: FileScope, text: &str, brace: usize) -> Option<(String, String)> {
    let mut lexer = Lexer::new(text, brace..text.len());
    let open = lexer.next().ok()?;
    let value = expr::list(text, brace..lexer.skip_brackets(open).ok()?).ok()?.pop()?;
    let field = |name| value.field(name).map_or(Some(String::new()), |given| scope.string_value(given).ok()?);
    Some((field("Group")?, field("Version").filter(|version| version.starts_with('v'))?))
}
