//! The syntax tree of an expression, in the form that the evaluator works on.

use std::rc::Rc;

pub(crate) use hcl::edit::expr::BinaryOperator as Operator;

use crate::functions::Function;
use crate::{Span, TypeConstraint, Value};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub form: Form,
    pub children: Box<[Node]>,
    pub span: Span,
    /// How many levels of nodes lie below this one. It is limited, so that walking the tree cannot
    /// overflow the stack.
    pub height: u32,
}

/// The kind of a node.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Literal(Value),
    /// An unquoted word that is the key in an object.
    BareKey(Value),
    /// An object's key such as `a.b`, which could be meant as a reference or as text. Its child is
    /// the reference.
    AmbiguousKey,
    /// The reference at this position in the expression's list of references.
    Reference(usize),
    /// A name that an enclosing `for` or splat binds. The number is its position among all such
    /// names, counted from the outermost.
    Local(usize),
    /// Parentheses, or a template that is only one interpolation. Its child is what is inside.
    Group,
    /// `[…]`, whose children are its elements. If they are all literals, it holds its value.
    Tuple(Option<Value>),
    /// `{…}`, whose children alternate between keys and values. If they are all literals, it holds
    /// its value.
    Object(Option<Value>),
    /// A string with interpolations. Its children are written one after the other.
    Template,
    /// A `%{ for }` directive. Its child is the loop, whose results are written one after the
    /// other.
    Join,
    /// `.name`, whose child is the value that the attribute is taken from.
    Attribute(Rc<str>),
    /// `[key]`, whose children are the collection and the key.
    Index,
    /// `[*]`, whose children are the collection and what to take from each element. It binds one
    /// name, for the element.
    Splat,
    Negate,
    Not,
    Binary(Operator),
    /// Its children are the condition and the two results.
    Conditional,
    /// Its children are the collection and the result's value, followed by the result's key and the
    /// condition if it has them. It binds two names, for the key and the value of each element.
    For(Loop),
    /// A function call, whose children are its arguments.
    Call {
        name: Rc<str>,
        /// `None` if there is no such function, which is an error only when the call is evaluated.
        function: Option<&'static Function>,
        /// Whether the last argument is followed by `...`.
        expands: bool,
    },
    /// A call of `convert`, whose second argument is a type. Its child is the value to convert.
    Convert(Rc<TypeConstraint>),
}

/// Which optional parts a `for` expression has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loop {
    /// It has `key =>`, and so makes an object.
    pub keyed: bool,
    /// Its value is followed by `...`, so values with the same key are gathered in a list.
    pub grouped: bool,
    /// It has an `if`.
    pub filtered: bool,
}

impl Form {
    /// How many names the node binds. They are visible to all its children but the first.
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

    /// The node's value, if it is known without evaluating anything.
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
