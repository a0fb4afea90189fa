//! Decides whether a resource instance is created, updated, replaced or left alone.

use planground_lang::{Diagnostic, Origins, Value};
use rustc_hash::FxHashMap;

use super::{
    Planner,
    resources::{Visit, check_may_destroy},
};
use crate::{
    Action, ActionReason, Cause, Change, ChangeId, Difference, EdgeKind, Key, Subject, Verdict,
    builtin::Builtin,
    config::model::{Item, Trigger},
    diff::{
        self,
        ignore::{copies_needed, ignoring_changes},
        portable::without_machine,
    },
    plan::Detail,
    state::{Object, existing::Dependencies},
};

/// For each resource that is a trigger as a whole: the instance that fires it, and all its
/// instances.
pub(super) type Triggers = FxHashMap<u32, (Option<u32>, Origins)>;

impl Planner<'_> {
    pub(super) fn plan_managed(
        &mut self,
        visit: &mut Visit<'_>,
        arguments: Value,
        current: Option<u32>,
        triggers: &mut Triggers,
    ) -> Result<(Change, Detail, Value), Diagnostic> {
        let (block, shaper) = (visit.shaper.block, visit.shaper);
        let creates_first = self.coverage.creates_first[visit.node.index()].is_some();
        let triggered = self.triggered(visit, triggers)?;
        let importing = self
            .imports
            .take(&visit.address)
            .filter(|_| current.is_none() && !self.options.destroy);
        let imported = importing
            .as_ref()
            .map(|import| self.import(visit, import, &arguments))
            .transpose()?;
        let mut change = Change {
            create_before_destroy: creates_first,
            ..Change::new(visit.address.clone(), Action::Create)
        };
        let Some(position) = current.or(imported) else {
            let value = shaper.pending(&arguments);
            change.reason = triggered.map(|_| ActionReason::ByTriggers);
            change.after = Some(value.clone());
            return Ok((
                change,
                Detail {
                    arguments: Some(arguments),
                    ..Detail::default()
                },
                value,
            ));
        };
        let existing = &self.existing[position as usize];
        let object = &existing.object;
        visit
            .place
            .walker
            .budget
            .copies(copies_needed(block, &arguments))
            .map_err(|error| error.at(block.header))?;
        let kept = ignoring_changes(block, object, arguments.clone());
        change.causes = self.differences(visit, object, &kept);
        let is_requested = self.to_replace.contains(&visit.address);
        change.reason = [
            (triggered.is_some(), ActionReason::ByTriggers),
            (object.tainted, ActionReason::Tainted),
            (is_requested, ActionReason::ByRequest),
            (
                change.causes.iter().any(|cause| cause.forces_replacement),
                ActionReason::CannotUpdate,
            ),
        ]
        .into_iter()
        .find_map(|(holds, reason)| holds.then_some(reason));
        change.causes.splice(0..0, triggered);
        change.action = match change.reason {
            Some(_) if creates_first => Action::CreateThenDelete,
            Some(_) => Action::DeleteThenCreate,
            None if change.causes.is_empty() => Action::NoOp,
            None => Action::Update,
        };
        let before_ignoring = block
            .lifecycle
            .as_ref()
            .map(|_| Box::new(arguments.clone()));
        let (value, arguments) = match change.action.is_replacement() {
            true => (shaper.pending(&arguments), arguments),
            false => (shaper.kept(object, &kept, None), kept),
        };
        if change.action.is_replacement() && !self.options.destroy {
            check_may_destroy(block, &visit.address, "replace")?;
        }
        change.before = Some(object.attributes.clone());
        change.after = Some(value.clone());
        change.tainted = object.tainted;
        change.moved_from = existing.moved_from.clone();
        change.importing = importing.map(|import| import.shown_id(&visit.address));
        let existing = &mut self.existing[position as usize];
        existing.object.create_before_destroy = creates_first;
        existing.dependencies = match change.action {
            Action::NoOp => Dependencies::Configured,
            _ if self.options.skip_refresh || imported.is_some() => Dependencies::Stored,
            _ => Dependencies::Both,
        };
        if let Some(provider) = self.configuration.provider_of(visit.node) {
            existing.object.provider = provider.address.clone();
        }
        let detail = Detail {
            existing: Some(position),
            arguments: Some(arguments),
            before_ignoring,
            ..Detail::default()
        };
        Ok((change, detail, value))
    }

    fn differences(&self, visit: &Visit<'_>, object: &Object, arguments: &Value) -> Vec<Cause> {
        let mut causes = Vec::new();
        for name in diff::argument_names(object, arguments) {
            let differs = |object: &Object| diff::differs(object, &name, arguments);
            let portable = || {
                without_machine(
                    object,
                    &name,
                    &self.configuration.sources,
                    visit.shaper.block.header,
                )
            };
            let verdict = if differs(object) && portable().is_none_or(|portable| differs(&portable))
            {
                self.verdict(visit, object, &name, arguments)
            } else if diff::marks_differ(object, &name, arguments) {
                Verdict {
                    replaces: false,
                    guessed: false,
                }
            } else {
                continue;
            };
            let cause = self.cause(visit, &name, arguments.get(&name));
            causes.push(Cause {
                forces_replacement: verdict.replaces,
                guessed: verdict.guessed,
                ..cause
            });
        }
        causes
    }

    fn verdict(
        &self,
        visit: &Visit<'_>,
        object: &Object,
        name: &str,
        arguments: &Value,
    ) -> Verdict {
        let null = Value::null();
        let (before, after) = (
            object.attributes.get(name).unwrap_or(&null),
            arguments.get(name).unwrap_or(&null),
        );
        match (
            visit.shaper.block.builtin,
            self.configuration.provider_of(visit.node),
        ) {
            (None, Some(provider)) => {
                let provider_arguments = &visit
                    .place
                    .walker
                    .provider_arguments(visit.place.frame, visit.node);
                let subject = Subject {
                    address: &visit.address,
                    provider: &provider.address,
                    arguments,
                    provider_arguments,
                };
                let difference = Difference {
                    before,
                    after,
                    is_real: object.computed.is_none(),
                };
                self.providers
                    .forces_replacement(&subject, name, &difference)
            }
            (builtin, _) => {
                // The null and time providers let an absent map become an empty one.
                let becomes_empty = builtin != Some(Builtin::TerraformData)
                    && before.is_null()
                    && after.entries().is_some_and(<[_]>::is_empty);
                let stays_null = before.is_null() && after.is_null();
                Verdict {
                    replaces: Builtin::forces_replacement(name) && !becomes_empty && !stays_null,
                    guessed: false,
                }
            }
        }
    }

    /// The first entry of `replace_triggered_by` that fires.
    fn triggered(
        &self,
        visit: &mut Visit<'_>,
        known: &mut Triggers,
    ) -> Result<Option<Cause>, Diagnostic> {
        let mut fired = None;
        for trigger in visit
            .shaper
            .block
            .lifecycle
            .iter()
            .flat_map(|lifecycle| &lifecycle.triggers)
        {
            let (source, origins) = match known
                .get(&trigger.resource)
                .filter(|_| trigger.key.is_none() && trigger.path.is_empty())
            {
                Some(found) => found.clone(),
                None => self.fires(visit, trigger)?,
            };
            if trigger.key.is_none() && trigger.path.is_empty() {
                known.insert(trigger.resource, (source, origins.clone()));
            }
            let span = trigger.expr.span();
            visit.uses.add(origins, EdgeKind::Trigger, span);
            let cause = |source| Cause {
                span: Some(span),
                forces_replacement: true,
                source: Some(ChangeId(source)),
                ..Cause::default()
            };
            fired = fired.or(source.map(cause));
        }
        Ok(fired)
    }

    fn fires(
        &self,
        visit: &Visit<'_>,
        trigger: &Trigger,
    ) -> Result<(Option<u32>, Origins), Diagnostic> {
        let place = &visit.place;
        let node = place
            .walker
            .site(place.frame)
            .node(Item::Resource(trigger.resource));
        let (mut range, end) = self
            .pending
            .planned
            .get(&(node, place.frame))
            .cloned()
            .unwrap_or_default();
        let key = trigger
            .key
            .as_ref()
            .map(|key| place.evaluate(key))
            .transpose()?;
        let key = key
            .and_then(|key| Key::from_value(&key))
            .unwrap_or_default();
        let mut surplus = self.changes[range.end as usize..end as usize]
            .iter()
            .map(|(change, _)| &change.address.key);
        if key != Key::None {
            let instances = &self.changes[range.start as usize..range.end as usize];
            let found = instances.binary_search_by(|(change, _)| change.address.key.cmp(&key));
            range = found.map_or(0..0, |position| {
                range.start + position as u32..range.start + position as u32 + 1
            });
        }
        if range.is_empty() && !surplus.any(|other| key == Key::None || *other == key) {
            let detail = format!(
                "The plan has no instance of {}{key}.",
                self.configuration.name_of(node)
            );
            let error = Diagnostic::error("Invalid replace_triggered_by expression", detail)
                .at(trigger.expr.span());
            return Err(
                error.hint("For a resource that may be absent, store its ids in a terraform_data and name that.")
            );
        }
        let path = trigger
            .path
            .iter()
            .map(|key| place.evaluate(key))
            .collect::<Result<Vec<_>, _>>()?;
        let at_path = |value: &Option<Value>| {
            path.iter()
                .try_fold(value.clone()?, |value, key| value.index(key).ok())
        };
        let has_changed = |change: &Change| match (at_path(&change.before), at_path(&change.after))
        {
            _ if change.action != Action::Update && !change.action.is_replacement() => false,
            _ if path.is_empty() => true,
            (Some(before), Some(after)) => !diff::is_equivalent(&before, &after),
            // With no schema, an attribute that nobody configured is stored nowhere, and changes
            // only on replacement.
            (before, after) => after.map_or(before.is_some(), |after| !after.is_made_up()),
        };
        let source = range
            .clone()
            .find(|origin| has_changed(&self.changes[*origin as usize].0));
        Ok((source, Origins::union(range.map(Origins::One))))
    }
}
