//! `completions`.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Outcome, output};

/// Print a script that completes commands, flags and rule ids in your shell
#[derive(clap::Args)]
#[command(before_help = "Example: source <(goapi-names completions bash)")]
pub(super) struct Args {
    /// The shell to write for
    shell: Shell,
}

pub(super) fn run(args: Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "goapi-names", &mut script);
    // For bash, clap_complete spells the hyphen in our name in two ways, so that no subcommand would complete.
    output::data(&String::from_utf8_lossy(&script).replace("goapi__subcmd__names", "goapi__names"))?;
    Ok(ExitCode::SUCCESS)
}
