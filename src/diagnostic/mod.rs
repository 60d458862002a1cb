//! What a run has to say: findings, gaps and failures. Data only.

mod finding;
mod rule;

use std::sync::Arc;

pub(crate) use finding::{Finding, Message, Related, Severity, Subject};
pub(crate) use rule::Rule;

use crate::source::{Location, Unreadable};

/// Something that could not be known. Gaps with one cause compare equal, so each is reported once.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Gap(Arc<GapDetails>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GapDetails {
    pub location: Location,
    /// What was left unchecked; empty for the file at `location` itself.
    pub subject: String,
    /// The cause and its remedy.
    pub reason: String,
}

impl Gap {
    pub fn new(location: Location, subject: impl Into<String>, reason: impl Into<String>) -> Self {
        Self(Arc::new(GapDetails { location, subject: subject.into(), reason: reason.into() }))
    }

    /// A whole file that could not be read or parsed.
    pub fn file(path: &std::path::Path, why: Unreadable) -> Self {
        Self::new(Location { path: path.into(), position: why.position }, "", why.cause)
    }
}

impl std::ops::Deref for Gap {
    type Target = GapDetails;

    fn deref(&self) -> &GapDetails {
        &self.0
    }
}

/// A value, or why it is unknown. `Fact<Option<T>>` is `None` only after a complete search.
pub(crate) type Fact<T> = Result<T, Gap>;

/// How much was judged.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub packages: usize,
    pub models: usize,
    pub maps: usize,
    pub documents: usize,
}

/// The outcome of checking.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub findings: Vec<Finding>,
    pub gaps: Vec<Gap>,
    pub counts: Counts,
}

impl Report {
    pub fn absorb(&mut self, other: Report) {
        self.findings.extend(other.findings);
        self.gaps.extend(other.gaps);
        self.counts.packages += other.counts.packages;
        self.counts.models += other.counts.models;
        self.counts.maps += other.counts.maps;
        self.counts.documents += other.counts.documents;
    }

    /// Puts everything in one fixed order, and lists each gap once.
    pub fn settle(&mut self) {
        self.findings.sort();
        self.findings.dedup();
        self.gaps.sort();
        self.gaps.dedup();
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

/// Why a command did not do its job.
#[derive(Debug)]
pub(crate) struct Failure {
    pub location: Option<Location>,
    pub message: String,
    pub status: u8,
}

impl Failure {
    /// Bad usage or unusable input: exit status 2.
    pub fn cannot_run(message: impl Into<String>) -> Self {
        Self { location: None, message: message.into(), status: 2 }
    }

    /// The input was understood, but has no correct answer: exit status 1.
    pub fn no_result(message: impl Into<String>) -> Self {
        Self { location: None, message: message.into(), status: 1 }
    }

    /// A file that the user named cannot be used.
    pub fn file(path: &std::path::Path, why: Unreadable) -> Self {
        Self::cannot_run(why.cause).at(Location { path: path.into(), position: why.position })
    }

    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }
}
