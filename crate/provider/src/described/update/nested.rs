//! Compares the nested blocks of one type with the stored ones.

use planground_lang::{Rest, Value};

use super::{Comparison, OldObject};
use crate::{
    Block, Effect, Field, Nested, Nesting, PathStep,
    described::{
        create::{in_form_of, new_nested_object},
        sets::{self, Counterpart},
    },
    is_equivalent,
    schema::objects_in,
};

impl Comparison<'_> {
    /// Gives the blocks as they are after the update.
    pub(super) fn nested(
        &mut self,
        field: &Field,
        nested: &Nested,
        object: OldObject<'_>,
        stored: Option<&Value>,
        new: Option<&Value>,
        rest: &Rest,
    ) -> Option<Value> {
        let null = Value::null();
        let facts = &field.facts;
        let old_objects = objects_in(stored.unwrap_or(&null));
        let configured = new.unwrap_or(&null);
        let new_objects = objects_in(configured);

        let is_unprobed_in_real = facts.set.is_none() && self.sameness.is_real;
        let is_kept_if_left_out = match facts.unset {
            Some(effect) => effect == Effect::None,
            None => field.is_computed || is_unprobed_in_real,
        };
        let is_made_up = configured.is_made_up() && new_objects.is_empty();
        let is_still_made_up = is_made_up
            && (self.sameness.is_real || stored.is_some_and(|old| is_equivalent(old, configured)));
        if (new.is_none() && is_kept_if_left_out) || is_still_made_up {
            return stored.map(|stored| self.opened(&field.name, nested, stored, rest));
        }

        if is_made_up || !configured.is_known() || new_objects.iter().any(|it| !it.is_known()) {
            let effects = [facts.change, facts.set].into_iter().flatten();
            self.note(
                effects.max().map(|effect| effect.max(Effect::Update)),
                configured,
                false,
            );
            return new.cloned();
        }

        let is_unseen = field.is_computed
            && stored.is_none()
            && !self.sameness.is_real
            && !matches!(object, OldObject::Absent);
        let first_change = self.changes.len();
        let (objects, has_additions) = self.nested_objects(
            &field.name,
            nested,
            old_objects,
            new_objects,
            is_unseen,
            rest,
        );

        let by_count = match (old_objects.len(), objects.len()) {
            (before, after) if before == after && !has_additions => Some(Effect::None),
            _ if is_unseen && facts.change.is_none() => Some(Effect::None),
            (0, _) => facts.set.or(facts.change),
            // A block with no effect of its own leaves the question to its arguments.
            (_, 0) if new.is_none() => facts.unset.or(facts.set.map(|_| Effect::None)),
            (_, 0) => facts
                .unset
                .filter(|effect| *effect != Effect::None)
                .or(facts.set),
            _ => facts.change.or(facts.set),
        };
        if by_count != Some(Effect::None) {
            self.note(by_count, configured, is_unseen);
        }

        let old = stored.unwrap_or(&null);
        if self.changes.len() > first_change
            && let Some(effect) = self
                .edit(field, old, configured, new.is_none())
                .effect_by_rule()
        {
            self.changes.truncate(first_change);
            if effect != Effect::None {
                self.note(Some(effect), configured, is_unseen);
            }
        }

        match (stored, new) {
            (Some(stored), _)
                if self.changes.len() == first_change && old_objects.len() != objects.len() =>
            {
                Some(self.opened(&field.name, nested, stored, rest))
            }
            (_, Some(new)) => Some(in_form_of(new, objects)),
            (Some(stored), None) if old_objects.is_empty() => Some(stored.clone()),
            (_, None) => None,
        }
    }

    /// Compares the blocks of one type. It gives them as they are after the update, and tells
    /// whether any is new.
    fn nested_objects(
        &mut self,
        name: &str,
        nested: &Nested,
        old: &[Value],
        new: &[Value],
        is_unseen: bool,
        rest: &Rest,
    ) -> (Vec<Value>, bool) {
        let schema = &nested.block;
        let counterparts = match nested.nesting {
            Nesting::Set => sets::pair(schema, old, new, &mut |old, new| {
                if self.trials_left == 0 {
                    return 0;
                }
                self.trials_left -= 1;

                let first = self.changes.len();
                self.entries(schema, OldObject::Stored(old), new, rest);
                self.changes.drain(first..).count()
            }),
            _ => (0..new.len())
                .map(|index| {
                    if index < old.len() {
                        Counterpart::Stored(index)
                    } else {
                        Counterpart::None
                    }
                })
                .collect(),
        };

        let mut is_paired = vec![false; old.len()];
        let mut objects = Vec::with_capacity(new.len());
        for (index, (configured, counterpart)) in new.iter().zip(&counterparts).enumerate() {
            let first_change = self.changes.len();
            self.path.push(PathStep::Index(index));
            match *counterpart {
                Counterpart::Duplicate => {}
                Counterpart::Stored(position) => {
                    is_paired[position] = true;
                    let rest = rest.of_nested(name, position as u64);
                    let stored = OldObject::Stored(&old[position]);
                    let entries = self.entries(schema, stored, configured, &rest);
                    let object = Value::open_object(entries, self.rest_of(rest, schema));
                    objects.push((position, object.inherit(configured)));

                    if nested.nesting == Nesting::Set && self.sameness.is_legacy {
                        self.replace_for_siblings(schema, configured, first_change);
                    }
                }
                Counterpart::None => {
                    let old_object = if is_unseen {
                        OldObject::Unseen
                    } else {
                        OldObject::Absent
                    };
                    self.entries(schema, old_object, configured, rest);

                    let mut rest = rest.of_nested(name, index as u64);
                    rest.seed = rest.seed.filter(|_| self.is_applied || is_unseen);
                    objects.push((
                        old.len() + index,
                        new_nested_object(schema, configured, rest),
                    ));
                }
            }
            self.path.pop();
        }

        let nothing = Value::object([]);
        for position in (0..old.len()).filter(|position| !is_paired[*position]) {
            self.path.push(PathStep::Index(position));
            self.entries(schema, OldObject::Stored(&old[position]), &nothing, rest);
            self.path.pop();
        }

        // A set keeps its stored order, so that a printed plan shows only what has changed.
        objects.sort_by_key(|(position, _)| *position);
        let objects = objects.into_iter().map(|(_, object)| object);
        (objects.collect(), counterparts.contains(&Counterpart::None))
    }

    /// To the older SDK, a changed block of a set is another block. So any argument in it that
    /// cannot be updated replaces the object, even if that argument is the same.
    fn replace_for_siblings(&mut self, schema: &Block, configured: &Value, first_change: usize) {
        let replacing = || {
            schema
                .arguments()
                .filter(|field| field.facts.always_replaces())
        };

        // Where a required argument is such a one, the probed effects already include this.
        let is_included = replacing().any(|field| field.is_required);
        let is_set = |field: &Field| configured.get(&field.name).is_some();
        if !is_included && replacing().any(is_set) {
            for change in &mut self.changes[first_change..] {
                change.part.replaces = Some(!change.is_only_of_marks);
            }
        }
    }

    /// Stored blocks, as open objects.
    fn opened(&self, name: &str, nested: &Nested, stored: &Value, rest: &Rest) -> Value {
        if self.sameness.is_real || objects_in(stored).is_empty() {
            return stored.clone();
        }

        let objects = (0..).zip(objects_in(stored)).map(|(position, object)| {
            let entries = object.entries().unwrap_or_default().iter().cloned();
            let rest = self.rest_of(rest.of_nested(name, position), &nested.block);
            Value::open_object(entries, rest).inherit(object)
        });
        in_form_of(stored, objects.collect())
    }
}
