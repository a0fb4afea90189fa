//! What the code of a function works with: its arguments, the ways to fail, and the limits.

use std::rc::Rc;

use super::Function;
use crate::budget::{Work, meter, price};
use crate::eval::Evaluation;
use crate::number::Number;
use crate::syntax::Node;
use crate::{Diagnostic, Type, Value};

/// One call of a function. The arguments already have the types of the parameters, and `call[0]` is
/// the first of them.
pub(crate) struct Call<'c, 'r> {
    pub function: &'static Function,
    pub arguments: Vec<Value>,
    pub node: &'c Node,
    pub evaluation: &'c mut Evaluation<'r>,
}

pub(crate) type CallResult = Result<Value, Failure>;

/// Why a call failed. A reason is a clause such as "the list is empty", which [`Failure::explain`]
/// makes into a sentence.
pub(crate) enum Failure {
    /// The argument at this position, counted from zero, is at fault.
    Argument(usize, String),
    /// No single argument is at fault.
    Call(String),
    /// The function wrote the whole error itself.
    Other(Diagnostic),
}

impl Failure {
    pub fn argument(position: usize, why: impl Into<String>) -> Failure {
        Failure::Argument(position, why.into())
    }

    /// Writes the error for the call of `function` at `node`.
    pub fn explain(self, function: &Function, node: &Node) -> Diagnostic {
        let name = function.name;
        match self {
            Failure::Argument(position, why) => {
                // After `...`, the last argument in the source stands for all the remaining ones.
                let argument = node.children.get(position).or(node.children.last());
                let detail = format!("Argument {} of {name} does not fit: {why}.", position + 1);
                Diagnostic::error("Invalid function argument", detail)
                    .at(argument.map_or(node.span, |argument| argument.span))
            }
            Failure::Call(why) => {
                Diagnostic::error("Error in function call", format!("{name} failed: {why}."))
            }
            Failure::Other(error) => error,
        }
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

    pub fn whole_number(&self, position: usize) -> Result<i64, Failure> {
        self[position]
            .as_i64()
            .ok_or_else(|| self.mismatch(position, "a whole number"))
    }

    /// The elements of a list, set or tuple.
    pub fn elements(&self, position: usize) -> Result<&[Value], Failure> {
        self[position]
            .elements()
            .ok_or_else(|| self.mismatch(position, "a list or set"))
    }

    /// The elements of a list or tuple.
    pub fn ordered(&self, position: usize) -> Result<&[Value], Failure> {
        match self[position].elements() {
            Some(_) if self[position].is_set() => {
                Err(self.mismatch(position, "a list (tolist makes one of a set)"))
            }
            elements => elements.ok_or_else(|| self.mismatch(position, "a list")),
        }
    }

    pub fn entries(&self, position: usize) -> Result<&[(Rc<str>, Value)], Failure> {
        self[position]
            .entries()
            .ok_or_else(|| self.mismatch(position, "a map or object"))
    }

    /// The failure for an argument that is not what is `required`, such as "a list".
    pub fn mismatch(&self, position: usize, required: &str) -> Failure {
        let given = &self[position];
        let given = if given.as_number().is_some() {
            given.describe_briefly()
        } else {
            given.describe()
        };
        Failure::argument(position, format!("{required} is required, not {given}"))
    }

    /// An unknown result, which has the cause and the origins of the arguments.
    pub fn unknown(&self, ty: Type) -> Value {
        let unknown = Value::unknown_from(ty, &self.arguments);
        let partly_known = |argument: &Value| argument.is_known() && !argument.is_settled();
        if self.arguments.iter().any(partly_known) {
            unknown.lost_in(self.function.name)
        } else {
            unknown
        }
    }

    fn stop_if_aborted(&self) -> Result<(), Failure> {
        if self.evaluation.is_aborted() {
            Err(meter::STOPPED.into())
        } else {
            Ok(())
        }
    }

    /// Pays for work that the function is about to do.
    pub fn spend(&mut self, work: Work) -> Result<(), Failure> {
        self.evaluation.spend(work, self.node.span);
        self.stop_if_aborted()
    }

    /// Pays for going through a whole argument, at every depth.
    pub fn spend_on_size(&mut self, position: usize) -> Result<(), Failure> {
        self.spend(price::TEXT_BYTE * self[position].size())
    }

    /// Pays for going through the direct elements of an argument.
    pub fn spend_on_elements(&mut self, position: usize) -> Result<(), Failure> {
        let count = self[position].children().len();
        self.spend(price::STEP * count)
    }

    /// Refuses a string that would be too long. Call it before building one that may be much longer
    /// than the arguments.
    pub fn check_text_length(&mut self, bytes: usize) -> Result<(), Failure> {
        self.evaluation.check_text_length(bytes, self.node.span);
        self.stop_if_aborted()
    }

    /// Refuses a result that would be too large. Not even `try` catches this, since Terraform would
    /// not have failed, and so would not have used the fallback.
    pub fn refuse(&mut self, detail: String) -> Failure {
        self.evaluation
            .abort(Diagnostic::error("Value too large", detail).at(self.node.span));
        meter::STOPPED.into()
    }

    pub fn convert(&self, position: usize, ty: &Type) -> CallResult {
        self[position]
            .convert_if_needed(ty)
            .map_err(|why| Failure::argument(position, why))
    }

    /// Makes up a result that planground cannot compute, and warns the user about it.
    pub fn made_up_with_warning(&self, why: &str) -> Value {
        let detail = format!("{} {why}. Its result is made up.", self.function.name);
        self.evaluation
            .evaluator
            .warn(Diagnostic::warning("Function is not simulated", detail).at(self.node.span));
        let made_up = Value::made_up_from(self.function.name, &self.arguments);
        made_up.convert(&Type::String).unwrap_or(made_up)
    }
}
