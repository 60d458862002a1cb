//! A scratch repository, and the binary run in it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_goapi-names");

pub fn repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Splits a txtar archive into its opening comment and its files.
pub fn txtar(archive: &str) -> (String, Vec<(String, String)>) {
    let mut comment = String::new();
    let mut files: Vec<(String, String)> = Vec::new();
    for line in archive.split_inclusive('\n') {
        match line.trim_end().strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --")) {
            Some(name) => files.push((name.to_owned(), String::new())),
            None => files.last_mut().map_or(&mut comment, |(_, text)| text).push_str(line),
        }
    }
    (comment, files)
}

/// Every file below `dir`, sorted.
pub fn files_below(dir: &Path) -> Vec<PathBuf> {
    let mut walk = ignore::WalkBuilder::new(dir);
    let entries = walk.standard_filters(false).sort_by_file_name(Ord::cmp).build();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect()
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    fn of(mut command: Command, input: &str) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The binary may rightly exit before it has read everything.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!stderr.contains("panicked at"), "{stderr}");
        Self { status: output.status.code().expect(&stderr), stdout: String::from_utf8(output.stdout).unwrap(), stderr }
    }

    /// Asserts the exit status, and that each of `words` was printed.
    #[track_caller]
    pub fn expect(self, status: i32, words: &[&str]) -> Self {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{printed}");
        words.iter().for_each(|word| assert!(printed.contains(word), "no {word:?} in:\n{printed}"));
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

/// A git repository with a module cache beside it. Files whose names start with `$CACHE/` go to the cache.
pub struct Project {
    scratch: tempfile::TempDir,
}

impl Project {
    pub fn new(archive: &str) -> Self {
        let project = Self { scratch: tempfile::tempdir().unwrap() };
        fs::create_dir_all(project.path(".git")).unwrap();
        project.add(archive);
        project
    }

    /// The module `example.com/m`, which pins nothing.
    pub fn module(archive: &str) -> Self {
        Self::new(&format!("-- go.mod --\nmodule example.com/m\n\ngo 1.26\n{archive}"))
    }

    /// A copy of one of `examples`, whose maps the real generator wrote.
    pub fn example(name: &str) -> Self {
        Self::copy_of(&format!("examples/{name}"), "")
    }

    pub fn copy_of(from: &str, to: &str) -> Self {
        let (project, dir) = (Self::new(""), repository_root().join(from));
        for path in files_below(&dir) {
            let copy = Path::new(to).join(path.strip_prefix(&dir).unwrap());
            project.write(copy.to_str().unwrap(), fs::read(&path).unwrap());
        }
        project
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "no {from:?} in {name}");
        self.write(name, text.replace(from, to));
    }

    pub fn add(&self, archive: &str) {
        for (name, text) in txtar(archive).1 {
            self.write(&name, text);
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        match name.strip_prefix("$CACHE/") {
            Some(cached) => self.scratch.path().join("cache").join(cached),
            None => self.scratch.path().join("repo").join(name),
        }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The content of every file, by its path in the repository.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path("");
        let entry = |path: PathBuf| (path.strip_prefix(&root).unwrap().to_owned(), fs::read(&path).unwrap());
        files_below(&root).into_iter().map(entry).collect()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.start(BINARY, args)
    }

    fn start(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.path("")).env("GOMODCACHE", self.path("$CACHE/"));
        command.env("GOENV", "off").env_remove("GOWORK").env_remove("GOFLAGS").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: &str) -> Run {
        Run::of(self.command(args), input)
    }

    /// In `script`, `$0` is the binary.
    pub fn run_in_shell(&self, script: &str) -> Run {
        Run::of(self.start("sh", &["-c", script, BINARY]), "")
    }

    /// What `names` says of each Go type.
    pub fn names(&self) -> BTreeMap<String, Value> {
        let report = self.run(&["names", "--format", "json"]).json();
        let items = report["names"].as_array().unwrap().iter();
        items.map(|item| (item["go_type"].as_str().unwrap().to_owned(), item.clone())).collect()
    }

    /// The JSON report of `check`.
    #[track_caller]
    pub fn check(&self, args: &[&str]) -> Value {
        self.run(&[&["check", "--format", "json"], args].concat()).json()
    }
}

/// The sorted subjects of a report's findings of one rule.
pub fn subjects(report: &Value, rule: &str) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == rule);
    let all = findings.flat_map(|finding| finding["subjects"].as_array().unwrap());
    let mut subjects: Vec<_> = all.map(|subject| subject.as_str().unwrap().to_owned()).collect();
    subjects.sort();
    subjects
}

/// The keys of an object, in order.
pub fn keys(object: &Value) -> Vec<&str> {
    object.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect()
}
