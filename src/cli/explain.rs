//! `explain`.

use std::process::ExitCode;

use super::{Outcome, output};
use crate::diagnostic::Rule;
use crate::report::text::BOLD;

/// Describe a rule, or list them all
#[derive(clap::Args)]
#[command(before_help = "Example: goapi-names explain slash-name")]
pub(super) struct Args {
    /// The id in a finding's square brackets
    #[arg(hide_possible_values = true)]
    rule: Option<Rule>,
}

pub(super) fn run(args: Args) -> Outcome {
    let text: String = match args.rule {
        Some(rule) => format!("{BOLD}{}{BOLD:#}: {}", rule.id(), rule.text()),
        None => Rule::ALL.iter().map(|rule| format!("{BOLD}{:22}{BOLD:#}{}\n", rule.id(), rule.summary())).collect(),
    };
    output::styled(&text)?;
    Ok(ExitCode::SUCCESS)
}
