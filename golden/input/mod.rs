//! Files as people save them, broken files, and limits.

mod broken;
#[cfg(unix)]
mod limits;
mod variants;
