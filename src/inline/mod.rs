//! Turns any JSON Schema into one that a CRD can hold.
