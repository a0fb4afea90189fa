//! Expressions as their users see them: what they refer to, and what can be read from them without
//! evaluating.

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use super::{Form, Node, Text};
use crate::{Span, Value};

/// A name with the attributes and literal indexes that follow it: `aws_instance.web[0].id`.
#[derive(Clone, Debug)]
pub struct Reference {
    pub root: Rc<str>,
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Step {
    Attribute(Rc<str>),
    Index(Value),
}

impl Step {
    /// The attribute that it takes, or the key if that is a string.
    pub fn name(&self) -> Option<&Rc<str>> {
        match self {
            Step::Attribute(name) => Some(name),
            Step::Index(key) => key.as_rc_str(),
        }
    }
}

#[derive(Clone, Debug)]
pub enum TraversalStep {
    Attribute(Rc<str>),
    Index(Expression),
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.root)?;
        self.steps.iter().try_for_each(|step| match step {
            Step::Attribute(name) => write!(f, ".{name}"),
            Step::Index(key) => write!(f, "[{key}]"),
        })
    }
}

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Expression(Rc<Tree>);

#[derive(Debug)]
struct Tree {
    root: Node,
    references: Box<[Reference]>,
    from_json: bool,
    loops: bool,
    native: OnceCell<Option<Expression>>,
}

impl Expression {
    pub(super) fn new(root: Node, references: Vec<Reference>, from_json: bool) -> Expression {
        let mut loops = false;
        root.walk(&mut |node| loops |= matches!(node.form, Form::For(_)));
        Expression(Rc::new(Tree {
            root,
            references: references.into(),
            from_json,
            loops,
            native: OnceCell::new(),
        }))
    }

    pub fn literal(value: Value, span: Span) -> Expression {
        Expression::new(Node::leaf(Form::Literal(value), span), Vec::new(), false)
    }

    pub(crate) fn root(&self) -> &Node {
        &self.0.root
    }

    pub(crate) fn has_loops(&self) -> bool {
        self.0.loops
    }

    pub fn span(&self) -> Span {
        self.root().span
    }

    /// Every reference in it. Names that a `for` binds are not references.
    pub fn references(&self) -> &[Reference] {
        &self.0.references
    }

    /// A copy of one of its nodes, whose references are added to `references`.
    pub(super) fn copy(&self, node: &Node, references: &mut Vec<Reference>) -> Node {
        let form = match node.form {
            Form::Reference(index) => {
                references.push(self.references()[index].clone());
                Form::Reference(references.len() - 1)
            }
            _ => node.form.clone(),
        };
        Node::new(
            form,
            node.children
                .iter()
                .map(|child| self.copy(child, references))
                .collect(),
            node.span,
        )
    }

    fn part(&self, node: &Node) -> Expression {
        let mut references = Vec::new();
        Expression::new(
            self.copy(node, &mut references),
            references,
            self.0.from_json,
        )
    }

    fn parts(&self) -> Vec<Expression> {
        self.root()
            .children
            .iter()
            .map(|child| self.part(child))
            .collect()
    }

    /// A bare key, or a string in a JSON file, read as native syntax.
    pub(crate) fn native(&self) -> Option<&Expression> {
        let readable = self.0.from_json || matches!(self.root().form, Form::BareKey(_));
        let text = self.as_string().filter(|_| readable)?;
        self.0
            .native
            .get_or_init(|| Text::computed(text, self.span()).parse_expression().ok())
            .as_ref()
    }

    /// The reference that is the whole expression.
    pub fn as_reference(&self) -> Option<&Reference> {
        let root = self.root();
        match (&root.form, root.children.first().map(|child| &child.form)) {
            (Form::Reference(index), _) | (Form::AmbiguousKey, Some(Form::Reference(index))) => {
                self.references().get(*index)
            }
            _ => self.native()?.as_reference(),
        }
    }

    /// The single word that is the whole expression.
    pub(crate) fn as_keyword(&self) -> Option<&str> {
        match &self.root().form {
            Form::BareKey(word) => word.as_str(),
            _ => self
                .as_reference()
                .filter(|reference| reference.steps.is_empty())
                .map(|reference| &*reference.root),
        }
    }

    /// The elements of `[…]`.
    pub fn as_list(&self) -> Option<Vec<Expression>> {
        matches!(self.root().form, Form::Tuple(_)).then(|| self.parts())
    }

    /// A bare key gives both `as_string()` and `as_reference()`; so does a key like `aws.west` the
    /// latter.
    pub fn as_object(&self) -> Option<Vec<(Expression, Expression)>> {
        let items =
            matches!(self.root().form, Form::Object(_)).then(|| self.root().children.chunks(2))?;
        Some(
            items
                .map(|item| (self.part(&item[0]), self.part(&item[1])))
                .collect(),
        )
    }

    /// The name and the arguments of a function call.
    pub(crate) fn as_call(&self) -> Option<(Rc<str>, Vec<Expression>)> {
        match &self.root().form {
            Form::Call {
                name,
                expands: false,
                ..
            } => Some((name.clone(), self.parts())),
            _ => None,
        }
    }

    /// The text of a string with nothing interpolated.
    pub fn as_string(&self) -> Option<&str> {
        self.as_literal()?.as_str()
    }

    /// The value of an expression made only of literals, tuples and objects.
    pub fn as_literal(&self) -> Option<&Value> {
        self.root().literal()
    }

    /// A name followed by attributes and indexes, which may be any expressions:
    /// `aws_instance.web[count.index].id`.
    pub fn as_traversal(&self) -> Option<(Rc<str>, Vec<TraversalStep>)> {
        if let Some(native) = self.native() {
            return native.as_traversal();
        }
        let (mut node, mut steps) = (self.root(), Vec::new());
        let reference = loop {
            match &node.form {
                Form::Attribute(name) => steps.push(TraversalStep::Attribute(name.clone())),
                Form::Index => steps.push(TraversalStep::Index(self.part(&node.children[1]))),
                Form::Reference(index) => break &self.references()[*index],
                _ => return None,
            }
            node = &node.children[0];
        };
        steps.extend(reference.steps.iter().rev().map(|step| match step {
            Step::Attribute(name) => TraversalStep::Attribute(name.clone()),
            Step::Index(key) => {
                TraversalStep::Index(Expression::literal(key.clone(), reference.span))
            }
        }));
        steps.reverse();
        Some((reference.root.clone(), steps))
    }

    /// The name and place of every function call in it.
    pub fn called_functions(&self) -> Vec<(Rc<str>, Span)> {
        let mut calls = Vec::new();
        self.root().walk(&mut |node| match &node.form {
            Form::Call { name, .. } => calls.push((name.clone(), node.span)),
            Form::Convert(_) => calls.push(("convert".into(), node.span)),
            _ => {}
        });
        calls
    }
}
