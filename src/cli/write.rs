//! The only place that writes files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Replaces or creates a file in one step. A link stays a link, and permissions are kept.
pub(super) fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let target = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe, such as /dev/stdout, must not be renamed over.
        return fs::write(path, text);
    }
    let mut draft = tempfile::Builder::new()
        .prefix(".goapi-names")
        .make_in(target.parent().unwrap_or(&target), |draft| fs::File::create_new(draft))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}
