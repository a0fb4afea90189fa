//! Plans the objects that the configuration no longer declares, and the destroy of everything.

use planground_lang::Diagnostic;
use rustc_hash::FxHashSet;

use super::{Planner, resources::check_may_destroy};
use crate::{
    Action, ActionReason, AddressIndex, Change, Configuration, Dialect, Key,
    config::contents::{Repetition, ResourceBlock},
    ids::IdRange,
    plan::{ChangeDetail, PlannedChange},
    state::{
        Object,
        prior::{PriorObject, PriorObjectId},
    },
};

impl Planner<'_> {
    /// Destroys or forgets the objects whose block is gone.
    pub(super) fn plan_objects_without_block(&mut self) {
        let forgotten = forgotten_addresses(self.configuration);
        for id in self.stored_ids() {
            let prior = &self.prior_objects[id];
            if prior.declaration.is_some() {
                continue;
            }

            // Whatever waits for a whole module also waits for the objects that are removed from
            // it.
            let address = &prior.object.address;
            let module_end = self.configuration.find_module_end(&address.module);
            let is_needed_by_target = self.coverage.is_targeted()
                && module_end.is_some_and(|end| self.coverage.includes(end));
            if !self.coverage.asks_for(address) && !is_needed_by_target {
                continue;
            }

            let is_forgotten = !forgotten.covering(address).is_empty();
            let action = if is_forgotten {
                Action::Forget
            } else {
                Action::Delete
            };
            let reason = match prior.moved_from {
                Some(_) => ActionReason::NoMoveTarget,
                None => ActionReason::NoResourceConfig,
            };

            let change = self.changes.next_idx();
            self.plan_removal(id, action, Some(reason));
            if let Some(end) = module_end {
                self.note_pending(end, None, change);
            }
        }
    }

    /// Destroys an object whose block still exists, unless one of the block's instances has taken
    /// it. `declaring_block` is `None` if the object's module instance is gone.
    pub(super) fn plan_surplus_object(
        &mut self,
        id: PriorObjectId,
        declaring_block: Option<&ResourceBlock>,
    ) -> Result<(), Diagnostic> {
        let PriorObject {
            object,
            declaration: Some(declaration),
            ..
        } = &self.prior_objects[id]
        else {
            return Ok(());
        };
        if self.is_settled[id] {
            return Ok(());
        }
        self.is_settled[id] = true;

        // Targets do not choose among the objects of module instances that are gone.
        let is_always_covered = declaring_block.is_none() && self.coverage.is_targeted();
        if !is_always_covered && !self.coverage.covers(*declaration, &object.address) {
            return Ok(());
        }

        if object.deposed.is_none()
            && !self.options.destroy
            && let Some(block) = self.configuration.resource_block(*declaration)
        {
            check_may_destroy(block, &object.address, "destroy")?;
        }

        let repetition = declaring_block.map(|block| &block.repetition);
        let reason = match (repetition, &object.address.key) {
            (None, _) => ActionReason::NoModule,
            (Some(Repetition::Count(_)), Key::Index(_)) => ActionReason::CountIndex,
            (Some(Repetition::ForEach(_)), Key::Name(_)) => ActionReason::EachKey,
            (Some(Repetition::Enabled(_)), Key::None) => ActionReason::EnabledFalse,
            _ => ActionReason::WrongRepetition,
        };
        self.plan_removal(id, Action::Delete, Some(reason));
        Ok(())
    }

    /// Replaces whatever has been planned with the destroy of every object. Targets narrow that
    /// later, once the order is known.
    pub(super) fn destroy_everything(&mut self) {
        self.changes.clear();
        for id in self.stored_ids() {
            // The refresh has already made the moves, so the destroy plan does not show them.
            if !self.options.skip_refresh {
                self.prior_objects[id].moved_from = None;
            }
            self.plan_removal(id, Action::Delete, None);
        }
    }

    fn stored_ids(&self) -> IdRange<PriorObjectId> {
        IdRange::of_positions(0..self.stored_count)
    }

    fn plan_removal(&mut self, id: PriorObjectId, action: Action, reason: Option<ActionReason>) {
        self.is_settled[id] = true;
        let PriorObject {
            object,
            moved_from,
            declaration,
            ..
        } = &self.prior_objects[id];
        if declaration.is_none()
            && self
                .configuration
                .stored_provider(&object.provider)
                .is_none()
        {
            self.problems.add(provider_not_configured(object));
        }

        let is_deposed = object.deposed.is_some();
        let change = Change {
            reason: if is_deposed { None } else { reason },
            deposed: object.deposed.clone(),
            moved_from: moved_from.clone(),
            tainted: object.tainted,
            create_before_destroy: object.create_before_destroy || is_deposed,
            before: Some(object.attributes.clone()),
            ..Change::new(object.address.clone(), action)
        };
        let detail = ChangeDetail {
            declaration: *declaration,
            prior: Some(id),
            ..ChangeDetail::default()
        };
        self.changes.push(PlannedChange { change, detail });
    }
}

/// What `removed` blocks take out of the state without destroying it.
fn forgotten_addresses(configuration: &Configuration) -> AddressIndex {
    let destroys_by_default = configuration.dialect == Dialect::Terraform;

    let mut addresses = FxHashSet::default();
    for module in &configuration.modules {
        for removal in &module.contents.removals {
            if !removal.destroy.unwrap_or(destroys_by_default) {
                addresses.insert(removal.from.within(&module.path));
            }
        }
    }
    AddressIndex::of(&mut addresses.iter())
}

fn provider_not_configured(object: &Object) -> Diagnostic {
    let detail = format!(
        "{} was made with {}, which is no longer configured.",
        object.address, object.provider
    );
    Diagnostic::error("Provider configuration not present", detail).hint(
        "Keep the provider block until its objects are destroyed, and remove it in a later change.",
    )
}
