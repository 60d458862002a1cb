//! Files as people save them, broken files, and limits.

mod broken;
mod limits;
mod variants;
