//! A proven fault in the user's files.

use super::Rule;
use crate::source::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Severity {
    /// A real defect with no proven harm here.
    Warning,
    /// Proven to break something at the pinned versions.
    Error,
}

impl Severity {
    pub fn error_if(breaks: bool) -> Self {
        if breaks { Self::Error } else { Self::Warning }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// Another end of the problem.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Related {
    pub location: Location,
    pub message: String,
}

/// One thing that a finding is about. Its places leave the finding with it when it is allowed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Subject {
    pub name: String,
    pub related: Vec<Related>,
}

impl Subject {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), related: Vec::new() }
    }

    pub fn related(mut self, location: Location, message: impl Into<String>) -> Self {
        self.related.push(Related { location, message: message.into() });
        self
    }
}

/// A finding's first line. A count is filled in late, since allowed subjects are taken out first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Message {
    Plain(String),
    Counted { one: &'static str, many: &'static str, rest: String },
}

impl Message {
    /// `counted("type is", "types are", "unnamed")` reads "1 type is unnamed" or "2 types are unnamed".
    pub fn counted(one: &'static str, many: &'static str, rest: impl Into<String>) -> Self {
        Self::Counted { one, many, rest: rest.into() }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self::Plain(text)
    }
}

/// One cause, with all its subjects.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Finding {
    pub location: Location,
    pub rule: Rule,
    pub severity: Severity,
    pub message: Message,
    /// What to do.
    pub help: String,
    pub subjects: Vec<Subject>,
    /// Places that concern every subject.
    pub related: Vec<Related>,
    /// Whether `fix` repairs it.
    pub fixable: bool,
}

impl Finding {
    pub fn new(rule: Rule, severity: Severity, location: Location, message: impl Into<Message>) -> Self {
        Self {
            location,
            rule,
            severity,
            message: message.into(),
            help: String::new(),
            subjects: Vec::new(),
            related: Vec::new(),
            fixable: false,
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn subjects(mut self, subjects: impl IntoIterator<Item = Subject>) -> Self {
        self.subjects.extend(subjects);
        self
    }

    pub fn related(mut self, location: Location, message: impl Into<String>) -> Self {
        self.related.push(Related { location, message: message.into() });
        self
    }

    pub fn fixable(self, fixable: bool) -> Self {
        Self { fixable, ..self }
    }

    pub fn text(&self) -> String {
        match &self.message {
            Message::Plain(text) => text.clone(),
            Message::Counted { one, rest, .. } if self.subjects.len() == 1 => format!("1 {one} {rest}"),
            Message::Counted { many, rest, .. } => format!("{} {many} {rest}", self.subjects.len()),
        }
    }

    /// Every place that it mentions.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        self.all_related().map(|related| &related.location).chain([&self.location])
    }

    /// The finding's own related places, then each subject's.
    pub fn all_related(&self) -> impl Iterator<Item = &Related> {
        self.related.iter().chain(self.subjects.iter().flat_map(|subject| &subject.related))
    }
}
