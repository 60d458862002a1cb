//! What Go makes of declarations: names, aliases, generics, promoted methods, constants, and JSON fields.

mod constants;
mod file_scope;
mod methods;
mod sketch;
mod types;
mod wire;

pub(crate) use file_scope::FileScope;
pub(crate) use methods::{DeclaredMethod, Hint, Promoted, Selection};
pub(crate) use sketch::sketch;
pub(crate) use types::{Field, META_V1, Named, Type, TypeName, TypeRef, Unknown};
pub(crate) use wire::{Embed, JsonTag, Wire, WireField};
