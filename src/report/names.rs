//! The output of `names`.

use serde_json::{Value, json};

use super::{Paths, inert};
use crate::diagnostic::Gap;
use crate::model_name::canonical;
use crate::survey::Model;

fn name<'m>(model: &'m Model) -> Option<&'m str> {
    model.naming.as_ref().ok()?.name.text()
}

/// Where an embedded struct cannot be read, all that is known is that the type has no method of its own.
fn source(model: &Model) -> Option<&'static str> {
    model.naming.as_ref().ok().map(|naming| naming.source(&model.named))
}

pub(crate) fn text(models: &[&Model]) -> String {
    let line = |model: &&Model| {
        let canonical = canonical(&model.named, model.choice.model_package.as_ref());
        let advice = if name(model) == Some(&canonical) { String::new() } else { format!("; should be {canonical}") };
        let (name, source) = (name(model).unwrap_or("?"), source(model).unwrap_or("unknown"));
        inert(&format!("{}  {name}  ({source}{advice})", model.named.name())) + "\n"
    };
    models.iter().map(line).collect()
}

pub(crate) fn json(models: &[&Model], gaps: &[Gap], paths: &Paths) -> String {
    let item = |model: &&Model| {
        let location = model.named.location();
        json!({
            "go_type": model.named.name().to_string(),
            "name": name(model),
            "canonical": canonical(&model.named, model.choice.model_package.as_ref()),
            "source": source(model),
            "path": paths.show(&location.path),
            "line": location.position.line,
        })
    };
    let names: Value = models.iter().map(item).collect();
    format!("{:#}\n", json!({"version": 1, "unchecked": super::json::unchecked(gaps, paths), "names": names}))
}
