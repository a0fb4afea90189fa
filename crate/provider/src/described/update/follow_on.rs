//! The computed attributes that change because arguments do.

use planground_lang::{Rest, Value};

use super::{Comparison, merge_of};
use crate::{
    Attributes, Block, Creation, PathStep,
    described::{create::merged, effect::is_true, sameness::Sameness},
};

impl Comparison<'_> {
    /// Updates the attributes that hold the provider's default tags together with the object's own.
    pub(super) fn update_merged(&mut self, schema: &Block, entries: &mut Attributes) {
        for field in schema.filled_fields() {
            let Some(merge) = merge_of(field) else {
                continue;
            };
            let Some((_, old)) = entries.iter_mut().find(|(name, _)| *name == field.name) else {
                continue;
            };

            let new = merged(merge, self.arguments, self.provider);
            let all = old.entries().unwrap_or_default().iter();
            let own = all.filter(|(key, _)| Some(key) != merge.ignored_key.as_ref());
            let sameness = Sameness {
                is_legacy: true,
                ..self.sameness
            };
            if sameness.holds(field, &Value::object(own.cloned()), &new) {
                continue;
            }

            // If the object's own tags have changed, that is the cause, and this only follows.
            let mut changed = self.changes.iter().map(|change| &change.part.argument);
            if !changed.any(|argument| *argument == merge.argument) {
                // The older SDK does not notice that the last default tag is gone.
                if self.sameness.is_legacy && merge.ignored_key.is_none() && sameness.is_unset(&new)
                {
                    continue;
                }

                let own_effect = schema
                    .field(&merge.argument)
                    .and_then(|own| own.facts.change);
                self.path.push(PathStep::Name(field.name.clone()));
                self.note(own_effect, &new, false);
                self.path.pop();
            }
            *old = new;
        }
    }

    /// Makes the attributes that this update changes unknown or, once it is applied, new.
    pub(super) fn recompute(
        &self,
        schema: &Block,
        entries: &mut Attributes,
        rest: &Rest,
        applied: Option<Creation>,
    ) {
        let seen_by_provider = self
            .changes
            .iter()
            .filter(|change| !change.is_only_of_marks);
        let is_changed = |names: &Option<Vec<String>>| {
            seen_by_provider.clone().any(|change| {
                let argument = &change.part.argument;
                let own = schema
                    .field(argument)
                    .and_then(merge_of)
                    .map(|merge| &merge.argument);
                let argument = own.unwrap_or(argument);
                names
                    .as_ref()
                    .is_none_or(|names| names.iter().any(|name| **name == **argument))
            })
        };

        for field in schema.fields() {
            let is_triggered = field.facts.unknown_after.iter().any(|trigger| {
                is_changed(&trigger.changes)
                    && trigger
                        .when
                        .as_ref()
                        .is_none_or(|name| is_true(self.arguments, name))
            });
            if !is_triggered || self.arguments.get(&field.name).is_some() {
                continue;
            }

            let position = entries.iter().position(|(name, _)| *name == field.name);
            let old = position.map(|position| entries.remove(position).1);
            let stand_in = Rest {
                seed: applied.map(|creation| creation.seed),
                ..rest.clone()
            };
            let has_format = field.facts.format().is_some();

            let value = match old.filter(|_| applied.is_some()) {
                // A number that an update changes is a version.
                Some(old) if old.as_i64().is_some() => {
                    Value::int(old.as_i64().unwrap_or(0).saturating_add(1)).inherit(&old)
                }
                // Many providers make an id unknown only because they do not say that it stays.
                Some(old) if has_format || &*field.name == "id" => old,
                _ => {
                    let stand_in = stand_in.attribute(&field.name);
                    field.mark(stand_in.convert(field.ty()).unwrap_or(stand_in))
                }
            };
            entries.push((field.name.clone(), value));
        }
    }
}
