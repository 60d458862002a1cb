//! The only place that writes files.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

/// The exit status that shells give a command stopped by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// Held while drafts exist, so that Ctrl-C leaves none behind, and no plan half carried out.
static WRITING: Mutex<()> = Mutex::new(());

/// Replaces or creates a file in one step. A link stays a link, and permissions are kept.
pub(super) fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let target = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    if fs::metadata(&target).is_ok_and(|metadata| !metadata.is_file()) {
        // A device or a pipe, such as /dev/stdout, must not be renamed over.
        return fs::write(path, text);
    }
    replace_files(&BTreeMap::from([(target, text.to_owned())])).map_err(|stopped| stopped.error)
}

/// Why writing stopped, and which files had been replaced by then.
pub(super) struct Stopped<'p> {
    pub path: &'p Path,
    pub error: io::Error,
    pub changed: Vec<&'p Path>,
}

/// Replaces files by their real paths. Every draft is on disk before the first takes its file's place.
pub(super) fn replace_files(files: &BTreeMap<PathBuf, String>) -> Result<(), Stopped<'_>> {
    // It fails only when a handler is already set, which is this one.
    let _ = ctrlc::set_handler(|| {
        let _written = WRITING.lock();
        std::process::exit(INTERRUPTED);
    });
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    let mut drafts = Vec::new();
    for (path, text) in files {
        let draft = draft(path, text).map_err(|error| Stopped { path, error, changed: Vec::new() })?;
        drafts.push((path.as_path(), draft.into_temp_path()));
    }
    let mut changed = Vec::new();
    for (path, draft) in drafts {
        match draft.persist(path) {
            Ok(()) => changed.push(path),
            Err(refused) => return Err(Stopped { path, error: refused.error, changed }),
        }
    }
    Ok(())
}

fn draft(target: &Path, text: &str) -> io::Result<NamedTempFile> {
    let mut draft = tempfile::Builder::new()
        .prefix(".goapi-names")
        .make_in(target.parent().unwrap_or(target), |draft| fs::File::create_new(draft))?;
    if let Ok(metadata) = fs::metadata(target) {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
