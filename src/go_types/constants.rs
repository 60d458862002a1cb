//! The values of string constants, and of methods that return one.

use serde_json::Value;

use super::file_scope::FileScope;
use super::methods::DeclaredMethod;
use super::types::{PREDECLARED, TypeName};
use crate::diagnostic::{Fact, Gap};
use crate::document::go_number;
use crate::go_syntax::expr::{Expr, Form};
use crate::go_syntax::{Constant, MethodName};
use crate::source::MAX_DEPTH;

/// Constants can double at each step, so both the work and the result are bounded.
const MAX_STEPS: usize = 4096;
const MAX_BYTES: usize = 1 << 20;

impl<'a> FileScope<'a> {
    /// The value of an expression in this file, or `None` if it is not a constant string.
    pub fn string_value(&self, expr: &Expr<'a>) -> Fact<Option<String>> {
        let mut evaluation = Evaluation { value: String::new(), steps: 0 };
        Ok(evaluation.append(*self, expr, 0)?.then_some(evaluation.value))
    }

    /// The value of a constant string, of a plain number or boolean, or of a constant that is one.
    pub fn json_value(&self, expr: &Expr<'a>) -> Fact<Option<Value>> {
        Ok(self.string_value(expr)?.map(Value::from).or_else(|| self.plain_value(expr, 0)))
    }

    fn plain_value(&self, expr: &Expr<'a>, depth: usize) -> Option<Value> {
        match &expr.form {
            _ if depth > MAX_DEPTH => None,
            Form::Name(flag @ ("true" | "false")) => Some((*flag == "true").into()),
            Form::Number(digits) => go_number(digits).map(Value::Number),
            Form::Unary(b'-', inner) => {
                go_number(&format!("-{}", self.plain_value(inner, depth + 1)?)).map(Value::Number)
            }
            Form::Call(callee, converted) => {
                let (qualifier, name) = callee.qualified_name()?;
                let is_type = (qualifier.is_none() && PREDECLARED.contains(&name))
                    || self.declaration(qualifier, name).ok()?.is_some();
                self.plain_value(converted.first().filter(|_| is_type)?, depth + 1)
            }
            _ => {
                let (scope, constant) = self.constant(expr)?;
                scope.plain_value(&constant.value()?, depth + 1)
            }
        }
    }

    fn constant(&self, expr: &Expr) -> Option<(Self, &'a Constant)> {
        let (qualifier, name) = expr.qualified_name()?;
        let (package, (file, constant)) = self.find(qualifier, |sources| sources.constant(name)).ok()??;
        Some((Self { package, file }, constant))
    }

    /// The declared type of one of this file's constants: as written, by a conversion, or that of the constant it repeats.
    pub fn constant_type(&self, constant: &'a Constant) -> Option<TypeName<'a>> {
        let (mut scope, mut constant) = (*self, constant);
        for _ in 0..MAX_DEPTH {
            let declared = |qualifier, name| Some(scope.declaration(qualifier, name).ok()??.unaliased().ok()??.name());
            if let Some(path) = &constant.declared_type {
                return declared(path.qualifier.as_deref(), &path.name);
            }
            let value = constant.value()?;
            if let Form::Call(callee, _) = &value.form {
                return callee.qualified_name().and_then(|(qualifier, name)| declared(qualifier, name));
            }
            (scope, constant) = scope.constant(&value)?;
        }
        None
    }
}

impl DeclaredMethod<'_> {
    /// The string that it returns.
    pub fn string_result(&self) -> Fact<String> {
        let value = self.method.result().map_or(Ok(None), |result| self.scope.string_value(&result))?;
        value.ok_or_else(|| {
            let subject = format!("{}.{}", self.scope.package.import_path, self.method.receiver);
            Gap::new(self.location(), subject, "the method's result is not a constant; return a literal or a constant")
        })
    }
}

struct Evaluation {
    value: String,
    steps: usize,
}

impl Evaluation {
    /// Appends the value of `expr`, and says whether it had one.
    fn append<'a>(&mut self, scope: FileScope<'a>, expr: &Expr<'a>, depth: usize) -> Fact<bool> {
        self.steps += 1;
        if depth > MAX_DEPTH || self.steps > MAX_STEPS || self.value.len() > MAX_BYTES {
            return Ok(false);
        }
        if let Some((qualifier, name)) = expr.qualified_name() {
            let Some((package, (file, constant))) = scope.find(qualifier, |sources| sources.constant(name))? else {
                return Ok(false);
            };
            return constant
                .value()
                .map_or(Ok(false), |value| self.append(FileScope { package, file }, &value, depth + 1));
        }
        if let Some((qualifier, name, "OpenAPIModelName")) = expr.zero_value_call() {
            let Some(owner) = scope.declaration(qualifier, name)? else { return Ok(false) };
            let Some(called) = owner.declared_method(MethodName::ModelName)? else { return Ok(false) };
            return called.method.result().map_or(Ok(false), |result| self.append(called.scope, &result, depth + 1));
        }
        match &expr.form {
            Form::Sum(terms) => {
                terms.iter().try_fold(true, |all, term| Ok(all && self.append(scope, term, depth + 1)?))
            }
            Form::Call(callee, arguments) => match (callee.qualified_name(), &arguments[..]) {
                (Some((qualifier, name)), [converted])
                    if (qualifier, name) == (None, "string")
                        || matches!(scope.declaration(qualifier, name), Ok(Some(_))) =>
                {
                    self.append(scope, converted, depth + 1)
                }
                _ => Ok(false),
            },
            _ => Ok(expr.string().map(|text| self.value += &text).is_some()),
        }
    }
}
