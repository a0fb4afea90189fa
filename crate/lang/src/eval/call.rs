//! Function calls. Arity, conversion, null, unknown, marks and made-up values are handled here,
//! once for all functions.

use super::Run;
use super::run::anything;
use crate::budget::{Work, meter, price};
use crate::functions::{self, Body, Call, Catch, Failure, Function, Parameter, Parts, Returns};
use crate::syntax::Node;
use crate::value::{Flags, Notes};
use crate::{Diagnostic, Span, Type, TypeConstraint, Value};

impl Run<'_> {
    pub(super) fn call(
        &mut self,
        name: &str,
        function: Option<&'static Function>,
        expands: bool,
        node: &Node,
    ) -> Value {
        if let Some(Body::Lazy(catch)) = function.map(|function| function.body).filter(|_| !expands)
        {
            return if catch == Catch::Try {
                self.try_each(node)
            } else {
                self.can(node)
            };
        }
        if function.is_none() && !name.starts_with("provider::") {
            return self.fail(node.span, || functions::not_found(name));
        }
        let failures = self.failures;
        let mut arguments: Vec<Value> = node
            .children
            .iter()
            .map(|argument| self.evaluate(argument))
            .collect();
        if self.failures > failures || self.is_aborted() {
            return anything();
        }
        if expands && let Err(instead) = self.expand(&mut arguments, node) {
            return instead;
        }
        let Some(function) = function else {
            return self.provider_function(name, &arguments, node.span);
        };
        if let Err(error) = function.check_arity(arguments.len()) {
            return self.fail(node.span, || error);
        }
        invoke(Call {
            function,
            arguments,
            node,
            run: self,
        })
    }

    /// Replaces the last argument with its elements. An error is the value of the whole call.
    fn expand(&mut self, arguments: &mut Vec<Value>, node: &Node) -> Result<(), Value> {
        let Some(last) = arguments.pop() else {
            return Ok(());
        };
        if let Some(elements) = last.elements() {
            self.spend(price::STEP * elements.len(), node.span);
            arguments.extend(
                elements
                    .iter()
                    .map(|element| element.clone().inherit(&last)),
            );
            return Ok(());
        }
        let all = std::iter::once(&last).chain(&*arguments);
        Err(match last.ty() {
            ty if !last.is_known() && !ty.is_primitive() => {
                Value::unknown_from(Type::Dynamic, all).inherit(&last)
            }
            _ if last.is_made_up() => Value::made_up_from("result", all),
            _ => self.fail(node.span, || {
                let detail = format!(
                    "What comes before ... must be a list or set, not {}.",
                    last.describe()
                );
                Diagnostic::error("Invalid expanding argument value", detail)
            }),
        })
    }

    fn provider_function(&mut self, name: &str, arguments: &[Value], span: Span) -> Value {
        let detail = format!(
            "{name} belongs to a provider, and no provider runs here. Its result is made up."
        );
        self.evaluator
            .warn(Diagnostic::warning("Function is not simulated", detail).at(span));
        match arguments.iter().all(Value::is_settled) {
            true => Value::made_up_from(name.rsplit(':').next().unwrap_or(name), arguments),
            false => Value::unknown_from(Type::Dynamic, arguments)
                .noted(&Notes::within(arguments).only(Flags::SECRECY)),
        }
    }

    fn try_each(&mut self, node: &Node) -> Value {
        for (at, argument) in node.children.iter().enumerate() {
            let attempt = self.attempt(argument, at + 1 == node.children.len());
            if !attempt.failed && attempt.value.is_wholly_known() {
                return attempt.value;
            }
            if !attempt.failed {
                // What is unknown may yet fail, so the result is not known at all.
                let unknown = Value::unknown_from(Type::Dynamic, [&attempt.value]);
                return if attempt.value.is_known() {
                    unknown.lost_in("try")
                } else {
                    unknown
                };
            }
            if let Some(last) = attempt.error {
                let detail = format!("Every argument of try failed. The last: {}", last.detail);
                let error = Diagnostic::error("Error in function call", detail);
                return self.fail(node.span, || error.with_hints_of(&last));
            }
        }
        self.fail(node.span, || {
            Diagnostic::error(
                "Not enough function arguments",
                "try needs something to try.",
            )
        })
    }

    fn can(&mut self, node: &Node) -> Value {
        let [argument] = &*node.children else {
            return self.fail(node.span, || {
                Diagnostic::error("Invalid function call", "can takes one argument.")
            });
        };
        let attempt = self.attempt(argument, false);
        match attempt.failed || attempt.value.is_wholly_known() {
            true => Value::bool(!attempt.failed).noted(&attempt.value.notes.only(Flags::ORIGINS)),
            false => Value::unknown_from(Type::Bool, [&attempt.value]),
        }
    }

    pub(super) fn convert_call(&mut self, constraint: &TypeConstraint, node: &Node) -> Value {
        let failures = self.failures;
        let value = self.evaluate(&node.children[0]);
        if self.failures > failures || !self.spend_on(&value, node.span) {
            return anything();
        }
        let secrecy = value.deep_notes().only(Flags::SECRECY);
        if !value.is_known() {
            return value.unknown_part(constraint.ty().clone());
        }
        let converted = constraint.convert(value.without_marks());
        converted
            .map(|result| result.noted(&secrecy))
            .unwrap_or_else(|why| {
                let error = || {
                    Diagnostic::error("Invalid function argument", format!("In convert, {why}."))
                };
                self.discreetly(!secrecy.is_empty(), |run| run.fail(node.span, error))
            })
    }
}

fn invoke(mut call: Call<'_, '_>) -> Value {
    let function = call.function;
    meter::spend(price::OPERATION);
    let mut secrecy = Notes::default();
    let outcome = prepare(&mut call, &mut secrecy)
        .and_then(|()| outcome(&mut call).or_else(|why| excuse(&call, why)));
    let result = match (outcome, function.parts) {
        (Ok(result), Parts::Used) if result.is_known() => {
            result.noted(&Notes::within(&call.arguments))
        }
        (Ok(result), Parts::Moved) if result.is_known() => {
            call.arguments.iter().fold(result, Value::inherit)
        }
        (Ok(result), _) => result,
        (Err(failure), _) => return failed(call, failure, !secrecy.is_empty()).noted(&secrecy),
    };
    let result = if function.may_be_null {
        result
    } else {
        result.not_null()
    };
    let made = match function.parts {
        Parts::Used => price::TEXT_BYTE * result.size(),
        Parts::Moved => price::STEP * result.children().len(),
        Parts::Picked => Work::NONE,
    };
    call.run.spend(made, call.node.span);
    call.run
        .allow_text(result.as_str().map_or(0, str::len), call.node.span);
    result.noted(&secrecy)
}

/// Converts the arguments, and takes off the marks that go on the result as a whole.
fn prepare(call: &mut Call<'_, '_>, secrecy: &mut Notes) -> Result<(), Failure> {
    for at in 0..call.arguments.len() {
        let (parameter, given) = (call.function.parameter(at), &call.arguments[at]);
        if given.is_null() && !parameter.takes(Parameter::NULL) && !given.is_made_up() {
            return Err(Failure::argument(at, "it must not be null"));
        }
        let mut argument = call.convert(at, &parameter.ty())?;
        if argument.has(Flags::SECRECY) && !parameter.takes(Parameter::MARKS) {
            call.run.spend_on(&argument, call.node.span);
            secrecy.add(&argument.deep_notes().only(Flags::SECRECY));
            argument = argument.without(Flags::SECRECY);
        }
        call.arguments[at] = argument;
    }
    Ok(())
}

fn outcome(call: &mut Call<'_, '_>) -> Result<Value, Failure> {
    let (function, legacy) = (call.function, call.run.evaluator.settings.legacy_unknowns);
    let blocks = |(at, argument): (usize, &Value)| match function.parameter(at) {
        parameter if legacy || !parameter.takes(Parameter::UNKNOWN | Parameter::UNKNOWN_PARTS) => {
            !argument.is_settled()
        }
        parameter => !argument.is_known() && !parameter.takes(Parameter::UNKNOWN),
    };
    let refused_null = |(at, argument): (usize, &Value)| {
        argument.is_null() && !function.parameter(at).takes(Parameter::NULL)
    };
    if call.arguments.iter().enumerate().any(refused_null) {
        return Err("a guess made an argument null".into());
    }
    if call.arguments.iter().enumerate().any(blocks) {
        let ty = match function.returns {
            Returns::Computed(_) if call.arguments.iter().any(Value::is_untyped_unknown) => {
                Type::Dynamic
            }
            Returns::Computed(result_type) => result_type(call)?,
            Returns::Fixed(ty) => ty.ty(),
        };
        return Ok(call.unknown(ty));
    }
    if function.parts == Parts::Used {
        let size = call
            .arguments
            .iter()
            .fold(0u64, |size, argument| size.saturating_add(argument.size()));
        call.spend(function.work_to_read(size))?;
    }
    match function.body {
        Body::Eager(compute) => compute(call),
        // Arguments that were expanded with `...` cannot fail any more.
        Body::Lazy(Catch::Try) => Ok(call
            .arguments
            .first()
            .ok_or("there is nothing to try")?
            .clone()),
        Body::Lazy(Catch::Can) => Ok(Value::bool(true)),
    }
}

/// A function does not fail on a made-up argument, since the real one might have done.
fn excuse(call: &Call<'_, '_>, failure: Failure) -> Result<Value, Failure> {
    match call.arguments.iter().all(Value::is_wholly_known) {
        _ if !call.arguments.iter().any(Value::is_made_up) || call.run.is_aborted() => Err(failure),
        true => Ok(Value::made_up_from(call.function.name, &call.arguments)),
        false => Ok(Value::unknown_from(Type::Dynamic, &call.arguments)),
    }
}

fn failed(call: Call<'_, '_>, failure: Failure, secret: bool) -> Value {
    let Call {
        function,
        node,
        run,
        ..
    } = call;
    meter::spend(price::RECORD);
    let name = function.name;
    let explain = || match failure {
        Failure::Argument(at, why) => {
            let span = node
                .children
                .get(at)
                .or(node.children.last())
                .map_or(node.span, |argument| argument.span);
            let detail = format!("Argument {} of {name} does not fit: {why}.", at + 1);
            Diagnostic::error("Invalid function argument", detail).at(span)
        }
        Failure::Call(why) => {
            Diagnostic::error("Error in function call", format!("{name} failed: {why}."))
        }
        Failure::Other(error) => error,
    };
    run.discreetly(secret, |run| run.fail(node.span, explain))
}
