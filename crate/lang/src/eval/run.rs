//! One evaluation of one expression.
//!
//! A node that fails still has a value, an unknown of as exact a type as possible, because the type
//! of a conditional depends on its untaken branch even if that fails.

use super::memo::Evaluated;
use super::{EVALUATING, Evaluator, Memo, Scope};
use crate::budget::{Work, meter, price};
use crate::syntax::{Form, Node};
use crate::value::Miss;
use crate::{Diagnostic, Expression, Span, Step, Type, Value, limits};

pub(crate) struct Run<'a> {
    pub evaluator: &'a Evaluator,
    expression: &'a Expression,
    scope: &'a dyn Scope,
    memo: &'a mut Memo,
    pub(super) locals: Vec<Value>,
    /// The first error since the innermost construct that can catch one.
    error: Option<Diagnostic>,
    /// How many nodes failed since then.
    pub(super) failures: u32,
    /// Nobody will read the message of an error here.
    quiet: bool,
    /// A message here could show part of a sensitive collection, whose elements are not marked
    /// themselves.
    secret: bool,
    /// An error that nothing catches.
    fatal: Option<Diagnostic>,
    depth: usize,
    templates: usize,
}

const HIDDEN: &str = "The reason is left out, since it could show a sensitive value.";

pub(super) fn anything() -> Value {
    Value::unknown(Type::Dynamic)
}

impl<'a> Run<'a> {
    pub(super) fn new(
        evaluator: &'a Evaluator,
        expression: &'a Expression,
        scope: &'a dyn Scope,
        memo: &'a mut Memo,
    ) -> Self {
        let (locals, error, fatal) = (Vec::new(), None, None);
        let (failures, quiet, secret, depth, templates) = (0, false, false, 0, 0);
        Run {
            evaluator,
            expression,
            scope,
            memo,
            locals,
            error,
            failures,
            quiet,
            secret,
            fatal,
            depth,
            templates,
        }
    }

    pub(super) fn finish(&mut self) -> Result<Value, Diagnostic> {
        let value = self.evaluate(self.expression.root());
        self.fatal
            .take()
            .or(self.error.take())
            .map_or(Ok(value), Err)
    }

    /// Evaluates a template that a function has read, within this run's limits.
    pub fn render(
        &mut self,
        template: &Expression,
        scope: &dyn Scope,
        span: Span,
    ) -> Result<Value, Diagnostic> {
        if self.templates >= limits::TEMPLATE_DEPTH {
            let detail = format!(
                "Templates render each other more than {} deep.",
                limits::TEMPLATE_DEPTH
            );
            return Ok(self.abort(Diagnostic::error("Template calls itself", detail).at(span)));
        }
        let mut memo = Memo::for_one_use(template);
        let mut inner = Run::new(self.evaluator, template, scope, &mut memo);
        (inner.depth, inner.templates) = (self.depth, self.templates + 1);
        let value = inner.evaluate(template.root());
        self.fatal = self.fatal.take().or(inner.fatal);
        inner.error.map_or(Ok(value), Err)
    }

    /// Notes an error, and gives the value of the node that failed.
    pub(super) fn fail(&mut self, span: Span, error: impl FnOnce() -> Diagnostic) -> Value {
        self.failures = self.failures.saturating_add(1);
        if self.error.is_none() && !self.quiet {
            let mut error = error().or_at(span);
            if self.secret {
                error.detail = HIDDEN.to_owned();
                error.hints.clear();
            }
            self.error = Some(error);
        }
        anything()
    }

    /// Hides the reasons for errors while `evaluate` runs, if `secret` is set.
    pub(super) fn discreetly<T>(
        &mut self,
        secret: bool,
        evaluate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.secret;
        self.secret |= secret;
        let result = evaluate(self);
        self.secret = outer;
        result
    }

    /// Ends the whole evaluation.
    pub fn abort(&mut self, error: Diagnostic) -> Value {
        self.fatal.get_or_insert(error);
        anything()
    }

    pub fn is_aborted(&self) -> bool {
        self.fatal.is_some()
    }

    /// Pays for work. Returns false once there has been too much, and the evaluation is aborted.
    pub fn spend(&mut self, work: Work, span: Span) -> bool {
        if meter::try_spend(work).is_err() && !self.is_aborted() {
            self.abort(EVALUATING.refusal().at(span));
        }
        !self.is_aborted()
    }

    /// Counts the work of going through a whole value.
    pub fn spend_on(&mut self, value: &Value, span: Span) -> bool {
        self.spend(price::TEXT_BYTE * value.size(), span)
    }

    /// Refuses text of that length if it is too long. Call it before building the text.
    pub fn allow_text(&mut self, bytes: usize, span: Span) -> bool {
        if bytes > limits::STRING_BYTES {
            let detail = format!(
                "The string would be longer than the limit of {} MB.",
                limits::STRING_BYTES >> 20
            );
            self.abort(Diagnostic::error("Value too large", detail).at(span));
        }
        !self.is_aborted()
    }

    /// Evaluates and catches errors. Gives the message of one only if `explain` is set and somebody
    /// may read it.
    pub(super) fn attempt(&mut self, node: &Node, explain: bool) -> Attempt {
        let quiet = self.quiet || !explain;
        self.isolated(quiet, |run| run.evaluate(node))
    }

    pub(super) fn isolated(
        &mut self,
        quiet: bool,
        evaluate: impl FnOnce(&mut Self) -> Value,
    ) -> Attempt {
        let outer = (self.error.take(), self.failures, self.quiet);
        (self.failures, self.quiet) = (0, quiet);
        let attempt = Attempt {
            value: evaluate(self),
            failed: self.failures > 0,
            error: self.error.take(),
        };
        (self.error, self.failures, self.quiet) = outer;
        attempt
    }

    /// Lets the error of an attempt count after all.
    pub(super) fn rethrow(&mut self, attempt: &mut Attempt) {
        self.failures = self.failures.saturating_add(attempt.failed.into());
        self.error = self.error.take().or(attempt.error.take());
    }

    pub(super) fn evaluate(&mut self, node: &Node) -> Value {
        if !self.spend(price::STEP, node.span) {
            return anything();
        }
        let (value, error): Evaluated = match self.memo.slot(node) {
            None => return self.compute_within_limits(node),
            Some(Some(remembered)) => remembered.clone(),
            Some(None) => {
                let Attempt { value, error, .. } =
                    self.isolated(false, |run| run.compute_within_limits(node));
                let aborted = self.is_aborted();
                if let Some(slot) = self.memo.slot(node).filter(|_| !aborted) {
                    *slot = Some((value.clone(), error.clone()));
                }
                (value, error)
            }
        };
        if let Some(error) = error {
            self.fail(node.span, || error);
        }
        value
    }

    fn compute_within_limits(&mut self, node: &Node) -> Value {
        if let Some(value) = node.literal() {
            return value.clone();
        }
        if self.depth >= limits::EVALUATION_DEPTH {
            let detail = format!(
                "Expressions are nested more than {} deep.",
                limits::EVALUATION_DEPTH
            );
            return self.abort(Diagnostic::error("Nested too deeply", detail).at(node.span));
        }
        self.depth += 1;
        let value = self.compute(node);
        self.depth -= 1;
        // What gave up for want of steps has left a wrong value or error.
        self.spend(Work::NONE, node.span);
        match value.check_limits() {
            Err(error) if !matches!(node.form, Form::Reference(_)) => {
                self.abort(error.at(node.span))
            }
            _ => value,
        }
    }

    fn compute(&mut self, node: &Node) -> Value {
        match &node.form {
            Form::Literal(value) | Form::BareKey(value) => value.clone(),
            Form::AmbiguousKey => self.ambiguous_key(node),
            Form::Reference(index) => self.reference(*index),
            Form::Local(slot) => self.locals[*slot].clone(),
            Form::Group => self.evaluate(&node.children[0]),
            Form::Tuple(_) => Value::tuple(
                node.children
                    .iter()
                    .map(|element| self.evaluate(element))
                    .collect(),
            ),
            Form::Object(_) => self.object(node),
            Form::Template => self.template(node),
            Form::Join => self.join(node),
            Form::Attribute(name) => {
                let container = self.evaluate(&node.children[0]);
                self.attribute(&container, name, node.span)
            }
            Form::Index => {
                let (container, key) = (
                    self.evaluate(&node.children[0]),
                    self.evaluate(&node.children[1]),
                );
                self.index(&container, &key, node.span)
            }
            Form::Splat | Form::For(_) => {
                let source = self.evaluate(&node.children[0]);
                self.discreetly(source.is_sensitive(), |run| match node.form {
                    Form::For(form) => run.for_expression(form, node, source),
                    _ => run.splat(node, source),
                })
            }
            Form::Negate | Form::Not => self.unary(node),
            Form::Binary(operator) => self.binary(*operator, node),
            Form::Conditional => self.conditional(node),
            Form::Call {
                name,
                function,
                expands,
            } => self.call(name, *function, *expands, node),
            Form::Convert(constraint) => self.convert_call(constraint, node),
        }
    }

    fn reference(&mut self, index: usize) -> Value {
        let reference = &self.expression.references()[index];
        let (value, taken) = match meter::uncounted(|| self.scope.lookup(index, reference)) {
            Ok(found) => found,
            Err(error) => return self.abort(error.or_at(reference.span)),
        };
        reference
            .steps
            .iter()
            .skip(taken)
            .fold(value, |container, step| match step {
                Step::Attribute(name) => self.attribute(&container, name, reference.span),
                Step::Index(key) => self.index(&container, key, reference.span),
            })
    }

    fn attribute(&mut self, container: &Value, name: &str, span: Span) -> Value {
        container
            .try_attribute(name)
            .unwrap_or_else(|miss: Miss| self.fail(span, || miss.of_attribute(container, name)))
    }

    fn index(&mut self, container: &Value, key: &Value, span: Span) -> Value {
        container
            .try_index(key)
            .unwrap_or_else(|miss| self.fail(span, || miss.of_index(container, key)))
    }
}

pub(super) struct Attempt {
    pub value: Value,
    pub failed: bool,
    pub error: Option<Diagnostic>,
}
