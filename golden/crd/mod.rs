//! The CRD rules and `inline`.

mod inline;
mod inline_input;
mod verdicts;
