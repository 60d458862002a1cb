//! Whole cases, run through the binary.

mod adoption;
mod cases;
mod crd;
mod support;
mod upstream;
