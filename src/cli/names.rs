//! `names`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Outcome, Preview, output};
use crate::diagnostic::{Failure, Report};
use crate::load::{Repository, Scope};
use crate::report::{self, Paths};
use crate::survey::{ApiPackage, Survey};

/// List each API type's model name, and the dotted name that it should have
#[derive(clap::Args)]
#[command(before_help = "Example: goapi-names names ./pkg/apis --format json")]
pub(super) struct Args {
    /// Directories or Go files [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the names
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    preview: Preview,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(super) fn run(args: Args, paths: &Paths) -> Outcome {
    let repository = Repository::open(Scope::new(&paths.working_dir, &args.paths)?);
    if !repository.has_go_under_paths() {
        return Err(Failure::cannot_run("nothing to list: no Go file"));
    }
    let survey = Survey::new(&repository, args.preview.apiserver.as_ref());
    let unread = repository.listing.gaps.iter().chain(&survey.gaps).cloned();
    let mut unknown =
        Report { gaps: unread.chain(survey.reported().flat_map(ApiPackage::name_gaps)).collect(), ..Report::default() };
    unknown.settle();
    let models = survey.reported_models();
    match args.format {
        Format::Text => {
            output::styled(&report::names::text(&models))?;
            output::note(&report::text::check(&unknown, paths));
        }
        Format::Json => output::data(&report::names::json(&models, &unknown.gaps, paths))?,
    }
    Ok(ExitCode::SUCCESS)
}
