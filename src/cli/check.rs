//! `check`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Outcome, Preview, output};
use crate::diagnostic::{Failure, Report, Rule, Severity};
use crate::load::{Repository, Scope};
use crate::report::{self, Paths};
use crate::rules;
use crate::survey::Survey;

/// Find what will break in the OpenAPI of Go types, generated maps, documents and CRDs
#[derive(clap::Args)]
#[command(before_help = "Example: goapi-names check ./pkg/apis")]
pub(super) struct Args {
    #[command(flatten)]
    selection: Selection,
    /// How to print the results
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also fail on warnings and on anything left unchecked
    #[arg(long)]
    strict: bool,
}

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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(super) fn run(args: Args, paths: &Paths) -> Outcome {
    let report = examine(&args.selection, paths)?;
    match args.format {
        Format::Text => {
            output::styled(&report::text::check(&report, paths))?;
            output::note(&report::text::summary(&report));
        }
        Format::Json => output::data(&report::json::check(&report, paths))?,
    }
    let doubtful = !report.findings.is_empty() || !report.gaps.is_empty();
    Ok(ExitCode::from(u8::from(report.count(Severity::Error) > 0 || (args.strict && doubtful))))
}

/// Runs the selected rules on everything under the PATHs.
pub(super) fn examine(selection: &Selection, paths: &Paths) -> Result<Report, Failure> {
    let repository = Repository::open(Scope::new(&paths.working_dir, &selection.paths)?);
    let listing = &repository.listing;
    let mut report = Report { gaps: listing.gaps.clone(), ..Report::default() };
    report.absorb(rules::documents::check(&listing.documents)?);
    if repository.has_go_under_paths() {
        report.absorb(rules::go::check(&Survey::new(&repository, selection.preview.apiserver.as_ref())));
    } else if report.counts.documents + report.gaps.len() == 0 {
        return Err(Failure::cannot_run("nothing to check: no Go file, OpenAPI document or CRD"));
    }
    report.findings.retain(|finding| selection.rules.is_empty() || selection.rules.contains(&finding.rule));
    report.settle();
    Ok(report)
}
