//! The files of one directory, parsed, with an index of what they declare.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use super::files::Files;
use crate::diagnostic::Gap;
use crate::go_syntax::{Constant, GoFile, Method, TypeDecl, builds_by_name};
use crate::source::{MAX_DEPTH, Unreadable};

/// A file's index, and a declaration's index in it.
type Slot = (usize, usize);

#[derive(Debug, Default)]
pub(crate) struct Sources {
    pub dir: PathBuf,
    /// Sorted by name.
    pub files: Vec<GoFile>,
    /// Files that could not be read. While there is one, nothing is known to be absent.
    pub gaps: Vec<Gap>,
    /// A stand-in for a standard package: it lacks most types, but those that it has are whole.
    pub is_stand_in: bool,
    types: HashMap<Box<str>, Slot>,
    constants: HashMap<Box<str>, Slot>,
    /// By the receiver's type, with local aliases followed.
    methods: HashMap<Box<str>, Vec<Slot>>,
    /// Local aliases, by the type that they lead to.
    aliases: HashMap<Box<str>, Vec<Slot>>,
}

impl Sources {
    /// Ignore files play no part: generated code is often ignored, and still compiled.
    fn read(dir: &Path, on_disk: &Files) -> Self {
        let names = std::fs::read_dir(dir).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<_> = match names {
            Ok(names) => names,
            Err(error) => return Self::new(dir, Vec::new(), vec![Gap::file(dir, error.into())]),
        };
        names.extend(on_disk.edited_in(dir).filter_map(|path| Some(path.file_name()?.to_owned())));
        names.retain(|name| builds_by_name(&name.to_string_lossy()));
        names.sort();
        names.dedup();
        let (mut files, mut gaps) = (Vec::new(), Vec::new());
        for path in names.iter().map(|name| dir.join(name)) {
            if path.metadata().is_ok_and(|target| !target.is_file()) {
                continue;
            }
            match on_disk.text(&path).and_then(|text| GoFile::parse(path.as_path().into(), text.body)) {
                Ok(file) => files.extend(file.filter(|file| &*file.package_name != "documentation")),
                Err(why) => gaps.push(Gap::file(&path, why)),
            }
        }
        Self::new(dir, files, gaps)
    }

    pub(super) fn new(dir: &Path, files: Vec<GoFile>, mut gaps: Vec<Gap>) -> Self {
        let mut compiled = files.iter().filter(|file| file.visibility.compiler);
        if let Some(first) = compiled.next()
            && let Some(other) = compiled.find(|file| file.package_name != first.package_name)
        {
            let cause = format!(
                "says `package {}` beside `package {}`, which Go refuses",
                other.package_name, first.package_name
            );
            gaps.push(Gap::file(&other.path, Unreadable::new(other.package_position, cause)));
        }
        let mut sources = Self { dir: dir.to_owned(), gaps, ..Self::default() };
        // Where a name is declared for each side of a build tag, the compiler's comes last, and wins.
        let mut order: Vec<_> = files.iter().enumerate().collect();
        order.sort_by_key(|(_, file)| file.visibility.compiler);
        for &(at, file) in &order {
            sources.types.extend(file.types.iter().enumerate().map(|(index, decl)| (decl.name.clone(), (at, index))));
            let constants = file.constants.iter().enumerate();
            sources.constants.extend(constants.map(|(index, constant)| (constant.name.clone(), (at, index))));
        }
        let unaliased = |name: &str| -> Box<str> {
            let target = |name: &&str| {
                let &(at, index) = sources.types.get(*name)?;
                files[at].types[index].local_alias_of.as_deref()
            };
            let mut name = name;
            for _ in 0..MAX_DEPTH {
                let Some(next) = target(&name) else { break };
                name = next;
            }
            name.into()
        };
        for (at, file) in files.iter().enumerate() {
            for (index, method) in file.methods.iter().enumerate() {
                sources.methods.entry(unaliased(&method.receiver)).or_default().push((at, index));
            }
            for (index, decl) in file.types.iter().enumerate().filter(|(_, decl)| decl.local_alias_of.is_some()) {
                sources.aliases.entry(unaliased(&decl.name)).or_default().push((at, index));
            }
        }
        Self { files, ..sources }
    }

    /// No file of the directory is built.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.gaps.is_empty()
    }

    /// The name in the package clause.
    pub fn name(&self) -> Option<&str> {
        self.files.first().map(|file| &*file.package_name)
    }

    pub fn doc_go(&self) -> Option<&GoFile> {
        self.files.iter().find(|file| file.is_doc_go())
    }

    pub fn type_decl(&self, name: &str) -> Option<(&GoFile, &TypeDecl)> {
        self.types.get(name).map(|&(at, index)| (&self.files[at], &self.files[at].types[index]))
    }

    pub fn constant(&self, name: &str) -> Option<(&GoFile, &Constant)> {
        self.constants.get(name).map(|&(at, index)| (&self.files[at], &self.files[at].constants[index]))
    }

    pub fn methods_of(&self, type_name: &str) -> impl Iterator<Item = (&GoFile, &Method)> + use<'_> {
        let slots = self.methods.get(type_name).into_iter().flatten();
        slots.map(|&(at, index)| (&self.files[at], &self.files[at].methods[index]))
    }

    pub fn aliases_of(&self, type_name: &str) -> impl Iterator<Item = (&GoFile, &TypeDecl)> + use<'_> {
        let slots = self.aliases.get(type_name).into_iter().flatten();
        slots.map(|&(at, index)| (&self.files[at], &self.files[at].types[index]))
    }
}

/// Reads each directory once, whichever thread or program asks first.
#[derive(Debug, Default)]
pub(super) struct SourceCache {
    pub files: Files,
    read: Mutex<HashMap<PathBuf, Arc<OnceLock<Arc<Sources>>>>>,
}

impl SourceCache {
    pub fn new(files: Files) -> Self {
        Self { files, read: Mutex::default() }
    }

    pub fn get(&self, dir: &Path) -> Arc<Sources> {
        let cell = self.read.lock().unwrap_or_else(PoisonError::into_inner).entry(dir.to_owned()).or_default().clone();
        // No rayon in here: a thread that waits for a task may take up one that needs this same cell.
        cell.get_or_init(|| Arc::new(Sources::read(dir, &self.files))).clone()
    }
}
