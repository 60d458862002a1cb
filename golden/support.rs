//! A scratch repository, and the binary run in it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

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
        let mut command = Command::new(env!("CARGO_BIN_EXE_goapi-names"));
        command.args(args).current_dir(self.path("")).env("GOMODCACHE", self.path("$CACHE/"));
        command.env("GOENV", "off").env_remove("GOWORK").env_remove("GOFLAGS").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: &str) -> Run {
        let mut command = self.command(args);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The binary may rightly exit before it has read everything.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!stderr.contains("panicked at"), "{stderr}");
        Run { status: output.status.code().expect(&stderr), stdout: String::from_utf8(output.stdout).unwrap(), stderr }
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
