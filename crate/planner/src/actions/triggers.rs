//! Evaluates `replace_triggered_by`.

use planground_lang::{Diagnostic, Origins, Value};
use planground_provider::is_equivalent;
use rustc_hash::FxHashMap;

use super::{Planner, resources::Instance};
use crate::{
    Action, Cause, Change, ChangeId, EdgeKind, Key,
    config::{
        DeclarationId,
        contents::{Item, ResourceBlockId, Trigger},
    },
    eval::{Context, ModuleInstanceId, Origin, PlannedId, Uses},
    ids::IdRange,
};

/// The result of one entry of `replace_triggered_by`.
#[derive(Clone)]
pub(super) struct EvaluatedTrigger {
    /// The first instance whose change fires the trigger.
    fired_by: Option<PlannedId>,
    /// All the instances that the entry names.
    watched: Origins,
}

/// The results of entries that name a whole resource. They are the same for every instance of the
/// block.
pub(super) type TriggerCache = FxHashMap<ResourceBlockId, EvaluatedTrigger>;

impl Planner<'_> {
    /// The cause for the first entry that fires. The instances that any entry names are added to
    /// `uses`.
    pub(super) fn fired_trigger(
        &self,
        instance: &Instance<'_>,
        uses: &mut Uses,
        cache: &mut TriggerCache,
    ) -> Result<Option<Cause>, Diagnostic> {
        let mut first_fired = None;
        for trigger in instance.block.triggers() {
            let names_whole_resource = trigger.key.is_none() && trigger.path.is_empty();
            let evaluated = match cache.get(&trigger.resource) {
                Some(known) if names_whole_resource => known.clone(),
                _ => self.evaluate_trigger(&instance.context, trigger)?,
            };
            if names_whole_resource {
                cache.insert(trigger.resource, evaluated.clone());
            }

            let span = trigger.expr.span();
            uses.add(evaluated.watched, EdgeKind::Trigger, span);
            if let Some(source) = evaluated.fired_by {
                let cause = Cause {
                    span: Some(span),
                    forces_replacement: true,
                    source: Some(ChangeId::provisional(source)),
                    ..Cause::default()
                };
                first_fired.get_or_insert_with(|| self.with_inherited_guess(cause, source));
            }
        }
        Ok(first_fired)
    }

    fn evaluate_trigger(
        &self,
        context: &Context<'_>,
        trigger: &Trigger,
    ) -> Result<EvaluatedTrigger, Diagnostic> {
        let module = context.walker.module(context.module_instance);
        let resource = module.declaration(Item::Resource(trigger.resource));
        let key = match &trigger.key {
            Some(expr) => Key::from_value(&context.evaluate(expr)?).unwrap_or_default(),
            None => Key::None,
        };

        let Some(watched) = self.watched_instances(resource, context.module_instance, &key) else {
            let detail = format!(
                "The plan has no instance of {}{key}.",
                self.configuration.name_of(resource)
            );
            let error = Diagnostic::error("Invalid replace_triggered_by expression", detail)
                .at(trigger.expr.span())
                .hint(
                    "For a resource that may be absent, store its ids in a terraform_data and \
                     name that.",
                );
            return Err(error);
        };

        let path = trigger
            .path
            .iter()
            .map(|key| context.evaluate(key))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(EvaluatedTrigger {
            fired_by: watched
                .iter()
                .find(|id| fires(&self.changes[*id].change, &path)),
            watched: Origins::union(watched.iter().map(|id| Origin::Instance(id).alone())),
        })
    }

    /// The declared instances that a trigger names, or `None` if it names nothing in the plan. An
    /// instance that is only destroyed may be named, but never fires the trigger.
    fn watched_instances(
        &self,
        resource: DeclarationId,
        module_instance: ModuleInstanceId,
        key: &Key,
    ) -> Option<IdRange<PlannedId>> {
        let changes = self.block_changes.get(&(resource, module_instance))?;
        if *key == Key::None {
            let has_any = !changes.declared.is_empty() || !changes.surplus.is_empty();
            return has_any.then_some(changes.declared);
        }

        let declared = changes.declared.items(&self.changes);
        match declared.binary_search_by(|planned| planned.change.address.key.cmp(key)) {
            Ok(offset) => Some(IdRange::single(changes.declared.start + offset)),
            Err(_) => {
                let mut surplus = changes.surplus.items(&self.changes).iter();
                surplus
                    .any(|planned| planned.change.address.key == *key)
                    .then(IdRange::empty)
            }
        }
    }
}

/// Whether a change fires a trigger on the attribute at `path`, or on the whole object if that is
/// empty.
fn fires(change: &Change, path: &[Value]) -> bool {
    if change.action != Action::Update && !change.action.is_replacement() {
        return false;
    }
    if path.is_empty() {
        return true;
    }

    let attribute = |object: &Option<Value>| {
        path.iter()
            .try_fold(object.clone()?, |value, key| value.index(key).ok())
    };
    match (attribute(&change.before), attribute(&change.after)) {
        (Some(before), Some(after)) => !is_equivalent(&before, &after),
        // Without a schema, an attribute that is not configured is stored nowhere. It stays made up
        // through an update, and becomes unknown only in a replacement.
        (None, Some(after)) => !after.is_made_up(),
        (before, None) => before.is_some(),
    }
}
