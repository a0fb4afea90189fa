//! The context in which an expression is evaluated, which decides what its references give.

use std::cell::RefCell;

use planground_lang::{Diagnostic, Memo, Origins, Reference, Resolved, Scope, Type, Value, path};
use rustc_hash::FxHashMap;

use super::{InstanceData, ModuleInstanceId, Phase, Walker, combine_instances, unknown};
use crate::{
    DEFAULT_WORKSPACE, Key,
    config::{
        contents::{CallId, Item},
        expr::{Expr, Symbol, literal_key, resource_name_steps},
        links::named_output,
    },
};

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub walker: &'a Walker<'a>,
    pub module_instance: ModuleInstanceId,
    /// The instance of the block that is being evaluated, which `count` and `each` refer to.
    pub(super) instance: Option<&'a InstanceData>,
    pub(super) self_object: Option<&'a Value>,
    /// The iterators of the `dynamic` blocks around the expression, outermost first.
    pub(super) iterators: &'a [Value],
    pub(super) memos: Option<&'a Memos>,
}

/// Results that the instances of one block, in one module instance, can share. An expression is
/// identified by its address in memory.
#[derive(Default)]
pub(crate) struct Memos {
    /// The values and origins of whole expressions that do not vary between instances.
    constant: RefCell<FxHashMap<*const Expr, (Value, Origins)>>,
    /// For other expressions, the values of those subexpressions that do not vary.
    partial: RefCell<FxHashMap<*const Expr, Memo>>,
}

impl Memos {
    /// Memos are worth their cost only if there are several instances to share them.
    pub fn for_instances(count: usize) -> Option<Memos> {
        (count > 1).then(Memos::default)
    }
}

impl Walker<'_> {
    /// The context of a module instance, outside any instance of a block.
    pub fn context(&self, module_instance: ModuleInstanceId) -> Context<'_> {
        Context {
            walker: self,
            module_instance,
            instance: None,
            self_object: None,
            iterators: &[],
            memos: None,
        }
    }
}

impl<'a> Context<'a> {
    pub fn for_instance(self, instance: &'a InstanceData, memos: Option<&'a Memos>) -> Self {
        Context {
            instance: Some(instance),
            memos,
            ..self
        }
    }

    pub fn with_self(self, self_object: Option<&'a Value>) -> Self {
        Context {
            self_object,
            ..self
        }
    }

    pub fn evaluate(&self, expr: &Expr) -> Result<Value, Diagnostic> {
        if let Some(literal) = expr.syntax.as_literal() {
            return Ok(literal.clone());
        }

        let evaluator = &self.walker.evaluator;
        let scope = ExprScope {
            context: self,
            symbols: &expr.symbols,
        };
        let result = match self.memos {
            Some(memos) => {
                let mut partial = memos.partial.borrow_mut();
                let memo = partial.entry(expr).or_insert_with(|| {
                    Memo::new(&expr.syntax, |index| expr.symbols[index].varies())
                });
                evaluator.evaluate_repeated(&expr.syntax, &scope, memo)
            }
            None => evaluator.evaluate(&expr.syntax, &scope),
        };
        result.map_err(|error| error.or_at(expr.span()))
    }

    /// Evaluates an expression, and separates its value from the origins of all its parts.
    pub(super) fn evaluate_with_origins(
        &self,
        expr: &Expr,
    ) -> Result<(Value, Origins), Diagnostic> {
        let memos = self.memos.filter(|_| !expr.varies && expr.has_references());
        if let Some(memos) = memos
            && let Some(known) = memos.constant.borrow().get(&std::ptr::from_ref(expr))
        {
            return Ok(known.clone());
        }

        let value = self.evaluate(expr)?;
        let separated = (value.without_origins(), value.origins());
        if let Some(memos) = memos {
            memos.constant.borrow_mut().insert(expr, separated.clone());
        }
        Ok(separated)
    }

    /// Notes that an error is due to an unknown or made-up value. Only the planner can name the
    /// instance that the value came from, so it adds that to the error later.
    pub fn blame(&self, value: &Value, error: Diagnostic) -> Diagnostic {
        self.walker.value_behind_error.replace(Some(value.clone()));
        error
    }

    /// Looks up a reference to a module call, and tells how many of its steps that has dealt with.
    fn look_up_call(&self, call: CallId, reference: &Reference) -> Resolved {
        let walker = self.walker;
        let resolved = |value, steps_taken| Resolved { value, steps_taken };
        if walker.phase == Phase::Validate {
            return resolved(unknown(), 1);
        }

        let caller = walker.module(self.module_instance);
        let called = &walker.configuration.modules[caller.children[call]];
        let Some(named) = named_output(called, reference) else {
            let whole = walker.call_value(self.module_instance, call);
            return resolved(whole.cloned().unwrap_or_else(unknown), 1);
        };

        // A reference to one output waits only for that output, so the module as a whole may not be
        // complete yet.
        let output_in = |instance| walker.value_or_unknown(instance, Item::Output(named.output));
        let key = literal_key(reference.steps.get(1));
        if let Some(instance) = walker.expansion.child(self.module_instance, call, &key)
            && named.has_index == (key != Key::None)
        {
            return resolved(output_in(instance), if named.has_index { 3 } else { 2 });
        }

        // No instance has exactly this key. Given all the instances, the evaluator either converts
        // the key or fails in a way that `try` can catch.
        let name = &called.contents.outputs[named.output].name;
        let instances = &walker.expansion.instances;
        let with_only_output = instances[self.module_instance].children[call]
            .iter()
            .map(|id| {
                (
                    instances[id].data.key.clone(),
                    Value::object([(name.clone(), output_in(id))]),
                )
            });
        resolved(
            combine_instances(&caller.contents.calls[call].repetition, with_only_output),
            1,
        )
    }

    /// The value of `path.module`, which Terraform gives relative to the root module's folder.
    fn module_folder(&self) -> String {
        let folder = &self.walker.module(self.module_instance).folder;
        if folder.starts_with('/') {
            folder.clone()
        } else {
            path::relative(self.walker.configuration.folder(), folder)
        }
    }

    fn workspace(&self) -> Value {
        let Some(surroundings) = self.walker.surroundings else {
            return Value::unknown(Type::String);
        };
        Value::string(
            surroundings
                .workspace
                .as_deref()
                .unwrap_or(DEFAULT_WORKSPACE),
        )
    }
}

/// Gives the evaluator the values of one expression's references.
struct ExprScope<'a> {
    context: &'a Context<'a>,
    symbols: &'a [Symbol],
}

impl Scope for ExprScope<'_> {
    fn lookup(&self, index: usize, reference: &Reference) -> Result<Resolved, Diagnostic> {
        let context = self.context;
        let walker = context.walker;
        let declared = |item| walker.value(context.module_instance, item).cloned();

        let symbol = self.symbols[index];
        let value = match symbol {
            Symbol::Call(call) => return Ok(context.look_up_call(call, reference)),
            Symbol::Variable(id) => declared(Item::Variable(id)),
            Symbol::Local(id) => declared(Item::Local(id)),
            Symbol::Resource(id) => declared(Item::Resource(id)),
            Symbol::CountIndex | Symbol::EachKey => context
                .instance
                .and_then(|instance| instance.key.to_value()),
            Symbol::EachValue => context.instance.and_then(|instance| instance.each.clone()),
            Symbol::SelfObject => context.self_object.cloned(),
            Symbol::Iterator(depth) => context.iterators.get(depth.index()).cloned(),
            Symbol::PathModule => Some(Value::string(context.module_folder())),
            Symbol::PathRoot => Some(Value::string(".")),
            Symbol::PathCwd => Some(Value::string(walker.evaluator.absolute("."))),
            Symbol::Workspace => Some(context.workspace()),
            Symbol::Applying => Some(Value::bool(walker.phase == Phase::Apply).ephemeral()),
            Symbol::Invalid => None,
        };

        // The evaluator takes the reference's remaining steps into the value itself.
        let steps_taken = match symbol {
            Symbol::SelfObject | Symbol::Iterator(_) => 0,
            Symbol::Resource(_) => resource_name_steps(reference),
            Symbol::Invalid => reference.steps.len(),
            _ => 1,
        };
        Ok(Resolved {
            value: value.unwrap_or_else(unknown),
            steps_taken,
        })
    }
}
