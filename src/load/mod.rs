//! Finds the inputs on disk, and reads Go packages when they are first needed.

mod environment;
mod files;
mod modules;
mod program;
mod repository;
mod scope;
mod sources;
mod standard;
mod walk;

pub(crate) use files::Files;
pub(crate) use modules::Module;
pub(crate) use program::{Package, Program};
pub(crate) use repository::Repository;
pub(crate) use scope::{DocumentInput, Scope};
pub(crate) use sources::Sources;
pub(crate) use walk::{Listing, go_files_below};
