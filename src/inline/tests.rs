//! Properties of `inline`.
