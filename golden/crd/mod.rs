//! The CRD rules and `inline`.
