//! Compares an object's arguments with what is stored, field by field, and builds the object that
//! an update would leave. Whatever has not changed keeps its stored value.

mod follow_on;
mod nested;

use std::{cell::LazyCell, rc::Rc};

use planground_lang::{Rest, Value};

use super::{DescribedType, effect::Edit, join_by_name, sameness::Sameness, shaped};
use crate::{
    Attributes, Block, ChangedPart, Creation, Effect, Field, PathStep, Request, Stored, Update,
    Writer, facts::Merge, is_equivalent, spelling::is_blank,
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
        let configured = new.entries().unwrap_or_default();
        let [old_entries, new_entries] =
            [stored, configured].map(|entries| entries.iter().map(|(name, value)| (name, value)));

        let mut entries = Vec::with_capacity(stored.len().max(configured.len()));
        for (name, stored, configured) in join_by_name(old_entries, new_entries) {
            let configured = configured.filter(|value| !value.is_null());
            self.path.push(PathStep::Name(name.clone()));
            let value = match schema.field(name) {
                None => self.undeclared(stored, configured),
                Some(field) => match field.nested() {
                    _ if is_left_to_provider(field, &self.path) => stored.cloned(),
                    Some(nested) => self.nested(field, nested, old, stored, configured, rest),
                    None => self.attribute(field, old, stored, configured),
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
        stored: Option<&Value>,
        new: Option<&Value>,
    ) -> Option<Value> {
        let Sameness { is_legacy, is_real } = self.sameness;
        let facts = &field.facts;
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
        // A real object lacks a default where the argument does not apply to its kind.
        let lacks_default = is_real && stored.is_some_and(is_blank);
        if new.is_none() && (is_kept_if_left_out || lacks_default) {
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
        let stored_or_default = match stored.filter(|value| !value.is_null()) {
            None if is_real && is_in_stored_object && new.is_some() => None,
            None => default.or(facts.chosen()),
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
        } else if &**name == "id"
            && value.as_str().is_some_and(|text| text.starts_with("id-"))
            && value.as_str() == rest.attribute(name).as_str()
        {
            *value = rest.attribute(name);
        }
    }
}
