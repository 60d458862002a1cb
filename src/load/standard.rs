//! The types of Go's standard library that API structs use, as far as JSON and OpenAPI can tell them apart.

use std::path::Path;

use super::sources::Sources;
use crate::diagnostic::Gap;
use crate::go_syntax::GoFile;
use crate::source::Location;

fn declarations(import_path: &str) -> &'static str {
    match import_path {
        "time" => {
            "type Time struct{}; func (Time) MarshalJSON(); func (*Time) UnmarshalJSON(); func (Time) MarshalText()
             type Duration int64; type Month int; type Weekday int"
        }
        "encoding/json" => {
            "type RawMessage []byte; func (RawMessage) MarshalJSON(); func (*RawMessage) UnmarshalJSON()
             type Number string; type Marshaler interface{ MarshalJSON() }"
        }
        "net" => "type IP []byte; func (IP) MarshalText(); type IPMask []byte; type HardwareAddr []byte",
        "net/http" => "type Header map[string][]string",
        "net/url" => "type Values map[string][]string",
        "io/fs" | "os" => "type FileMode uint32",
        "sync" => "type Mutex struct{}; type RWMutex struct{}; type Once struct{}",
        _ => "",
    }
}

/// Go reserves import paths whose first element has no dot.
pub(super) fn is_standard(import_path: &str) -> bool {
    !import_path.split('/').next().unwrap_or_default().contains('.')
}

pub(super) fn sources(import_path: &str, build_file: &Path) -> Sources {
    let name = import_path.rsplit('/').find(|element| *element != "v2").unwrap_or_default();
    let text = format!("package {name}\n{}\n", declarations(import_path));
    let file = GoFile::parse(Path::new(import_path).into(), text).ok().flatten();
    let reason = "types of this standard package are not known without Go's own source";
    let gap = Gap::new(Location::start_of(build_file), import_path, reason);
    let mut sources = Sources::new(Path::new(import_path), file.into_iter().collect(), vec![gap]);
    sources.is_stand_in = true;
    sources
}
