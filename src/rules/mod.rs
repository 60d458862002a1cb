//! The rules. They read resolved facts, and print nothing.

pub(crate) mod documents;
pub(crate) mod go;
mod spec;
