//! The rules. They read resolved facts, and print nothing.
