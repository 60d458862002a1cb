//! `openapi`.

use std::process::ExitCode;

use foldhash::HashSet;

use super::deliver::Destination;
use super::{Outcome, Preview};
use crate::diagnostic::Failure;
use crate::document::{Format, render};
use crate::export::{self, Options, targets};
use crate::generator::Pins;
use crate::load::{Repository, Scope};
use crate::lookup::Lookup;
use crate::report::Paths;
use crate::spec::Version;

/// Write a standalone OpenAPI document for Go types and all that they reach
#[derive(clap::Args)]
#[command(
    before_help = "Example: goapi-names openapi k8s.io/api/admission/v1.AdmissionReview --short-names --webhook /mutate"
)]
pub(super) struct Args {
    /// IMPORT_PATH.Type, ./DIR.Type, a model name, or a package for all its generated types
    #[arg(value_name = "TYPE", required = true)]
    types: Vec<String>,
    /// The version of OpenAPI
    #[arg(long, default_value = "3.0")]
    spec: Spec,
    /// What the pinned generator and server would publish, faults included, and not what is true to the wire
    #[arg(long)]
    upstream: bool,
    /// Names fit for classes, lengthened only where two collide
    #[arg(long)]
    short_names: bool,
    /// Add a POST operation at this path that takes and returns the type
    #[arg(long, value_name = "URL_PATH", value_parser = url_path)]
    webhook: Option<String>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    preview: Preview,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Spec {
    #[value(name = "2.0")]
    Two,
    #[value(name = "3.0")]
    Three,
    #[value(name = "3.1")]
    ThreeOne,
}

fn url_path(given: &str) -> Result<String, &'static str> {
    let is_plain = given.starts_with('/') && !given.contains(['{', '}', '?', '#']);
    is_plain.then(|| given.to_owned()).ok_or("expected a plain path that starts with a slash, such as /mutate")
}

pub(super) fn run(args: Args, paths: &Paths) -> Outcome {
    let repository = Repository::open(Scope::new(&paths.working_dir, &[])?);
    let lookup = Lookup::new(&repository);
    let mut roots =
        args.types.iter().map(|given| targets::resolve(&lookup, given)).collect::<Result<Vec<_>, _>>()?.concat();
    let mut seen = HashSet::default();
    roots.retain(|root| seen.insert(root.name()));
    if args.webhook.is_some() && roots.len() > 1 {
        return Err(Failure::cannot_run(format!("--webhook takes one type, and {} were named", roots.len())));
    }
    let options = Options {
        version: match args.spec {
            Spec::Two => Version::Swagger2,
            Spec::Three => Version::OpenApi30,
            Spec::ThreeOne => Version::OpenApi31,
        },
        upstream: args.upstream.then(|| Pins::of(roots[0].package().program, args.preview.apiserver.as_ref())),
        short_names: args.short_names,
        webhook: args.webhook,
    };
    let document = export::document(&roots, &options, repository.files())?;
    args.destination.deliver(&render(&document, args.destination.format().unwrap_or(Format::Json)), paths)?;
    Ok(ExitCode::SUCCESS)
}
