//! Evaluates function calls.
//!
//! What all functions have in common is handled here: the number and the types of the arguments,
//! and arguments that are null, unknown, sensitive or made up. A function's own code sees such
//! arguments only if its signature asks for them.

use super::evaluation::{Evaluation, Messages, untyped_unknown};
use crate::budget::{Work, meter, price};
use crate::functions::{
    self, ArgumentUse, Body, Call, Catch, Failure, Function, Parameter, Returns,
};
use crate::syntax::Node;
use crate::value::{Flags, Notes};
use crate::{Diagnostic, Span, Type, TypeConstraint, Value};

impl Evaluation<'_> {
    /// Evaluates a call. `function` is `None` if no built-in function has this name, and `expands`
    /// says whether the last argument is followed by `...`.
    pub(super) fn call(
        &mut self,
        name: &str,
        function: Option<&'static Function>,
        expands: bool,
        node: &Node,
    ) -> Value {
        match function.map(|function| function.body) {
            Some(Body::Lazy(Catch::Try)) if !expands => return self.try_call(node),
            Some(Body::Lazy(Catch::Can)) if !expands => return self.can_call(node),
            None if !name.starts_with("provider::") => {
                return self.fail(node.span, || functions::not_found(name));
            }
            _ => {}
        }

        let earlier_failures = self.failures;
        let mut arguments = self.evaluate_children(node);
        if self.failures > earlier_failures || self.is_aborted() {
            return untyped_unknown();
        }
        if expands && let Err(result) = self.expand_last(&mut arguments, node) {
            return result;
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
            evaluation: self,
        })
    }

    /// Replaces the last argument with its elements. If it has none to give, the error holds the
    /// result of the whole call.
    fn expand_last(&mut self, arguments: &mut Vec<Value>, node: &Node) -> Result<(), Value> {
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

        let inputs = std::iter::once(&last).chain(&*arguments);
        if !last.is_known() && !last.ty().is_primitive() {
            return Err(Value::unknown_from(Type::Dynamic, inputs).inherit(&last));
        }
        if last.is_made_up() {
            return Err(Value::made_up_from("result", inputs));
        }

        Err(self.fail(node.span, || {
            let detail = format!(
                "What comes before ... must be a list or set, not {}.",
                last.describe()
            );
            Diagnostic::error("Invalid expanding argument value", detail)
        }))
    }

    fn provider_function(&mut self, name: &str, arguments: &[Value], span: Span) -> Value {
        let detail = format!(
            "{name} belongs to a provider, and no provider runs here. Its result is made up."
        );
        self.evaluator
            .warn(Diagnostic::warning("Function is not simulated", detail).at(span));

        if arguments.iter().all(Value::is_settled) {
            let short_name = name.rsplit(':').next().unwrap_or(name);
            Value::made_up_from(short_name, arguments)
        } else {
            Value::unknown_from(Type::Dynamic, arguments).with_secrecy_of(arguments)
        }
    }

    fn try_call(&mut self, node: &Node) -> Value {
        for (index, argument) in node.children.iter().enumerate() {
            let is_last = index + 1 == node.children.len();
            let attempt = self.attempt(argument, Messages::needed_if(is_last));
            if !attempt.failed {
                return result_of_try(attempt.value);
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

    fn can_call(&mut self, node: &Node) -> Value {
        let [argument] = &*node.children else {
            return self.fail(node.span, || {
                Diagnostic::error("Invalid function call", "can takes one argument.")
            });
        };

        let attempt = self.attempt(argument, Messages::Discarded);
        if attempt.failed || attempt.value.is_wholly_known() {
            Value::bool(!attempt.failed).with_notes(&attempt.value.notes.only(Flags::ORIGINS))
        } else {
            Value::unknown_from(Type::Bool, [&attempt.value])
        }
    }

    /// Evaluates `convert(value, type)`, whose type was read while parsing.
    pub(super) fn convert_call(&mut self, constraint: &TypeConstraint, node: &Node) -> Value {
        let earlier_failures = self.failures;
        let value = self.evaluate(&node.children[0]);
        if self.failures > earlier_failures || !self.spend_on_size(&value, node.span) {
            return untyped_unknown();
        }
        if !value.is_known() {
            return value.unknown_part(constraint.ty().clone());
        }

        let secrecy = value.deep_notes().only(Flags::SECRECY);
        match constraint.convert(value.without_marks()) {
            Ok(converted) => converted.with_notes(&secrecy),
            Err(why) => self.hiding_reasons(!secrecy.is_empty(), |evaluation| {
                evaluation.fail(node.span, || {
                    Diagnostic::error("Invalid function argument", format!("In convert, {why}."))
                })
            }),
        }
    }
}

/// An argument with an unknown part may still fail during the apply. Then `try` would give the next
/// argument, so nothing at all is known about its result.
fn result_of_try(value: Value) -> Value {
    if value.is_wholly_known() {
        return value;
    }

    let unknown = Value::unknown_from(Type::Dynamic, [&value]);
    if value.is_known() {
        unknown.lost_in("try")
    } else {
        unknown
    }
}

/// Calls a built-in function with evaluated arguments.
fn invoke(mut call: Call<'_, '_>) -> Value {
    meter::spend(price::OPERATION);

    let mut secrecy = Notes::default();
    let outcome = prepare_arguments(&mut call, &mut secrecy)
        .and_then(|()| compute(&mut call).or_else(|failure| forgive_made_up(&call, failure)));

    let result = match outcome {
        Ok(result) => finish(call, result),
        Err(failure) => call
            .evaluation
            .hiding_reasons(!secrecy.is_empty(), |evaluation| {
                meter::spend(price::RECORD);
                evaluation.fail(call.node.span, || failure.explain(call.function, call.node))
            }),
    };
    result.with_notes(&secrecy)
}

/// Converts the arguments to the types of the parameters. Their sensitive and ephemeral marks move
/// to `secrecy`, and later go on the result as a whole.
fn prepare_arguments(call: &mut Call<'_, '_>, secrecy: &mut Notes) -> Result<(), Failure> {
    for index in 0..call.arguments.len() {
        let (parameter, given) = (call.function.parameter(index), &call.arguments[index]);
        if given.is_null() && !parameter.takes_null && !given.is_made_up() {
            return Err(Failure::argument(index, "it must not be null"));
        }

        let mut argument = call.convert(index, &parameter.ty())?;
        if argument.has(Flags::SECRECY) && !parameter.takes_marks {
            call.evaluation.spend_on_size(&argument, call.node.span);
            secrecy.add(&argument.deep_notes().only(Flags::SECRECY));
            argument = argument.without(Flags::SECRECY);
        }
        call.arguments[index] = argument;
    }
    Ok(())
}

/// Runs the function's own code, unless an unknown argument makes the result unknown.
fn compute(call: &mut Call<'_, '_>) -> Result<Value, Failure> {
    let function = call.function;
    let legacy_unknowns = call.evaluation.evaluator.settings.legacy_unknowns;
    let any_argument = |test: &dyn Fn(Parameter, &Value) -> bool| {
        let mut arguments = call.arguments.iter().enumerate();
        arguments.any(|(index, argument)| test(function.parameter(index), argument))
    };

    // Only a made-up null gets this far, and the failure is then forgiven.
    if any_argument(&|parameter, argument| argument.is_null() && !parameter.takes_null) {
        return Err("a made-up value made an argument null".into());
    }
    if any_argument(&|parameter, argument| is_too_unknown(argument, parameter, legacy_unknowns)) {
        return unknown_result(call);
    }

    if function.argument_use == ArgumentUse::Computes {
        let size = call
            .arguments
            .iter()
            .map(Value::size)
            .fold(0, u64::saturating_add);
        call.spend(function.work_to_read(size))?;
    }

    match function.body {
        Body::Eager(compute) => compute(call),
        // These two get here only with `...`, when their arguments have already succeeded.
        Body::Lazy(Catch::Try) => {
            let first = call.arguments.first().ok_or("there is nothing to try")?;
            Ok(first.clone())
        }
        Body::Lazy(Catch::Can) => Ok(Value::bool(true)),
    }
}

fn is_too_unknown(argument: &Value, parameter: Parameter, legacy_unknowns: bool) -> bool {
    if legacy_unknowns || !(parameter.takes_unknown || parameter.takes_unknown_parts) {
        !argument.is_settled()
    } else {
        !argument.is_known() && !parameter.takes_unknown
    }
}

fn unknown_result(call: &mut Call<'_, '_>) -> Result<Value, Failure> {
    let ty = match call.function.returns {
        Returns::Fixed(ty) => ty.ty(),
        Returns::Computed(_) if call.arguments.iter().any(Value::is_untyped_unknown) => {
            Type::Dynamic
        }
        Returns::Computed(result_type) => result_type(call)?,
    };
    Ok(call.unknown(ty))
}

/// A function must not fail because of a made-up argument, since it might have accepted the real
/// one. Its result is made up instead.
fn forgive_made_up(call: &Call<'_, '_>, failure: Failure) -> Result<Value, Failure> {
    if !call.arguments.iter().any(Value::is_made_up) || call.evaluation.is_aborted() {
        Err(failure)
    } else if call.arguments.iter().all(Value::is_wholly_known) {
        Ok(Value::made_up_from(call.function.name, &call.arguments))
    } else {
        Ok(Value::unknown_from(Type::Dynamic, &call.arguments))
    }
}

/// Passes the notes of the arguments on to the result, and pays for building it.
fn finish(call: Call<'_, '_>, mut result: Value) -> Value {
    let function = call.function;
    if result.is_known() {
        result = match function.argument_use {
            ArgumentUse::Computes => result.with_notes(&Notes::within(&call.arguments)),
            ArgumentUse::Rearranges => call.arguments.iter().fold(result, Value::inherit),
            ArgumentUse::Picks => result,
        };
    }
    if !function.may_be_null {
        result = result.not_null();
    }

    let work = match function.argument_use {
        ArgumentUse::Computes => price::TEXT_BYTE * result.size(),
        ArgumentUse::Rearranges => price::STEP * result.children().len(),
        ArgumentUse::Picks => Work::NONE,
    };

    call.evaluation.spend(work, call.node.span);
    call.evaluation
        .check_text_length(result.as_str().map_or(0, str::len), call.node.span);
    result
}
