//! Whole cases, run through the binary.

mod adoption;
mod cases;
mod crd;
mod documents;
mod export;
#[path = "../grammar-tests/mod.rs"]
mod grammar;
mod input;
#[cfg(unix)]
mod manual;
mod repair;
mod support;
mod upstream;
mod why;
