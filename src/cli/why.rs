//! `why`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Outcome, Preview, output};
use crate::config::Config;
use crate::diagnostic::Report;
use crate::load::{Repository, Scope};
use crate::lookup::Lookup;
use crate::report::{self, Paths};
use crate::rules;
use crate::story::Story;
use crate::survey::Survey;

/// Tell how a type gets its name and its definition, or why it gets none
#[derive(clap::Args)]
#[command(before_help = "Example: goapi-names why 'unknown model in reference: \"example.com~1shop~1v1.Cart\"'")]
pub(super) struct Args {
    /// A Go type, a model name in any spelling, a kind, or a whole pasted error
    name: String,
    /// Directories, Go files or documents; `-` is standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    preview: Preview,
}

pub(super) fn run(args: Args, paths: &Paths) -> Outcome {
    let repository = Repository::open(Scope::new(&paths.working_dir, &args.paths)?);
    let survey = Survey::new(&repository, args.preview.apiserver.as_ref());
    let story = Story::tell(&args.name, &Lookup::new(&repository), &survey)?;

    let mut found = rules::go::check(&survey);
    found.absorb(rules::documents::check_specs(&repository)?);
    Config::find(&paths.working_dir)?.apply(&mut found, &repository.scope, &repository.listing);
    found.settle();
    let own = Report { findings: story.own_findings(found.findings), ..Report::default() };
    output::styled(&(report::story::text(&story, paths) + &report::text::check(&own, paths)))?;
    Ok(ExitCode::SUCCESS)
}
