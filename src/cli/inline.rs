//! `inline`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::deliver::Destination;
use super::{Outcome, output};
use crate::inline::{self, APPLY_LIMIT, Inlined, Options};
use crate::report::text::BOLD;
use crate::report::{Paths, inert};

const EXAMPLE: &str = "\
Example: goapi-names inline schema.json
         goapi-names inline crd.yaml -o crd.yaml
         kubectl get --raw /openapi/v2 | goapi-names inline - --root Deployment";

/// Replace each $ref of a schema, and make it one that the API server takes in a CRD
#[derive(clap::Args)]
#[command(before_help = EXAMPLE, after_help = "Every edit that changes meaning is listed on standard error.")]
pub(super) struct Args {
    /// A JSON Schema, a Swagger or OpenAPI document, or CRDs, as JSON or YAML; - reads standard input
    file: PathBuf,
    /// The definition to inline: its full name, or an end that only it has, such as Deployment
    #[arg(long, value_name = "NAME")]
    root: Option<String>,
    /// End each cycle of references with a free-form object, instead of failing
    #[arg(long)]
    cut_cycles: bool,
    /// Leave descriptions out, which makes the result much smaller
    #[arg(long)]
    no_descriptions: bool,
    #[command(flatten)]
    destination: Destination,
}

pub(super) fn run(args: Args, paths: &Paths) -> Outcome {
    let options = Options {
        root: args.root.as_deref(),
        cut_cycles: args.cut_cycles,
        no_descriptions: args.no_descriptions,
        format: args.destination.format(),
    };
    let inlined = inline::file(&paths.absolute(&args.file), &options)?;
    args.destination.deliver(&inlined.text, paths)?;
    output::note(&notes(&inlined, args.no_descriptions, paths));
    Ok(ExitCode::SUCCESS)
}

fn notes(inlined: &Inlined, no_descriptions: bool, paths: &Paths) -> String {
    let edits = inlined.edits.iter().map(|edit| {
        let more = if edit.fields > 1 { format!(" and {} more", edit.fields - 1) } else { String::new() };
        let (place, message, field) = (paths.place(&edit.location), inert(&edit.message), inert(&edit.field));
        format!("{BOLD}{place}:{BOLD:#} {message} (at {field}{more})\n")
    });
    let remedy = if no_descriptions { "even with --no-descriptions; use" } else { "so try --no-descriptions, or use" };
    let sizes = inlined.oversized.iter().map(|(name, size)| {
        format!(
            "{BOLD}warning:{BOLD:#} {} has {size} bytes, over the {APPLY_LIMIT} that client-side apply can take, \
             {remedy} `kubectl apply --server-side`\n",
            inert(name)
        )
    });
    edits.chain(sizes).collect()
}
