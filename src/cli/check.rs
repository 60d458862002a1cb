//! `check`.

use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;

use super::examine::{Examined, Examiner, Selection};
use super::{Outcome, deliver, output};
use crate::config::Config;
use crate::diagnostic::{Failure, Report, Severity};
use crate::load::{Repository, Scope};
use crate::report::{self, Paths};
use crate::source::Text;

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
    /// Allow all that is reported today, in .goapi-names.toml, so that only new findings fail
    #[arg(long)]
    accept: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Github,
    Sarif,
}

pub(super) fn run(args: Args, paths: &Paths) -> Outcome {
    // Freeing all that was read would take a twentieth of the run, on one thread, just before it ends.
    let repository = ManuallyDrop::new(Repository::open(Scope::new(&paths.working_dir, &args.selection.paths)?));
    let Examined { mut report, survey } = Examiner::new(&args.selection, paths)?.examine(&repository)?;
    std::mem::forget(survey);
    if args.accept {
        accept(&mut report, paths)?;
    }
    match args.format {
        Format::Text => {
            output::styled(&report::text::check(&report, paths))?;
            output::note(&report::text::summary(&report));
        }
        Format::Json => output::data(&report::json::check(&report, paths))?,
        Format::Github => {
            output::data(&report::github::check(&report, &as_github_sees(paths)))?;
            output::note(&report::text::summary(&report));
        }
        Format::Sarif => output::data(&report::sarif::check(&report, &as_github_sees(paths), read_again))?,
    }
    let doubtful = !args.accept && (!report.findings.is_empty() || !report.gaps.is_empty());
    Ok(ExitCode::from(u8::from(report.count(Severity::Error) > 0 || (args.strict && doubtful))))
}

/// Moves the report's findings into the config file.
fn accept(report: &mut Report, paths: &Paths) -> Result<(), Failure> {
    if report.findings.is_empty() {
        output::note("nothing to accept\n");
        return Ok(());
    }
    let config = Config::find(&paths.working_dir)?;
    let (text, added) = config.accepting(&std::mem::take(&mut report.findings));
    deliver::file(&config.path, &text)?;
    output::note(&format!("accepted {} in {}\n", report::text::count(added, "subject"), paths.show(&config.path)));
    Ok(())
}

/// GitHub places a result by its path from the top of the repository, wherever the step runs.
fn as_github_sees(paths: &Paths) -> Paths {
    let workspace = std::env::var_os("GITHUB_WORKSPACE").and_then(|dir| dunce::canonicalize(dir).ok());
    let top = workspace.and_then(|workspace| {
        let mut dirs = paths.working_dir.ancestors().take_while(|dir| dir.starts_with(&workspace));
        dirs.find(|&dir| dir == workspace || dir.join(".git").exists())
    });
    Paths { working_dir: top.unwrap_or(&paths.working_dir).to_owned() }
}

/// Standard input and pipes can be read only once.
fn read_again(path: &Path) -> Option<String> {
    (path.is_absolute() && path.is_file()).then(|| Text::read(path).ok())?.map(|text| text.body)
}
