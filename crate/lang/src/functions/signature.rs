//! How a function declares what it takes and gives.

use std::fmt;

use super::{Call, CallResult, Failure};
use crate::budget::{Work, price};
use crate::{Diagnostic, Type};

/// The types that parameters and results have.
#[derive(Clone, Copy)]
pub(crate) enum Simple {
    Any,
    String,
    Number,
    Bool,
    List(&'static Simple),
    Set(&'static Simple),
    Map(&'static Simple),
}

impl Simple {
    pub fn ty(self) -> Type {
        match self {
            Simple::Any => Type::Dynamic,
            Simple::String => Type::String,
            Simple::Number => Type::Number,
            Simple::Bool => Type::Bool,
            Simple::List(element) => Type::list(element.ty()),
            Simple::Set(element) => Type::set(element.ty()),
            Simple::Map(element) => Type::map(element.ty()),
        }
    }
}

/// Unless it says otherwise, a function sees no null, nothing unknown and nothing sensitive.
#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    ty: Simple,
    takes: u8,
}

pub(super) const ANY: Parameter = Parameter::of(Simple::Any);
pub(super) const STRING: Parameter = Parameter::of(Simple::String);
pub(super) const NUMBER: Parameter = Parameter::of(Simple::Number);
pub(super) const BOOL: Parameter = Parameter::of(Simple::Bool);
pub(super) const LIST: Parameter = Parameter::of(Simple::List(&Simple::Any));
pub(super) const SET: Parameter = Parameter::of(Simple::Set(&Simple::Any));
pub(super) const STRINGS: Parameter = Parameter::of(Simple::List(&Simple::String));

impl Parameter {
    pub const NULL: u8 = 1;
    pub const UNKNOWN: u8 = 2;
    pub const UNKNOWN_PARTS: u8 = 4;
    pub const MARKS: u8 = 8;

    pub const fn of(ty: Simple) -> Parameter {
        Parameter { ty, takes: 0 }
    }

    const fn taking(self, more: u8) -> Parameter {
        Parameter {
            takes: self.takes | more,
            ..self
        }
    }

    pub const fn or_null(self) -> Parameter {
        self.taking(Self::NULL)
    }

    pub const fn or_unknown(self) -> Parameter {
        self.taking(Self::UNKNOWN)
    }

    /// The argument itself is known, but what is in it need not be.
    pub const fn partly_known(self) -> Parameter {
        self.taking(Self::UNKNOWN_PARTS)
    }

    /// Sensitive parts stay as they are, where otherwise the whole result would become sensitive.
    pub const fn marked(self) -> Parameter {
        self.taking(Self::MARKS)
    }

    pub fn takes(self, any: u8) -> bool {
        self.takes & any != 0
    }

    pub fn ty(self) -> Type {
        self.ty.ty()
    }
}

/// The type of the result when an unknown argument keeps the function from running.
#[derive(Clone, Copy)]
pub(crate) enum Returns {
    Fixed(Parameter),
    Computed(fn(&mut Call) -> Result<Type, Failure>),
}

/// What a function does with the parts of its arguments, which decides where its result comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Parts {
    /// The result is computed from everything in the arguments.
    Used,
    /// The result holds the parts, each with its own origins.
    Moved,
    /// The function passes on notes and counts its work itself.
    Picked,
}

#[derive(Clone, Copy)]
pub(crate) enum Body {
    Eager(fn(&mut Call) -> CallResult),
    /// Takes expressions, not values.
    Lazy(Catch),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Catch {
    Try,
    Can,
}

pub(crate) struct Function {
    pub name: &'static str,
    parameters: &'static [Parameter],
    /// The least and the most arguments. The last parameter repeats.
    arity: (usize, usize),
    pub returns: Returns,
    pub body: Body,
    pub parts: Parts,
    /// The function parses or encodes its arguments, rather than copying or scanning them.
    is_slow: bool,
    pub may_be_null: bool,
    pub differs_each_time: bool,
}

pub(super) const fn function(
    name: &'static str,
    parameters: &'static [Parameter],
    returns: Parameter,
    compute: fn(&mut Call) -> CallResult,
) -> Function {
    Function {
        returns: Returns::Fixed(returns),
        body: Body::Eager(compute),
        ..lazy(name, Catch::Try)
    }
    .taking(parameters)
}

pub(super) const fn lazy(name: &'static str, catch: Catch) -> Function {
    Function {
        name,
        parameters: &[ANY],
        arity: (0, usize::MAX),
        returns: Returns::Fixed(ANY),
        body: Body::Lazy(catch),
        parts: Parts::Used,
        is_slow: false,
        may_be_null: false,
        differs_each_time: false,
    }
}

impl Function {
    const fn taking(self, parameters: &'static [Parameter]) -> Function {
        Function {
            parameters,
            arity: (parameters.len(), parameters.len()),
            ..self
        }
    }

    pub(super) const fn at_least(self, least: usize) -> Function {
        self.between(least, usize::MAX)
    }

    pub(super) const fn between(self, least: usize, most: usize) -> Function {
        Function {
            arity: (least, most),
            ..self
        }
    }

    pub(super) const fn typed(
        self,
        result_type: fn(&mut Call) -> Result<Type, Failure>,
    ) -> Function {
        Function {
            returns: Returns::Computed(result_type),
            ..self
        }
    }

    pub(super) const fn moving(self) -> Function {
        Function {
            parts: Parts::Moved,
            ..self
        }
    }

    pub(super) const fn picking(self) -> Function {
        Function {
            parts: Parts::Picked,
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

    /// An unknown result is not known to be other than null.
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

    /// The work of a call that reads arguments of this total size.
    pub fn work_to_read(&self, size: u64) -> Work {
        if self.is_slow {
            price::ITEM + price::PARSED_BYTE * size
        } else {
            price::STEP + price::TEXT_BYTE * size
        }
    }

    pub fn parameter(&self, position: usize) -> Parameter {
        self.parameters
            .get(position)
            .or(self.parameters.last())
            .copied()
            .unwrap_or(ANY)
    }

    pub fn check_arity(&self, given: usize) -> Result<(), Diagnostic> {
        let (least, most) = self.arity;
        let (summary, bound, count) = match given {
            _ if given < least => ("Not enough function arguments", "at least ", least),
            _ if given > most => ("Too many function arguments", "at most ", most),
            _ => return Ok(()),
        };
        let (bound, plural) = (
            if least == most { "" } else { bound },
            if count == 1 { "" } else { "s" },
        );
        Err(Diagnostic::error(
            summary,
            format!(
                "{} takes {bound}{count} argument{plural}, not {given}.",
                self.name
            ),
        ))
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
