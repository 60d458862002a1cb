//! What the names in one file stand for.

use super::types::{Named, TypeName, Unknown};
use crate::diagnostic::{Fact, Gap};
use crate::go_syntax::{GoFile, Import};
use crate::load::{Package, Sources};
use crate::source::{Location, Position};

#[derive(Clone, Copy)]
pub(crate) struct FileScope<'a> {
    pub package: Package<'a>,
    pub file: &'a GoFile,
}

impl<'a> FileScope<'a> {
    /// Every file of a package.
    pub fn all(package: Package<'a>) -> impl Iterator<Item = Self> {
        package.sources.files.iter().map(move |file| Self { package, file })
    }

    pub fn location(&self, position: Position) -> Location {
        self.file.location(position)
    }

    /// The import that `qualifier` names. Packages are read for their name only where the paths leave doubt.
    pub fn import_path(&self, qualifier: &str) -> Fact<&'a str> {
        let imports = &self.file.imports;
        if let Some(import) = imports.iter().find(|import| import.alias.as_deref() == Some(qualifier)) {
            return Ok(&import.path);
        }
        let plain = || imports.iter().filter(|import| import.alias.is_none());
        let ends_so = |import: &&Import| import.path.rsplit('/').next() == Some(qualifier);
        let mut likely = plain().filter(ends_so);
        if let (Some(only), None) = (likely.next(), likely.next()) {
            return Ok(&only.path);
        }
        let mut unread = Vec::new();
        for import in plain() {
            match self.package.program.package(&import.path) {
                Ok(package) if package.sources.name() == Some(qualifier) => return Ok(&import.path),
                Ok(_) => {}
                Err(gap) => unread.push((import, gap)),
            }
        }
        match &unread[..] {
            [(only, _)] => Ok(&only.path),
            [(_, gap), ..] => Err(gap.clone()),
            [] => Err(self.undeclared(qualifier)),
        }
    }

    /// Finds what `qualifier.name` declares, through dot imports too. `None` means that nothing does.
    pub(super) fn find<T>(
        &self,
        qualifier: Option<&str>,
        declared: impl Fn(&'a Sources) -> Option<T>,
    ) -> Fact<Option<(Package<'a>, T)>> {
        let in_package = |package: Package<'a>| match declared(package.sources) {
            Some(found) => Ok(Some((package, found))),
            None => package.complete().map(|()| None),
        };
        let imported = |path| in_package(self.package.program.package(path)?);
        if let Some(qualifier) = qualifier {
            return imported(self.import_path(qualifier)?);
        }
        let dotted = self.file.imports.iter().filter(|import| import.alias.as_deref() == Some("."));
        let mut absent = Ok(None);
        for found in std::iter::once(in_package(self.package)).chain(dotted.map(|import| imported(&import.path))) {
            match found {
                Ok(Some(found)) => return Ok(Some(found)),
                Ok(None) => {}
                Err(gap) => absent = absent.and(Err(gap)),
            }
        }
        absent
    }

    /// The declaration of a type name, which may be an alias.
    pub fn declaration(&self, qualifier: Option<&str>, name: &'a str) -> Result<Option<Named<'a>>, Unknown<'a>> {
        match self.find(qualifier, |sources| sources.type_decl(name)) {
            Ok(found) => Ok(found.map(|(package, (file, decl))| Named::new(Self { package, file }, decl))),
            Err(gap) => Err(Unknown { name: qualifier.and_then(|_| self.type_name(qualifier, name).ok()), gap }),
        }
    }

    /// The name as written, without reading the package that it is in.
    pub fn type_name(&self, qualifier: Option<&str>, name: &'a str) -> Fact<TypeName<'a>> {
        let import_path = qualifier.map_or(Ok(self.package.import_path), |qualifier| self.import_path(qualifier))?;
        Ok(TypeName { import_path, name })
    }

    pub(super) fn undeclared(&self, name: &str) -> Gap {
        Gap::new(self.location(self.file.package_position), name, "is not declared, so this file does not compile")
    }
}
