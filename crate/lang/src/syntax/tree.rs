//! The tree that expressions are lowered to.

use std::rc::Rc;

pub(crate) use hcl::edit::expr::BinaryOperator as Operator;

use crate::functions::Function;
use crate::{Span, TypeConstraint, Value};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub form: Form,
    pub children: Box<[Node]>,
    pub span: Span,
    /// Levels of nodes below this one.
    pub height: u32,
}

/// What a node is. The comments name its children.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Literal(Value),
    /// A word as the key of an object.
    BareKey(Value),
    /// The reference, in a key such as `a.b` that could be meant as text.
    AmbiguousKey,
    /// By its position among the expression's references.
    Reference(usize),
    /// A name that a loop or splat binds, by its position on the stack of such names.
    Local(usize),
    /// What is in parentheses, or alone in a template.
    Group,
    /// The elements. With the value, if all are literal.
    Tuple(Option<Value>),
    /// Keys and values in turn. With the value, if all are literal.
    Object(Option<Value>),
    /// The parts to write after each other.
    Template,
    /// A loop, whose results are written after each other.
    Join,
    /// The container.
    Attribute(Rc<str>),
    /// The container and the key.
    Index,
    /// The source, and what to take from each element. Binds the element.
    Splat,
    Negate,
    Not,
    Binary(Operator),
    /// The condition and the two results.
    Conditional,
    /// The collection, the value, then the key and the condition if it has them. Binds a key and a
    /// value.
    For(Loop),
    /// The arguments.
    Call {
        name: Rc<str>,
        function: Option<&'static Function>,
        expands: bool,
    },
    /// The value.
    Convert(Rc<TypeConstraint>),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loop {
    pub keyed: bool,
    pub grouped: bool,
    pub filtered: bool,
}

impl Form {
    /// How many names it binds for its children after the first.
    pub fn binds(&self) -> usize {
        match self {
            Form::Splat => 1,
            Form::For(_) => 2,
            _ => 0,
        }
    }
}

impl Node {
    pub fn new(form: Form, children: Vec<Node>, span: Span) -> Node {
        let height = children
            .iter()
            .map(|child| child.height + 1)
            .max()
            .unwrap_or(0);
        Node {
            form,
            children: children.into(),
            span,
            height,
        }
    }

    pub fn leaf(form: Form, span: Span) -> Node {
        Node::new(form, Vec::new(), span)
    }

    pub fn tuple(elements: Vec<Node>, span: Span) -> Node {
        let values = elements
            .iter()
            .map(|element| element.literal().cloned())
            .collect::<Option<_>>();
        Node::new(Form::Tuple(values.map(Value::tuple)), elements, span)
    }

    pub fn object(items: Vec<Node>, span: Span) -> Node {
        let entry = |item: &[Node]| {
            Some((
                item[0].literal()?.as_rc_str()?.clone(),
                item[1].literal()?.clone(),
            ))
        };
        let entries = items.chunks(2).map(entry).collect::<Option<Vec<_>>>();
        Node::new(Form::Object(entries.map(Value::object)), items, span)
    }

    pub fn literal(&self) -> Option<&Value> {
        match &self.form {
            Form::Literal(value) | Form::BareKey(value) => Some(value),
            Form::Tuple(value) | Form::Object(value) => value.as_ref(),
            Form::Group => self.children[0].literal(),
            _ => None,
        }
    }

    /// Calls `visit` on this node and on all below it, in the order of the source.
    pub fn walk(&self, visit: &mut dyn FnMut(&Node)) {
        visit(self);
        self.children.iter().for_each(|child| child.walk(visit));
    }
}
