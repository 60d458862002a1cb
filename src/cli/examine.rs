//! What `check` and `fix` share: the choice of what to check, and one run of the rules.

use std::path::PathBuf;

use super::Preview;
use crate::config::Config;
use crate::diagnostic::{Failure, Finding, Report, Rule};
use crate::document::Document;
use crate::load::Repository;
use crate::report::Paths;
use crate::rules;
use crate::source::{Position, Text, Unreadable};
use crate::spec::Spec;
use crate::survey::Survey;

/// What to check; `fix` repairs the same selection.
#[derive(clap::Args)]
pub(super) struct Selection {
    /// Directories, Go files or documents; `-` is standard input [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Only this rule; may be repeated (`goapi-names explain` lists them)
    #[arg(long = "rule", value_name = "ID", hide_possible_values = true)]
    pub rules: Vec<Rule>,
    /// A correct document to compare definitions with, where their Go source is not at hand
    #[arg(long = "reference", value_name = "FILE")]
    pub references: Vec<PathBuf>,
    #[command(flatten)]
    pub preview: Preview,
}

pub(super) struct Examiner<'s> {
    selection: &'s Selection,
    config: Config,
    /// Read once, since one may be a pipe.
    references: Vec<(PathBuf, Text)>,
}

pub(super) struct Examined<'a> {
    pub report: Report,
    /// `None` if no Go file is under the PATHs.
    pub survey: Option<Survey<'a>>,
}

impl<'s> Examiner<'s> {
    pub fn new(selection: &'s Selection, paths: &Paths) -> Result<Self, Failure> {
        let read = |given: &PathBuf| {
            let path = paths.absolute(given);
            Text::read(&path).map_err(|why| Failure::file(&path, why)).map(|text| (path, text))
        };
        let references = selection.references.iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self { selection, config: Config::find(&paths.working_dir)?, references })
    }

    /// Runs the selected rules on everything under the PATHs.
    pub fn examine<'a>(&self, repository: &'a Repository) -> Result<Examined<'a>, Failure> {
        self.examine_noting(repository, |_, _| {})
    }

    /// `note` sees the findings of all rules, before the config file takes any away, and after.
    pub fn examine_noting<'a>(
        &self,
        repository: &'a Repository,
        note: impl FnOnce(&[Finding], &[Finding]),
    ) -> Result<Examined<'a>, Failure> {
        let parsed = self
            .references
            .iter()
            .map(|(path, text)| Document::parse(path, &text.body).map_err(|why| Failure::file(path, why)));
        let documents = parsed.collect::<Result<Vec<_>, _>>()?;
        if let Some(stranger) = documents.iter().find(|document| Spec::all(document).next().is_none()) {
            let why = Unreadable::new(Position::START, "holds no Swagger 2.0 or OpenAPI 3 document to refer to");
            return Err(Failure::file(&stranger.path, why));
        }
        let references: Vec<_> = documents.iter().flat_map(Spec::all).collect();

        let listing = &repository.listing;
        let mut report = Report { gaps: listing.gaps.clone(), ..Report::default() };
        report.absorb(rules::documents::check(repository, &references)?);
        let preview = self.selection.preview.apiserver.as_ref();
        let survey = repository.has_go_under_paths().then(|| Survey::new(repository, preview));
        match &survey {
            Some(survey) => report.absorb(rules::go::check(survey)),
            None if report.counts.documents + report.gaps.len() == 0 => {
                return Err(Failure::cannot_run("nothing to check: no Go file, OpenAPI document or CRD"));
            }
            None => {}
        }
        let all = report.findings.clone();
        self.config.apply(&mut report, &repository.scope, listing);
        note(&all, &report.findings);
        let rules = &self.selection.rules;
        report.findings.retain(|finding| rules.is_empty() || rules.contains(&finding.rule));
        report.settle();
        Ok(Examined { report, survey })
    }
}
