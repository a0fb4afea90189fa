//! Decides when each object is destroyed, and which instances a rollout takes off Terraform's
//! edges.

use super::changes::Changes;
use super::network::{Few, Flow, Network};
use super::sharing::Sharing;
use super::steps::Steps;
use crate::{Before, InstanceId, NodeId, Obstacle, Refusal, StepId, Work};

/// When a destroy runs, relative to the creates and updates around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timing {
    First,
    Last,
    /// Last if this step gets a surge place, and otherwise first.
    ByPlace(StepId),
}

/// The part that one instance plays.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Role {
    /// `None` unless it has a destroy.
    pub timing: Option<Timing>,
    /// It is in a step, or has to keep pace with one.
    pub rolls: bool,
    /// It changes before the first step of the rollouts that share it.
    pub leads: bool,
}

#[derive(Debug)]
pub(super) struct Roles(Vec<Role>);

/// What the instances in steps that use a node do.
#[derive(Clone, Copy, Default)]
struct Users {
    /// The steps in which one is destroyed.
    destroying: Few,
    any_replaced: bool,
    /// A step in which one exists beforehand.
    existing: Option<StepId>,
}

impl Users {
    fn and(self, other: Self) -> Self {
        Self {
            destroying: self.destroying.and(other.destroying),
            any_replaced: self.any_replaced || other.any_replaced,
            existing: self.existing.or(other.existing),
        }
    }
}

impl Roles {
    pub fn new(
        work: &Work,
        changes: &Changes,
        steps: &Steps,
        sharing: &Sharing,
        uses: &Network,
    ) -> Result<Self, Refusal> {
        let users = uses.spread(Flow::ToDependencies, Users::and, |node, users| {
            let Some(step) = steps.of(node) else {
                return users;
            };
            users.and(Users {
                destroying: Few::of(changes.of(node).delete.and(Some(step))),
                any_replaced: changes.of(node).is_replacement(),
                existing: (work.instances[node as usize].before != Before::Absent).then_some(step),
            })
        });
        let mut roles = Vec::with_capacity(work.instances.len());
        for ((id, instance), users) in (0..).zip(&work.instances).zip(users) {
            let (change, step, shared) = (changes.of(id), steps.of(id), sharing.is_shared(id));
            let outlives_members = users.destroying != Few::None;
            let timing = change.delete.map(|_| match users.destroying {
                _ if instance.create_before_destroy => Timing::Last,
                _ if change.is_replacement() => {
                    step.map_or(Timing::First, |step| timing_in(steps, step))
                }
                // What is only destroyed stays until the old objects that use it have gone.
                _ if shared && outlives_members => Timing::Last,
                _ if !users.any_replaced => Timing::First,
                Few::One(user) if step.is_none_or(|step| step == user) => timing_in(steps, user),
                _ => Timing::Last,
            });
            if let (true, None, Some(user)) =
                (shared && change.is_replacement(), step, users.existing)
                && timing == Some(Timing::First)
            {
                let obstacle = Obstacle::SharedDependencyDestroysFirst { dependency: id };
                return Err(Refusal {
                    rollout: Some(steps.rollout(user)),
                    obstacle,
                });
            }
            let postponed = timing == Some(Timing::Last) && !instance.create_before_destroy;
            roles.push(Role {
                timing,
                rolls: step.is_some() || postponed || (outlives_members && !shared),
                leads: shared && (change.apply().is_some() || timing == Some(Timing::First)),
            });
        }
        let roles = Self(roles);
        roles.refuse_opposite_timings(changes, steps, uses)?;
        Ok(roles)
    }

    pub fn of(&self, node: NodeId) -> Role {
        self.0.get(node as usize).copied().unwrap_or_default()
    }

    /// A replacement that creates first cannot use an object that is destroyed first: each would
    /// wait for the other.
    fn refuse_opposite_timings(
        &self,
        changes: &Changes,
        steps: &Steps,
        uses: &Network,
    ) -> Result<(), Refusal> {
        // Two users that may create first, with different timings if there are such.
        type Witnesses = [Option<(InstanceId, Timing)>; 2];
        let merge = |a: Witnesses, b: Witnesses| {
            let mut all = a.into_iter().chain(b).flatten();
            let first = all.next();
            [
                first,
                all.find(|other| first.is_some_and(|first| first.1 != other.1)),
            ]
        };
        let witnesses = uses.spread(Flow::ToDependencies, merge, |node, found| {
            match self.of(node).timing {
                Some(timing)
                    if timing != Timing::First
                        && steps.of(node).is_some()
                        && changes.of(node).is_replacement() =>
                {
                    merge([Some((node, timing)), None], found)
                }
                _ => found,
            }
        });
        for ((dependency, role), witnesses) in (0..).zip(&self.0).zip(witnesses) {
            let Some(timing) = role.timing.filter(|&timing| timing != Timing::Last) else {
                continue;
            };
            if let Some((dependent, _)) = witnesses
                .into_iter()
                .flatten()
                .find(|witness| witness.1 != timing)
            {
                let rollout = steps.of(dependent).map(|step| steps.rollout(step));
                return Err(Refusal {
                    rollout,
                    obstacle: Obstacle::DependencyDestroysFirst {
                        dependency,
                        dependent,
                    },
                });
            }
        }
        Ok(())
    }
}

/// The timing of a replacement in this step, without `create_before_destroy`.
fn timing_in(steps: &Steps, step: StepId) -> Timing {
    let places = steps.schedule(step).places;
    if places.surge == 0 || steps.needs[step as usize].restarts {
        Timing::First
    } else if places.unavailable == 0 {
        Timing::Last
    } else {
        Timing::ByPlace(step)
    }
}
