//! Method sets: what a type declares, and what its embedded fields promote.

use foldhash::HashMap;

use super::file_scope::FileScope;
use super::types::{Field, Named, Type, TypeName, Unknown, endless};
use crate::diagnostic::Fact;
use crate::go_syntax::{Method, MethodName};
use crate::source::{Location, MAX_DEPTH};

#[derive(Clone, Copy)]
pub(crate) struct DeclaredMethod<'a> {
    pub scope: FileScope<'a>,
    pub method: &'a Method,
}

impl DeclaredMethod<'_> {
    pub fn location(&self) -> Location {
        self.scope.location(self.method.source.position)
    }
}

/// What is known, by other means, of a method of a type whose source cannot be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hint {
    Declares,
    Lacks,
    /// Either all the types with this hint declare it, or none does.
    AllOrNone,
    None,
}

/// What the selector `x.Method` finds, for an `x` that points to the type.
#[derive(Clone)]
pub(crate) enum Selection<'a> {
    Declared(DeclaredMethod<'a>),
    Promoted(Promoted<'a>),
    /// Several embedded types have it at one depth, so the type does not.
    Ambiguous,
    Absent,
}

#[derive(Clone)]
pub(crate) struct Promoted<'a> {
    /// The type's own field through which the method comes.
    pub field: Field<'a>,
    pub owner: TypeName<'a>,
    /// `None` when the owner is an interface, or is not on disk.
    pub method: Option<DeclaredMethod<'a>>,
    /// A pointer or an interface lies on the way, so a call on a zero value panics.
    pub through_nil: bool,
}

/// An embedded field that is yet to be searched.
#[derive(Clone)]
struct Step<'a> {
    field: Field<'a>,
    outermost: Field<'a>,
    through_nil: bool,
    /// More than one path leads here.
    repeated: bool,
}

/// What the embedded fields at one depth hold.
#[derive(Default)]
struct Level<'a> {
    found: Vec<Promoted<'a>>,
    all_or_none: Vec<Unknown<'a>>,
    unknown: Option<Unknown<'a>>,
    next: Vec<Step<'a>>,
}

impl<'a> Named<'a> {
    /// Every declaration of the method that the compiler sees; more than one does not compile.
    pub fn declarations_of(&self, name: MethodName) -> impl Iterator<Item = DeclaredMethod<'a>> + use<'a> {
        let package = self.package();
        let methods = package.sources.methods_of(&self.decl.name);
        let wanted = methods.filter(move |(file, method)| method.name == name && file.visibility.compiler);
        wanted.map(move |(file, method)| DeclaredMethod { scope: FileScope { package, file }, method })
    }

    /// Whether all of its methods and constants are known.
    pub fn complete(&self) -> Fact<()> {
        if self.package().sources.is_stand_in { Ok(()) } else { self.package().complete() }
    }

    pub fn declared_method(&self, name: MethodName) -> Fact<Option<DeclaredMethod<'a>>> {
        self.declarations_of(name).next().map_or_else(|| self.complete().map(|()| None), |found| Ok(Some(found)))
    }

    /// Selects a method as Go does: the shallowest wins, if it is alone.
    ///
    /// `hint` is asked about each embedded type that shows no such method, and is told whether that type was read.
    pub fn select(&self, name: MethodName, hint: &dyn Fn(TypeName<'a>, bool) -> Hint) -> Fact<Selection<'a>> {
        if let Some(method) = self.declared_method(name)? {
            return Ok(Selection::Declared(method));
        }
        let embedded = self.fields()?.into_iter().flatten().filter(|field| field.decl.embedded);
        let mut steps: Vec<_> = embedded
            .map(|field| Step { outermost: field.clone(), field, through_nil: false, repeated: false })
            .collect();
        let mut seen = HashMap::from_iter([(self.name(), (0, 0..0))]);
        // Set once a pair of types may have made the selector ambiguous, and may not have.
        let mut doubt = None;
        for depth in 1..=MAX_DEPTH {
            let mut level = Level::default();
            for step in steps {
                level.search(step, name, hint, depth, &mut seen);
            }
            if level.found.len() > 1 {
                return Ok(Selection::Ambiguous);
            }
            if let Some(unknown) =
                level.unknown.or(level.all_or_none.first().filter(|_| level.all_or_none.len() == 1).cloned())
            {
                return Err(unknown.gap);
            }
            doubt = doubt.or(level.all_or_none.pop());
            if let Some(promoted) = level.found.pop() {
                return doubt.map_or(Ok(Selection::Promoted(promoted)), |unknown| Err(unknown.gap));
            }
            if level.next.is_empty() {
                return Ok(Selection::Absent);
            }
            steps = level.next;
        }
        Err(endless(self.location()))
    }
}

/// For each type searched: at which depth, and which steps of the next depth are its fields.
type Seen<'a> = HashMap<TypeName<'a>, (usize, std::ops::Range<usize>)>;

impl<'a> Level<'a> {
    fn search(
        &mut self,
        step: Step<'a>,
        name: MethodName,
        hint: &dyn Fn(TypeName<'a>, bool) -> Hint,
        depth: usize,
        seen: &mut Seen<'a>,
    ) {
        let (resolved, is_pointer) = step.field.type_ref.resolve_embedded();
        let through_nil = step.through_nil || is_pointer;
        let mut provide = |owner, method, through_nil| {
            let promoted = Promoted { field: step.outermost.clone(), owner, method, through_nil };
            self.found.extend(std::iter::repeat_n(promoted, 1 + usize::from(step.repeated)));
        };
        let inspected = resolved.and_then(|embedded| {
            let Type::Named(named) = embedded else { return Ok(None) };
            let unknown = |gap| Unknown { name: Some(named.name()), gap };
            if let Some(method) = named.declared_method(name).map_err(unknown)? {
                provide(named.name(), Some(method), through_nil);
            } else if hint(named.name(), true) == Hint::Declares {
                provide(named.name(), None, through_nil);
            } else {
                match named.underlying().map_err(|inner| unknown(inner.gap))? {
                    Type::Struct(fields) => return Ok(Some((named.name(), fields))),
                    Type::Interface(listed) if listed.iter().any(|each| MethodName::parse(each) == Some(name)) => {
                        provide(named.name(), None, true);
                    }
                    _ => {}
                }
            }
            Ok(None)
        });
        match inspected {
            Ok(None) => {}
            Ok(Some((owner, fields))) => match seen.get(&owner) {
                Some((at, steps)) if *at == depth => {
                    self.next[steps.clone()].iter_mut().for_each(|each| each.repeated = true)
                }
                Some(_) => {}
                None => {
                    let start = self.next.len();
                    let embedded = fields.into_iter().filter(|field| field.decl.embedded);
                    self.next.extend(embedded.map(|field| Step { field, through_nil, ..step.clone() }));
                    seen.insert(owner, (depth, start..self.next.len()));
                }
            },
            Err(unknown) => match unknown.name.map(|owner| (owner, hint(owner, false))) {
                Some((owner, Hint::Declares)) => provide(owner, None, through_nil),
                Some((_, Hint::Lacks)) => {}
                Some((_, Hint::AllOrNone)) => self.all_or_none.push(unknown),
                _ => self.unknown = self.unknown.take().or(Some(unknown)),
            },
        }
    }
}
