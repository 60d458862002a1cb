//! The only place that prints results and notes.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::ColorChoice;

use super::progress;
use crate::diagnostic::Failure;
use crate::report::text::RED;
use crate::report::{Paths, inert};

pub(super) fn choose_colour(choice: ColorChoice) {
    match choice {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    }
    .write_global();
}

/// Prints a result for people, in colour if that is wanted.
pub(super) fn styled(text: &str) -> Result<(), Failure> {
    deliver(anstream::stdout().lock(), text)
}

/// Prints a result for programs, byte for byte.
pub(super) fn data(text: &str) -> Result<(), Failure> {
    deliver(io::stdout().lock(), text)
}

fn deliver(mut stream: impl Write, text: &str) -> Result<(), Failure> {
    progress::stop();
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::cannot_run(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints to standard error. If that fails, there is nowhere left to say so.
pub(super) fn note(text: &str) {
    progress::stop();
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub(super) fn fail(failure: &Failure, paths: &Paths) -> ExitCode {
    let place = failure.location.as_ref().map_or_else(|| "goapi-names".to_owned(), |location| paths.place(location));
    let lines: Vec<_> = failure.message.split('\n').map(inert).collect();
    note(&format!("{place}: {RED}error:{RED:#} {}\n", lines.join("\n    ")));
    ExitCode::from(failure.status)
}

/// Prints help, the version or a usage error.
pub(super) fn usage(usage: &clap::Error) -> ExitCode {
    let text = usage.render().ansi().to_string();
    if usage.use_stderr() {
        note(&text);
        return ExitCode::from(2);
    }
    ExitCode::from(if styled(&text).is_ok() { 0 } else { 2 })
}
