//! Which documents hold a name, and how their operations lead to it.

use std::collections::{BTreeSet, VecDeque};

use foldhash::HashMap;

use super::Chapter;
use crate::diagnostic::{Failure, Gap};
use crate::document::{Document, Span, may_be_spec};
use crate::load::Repository;
use crate::source::{Text, Unreadable};
use crate::spec::{Definition, Names, Operation, Spec, Spelling};

#[derive(Default)]
pub(super) struct Told {
    pub chapters: Vec<Chapter>,
    /// Of every definition and kind that was passed, for suggestions.
    pub type_names: BTreeSet<String>,
}

/// `names` are the spellings to look for, and gains those that are found. `bare` also matches any definition's ending.
pub(super) fn chapters(
    repository: &Repository,
    names: &mut BTreeSet<String>,
    bare: Option<&String>,
) -> Result<Told, Failure> {
    let mut told = Told::default();
    for input in &repository.listing.documents {
        let mut read = || {
            let bytes = repository.files().bytes(&input.path)?;
            if input.named || may_be_spec(&bytes) {
                let text = Text::decode(bytes)?;
                Spec::all(&Document::parse(&input.path, &text.body)?)
                    .for_each(|spec| tell(&spec, names, bare, &mut told));
            }
            Ok::<_, Unreadable>(())
        };
        match read() {
            Err(why) if input.named => return Err(Failure::file(&input.path, why)),
            Err(why) => {
                told.chapters.last_mut().into_iter().for_each(|last| last.unknown(&Gap::file(&input.path, why.clone())))
            }
            Ok(()) => {}
        }
    }
    Ok(told)
}

fn tell(spec: &Spec, wanted: &mut BTreeSet<String>, bare: Option<&String>, told: &mut Told) {
    let (names, operations) = (Names::new(spec), spec.operations());
    told.type_names.extend(spec.definitions.keys().map(|name| names.spelling(name).type_name.to_owned()));
    told.type_names.extend(operations.iter().map(|operation| operation.kind.kind.clone()));
    let plain: BTreeSet<_> = wanted.iter().map(|name| Names::dotted(name)).collect();
    let is_wanted = |definition: &&Definition| {
        let meant = names.meant(definition.name);
        wanted.contains(definition.name)
            || plain.contains(meant)
            || bare.is_some_and(|bare| Spelling::of(meant).type_name == bare)
    };
    let found: Vec<_> = spec.definitions.values().filter(is_wanted).collect();
    for definition in &found {
        let mut chapter = Chapter::new(definition.name);
        chapter.say("document", spec.location(definition.name_span), "defined here");
        reach(&mut chapter, spec, definition);
        told.chapters.push(chapter);
        wanted.insert(definition.name.to_owned());
    }
    if !found.is_empty() {
        return;
    }

    let is_kind = |operation: &&Operation| {
        let spells = |name: &String| {
            Spelling::of(name).type_name == operation.kind.kind
                && Spelling::of(name).may_be_of(Some(&operation.kind.version))
        };
        plain.iter().any(spells)
    };
    let naming: Vec<_> = operations.iter().filter(is_kind).collect();
    if let Some(first) = naming.first() {
        let mut chapter = Chapter::new(format!("the kind {}", first.kind));
        let request = format!("{} {}", first.method.to_uppercase(), first.path);
        chapter.say(
            "document",
            spec.location(first.kind_span),
            format!("has no definition of it, though {} of its operations name it, such as {request}", naming.len()),
        );
        if naming.iter().all(|operation| operation.is_connect()) {
            chapter.say("reached", None, "by no body or response: the server turns the options of a `connect` operation into query parameters, so the definition is pruned");
        }
        wanted.insert(first.kind.kind.clone());
        told.chapters.push(chapter);
    }
    let refers = |target: &str| {
        target.strip_prefix(spec.version.prefix()).is_some_and(|name| plain.contains(&Names::dotted(name)))
    };
    if let Some(reference) = spec.references.iter().find(|reference| refers(reference.target)) {
        let mut chapter = Chapter::new(reference.target);
        chapter.say("document", spec.location(reference.span), "refers to it here, and does not define it");
        wanted.insert(reference.target.to_owned());
        told.chapters.push(chapter);
    }
}

/// Searches back from the definition, through whatever refers to it, for an operation.
fn reach<'d>(chapter: &mut Chapter, spec: &Spec<'d>, target: &Definition<'d>) {
    let holds = |outer: Span, inner: Span| outer.start <= inner.start && inner.end <= outer.end;
    let mut owners: Vec<_> = spec.definitions.values().collect();
    owners.sort_by_key(|definition| definition.schema.span);
    let owner = |span: Span| {
        let earlier = &owners[..owners.partition_point(|each| each.schema.span.start <= span.start)];
        earlier.last().copied().filter(|each| holds(each.schema.span, span))
    };
    let mut referrers = HashMap::<_, Vec<_>>::default();
    for reference in &spec.references {
        if let Some(definition) = spec.definition_at(reference.target) {
            referrers.entry(definition.name).or_default().push(reference.span);
        }
    }

    let mut onward = HashMap::from_iter([(target.name, None)]);
    let mut queue = VecDeque::from([target.name]);
    while let Some(name) = queue.pop_front() {
        for &span in referrers.get(name).into_iter().flatten() {
            if let Some(from) = owner(span) {
                onward.entry(from.name).or_insert_with(|| {
                    queue.push_back(from.name);
                    Some((span, name))
                });
                continue;
            }
            let request = spec.methods("paths").find(|(_, method)| holds(method.value.span, span));
            let user = request.map_or_else(
                || "a shared parameter, body or response".to_owned(),
                |(path, method)| format!("{} {}", method.key.to_uppercase(), path.key),
            );
            chapter.say("reached", spec.location(span), format!("{user} takes or returns {name}"));
            let mut at = name;
            while let Some((span, to)) = onward[at] {
                let properties = spec.definitions[at].schema.entries("properties");
                let property =
                    properties.iter().find(|each| holds(each.value.span, span)).map(|each| format!(".{}", each.key));
                chapter.say(
                    "reached",
                    spec.location(span),
                    format!(
                        "{}{} refers to {}",
                        Spelling::of(at).type_name,
                        property.unwrap_or_default(),
                        Spelling::of(to).type_name
                    ),
                );
                at = to;
            }
            return;
        }
    }
    chapter.say("reached", None, "by no operation of this document; a server prunes such a definition");
}
