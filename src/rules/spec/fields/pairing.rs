//! Which Go type each definition stands for. Projects rename definitions freely, so most names prove nothing.

use foldhash::HashMap;

use super::Comparison;
use super::against_go::{self, Judged, Link};
use crate::diagnostic::Fact;
use crate::go_types::Named;
use crate::lookup::Lookup;
use crate::spec::{Definition, Remedies, Spec, Spelling};

/// For each of `definitions`: its comparison with its type, nothing if it has none, or why the type is unknown.
///
/// The full name goes first. Then comes the type of a field that refers to the definition, and last a type of the
/// same name. Those two count only if their fields confirm them.
pub(super) fn pair<'d>(
    remedies: &Remedies<'_, 'd>,
    definitions: &[&Definition<'d>],
    lookup: &Lookup,
) -> Vec<Fact<Option<Comparison>>> {
    let Remedies { spec, names, .. } = remedies;
    let mut pairs = Pairs { spec, settled: HashMap::default(), links: Vec::new() };
    for definition in definitions {
        let spelled = if definition.name.contains(['/', '~']) { definition.name } else { names.meant(definition.name) };
        if let Some(named) = lookup.exact(spelled).transpose() {
            pairs.settle(definition.name, named.and_then(|named| against_go::judge(spec, definition, &named)));
        }
    }
    pairs.follow_links();

    let open = definitions.iter().filter(|definition| !pairs.settled.contains_key(definition.name));
    let mut guesses: Vec<_> =
        open.filter_map(|each| Some((each.name, guess(spec, each, &names.spelling(each.name), lookup)?))).collect();
    // What a guessed type's field says of a definition is still better than that definition's own name.
    guesses.iter_mut().for_each(|(_, judged)| pairs.links.append(&mut judged.links));
    pairs.follow_links();
    for (name, judged) in guesses {
        pairs.settled.entry(name).or_insert(Ok(judged.comparison));
    }
    definitions.iter().map(|definition| pairs.settled.remove(definition.name).transpose()).collect()
}

struct Pairs<'s, 'd, 'a> {
    spec: &'s Spec<'d>,
    settled: HashMap<&'d str, Fact<Comparison>>,
    links: Vec<Link<'d, 'a>>,
}

impl<'d, 'a> Pairs<'_, 'd, 'a> {
    fn settle(&mut self, name: &'d str, judged: Fact<Judged<'d, 'a>>) {
        let comparison = judged.map(|mut judged| {
            self.links.append(&mut judged.links);
            judged.comparison
        });
        self.settled.insert(name, comparison);
    }

    fn follow_links(&mut self) {
        while let Some((name, named)) = self.links.pop() {
            if !self.settled.contains_key(name) {
                let judged = named.and_then(|named| against_go::judge(self.spec, &self.spec.definitions[name], &named));
                if judged.as_ref().map_or(true, |judged| judged.is_opaque || judged.comparison.confirms()) {
                    self.settle(name, judged);
                }
            }
        }
    }
}

/// Of the user's types with the definition's last name, the one that differs least.
fn guess<'d, 'a>(
    spec: &Spec<'d>,
    definition: &Definition<'d>,
    spelling: &Spelling,
    lookup: &Lookup<'a>,
) -> Option<Judged<'d, 'a>> {
    let is_kubernetes = ["io.k8s.", "k8s.io."].iter().any(|prefix| spelling.qualifier.starts_with(prefix));
    let is_likely = |named: &&Named| {
        let import_path = named.package().import_path;
        let leaf = Spelling { qualifier: import_path.rsplit('/').next().unwrap_or_default(), type_name: "" };
        spelling.may_be_of(leaf.version()) && (!is_kubernetes || import_path.contains("k8s.io/"))
    };
    let judged = lookup
        .own(spelling.type_name)
        .iter()
        .filter(is_likely)
        .filter_map(|named| against_go::judge(spec, definition, named).ok());
    judged.filter(|judged| judged.comparison.confirms()).min_by_key(|judged| judged.comparison.differences.len())
}
