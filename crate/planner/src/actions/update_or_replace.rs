//! Decides whether an instance of a managed resource is created, updated, replaced or left alone.

use planground_lang::{Diagnostic, Value};

use super::{
    Planner,
    changed_arguments::Comparison,
    resources::{Instance, check_may_destroy},
};
use crate::{
    Action, ActionReason, Cause, Change,
    diff::ignore::{copies_needed, ignoring_changes},
    eval::{Uses, work},
    plan::{ChangeDetail, PlannedChange},
    state::prior::{DependencySource, PriorObjectId},
};

impl Planner<'_> {
    /// `current` is the instance's object in the state, and `trigger` is the entry of
    /// `replace_triggered_by` that has fired.
    pub(super) fn plan_managed(
        &mut self,
        instance: &Instance<'_>,
        arguments: Value,
        uses: &Uses,
        current: Option<PriorObjectId>,
        trigger: Option<Cause>,
    ) -> Result<PlannedChange, Diagnostic> {
        // An import block has no effect on an instance that is already in the state.
        let import = self
            .imports
            .take(&instance.address)
            .filter(|_| current.is_none() && !self.options.destroy);
        let prior = match (current, &import) {
            (Some(current), _) => current,
            (None, Some(import)) => self.add_imported_object(instance, import, &arguments)?,
            (None, None) => return Ok(self.plan_create(instance, arguments, trigger)),
        };

        let mut planned = self.plan_existing(instance, arguments, uses, prior, trigger)?;
        planned.change.importing = import.map(|import| import.shown_id(&instance.address));
        self.refresh_prior_object(instance, prior, &planned.change);
        Ok(planned)
    }

    fn plan_create(
        &self,
        instance: &Instance<'_>,
        arguments: Value,
        trigger: Option<Cause>,
    ) -> PlannedChange {
        let change = Change {
            // Terraform gives this reason even though there is nothing to replace.
            reason: trigger.map(|_| ActionReason::ByTriggers),
            create_before_destroy: self
                .coverage
                .has_create_before_destroy(instance.declaration),
            after: Some(instance.planned_object(&arguments)),
            ..Change::new(instance.address.clone(), Action::Create)
        };
        PlannedChange {
            change,
            detail: ChangeDetail {
                arguments: Some(arguments),
                ..ChangeDetail::default()
            },
        }
    }

    fn plan_existing(
        &self,
        instance: &Instance<'_>,
        configured: Value,
        uses: &Uses,
        prior_id: PriorObjectId,
        trigger: Option<Cause>,
    ) -> Result<PlannedChange, Diagnostic> {
        let Instance { block, address, .. } = instance;
        let prior = &self.prior_objects[prior_id];
        let stored = &prior.object;

        work::charge_ignored_copies(
            instance.context.walker.budget(),
            copies_needed(block, &configured),
        )
        .map_err(|error| error.at(block.header))?;
        let after_ignoring = ignoring_changes(block, stored, configured.clone());
        let (mut causes, updated) = self.compare(Comparison {
            instance,
            uses,
            stored,
            arguments: &after_ignoring,
        });

        let replace_reason = if let Some(trigger) = trigger {
            causes.insert(0, trigger);
            Some(ActionReason::ByTriggers)
        } else if stored.tainted {
            Some(ActionReason::Tainted)
        } else if self.to_replace.contains(address) {
            Some(ActionReason::ByRequest)
        } else if causes.iter().any(|cause| cause.forces_replacement) {
            Some(ActionReason::CannotUpdate)
        } else {
            None
        };
        let create_before_destroy = self
            .coverage
            .has_create_before_destroy(instance.declaration);
        let action = match replace_reason {
            Some(_) if create_before_destroy => Action::CreateThenDelete,
            Some(_) => Action::DeleteThenCreate,
            None if causes.is_empty() => Action::NoOp,
            None => Action::Update,
        };
        if action.is_replacement() && !self.options.destroy {
            check_may_destroy(block, address, "replace")?;
        }

        // A new object gets all the configured arguments, even those that `ignore_changes` lists.
        let arguments_before_ignoring = block
            .lifecycle
            .is_some()
            .then(|| Box::new(configured.clone()));
        let (after, arguments) = if action.is_replacement() {
            (instance.planned_object(&configured), configured)
        } else {
            let kept =
                updated.unwrap_or_else(|| instance.schemaless().kept(stored, &after_ignoring));
            (kept, after_ignoring)
        };

        let change = Change {
            reason: replace_reason,
            causes,
            moved_from: prior.moved_from.clone(),
            tainted: stored.tainted,
            create_before_destroy,
            before: Some(stored.attributes.clone()),
            after: Some(after),
            ..Change::new(address.clone(), action)
        };
        let detail = ChangeDetail {
            prior: Some(prior_id),
            arguments: Some(arguments),
            arguments_before_ignoring,
            ..ChangeDetail::default()
        };
        Ok(PlannedChange { change, detail })
    }

    /// Updates what the state says about an object besides its attributes, as Terraform does while
    /// planning.
    fn refresh_prior_object(
        &mut self,
        instance: &Instance<'_>,
        id: PriorObjectId,
        change: &Change,
    ) {
        let prior = &mut self.prior_objects[id];
        prior.object.create_before_destroy = change.create_before_destroy;
        prior.dependencies = match change.action {
            Action::NoOp => DependencySource::Configuration,
            _ if self.options.skip_refresh || change.importing.is_some() => DependencySource::State,
            _ => DependencySource::Both,
        };
        if let Some(provider) = self.configuration.provider_of(instance.declaration) {
            prior.object.provider = provider.address.clone();
        }
    }
}
