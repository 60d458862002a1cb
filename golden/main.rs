//! Whole cases, run through the binary.

mod cases;
mod support;
