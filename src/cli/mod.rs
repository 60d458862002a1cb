//! The command line: arguments, output, exit status, and one file for each command.

mod check;
mod completions;
mod deliver;
mod examine;
mod explain;
mod fix;
mod inline;
mod names;
mod openapi;
mod output;
mod progress;
mod stubs;
mod why;
mod write;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::builder::{PossibleValue, Styles};
use clap::{ColorChoice, Parser, Subcommand, ValueEnum};

use crate::diagnostic::{Failure, Rule};
use crate::generator::Release;
use crate::report::Paths;

/// The exit status of a command that ran: 0, or 1 if it found something.
type Outcome = Result<ExitCode, Failure>;

const EXAMPLE: &str = "\
Example: goapi-names check            find what will break, from here down
         goapi-names fix --diff       preview the repairs
         goapi-names check --accept   let today's findings pass; fail on new ones";

const EXIT_STATUS: &str = "Exit status: 0 if no error was found, 1 if one was, 2 if the command could not run.";

const HELP_STYLES: Styles = Styles::styled()
    .header(AnsiColor::Green.on_default().bold())
    .usage(AnsiColor::Green.on_default().bold())
    .literal(AnsiColor::Cyan.on_default().bold())
    .placeholder(AnsiColor::Cyan.on_default());

#[derive(Parser)]
#[command(name = "goapi-names", bin_name = "goapi-names", version, propagate_version = true, about)]
#[command(before_help = EXAMPLE, after_help = EXIT_STATUS, styles = HELP_STYLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", display_order = 100)]
    directory: Option<PathBuf>,
    /// When to use colour; NO_COLOR also turns it off
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 101)]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Fix(fix::Args),
    Stubs(stubs::Args),
    Names(names::Args),
    Why(why::Args),
    Openapi(openapi::Args),
    Inline(inline::Args),
    Explain(explain::Args),
    Completions(completions::Args),
}

/// The flag of every command that reads Go.
#[derive(clap::Args)]
struct Preview {
    /// Act as if this k8s.io/apiserver were pinned, with its own kube-openapi, such as v0.35.0
    #[arg(long, value_name = "VERSION")]
    apiserver: Option<Release>,
}

impl ValueEnum for Rule {
    fn value_variants<'a>() -> &'a [Self] {
        Rule::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.id()))
    }
}

pub(crate) fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let args: Vec<OsString> = args.into_iter().collect();
    let cli = match Cli::try_parse_from(&args) {
        Ok(cli) => cli,
        Err(usage) => {
            output::choose_colour(colour_asked_for(&args));
            return output::usage(&usage);
        }
    };
    output::choose_colour(cli.color);
    let paths = match enter(cli.directory) {
        Ok(working_dir) => Paths { working_dir },
        Err(failure) => return output::fail(&failure, &Paths { working_dir: PathBuf::new() }),
    };
    progress::start();
    let outcome = match cli.command {
        Command::Check(args) => check::run(args, &paths),
        Command::Fix(args) => fix::run(args, &paths),
        Command::Stubs(args) => stubs::run(args, &paths),
        Command::Names(args) => names::run(args, &paths),
        Command::Why(args) => why::run(args, &paths),
        Command::Openapi(args) => openapi::run(args, &paths),
        Command::Inline(args) => inline::run(args, &paths),
        Command::Explain(args) => explain::run(args),
        Command::Completions(args) => completions::run(args),
    };
    outcome.unwrap_or_else(|failure| output::fail(&failure, &paths))
}

/// The value of `--color`, for when clap stops at `--help` or at a mistake and returns no arguments.
fn colour_asked_for(args: &[OsString]) -> ColorChoice {
    let flags = args.iter().filter_map(|arg| arg.to_str()).take_while(|&arg| arg != "--");
    let mut words = flags.flat_map(|arg| arg.splitn(2, '=')).skip_while(|&word| word != "--color");
    words.nth(1).and_then(|when| when.parse().ok()).unwrap_or_default()
}

/// Moves to `directory`, and returns the working directory.
fn enter(directory: Option<PathBuf>) -> Result<PathBuf, Failure> {
    let directory = directory.unwrap_or_else(|| ".".into());
    std::env::set_current_dir(&directory)
        .and_then(|()| dunce::canonicalize("."))
        .map_err(|error| Failure::cannot_run(format!("cannot enter {}: {error}", directory.display())))
}
