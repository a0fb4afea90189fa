//! Remembers the parts of an expression that are the same for every instance, or for every
//! iteration of a loop, so that they are evaluated only once.

use rustc_hash::FxHashMap;

use crate::syntax::{Form, Node};
use crate::{Diagnostic, Expression, Value};

/// What is remembered of one expression between its evaluations.
#[derive(Default)]
pub struct Memo {
    /// This keeps the nodes alive, since their addresses are the keys of `slots`.
    _expression: Option<Expression>,
    /// Each node that is worth remembering has a slot, which its first evaluation fills.
    slots: FxHashMap<*const Node, Option<Remembered>>,
}

#[derive(Clone)]
pub(super) struct Remembered {
    pub value: Value,
    pub error: Option<Diagnostic>,
}

impl Memo {
    /// `varies` is given the index of each of the expression's references, and says whether its
    /// value may differ between evaluations.
    pub fn new(expression: &Expression, varies: impl Fn(usize) -> bool) -> Memo {
        let mut memo = Memo {
            _expression: Some(expression.clone()),
            slots: FxHashMap::default(),
        };

        let inputs = memo.add_slots_below(expression.root(), 0, &varies);
        if inputs.are_constant(0) {
            memo.add_slot(expression.root());
        }
        memo
    }

    /// Within a single evaluation, only a loop can repeat anything.
    pub(crate) fn for_one_use(expression: &Expression) -> Memo {
        if expression.has_loops() {
            Memo::new(expression, |_| false)
        } else {
            Memo::default()
        }
    }

    pub(super) fn slot(&mut self, node: &Node) -> Option<&mut Option<Remembered>> {
        self.slots.get_mut(&std::ptr::from_ref(node))
    }

    /// Gives a slot to each constant node that would otherwise be evaluated repeatedly, and returns
    /// what `node` depends on. `outer_locals` counts the names that loops around it bind.
    fn add_slots_below(
        &mut self,
        node: &Node,
        outer_locals: usize,
        varies: &dyn Fn(usize) -> bool,
    ) -> Inputs {
        if node.literal().is_some() {
            return Inputs::NONE;
        }

        let mut inputs = Inputs::of_node_alone(node, varies);
        let mut constant_children = Vec::new();
        for (index, child) in node.children.iter().enumerate() {
            let new_locals = if index == 0 { 0 } else { node.form.binds() };
            let child_inputs = self.add_slots_below(child, outer_locals + new_locals, varies);
            inputs = inputs.together_with(child_inputs);

            if !child_inputs.are_constant(outer_locals + new_locals) {
                continue;
            }
            if new_locals > 0 {
                // The child is in the body of a loop, which repeats it in any case.
                self.add_slot(child);
            } else {
                constant_children.push(child);
            }
        }

        // A constant node is remembered as a whole, and then its children need no slots.
        if !inputs.are_constant(outer_locals) {
            for child in constant_children {
                self.add_slot(child);
            }
        }
        inputs
    }

    fn add_slot(&mut self, node: &Node) {
        if node.literal().is_none() {
            self.slots.insert(node, None);
        }
    }
}

/// What the value of a node depends on.
#[derive(Clone, Copy)]
struct Inputs {
    /// Whether it uses a reference that varies, or a function such as `uuid`.
    vary: bool,
    /// The position of the outermost loop variable that it uses, or `usize::MAX` if it uses none.
    outermost_local: usize,
}

impl Inputs {
    const NONE: Inputs = Inputs {
        vary: false,
        outermost_local: usize::MAX,
    };

    fn of_node_alone(node: &Node, varies: &dyn Fn(usize) -> bool) -> Inputs {
        let mut inputs = Inputs::NONE;
        match &node.form {
            Form::Reference(index) => inputs.vary = varies(*index),
            Form::Local(slot) => inputs.outermost_local = *slot,
            Form::Call {
                function: Some(function),
                ..
            } => inputs.vary = function.differs_each_time,
            _ => {}
        }
        inputs
    }

    fn together_with(self, other: Inputs) -> Inputs {
        Inputs {
            vary: self.vary || other.vary,
            outermost_local: self.outermost_local.min(other.outermost_local),
        }
    }

    /// A node may use the variables of loops within itself and still be constant.
    fn are_constant(self, outer_locals: usize) -> bool {
        !self.vary && self.outermost_local >= outer_locals
    }
}
