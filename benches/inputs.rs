//! Real inputs and peers, from the Go module proxy and npm. They are kept below `target`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::measure::Contender;

/// The newest generation of the judges pins k8s.io/api and openapi-gen.
const GENERATION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/golden/upstream/v0.37");

pub struct Inputs {
    pub dir: PathBuf,
}

fn run(program: &str, dir: impl AsRef<Path>, args: &[&str]) -> String {
    let output = Contender::new(program, dir.as_ref(), args).env("GOWORK", "off").env("CGO_ENABLED", "0").output();
    String::from_utf8(output).unwrap().trim().to_owned()
}

fn download(module: &str) -> String {
    let answer = run("go", GENERATION, &["mod", "download", "-json", module]);
    serde_json::from_str::<serde_json::Value>(&answer).unwrap()["Dir"].as_str().unwrap().to_owned()
}

impl Inputs {
    pub fn new() -> Self {
        Self { dir: Path::new(env!("CARGO_TARGET_TMPDIR")).join("inputs") }
    }

    /// An empty directory that counts as a repository of its own.
    pub fn fresh(&self, name: &str) -> PathBuf {
        let dir = self.dir.join(name);
        if dir.exists() {
            fs::remove_dir_all(&dir).unwrap();
        }
        fs::create_dir_all(dir.join(".git")).unwrap();
        dir
    }

    /// A module that can be written to, with its dependencies on disk.
    pub fn module(&self, module: &str) -> PathBuf {
        let dir = self.fresh(&module.replace('/', "-"));
        run("cp", &dir, &["-R", &format!("{}/.", download(module)), "."]);
        run("chmod", &dir, &["-R", "u+w", "."]);
        run("go", &dir, &["mod", "download"]);
        dir
    }

    pub fn kubernetes_spec(&self) -> PathBuf {
        let dir = self.fresh("kubernetes-spec");
        let source = Path::new(&download("k8s.io/kubernetes@v1.34.3")).join("api/openapi-spec/swagger.json");
        fs::copy(source, dir.join("swagger.json")).unwrap();
        dir
    }

    pub fn redocly(&self) -> PathBuf {
        run("npm", &self.dir, &["install", "--silent", "--prefix", "node", "@redocly/cli@2"]);
        self.dir.join("node/node_modules/.bin/redocly")
    }
}

/// The command that generates a map in `out` for the marked packages below `path`, and for `others`.
pub fn openapi_gen(dir: &Path, path: &str, out: &Path, others: &[&str]) -> Contender {
    let marked = run("rg", dir, &["-l", "-g", "doc.go", r"\+k8s:openapi-gen=true", path]);
    let out = out.to_str().unwrap();
    let mut args = vec!["--output-dir", out, "--output-pkg", "example.com/openapi", "--report-filename", "/dev/null"];
    args.extend(marked.lines().map(|doc| doc.trim_end_matches("/doc.go")).chain(others.iter().copied()));
    Contender::new(run("go", GENERATION, &["tool", "-n", "openapi-gen"]), dir, &args).label("openapi-gen".to_owned())
}
