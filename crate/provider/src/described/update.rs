//! Compares an object's arguments with what is stored, field by field, and builds the object that
//! an update would leave. Whatever has not changed keeps its stored value.

use std::{cell::LazyCell, rc::Rc};

use planground_lang::{Rest, Value};

use super::{
    DescribedType,
    create::{in_form_of, merged, new_nested_object},
    effect::{Edit, is_true},
    sameness::Sameness,
    sets::{self, Counterpart},
    shaped,
};
use crate::{
    Attributes, Block, ChangedPart, Creation, Effect, Field, Nested, Nesting, PathStep, Request,
    Stored, Update, Writer, facts::Merge, is_equivalent, schema::objects_in,
};

/// How often the blocks of one object's sets are compared on trial, to find which belong together.
/// Sets within sets multiply that work. Beyond it, blocks are paired by their fingerprints alone.
const MAX_TRIAL_COMPARISONS: usize = 5000;

pub(super) fn update(
    described: &DescribedType,
    stored: Stored<'_>,
    request: &Request<'_>,
    applied: Option<Creation>,
) -> Update {
    let schema = &described.schema;
    let mut comparison = Comparison {
        sameness: Sameness {
            is_legacy: described.is_legacy,
            is_real: stored.writer == Writer::RealProvider,
        },
        stored,
        arguments: request.arguments,
        provider: &LazyCell::new(request.provider_arguments),
        is_applied: applied.is_some(),
        path: Vec::new(),
        changes: Vec::new(),
        trials_left: MAX_TRIAL_COMPARISONS,
    };

    let rest = Rest::made_up(request.instance, stored.seed);
    let old = OldObject::Stored(stored.attributes);
    let mut entries = comparison.entries(schema, old, request.arguments, &rest);
    comparison.update_merged(schema, &mut entries);
    restore_made_up(&mut entries, request.arguments, &rest);
    if !comparison.changes.is_empty() {
        comparison.recompute(schema, &mut entries, &rest, applied);
    }

    let object = Value::open_object(entries, comparison.rest_of(rest, schema));
    let mut parts: Vec<ChangedPart> = comparison.changes.into_iter().map(|it| it.part).collect();
    parts.sort_by(|a, b| a.argument.cmp(&b.argument));
    Update { object, parts }
}

struct Comparison<'a> {
    sameness: Sameness,
    stored: Stored<'a>,
    arguments: &'a Value,
    provider: &'a LazyCell<Value, &'a dyn Fn() -> Value>,
    is_applied: bool,
    /// The way to the field that is being compared.
    path: Vec<PathStep>,
    changes: Vec<Change>,
    trials_left: usize,
}

struct Change {
    part: ChangedPart,
    /// Terraform plans an update when a value becomes sensitive, but the provider sees no change.
    is_only_of_marks: bool,
}

/// What a configured block is compared with.
#[derive(Clone, Copy)]
enum OldObject<'a> {
    Stored(&'a Value),
    /// The block is added.
    Absent,
    /// The cloud fills in such a block, and the simulation does not know with what.
    Unseen,
}

impl<'a> OldObject<'a> {
    fn get(self, name: &str) -> Option<&'a Value> {
        match self {
            OldObject::Stored(object) => object.get(name),
            OldObject::Absent | OldObject::Unseen => None,
        }
    }
}

impl Comparison<'_> {
    fn rest_of(&self, rest: Rest, schema: &Rc<Block>) -> Rest {
        match self.stored.writer {
            Writer::SimulationWithoutSchema => rest,
            _ => shaped(rest, schema),
        }
    }

    /// Notes a change of the field at the current path.
    fn note(&mut self, effect: Option<Effect>, new: &Value, is_assumed: bool) {
        let [PathStep::Name(argument), path @ ..] = &self.path[..] else {
            return;
        };
        let part = ChangedPart {
            argument: argument.clone(),
            path: path.to_vec(),
            is_unknown: !new.is_known(),
            replaces: effect.map(|effect| effect == Effect::Replace),
            is_assumed,
        };
        self.changes.push(Change {
            part,
            is_only_of_marks: false,
        });
    }

    /// Compares one object, and gives its entries after the update.
    fn entries(
        &mut self,
        schema: &Block,
        old: OldObject<'_>,
        new: &Value,
        rest: &Rest,
    ) -> Attributes {
        let stored = match old {
            OldObject::Stored(object) => object.entries().unwrap_or_default(),
            _ => &[],
        };
        let added = new.entries().unwrap_or_default().iter();
        let added = added.filter(|(name, _)| old.get(name).is_none());

        let mut entries = Vec::with_capacity(stored.len());
        for (name, _) in stored.iter().chain(added) {
            let configured = new.get(name).filter(|value| !value.is_null());
            self.path.push(PathStep::Name(name.clone()));
            let value = match schema.field(name) {
                None => self.undeclared(old.get(name), configured),
                Some(field) => match field.nested() {
                    _ if is_left_to_provider(field, &self.path) => old.get(name).cloned(),
                    Some(nested) => self.nested(field, nested, old, configured, rest),
                    None => self.attribute(field, old, configured),
                },
            };
            self.path.pop();
            entries.extend(value.map(|value| (name.clone(), value)));
        }
        entries
    }

    /// An argument that the schema lacks, perhaps because it is from another version.
    fn undeclared(&mut self, old: Option<&Value>, new: Option<&Value>) -> Option<Value> {
        let has_changed = match (old, new) {
            (_, None) => false,
            (None, Some(_)) => !self.sameness.is_real,
            (Some(old), Some(new)) if self.sameness.is_real => {
                old.ty().is_primitive() && !new.contains_made_up() && !is_equivalent(old, new)
            }
            (Some(old), Some(new)) => !is_equivalent(old, new),
        };

        match new.filter(|new| has_changed || !new.is_wholly_known()) {
            Some(new) => {
                self.note(None, new, false);
                Some(new.clone())
            }
            None => old.or(new).cloned(),
        }
    }

    fn attribute(
        &mut self,
        field: &Field,
        object: OldObject<'_>,
        new: Option<&Value>,
    ) -> Option<Value> {
        let Sameness { is_legacy, is_real } = self.sameness;
        let facts = &field.facts;
        let stored = object.get(&field.name);
        let null = Value::null();

        // The older SDK lets the provider choose a computed value that is configured as "".
        let new = new.filter(|new| !(is_legacy && field.is_computed && new.as_str() == Some("")));
        let inherited = facts
            .inherits
            .as_ref()
            .and_then(|name| self.provider.get(name));
        let default = facts.default.as_ref().or(inherited);

        let is_kept_if_left_out = match facts.unset {
            Some(effect) => {
                effect == Effect::None || (facts.inherits.is_some() && default.is_none())
            }
            None if facts.change.is_none() && is_real => true,
            None => field.is_computed && default.is_none(),
        };
        if new.is_none() && is_kept_if_left_out {
            return stored.cloned();
        }

        // The state may come from a version of the provider that lacked the argument.
        let is_in_stored_object = matches!(object, OldObject::Stored(_));
        if is_real
            && is_in_stored_object
            && stored.is_none()
            && new.is_none_or(Value::is_wholly_known)
        {
            return new.cloned();
        }

        let wanted = new.or(default).unwrap_or(&null);
        let chosen = facts
            .written
            .as_ref()
            .and_then(|written| written.chosen.as_ref());
        let stored_or_default = match stored.filter(|value| !value.is_null()) {
            None if is_real && is_in_stored_object && new.is_some() => None,
            None => default.or(chosen),
            value => value,
        };
        let is_unseen = stored_or_default.is_none()
            && field.is_computed
            && !is_real
            && !matches!(object, OldObject::Absent);
        let old = stored_or_default.unwrap_or(&null);

        let sameness = Sameness {
            is_real: is_real && is_in_stored_object,
            is_legacy,
        };
        let effect = if !is_unseen && sameness.holds(field, old, wanted) {
            Some(Effect::None)
        } else {
            self.edit(field, old, wanted, new.is_none())
                .effect(Sameness {
                    is_legacy: is_legacy && !is_unseen,
                    is_real,
                })
        };
        if effect == Some(Effect::None) {
            return self.unchanged(stored, new);
        }

        self.note(effect, wanted, is_unseen && wanted.is_wholly_known());
        Some(field.mark(wanted.clone())).filter(|value| !value.is_null() || is_real)
    }

    fn edit<'e>(
        &'e self,
        field: &'e Field,
        old: &'e Value,
        new: &'e Value,
        is_left_out: bool,
    ) -> Edit<'e> {
        Edit {
            field,
            old,
            new,
            is_left_out,
            stored: self.stored.attributes,
            arguments: self.arguments,
        }
    }

    /// The value of an argument in which the provider sees no change.
    fn unchanged(&mut self, stored: Option<&Value>, new: Option<&Value>) -> Option<Value> {
        let (Some(stored), Some(new)) = (stored, new) else {
            return stored.cloned();
        };

        if stored.contains_sensitive() != new.contains_sensitive() {
            // A real state's marks depend on values that the simulation can only make up.
            if self.sameness.is_real {
                return Some(stored.clone().sensitive());
            }
            self.note(Some(Effect::Update), new, false);
            if let Some(change) = self.changes.last_mut() {
                change.is_only_of_marks = true;
            }
            return Some(new.clone());
        }

        // The configured value still knows what in it is made up, which a state file does not.
        let is_better = !self.sameness.is_real && new.contains_made_up();
        Some(if is_better { new } else { stored }.clone())
    }

    fn nested(
        &mut self,
        field: &Field,
        nested: &Nested,
        object: OldObject<'_>,
        new: Option<&Value>,
        rest: &Rest,
    ) -> Option<Value> {
        let null = Value::null();
        let facts = &field.facts;
        let stored = object.get(&field.name);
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

    /// Updates the attributes that hold the provider's default tags together with the object's own.
    fn update_merged(&mut self, schema: &Block, entries: &mut Attributes) {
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
                if self.sameness.is_legacy && merge.ignored_key.is_none() && sameness.is_unset(&new) {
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
    fn recompute(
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
            let has_format = field
                .facts
                .written
                .as_ref()
                .is_some_and(|it| it.format.is_some());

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

fn merge_of(field: &Field) -> Option<&Merge> {
    field.facts.written.as_ref()?.merges.as_ref()
}

/// Whether the configuration has no say in a field. The older SDK calls every `id` optional.
fn is_left_to_provider(field: &Field, path: &[PathStep]) -> bool {
    let is_own_id = path.len() == 1 && field.is_computed && &*field.name == "id";
    !field.is_argument() || field.is_write_only || is_own_id || merge_of(field).is_some()
}

/// Tells the object's made-up attributes which instance they belong to in this plan. A state file
/// holds a made-up id as plain text, so that has to be marked again too.
fn restore_made_up(entries: &mut Attributes, arguments: &Value, rest: &Rest) {
    for (name, value) in entries {
        if value.is_made_up() && arguments.get(name).is_none() {
            *value = value.clone().because(rest.instance, name.clone());
        } else if &**name == "id" && value.as_str() == rest.attribute(name).as_str() {
            *value = rest.attribute(name);
        }
    }
}
