//! Reads the file, and refuses what it does not understand by line and key.

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use foldhash::HashMap;
use globset::{Glob, GlobSet};
use toml_edit::{Document, Item, Key, TableLike, Value};

use super::globs::{PathGlobs, subject_glob};
use super::{Allow, Config, InlineList};
use crate::diagnostic::Rule;
use crate::source::{LineIndex, Position, Text, Unreadable};

type Span = Option<Range<usize>>;

pub(super) fn config(path: &Path, text: Text) -> Result<Config, Unreadable> {
    let mut reader = Reader { lines: LineIndex::new(&text.body), paths: HashMap::default() };
    let document = Document::parse(text.body.as_str()).map_err(|error| {
        let position = reader.position(error.span());
        let line = text.body.lines().nth(position.line as usize - 1).unwrap_or_default();
        let key = line.split_once('=').map(|(key, _)| format!(" at `{:.40}`", key.trim())).unwrap_or_default();
        Unreadable::new(position, format!("is not valid TOML{key}: {}", error.message()))
    })?;
    let top = document.as_table();
    reader.refuse_unknown_keys(top, &["exclude", "allow"])?;
    let exclude = reader.exclude(top.get("exclude"))?;
    let allows = top.get("allow").map_or(Ok(Vec::new()), |list| reader.allows(list))?;
    let inline_list = top.get("allow").and_then(Item::as_array).and_then(|list| {
        let last = list.iter().last().filter(|_| !list.trailing_comma());
        let missing_comma = last.and_then(Value::span).map(|span| span.end);
        Some(InlineList { missing_comma, closing_bracket: list.span()?.end - 1 })
    });
    let any = Glob::new("*").expect("the glob is valid");
    let subjects =
        GlobSet::new(allows.iter().map(|allow| allow.subject.as_ref().unwrap_or(&any))).map_err(|error| {
            Unreadable::new(Position::START, format!("`subject` globs cannot be used: {}", error.kind()))
        })?;
    Ok(Config { path: path.to_owned(), text, exclude, allows, subjects, inline_list })
}

struct Reader {
    lines: LineIndex,
    /// Accepted entries repeat a few paths many times.
    paths: HashMap<String, Rc<PathGlobs>>,
}

impl Reader {
    fn position(&self, span: Span) -> Position {
        span.map_or(Position::START, |span| self.lines.position(span.start))
    }

    fn refuse(&self, span: Span, cause: impl Into<String>) -> Unreadable {
        Unreadable::new(self.position(span), cause)
    }

    fn bad_glob(&self, span: Span, key: &str, glob: &str, cause: &str) -> Unreadable {
        self.refuse(span, format!("`{key}` has the bad glob `{glob:.100}`: {cause}"))
    }

    fn refuse_unknown_keys(&self, table: &dyn TableLike, known: &[&str]) -> Result<(), Unreadable> {
        let Some((key, _)) = table.iter().find(|(key, _)| !known.contains(key)) else { return Ok(()) };
        let advice = match key {
            "exclude" => "move it above the first `[[allow]]`".to_owned(),
            _ => format!("the keys here are `{}`", known.join("`, `")),
        };
        Err(self.refuse(table.key(key).and_then(Key::span), format!("unknown key `{key:.100}`; {advice}")))
    }

    fn exclude(&self, item: Option<&Item>) -> Result<PathGlobs, Unreadable> {
        let wrong = |span| self.refuse(span, r#"`exclude` must be a list of strings, such as ["third_party/**"]"#);
        let list = item.map(|item| item.as_array().ok_or_else(|| wrong(item.span()))).transpose()?;
        let values: Vec<&Value> = list.into_iter().flatten().collect();
        let lines: Vec<&str> =
            values.iter().map(|value| value.as_str().ok_or_else(|| wrong(value.span()))).collect::<Result<_, _>>()?;
        PathGlobs::new(&lines).map_err(|(at, cause)| self.bad_glob(values[at].span(), "exclude", lines[at], &cause))
    }

    fn allows(&mut self, list: &Item) -> Result<Vec<Allow>, Unreadable> {
        const WRONG: &str = "`allow` must be a list of tables; start each entry with `[[allow]]`";
        match list {
            Item::ArrayOfTables(tables) => tables.iter().map(|table| self.allow(table, table.span())).collect(),
            Item::Value(Value::Array(values)) => values
                .iter()
                .map(|value| match value.as_inline_table() {
                    Some(table) => self.allow(table, value.span()),
                    None => Err(self.refuse(value.span(), WRONG)),
                })
                .collect(),
            _ => Err(self.refuse(list.span(), WRONG)),
        }
    }

    fn allow(&mut self, table: &dyn TableLike, span: Span) -> Result<Allow, Unreadable> {
        self.refuse_unknown_keys(table, &["rule", "subject", "path", "reason"])?;
        let required = |key| {
            self.string(table, key)?.ok_or_else(|| self.refuse(span.clone(), format!("this entry has no `{key}`")))
        };
        let (id, id_span) = required("rule")?;
        let rule = Rule::from_id(id).ok_or_else(|| self.refuse(id_span, unknown_rule(id)))?;
        let (reason, reason_span) = required("reason")?;
        if reason.trim().is_empty() {
            return Err(self.refuse(reason_span, "`reason` is empty; say why this is allowed"));
        }
        let subject = self
            .string(table, "subject")?
            .map(|(glob, span)| subject_glob(glob).map_err(|cause| self.bad_glob(span, "subject", glob, &cause)))
            .transpose()?;
        let path = self.string(table, "path")?.map(|(glob, span)| self.path(glob, span)).transpose()?;
        Ok(Allow { position: self.position(span), rule, subject, path })
    }

    fn path(&mut self, glob: &str, span: Span) -> Result<Rc<PathGlobs>, Unreadable> {
        if let Some(known) = self.paths.get(glob) {
            return Ok(known.clone());
        }
        if glob.starts_with('!') {
            return Err(self.bad_glob(span, "path", glob, "`!` alone would match nothing"));
        }
        let built = Rc::new(PathGlobs::new(&[glob]).map_err(|(_, cause)| self.bad_glob(span, "path", glob, &cause))?);
        self.paths.insert(glob.to_owned(), built.clone());
        Ok(built)
    }

    fn string<'t>(&self, table: &'t dyn TableLike, key: &str) -> Result<Option<(&'t str, Span)>, Unreadable> {
        let Some((name, item)) = table.get_key_value(key) else { return Ok(None) };
        let text = item.as_str().ok_or_else(|| self.refuse(name.span(), format!("`{key}` must be one string")))?;
        Ok(Some((text, item.span())))
    }
}

fn unknown_rule(id: &str) -> String {
    let id = format!("{id:.100}");
    let advice = match Rule::ALL.iter().map(|rule| (strsim::levenshtein(&id, rule.id()), rule.id())).min() {
        Some((..=3, near)) => format!("did you mean `{near}`?"),
        _ => "`goapi-names explain` lists the rules".to_owned(),
    };
    format!("`rule` names the unknown rule `{id}`; {advice}")
}
