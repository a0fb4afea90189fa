//! How a function declares what it takes and what it gives.
//!
//! Each table of functions is a constant that is written with [`function`] and the builder methods
//! here. `eval::call` reads the declaration to prepare the arguments and to finish the result.

use std::fmt;

use super::{Call, CallResult, Failure};
use crate::budget::{Work, price};
use crate::{Diagnostic, Type};

/// A built-in function.
pub(crate) struct Function {
    pub name: &'static str,
    /// If a call has more arguments than this, the last parameter repeats.
    parameters: &'static [Parameter],
    least_arguments: usize,
    most_arguments: usize,
    pub returns: Returns,
    pub body: Body,
    pub argument_use: ArgumentUse,
    /// Whether it parses or encodes its arguments, which is slower than copying or scanning them.
    is_slow: bool,
    /// Whether an unknown result may turn out to be null.
    pub may_be_null: bool,
    /// Whether two calls with the same arguments give different results.
    pub differs_each_time: bool,
}

/// The type of the result, for when an unknown argument keeps the function from running.
#[derive(Clone, Copy)]
pub(crate) enum Returns {
    Fixed(Parameter),
    Computed(fn(&mut Call) -> Result<Type, Failure>),
}

#[derive(Clone, Copy)]
pub(crate) enum Body {
    /// An ordinary function, which is called with the values of its arguments.
    Eager(fn(&mut Call) -> CallResult),
    /// A function that catches the errors of its arguments, so the evaluator implements it.
    Lazy(Catch),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Catch {
    Try,
    Can,
}

/// What a function does with its arguments. This decides which notes its result gets, and what the
/// call costs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ArgumentUse {
    /// The result is computed from everything in the arguments, as with `join`.
    Computes,
    /// The result holds the elements of the arguments, each with its own notes, as with `concat`.
    Rearranges,
    /// The function looks at only part of its arguments, as `lookup` does. It passes on notes and
    /// pays for its work itself.
    Picks,
}

/// Declares a function that takes one argument for each parameter, and computes its result from
/// all of them.
pub(super) const fn function(
    name: &'static str,
    parameters: &'static [Parameter],
    returns: Parameter,
    compute: fn(&mut Call) -> CallResult,
) -> Function {
    Function::new(name, parameters, returns, Body::Eager(compute))
}

/// Declares `try` or `can`.
pub(super) const fn lazy(name: &'static str, catch: Catch) -> Function {
    Function::new(name, &[ANY], ANY, Body::Lazy(catch)).at_least(0)
}

impl Function {
    const fn new(
        name: &'static str,
        parameters: &'static [Parameter],
        returns: Parameter,
        body: Body,
    ) -> Function {
        Function {
            name,
            parameters,
            least_arguments: parameters.len(),
            most_arguments: parameters.len(),
            returns: Returns::Fixed(returns),
            body,
            argument_use: ArgumentUse::Computes,
            is_slow: false,
            may_be_null: false,
            differs_each_time: false,
        }
    }

    pub(super) const fn at_least(self, least_arguments: usize) -> Function {
        self.between(least_arguments, usize::MAX)
    }

    pub(super) const fn between(self, least_arguments: usize, most_arguments: usize) -> Function {
        Function {
            least_arguments,
            most_arguments,
            ..self
        }
    }

    /// Makes the type of an unknown result depend on the arguments.
    pub(super) const fn typed(
        self,
        result_type: fn(&mut Call) -> Result<Type, Failure>,
    ) -> Function {
        Function {
            returns: Returns::Computed(result_type),
            ..self
        }
    }

    pub(super) const fn rearranging(self) -> Function {
        Function {
            argument_use: ArgumentUse::Rearranges,
            ..self
        }
    }

    pub(super) const fn picking(self) -> Function {
        Function {
            argument_use: ArgumentUse::Picks,
            ..self
        }
    }

    /// Charges more for reading the arguments. `cargo bench -p planground-lang` shows which
    /// functions need this.
    pub(super) const fn slow(self) -> Function {
        Function {
            is_slow: true,
            ..self
        }
    }

    pub(super) const fn nullable(self) -> Function {
        Function {
            may_be_null: true,
            ..self
        }
    }

    pub(super) const fn random(self) -> Function {
        Function {
            differs_each_time: true,
            ..self
        }
    }

    pub fn parameter(&self, position: usize) -> Parameter {
        let parameter = self.parameters.get(position).or(self.parameters.last());
        parameter.copied().unwrap_or(ANY)
    }

    /// The work of a call that reads arguments of this total size.
    pub fn work_to_read(&self, size: u64) -> Work {
        if self.is_slow {
            price::ITEM + price::PARSED_BYTE * size
        } else {
            price::STEP + price::TEXT_BYTE * size
        }
    }

    pub fn check_arity(&self, given: usize) -> Result<(), Diagnostic> {
        let (summary, bound, count) = if given < self.least_arguments {
            (
                "Not enough function arguments",
                "at least ",
                self.least_arguments,
            )
        } else if given > self.most_arguments {
            (
                "Too many function arguments",
                "at most ",
                self.most_arguments,
            )
        } else {
            return Ok(());
        };

        let is_exact = self.least_arguments == self.most_arguments;
        let bound = if is_exact { "" } else { bound };
        let plural = if count == 1 { "" } else { "s" };
        let detail = format!(
            "{} takes {bound}{count} argument{plural}, not {given}.",
            self.name
        );
        Err(Diagnostic::error(summary, detail))
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A parameter's type, and which unusual arguments the function handles itself. By default, a
/// function sees nothing that is null, unknown or sensitive.
#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    ty: SimpleType,
    pub takes_null: bool,
    pub takes_unknown: bool,
    /// Whether it takes a known collection with unknown elements.
    pub takes_unknown_parts: bool,
    /// Whether sensitive parts keep their marks. Otherwise the whole result becomes sensitive.
    pub takes_marks: bool,
}

pub(super) const ANY: Parameter = Parameter::of(SimpleType::Any);
pub(super) const STRING: Parameter = Parameter::of(SimpleType::String);
pub(super) const NUMBER: Parameter = Parameter::of(SimpleType::Number);
pub(super) const BOOL: Parameter = Parameter::of(SimpleType::Bool);
pub(super) const LIST: Parameter = Parameter::of(SimpleType::List(&SimpleType::Any));
pub(super) const SET: Parameter = Parameter::of(SimpleType::Set(&SimpleType::Any));
pub(super) const STRINGS: Parameter = Parameter::of(SimpleType::List(&SimpleType::String));

impl Parameter {
    pub const fn of(ty: SimpleType) -> Parameter {
        Parameter {
            ty,
            takes_null: false,
            takes_unknown: false,
            takes_unknown_parts: false,
            takes_marks: false,
        }
    }

    pub const fn or_null(self) -> Parameter {
        Parameter {
            takes_null: true,
            ..self
        }
    }

    pub const fn or_unknown(self) -> Parameter {
        Parameter {
            takes_unknown: true,
            ..self
        }
    }

    pub const fn partly_known(self) -> Parameter {
        Parameter {
            takes_unknown_parts: true,
            ..self
        }
    }

    pub const fn marked(self) -> Parameter {
        Parameter {
            takes_marks: true,
            ..self
        }
    }

    pub fn ty(self) -> Type {
        self.ty.ty()
    }
}

/// A type that can be written in a constant, which a [`Type`] cannot because it holds an `Rc`.
#[derive(Clone, Copy)]
pub(crate) enum SimpleType {
    Any,
    String,
    Number,
    Bool,
    List(&'static SimpleType),
    Set(&'static SimpleType),
    Map(&'static SimpleType),
}

impl SimpleType {
    fn ty(self) -> Type {
        match self {
            SimpleType::Any => Type::Dynamic,
            SimpleType::String => Type::String,
            SimpleType::Number => Type::Number,
            SimpleType::Bool => Type::Bool,
            SimpleType::List(element) => Type::list(element.ty()),
            SimpleType::Set(element) => Type::set(element.ty()),
            SimpleType::Map(element) => Type::map(element.ty()),
        }
    }
}
