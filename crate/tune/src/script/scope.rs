//! The flags that decide what the whole change covers, whether the variant sets them or an imported
//! plan implies them.

use petgraph::Direction;
use planground_planner::{Action, Mode, Plan, Target};
use planground_scenario::{Given, Ran, Variant};

pub(super) struct Scope {
    pub is_imported: bool,
    pub is_destroy: bool,
    pub targets: Vec<Target>,
    pub excludes: Vec<Target>,
}

impl Scope {
    pub fn of(model: &Ran, variant: &Variant) -> Scope {
        let planned = &model.prepared.planned;
        match &planned.recording {
            Some(recording) => Scope {
                is_imported: true,
                is_destroy: recording.is_destroy,
                targets: if recording.is_partial {
                    changed_instances(&planned.plan)
                } else {
                    Vec::new()
                },
                excludes: Vec::new(),
            },
            None => Scope {
                is_imported: false,
                is_destroy: variant.change.flag("destroy"),
                targets: addresses(variant, "target"),
                excludes: addresses(variant, "exclude"),
            },
        }
    }

    pub fn is_partial(&self) -> bool {
        !self.targets.is_empty() || !self.excludes.is_empty()
    }

    /// Where the things are that a target pulls in: its dependencies, or in a destroy its
    /// dependents.
    pub fn pull(&self) -> Direction {
        if self.is_destroy {
            Direction::Outgoing
        } else {
            Direction::Incoming
        }
    }
}

/// One of the change's lists of addresses.
pub(super) fn addresses(variant: &Variant, setting: &str) -> Vec<Target> {
    match variant.change.value(setting) {
        Some(Given::Addresses(addresses)) => addresses,
        _ => Vec::new(),
    }
}

/// A plan does not keep its `-target` flags, so what it changes stands in for them. Terraform wants
/// a target for both ends of a move.
fn changed_instances(plan: &Plan) -> Vec<Target> {
    let mut targets = Vec::new();
    for change in plan
        .changes
        .iter()
        .filter(|change| change.address.resource.mode == Mode::Managed)
    {
        if change.action != Action::NoOp
            || change.importing.is_some()
            || change.moved_from.is_some()
        {
            targets.extend(change.moved_from.as_deref().map(Target::from));
            targets.push(Target::from(&change.address));
        }
    }
    targets.dedup();
    targets
}
