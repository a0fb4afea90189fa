//! Traces a changed or unknown value back to the instance that it comes from.

use std::rc::Rc;

use planground_lang::{Diagnostic, Origins, Value, quote};

use super::{Planner, resources::Instance};
use crate::{
    Action, Cause, ChangeId, Configuration,
    eval::{Origin, PlannedId, Uses},
    plan::{PlannedChange, PlannedChanges},
};

/// How many origins of an argument are searched for one that changes. Each of many instances may
/// use the same large set, so a full search would take quadratic time.
const SEARCHED_ORIGINS: usize = 32;

impl Planner<'_> {
    /// Says why one of an instance's arguments has changed or is unknown.
    pub(super) fn cause(
        &self,
        instance: &Instance<'_>,
        uses: &Uses,
        argument: &Rc<str>,
        value: Option<&Value>,
    ) -> Cause {
        let span = instance.block.body.span_of(argument);
        let unknown_value = value.filter(|value| !value.is_wholly_known());
        let cause = Cause {
            argument: Some(argument.clone()),
            span,
            unknown: unknown_value.is_some(),
            ..Cause::default()
        };

        // An unknown value knows the attribute that it comes from.
        if let Some(unknown) = unknown_value.and_then(Value::unknown_cause)
            && let Some(source) = Origin::from(unknown.instance).instance()
            && source < self.changes.next_idx()
        {
            return Cause {
                source: Some(ChangeId::provisional(source)),
                source_attribute: Some(unknown.attribute.clone()),
                lost_in: unknown.function.map(Into::into),
                ..cause
            };
        }

        let source = uses
            .iter()
            .filter(|used| span.is_some_and(|span| used.reason.is_written_in(span)))
            .find_map(|used| self.changing_origin(&used.origins));
        Cause {
            source: source.map(ChangeId::provisional),
            ..cause
        }
    }

    fn changing_origin(&self, origins: &Origins) -> Option<PlannedId> {
        let mut unvisited = vec![origins];
        for _ in 0..SEARCHED_ORIGINS {
            match unvisited.pop()? {
                Origins::None => {}
                Origins::One(origin) => {
                    if let Some(id) = Origin::from(*origin).instance()
                        && self.changes.get(id)?.change.action != Action::NoOp
                    {
                        return Some(id);
                    }
                }
                Origins::Union(parts) => {
                    unvisited.extend(parts.iter().take(SEARCHED_ORIGINS).rev())
                }
            }
        }
        None
    }
}

/// Completes the error for a value that had to be known while planning, but is unknown or made up.
/// It names the attribute that the value comes from, and says what to do.
pub(super) fn explain_undecided(
    mut error: Diagnostic,
    value: &Value,
    configuration: &Configuration,
    changes: &PlannedChanges,
) -> Diagnostic {
    let is_made_up = value.is_wholly_known();
    let cause = if is_made_up {
        value.made_up_cause()
    } else {
        value.unknown_cause()
    };
    let source = cause
        .as_ref()
        .and_then(|cause| changes.get(Origin::from(cause.instance).instance()?));
    let (Some(cause), Some(PlannedChange { change, detail })) = (cause, source) else {
        return error.hint("Derive it from variables and locals, which are known while planning.");
    };

    let (address, attribute) = (&change.address, &cause.attribute);
    if let Some(block) = detail
        .declaration
        .and_then(|id| configuration.resource_block(id))
    {
        error = error.related(block.header, format!("{attribute} comes from here."));
    }

    if is_made_up {
        error.detail += &format!(" It comes from {address}.{attribute}.");
        let selector = quote(&address.without_keys().to_string());
        let block =
            format!("simulate {selector} {{\n  values = {{ {attribute} = [\"a\", \"b\"] }}\n}}");
        return error.hint(format!("Say what it is in scenario.hcl:\n{block}"));
    }

    let event = match change.action {
        Action::Read => "read during the apply",
        Action::Update => "updated",
        _ => "created",
    };
    error.detail += &format!(
        " It depends on {address}.{attribute}, which is unknown until {address} is {event}."
    );
    if let Some(function) = cause.function {
        error.detail += &format!(" {function}() makes its whole result unknown if any part is.");
    }
    error
        .hint(
            "Derive the number or the keys from variables and locals. The values of a for_each \
             map may be unknown.",
        )
        .hint(format!("Or apply that first, with -target={address}."))
}
