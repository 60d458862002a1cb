//! What openapi-gen and the API server do, release by release.

mod marker_faults;
pub(crate) mod markers;
mod properties;
mod versions;

pub(crate) use marker_faults::{Home, MarkerFault, marker_faults};
pub(crate) use properties::{Outline, Properties, describes_itself, past_pointers, property_name};
pub(crate) use versions::{InlineRule, Pins, Release};
