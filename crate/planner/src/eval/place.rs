//! Where an expression is evaluated, and so what its references give.

use std::cell::RefCell;

use planground_lang::{Diagnostic, Memo, Origins, Reference, Scope, Type, Value, path};
use rustc_hash::FxHashMap;

use super::{FrameId, Instance, Phase, Walker, collect};
use crate::{
    DEFAULT_WORKSPACE, Key,
    config::{
        expr::{Expr, Symbol, literal_key, resource_steps},
        links::named_output,
        model::Item,
    },
};

pub(super) fn unknown() -> Value {
    Value::unknown(Type::Dynamic)
}

/// What the instances of one block, in one module instance, need not each work out again.
#[derive(Default)]
pub(crate) struct Memos {
    /// Expressions are told apart by their addresses.
    fixed: RefCell<FxHashMap<*const Expr, (Value, Origins)>>,
    partial: RefCell<FxHashMap<*const Expr, Memo>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub walker: &'a Walker<'a>,
    pub frame: FrameId,
    pub instance: Option<&'a Instance>,
    pub itself: Option<&'a Value>,
    pub iterators: &'a [Value],
    pub memos: Option<&'a Memos>,
}

impl Walker<'_> {
    pub fn place(&self, frame: FrameId) -> Place<'_> {
        Place {
            walker: self,
            frame,
            instance: None,
            itself: None,
            iterators: &[],
            memos: None,
        }
    }
}

impl Place<'_> {
    pub fn evaluate(&self, expr: &Expr) -> Result<Value, Diagnostic> {
        if let Some(literal) = expr.syntax.as_literal() {
            return Ok(literal.clone());
        }
        let (evaluator, scope) = (
            &self.walker.evaluator,
            Bound {
                place: self,
                symbols: &expr.symbols,
            },
        );
        let result = match self.memos {
            Some(memos) => {
                let mut partial = memos.partial.borrow_mut();
                let new = || Memo::new(&expr.syntax, |index| expr.symbols[index].varies());
                evaluator.evaluate_repeated(
                    &expr.syntax,
                    &scope,
                    partial.entry(expr).or_insert_with(new),
                )
            }
            None => evaluator.evaluate(&expr.syntax, &scope),
        };
        result.map_err(|error| error.or_at(expr.span()))
    }

    /// The value, and apart from it the instances that it came from.
    pub fn evaluate_apart(&self, expr: &Expr) -> Result<(Value, Origins), Diagnostic> {
        let memos = self
            .memos
            .filter(|_| !expr.varies && !expr.symbols.is_empty());
        if let Some(known) =
            memos.and_then(|memos| memos.fixed.borrow().get(&std::ptr::from_ref(expr)).cloned())
        {
            return Ok(known);
        }
        let value = self.evaluate(expr)?;
        let apart = (value.without_origins(), value.origins());
        if let Some(memos) = memos {
            memos.fixed.borrow_mut().insert(expr, apart.clone());
        }
        Ok(apart)
    }

    fn key(&self) -> Value {
        self.instance
            .and_then(|instance| instance.key.to_value())
            .unwrap_or_else(unknown)
    }

    fn module(&self, call: u32, reference: &Reference) -> (Value, usize) {
        let walker = self.walker;
        let site = walker.site(self.frame);
        let child = &walker.configuration.sites[site.children[call as usize] as usize];
        let (Some((output, steps)), false) = (
            named_output(child, reference),
            walker.phase == Phase::Validate,
        ) else {
            let whole = walker
                .call_value(self.frame, call)
                .filter(|_| walker.phase != Phase::Validate);
            return (whole.cloned().unwrap_or_else(unknown), 1);
        };
        // The module as a whole may not be complete yet, and need not be.
        let children = walker.layout.frame(self.frame).children[call as usize].clone();

        let key = literal_key(reference.steps.get(1));
        let value_in = |frame: FrameId| {
            walker
                .value(frame, Item::Output(output))
                .cloned()
                .unwrap_or_else(unknown)
        };
        match walker.layout.child(self.frame, call, &key) {
            Some(frame) if (key == Key::None) == (steps == 2) => (value_in(frame), steps),
            // The evaluator then converts the key, or fails in a way that try() can catch.
            _ => {
                let name = &child.module.outputs[output as usize].name;
                let instance = |id| {
                    (
                        walker.layout.frame(id).instance.key.clone(),
                        Value::object([(name.clone(), value_in(id))]),
                    )
                };
                (
                    collect(
                        &site.module.calls[call as usize].repetition,
                        children.map(instance),
                    ),
                    1,
                )
            }
        }
    }

    /// A module's folder as Terraform gives it: relative to the root module's.
    fn folder(&self) -> String {
        let (root, own) = (
            &self.walker.configuration.sites[0].folder,
            &self.walker.site(self.frame).folder,
        );
        if own.starts_with('/') {
            own.clone()
        } else {
            path::relative(root, own)
        }
    }

    fn workspace(&self) -> Value {
        match self.walker.surroundings {
            Some(surroundings) => Value::string(
                surroundings
                    .workspace
                    .as_deref()
                    .unwrap_or(DEFAULT_WORKSPACE),
            ),
            None => Value::unknown(Type::String),
        }
    }
}

struct Bound<'a> {
    place: &'a Place<'a>,
    symbols: &'a [Symbol],
}

impl Scope for Bound<'_> {
    fn lookup(&self, index: usize, reference: &Reference) -> Result<(Value, usize), Diagnostic> {
        let place = self.place;
        let or_unknown = |value: Option<&Value>| value.cloned().unwrap_or_else(unknown);
        let declared = |item: Item| or_unknown(place.walker.value(place.frame, item));
        Ok(match self.symbols[index] {
            Symbol::Variable(variable) => (declared(Item::Variable(variable)), 1),
            Symbol::Local(local) => (declared(Item::Local(local)), 1),
            Symbol::Resource(resource) => (
                declared(Item::Resource(resource)),
                resource_steps(reference),
            ),
            Symbol::Call(call) => place.module(call, reference),
            Symbol::CountIndex | Symbol::EachKey => (place.key(), 1),
            Symbol::EachValue => (
                or_unknown(place.instance.and_then(|instance| instance.each.as_ref())),
                1,
            ),
            Symbol::Itself => (or_unknown(place.itself), 0),
            Symbol::Iterator(depth) => (or_unknown(place.iterators.get(depth as usize)), 0),
            Symbol::PathModule => (Value::string(place.folder()), 1),
            Symbol::PathRoot => (Value::string("."), 1),
            Symbol::PathCwd => (Value::string(place.walker.evaluator.absolute(".")), 1),
            Symbol::Workspace => (place.workspace(), 1),
            Symbol::Applying => (
                Value::bool(place.walker.phase == Phase::Apply).ephemeral(),
                1,
            ),
            Symbol::Invalid => (unknown(), reference.steps.len()),
        })
    }
}
