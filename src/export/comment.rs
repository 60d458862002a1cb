//! What the generator makes of a doc comment: a description, and `+name=value` tags.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Schema;
use crate::generator::markers::type_comment;
use crate::go_syntax::Comment;
use crate::go_types::{Field, Named};

/// Each tag that becomes an extension, in the generator's order.
const EXTENSIONS: [(&str, &str); 7] = [
    ("listMapKey", "x-kubernetes-list-map-keys"),
    ("listType", "x-kubernetes-list-type"),
    ("mapType", "x-kubernetes-map-type"),
    ("patchMergeKey", "x-kubernetes-patch-merge-key"),
    ("patchStrategy", "x-kubernetes-patch-strategy"),
    ("structType", "x-kubernetes-map-type"),
    ("validations", "x-kubernetes-validations"),
];

#[derive(Default)]
pub(super) struct Doc<'a> {
    pub lines: Vec<&'a str>,
    tags: BTreeMap<&'a str, Vec<&'a str>>,
}

impl<'a> Doc<'a> {
    fn new(comment: Option<&'a Comment>) -> Self {
        let mut doc = Self { lines: comment.map(Comment::lines).unwrap_or_default(), ..Self::default() };
        for tag in doc.lines.iter().filter_map(|line| line.trim_matches(' ').strip_prefix('+')) {
            let (name, value) = tag.split_once('=').unwrap_or((tag, ""));
            doc.tags.entry(name).or_default().push(value);
        }
        doc
    }

    pub fn of_type(named: &Named<'a>) -> Self {
        Self::new(type_comment(named).map(|(_, comment)| comment))
    }

    pub fn of_field(field: &Field<'a>) -> Self {
        Self::new(field.decl.doc.as_ref())
    }

    pub fn values(&self, tag: &str) -> &[&'a str] {
        self.tags.get(tag).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, tag: &str) -> bool {
        self.tags.contains_key(tag)
    }

    /// A schema with the description, if there is one. `more` continues the comment.
    pub fn description(&self, more: &[String]) -> Schema {
        let mut text = String::new();
        for line in self.lines.iter().copied().chain(more.iter().map(String::as_str)).take_while(|line| *line != "---")
        {
            let line = line.trim_end_matches(' ');
            if ["TODO", "+"].iter().any(|sign| line.trim_start_matches(' ').starts_with(sign)) {
                continue;
            }
            if line.is_empty() || line.starts_with([' ', '\t']) {
                // It takes the place of the space or the line break that ended the line before.
                text.pop();
                text.extend(["\n", line, "\n"]);
            } else {
                text.extend([line, " "]);
            }
        }
        let text = text.trim();
        (!text.is_empty()).then(|| ("description".to_owned(), text.into())).into_iter().collect()
    }

    pub fn extensions(&self) -> Schema {
        let spelled_out = self.values("k8s:openapi-gen").iter().filter_map(|value| value.split_once(':'));
        let spelled_out = spelled_out.filter(|(name, _)| name.starts_with("x-kubernetes-"));
        let mut extensions: Schema = spelled_out.map(|(name, value)| (name.to_owned(), value.into())).collect();
        for (tag, name) in EXTENSIONS {
            let value = match self.values(tag) {
                [] => continue,
                [only] if tag != "listMapKey" => Value::from(*only),
                several => several.into(),
            };
            extensions.insert(name.to_owned(), value);
        }
        extensions
    }
}
