//! Objects that the configuration no longer declares, and destroying everything.

use planground_lang::Diagnostic;
use rustc_hash::FxHashSet;

use super::{Planner, resources::check_may_destroy};
use crate::{
    Action, ActionReason, AddressIndex, Change, Configuration, Dialect, Key, Target,
    config::model::{Item, Repetition, ResourceBlock},
    plan::Detail,
    state::existing::Existing,
};

/// What `removed` blocks take out of the state without destroying it.
fn forgotten(configuration: &Configuration) -> AddressIndex {
    let by_default = configuration.dialect == Dialect::OpenTofu;
    let all = configuration.sites.iter().flat_map(|site| {
        site.module
            .removals
            .iter()
            .map(move |removal| (site, removal))
    });
    let kept = all.filter(|(_, removal)| removal.destroy.map_or(by_default, |destroy| !destroy));
    let targets: FxHashSet<Target> = kept
        .map(|(site, removal)| removal.from.within(&site.path))
        .collect();
    AddressIndex::of(&mut targets.iter())
}

impl Planner<'_> {
    /// Plans the objects whose block is gone. A module that held them counts as changing.
    pub(super) fn plan_unconfigured(&mut self) {
        let forgotten = forgotten(self.configuration);
        for position in 0..self.stored as u32 {
            let Existing {
                object,
                moved_from,
                node: None,
                ..
            } = &self.existing[position as usize]
            else {
                continue;
            };
            let site = self
                .configuration
                .find_site(&object.address.module)
                .filter(|site| *site != 0);
            let end = site.map(|site| self.configuration.sites[site as usize].node(Item::End));
            let is_needed =
                self.coverage.is_targeted() && end.is_some_and(|end| self.coverage.includes(end));
            if !self.coverage.asks_for(&object.address) && !is_needed {
                continue;
            }
            let action = if forgotten.covering(&object.address).is_empty() {
                Action::Delete
            } else {
                Action::Forget
            };
            let reason = if moved_from.is_some() {
                ActionReason::NoMoveTarget
            } else {
                ActionReason::NoResourceConfig
            };
            self.remove(position, action, Some(reason));
            if let Some(end) = end {
                self.pending
                    .note(end, None, self.changes.len() as u32 - 1, &self.changes);
            }
        }
    }

    /// Plans an object of a block unless that has been done. Without `declared_in`, its module
    /// instance is gone.
    pub(super) fn plan_surplus(
        &mut self,
        position: u32,
        declared_in: Option<&ResourceBlock>,
    ) -> Result<(), Diagnostic> {
        let Existing {
            object,
            node: Some(node),
            ..
        } = &self.existing[position as usize]
        else {
            return Ok(());
        };
        // Targets do not choose among the objects of module instances that are gone.
        let is_covered = (declared_in.is_none() && self.coverage.is_targeted())
            || self.coverage.covers(*node, &object.address);
        if std::mem::replace(&mut self.settled[position as usize], true) || !is_covered {
            return Ok(());
        }
        let reason = match (
            declared_in.map(|block| &block.repetition),
            &object.address.key,
        ) {
            (None, _) => ActionReason::NoModule,
            (Some(Repetition::Count(_)), Key::Index(_)) => ActionReason::CountIndex,
            (Some(Repetition::ForEach(_)), Key::Name(_)) => ActionReason::EachKey,
            (Some(Repetition::Enabled(_)), Key::None) => ActionReason::EnabledFalse,
            _ => ActionReason::WrongRepetition,
        };
        if let Some(block) = self
            .configuration
            .block(*node)
            .filter(|_| object.deposed.is_none() && !self.options.destroy)
        {
            check_may_destroy(block, &object.address, "destroy")?;
        }
        self.remove(position, Action::Delete, Some(reason));
        Ok(())
    }

    fn remove(&mut self, position: u32, action: Action, reason: Option<ActionReason>) {
        self.settled[position as usize] = true;
        let Existing {
            object,
            moved_from,
            node,
            ..
        } = &self.existing[position as usize];
        if node.is_none()
            && self
                .configuration
                .stored_provider(&object.provider)
                .is_none()
        {
            let detail = format!(
                "{} was made with {}, which is no longer configured.",
                object.address, object.provider
            );
            let hint = "Keep the provider block until its objects are destroyed, and remove it in a later change.";
            self.problems
                .add(Diagnostic::error("Provider configuration not present", detail).hint(hint));
        }
        let change = Change {
            reason: reason.filter(|_| object.deposed.is_none()),
            deposed: object.deposed.clone(),
            moved_from: moved_from.clone(),
            tainted: object.tainted,
            create_before_destroy: object.create_before_destroy || object.deposed.is_some(),
            before: Some(object.attributes.clone()),
            ..Change::new(object.address.clone(), action)
        };
        self.changes.push((
            change,
            Detail {
                node: *node,
                existing: Some(position),
                ..Detail::default()
            },
        ));
    }

    /// Replaces whatever was planned by the destroy of every object. Targets narrow it once the
    /// order is known.
    pub(super) fn plan_destroy(&mut self) {
        self.changes.clear();
        for position in 0..self.stored {
            // The refresh has already made the moves.
            if !self.options.skip_refresh {
                self.existing[position].moved_from = None;
            }
            self.remove(position as u32, Action::Delete, None);
        }
    }
}
