//! An expression as other crates see it: what it refers to, and what can be read from it without
//! evaluating it.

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
    /// The name of the attribute, or the key if that is a string.
    pub fn name(&self) -> Option<&Rc<str>> {
        match self {
            Step::Attribute(name) => Some(name),
            Step::Index(key) => key.as_rc_str(),
        }
    }
}

/// Like a [`Step`], but its index may be any expression.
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

/// A parsed expression. Clones share one tree.
#[derive(Clone, Debug)]
pub struct Expression(Rc<Tree>);

#[derive(Debug)]
struct Tree {
    root: Node,
    references: Box<[Reference]>,
    syntax: Syntax,
    has_loops: bool,
    /// The cached result of [`Expression::native`].
    native: OnceCell<Option<Expression>>,
}

/// The syntax in which an expression was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Syntax {
    Native,
    Json,
}

impl Expression {
    pub(super) fn new(root: Node, references: Vec<Reference>, syntax: Syntax) -> Expression {
        let mut has_loops = false;
        root.walk(&mut |node| has_loops |= matches!(node.form, Form::For(_)));

        Expression(Rc::new(Tree {
            root,
            references: references.into(),
            syntax,
            has_loops,
            native: OnceCell::new(),
        }))
    }

    pub fn literal(value: Value, span: Span) -> Expression {
        Expression::new(
            Node::leaf(Form::Literal(value), span),
            Vec::new(),
            Syntax::Native,
        )
    }

    pub(crate) fn root(&self) -> &Node {
        &self.0.root
    }

    pub(crate) fn has_loops(&self) -> bool {
        self.0.has_loops
    }

    pub fn span(&self) -> Span {
        self.root().span
    }

    /// Every reference in it. Names that a `for` binds are not references.
    pub fn references(&self) -> &[Reference] {
        &self.0.references
    }

    /// Copies one of its nodes for use in another expression, whose list of references this
    /// extends.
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

    /// One of its nodes, as an expression of its own.
    fn part(&self, node: &Node) -> Expression {
        let mut references = Vec::new();
        Expression::new(self.copy(node, &mut references), references, self.0.syntax)
    }

    fn parts(&self) -> Vec<Expression> {
        self.root()
            .children
            .iter()
            .map(|child| self.part(child))
            .collect()
    }

    /// Parses the text of an unquoted key, or of a string in a JSON file, as native syntax. Any
    /// other expression gives `None`.
    pub(crate) fn native(&self) -> Option<&Expression> {
        let readable =
            self.0.syntax == Syntax::Json || matches!(self.root().form, Form::BareKey(_));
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

    /// The keys and values of `{…}`. An unquoted key can be read with both `as_string` and
    /// `as_reference`, and a key such as `aws.west` with `as_reference`.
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

        // The last step is at the root of the tree, so the steps are found in reverse order.
        let mut node = self.root();
        let mut steps = Vec::new();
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

    /// The name and position of every function call in it.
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
