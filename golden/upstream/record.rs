//! A record, as `judge/record.go` writes it and `judge/probe/probe.go` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;

use crate::support::{Project, repository_root};

type Files = BTreeMap<String, String>;

pub struct Record {
    module_cache: Files,
    pub cases: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Case {
    pub name: String,
    map: String,
    /// Directories that the generator was not given.
    pub skipped: Vec<String>,
    pub no_methods: bool,
    pub opted_out: BTreeSet<String>,
    pub fresh: bool,
    pub faults: Vec<Fault>,
    pub types: BTreeMap<String, Type>,
    pub published: BTreeSet<String>,
    pub files: Files,
    /// The generation knows `OpenAPIModelName`.
    pub asks_for_names: bool,
}

#[derive(Debug, Deserialize)]
pub struct Fault {
    pub stage: String,
    pub kind: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Type {
    pub lookup: Option<String>,
    pub method: Option<String>,
    pub wire: Option<BTreeSet<String>>,
    pub properties: Option<Vec<String>>,
    pub generated: bool,
    pub keyed: bool,
    pub chosen: bool,
    pub reaches: Vec<String>,
}

impl Record {
    pub fn read(generation: &str) -> Self {
        let committed = || repository_root().join("golden/upstream/recorded");
        let dir = std::env::var_os("UPSTREAM_RECORD").map_or_else(committed, PathBuf::from);
        let file = File::open(dir.join(format!("{generation}.jsonl.gz"))).unwrap();
        let mut lines = BufReader::new(GzDecoder::new(file)).lines().map(Result::unwrap);
        let module_cache = serde_json::from_str(&lines.next().unwrap()).unwrap();
        let chosen = std::env::var("CASE").unwrap_or_default();
        let cases =
            lines.map(|line| Case { asks_for_names: generation >= "v0.35", ..serde_json::from_str(&line).unwrap() });
        let cases: Vec<_> = cases.filter(|case| case.name.contains(&chosen)).collect();
        assert!(!cases.is_empty(), "no case matches {chosen:?}");
        Self { module_cache, cases }
    }

    pub fn unpack(&self, case: &Case) -> Project {
        let project = Project::new("");
        self.module_cache.iter().for_each(|(name, text)| project.write(&format!("$CACHE/{name}"), text));
        case.files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }
}

impl Case {
    pub fn fails_at(&self, stage: &str) -> bool {
        self.faults.iter().any(|fault| fault.stage == stage)
    }

    /// Whether the map has an entry for any type of this type's package.
    pub fn maps_package_of(&self, go_type: &str) -> bool {
        let package = |go_type: &str| go_type.rsplit_once('.').unwrap().0.to_owned();
        self.types.iter().any(|(other, upstream)| upstream.keyed && package(other) == package(go_type))
    }

    pub fn remove_generated(&self, project: &Project) {
        let generated =
            self.files.keys().filter(|name| **name == self.map || name.ends_with("/zz_generated.model_name.go"));
        generated.for_each(|name| fs::remove_file(project.path(name)).unwrap());
    }
}

/// A type's name without its package.
pub fn bare(go_type: &str) -> &str {
    go_type.rsplit('.').next().unwrap()
}

/// One subject of a finding.
#[derive(Debug)]
pub struct Claim<'r> {
    pub rule: &'r str,
    pub is_error: bool,
    pub subject: &'r str,
}

pub fn claims(report: &Value) -> Vec<Claim<'_>> {
    let findings = report["findings"].as_array().unwrap().iter();
    let of_each = findings.flat_map(|finding| {
        finding["subjects"].as_array().unwrap().iter().map(|subject| Claim {
            rule: finding["rule"].as_str().unwrap(),
            is_error: finding["severity"] == "error",
            subject: subject.as_str().unwrap(),
        })
    });
    of_each.collect()
}
