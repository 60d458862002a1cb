//! Repairs Go source: first markers, then methods, then maps, since each decides what the next must do.

mod alignment;
mod imports;
mod lines;
mod markers;
mod method_file;
mod rekey;
mod stubs;

use std::collections::BTreeMap;
use std::path::PathBuf;

use foldhash::HashSet;

use super::Plan;
use crate::diagnostic::{Failure, Finding, Rule};
use crate::generator::markers::MODEL_PACKAGE;
use crate::generator::{MarkerFault, marker_faults};
use crate::go_syntax::MethodName;
use crate::go_types::Named;
use crate::load::{Package, Repository};
use crate::source::Location;
use crate::survey::{ApiPackage, Survey};
use stubs::{Claims, Request};

/// What the config file allows, which must stay as it is.
#[derive(Default)]
pub(crate) struct Allowed {
    /// Model names and Go types.
    names: HashSet<String>,
    markers: HashSet<Location>,
}

impl Allowed {
    /// From the findings before the config file was applied, and after.
    pub fn new(all: &[Finding], reported: &[Finding]) -> Self {
        let (all, reported) = (Self::claims(all), Self::claims(reported));
        Self { names: &all.names - &reported.names, markers: &all.markers - &reported.markers }
    }

    fn claims(findings: &[Finding]) -> Self {
        let markers = findings.iter().filter(|finding| finding.rule == Rule::BadMarker);
        Self {
            names: subjects(findings.iter().filter(|finding| wants_methods(finding) || wants_keys(finding))),
            markers: markers.map(|finding| finding.location.clone()).collect(),
        }
    }
}

fn is_in_go(finding: &Finding) -> bool {
    finding.location.path.extension().is_some_and(|ending| ending == "go")
}

fn wants_methods(finding: &Finding) -> bool {
    is_in_go(finding) && matches!(finding.rule, Rule::SlashName | Rule::MissingModelName | Rule::InheritedModelName)
}

fn wants_keys(finding: &Finding) -> bool {
    is_in_go(finding) && matches!(finding.rule, Rule::SlashName | Rule::KeyMismatch)
}

fn subjects<'f>(findings: impl Iterator<Item = &'f Finding>) -> HashSet<String> {
    findings.flat_map(|finding| &finding.subjects).map(|subject| subject.name.clone()).collect()
}

/// Whether `names` holds the type, as a Go type or by its method's result.
fn is_among(named: &Named, names: &HashSet<String>) -> bool {
    let own = named.declarations_of(MethodName::ModelName).next().and_then(|method| method.string_result().ok());
    names.contains(&named.name().to_string()) || own.is_some_and(|name| names.contains(&name))
}

/// A marker that is meant to choose the prefix must be in force before a prefix is chosen.
fn is_about_prefix(fault: &MarkerFault) -> bool {
    fault.repair.as_ref().is_some_and(|repair| repair.text.starts_with(MODEL_PACKAGE))
}

/// The state of one `fix`, from step to step.
#[derive(Default)]
pub(crate) struct Fixer {
    /// The directories of the packages that were given methods.
    stubbed: HashSet<PathBuf>,
}

impl Fixer {
    /// Takes the next step towards curing `findings`.
    pub fn step(
        &mut self,
        repository: &Repository,
        survey: &Survey,
        findings: &[&Finding],
        allowed: &Allowed,
        plan: &mut Plan,
    ) {
        let done = plan.changes.len();
        let lacking = findings.iter().copied().filter(|finding| wants_methods(finding));
        // Two modules of one repository may have the same path, so a name alone does not tell the package.
        let dirs: HashSet<_> = lacking.clone().flat_map(Finding::locations).filter_map(|at| at.path.parent()).collect();
        let lacking = subjects(lacking);
        let is_concerned = |api: &&ApiPackage| {
            dirs.contains(&*api.package.sources.dir) && api.models.iter().any(|model| is_among(&model.named, &lacking))
        };
        let places: HashSet<_> =
            findings.iter().filter(|each| each.rule == Rule::BadMarker).map(|each| &each.location).collect();
        for api in survey.packages.iter().filter(|api| api.package.complete().is_ok()) {
            let mut faults = marker_faults(api.package, &api.markers);
            faults.retain(|fault| {
                places.contains(&fault.location)
                    || (is_about_prefix(fault) && is_concerned(&api) && !allowed.markers.contains(&fault.location))
            });
            markers::repair(repository, api.package, &faults, plan);
        }
        if plan.changes.len() > done {
            return;
        }

        let mut claims = Claims::new(survey);
        for api in survey.packages.iter().filter(is_concerned) {
            let before = plan.changes.len();
            let request = Request { package: api.package, prefix: None, mends_slashes: true, spared: &allowed.names };
            stubs::add(repository, survey, &request, &mut claims, plan);
            if plan.changes.len() > before {
                self.stubbed.insert(api.package.sources.dir.clone());
            }
        }
        if plan.changes.len() > done {
            return;
        }

        let miskeyed = subjects(findings.iter().copied().filter(|finding| wants_keys(finding)));
        for map in survey.own_maps() {
            let is_in_map =
                |finding: &&Finding| finding.all_related().any(|each| each.location.path == map.file.file.path);
            let is_faulty = findings.iter().filter(|finding| wants_keys(finding)).any(is_in_map);
            let is_stubbed =
                |path: &str| map.file.package.program.own_dir(path).is_some_and(|dir| self.stubbed.contains(&dir));
            let is_wanted = |key: &str, import_path: &str| {
                !allowed.names.contains(key) && (is_stubbed(import_path) || (is_faulty && miskeyed.contains(key)))
            };
            rekey::rekey(repository, survey, map, &is_wanted, plan);
        }
    }
}

/// Takes the next step of `stubs`. `prefixes` are by import path.
pub(crate) fn stubs_step(
    repository: &Repository,
    survey: &Survey,
    prefixes: &BTreeMap<String, String>,
    plan: &mut Plan,
) -> Result<(), Failure> {
    let wants_names = |api: &&ApiPackage| !api.models.is_empty() || api.name_gaps().next().is_some();
    let mut packages: Vec<Package> = survey.reported().filter(wants_names).map(|api| api.package).collect();
    for import_path in prefixes.keys() {
        let dirs = repository.programs().into_iter().filter_map(|program| program.own_dir(import_path));
        let mut chosen =
            dirs.filter(|dir| repository.scope.has_package(dir)).filter_map(|dir| repository.package_in(&dir).ok());
        let stranger =
            || Failure::cannot_run(format!("--prefix names {import_path}, which is no package under the PATHs"));
        packages.extend(Some(chosen.next().ok_or_else(stranger)?).filter(|package| !packages.contains(package)));
    }

    let done = plan.changes.len();
    for api in survey.reported().filter(|api| api.package.complete().is_ok()) {
        let mut faults = marker_faults(api.package, &api.markers);
        faults.retain(is_about_prefix);
        markers::repair(repository, api.package, &faults, plan);
    }
    if plan.changes.len() > done {
        return Ok(());
    }
    if packages.is_empty() {
        let advice = "mark one `+k8s:openapi-gen=true` in its doc.go, or name it in --prefix";
        let failure = Failure::cannot_run(format!("no package under the PATHs has API types; {advice}"));
        return Err(survey
            .gaps
            .first()
            .map_or(failure, |gap| Failure::cannot_run(&gap.reason).at(gap.location.clone())));
    }
    let mut claims = Claims::new(survey);
    for package in packages {
        let prefix = prefixes.get(package.import_path).map(String::as_str);
        let request = Request { package, prefix, mends_slashes: false, spared: &HashSet::default() };
        stubs::add(repository, survey, &request, &mut claims, plan);
    }
    claims.refusal.map_or(Ok(()), Err)
}
