//! Decides whether the next step of a rollout may open, and in which mode.
//!
//! The scheduler and the deadlock check both use this, so they cannot disagree about the rules.

use crate::{Allowance, IdRange, InstanceId, StepId, StepMode};

/// What is known about a rollout before it starts.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    /// Its steps, in the order in which they open.
    pub steps: IdRange<StepId>,
    pub allowance: Allowance,
    /// For each member that is already down, the tainted instance that makes it so.
    pub down: Vec<InstanceId>,
}

/// The facts about a step that decide in which modes it can open.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StepNeeds {
    /// Its member is already down, and so counts against `max_unavailable` until the step closes.
    pub already_down: bool,
    /// An update in the step restarts an object, so the step cannot surge.
    pub restarts: bool,
}

/// Counts the open steps of a running rollout.
#[derive(Clone, Debug)]
pub(crate) struct RolloutState {
    unopened: IdRange<StepId>,
    allowance: Allowance,
    /// The open steps in each mode.
    surging: u32,
    unavailable: u32,
    /// The open steps, in either mode, whose members were up when they opened.
    were_up: u32,
    /// Those of `were_up` that took their members down.
    taken_down: u32,
    /// The members that were down before the run, and whose steps have not closed yet.
    already_down: u32,
}

impl RolloutState {
    pub fn new(schedule: &Schedule) -> Self {
        Self {
            unopened: schedule.steps,
            allowance: schedule.allowance,
            surging: 0,
            unavailable: 0,
            were_up: 0,
            taken_down: 0,
            already_down: schedule.down.len() as u32,
        }
    }

    pub fn next_step(&self) -> Option<StepId> {
        self.unopened.iter().next()
    }

    pub fn open_steps(&self) -> u32 {
        self.surging + self.unavailable
    }

    /// The mode in which a step can open now, if there is room for it. It surges whenever it can.
    pub fn available_mode(&self, needs: StepNeeds) -> Option<StepMode> {
        if !needs.restarts && self.surging < self.allowance.surge {
            return Some(StepMode::Surge);
        }
        self.may_take_down(needs, self.unavailable, self.taken_down)
            .then_some(StepMode::Unavailable)
    }

    /// Whether there is room for a step, whichever of the open steps happen to surge.
    pub fn has_room_in_any_case(&self, needs: StepNeeds) -> bool {
        let surge = if needs.restarts {
            0
        } else {
            self.allowance.surge
        };
        match self.open_steps().checked_sub(surge) {
            None => true,
            Some(unavailable) => {
                self.may_take_down(needs, unavailable, unavailable.min(self.were_up))
            }
        }
    }

    fn may_take_down(&self, needs: StepNeeds, unavailable: u32, taken_down: u32) -> bool {
        let most = self.allowance.unavailable;
        unavailable < most && (needs.already_down || taken_down + self.already_down < most)
    }

    pub fn open_next_step(&mut self, needs: StepNeeds, mode: StepMode) {
        let was_up = u32::from(!needs.already_down);
        self.unopened.start += 1;
        self.were_up += was_up;
        match mode {
            StepMode::Surge => self.surging += 1,
            StepMode::Unavailable => {
                self.unavailable += 1;
                self.taken_down += was_up;
            }
        }
    }

    pub fn close_step(&mut self, needs: StepNeeds, mode: StepMode) {
        let was_up = u32::from(!needs.already_down);
        self.were_up -= was_up;
        self.already_down -= u32::from(needs.already_down);
        match mode {
            StepMode::Surge => self.surging -= 1,
            StepMode::Unavailable => {
                self.unavailable -= 1;
                self.taken_down -= was_up;
            }
        }
    }
}
