//! Markers that the generator ignores or misreads, and what was meant by them.

use super::markers::{
    GENERATE, MODEL_PACKAGE, Markers, PackageMarkers, generate_value, is_candidate, is_valid_prefix,
    model_package_value,
};
use crate::go_syntax::{MarkerComment, MethodName};
use crate::go_types::{FileScope, Named};
use crate::load::Package;
use crate::source::Location;

pub(crate) struct MarkerFault {
    /// The start of the comment's line.
    pub location: Location,
    pub problem: String,
    pub help: String,
    pub stops_generator: bool,
    /// Set where the intent is certain.
    pub repair: Option<MarkerRepair>,
}

pub(crate) struct MarkerRepair {
    /// The marker as it should read, from the `+` on.
    pub text: String,
    pub home: Home,
}

/// Where a marker belongs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    WhereItIs,
    DocGo,
    /// In the comment that ends just above this line of the same file.
    Above(u32),
}

/// What a marker is about.
#[derive(Clone)]
enum Object<'a> {
    Package,
    Types(Vec<Named<'a>>),
    Field,
}

struct Place<'a> {
    object: Object<'a>,
    /// Why the generator does not apply it there, and where it should go if that is certain.
    astray: Option<(&'static str, Option<Home>)>,
}

/// A comment line that starts like a marker.
struct Line<'a> {
    whole: &'a str,
    is_model: bool,
    /// What follows the marker's name.
    rest: &'a str,
    /// The value with spaces, quotes and any trailing text taken off.
    value: &'a str,
    /// Plain words follow, not a comment: it may be a sentence that wraps here.
    runs_on: bool,
}

impl<'a> Line<'a> {
    fn parse(whole: &'a str) -> Option<Self> {
        let text = whole.trim_start_matches([' ', '\t', '*', '/']);
        let is_model = text.starts_with(MODEL_PACKAGE);
        let rest = text.strip_prefix(if is_model { MODEL_PACKAGE } else { GENERATE })?;
        if !rest.is_empty() && !rest.starts_with(['=', ' ', '\t', ':']) {
            return None;
        }
        let given = rest.trim_start().strip_prefix(['=', ':']).map(str::trim_start);
        let (value, tail) = given.map_or(("", rest), |given| given.split_once([' ', '\t']).unwrap_or((given, "")));
        let runs_on = !tail.is_empty() && !tail.trim_start().starts_with(['/', '#']);
        Some(Self { whole, is_model, rest, value: value.trim_matches(['"', '\'', '`']), runs_on })
    }

    /// What it would say if it were spelled right, where that is certain.
    fn meant(&self) -> Option<String> {
        let (name, value) = if self.is_model {
            (MODEL_PACKAGE, Some(self.value.trim_end_matches('.')).filter(|value| is_valid_prefix(value))?)
        } else {
            (GENERATE, ["true", "false"].into_iter().find(|known| self.value.eq_ignore_ascii_case(known))?)
        };
        (!self.runs_on).then(|| format!("{name}={value}"))
    }

    /// Why the generator's line parser passes over it.
    fn ignored(&self) -> Option<&'static str> {
        let parsed = if self.is_model { model_package_value(self.whole) } else { generate_value(self.whole) };
        match parsed {
            Some("true" | "false") if !self.is_model => None,
            Some("") => Some("it has no value"),
            Some(_) if self.is_model => None,
            Some(value) if value.starts_with(['"', '\'', '`']) => Some("its value is quoted"),
            Some(value) if value.trim_start().contains([' ', '\t']) => Some("text follows its value"),
            Some(_) => Some("its value is not exactly `true` or `false`"),
            None if self.rest.is_empty() && !self.is_model => Some("it has no value"),
            None if !self.rest.is_empty() && !self.rest.starts_with('=') => Some("`=` does not follow its name"),
            None if self.whole.trim_start().starts_with('+') => Some("a tab precedes it"),
            None => Some("`*` or `/` precedes it"),
        }
    }

    /// How a model-package line that is read goes wrong, and whether that stops the generator.
    fn misread(&self) -> Option<(String, bool)> {
        if self.is_model && self.whole.trim_start().starts_with('+') && self.rest.starts_with([' ', '\t']) {
            return Some((
                "openapi-gen stops with `unexpected character ' '`: `=` must follow the marker's name".into(),
                true,
            ));
        }
        let value = model_package_value(self.whole).filter(|value| !value.is_empty())?;
        if value.contains(['"', '\\']) {
            return Some((
                "openapi-gen stops with `unable to format file`: it copies the quotes into Go source".into(),
                true,
            ));
        }
        // A slash is no misreading; slash-name reports it.
        let is_valid = is_valid_prefix(&value.replace(['/', '~'], "-"));
        (!is_valid).then(|| (format!("openapi-gen takes all of `{value}` as the prefix of each model name"), false))
    }
}

pub(crate) fn marker_faults<'a>(package: Package<'a>, markers: &PackageMarkers<'a>) -> Vec<MarkerFault> {
    let mut faults = Vec::new();
    for scope in FileScope::all(package).filter(|scope| !scope.file.is_generated || scope.file.is_doc_go()) {
        for comment in &scope.file.marker_comments {
            let mut follows_prose = false;
            for (position, text) in comment.comment.placed_lines() {
                if let Some(line) = Line::parse(text) {
                    let judge = Judge { package, markers, location: scope.location(position), follows_prose };
                    faults.extend(place(scope, comment).and_then(|place| judge.fault(&line, &place)));
                }
                follows_prose = !text.is_empty() && !text.trim_start().starts_with('+') && !text.ends_with('.');
            }
        }
    }
    faults
}

/// `None` for a comment that is about nothing that a marker could apply to, such as one in a function.
fn place<'a>(scope: FileScope<'a>, comment: &MarkerComment) -> Option<Place<'a>> {
    let file = scope.file;
    let line = comment.comment.position.line;
    let astray = |object, why, home| Some(Place { object, astray: Some((why, home)) });
    let later = file.types.partition_point(|decl| decl.position().line <= line);
    let around = file.types[..later].last().filter(|decl| decl.source.end().line >= line);
    let next = file.types.get(later).filter(|decl| Some(decl.position().line) == comment.next_code_line);
    let types = |decls: &'a [_]| {
        Object::Types(decls.iter().filter_map(|decl| Named::new(scope, decl).unaliased().ok()?).collect())
    };
    if let Some(decl) = around {
        let on_type = decl.position().line == line || decl.source.end().line == line;
        return match (comment.trailing, comment.next_code_line) {
            (true, _) if on_type && file.is_doc_go() => Some(Place { object: Object::Package, astray: None }),
            (true, _) if on_type => {
                let why = "it trails a type, and is taken for whatever starts on the next line";
                astray(types(&file.types[later - 1..later]), why, Some(Home::Above(decl.position().line)))
            }
            (true, _) => astray(
                Object::Field,
                "it trails a field, and is taken for the field on the next line",
                Some(Home::Above(line)),
            ),
            (_, Some(next)) if next > comment.end_line + 1 => {
                astray(Object::Field, "a blank line parts it from the field", None)
            }
            _ => Some(Place { object: Object::Field, astray: None }),
        };
    }
    let is_attached = next.is_some_and(|decl| decl.position().line == comment.end_line + 1);
    if !file.visibility.generator && (file.is_doc_go() || next.is_none()) {
        return astray(Object::Package, "its file has a build constraint that hides it from the generator", None);
    }
    match next {
        Some(_) if is_attached => Some(Place { object: types(&file.types[later..=later]), astray: None }),
        _ if file.is_doc_go() => Some(Place { object: Object::Package, astray: None }),
        Some(decl) => {
            let why = "a blank line parts it from the type, and only the comment just above a type is read";
            astray(types(&file.types[later..=later]), why, Some(Home::Above(decl.position().line)))
        }
        None if comment.before_type_group => {
            astray(types(file.types.get(later..=later)?), "it is above `type (`, not above a type in the group", None)
        }
        None if comment.is_top_level => {
            let is_in_header = line <= file.package_position.line || comment.before_import;
            let why = "a package's markers are read only from a file named exactly doc.go";
            astray(Object::Package, why, is_in_header.then_some(Home::DocGo))
        }
        None => None,
    }
}

struct Judge<'a, 'm> {
    package: Package<'a>,
    markers: &'m PackageMarkers<'a>,
    location: Location,
    /// The line before is a sentence that has not ended.
    follows_prose: bool,
}

impl<'a> Judge<'a, '_> {
    fn fault(&self, line: &Line, place: &Place<'a>) -> Option<MarkerFault> {
        let meant = line.meant();
        let fault = |problem, stops_generator, home: Option<Home>| {
            let text = meant.clone().unwrap_or_else(|| {
                if line.is_model { format!("{MODEL_PACKAGE}=com.example.group.v1") } else { format!("{GENERATE}=true") }
            });
            let target = match place.object {
                Object::Package => "in doc.go",
                Object::Types(_) => "just above the type",
                Object::Field => "just above the field",
            };
            let help = format!("write `// {text}`, alone on its line, {target}");
            let repair = meant.clone().zip(home).map(|(text, home)| MarkerRepair { text, home });
            Some(MarkerFault { location: self.location.clone(), problem, help, stops_generator, repair })
        };
        let winner = self.winner(&place.object).filter(|_| line.is_model);
        let has_lost = winner.as_ref().is_some_and(|winner| *winner < self.location);
        if place.astray.is_none()
            && !matches!(place.object, Object::Field)
            && let Some((problem, stops)) = line.misread()
            && (!has_lost || line.rest.starts_with([' ', '\t']))
        {
            return fault(problem, stops, Some(Home::WhereItIs));
        }
        let is_prose = line.runs_on && (self.follows_prose || place.astray.is_some() || line.value.is_empty());
        if is_prose
            || (self.follows_prose && line.value.ends_with(['.', ',']))
            || !self.would_matter(line, &place.object)
        {
            return None;
        }
        let (why, home) = match (place.astray, line.ignored()) {
            (Some(astray), _) => astray,
            (None, Some(why)) => (why, Some(Home::WhereItIs)),
            (None, None) if has_lost => ("an earlier one has another value, and the first wins", None),
            (None, None) if matches!(place.object, Object::Field) || line.is_model => return None,
            (None, None) => ("another marker says the opposite, and wins", None),
        };
        // Moved or mended, it would compete with the marker that is in force.
        let home = home.filter(|_| winner.is_none() || !matches!(place.object, Object::Package));
        fault(format!("openapi-gen ignores this marker: {why}"), false, home)
    }

    /// The model-package marker that is in force for the object.
    fn winner(&self, object: &Object<'a>) -> Option<Location> {
        let marker = match object {
            Object::Package => self.markers.model_package.clone(),
            Object::Types(types) => Markers::of_type(types.first()?).model_package(),
            Object::Field => None,
        };
        marker.map(|marker| marker.location)
    }

    /// Whether anything would change if the marker were honoured. One that only repeats what holds does no harm.
    fn would_matter(&self, line: &Line, object: &Object<'a>) -> bool {
        let wanted = !line.value.eq_ignore_ascii_case("false");
        let differs = |named: &Named<'a>| {
            let choice = self.markers.choose(named);
            let differs = if line.is_model {
                let method =
                    named.declarations_of(MethodName::ModelName).next().and_then(|method| method.string_result().ok());
                let prefix = choice
                    .model_package
                    .map(|marker| marker.value)
                    .or(method.as_deref().and_then(|name| Some(name.rsplit_once('.')?.0)));
                prefix.is_none_or(|prefix| prefix != line.value && !line.value.is_empty())
            } else {
                choice.generated != wanted
            };
            differs && is_candidate(named).unwrap_or(false)
        };
        match object {
            Object::Field => !line.is_model && !wanted,
            Object::Types(types) => types.iter().any(differs),
            Object::Package if line.is_model => {
                self.markers.model_package.as_ref().is_none_or(|marker| marker.value != line.value)
                    && Named::all(self.package).any(|named| differs(&named))
            }
            Object::Package => {
                self.markers.generate.is_some() != wanted && Named::all(self.package).any(|named| differs(&named))
            }
        }
    }
}
