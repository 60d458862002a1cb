//! A definition held against the same definition in a correct document, which may be of another version.

use foldhash::HashMap;

use super::{Comparison, Difference, Fault, wrapped};
use crate::go_types::sketch;
use crate::spec::{Definition, Names, Remedies, Spec, Spelling};

/// Every definition of the reference documents, with its dotted name, by its type's name.
pub(super) struct References<'t, 'r>(HashMap<String, Vec<(String, &'t Spec<'r>, &'t Definition<'r>)>>);

impl<'t, 'r> References<'t, 'r> {
    pub fn new(specs: &'t [Spec<'r>]) -> Self {
        let mut by_type = HashMap::<_, Vec<_>>::default();
        for spec in specs {
            let names = Names::new(spec);
            for definition in spec.definitions.values() {
                let name = names.meant(definition.name);
                by_type.entry(Spelling::of(name).type_name.to_owned()).or_default().push((
                    name.to_owned(),
                    spec,
                    definition,
                ));
            }
        }
        Self(by_type)
    }

    /// With the definition of the same name or else, of those whose fields confirm it, with the closest.
    pub fn compare<'d>(&self, remedies: &Remedies<'_, 'd>, definition: &Definition<'d>) -> Option<Comparison> {
        let name = remedies.names.meant(definition.name);
        let spelling = Spelling::of(name);
        let namesakes = self.0.get(spelling.type_name)?;
        let with = |(_, reference, theirs): &(_, &Spec<'r>, &Definition<'r>)| {
            compare(remedies.spec, definition, reference, theirs)
        };
        if let Some(same) = namesakes.iter().find(|(theirs, ..)| theirs == name) {
            return Some(with(same));
        }
        let likely = namesakes.iter().filter(|(theirs, ..)| spelling.may_be_of(Spelling::of(theirs).version()));
        likely.map(with).filter(Comparison::confirms).min_by_key(|each| (each.differences.len(), each.unshared))
    }
}

fn compare<'d, 'r>(
    spec: &Spec<'d>,
    ours: &Definition<'d>,
    reference: &Spec<'r>,
    theirs: &Definition<'r>,
) -> Comparison {
    let (published, correct) = (spec.shape(ours), reference.shape(theirs));
    let mut comparison = Comparison::default();
    let mut moved = 0;
    for (&name, member) in &published.properties {
        if correct.has(name) {
            comparison.shared += 1;
        } else if let Some(flat) = wrapped(spec, &member.value, |inner| correct.has(inner) && !published.has(inner)) {
            moved += flat.len();
            let proof = (reference.location(theirs.name_span), format!("the reference has {} flat", sketch(&flat)));
            comparison.differences.push(Difference {
                fault: Fault::Nested,
                property: name.into(),
                span: member.key_span,
                proof,
            });
        }
    }
    for (&name, member) in correct.properties.iter().filter(|(name, _)| !published.has(name)) {
        if let Some(flat) = wrapped(reference, &member.value, |inner| published.has(inner) && !correct.has(inner)) {
            moved += flat.len();
            let proof =
                (reference.location(member.key_span), format!("the reference has {{\"{name}\": {}}}", sketch(&flat)));
            let span = published.properties[flat[0]].key_span;
            comparison.differences.push(Difference { fault: Fault::Flattened, property: name.into(), span, proof });
        }
    }
    let explained = 2 * comparison.shared + moved + comparison.differences.len();
    comparison.unshared = (published.properties.len() + correct.properties.len()).saturating_sub(explained);
    comparison.shared += moved;
    comparison
}
