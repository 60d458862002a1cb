//! `bad-marker`.

use super::findings::Findings;
use crate::diagnostic::{Finding, Rule, Severity, Subject};
use crate::generator::marker_faults;
use crate::survey::Survey;

pub(super) fn check(survey: &Survey, out: &mut Findings) {
    // A file that could not be read may hold the marker that makes a stray one harmless.
    for api in survey.reported().filter(|api| api.package.complete().is_ok()) {
        for fault in marker_faults(api.package, &api.markers) {
            let severity = Severity::error_if(fault.stops_generator && api.pins.generates_method_keys());
            let finding = Finding::new(Rule::BadMarker, severity, fault.location.clone(), fault.problem)
                .help(fault.help)
                .subjects([Subject::new(api.package.import_path)])
                .fixable(fault.repair.is_some());
            out.add(fault.location, finding);
        }
    }
}
