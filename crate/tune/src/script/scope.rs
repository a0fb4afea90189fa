//! The flags that decide what the whole change covers, whether the variant sets them or an imported
//! plan implies them.

use std::rc::Rc;

use petgraph::Direction;
use planground_planner::{Action, DEFAULT_WORKSPACE, Mode, Plan, Target};
use planground_scenario::{Ran, Variant};

pub(super) struct Scope {
    pub is_imported: bool,
    pub is_destroy: bool,
    pub targets: Vec<Target>,
    pub excludes: Vec<Target>,
}

impl Scope {
    pub fn of(baseline: &Ran, variant: &Variant) -> Scope {
        let planned = &baseline.prepared.planned;
        let Some(recording) = &planned.recording else {
            return Scope {
                is_imported: false,
                is_destroy: variant.change.destroy.value,
                targets: variant.change.target.value.clone(),
                excludes: variant.change.exclude.value.clone(),
            };
        };

        let targets = if recording.is_partial {
            implied_targets(&planned.plan)
        } else {
            Vec::new()
        };
        Scope {
            is_imported: true,
            is_destroy: recording.is_destroy,
            targets,
            excludes: Vec::new(),
        }
    }

    pub fn is_partial(&self) -> bool {
        !self.targets.is_empty() || !self.excludes.is_empty()
    }

    /// The direction in which a target pulls in other resources. Those are its dependencies, or in
    /// a destroy its dependents.
    pub fn pull_direction(&self) -> Direction {
        if self.is_destroy {
            Direction::Outgoing
        } else {
            Direction::Incoming
        }
    }
}

/// The workspace that was simulated.
pub(super) fn workspace(variant: &Variant) -> Rc<str> {
    let named = variant.change.workspace.value.clone();
    named.unwrap_or_else(|| DEFAULT_WORKSPACE.into())
}

/// A plan does not keep its `-target` flags, so the instances that it changes stand in for them.
/// Terraform wants a target for both ends of a move.
fn implied_targets(plan: &Plan) -> Vec<Target> {
    let mut targets = Vec::new();
    for change in &plan.changes {
        let changes_something = change.action != Action::NoOp
            || change.importing.is_some()
            || change.moved_from.is_some();
        if changes_something && change.address.resource.mode == Mode::Managed {
            targets.extend(change.moved_from.as_deref().map(Target::from));
            targets.push(Target::from(&change.address));
        }
    }
    targets.dedup();
    targets
}
