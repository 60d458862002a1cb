//! The files that references lead to, and the node that a reference names.

use std::path::Path;

use elsa::FrozenVec;
use foldhash::HashMap;

use super::schema::Place;
use crate::diagnostic::Failure;
use crate::document::{Document, Node, Span, pointer};
use crate::source::{Location, STDIN, Text};

/// A node, and what the references inside it are resolved against.
#[derive(Clone)]
pub(super) struct Target<'a> {
    pub node: Node<'a>,
    pub scope: Scope<'a>,
}

#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub file: usize,
    /// What `#` stands for: the nearest schema with an `$id`, or else `outermost`.
    pub root: Node<'a>,
    /// The file's document, or a CRD's `openAPIV3Schema`.
    pub outermost: Node<'a>,
}

impl<'a> Scope<'a> {
    pub fn new(file: usize, root: &Node<'a>) -> Self {
        Self { file, root: root.clone(), outermost: root.clone() }
    }

    pub fn place(&self, span: Span) -> Place {
        Place { file: self.file, span }
    }

    /// The scope inside `schema`.
    pub fn enter(&self, schema: &Node<'a>) -> Self {
        let is_resource = ids(schema).any(|id| !id.starts_with('#'));
        Self { root: if is_resource { schema.clone() } else { self.root.clone() }, ..self.clone() }
    }
}

fn ids<'n>(schema: &'n Node) -> impl Iterator<Item = &'n str> {
    ["$id", "id"].into_iter().filter_map(|key| schema.text(key))
}

type Index<'a> = HashMap<String, Node<'a>>;

pub(super) struct Sources<'a> {
    texts: &'a FrozenVec<String>,
    documents: Vec<Document<'a>>,
    /// The members of each object that a pointer has gone through, since a scan for each reference adds up.
    members: HashMap<Place, Index<'a>>,
    /// The `$id`s, and the anchors with `#` before them, below a root.
    names: HashMap<Place, Index<'a>>,
}

impl<'a> Sources<'a> {
    pub fn new(texts: &'a FrozenVec<String>, input: Document<'a>) -> Self {
        Self { texts, documents: vec![input], members: HashMap::default(), names: HashMap::default() }
    }

    pub fn location(&self, place: Place) -> Location {
        self.documents[place.file].location(place.span)
    }

    /// What `reference`, written at `at`, leads to.
    pub fn resolve(&mut self, reference: &str, scope: &Scope<'a>, at: Place) -> Result<Target<'a>, Failure> {
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let scope = if address.is_empty() { scope.clone() } else { self.resource(address, scope, at)? };
        let outer = Scope::new(scope.file, &scope.outermost);
        let found = self.find(fragment, scope).or_else(|| self.find(fragment, outer));
        found.ok_or_else(|| {
            Failure::no_result(format!("the reference `{reference}` leads nowhere")).at(self.location(at))
        })
    }

    fn find(&mut self, fragment: &str, mut scope: Scope<'a>) -> Option<Target<'a>> {
        let Some(keys) = pointer::keys(&format!("#{fragment}")) else {
            return Some(Target { node: self.named(&format!("#{fragment}"), scope.file, &scope.root)?, scope });
        };
        let mut node = scope.root.clone();
        for (index, key) in keys.iter().enumerate() {
            if let Some(next) = self.step(scope.file, &node, key) {
                if self.step(scope.file, &node, "$id").is_some() {
                    scope = scope.enter(&node);
                }
                node = next;
                continue;
            }
            // Generators also write names with their slashes bare, and keys with theirs escaped.
            let written = fragment.splitn(index + 2, '/').last().unwrap_or_default();
            node = [&keys[index..].join("/"), written].iter().find_map(|name| self.step(scope.file, &node, name))?;
            break;
        }
        Some(Target { node, scope })
    }

    fn step(&mut self, file: usize, node: &Node<'a>, key: &str) -> Option<Node<'a>> {
        if !node.is_object() {
            return node.items().get(key.parse::<usize>().ok()?).cloned();
        }
        let index = || node.members().iter().map(|member| (member.key.to_string(), member.value.clone())).collect();
        self.members.entry(Place { file, span: node.span }).or_insert_with(index).get(key).cloned()
    }

    fn named(&mut self, name: &str, file: usize, root: &Node<'a>) -> Option<Node<'a>> {
        let index = self.names.entry(Place { file, span: root.span }).or_insert_with(|| {
            let mut index = Index::default();
            collect_names(root, &mut index);
            index
        });
        index.get(name).cloned()
    }

    /// The schema with the `$id` that `address` stands for, or else the file at that path.
    fn resource(&mut self, address: &str, scope: &Scope<'a>, at: Place) -> Result<Scope<'a>, Failure> {
        let absolute = ids(&scope.root).next().map(|base| join(base, address));
        for id in absolute.iter().map(String::as_str).chain([address]) {
            if let Some(root) = self.named(id, scope.file, &scope.outermost) {
                return Ok(Scope { root, ..scope.clone() });
            }
        }
        let fail = |why: String| Failure::no_result(why).at(self.location(at));
        if has_scheme(address) || address.starts_with("//") {
            return Err(fail(format!("`{address}` is not fetched; save it, and refer to it by a relative path")));
        }
        let from = &self.documents[scope.file].path;
        let directory = from.parent().filter(|_| **from != *Path::new(STDIN)).unwrap_or(Path::new(""));
        let path = dunce::canonicalize(directory.join(&*pointer::percent_decode(address)));
        let path =
            path.ok().filter(|path| path.is_file()).ok_or_else(|| fail(format!("there is no file `{address}`")))?;
        let file = match self.documents.iter().position(|document| *document.path == *path) {
            Some(file) => file,
            None => {
                self.documents.push(read(&path, self.texts)?);
                self.documents.len() - 1
            }
        };
        match &self.documents[file].roots[..] {
            [root] => Ok(Scope::new(file, root)),
            _ => Err(Failure::no_result(format!("`{address}` must hold exactly one document")).at(self.location(at))),
        }
    }
}

pub(super) fn read<'a>(path: &Path, texts: &'a FrozenVec<String>) -> Result<Document<'a>, Failure> {
    let text = Text::read(path).map_err(|why| Failure::file(path, why))?;
    Document::parse(path, texts.push_get(text.body)).map_err(|why| Failure::file(path, why))
}

fn collect_names<'a>(node: &Node<'a>, index: &mut Index<'a>) {
    let anchors = ["$anchor", "$dynamicAnchor"].into_iter().filter_map(|key| Some(format!("#{}", node.text(key)?)));
    for name in ids(node).map(|id| id.trim_end_matches('#').to_owned()).chain(anchors) {
        index.entry(name).or_insert_with(|| node.clone());
    }
    node.members().iter().map(|member| &member.value).chain(node.items()).for_each(|child| collect_names(child, index));
}

fn has_scheme(address: &str) -> bool {
    address.split('/').next().is_some_and(|first| first.contains(':'))
}

/// `address`, relative to the URI `base`.
fn join(base: &str, address: &str) -> String {
    if has_scheme(address) {
        return address.to_owned();
    }
    let mut steps: Vec<_> = base.split('/').collect();
    steps.pop();
    if address.starts_with('/') {
        // Keep the scheme and the host.
        steps.truncate(3);
    }
    for step in address.split('/').filter(|step| !matches!(*step, "" | ".")) {
        if step == ".." { _ = steps.pop() } else { steps.push(step) }
    }
    steps.join("/")
}
