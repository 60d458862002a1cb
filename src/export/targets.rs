//! The types that a TYPE argument stands for.

use std::path::Path;

use super::Made;
use crate::diagnostic::Failure;
use crate::generator::markers::{PackageMarkers, is_candidate};
use crate::go_types::{Named, TypeName};
use crate::load::Package;
use crate::lookup::Lookup;

pub(crate) fn resolve<'a>(lookup: &Lookup<'a>, given: &str) -> Made<Vec<Named<'a>>> {
    let repository = lookup.repository;
    if repository.programs().is_empty() {
        let no_module = "no go.mod here says which versions to read; make one with `go mod init spec`, then `go get` the type's package";
        let cause = repository.program(&repository.scope.working_dir).err().filter(|gap| !gap.location.path.is_dir());
        return Err(cause.map_or_else(|| Failure::cannot_run(no_module), |gap| Failure { status: 2, ..gap.into() }));
    }
    if let Some(tree) = given.strip_suffix("/...") {
        let types = lookup
            .packages_below(tree)?
            .into_iter()
            .map(|package| structs(package, true))
            .collect::<Made<Vec<_>>>()?
            .concat();
        return non_empty(types, given);
    }
    let type_name = TypeName::parse(given).filter(|name| name.name.starts_with(char::is_uppercase));
    if type_name.is_none() && (given.contains('/') || Path::new(given).is_dir()) {
        let package = lookup.package(given)?;
        // A package that opts out, as admission/v1 does, was still asked for by name.
        let generated = structs(package, true)?;
        return non_empty(if generated.is_empty() { structs(package, false)? } else { generated }, given);
    }
    match &lookup.any(given)?[..] {
        [only] if only.parameters()?.is_empty() => Ok(vec![only.clone()]),
        [generic] => {
            Err(Failure::no_result("a generic type has no schema; name a type that uses it").at(generic.location()))
        }
        [] => Err(Failure::no_result(format!("no type is named {given}{}", lookup.suggestion(given, [])))),
        several => {
            let names: Vec<_> = several.iter().map(|named| named.name().to_string()).collect();
            Err(Failure::no_result(format!("{given} may be any of these; name one in full:\n{}", names.join("\n"))))
        }
    }
}

fn non_empty<'a>(types: Vec<Named<'a>>, given: &str) -> Made<Vec<Named<'a>>> {
    if types.is_empty() { Err(Failure::no_result(format!("{given} has no struct to export"))) } else { Ok(types) }
}

fn structs(package: Package, only_generated: bool) -> Made<Vec<Named>> {
    package.complete()?;
    let markers = PackageMarkers::new(package);
    let mut chosen = Vec::new();
    for named in Named::all(package).filter(|named| !only_generated || markers.choose(named).generated) {
        if is_candidate(&named)? && named.parameters()?.is_empty() {
            chosen.push(named);
        }
    }
    Ok(chosen)
}
