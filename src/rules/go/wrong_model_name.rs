//! `wrong-model-name`.

use foldhash::HashMap;

use super::findings::{Findings, served_by};
use crate::diagnostic::{Finding, Message, Rule, Severity, Subject};
use crate::go_syntax::MethodName;
use crate::go_types::DeclaredMethod;
use crate::model_name::marked_name;
use crate::survey::{ApiPackage, Model, Survey};

const RULE: Rule = Rule::WrongModelName;

pub(super) fn check(survey: &Survey, out: &mut Findings) {
    let mut holders: HashMap<_, usize> = HashMap::default();
    for (index, map) in survey.maps.iter().enumerate() {
        map.entries
            .iter()
            .filter_map(|entry| entry.key.value.as_ref()?.text())
            .for_each(|key| *holders.entry((index, key)).or_default() += 1);
    }
    for api in &survey.packages {
        for model in &api.models {
            let Some(method) = model.named.declarations_of(MethodName::ModelName).next() else { continue };
            if method.method.pointer_receiver {
                out.add(api.package.location(), pointer_receiver(survey, api, model, method));
            }
            let Ok(name) = method.string_result() else { continue };
            let subject =
                Subject::new(model.named.name().to_string()).related(method.location(), format!("returns \"{name}\""));
            let ending =
                name.rsplit('.').next().filter(|ending| *ending != &*model.named.decl.name).unwrap_or_default();
            let marker = model.choice.model_package.as_ref();
            let expected = marker.and_then(|marker| marked_name(&model.named, marker));
            let neighbour = api.package.sources.type_decl(ending).filter(|(_, decl)| !decl.is_alias);
            if let Some((file, neighbour)) = neighbour {
                // It breaks nothing until both types are in one served map.
                let shared =
                    model.entries.iter().find(|(map, _)| holders.get(&(*map, &name)).is_some_and(|&count| count > 1));
                let server = shared.and_then(|&(map, _)| survey.maps[map].server());
                let rest = "the name of another type: in one map the two share a schema, and one is published with the other's fields";
                let finding = Finding::new(
                    RULE,
                    Severity::error_if(server.is_some()),
                    method.location(),
                    Message::counted("method returns", "methods return", rest),
                )
                .help("end the name in the receiver's own type name")
                .subjects([subject.related(file.location(neighbour.position()), "the type that it names")]);
                out.add(method.location(), served_by(finding, server));
            } else if let Some((marker, expected)) =
                marker.zip(expected).filter(|(_, expected)| *expected != name && !name.contains('['))
            {
                let rest = "the marker: the published name changes when the methods are next generated";
                let finding = Finding::new(
                    RULE,
                    Severity::Warning,
                    method.location(),
                    Message::counted("method contradicts", "methods contradict", rest),
                )
                .help("set the marker to the prefix that clients know, or generate the methods again")
                .subjects([subject.related(marker.location.clone(), format!("the marker makes it \"{expected}\""))]);
                out.add(api.package.location(), finding);
            }
        }
    }
}

fn pointer_receiver(survey: &Survey, api: &ApiPackage, model: &Model, method: DeclaredMethod) -> Finding {
    let calls: Vec<_> = survey.entries_for(model).map(|(_, entry)| entry).filter(|entry| entry.is_call()).collect();
    let would_be_called = api.maps.is_empty() && model.choice.generated && api.pins.generates_method_keys();
    let rest = "a pointer receiver, and the map calls it on a value: the build fails with `cannot call pointer method OpenAPIModelName`";
    let subject = Subject::new(model.named.name().to_string()).related(method.location(), "declared here");
    let subject = calls.iter().fold(subject, |subject, entry| subject.related(entry.location.clone(), "called here"));
    let severity = Severity::error_if(would_be_called || !calls.is_empty());
    Finding::new(RULE, severity, method.location(), Message::counted("method has", "methods have", rest))
        .help("take the `*` off the receiver")
        .subjects([subject])
}
