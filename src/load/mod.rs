//! Finds the inputs on disk.

mod scope;
mod walk;

pub(crate) use scope::{DocumentInput, Scope};
pub(crate) use walk::Listing;
