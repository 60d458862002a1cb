//! A generated map, with each name that it spells tied to a Go type and to a value.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::kinds::{KindEvidence, Kinds, embeds_type_meta};
use super::server::Server;
use crate::diagnostic::{Fact, Gap};
use crate::generator::{Pins, Release};
use crate::go_syntax::{Definition, GeneratedMap, MapEntry, MethodName, NameExpr, NameUse};
use crate::go_types::{FileScope, Named, TypeName};
use crate::load::Package;
use crate::model_name::{Evidence, ModelName, Naming, friendly};
use crate::source::Location;

/// What one spelling of a name, such as `"a.io/v1.T"` or `v1.T{}.OpenAPIModelName()`, stands for.
pub(crate) struct Spelling<'a> {
    pub go_type: Option<TypeName<'a>>,
    /// `None` when no such type is declared, or the text names no Go type.
    pub declaration: Fact<Option<Named<'a>>>,
    /// For a call: how the type comes by the method.
    pub naming: Option<Fact<Naming<'a>>>,
    /// `None` for an expression that the generator never writes.
    pub value: Option<ModelName<'a>>,
}

pub(crate) struct Entry<'a> {
    pub literal: &'a MapEntry,
    pub key: Arc<Spelling<'a>>,
    pub location: Location,
    /// Why the server may look this type up by name.
    pub kind: Option<KindEvidence>,
    /// Some kind that the server may serve leads here.
    pub may_be_published: bool,
    /// A kind that the server is shown to serve leads here; the value is the entry that refers to this one.
    pub published_by: Option<Option<usize>>,
}

impl<'a> Entry<'a> {
    pub fn named(&self) -> Option<&Named<'a>> {
        self.key.declaration.as_ref().ok()?.as_ref()
    }

    pub fn definition(&self) -> Option<&'a Definition> {
        self.literal.definition.as_ref().ok()
    }

    pub fn is_call(&self) -> bool {
        matches!(self.literal.key.name, NameExpr::Method(_))
    }
}

pub(crate) struct Map<'a> {
    /// As the newest server's build sees it, else as its own module does.
    pub file: FileScope<'a>,
    pub is_own: bool,
    pub literal: &'a GeneratedMap,
    /// The newest first.
    pub servers: Vec<Server<'a>>,
    /// Of the map's own module, where the generator runs.
    pub generator: Pins,
    pub entries: Vec<Entry<'a>>,
    pub(super) kinds: Kinds<'a>,
    /// How each key that is tied to no type ends.
    loose_endings: HashSet<&'a str>,
    spellings: HashMap<&'a NameExpr, Arc<Spelling<'a>>>,
    /// The last entry with each key, as in Go.
    by_value: HashMap<ModelName<'a>, usize>,
    by_type: HashMap<TypeName<'a>, usize>,
}

impl<'a> Map<'a> {
    pub(super) fn new(
        home: FileScope<'a>,
        literal: &'a GeneratedMap,
        servers: &[Server<'a>],
        packages: &[Package<'a>],
        evidence: &Evidence<'a>,
        preview: Option<&Release>,
    ) -> Self {
        let mut servers: Vec<_> = servers.iter().filter(|server| server.serves(home)).cloned().collect();
        servers.sort_by_key(|server| std::cmp::Reverse((server.pins.apiserver.minor, server.pins.kube_openapi)));
        let as_served =
            servers.first().and_then(|server| server.file.package.program.package(home.package.import_path).ok());
        let file =
            FileScope { package: as_served.filter(|package| *package == home.package).unwrap_or(home.package), ..home };

        let distinct: HashSet<_> = literal.name_uses().map(|used| &used.name).collect();
        let is_dotted = |name: &&NameExpr| matches!(name, NameExpr::Literal(text) if !text.contains('/'));
        let dotted = if distinct.iter().any(is_dotted) { dotted_names(file, packages) } else { HashMap::default() };
        // Packages first, one to a task: names in any order would have every thread wait for the same package.
        let paths: HashSet<_> =
            distinct.iter().filter_map(|name| written_type(file, name, &dotted)).map(|name| name.import_path).collect();
        paths.into_par_iter().for_each(|path| drop(file.package.program.package(path)));
        let spellings: HashMap<_, Arc<_>> =
            distinct.into_par_iter().map(|name| (name, spelling(file, name, &dotted, evidence).into())).collect();

        let entry = |literal: &'a MapEntry| Entry {
            literal,
            key: Arc::clone(&spellings[&literal.key.name]),
            location: file.location(literal.key.position),
            kind: None,
            may_be_published: false,
            published_by: None,
        };
        let entries: Vec<_> = literal.entries.iter().map(entry).collect();
        let ending = |entry: &Entry<'a>| match &entry.literal.key.name {
            NameExpr::Literal(text) => text.rsplit('.').next(),
            _ => None,
        };
        let indexed = || entries.iter().zip(0..);
        Self {
            by_value: indexed().filter_map(|(entry, at)| Some((entry.key.value.clone()?, at))).collect(),
            by_type: indexed().filter_map(|(entry, at)| Some((entry.key.go_type?, at))).collect(),
            kinds: Kinds::default(),
            loose_endings: entries.iter().filter(|entry| entry.key.go_type.is_none()).filter_map(ending).collect(),
            generator: Pins::of(home.package.program, preview),
            is_own: home.package.is_own,
            file,
            literal,
            servers,
            entries,
            spellings,
        }
    }

    pub fn location(&self) -> Location {
        self.file.location(self.literal.position)
    }

    pub fn location_of(&self, used: &NameUse) -> Location {
        self.file.location(used.position)
    }

    /// The newest server that publishes it.
    pub fn server(&self) -> Option<&Server<'a>> {
        self.servers.first()
    }

    /// Whether a server of 0.35 or later publishes it.
    pub fn is_served_verbatim(&self) -> bool {
        self.server().is_some_and(|server| server.pins.publishes_verbatim())
    }

    pub fn spelling(&self, used: &NameUse) -> &Spelling<'a> {
        &self.spellings[&used.name]
    }

    /// The types that it has an entry for, or refers to.
    pub fn mentioned_types(&self) -> HashSet<TypeName<'a>> {
        self.spellings.values().filter_map(|spelling| spelling.go_type).collect()
    }

    /// Whether a key that is tied to no Go type ends in this type name.
    pub fn has_loose_key_for(&self, name: &str) -> bool {
        self.loose_endings.contains(name)
    }

    /// Whether the server can be shown to serve this type as a kind, in the map or not.
    pub fn would_serve(&self, named: &Named<'a>) -> bool {
        self.kinds.is_shown(self.kinds.evidence(named.name(), || embeds_type_meta(named)), named.package().is_own)
    }

    /// The index of the entry that holds this key at run time.
    pub fn index_of_key(&self, key: &ModelName<'a>) -> Option<usize> {
        self.by_value.get(key).copied()
    }

    pub fn index_of_type(&self, go_type: TypeName<'a>) -> Option<usize> {
        self.by_type.get(&go_type).copied()
    }

    pub fn entry_for(&self, go_type: TypeName<'a>) -> Option<&Entry<'a>> {
        self.index_of_type(go_type).map(|at| &self.entries[at])
    }

    /// The entry that a reference is meant to reach, even if it spells the name another way.
    pub fn index_of_target(&self, used: &NameUse) -> Option<usize> {
        let spelling = self.spelling(used);
        spelling
            .go_type
            .and_then(|go_type| self.index_of_type(go_type))
            .or_else(|| self.index_of_key(spelling.value.as_ref()?))
    }
}

/// The types that a dotted string could mean: the generator writes none, but people edit maps.
fn dotted_names<'a>(file: FileScope<'a>, packages: &[Package<'a>]) -> HashMap<String, TypeName<'a>> {
    let visible = packages.iter().filter_map(|package| file.package.program.package(package.import_path).ok());
    let names = visible.flat_map(Named::all).flat_map(|named| {
        let own = named.declarations_of(MethodName::ModelName).next().and_then(|method| method.string_result().ok());
        let by_path =
            [named.name().to_string(), format!("{}.{}", friendly(named.package().import_path), named.decl.name)];
        by_path.into_iter().chain(own).map(move |text| (text, named.name()))
    });
    names.collect()
}

fn written_type<'a>(
    file: FileScope<'a>,
    name: &'a NameExpr,
    dotted: &HashMap<String, TypeName<'a>>,
) -> Option<TypeName<'a>> {
    match name {
        NameExpr::Method(path) => file.type_name(path.qualifier.as_deref(), &path.name).ok(),
        NameExpr::Literal(text) if text.contains('/') => TypeName::parse(text),
        NameExpr::Literal(text) => dotted.get(&**text).copied(),
        NameExpr::Other => None,
    }
}

fn spelling<'a>(
    file: FileScope<'a>,
    name: &'a NameExpr,
    dotted: &HashMap<String, TypeName<'a>>,
    evidence: &Evidence<'a>,
) -> Spelling<'a> {
    let written = written_type(file, name, dotted);
    let program = file.package.program;
    let declaration = written.map_or(Ok(None), |written| match written.declaration(program) {
        Ok(Some(named)) => named.unaliased().map_err(Gap::from),
        Err(_) if program.is_gone(written.import_path) => Ok(None),
        other => other,
    });
    let named = declaration.as_ref().ok().and_then(Option::as_ref);
    let go_type = named.map(Named::name).or(written);
    let (naming, value) = match name {
        NameExpr::Literal(text) => (None, Some(ModelName::Text(text.to_string()))),
        NameExpr::Method(_) => {
            let naming = named.map(|named| Naming::of(named, evidence));
            let known = naming.iter().flatten().find(|naming| naming.has_method()).map(|naming| naming.name.clone());
            (naming, known.or(go_type.map(ModelName::Of)))
        }
        NameExpr::Other => (None, None),
    };
    Spelling { go_type, declaration, naming, value }
}
