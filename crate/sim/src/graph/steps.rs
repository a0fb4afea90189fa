//! Divides each rollout into steps.

use std::ops::Range;

use super::changes::Changes;
use super::network::{Few, Flow, Network};
use crate::window::{Needs, Schedule};
use crate::{Action, Before, InstanceId, NodeId, Obstacle, Refusal, Step, StepId, Variant, Work};

/// The steps of all rollouts.
#[derive(Debug, Default)]
pub(crate) struct Steps {
    pub list: Vec<Step>,
    pub needs: Vec<Needs>,
    /// One for each rollout.
    pub schedules: Vec<Schedule>,
    of_instance: Vec<Option<StepId>>,
}

impl Steps {
    pub(super) fn new(
        work: &Work,
        variant: &Variant,
        changes: &Changes,
        restarts: &[bool],
        uses: &Network,
    ) -> Result<Self, Refusal> {
        let rollout_of = select(work, variant)?;
        let mut steps = Self {
            of_instance: vec![None; work.instances.len()],
            ..Self::default()
        };
        for (rollout, settings) in (0..).zip(&variant.rollouts) {
            let first = steps.list.len() as StepId;
            let down = settings
                .members
                .iter()
                .filter_map(|member| steps.add(work, changes, rollout, member))
                .collect();
            let desired = settings
                .members
                .iter()
                .filter(|member| remains(work, changes, member))
                .count();
            let places = settings.places(desired as u32);
            steps.schedules.push(Schedule {
                steps: first..steps.list.len() as StepId,
                places,
                down,
            });
        }
        steps.take_dependents_along(&rollout_of, uses);
        steps.collect_operations(work, changes, restarts)?;
        Ok(steps)
    }

    /// The step that holds the operations of this instance.
    pub fn of(&self, node: NodeId) -> Option<StepId> {
        self.of_instance.get(node as usize).copied().flatten()
    }

    pub fn rollout(&self, step: StepId) -> u32 {
        self.list[step as usize].rollout
    }

    pub fn schedule(&self, step: StepId) -> &Schedule {
        &self.schedules[self.rollout(step) as usize]
    }

    /// Gives a member a step if it changes. Returns the instance through which it is already down,
    /// if any.
    fn add(
        &mut self,
        work: &Work,
        changes: &Changes,
        rollout: u32,
        member: &Range<InstanceId>,
    ) -> Option<InstanceId> {
        let tainted = member
            .clone()
            .find(|&instance| work.instances[instance as usize].before == Before::Tainted);
        if member
            .clone()
            .any(|instance| changes.of(instance).planned().next().is_some())
        {
            self.of_instance[member.start as usize..member.end as usize]
                .fill(Some(self.list.len() as StepId));
            self.list.push(Step {
                rollout,
                member: member.clone(),
                operations: Vec::new(),
            });
            self.needs.push(Needs {
                down: tainted.is_some(),
                restarts: false,
            });
        }
        tainted
    }

    fn take_dependents_along(&mut self, rollout_of: &[Option<u32>], uses: &Network) {
        // What each node uses: steps, and rollouts through members that do not change.
        let merge = |a: (Few, Few), b: (Few, Few)| (a.0.and(b.0), a.1.and(b.1));
        let used = uses.spread(
            Flow::ToDependents,
            merge,
            |node, (steps, unchanged)| match self.of(node) {
                Some(step) => (Few::One(step), Few::None),
                None => {
                    let rollout = rollout_of.get(node as usize).copied().flatten();
                    let rolling = rollout
                        .filter(|&rollout| !self.schedules[rollout as usize].steps.is_empty());
                    (steps, unchanged.and(Few::of(rolling)))
                }
            },
        );
        for (instance, rollout) in rollout_of.iter().enumerate() {
            if let (None, (Few::One(step), unchanged)) = (rollout, used[instance])
                && !unchanged.may_hold(self.rollout(step))
            {
                self.of_instance[instance] = Some(step);
            }
        }
    }

    fn collect_operations(
        &mut self,
        work: &Work,
        changes: &Changes,
        restarts: &[bool],
    ) -> Result<(), Refusal> {
        for instance in 0..work.instances.len() as InstanceId {
            let Some(step) = self.of(instance) else {
                continue;
            };
            if changes.of(instance).planned().next().is_none() {
                self.of_instance[instance as usize] = None;
            }
            for operation in changes.of(instance).planned() {
                self.list[step as usize].operations.push(operation);
                if restarts[instance as usize]
                    && work.operations[operation as usize].action == Action::Update
                {
                    self.needs[step as usize].restarts = true;
                    if self.schedule(step).places.unavailable == 0 {
                        let obstacle = Obstacle::RestartNeedsUnavailable { instance };
                        return Err(Refusal {
                            rollout: Some(self.rollout(step)),
                            obstacle,
                        });
                    }
                }
            }
        }
        Ok(())
    }
}

/// The rollout that each instance is a member of.
fn select(work: &Work, variant: &Variant) -> Result<Vec<Option<u32>>, Refusal> {
    let mut rollout_of = vec![None; work.instances.len()];
    for (rollout, settings) in (0..).zip(&variant.rollouts) {
        for instance in settings.members.iter().cloned().flatten() {
            if let Some(other) = rollout_of[instance as usize].replace(rollout) {
                return Err(Refusal {
                    rollout: Some(rollout),
                    obstacle: Obstacle::SelectedTwice { instance, other },
                });
            }
        }
    }
    Ok(rollout_of)
}

/// Whether the member counts towards the desired number.
fn remains(work: &Work, changes: &Changes, member: &Range<InstanceId>) -> bool {
    let has_object_afterwards = |instance: InstanceId| {
        let (change, existed) = (
            changes.of(instance),
            work.instances[instance as usize].before != Before::Absent,
        );
        change.write.is_some() || (existed && change.delete.is_none())
    };
    member.clone().any(has_object_afterwards)
        || member
            .clone()
            .all(|instance| changes.of(instance).delete.is_none())
}
