//! Decides when each object is destroyed, and which instances leave Terraform's order because of a
//! rollout.

use index_vec::IndexVec;

use super::changes::Changes;
use super::few::Few;
use super::sharing::Sharing;
use super::steps::Steps;
use super::uses::{Flow, UseGraph};
use crate::{Before, InstanceId, Obstacle, Refusal, StepId, UseNodeId, Work};

/// When a destroy runs, relative to the related creates and updates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timing {
    First,
    Last,
    /// It runs last if this step surges, and otherwise first.
    ByModeOf(StepId),
}

/// The part that one instance plays in the order.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Role {
    /// This is `None` unless the instance has a destroy.
    pub timing: Option<Timing>,
    /// Whether the instance is in a step, or has to keep pace with one.
    pub rolls: bool,
    /// Whether the instance changes before the first step of the rollouts that share it.
    pub leads: bool,
}

#[derive(Debug)]
pub(super) struct Roles(IndexVec<InstanceId, Role>);

impl Roles {
    pub fn new(
        work: &Work,
        changes: &Changes,
        steps: &Steps,
        sharing: &Sharing,
        uses: &UseGraph,
    ) -> Result<Self, Refusal> {
        let all_users = rolling_users(work, changes, steps, uses);
        let mut roles = IndexVec::with_capacity(work.instances.len());

        for (id, instance) in work.instances.iter_enumerated() {
            let users = all_users[UseNodeId::from(id)];
            let change = changes.of(id);
            let step = steps.of(id);
            let is_shared = sharing.is_shared(id);
            let has_destroyed_users = users.destroying != Few::None;

            let timing = if change.delete.is_none() {
                None
            } else if instance.create_before_destroy {
                Some(Timing::Last)
            } else if change.is_replacement() {
                Some(step.map_or(Timing::First, |step| timing_in(steps, step)))
            } else if is_shared && has_destroyed_users {
                Some(Timing::Last)
            } else {
                Some(timing_of_removal(steps, step, users))
            };

            // Destroying a shared dependency first would mean destroying all its members at once.
            if is_shared
                && change.is_replacement()
                && timing == Some(Timing::First)
                && step.is_none()
                && let Some(user) = users.existing
            {
                return Err(Refusal {
                    rollout: Some(steps.rollout(user)),
                    obstacle: Obstacle::SharedDependencyDestroysFirst { dependency: id },
                });
            }

            let is_postponed = timing == Some(Timing::Last) && !instance.create_before_destroy;
            let changes_early = change.write_or_read().is_some() || timing == Some(Timing::First);
            roles.push(Role {
                timing,
                rolls: step.is_some() || is_postponed || (has_destroyed_users && !is_shared),
                leads: is_shared && changes_early,
            });
        }

        let roles = Self(roles);
        roles.refuse_opposite_timings(work, changes, steps, uses)?;
        Ok(roles)
    }

    /// The role of an instance. A join plays none.
    pub fn of(&self, node: impl Into<UseNodeId>) -> Role {
        node.into().entry_in(&self.0).unwrap_or_default()
    }

    /// A replacement that creates first cannot use an object that is destroyed first, because each
    /// would wait for the other. It is fine if the mode of one step decides both.
    fn refuse_opposite_timings(
        &self,
        work: &Work,
        changes: &Changes,
        steps: &Steps,
        uses: &UseGraph,
    ) -> Result<(), Refusal> {
        let as_user = |node: UseNodeId| {
            let instance = work.instance_at(node)?;
            let timing = self.of(instance).timing?;
            let may_create_first = timing != Timing::First && changes.of(instance).is_replacement();
            let rolls = steps.of(instance).is_some();
            (may_create_first && rolls).then_some(CreateFirstUser { instance, timing })
        };
        let all_users = uses.propagate(Flow::ToDependencies, two_unlike, |node, users| {
            as_user(node).map_or(users, |user| two_unlike([Some(user), None], users))
        });

        for (dependency, role) in self.0.iter_enumerated() {
            let Some(timing) = role.timing.filter(|&timing| timing != Timing::Last) else {
                continue;
            };
            let mut users = all_users[UseNodeId::from(dependency)].into_iter().flatten();
            if let Some(user) = users.find(|user| user.timing != timing) {
                return Err(Refusal {
                    rollout: steps.of(user.instance).map(|step| steps.rollout(step)),
                    obstacle: Obstacle::DependencyDestroysFirst {
                        dependency,
                        dependent: user.instance,
                    },
                });
            }
        }
        Ok(())
    }
}

/// What happens to the instances in steps that use a node, directly or through others.
#[derive(Clone, Copy, Default)]
struct RollingUsers {
    /// The steps in which one of them is destroyed.
    destroying: Few<StepId>,
    any_replaced: bool,
    /// A step in which one of them exists before the run.
    existing: Option<StepId>,
}

impl RollingUsers {
    fn union(self, other: Self) -> Self {
        Self {
            destroying: self.destroying.union(other.destroying),
            any_replaced: self.any_replaced || other.any_replaced,
            existing: self.existing.or(other.existing),
        }
    }
}

fn rolling_users(
    work: &Work,
    changes: &Changes,
    steps: &Steps,
    uses: &UseGraph,
) -> IndexVec<UseNodeId, RollingUsers> {
    uses.propagate(Flow::ToDependencies, RollingUsers::union, |node, users| {
        let (Some(instance), Some(step)) = (work.instance_at(node), steps.of(node)) else {
            return users;
        };
        let change = changes.of(instance);
        let exists = work.instances[instance].before != Before::Absent;
        users.union(RollingUsers {
            destroying: Few::of(change.delete.and(Some(step))),
            any_replaced: change.is_replacement(),
            existing: exists.then_some(step),
        })
    })
}

/// The timing of a replacement in this step, without `create_before_destroy`.
fn timing_in(steps: &Steps, step: StepId) -> Timing {
    let allowance = steps.schedule(step).allowance;
    if allowance.surge == 0 || steps.needs[step].restarts {
        Timing::First
    } else if allowance.unavailable == 0 {
        Timing::Last
    } else {
        Timing::ByModeOf(step)
    }
}

/// The timing of an object that is destroyed and not replaced. It has to stay until the old objects
/// that use it have gone.
fn timing_of_removal(steps: &Steps, own_step: Option<StepId>, users: RollingUsers) -> Timing {
    if !users.any_replaced {
        return Timing::First;
    }
    match users.destroying {
        Few::One(step) if own_step.is_none_or(|own| own == step) => timing_in(steps, step),
        _ => Timing::Last,
    }
}

/// A replacement in a step that may create its new object first.
#[derive(Clone, Copy)]
struct CreateFirstUser {
    instance: InstanceId,
    timing: Timing,
}

/// Up to two users with different timings. That is enough to find, for any timing, a user that has
/// another one.
type UnlikeUsers = [Option<CreateFirstUser>; 2];

fn two_unlike(some: UnlikeUsers, others: UnlikeUsers) -> UnlikeUsers {
    let mut users = some.into_iter().chain(others).flatten();
    let first = users.next();
    let second = first.and_then(|first| users.find(|user| user.timing != first.timing));
    [first, second]
}
