//! `inline`.

use super::Outcome;
use crate::diagnostic::Failure;
use crate::report::Paths;

/// Replace each $ref of a schema, and make it one that the API server takes in a CRD
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _paths: &Paths) -> Outcome {
    Err(Failure::cannot_run("not built yet"))
}
