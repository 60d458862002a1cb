//! Runs commands in turn, and prints the median of each figure.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub struct Contender {
    label: String,
    program: PathBuf,
    dir: PathBuf,
    args: Vec<String>,
    env: Vec<(&'static str, &'static str)>,
    worst_status: i32,
}

impl Contender {
    pub fn new(program: impl AsRef<OsStr>, dir: &Path, args: &[&str]) -> Self {
        let program = PathBuf::from(&program);
        let label = format!("{} {}", program.file_name().unwrap().display(), args[..args.len().min(2)].join(" "));
        let args = args.iter().map(ToString::to_string).collect();
        Self { label, program, dir: dir.to_owned(), args, env: Vec::new(), worst_status: 0 }
    }

    pub fn label(self, label: String) -> Self {
        Self { label, ..self }
    }

    pub fn env(mut self, name: &'static str, value: &'static str) -> Self {
        self.env.push((name, value));
        self
    }

    /// Exit status 1 is a result, not a failure.
    pub fn may_find(self) -> Self {
        Self { worst_status: 1, ..self }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.args).current_dir(&self.dir).envs(self.env.iter().copied()).stdin(Stdio::null());
        command
    }

    pub fn output(&self) -> Vec<u8> {
        let output = self.command().output().unwrap_or_else(|error| panic!("{}: {error}", self.label));
        let is_fine = output.status.code().is_some_and(|code| code <= self.worst_status);
        assert!(is_fine, "{}: {}", self.label, String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    /// CPU and wall time in milliseconds, and peak memory in megabytes.
    fn sample(&self) -> [f64; 3] {
        // ripgrep stops at the first match when it sees /dev/null.
        let sink = tempfile::tempfile().unwrap();
        // On Linux a child's peak memory starts from that of its parent, which this resets.
        let _ = std::fs::write("/proc/self/clear_refs", "5");
        let start = Instant::now();
        let child = self.command().stdout(sink).stderr(Stdio::null()).spawn();
        let used = child.and_then(|mut child| child.wait4()).unwrap_or_else(|error| panic!("{}: {error}", self.label));
        assert!(used.status.code().is_some_and(|code| code <= self.worst_status), "{}: {}", self.label, used.status);
        let cpu = used.rusage.utime + used.rusage.stime;
        [cpu.as_secs_f64() * 1e3, start.elapsed().as_secs_f64() * 1e3, used.rusage.maxrss as f64 / 1e6]
    }
}

/// Ratios are to the first contender. One more round comes first, to warm the caches.
pub fn race(title: &str, rounds: usize, contenders: &[Contender]) {
    let samples: Vec<Vec<_>> = (0..=rounds).map(|_| contenders.iter().map(Contender::sample).collect()).collect();
    let median = |contender: usize, figure: usize| {
        let mut all: Vec<_> = samples[1..].iter().map(|round| round[contender][figure]).collect();
        all.sort_by(f64::total_cmp);
        all[rounds / 2]
    };
    println!(
        "\n{title:40}{:>10}{:>9}{:>10}{:>9}{:>10}{:>9}",
        "CPU ms", "ratio", "wall ms", "ratio", "peak MB", "ratio"
    );
    for (index, contender) in contenders.iter().enumerate() {
        let cell = |figure| format!("{:10.1}{:9.2}", median(index, figure), median(index, figure) / median(0, figure));
        println!("  {:38}{}", contender.label, [0, 1, 2].map(cell).concat());
    }
}
