//! Turns the parser's tree into our own. The parser has read the stand-in text, so strings and
//! numbers are taken from the same positions in the original.

use std::ops::Range;
use std::rc::Rc;

use hcl::edit::Decorated;
use hcl::edit::expr::{self, Expression as Parsed, TraversalOperator, UnaryOperator};
use rustc_hash::FxHashSet;

use super::expression::Syntax;
use super::{Expression, Form, Loop, Node, Reference, Step, Text, literal, scan};
use crate::number::Number;
use crate::value::normalized;
use crate::{Diagnostic, Span, TypeConstraint, Value, functions, limits};

pub(super) type Lowered = Result<Node, Diagnostic>;

/// The attributes, indexes and splats that follow a value, as the parser gives them.
type Steps = [Decorated<TraversalOperator>];

pub(super) struct Lowering<'a> {
    pub text: Text<'a>,
    /// The references found so far in the current expression.
    references: Vec<Reference>,
    /// The names that the enclosing loops and splats bind, with the innermost last. A splat's
    /// element has no name, and neither has the key of a loop that names only the value.
    locals: Vec<Option<Rc<str>>>,
    /// Every name seen so far, so that equal names share their memory.
    names: FxHashSet<Rc<str>>,
}

pub(super) fn range(parsed: &impl hcl::edit::Span) -> Range<usize> {
    parsed.span().unwrap_or_default()
}

fn is_dotted(step: &TraversalOperator) -> bool {
    matches!(
        step,
        TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_)
    )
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

    /// The shared copy of a name, in Unicode normal form.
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

    /// Makes a whole expression from the node that `lower` gives. It shares neither references nor
    /// bound names with an expression that is being lowered around it.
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
            root => Ok(Expression::new(root, references, Syntax::Native)),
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
            Parsed::Number(number) => return self.signed_number(number.as_repr(), range(parsed)),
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

    /// The parser takes a minus sign before a number as part of it, with any spaces between them.
    /// In the stand-in, the number itself is all zeros.
    fn signed_number(
        &self,
        stand_in: Option<&hcl::edit::RawString>,
        whole: Range<usize>,
    ) -> Lowered {
        let length = stand_in.map_or(0, |stand_in| stand_in.matches('0').count());
        let mut number = self.number(whole.end - length..whole.end)?;
        if self.text.content[whole.clone()].starts_with('-') {
            number = number.negated();
        }

        Ok(Node::leaf(
            Form::Literal(Value::number(number)),
            self.text.span(whole),
        ))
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

    /// The key of an object's entry, where an unquoted word is text and not a reference.
    fn key(&mut self, parsed: &Parsed) -> Lowered {
        let span = self.span(parsed);
        let is_literal_step = |operator: &Decorated<TraversalOperator>| match operator.value() {
            TraversalOperator::Index(key) => matches!(key, Parsed::Number(_) | Parsed::String(_)),
            _ => is_dotted(operator),
        };

        match parsed {
            Parsed::Variable(_) | Parsed::Null(_) | Parsed::Bool(_) => Ok(Node::leaf(
                Form::BareKey(Value::string(self.name(&self.text.content[range(parsed)]))),
                span,
            )),
            Parsed::Traversal(path)
                if path.expr.is_variable() && path.operators.iter().all(is_literal_step) =>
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
        let parts = call.name.namespace.iter().chain([&call.name.name]);
        let name = self.name(&Vec::from_iter(parts.map(|part| part.as_str())).join("::"));
        let function = functions::find(&name);
        let form = Form::Call {
            name,
            function,
            expands: call.args.expand_final(),
        };

        let is_convert = function.is_some_and(|function| function.name == "convert");
        match Vec::from_iter(call.args.iter())[..] {
            [value, constraint] if is_convert => self.convert(form, value, constraint, span),
            _ => Ok(Node::new(form, self.nodes(call.args.iter())?, span)),
        }
    }

    /// The second argument of `convert` is a type, which is read here and never evaluated.
    fn convert(&mut self, call: Form, value: &Parsed, constraint: &Parsed, span: Span) -> Lowered {
        let parsed = TypeConstraint::parse_strictly(&self.expression(constraint)?);
        let value = self.node(value)?;

        Ok(match parsed {
            Ok(parsed) => Node::new(Form::Convert(Rc::new(parsed)), vec![value], span),
            // An invalid type is an error only if the call is evaluated. So the node stays an
            // ordinary call, and the reason takes the place of the type.
            Err(error) => {
                let reason = Form::Literal(Value::string(&*error.detail));
                Node::new(
                    call,
                    vec![value, Node::leaf(reason, self.span(constraint))],
                    span,
                )
            }
        })
    }

    fn traversal(&mut self, traversal: &expr::Traversal) -> Lowered {
        if traversal.operators.len() >= limits::EVALUATION_DEPTH {
            return Err(scan::too_deep().at(self.span(traversal)));
        }

        let base = self.node(&traversal.expr)?;
        if let Form::Reference(index) = base.form {
            self.references[index]
                .steps
                .reserve_exact(traversal.operators.len());
        }
        self.steps(base, &traversal.operators)
    }

    /// Applies attributes, indexes and splats to a node.
    fn steps(&mut self, mut node: Node, mut operators: &Steps) -> Lowered {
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
                    let key = Node::leaf(self.legacy_index(range(operator))?, span);
                    self.step(node, Form::Index, Some(key), span)
                }
                TraversalOperator::FullSplat(_) => {
                    self.splat(node, std::mem::take(&mut operators), span)?
                }
                TraversalOperator::AttrSplat(_) => {
                    let (each, after) = self.split_legacy_splat(rest)?;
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

    /// The number in an index that is written with a dot, as in `list.0`.
    fn legacy_index(&self, whole: Range<usize>) -> Result<Form, Diagnostic> {
        let text = &self.text.content[whole.clone()];
        let digits = text.bytes().rev().take_while(u8::is_ascii_digit).count();
        let number = self.number(whole.end - digits..whole.end)?;
        Ok(Form::Literal(Value::number(number)))
    }

    /// Unlike `[*]`, the older `.*` covers only the steps after it that are written with dots.
    /// Returns those steps, and the remaining ones, which apply to the splat's result.
    fn split_legacy_splat<'p>(
        &self,
        following: &'p Steps,
    ) -> Result<(&'p Steps, &'p Steps), Diagnostic> {
        let covered = following.iter().take_while(|step| is_dotted(step)).count();
        let (each, after) = following.split_at(covered);

        if let Some(next) = after.first()
            && matches!(next.value(), TraversalOperator::AttrSplat(_))
        {
            let detail = "A .* cannot follow another .* in one expression.";
            let error = Diagnostic::error("Nested splat expression not allowed", detail);
            return Err(error.at(self.span(next)).hint("Write [*] for both."));
        }
        Ok((each, after))
    }

    /// Applies an attribute or an index to `base`. An attribute or a literal index directly after a
    /// reference becomes part of that reference, since Terraform finds dependencies that way.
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

    fn splat(&mut self, source: Node, operators: &Steps, span: Span) -> Lowered {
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

    /// Runs `lower` with a loop's names in scope.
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
