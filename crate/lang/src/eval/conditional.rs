//! Evaluates `condition ? a : b`, and the conditions of `for` expressions.

use super::evaluation::{Evaluation, Messages};
use crate::syntax::Node;
use crate::types::unify;
use crate::value::{Flags, Notes};
use crate::{Diagnostic, Type, Value};

/// Terraform's summaries for a condition that is neither true nor false.
pub(super) struct ConditionErrors {
    pub null: &'static str,
    pub wrong_type: &'static str,
}

const CONDITIONAL_ERRORS: ConditionErrors = ConditionErrors {
    null: "Null condition",
    wrong_type: "Incorrect condition type",
};

impl Evaluation<'_> {
    pub(super) fn conditional(&mut self, node: &Node) -> Value {
        let mut condition = self.evaluate(&node.children[0]);
        if condition.is_known() {
            condition = self.convert_condition(condition, &node.children[0], &CONDITIONAL_ERRORS);
        }

        // Both branches are evaluated, because the type of the result depends on both.
        let mut choice = condition.as_bool();
        let mut if_true =
            self.attempt(&node.children[1], Messages::needed_if(choice == Some(true)));
        let mut if_false = self.attempt(
            &node.children[2],
            Messages::needed_if(choice == Some(false)),
        );

        // A condition that rests on a made-up value is only a guess. If exactly one branch fails,
        // the real value most likely chooses the other.
        let is_guess = condition.has(Flags::MADE_UP | Flags::ASSUMED);
        if choice.is_some() && is_guess && if_true.failed != if_false.failed {
            choice = Some(if_false.failed);
        }
        match choice {
            Some(true) => self.rethrow(&mut if_true),
            Some(false) => self.rethrow(&mut if_false),
            None => {}
        }

        let branches = Branches {
            if_true: if_true.value,
            if_false: if_false.value,
        };
        let Some(ty) = branches.result_type() else {
            return self.fail(node.span, || branches.inconsistent_types());
        };
        let result = match choice {
            Some(choice) => branches
                .chosen(choice, &ty)
                .unwrap_or_else(|| self.fail(node.span, || branches.inconsistent_types())),
            None => branches.either(&condition, ty),
        };
        result.inherit(&condition).with_notes(&branches.secrecy())
    }

    /// Converts a condition to a bool. The result is unknown if the condition is, or if it fails.
    pub(super) fn convert_condition(
        &mut self,
        value: Value,
        node: &Node,
        errors: &ConditionErrors,
    ) -> Value {
        match value.convert(&Type::Bool) {
            Ok(condition) if !condition.is_null() => condition,
            _ => self.fail(node.span, || {
                let summary = if value.is_null() {
                    errors.null
                } else {
                    errors.wrong_type
                };
                let found = value.describe_briefly();
                Diagnostic::error(
                    summary,
                    format!("A condition must be true or false, not {found}."),
                )
            }),
        }
    }
}

/// The values of the two branches of a conditional.
struct Branches {
    if_true: Value,
    if_false: Value,
}

impl Branches {
    fn result_type(&self) -> Option<Type> {
        match (self.if_true.ty(), self.if_false.ty()) {
            (Type::Dynamic, other) if self.if_true.is_null() => Some(other),
            (other, Type::Dynamic) if self.if_false.is_null() => Some(other),
            (Type::Dynamic, _) | (_, Type::Dynamic) => Some(Type::Dynamic),
            (a, b) if a == b => Some(a),
            (a, b) => unify([&a, &b]).or(self.lack_schema().then_some(Type::Dynamic)),
        }
    }

    /// Whether a provider's schema would have given part of a branch its type. The types might then
    /// have agreed, so a mismatch is not an error.
    fn lack_schema(&self) -> bool {
        self.if_true.has(Flags::UNTYPED) || self.if_false.has(Flags::UNTYPED)
    }

    /// The result for a known condition, or `None` if it does not convert to the result's type.
    fn chosen(&self, choice: bool, ty: &Type) -> Option<Value> {
        let chosen = if choice {
            &self.if_true
        } else {
            &self.if_false
        };
        match chosen.convert_if_needed(ty) {
            Ok(converted) => Some(converted),
            Err(_) => self.lack_schema().then(|| chosen.clone()),
        }
    }

    /// The result for an unknown condition. It keeps whatever is known of both branches.
    fn either(&self, condition: &Value, ty: Type) -> Value {
        let Branches { if_true, if_false } = self;
        if if_true.is_null() && if_false.is_null() {
            return Value::null_of(ty);
        }

        let has_bounds =
            if_true.ty() == if_false.ty() && (ty == Type::Number || ty.element().is_some());
        let mut unknown = Value::unknown_from(ty, [condition, if_true, if_false]);
        if if_true.is_never_null() && if_false.is_never_null() {
            unknown = unknown.not_null();
        }
        if has_bounds {
            unknown = unknown.bounded(if_true.bounds().or(if_false.bounds()));
        }
        unknown
    }

    /// As in Terraform, the result is sensitive if either branch is.
    fn secrecy(&self) -> Notes {
        let mut secrecy = self.if_true.notes.only(Flags::SECRECY);
        secrecy.add(&self.if_false.notes.only(Flags::SECRECY));
        secrecy
    }

    fn inconsistent_types(&self) -> Diagnostic {
        const LARGEST_TYPE_SHOWN: u64 = 300;
        let describe = |value: &Value| match value.ty() {
            ty if ty.extent().size <= LARGEST_TYPE_SHOWN && !value.is_sensitive() => ty.to_string(),
            ty => ty.describe(),
        };

        let detail = format!(
            "Both results must fit one type, but they are {} and {}.",
            describe(&self.if_true),
            describe(&self.if_false)
        );
        Diagnostic::error("Inconsistent conditional result types", detail)
            .hint("Give both the same shape, or use null for the one that means nothing.")
    }
}
