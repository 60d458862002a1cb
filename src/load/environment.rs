//! The few settings of the `go` command that decide where source lies.

use std::env;
use std::path::PathBuf;

#[derive(Debug)]
pub(crate) struct Environment {
    pub module_cache: Option<PathBuf>,
    /// `GOWORK`: `off`, or the path of a workspace file.
    pub workspace: Option<String>,
    /// `GOFLAGS` holds `-mod=mod` or `-mod=readonly`.
    pub ignores_vendor: bool,
}

impl Environment {
    /// Reads the process's variables, then the file that `go env -w` writes.
    pub fn read() -> Self {
        let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
        let file = match variable("GOENV") {
            Some(path) => (path != "off").then(|| PathBuf::from(path)),
            None => dirs::config_dir().map(|dir| dir.join("go").join("env")),
        };
        let saved = file.and_then(|path| std::fs::read_to_string(path).ok()).unwrap_or_default();
        let setting = |name: &str| {
            let mut values = saved.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix('='));
            variable(name).or_else(|| values.next_back().filter(|value| !value.is_empty()).map(str::to_owned))
        };
        let go_path = || match setting("GOPATH") {
            Some(list) => env::split_paths(&list).next(),
            None => dirs::home_dir().map(|home| home.join("go")),
        };
        let module_cache =
            setting("GOMODCACHE").map(PathBuf::from).or_else(|| Some(go_path()?.join("pkg").join("mod")));
        let flags = setting("GOFLAGS").unwrap_or_default();
        Self {
            module_cache: module_cache.map(|dir| dunce::canonicalize(&dir).unwrap_or(dir)),
            workspace: setting("GOWORK").filter(|value| value != "auto"),
            ignores_vendor: flags.split_whitespace().any(|flag| matches!(flag, "-mod=mod" | "-mod=readonly")),
        }
    }

    /// Where the module cache keeps a module. Capitals are escaped, for file systems that ignore case.
    pub fn cached(&self, module: &str, version: &str) -> Option<PathBuf> {
        let mut escaped = String::new();
        for c in format!("{module}@{version}").chars() {
            if c.is_ascii_uppercase() {
                escaped.push('!');
            }
            escaped.push(c.to_ascii_lowercase());
        }
        Some(self.module_cache.as_ref()?.join(escaped))
    }
}
