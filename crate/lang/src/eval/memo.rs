//! Evaluates once what is the same for every instance, or for every turn of a loop.

use rustc_hash::FxHashMap;

use crate::syntax::{Form, Node};
use crate::{Diagnostic, Expression, Value};

/// What is remembered of one expression between evaluations.
#[derive(Default)]
pub struct Memo {
    /// Keeps the nodes alive, since their addresses are the keys.
    _expression: Option<Expression>,
    slots: FxHashMap<*const Node, Option<Evaluated>>,
}

pub(super) type Evaluated = (Value, Option<Diagnostic>);

/// What the value of a node depends on.
#[derive(Clone, Copy)]
struct Needs {
    varying: bool,
    /// The outermost local name that it uses.
    local: usize,
}

impl Needs {
    const NOTHING: Needs = Needs {
        varying: false,
        local: usize::MAX,
    };

    fn is_constant(self, locals: usize) -> bool {
        !self.varying && self.local >= locals
    }
}

impl Memo {
    /// `varies` says of each of the expression's references whether it may differ between
    /// evaluations.
    pub fn new(expression: &Expression, varies: impl Fn(usize) -> bool) -> Memo {
        let mut memo = Memo {
            _expression: Some(expression.clone()),
            slots: FxHashMap::default(),
        };
        if memo.mark(expression.root(), 0, &varies).is_constant(0) {
            memo.keep(expression.root());
        }
        memo
    }

    pub(crate) fn for_one_use(expression: &Expression) -> Memo {
        if expression.has_loops() {
            Memo::new(expression, |_| false)
        } else {
            Memo::default()
        }
    }

    /// Gives a slot to each constant node that is evaluated more often than it changes.
    fn mark(&mut self, node: &Node, locals: usize, varies: &dyn Fn(usize) -> bool) -> Needs {
        let mut needs = match &node.form {
            _ if node.literal().is_some() => return Needs::NOTHING,
            Form::Reference(index) => Needs {
                varying: varies(*index),
                ..Needs::NOTHING
            },
            Form::Local(slot) => Needs {
                local: *slot,
                ..Needs::NOTHING
            },
            Form::Call {
                function: Some(function),
                ..
            } => Needs {
                varying: function.differs_each_time,
                ..Needs::NOTHING
            },
            _ => Needs::NOTHING,
        };
        let mut constant = Vec::new();
        for (at, child) in node.children.iter().enumerate() {
            let repeated = at > 0 && node.form.binds() > 0;
            let locals = if repeated {
                locals + node.form.binds()
            } else {
                locals
            };
            let child_needs = self.mark(child, locals, varies);
            needs = Needs {
                varying: needs.varying || child_needs.varying,
                local: needs.local.min(child_needs.local),
            };
            if child_needs.is_constant(locals) {
                constant.push((child, repeated));
            }
        }
        for (child, repeated) in constant {
            if repeated || !needs.is_constant(locals) {
                self.keep(child);
            }
        }
        needs
    }

    fn keep(&mut self, node: &Node) {
        if node.literal().is_none() {
            self.slots.insert(node, None);
        }
    }

    pub(super) fn slot(&mut self, node: &Node) -> Option<&mut Option<Evaluated>> {
        self.slots.get_mut(&std::ptr::from_ref(node))
    }
}
