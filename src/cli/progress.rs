//! A sign of life on a terminal, for work that takes over a second.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::source::files_read;

/// How much of the line is taken; `None` once the work is done.
static WIDTH: Mutex<Option<usize>> = Mutex::new(Some(0));

pub(super) fn start() {
    if !io::stderr().is_terminal() {
        return;
    }
    let began = Instant::now();
    thread::spawn(move || {
        loop {
            thread::sleep(Duration::from_secs(1));
            let mut shown = WIDTH.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(width) = shown.as_mut() else { return };
            let line = format!("working: {} s, {} files read", began.elapsed().as_secs(), files_read());
            *width = line.len();
            let _ = write!(io::stderr(), "\r{line}");
        }
    });
}

/// Wipes the line, for good.
pub(super) fn stop() {
    if let Some(width @ 1..) = WIDTH.lock().unwrap_or_else(PoisonError::into_inner).take() {
        let _ = write!(io::stderr(), "\r{:width$}\r", "");
    }
}
