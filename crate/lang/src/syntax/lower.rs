//! From the parser's tree of the stand-in text to nodes.

use std::ops::Range;
use std::rc::Rc;

use hcl::edit::Decorated;
use hcl::edit::expr::{self, Expression as Parsed, TraversalOperator, UnaryOperator};
use rustc_hash::FxHashSet;

use super::{Expression, Form, Loop, Node, Reference, Step, Text, literal, scan};
use crate::number::Number;
use crate::value::normalized;
use crate::{Diagnostic, Span, TypeConstraint, Value, functions, limits};

pub(super) type Lowered = Result<Node, Diagnostic>;

pub(super) struct Lowering<'a> {
    pub text: Text<'a>,
    references: Vec<Reference>,
    /// The names that loops and splats bind here, innermost last.
    locals: Vec<Option<Rc<str>>>,
    names: FxHashSet<Rc<str>>,
}

pub(super) fn range(parsed: &impl hcl::edit::Span) -> Range<usize> {
    parsed.span().unwrap_or_default()
}

impl<'a> Lowering<'a> {
    pub fn new(text: Text<'a>) -> Self {
        Lowering {
            text,
            references: Vec::new(),
            locals: Vec::new(),
            names: FxHashSet::default(),
        }
    }

    pub fn span(&self, parsed: &impl hcl::edit::Span) -> Span {
        self.text.span(range(parsed))
    }

    /// One shared copy of each name.
    pub fn name(&mut self, name: &str) -> Rc<str> {
        if let Some(known) = self.names.get(name) {
            return known.clone();
        }
        let name = normalized(name.into());
        self.names.insert(name.clone());
        name
    }

    pub fn expression(&mut self, parsed: &Parsed) -> Result<Expression, Diagnostic> {
        self.separately(|lowering| lowering.node(parsed))
    }

    /// Makes an expression with references and local names of its own.
    pub fn separately(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Lowered,
    ) -> Result<Expression, Diagnostic> {
        let outer = (
            std::mem::take(&mut self.references),
            std::mem::take(&mut self.locals),
        );
        let root = lower(self);
        let references = std::mem::take(&mut self.references);
        (self.references, self.locals) = outer;
        match root? {
            root if root.height as usize >= limits::EVALUATION_DEPTH => {
                Err(scan::too_deep().at(root.span))
            }
            root => Ok(Expression::new(root, references, false)),
        }
    }

    fn nodes<'p>(
        &mut self,
        parsed: impl IntoIterator<Item = &'p Parsed>,
    ) -> Result<Vec<Node>, Diagnostic> {
        parsed.into_iter().map(|parsed| self.node(parsed)).collect()
    }

    pub fn node(&mut self, parsed: &Parsed) -> Lowered {
        let (span, source) = (self.span(parsed), &self.text.content[range(parsed)]);
        let (form, children) = match parsed {
            Parsed::Null(_) => (Form::Literal(Value::null()), Vec::new()),
            Parsed::Bool(value) => (Form::Literal(Value::bool(**value)), Vec::new()),
            Parsed::Number(number) => {
                let digits = number.as_repr().map_or(0, |stand_in| {
                    stand_in.bytes().filter(|b| *b == b'0').count()
                });
                let number = self.number(range(parsed).end - digits..range(parsed).end)?;
                let number = if source.starts_with('-') {
                    number.negated()
                } else {
                    number
                };
                (Form::Literal(Value::number(number)), Vec::new())
            }
            Parsed::String(_) if source.starts_with('"') => (
                Form::Literal(Value::string(literal::quoted(source))),
                Vec::new(),
            ),
            Parsed::String(_) => return self.plain_heredoc(range(parsed)),
            Parsed::StringTemplate(template) => {
                return self.string_template(template, range(parsed));
            }
            Parsed::Array(items) if source.starts_with('{') => return self.object(items, span),
            Parsed::Array(elements) => return Ok(Node::tuple(self.nodes(elements.iter())?, span)),
            Parsed::Parenthesis(inner) => (Form::Group, self.nodes([inner.inner()])?),
            Parsed::Variable(name) => (self.variable(name, span), Vec::new()),
            Parsed::Conditional(choice) => (
                Form::Conditional,
                self.nodes([&choice.cond_expr, &choice.true_expr, &choice.false_expr])?,
            ),
            Parsed::UnaryOp(operation) => match *operation.operator {
                UnaryOperator::Neg => (Form::Negate, self.nodes([&operation.expr])?),
                UnaryOperator::Not => (Form::Not, self.nodes([&operation.expr])?),
            },
            Parsed::BinaryOp(operation) => (
                Form::Binary(*operation.operator),
                self.nodes([&operation.lhs_expr, &operation.rhs_expr])?,
            ),
            Parsed::FuncCall(call) => return self.call(call, span),
            Parsed::Traversal(traversal) => return self.traversal(traversal),
            Parsed::ForExpr(parsed) => return self.for_expression(parsed, span),
            Parsed::Object(_) | Parsed::HeredocTemplate(_) => {
                unreachable!("stand-in text has neither")
            }
        };
        Ok(Node::new(form, children, span))
    }

    fn number(&self, range: Range<usize>) -> Result<Number, Diagnostic> {
        Number::parse(&self.text.content[range.clone()]).map_err(|why| {
            Diagnostic::error(
                "Invalid number literal",
                format!("This cannot be read: {why}."),
            )
            .at(self.text.span(range))
        })
    }

    fn variable(&mut self, name: &str, span: Span) -> Form {
        let root = self.name(name);
        match self
            .locals
            .iter()
            .rposition(|local| local.as_ref() == Some(&root))
        {
            Some(slot) => Form::Local(slot),
            None => {
                self.references.push(Reference {
                    root,
                    steps: Vec::new(),
                    span,
                });
                Form::Reference(self.references.len() - 1)
            }
        }
    }

    /// The stand-in for an object is a list of its keys and values.
    fn object(&mut self, items: &expr::Array, span: Span) -> Lowered {
        let items = items.iter().enumerate().map(|(at, item)| {
            if at % 2 == 0 {
                self.key(item)
            } else {
                self.node(item)
            }
        });
        Ok(Node::object(items.collect::<Result<_, _>>()?, span))
    }

    fn key(&mut self, parsed: &Parsed) -> Lowered {
        let span = self.span(parsed);
        let fixed = |operator: &Decorated<TraversalOperator>| match operator.value() {
            TraversalOperator::Index(key) => matches!(key, Parsed::Number(_) | Parsed::String(_)),
            other => matches!(
                other,
                TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_)
            ),
        };
        match parsed {
            Parsed::Variable(_) | Parsed::Null(_) | Parsed::Bool(_) => Ok(Node::leaf(
                Form::BareKey(Value::string(self.name(&self.text.content[range(parsed)]))),
                span,
            )),
            Parsed::Traversal(path)
                if path.expr.is_variable() && path.operators.iter().all(fixed) =>
            {
                Ok(Node::new(
                    Form::AmbiguousKey,
                    vec![self.node(parsed)?],
                    span,
                ))
            }
            _ => self.node(parsed),
        }
    }

    fn call(&mut self, call: &expr::FuncCall, span: Span) -> Lowered {
        let name = call
            .name
            .namespace
            .iter()
            .fold(String::new(), |prefix, part| prefix + part.as_str() + "::");
        let name = self.name(&(name + call.name.name.as_str()));
        let (function, expands) = (functions::find(&name), call.args.expand_final());
        if let (Some("convert"), Some(value), Some(ty), 2) = (
            function.map(|function| function.name),
            call.args.get(0),
            call.args.get(1),
            call.args.len(),
        ) {
            // A type that cannot be read is an error only when the call is evaluated, so it stays a
            // call.
            let constraint = TypeConstraint::parse_strictly(&self.expression(ty)?);
            let children = vec![self.node(value)?];
            return Ok(match constraint {
                Ok(constraint) => Node::new(Form::Convert(Rc::new(constraint)), children, span),
                Err(error) => {
                    let why =
                        Node::leaf(Form::Literal(Value::string(&*error.detail)), self.span(ty));
                    Node::new(
                        Form::Call {
                            name,
                            function,
                            expands,
                        },
                        [children, vec![why]].concat(),
                        span,
                    )
                }
            });
        }
        Ok(Node::new(
            Form::Call {
                name,
                function,
                expands,
            },
            self.nodes(call.args.iter())?,
            span,
        ))
    }

    fn traversal(&mut self, traversal: &expr::Traversal) -> Lowered {
        if traversal.operators.len() >= limits::EVALUATION_DEPTH {
            return Err(scan::too_deep().at(self.span(traversal)));
        }
        let base = self.node(&traversal.expr)?;
        self.steps(base, &traversal.operators)
    }

    fn steps(&mut self, mut node: Node, mut operators: &[Decorated<TraversalOperator>]) -> Lowered {
        while let Some((operator, rest)) = operators.split_first() {
            let span = node.span.to(self.span(operator));
            operators = rest;
            node = match operator.value() {
                TraversalOperator::GetAttr(name) => {
                    let name = self.name(name);
                    self.step(node, Form::Attribute(name), None, span)
                }
                TraversalOperator::Index(key) => {
                    let key = self.node(key)?;
                    self.step(node, Form::Index, Some(key), span)
                }
                TraversalOperator::LegacyIndex(_) => {
                    let Range { start, end } = range(operator);
                    let digits = self.text.content[start..end]
                        .bytes()
                        .rev()
                        .take_while(u8::is_ascii_digit)
                        .count();
                    let key = Node::leaf(
                        Form::Literal(Value::number(self.number(end - digits..end)?)),
                        span,
                    );
                    self.step(node, Form::Index, Some(key), span)
                }
                TraversalOperator::FullSplat(_) => {
                    self.splat(node, std::mem::take(&mut operators), span)?
                }
                TraversalOperator::AttrSplat(_) => {
                    // The older splat reaches only as far as the dots do.
                    let dotted = rest.iter().take_while(|next| {
                        matches!(
                            next.value(),
                            TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_)
                        )
                    });
                    let (each, after) = rest.split_at(dotted.count());
                    if let Some(next) = after
                        .first()
                        .filter(|next| matches!(***next, TraversalOperator::AttrSplat(_)))
                    {
                        let detail = "A .* cannot follow another .* in one expression.";
                        let error =
                            Diagnostic::error("Nested splat expression not allowed", detail);
                        return Err(error.at(self.span(next)).hint("Write [*] for both."));
                    }
                    operators = after;
                    self.splat(node, each, span)?
                }
            };
            if node.height as usize >= limits::EVALUATION_DEPTH {
                return Err(scan::too_deep().at(span));
            }
        }
        Ok(node)
    }

    /// A step that is the same every time becomes part of the reference that it follows.
    fn step(&mut self, base: Node, form: Form, key: Option<Node>, span: Span) -> Node {
        let fixed = match (&form, key.as_ref().map(|key| &key.form)) {
            (Form::Attribute(name), _) => Some(Step::Attribute(name.clone())),
            (_, Some(Form::Literal(key))) => Some(Step::Index(key.clone())),
            _ => None,
        };
        if let (Form::Reference(index), Some(step)) = (&base.form, fixed) {
            self.references[*index].steps.push(step);
            self.references[*index].span = span;
            return Node { span, ..base };
        }
        Node::new(form, std::iter::once(base).chain(key).collect(), span)
    }

    fn splat(
        &mut self,
        source: Node,
        operators: &[Decorated<TraversalOperator>],
        span: Span,
    ) -> Lowered {
        if self.locals.len() >= 2 * limits::SYNTAX_DEPTH {
            return Err(scan::too_deep().at(span));
        }
        self.locals.push(None);
        let each = self.steps(
            Node::leaf(Form::Local(self.locals.len() - 1), span),
            operators,
        )?;
        self.locals.pop();
        let span = each.span;
        Ok(Node::new(Form::Splat, vec![source, each], span))
    }

    fn for_expression(&mut self, parsed: &expr::ForExpr, span: Span) -> Lowered {
        let (intro, condition) = (
            &parsed.intro,
            parsed.cond.as_ref().map(|condition| &condition.expr),
        );
        let mut children = vec![self.node(&intro.collection_expr)?];
        let parts = std::iter::once(&parsed.value_expr)
            .chain(&parsed.key_expr)
            .chain(condition);
        let key = intro.key_var.as_ref().map(|name| name.as_str());
        children.extend(self.binding(key, &intro.value_var, |lowering| lowering.nodes(parts))?);
        let form = Loop {
            keyed: parsed.key_expr.is_some(),
            grouped: parsed.grouping,
            filtered: condition.is_some(),
        };
        Ok(Node::new(Form::For(form), children, span))
    }

    /// Lowers with the names of a loop bound.
    pub fn binding<T>(
        &mut self,
        key: Option<&str>,
        value: &str,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let names = [key.map(|key| self.name(key)), Some(self.name(value))];
        self.locals.extend(names);
        let lowered = lower(self);
        self.locals.truncate(self.locals.len().saturating_sub(2));
        lowered
    }
}
