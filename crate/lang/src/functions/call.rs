//! What a function is given, and how it fails.

use std::rc::Rc;

use super::Function;
use crate::budget::{Work, meter, price};
use crate::eval::Run;
use crate::number::Number;
use crate::syntax::Node;
use crate::{Diagnostic, Type, Value};

/// The arguments are converted to the types of the parameters already.
pub(crate) struct Call<'c, 'r> {
    pub function: &'static Function,
    pub arguments: Vec<Value>,
    pub node: &'c Node,
    pub run: &'c mut Run<'r>,
}

pub(crate) type CallResult = Result<Value, Failure>;

/// Reasons are half sentences: the caller says which function and where.
pub(crate) enum Failure {
    Argument(usize, String),
    Call(String),
    Other(Diagnostic),
}

impl Failure {
    pub fn argument(position: usize, why: impl Into<String>) -> Failure {
        Failure::Argument(position, why.into())
    }
}

impl From<String> for Failure {
    fn from(why: String) -> Failure {
        Failure::Call(why)
    }
}

impl From<&str> for Failure {
    fn from(why: &str) -> Failure {
        Failure::Call(why.to_owned())
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        Failure::Other(error)
    }
}

impl std::ops::Index<usize> for Call<'_, '_> {
    type Output = Value;

    fn index(&self, position: usize) -> &Value {
        &self.arguments[position]
    }
}

pub(super) fn text(text: impl Into<Rc<str>>) -> CallResult {
    Ok(Value::string(text))
}

pub(super) fn strings<T: Into<Rc<str>>>(texts: impl IntoIterator<Item = T>) -> CallResult {
    Ok(Value::list_of(
        Type::String,
        texts.into_iter().map(Value::string).collect(),
    ))
}

impl Call<'_, '_> {
    pub fn text(&self, position: usize) -> &str {
        self[position].as_str().unwrap_or_default()
    }

    pub fn number(&self, position: usize) -> &Number {
        self[position].as_number().unwrap_or(&Number::Int(0))
    }

    pub fn whole(&self, position: usize) -> Result<i64, Failure> {
        self[position]
            .as_i64()
            .ok_or_else(|| self.unfit(position, "a whole number"))
    }

    /// The elements of a list, set or tuple.
    pub fn elements(&self, position: usize) -> Result<&[Value], Failure> {
        self[position]
            .elements()
            .ok_or_else(|| self.unfit(position, "a list or set"))
    }

    /// The elements of a list or tuple.
    pub fn ordered(&self, position: usize) -> Result<&[Value], Failure> {
        match self[position].elements() {
            Some(_) if self[position].is_set() => {
                Err(self.unfit(position, "a list (tolist makes one of a set)"))
            }
            elements => elements.ok_or_else(|| self.unfit(position, "a list")),
        }
    }

    pub fn entries(&self, position: usize) -> Result<&[(Rc<str>, Value)], Failure> {
        self[position]
            .entries()
            .ok_or_else(|| self.unfit(position, "a map or object"))
    }

    pub fn unfit(&self, position: usize, required: &str) -> Failure {
        let given = &self[position];
        let given = if given.as_number().is_some() {
            given.brief()
        } else {
            given.describe()
        };
        Failure::argument(position, format!("{required} is required, not {given}"))
    }

    /// An unknown result that goes back to the arguments.
    pub fn unknown(&self, ty: Type) -> Value {
        let unknown = Value::unknown_from(ty, &self.arguments);
        let partly_known = |argument: &Value| argument.is_known() && !argument.is_settled();
        if self.arguments.iter().any(partly_known) {
            unknown.lost_in(self.function.name)
        } else {
            unknown
        }
    }

    fn stopped(&self, allowed: bool) -> Result<(), Failure> {
        if allowed {
            Ok(())
        } else {
            Err(meter::STOPPED.into())
        }
    }

    pub fn spend(&mut self, work: Work) -> Result<(), Failure> {
        let allowed = self.run.spend(work, self.node.span);
        self.stopped(allowed)
    }

    /// Counts the work of going through a whole argument.
    pub fn spend_on(&mut self, position: usize) -> Result<(), Failure> {
        self.spend(price::TEXT_BYTE * self[position].size())
    }

    /// Counts the work of going through the direct elements of an argument.
    pub fn spend_on_parts(&mut self, position: usize) -> Result<(), Failure> {
        let count = self[position].children().len();
        self.spend(price::STEP * count)
    }

    /// Call it before building text that may be much longer than the arguments.
    pub fn allow_text(&mut self, bytes: usize) -> Result<(), Failure> {
        let allowed = self.run.allow_text(bytes, self.node.span);
        self.stopped(allowed)
    }

    /// Ends the whole evaluation, even within `try`, since Terraform would have gone on.
    pub fn refuse(&mut self, detail: String) -> Failure {
        self.run
            .abort(Diagnostic::error("Value too large", detail).at(self.node.span));
        meter::STOPPED.into()
    }

    pub fn convert(&self, position: usize, ty: &Type) -> CallResult {
        self[position]
            .convert_if_needed(ty)
            .map_err(|why| Failure::argument(position, why))
    }

    /// Stands in for a result that cannot be computed here, and says so.
    pub fn not_simulated(&self, why: &str) -> Value {
        let detail = format!("{} {why}. Its result is made up.", self.function.name);
        self.run
            .evaluator
            .warn(Diagnostic::warning("Function is not simulated", detail).at(self.node.span));
        let made_up = Value::made_up_from(self.function.name, &self.arguments);
        made_up.convert(&Type::String).unwrap_or(made_up)
    }
}
