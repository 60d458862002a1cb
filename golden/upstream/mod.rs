//! Holds the product against the recorded answers of the real tools.
