//! Runs the release binary beside its peers. docs/performance.md has the method and the figures.
//!
//! `cargo bench` runs every group, `cargo bench -- api scale` some, and `cargo bench -- DIR=PATH` runs
//! `check PATH` in the checkout DIR beside ripgrep.

mod inputs;
mod measure;
mod synthetic;

use std::path::Path;

use inputs::{Inputs, openapi_gen};
use measure::{Contender, race};

type Group = (&'static str, fn(&Inputs));

const API: &str = "k8s.io/api";
const GROUPS: [Group; 5] =
    [("api", api), ("generator", generator), ("document", document), ("threads", threads), ("scale", scale)];
/// Peers that take seconds run fewer rounds.
const SLOW_ROUNDS: usize = 3;
const ROUNDS: usize = 31;

fn main() {
    let mut chosen: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if chosen.is_empty() {
        chosen.extend(GROUPS.map(|(name, _)| name.to_owned()));
    }
    let inputs = Inputs::new();
    for arg in chosen {
        match (arg.rsplit_once('='), GROUPS.iter().find(|(name, _)| *name == arg)) {
            (Some((dir, path)), _) => against_ripgrep(Path::new(dir), path),
            (None, Some((_, run))) => run(&inputs),
            (None, None) => panic!("{arg} is not DIR=PATH, nor one of {:?}", GROUPS.map(|(name, _)| name)),
        }
    }
}

fn ours(dir: &Path, args: &[&str]) -> Contender {
    Contender::new(env!("CARGO_BIN_EXE_goapi-names"), dir, args)
}

fn against_ripgrep(dir: &Path, path: &str) {
    let ripgrep = Contender::new("rg", dir, &["-c", "-tgo", "-g", "!vendor", "OpenAPIModelName", "."]);
    race(
        &dir.file_name().unwrap().to_string_lossy(),
        ROUNDS,
        &[ripgrep.may_find(), ours(dir, &["check", path]).may_find()],
    );
}

fn api(inputs: &Inputs) {
    against_ripgrep(&inputs.module(API), ".");
}

fn generator(inputs: &Inputs) {
    let dir = inputs.module("sigs.k8s.io/kueue@v0.17.8");
    let others =
        ["apis/meta/v1", "api/resource", "runtime", "version"].map(|name| format!("k8s.io/apimachinery/pkg/{name}"));
    let path = "./apis/visibility";
    let generate = openapi_gen(&dir, path, &inputs.fresh("map"), &others.each_ref().map(String::as_str));
    race("Kueue", SLOW_ROUNDS, &[ours(&dir, &["check", path]).may_find(), generate]);

    // It has no map of its own. The round that warms the caches writes one.
    let dir = inputs.module(API);
    let generate = openapi_gen(&dir, ".", &dir.join("openapi"), &[]);
    let export = ours(&dir, &["openapi", "--upstream", "./..."]);
    race("k8s.io/api with a map", SLOW_ROUNDS, &[ours(&dir, &["check"]).may_find(), export, generate]);
}

fn document(inputs: &Inputs) {
    let dir = inputs.kubernetes_spec();
    let lint = Contender::new(inputs.redocly(), &dir, &["lint", "swagger.json"]).may_find();
    let lint = lint.env("REDOCLY_TELEMETRY", "off").env("REDOCLY_SUPPRESS_UPDATE_NOTICE", "true");
    race("Kubernetes' Swagger document", SLOW_ROUNDS, &[ours(&dir, &["check", "swagger.json"]), lint]);
}

fn threads(inputs: &Inputs) {
    for (title, dir) in
        [("k8s.io/api", inputs.module(API)), ("2,000 packages and their map", synthetic::module(inputs, 2000, 10, 1))]
    {
        let with = |count| ours(&dir, &["check", "--format", "json"]).may_find().env("RAYON_NUM_THREADS", count);
        let contenders = ["2", "1"].map(|count| with(count).label(format!("{count} thread(s)")));
        assert!(contenders[0].output() == contenders[1].output(), "the output depends on the number of threads");
        race(title, ROUNDS, &contenders);
    }
}

fn scale(inputs: &Inputs) {
    let shapes: [(&str, &dyn Fn(usize) -> _); 4] = [
        ("packages", &|times| synthetic::module(inputs, 200 * times, 10, 1)),
        ("map", &|times| synthetic::module(inputs, 1, 2000 * times, 1)),
        ("document", &|times| synthetic::document(inputs, 5000 * times)),
        ("embedding depth", &|times| synthetic::module(inputs, 1, 200, 25 * times)),
    ];
    for (title, make) in shapes {
        let contender = |times| ours(&make(times), &["check"]).may_find().label(format!("{times} times"));
        race(&format!("ten times the {title}"), 9, &[1, 10].map(contender));
    }
}
