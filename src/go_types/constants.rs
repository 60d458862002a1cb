//! The values of string constants, and of methods that return one.

use super::file_scope::FileScope;
use super::methods::DeclaredMethod;
use crate::diagnostic::{Fact, Gap};
use crate::go_syntax::MethodName;
use crate::go_syntax::expr::{Expr, Form};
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
