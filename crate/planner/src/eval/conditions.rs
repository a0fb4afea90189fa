//! Validations, preconditions, postconditions and assertions.

use planground_lang::{Diagnostic, Severity, Span, Type};

use super::{Phase, Place, Uses};
use crate::config::model::Condition;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checking {
    Precondition,
    Postcondition,
    Output,
    /// Reported where the value is given.
    Variable(Span),
    Assertion,
}

impl Place<'_> {
    /// Fails with the first condition that is known to be false, and notes the others.
    pub fn check(
        &self,
        conditions: &[Condition],
        checking: Checking,
        uses: &mut Uses,
    ) -> Result<(), Diagnostic> {
        let mut first = None;
        for condition in conditions {
            match self.failure(condition, checking, uses).unwrap_or_else(Some) {
                Some(error) if error.is_error() && first.is_none() => first = Some(error),
                Some(other) => self.walker.remarks.borrow_mut().add(other),
                None => {}
            }
        }
        first.map_or(Ok(()), Err)
    }

    fn failure(
        &self,
        condition: &Condition,
        checking: Checking,
        uses: &mut Uses,
    ) -> Result<Option<Diagnostic>, Diagnostic> {
        let span = condition.test.span();
        let invalid = |why: &str| {
            Diagnostic::error(
                "Invalid condition result",
                format!("A condition is true or false: {why}."),
            )
        };
        let result = self.evaluate_used(&condition.test, uses)?;
        // What the simulation made up says nothing about what a real provider would answer.
        if !result.is_known() || result.is_made_up() {
            return Ok(None);
        }
        let holds = result
            .convert(&Type::Bool)
            .map_err(|why| invalid(&why).at(span))?
            .as_bool();
        let is_variable = matches!(checking, Checking::Variable(_));
        if holds.ok_or_else(|| invalid("it is null").at(span))?
            || (self.walker.phase == Phase::Validate && !is_variable)
        {
            return Ok(None);
        }
        let message = self.evaluate(&condition.message)?;
        let detail = match message.convert(&Type::String).ok() {
            _ if message.contains_sensitive() => {
                "The message is sensitive, so it is not shown.".to_owned()
            }
            text => text
                .as_ref()
                .and_then(|text| text.as_str())
                .unwrap_or("The condition is false.")
                .trim()
                .to_owned(),
        };
        let error = |summary: &str| Diagnostic::error(summary, detail).at(span);
        let mut failure = match checking {
            Checking::Precondition => error("Resource precondition failed"),
            Checking::Postcondition => error("Resource postcondition failed"),
            Checking::Output => error("Module output value precondition failed"),
            Checking::Variable(given) => error("Invalid value for variable")
                .at(given)
                .related(span, "This is the rule."),
            Checking::Assertion => error("Check block assertion failed"),
        };
        if checking == Checking::Assertion || (self.walker.phase == Phase::Refresh && !is_variable)
        {
            failure.severity = Severity::Warning;
        }
        Ok(Some(failure))
    }
}
