//! `fix`.

use std::path::Path;
use std::process::ExitCode;

use super::examine::{Examiner, Selection};
use super::{Outcome, deliver, output};
use crate::diagnostic::{Failure, Finding, Report, Severity};
use crate::load::{Repository, Scope};
use crate::repair::go::{Allowed, Fixer};
use crate::repair::{Plan, documents};
use crate::report::{self, Paths};
use crate::source::STDIN;

/// A marker, its methods and the map take a step each; a document's repairs can uncover further ones.
const MAX_STEPS: usize = 8;

/// Repair what `check` reports as errors; with --rule, that rule's warnings too
#[derive(clap::Args)]
#[command(before_help = "Example: goapi-names fix ./pkg --diff")]
pub(super) struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Write nothing, and print a patch that `git apply` takes
    #[arg(long)]
    diff: bool,
}

pub(super) fn run(Args { selection, diff }: Args, paths: &Paths) -> Outcome {
    if selection.paths.iter().any(|path| path == Path::new(STDIN)) {
        return Err(Failure::cannot_run("fix writes in place, so it cannot take standard input; save that to a file"));
    }
    let examiner = Examiner::new(&selection, paths)?;
    let is_chosen = |finding: &Finding| finding.severity == Severity::Error || !selection.rules.is_empty();
    let (mut plan, mut fixer) = (Plan::default(), Fixer::default());
    let mut left = Report::default();
    for step in 0..=MAX_STEPS {
        let repository = Repository::with_edits(Scope::new(&paths.working_dir, &selection.paths)?, plan.files.clone());
        let mut allowed = Allowed::default();
        let examined = examiner.examine_noting(&repository, |all, reported| allowed = Allowed::new(all, reported))?;
        left = examined.report;
        left.findings.retain(is_chosen);
        let done = plan.changes.len();
        if step < MAX_STEPS {
            let fixable: Vec<_> = left.findings.iter().filter(|finding| finding.fixable).collect();
            documents::repair(&repository, &fixable, &mut plan);
            if let Some(survey) = &examined.survey {
                fixer.step(&repository, survey, &fixable, &allowed, &mut plan);
            }
        }
        if plan.changes.len() == done {
            break;
        }
    }

    let has_changes = deliver::plan(&plan, diff, paths)?;
    // What is still here was declined, so the advice to run this command no longer holds.
    for finding in left.findings.iter_mut().filter(|finding| finding.fixable && !plan.declined.is_empty()) {
        finding.help.clear();
    }
    output::note(&report::text::check(&left, paths));
    output::note(&report::repairs::summary(&plan, diff, Some(&left)));
    Ok(ExitCode::from(u8::from(left.count(Severity::Error) > 0 || (diff && has_changes))))
}
