//! Hands results over: a plan as files or as a patch, and a document to a file or to standard output.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::{output, write};
use crate::diagnostic::Failure;
use crate::document::Format;
use crate::repair::Plan;
use crate::report::{self, Paths};
use crate::source::Location;

/// Writes the plan's files or, for `diff`, prints it. Says whether it has any.
pub(super) fn plan(plan: &Plan, diff: bool, paths: &Paths) -> Result<bool, Failure> {
    let files = &plan.files.edited;
    if diff {
        // git takes a patch's paths from the top of the repository, wherever it runs.
        let top = paths.working_dir.ancestors().find(|dir| dir.join(".git").exists()).unwrap_or(&paths.working_dir);
        let from_top = Paths { working_dir: top.to_owned() };
        for (path, new) in files {
            let old = path.exists().then(|| std::fs::read_to_string(path)).transpose();
            let old = old.map_err(|error| Failure::file(path, error.into()))?;
            output::data(&report::repairs::patch(&from_top.show(path), old.as_deref(), new))?;
        }
    } else {
        write::replace_files(files).map_err(|stopped| {
            let changed: Vec<_> = stopped.changed.iter().map(|path| paths.show(path)).collect();
            let state = if changed.is_empty() {
                "no file was changed".to_owned()
            } else {
                format!("only these were changed: {}", changed.join(", "))
            };
            unwritten(stopped.path, &format!("{}; {state}", stopped.error))
        })?;
        output::styled(&report::repairs::changes(plan, paths))?;
    }
    output::note(&report::repairs::remarks(plan, paths));
    Ok(!files.is_empty())
}

/// Where a command's document goes, and in which format.
#[derive(clap::Args)]
pub(super) struct Destination {
    /// How to write the result [default: by the ending of FILE in -o, else as the input, else json]
    #[arg(long)]
    format: Option<FormatName>,
    /// Write to FILE, and not to standard output
    #[arg(short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Json,
    #[value(alias = "yml")]
    Yaml,
}

impl Destination {
    /// The format that was asked for, by name or by the file's ending.
    pub fn format(&self) -> Option<Format> {
        let by_ending = || FormatName::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(by_ending).map(|name| match name {
            FormatName::Json => Format::Json,
            FormatName::Yaml => Format::Yaml,
        })
    }

    /// `-` as the file means standard output.
    pub fn deliver(&self, text: &str, paths: &Paths) -> Result<(), Failure> {
        match self.output.as_ref().map(|file| paths.absolute(file)).filter(|path| path.is_absolute()) {
            Some(path) => file(&path, text),
            None => output::data(text),
        }
    }
}

pub(super) fn file(path: &Path, text: &str) -> Result<(), Failure> {
    write::replace_file(path, text).map_err(|error| unwritten(path, &error.to_string()))
}

fn unwritten(path: &Path, why: &str) -> Failure {
    Failure::cannot_run(format!("cannot be written: {why}")).at(Location::start_of(path))
}
