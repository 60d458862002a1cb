//! One Go file's text to plain data. Nothing here knows of other files.
//!
//! A byte-level splitter cuts the file into declarations. tree-sitter sees one type declaration at a time, and only
//! when its body is asked for: on whole files it is slow, rejects `new(expr)`, and loses declarations while it
//! recovers. Constants, method results and generated maps go through a small expression reader.

mod comments;
mod constraint;
pub(crate) mod expr;
mod file;
mod generated_map;
mod go_mod;
pub(crate) mod lexer;
mod literal;
mod split;
#[cfg(test)]
mod tests;
mod type_decl;
mod uses;

pub(crate) use comments::{Comment, MarkerComment};
pub(crate) use constraint::builds_by_name;
pub(crate) use file::{Constant, GoFile, Import, Method, MethodName};
pub(crate) use generated_map::{Definition, GeneratedMap, MapEntry, NameExpr, NameUse, Property};
pub(crate) use go_mod::{GoMod, Replace, Target};
pub(crate) use literal::struct_tag;
pub(crate) use type_decl::{FieldDecl, TypeDecl, TypeExpr, TypePath};
pub(crate) use uses::Uses;
