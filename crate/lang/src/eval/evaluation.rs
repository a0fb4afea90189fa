//! The state of one evaluation of one expression: its errors, its limits and the walk over its
//! nodes.
//!
//! Evaluating a node returns a plain value, and an error is recorded on the side. That is because
//! the type of a conditional depends on the branch that is not taken, even if that branch fails. So
//! a node that fails still gives an unknown value, of as exact a type as possible.

use super::memo::Remembered;
use super::{EVALUATING, Evaluator, Memo, Resolved, Scope};
use crate::budget::{Work, meter, price};
use crate::syntax::{Form, Node};
use crate::{Diagnostic, Expression, Span, Step, Type, Value, limits};

pub(crate) struct Evaluation<'a> {
    pub evaluator: &'a Evaluator,
    expression: &'a Expression,
    scope: &'a dyn Scope,
    memo: &'a mut Memo,
    /// The values that the enclosing loops and splats have bound, outermost first.
    pub(super) locals: Vec<Value>,
    /// The first error since the innermost construct that can catch one.
    error: Option<Diagnostic>,
    /// How many nodes have failed since that construct.
    pub(super) failures: u32,
    messages: Messages,
    /// Whether a message could show part of a sensitive collection. The elements of one are not
    /// marked as sensitive themselves.
    hides_reasons: bool,
    /// An error that ends the evaluation, and that not even `try` catches.
    fatal: Option<Diagnostic>,
    /// How many nodes are being evaluated within each other, counted through templates.
    depth: usize,
    template_depth: usize,
}

/// Whether the message of an error could ever be shown. `try` and `can` fail often, and writing
/// messages would be most of their cost.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Messages {
    Needed,
    Discarded,
}

impl Messages {
    pub fn needed_if(condition: bool) -> Messages {
        if condition {
            Messages::Needed
        } else {
            Messages::Discarded
        }
    }
}

/// The result of evaluating something while catching its errors.
pub(super) struct Attempt {
    pub value: Value,
    pub failed: bool,
    /// The first error, unless messages were discarded.
    pub error: Option<Diagnostic>,
}

/// An unknown value that fits any type. It is what a node gives when it fails.
pub(super) fn untyped_unknown() -> Value {
    Value::unknown(Type::Dynamic)
}

impl<'a> Evaluation<'a> {
    pub(super) fn new(
        evaluator: &'a Evaluator,
        expression: &'a Expression,
        scope: &'a dyn Scope,
        memo: &'a mut Memo,
    ) -> Self {
        Evaluation {
            evaluator,
            expression,
            scope,
            memo,
            locals: Vec::new(),
            error: None,
            failures: 0,
            messages: Messages::Needed,
            hides_reasons: false,
            fatal: None,
            depth: 0,
            template_depth: 0,
        }
    }

    /// Evaluates the whole expression.
    pub(super) fn run(&mut self) -> Result<Value, Diagnostic> {
        let value = self.evaluate(self.expression.root());
        match self.fatal.take().or(self.error.take()) {
            Some(error) => Err(error),
            None => Ok(value),
        }
    }

    /// Evaluates a node, or takes its result from the memo.
    pub(super) fn evaluate(&mut self, node: &Node) -> Value {
        if !self.spend(price::STEP, node.span) {
            return untyped_unknown();
        }

        let Remembered { value, error } = match self.memo.slot(node) {
            None => return self.compute_within_limits(node),
            Some(Some(remembered)) => remembered.clone(),
            Some(None) => self.compute_and_remember(node),
        };
        if let Some(error) = error {
            self.fail(node.span, || error);
        }
        value
    }

    fn compute_and_remember(&mut self, node: &Node) -> Remembered {
        // A later use of the result may need the message, even if this one does not.
        let Attempt { value, error, .. } = self.catching_errors(Messages::Needed, |evaluation| {
            evaluation.compute_within_limits(node)
        });
        let result = Remembered { value, error };

        if !self.is_aborted()
            && let Some(slot) = self.memo.slot(node)
        {
            *slot = Some(result.clone());
        }
        result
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

        // Something may have stopped halfway because the work ran out, and left a wrong value or a
        // wrong error. Spending nothing aborts the evaluation in that case.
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
            Form::Tuple(_) => Value::tuple(self.evaluate_children(node)),
            Form::Object(_) => self.object(node),
            Form::Template => self.template(node),
            Form::Join => self.join(node),
            Form::Attribute(name) => {
                let container = self.evaluate(&node.children[0]);
                self.attribute(&container, name, node.span)
            }
            Form::Index => {
                let container = self.evaluate(&node.children[0]);
                let key = self.evaluate(&node.children[1]);
                self.index(&container, &key, node.span)
            }
            Form::Splat | Form::For(_) => {
                let source = self.evaluate(&node.children[0]);
                self.hiding_reasons(source.is_sensitive(), |evaluation| match node.form {
                    Form::For(form) => evaluation.for_expression(form, node, source),
                    _ => evaluation.splat(node, source),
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

    pub(super) fn evaluate_children(&mut self, node: &Node) -> Vec<Value> {
        node.children
            .iter()
            .map(|child| self.evaluate(child))
            .collect()
    }

    fn reference(&mut self, index: usize) -> Value {
        let reference = &self.expression.references()[index];

        // The scope may evaluate other expressions, which pay for themselves.
        let lookup = meter::uncounted(|| self.scope.lookup(index, reference));
        let Resolved {
            mut value,
            steps_taken,
        } = match lookup {
            Ok(resolved) => resolved,
            Err(error) => return self.abort(error.or_at(reference.span)),
        };

        for step in reference.steps.iter().skip(steps_taken) {
            value = match step {
                Step::Attribute(name) => self.attribute(&value, name, reference.span),
                Step::Index(key) => self.index(&value, key, reference.span),
            };
        }
        value
    }

    fn attribute(&mut self, container: &Value, name: &str, span: Span) -> Value {
        container
            .try_attribute(name)
            .unwrap_or_else(|error| self.fail(span, || error.explain_attribute(container, name)))
    }

    fn index(&mut self, container: &Value, key: &Value, span: Span) -> Value {
        container
            .try_index(key)
            .unwrap_or_else(|error| self.fail(span, || error.explain_index(container, key)))
    }

    /// Evaluates a template that a function has read, within the limits of this evaluation.
    pub fn render(
        &mut self,
        template: &Expression,
        scope: &dyn Scope,
        span: Span,
    ) -> Result<Value, Diagnostic> {
        if self.template_depth >= limits::TEMPLATE_DEPTH {
            let detail = format!(
                "Templates render each other more than {} deep.",
                limits::TEMPLATE_DEPTH
            );
            return Ok(self.abort(Diagnostic::error("Template calls itself", detail).at(span)));
        }

        let mut memo = Memo::for_one_use(template);
        let mut inner = Evaluation::new(self.evaluator, template, scope, &mut memo);
        inner.depth = self.depth;
        inner.template_depth = self.template_depth + 1;
        let value = inner.evaluate(template.root());

        self.fatal = self.fatal.take().or(inner.fatal);
        inner.error.map_or(Ok(value), Err)
    }
}

/// Recording and catching errors.
impl Evaluation<'_> {
    /// Records that a node failed, and returns the value that the node should give. The message is
    /// written only if it may be shown.
    pub(super) fn fail(&mut self, span: Span, error: impl FnOnce() -> Diagnostic) -> Value {
        self.failures = self.failures.saturating_add(1);

        if self.error.is_none() && self.messages == Messages::Needed {
            let mut error = error().or_at(span);
            if self.hides_reasons {
                error.detail =
                    "The reason is left out, since it could show a sensitive value.".into();
                error.hints.clear();
            }
            self.error = Some(error);
        }
        untyped_unknown()
    }

    /// Hides the reasons for errors while `evaluate` runs, if it works on something sensitive.
    pub(super) fn hiding_reasons<T>(
        &mut self,
        is_sensitive: bool,
        evaluate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.hides_reasons;
        self.hides_reasons |= is_sensitive;
        let result = evaluate(self);
        self.hides_reasons = outer;
        result
    }

    /// Evaluates a node and catches its errors. If messages are already being discarded, they stay
    /// so.
    pub(super) fn attempt(&mut self, node: &Node, messages: Messages) -> Attempt {
        let messages = match self.messages {
            Messages::Needed => messages,
            Messages::Discarded => Messages::Discarded,
        };
        self.catching_errors(messages, |evaluation| evaluation.evaluate(node))
    }

    pub(super) fn catching_errors(
        &mut self,
        messages: Messages,
        evaluate: impl FnOnce(&mut Self) -> Value,
    ) -> Attempt {
        let outer_error = self.error.take();
        let outer_failures = std::mem::take(&mut self.failures);
        let outer_messages = std::mem::replace(&mut self.messages, messages);

        let value = evaluate(self);

        self.messages = outer_messages;
        Attempt {
            value,
            failed: std::mem::replace(&mut self.failures, outer_failures) > 0,
            error: std::mem::replace(&mut self.error, outer_error),
        }
    }

    /// Makes the error that an attempt caught count after all.
    pub(super) fn rethrow(&mut self, attempt: &mut Attempt) {
        self.failures = self.failures.saturating_add(attempt.failed.into());
        self.error = self.error.take().or(attempt.error.take());
    }

    /// Ends the whole evaluation with an error that nothing catches.
    pub fn abort(&mut self, error: Diagnostic) -> Value {
        self.fatal.get_or_insert(error);
        untyped_unknown()
    }

    pub fn is_aborted(&self) -> bool {
        self.fatal.is_some()
    }
}

/// Limits. Each method returns false if the evaluation has been aborted, by itself or earlier.
impl Evaluation<'_> {
    pub fn spend(&mut self, work: Work, span: Span) -> bool {
        if meter::try_spend(work).is_err() && !self.is_aborted() {
            self.abort(EVALUATING.refusal().at(span));
        }
        !self.is_aborted()
    }

    /// Pays for going through a whole value.
    pub fn spend_on_size(&mut self, value: &Value, span: Span) -> bool {
        self.spend(price::TEXT_BYTE * value.size(), span)
    }

    /// Refuses a string that would be too long. Call it before building the string.
    pub fn check_text_length(&mut self, bytes: usize, span: Span) -> bool {
        if bytes > limits::STRING_BYTES {
            let detail = format!(
                "The string would be longer than the limit of {} MB.",
                limits::STRING_BYTES >> 20
            );
            self.abort(Diagnostic::error("Value too large", detail).at(span));
        }
        !self.is_aborted()
    }
}
