//! Checks and repairs the OpenAPI of Kubernetes-style Go APIs, from source alone.
//!
//! The command line is the product; this library only lets `main` start it.

// A module imports only from those above it. The blank lines keep rustfmt from sorting them.
#[cfg(test)]
mod mutation;

mod source;

mod diagnostic;

mod document;

mod go_syntax;

mod load;

mod go_types;

mod generator;

mod model_name;

mod lookup;

mod survey;

mod spec;

mod crd;

mod inline;

mod rules;

mod config;

mod repair;

mod export;

mod story;

mod report;

mod cli;

/// Runs the command line `args`, program name first, and returns its exit status.
pub fn run(args: impl IntoIterator<Item = std::ffi::OsString>) -> std::process::ExitCode {
    cli::run(args)
}
