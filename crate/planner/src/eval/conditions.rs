//! Checks validations, preconditions, postconditions and assertions.

use planground_lang::{Diagnostic, Severity, Span, Type};

use super::{Context, Phase, Uses};
use crate::config::contents::Condition;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ConditionKind {
    Precondition,
    Postcondition,
    OutputPrecondition,
    /// A failure is reported where the variable's value is given.
    VariableValidation {
        given_at: Span,
    },
    Assertion,
}

impl Context<'_> {
    /// Fails with the first condition that is known to be false. Further failures, and those that
    /// are only warnings, go to the walker.
    pub fn check(
        &self,
        conditions: &[Condition],
        kind: ConditionKind,
        uses: &mut Uses,
    ) -> Result<(), Diagnostic> {
        let mut result = Ok(());
        for condition in conditions {
            match self.check_one(condition, kind, uses) {
                Ok(()) => {}
                Err(error) if error.is_error() && result.is_ok() => result = Err(error),
                Err(other) => self.walker.other_problems.borrow_mut().add(other),
            }
        }
        result
    }

    fn check_one(
        &self,
        condition: &Condition,
        kind: ConditionKind,
        uses: &mut Uses,
    ) -> Result<(), Diagnostic> {
        let phase = self.walker.phase;
        let is_validation = matches!(kind, ConditionKind::VariableValidation { .. });

        // Only a variable's validations can fail before the plan.
        if !self.is_false(condition, uses)? || (phase == Phase::Validate && !is_validation) {
            return Ok(());
        }

        let summary = match kind {
            ConditionKind::Precondition => "Resource precondition failed",
            ConditionKind::Postcondition => "Resource postcondition failed",
            ConditionKind::OutputPrecondition => "Module output value precondition failed",
            ConditionKind::VariableValidation { .. } => "Invalid value for variable",
            ConditionKind::Assertion => "Check block assertion failed",
        };
        let span = condition.test.span();
        let mut failure = Diagnostic::error(summary, self.error_message(condition)?).at(span);
        if let ConditionKind::VariableValidation { given_at } = kind {
            failure = failure.at(given_at).related(span, "This is the rule.");
        }
        if kind == ConditionKind::Assertion || (phase == Phase::Refresh && !is_validation) {
            failure.severity = Severity::Warning;
        }
        Err(failure)
    }

    /// Whether the condition is known to be false. A made-up value says nothing about what a real
    /// provider would answer, so it passes.
    fn is_false(&self, condition: &Condition, uses: &mut Uses) -> Result<bool, Diagnostic> {
        let result = self.evaluate_and_record(&condition.test, uses)?;
        if !result.is_known() || result.is_made_up() {
            return Ok(false);
        }

        let invalid = |why: &str| {
            let detail = format!("A condition must be true or false: {why}.");
            Diagnostic::error("Invalid condition result", detail).at(condition.test.span())
        };
        let result = result.convert(&Type::Bool).map_err(|why| invalid(&why))?;
        let holds = result.as_bool().ok_or_else(|| invalid("it is null"))?;
        Ok(!holds)
    }

    fn error_message(&self, condition: &Condition) -> Result<String, Diagnostic> {
        let message = self.evaluate(&condition.message)?;
        if message.contains_sensitive() {
            return Ok("The message is sensitive, so it is not shown.".to_owned());
        }

        let converted = message.convert(&Type::String).ok();
        let text = converted.as_ref().and_then(|text| text.as_str());
        Ok(text.unwrap_or("The condition is false.").trim().to_owned())
    }
}
