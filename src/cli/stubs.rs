//! `stubs`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Outcome, Preview, deliver, output};
use crate::generator::markers::is_valid_prefix;
use crate::load::{Repository, Scope};
use crate::repair::{self, Plan};
use crate::report::{self, Paths};
use crate::survey::Survey;

/// Add the model-package marker and the missing OpenAPIModelName methods
#[derive(clap::Args)]
#[command(before_help = "Example: goapi-names stubs ./pkg/apis --diff")]
pub(super) struct Args {
    /// Directories or Go files [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing, and print a patch that `git apply` takes
    #[arg(long)]
    diff: bool,
    /// The prefix of a package's names; may be repeated [default: its marker, its methods', or its reversed path]
    #[arg(long = "prefix", value_name = "IMPORT_PATH=PREFIX", value_parser = prefix)]
    prefixes: Vec<(String, String)>,
    #[command(flatten)]
    preview: Preview,
}

fn prefix(given: &str) -> Result<(String, String), &'static str> {
    let (import_path, prefix) = given.split_once('=').ok_or("expected IMPORT_PATH=PREFIX")?;
    if !is_valid_prefix(prefix) {
        return Err("a prefix is words of letters, digits, `-` and `_`, joined by dots, such as com.example.shop.v1");
    }
    Ok((import_path.to_owned(), prefix.to_owned()))
}

pub(super) fn run(args: Args, paths: &Paths) -> Outcome {
    let prefixes = args.prefixes.into_iter().collect();
    let mut plan = Plan::default();
    // The first step may only mend markers.
    for _ in 0..2 {
        let repository = Repository::with_edits(Scope::new(&paths.working_dir, &args.paths)?, plan.files.clone());
        repair::go::stubs_step(
            &repository,
            &Survey::new(&repository, args.preview.apiserver.as_ref()),
            &prefixes,
            &mut plan,
        )?;
    }
    let has_changes = deliver::plan(&plan, args.diff, paths)?;
    output::note(&report::repairs::summary(&plan, args.diff, None));
    Ok(ExitCode::from(u8::from(!plan.declined.is_empty() || (args.diff && has_changes))))
}
