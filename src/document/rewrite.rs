//! Turns a change of a document's value into the least edits of its text.

use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;
use similar::{Algorithm, DiffTag};

use super::layout::{Entry, Layout};
use super::{Document, Format, Member, Node, Span, Value};
use crate::source::splice;

const ENTANGLED: &str = "YAML anchors, tags or repeated keys are in the way; make the change by hand";

impl Document<'_> {
    /// The text in which some roots have new values. All else stays: comments, order, quotes and spacing.
    pub fn rewrite(&self, changed: &[(&Node, Json)]) -> Result<String, &'static str> {
        let mut editor = Editor { layout: Layout::of(self), edits: Vec::new() };
        for (root, value) in changed {
            editor.node(root, value).ok_or(ENTANGLED)?;
        }
        let text = editor.finish().ok_or(ENTANGLED)?;

        // An edit within an anchor reaches each of its aliases, so only reading the text back proves it right.
        let reread = Document::parse(&self.path, &text).map_err(|_| ENTANGLED)?;
        let is_as_wanted = |(old, new): (&Node, &Node)| match changed.iter().find(|(root, _)| std::ptr::eq(*root, old))
        {
            Some((_, wanted)) => new.to_json() == *wanted,
            None => new.to_json() == old.to_json(),
        };
        let is_right = reread.roots.len() == self.roots.len() && self.roots.iter().zip(&reread.roots).all(is_as_wanted);
        drop(reread);
        if is_right { Ok(text) } else { Err(ENTANGLED) }
    }
}

/// Each step gives `None` where the text is not laid out as it expects.
struct Editor<'a> {
    layout: Layout<'a>,
    edits: Vec<(Span, String)>,
}

impl Editor<'_> {
    fn node(&mut self, old: &Node, new: &Json) -> Option<()> {
        match (&old.value, new) {
            (Value::Object(members), Json::Object(wanted)) => self.object(old, members, wanted),
            (Value::Array(items), Json::Array(wanted)) => self.array(old, items, wanted),
            (Value::String(text), Json::String(wanted)) if text == wanted => Some(()),
            (_, Json::String(wanted)) => self.string(old.span, wanted),
            _ => (old.to_json() == *new).then_some(()),
        }
    }

    fn string(&mut self, span: Span, wanted: &str) -> Option<()> {
        self.edits.push(self.layout.requote(span, wanted)?);
        Some(())
    }

    fn object(&mut self, node: &Node, members: &[Member], wanted: &serde_json::Map<String, Json>) -> Option<()> {
        if members.iter().map(|member| &*member.key).eq(wanted.keys()) {
            let edit =
                |(member, (key, value)): (_, (&String, _))| self.member(node, member, &Entry { key: Some(key), value });
            return members.iter().zip(wanted).try_for_each(edit);
        }
        let last: HashMap<_, _> = members.iter().map(|member| (&*member.key, member)).collect();
        if last.len() < members.len() {
            // Readers keep the last of a repeated key. The others are the user's to sort out.
            return wanted.iter().try_for_each(|(key, new)| self.node(&last.get(&**key)?.value, new));
        }
        let new: Vec<_> = wanted.iter().map(|(key, value)| Entry { key: Some(key), value }).collect();
        let spans: Vec<_> = members.iter().map(|member| self.layout.member_span(member)).collect::<Option<_>>()?;
        // The keys that stay keep their order, so the rest fall into runs between them.
        let (mut from, mut to) = (0, 0);
        while from < members.len() || to < new.len() {
            let gone = members[from..].iter().take_while(|member| !wanted.contains_key(&*member.key)).count();
            let come =
                new[to..].iter().take_while(|entry| entry.key.is_some_and(|key| !last.contains_key(key))).count();
            if gone == come {
                let count = gone.max(1);
                for at in 0..count {
                    self.member(node, members.get(from + at)?, new.get(to + at)?)?;
                }
                (from, to) = (from + count, to + count);
            } else {
                self.edits.push(self.layout.splice(node, &spans, from..from + gone, &new[to..to + come])?);
                (from, to) = (from + gone, to + come);
            }
        }
        Some(())
    }

    /// A member is edited into shape if that can be done, and else written anew.
    fn member(&mut self, parent: &Node, old: &Member, new: &Entry) -> Option<()> {
        let (key, mark) = (new.key?, self.edits.len());
        let keeps_its_keys = || old.value.members().iter().all(|inner| new.value.get(&*inner.key).is_some());
        let has_key = old.key == key || (keeps_its_keys() && self.string(old.key_span, key).is_some());
        if !has_key
            || self.layout.outgrows_its_line(parent, &old.value, new.value)
            || self.node(&old.value, new.value).is_none()
        {
            self.edits.truncate(mark);
            let span = self.layout.member_span(old)?;
            self.edits.push(self.layout.splice(parent, &[span], 0..1, std::slice::from_ref(new))?);
        }
        Some(())
    }

    fn array(&mut self, node: &Node, items: &[Node], wanted: &[Json]) -> Option<()> {
        if items.len() == wanted.len() {
            return items.iter().zip(wanted).try_for_each(|(item, new)| self.node(item, new));
        }
        let old: Vec<_> = items.iter().map(|item| item.to_json().to_string()).collect();
        let new: Vec<_> = wanted.iter().map(Json::to_string).collect();
        let spans: Vec<_> = items.iter().map(|item| self.layout.item_span(node, item)).collect::<Option<_>>()?;
        for (tag, gone, come) in
            similar::capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(|step| step.as_tag_tuple())
        {
            if tag != DiffTag::Equal {
                let entries: Vec<_> = wanted[come].iter().map(|value| Entry { key: None, value }).collect();
                self.edits.push(self.layout.splice(node, &spans, gone, &entries)?);
            }
        }
        Some(())
    }

    fn finish(mut self) -> Option<String> {
        // Each alias of an anchor asks for the same edit.
        if self.layout.format == Format::Yaml {
            let mut seen = HashSet::default();
            self.edits.retain(|edit| seen.insert(edit.clone()));
        }
        splice(self.layout.text, self.edits.into_iter().map(|(span, new)| (span.range(), new)).collect())
    }
}
