//! The places of one rollout, and which step may take one.

use std::ops::Range;

use crate::{InstanceId, Place, Places, StepId};

/// What is fixed about a rollout before it starts.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub steps: Range<StepId>,
    pub places: Places,
    /// A tainted instance of each member that is already down.
    pub down: Vec<InstanceId>,
}

/// What decides the places that a step can take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    /// Its member is already down, and so uses up an unavailable place until the step closes.
    pub down: bool,
    /// An update in it restarts an object.
    pub restarts: bool,
}

/// The places in use while a rollout runs.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    /// The steps that have not opened.
    pub waiting: Range<StepId>,
    places: Places,
    in_surge: u32,
    in_unavailable: u32,
    /// Open steps whose members were up when they opened, in unavailable places and in all.
    taken_down: u32,
    were_up: u32,
    already_down: u32,
}

impl Window {
    pub fn new(schedule: &Schedule) -> Self {
        Self {
            waiting: schedule.steps.clone(),
            places: schedule.places,
            in_surge: 0,
            in_unavailable: 0,
            taken_down: 0,
            were_up: 0,
            already_down: schedule.down.len() as u32,
        }
    }

    pub fn next(&self) -> Option<StepId> {
        self.waiting.clone().next()
    }

    pub fn open_steps(&self) -> u32 {
        self.in_surge + self.in_unavailable
    }

    pub fn free_place(&self, needs: Needs) -> Option<Place> {
        if !needs.restarts && self.in_surge < self.places.surge {
            return Some(Place::Surge);
        }
        self.fits_unavailable(needs, self.in_unavailable, self.taken_down)
            .then_some(Place::Unavailable)
    }

    /// Whether a place is free however the open steps were assigned to theirs.
    pub fn surely_has_place(&self, needs: Needs) -> bool {
        let surge = if needs.restarts { 0 } else { self.places.surge };
        match self.open_steps().checked_sub(surge) {
            None => true,
            Some(unavailable) => {
                self.fits_unavailable(needs, unavailable, unavailable.min(self.were_up))
            }
        }
    }

    fn fits_unavailable(&self, needs: Needs, in_unavailable: u32, taken_down: u32) -> bool {
        let limit = self.places.unavailable;
        in_unavailable < limit && (needs.down || taken_down + self.already_down < limit)
    }

    /// Opens the next step.
    pub fn open(&mut self, needs: Needs, place: Place) {
        self.waiting.start += 1;
        self.were_up += u32::from(!needs.down);
        match place {
            Place::Surge => self.in_surge += 1,
            Place::Unavailable => {
                self.in_unavailable += 1;
                self.taken_down += u32::from(!needs.down);
            }
        }
    }

    pub fn close(&mut self, needs: Needs, place: Place) {
        self.were_up -= u32::from(!needs.down);
        self.already_down -= u32::from(needs.down);
        match place {
            Place::Surge => self.in_surge -= 1,
            Place::Unavailable => {
                self.in_unavailable -= 1;
                self.taken_down -= u32::from(!needs.down);
            }
        }
    }
}
