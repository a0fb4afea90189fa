//! Decides whether the change of one argument updates or replaces its object.

use planground_lang::Value;

use super::sameness::{Sameness, missing_from};
use crate::{Effect, Field};

/// The change of one argument, at any depth.
pub(super) struct Edit<'a> {
    pub field: &'a Field,
    pub old: &'a Value,
    /// This is the default, or null, if the argument is left out.
    pub new: &'a Value,
    pub is_left_out: bool,
    /// The whole stored object, and all its new arguments.
    pub stored: &'a Value,
    pub arguments: &'a Value,
}

impl Edit<'_> {
    /// The effect that the most specific fact gives, or `None` if nothing is known of the argument.
    pub fn effect(&self, sameness: Sameness) -> Option<Effect> {
        let Edit { old, new, .. } = *self;
        let facts = &self.field.facts;
        if let Some(effect) = self.effect_by_rule() {
            return Some(effect);
        }
        if facts
            .replaces_when
            .iter()
            .any(|name| is_true(self.arguments, name))
        {
            return Some(Effect::Replace);
        }
        if !new.is_wholly_known() {
            let set = facts
                .set
                .filter(|effect| sameness.is_unset(old) && *effect != Effect::None);
            return set.or(facts.unknown).or(facts.change);
        }

        let has_default = facts.default.is_some();
        let is_unset = self.is_left_out || (!has_default && new.as_str() == Some(""));
        let of_presence = match (sameness.is_unset(old), is_unset) {
            (_, true) => facts.unset,
            (true, false) if !has_default => facts.set,
            _ => None,
        };

        let loosely = Sameness {
            is_legacy: true,
            is_real: false,
        };
        let transition = facts.except.iter().find(|transition| {
            loosely.holds(self.field, &transition.from, old)
                && loosely.holds(self.field, &transition.to, new)
        });

        let decreases = old
            .as_f64()
            .zip(new.as_f64())
            .is_some_and(|(old, new)| new < old);
        let grows = || {
            let both = old.elements().zip(new.elements());
            both.is_some_and(|(old, new)| missing_from(new, old).is_empty())
        };

        of_presence
            .or(transition.map(|transition| transition.effect))
            .or(facts.decrease.filter(|_| decreases))
            .or(facts.grow.filter(|_| grows()))
            .or(facts.change)
    }

    pub fn effect_by_rule(&self) -> Option<Effect> {
        let formula = self.field.facts.written.as_ref()?.effect.as_ref()?;
        let names = [
            ("old", self.old),
            ("new", self.new),
            ("stored", self.stored),
            ("self", self.arguments),
        ];
        Effect::named(&formula.evaluate(&names)?)
    }
}

pub(super) fn is_true(arguments: &Value, name: &str) -> bool {
    arguments.get(name).and_then(Value::as_bool) == Some(true)
}
