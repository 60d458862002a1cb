//! The story of a name, told from the same facts that the rules judge.

mod in_documents;
mod in_go;
mod question;

use std::collections::BTreeSet;

use crate::diagnostic::{Failure, Finding, Gap};
use crate::go_types::{Named, TypeName};
use crate::lookup::Lookup;
use crate::source::Location;
use crate::survey::Survey;

/// Types told in full; more are only listed.
const MAX_CHAPTERS: usize = 4;

pub(crate) struct Step {
    pub topic: &'static str,
    pub text: String,
    pub location: Option<Location>,
}

pub(crate) struct Chapter {
    pub title: String,
    pub steps: Vec<Step>,
}

impl Chapter {
    fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), steps: Vec::new() }
    }

    fn say(&mut self, topic: &'static str, location: impl Into<Option<Location>>, text: impl Into<String>) {
        self.steps.push(Step { topic, text: text.into(), location: location.into() });
    }

    fn unknown(&mut self, gap: &Gap) {
        self.say("unchecked", gap.location.clone(), format!("{} {}", gap.subject, gap.reason).trim_start());
    }
}

pub(crate) struct Story {
    pub chapters: Vec<Chapter>,
    /// Every spelling that came up.
    names: BTreeSet<String>,
}

impl Story {
    pub fn tell<'a>(asked: &str, lookup: &Lookup<'a>, survey: &Survey<'a>) -> Result<Self, Failure> {
        let name = question::name_in(asked);
        let mut story = Self { chapters: Vec::new(), names: BTreeSet::from([name.clone()]) };
        let (mut types, gap) = lookup.any(&name).map_or_else(|gap| (Vec::new(), Some(gap)), |types| (types, None));
        let keyed = in_go::keyed(survey, &name);
        if types.is_empty() {
            types.extend(keyed.iter().filter_map(|(_, entry)| entry.named().cloned()));
            types.dedup_by_key(|named| named.name());
        }
        // Of namesakes, such as an internal type and its versions, those that a map holds matter most.
        types.sort_by_key(|named| !survey.maps.iter().any(|map| map.entry_for(named.name()).is_some()));
        for named in types.iter().take(MAX_CHAPTERS) {
            story.chapters.push(in_go::chapter(named, survey, &mut story.names));
        }
        if let Some(others) = types.get(MAX_CHAPTERS..).filter(|others| !others.is_empty()) {
            let mut chapter = Chapter::new("Other types of this name; ask for one in full");
            others.iter().for_each(|named: &Named| chapter.say("declared", named.location(), named.name().to_string()));
            story.chapters.push(chapter);
        }
        if types.is_empty() {
            story.chapters.extend(in_go::unread_chapter(&name, &keyed, survey, gap.as_ref()));
        }

        let is_bare = TypeName::parse(&name).is_none();
        let documents = in_documents::chapters(lookup.repository, &mut story.names, is_bare.then_some(&name))?;
        story.chapters.extend(documents.chapters);
        if story.chapters.is_empty() {
            let suggestion = lookup.suggestion(&name, documents.type_names.iter().map(String::as_str));
            let unknown =
                || Failure::no_result(format!("no type, map or document here knows the name {name}{suggestion}"));
            return Err(gap.filter(|_| suggestion.is_empty()).map_or_else(unknown, Failure::from));
        }
        Ok(story)
    }

    /// Those of `findings` that are about the name, each with only those subjects.
    pub fn own_findings(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        for finding in &mut findings {
            finding.subjects.retain(|subject| {
                let owner = subject.name.split_once('#').map(|(owner, _)| owner);
                [Some(&*subject.name), owner].into_iter().flatten().any(|name| self.names.contains(name))
            });
        }
        findings.retain(|finding| !finding.subjects.is_empty());
        findings
    }
}
