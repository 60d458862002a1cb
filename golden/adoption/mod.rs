//! The config file, the CI formats and the ways to install.
