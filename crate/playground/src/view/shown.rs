//! The run that is on screen, kept for the questions about it and for what the next run can take
//! over.

use std::rc::Rc;

use planground_lang::Files;
use planground_scenario::edit::InForce;
use planground_scenario::{Lane, Planned, Pool, Ran, Scenario};

use super::picture::Drawing;
use super::places::Places;
use crate::wire::{self, RunUpdate};

pub struct Shown {
    pub scenario: Scenario,
    pub lanes: Vec<Lane>,
    pub places: Places,
    pub drawing: Rc<Drawing>,
    /// One for each lane.
    pub drawn: Vec<wire::Lane>,
}

/// Each distinct plan once.
fn plans_of(lanes: &[Lane]) -> Vec<Rc<Planned>> {
    let mut plans: Vec<Rc<Planned>> = Vec::new();
    for planned in lanes.iter().filter_map(|lane| lane.planned.as_ref()) {
        if !plans.iter().any(|other| Rc::ptr_eq(other, planned)) {
            plans.push(planned.clone());
        }
    }
    plans
}

impl Shown {
    pub fn new(
        files: Rc<dyn Files>,
        scenario: Scenario,
        lanes: Vec<Lane>,
        previous: Option<&Shown>,
    ) -> Self {
        let places = Places::new(scenario.sources.clone(), files);
        let plans = plans_of(&lanes);
        let previous = previous.filter(|previous| previous.drawing.is_of(&plans));
        let drawing = previous.map_or_else(
            || Rc::new(Drawing::new(&plans)),
            |previous| previous.drawing.clone(),
        );
        let draw = |lane: &Lane| {
            let unchanged = previous
                .and_then(|previous| previous.drawn_before(lane))
                .cloned();
            let drawn = unchanged.unwrap_or_else(|| super::lane::lane(lane, &drawing, &places));
            wire::Lane {
                proposals: super::lane::proposals(&scenario, lane),
                ..drawn
            }
        };
        let drawn = lanes.iter().map(draw).collect();
        Self {
            scenario,
            lanes,
            places,
            drawing,
            drawn,
        }
    }

    pub fn in_force(&self) -> InForce<'_> {
        InForce {
            scenario: &self.scenario,
            lanes: &self.lanes,
        }
    }

    fn drawn_before(&self, lane: &Lane) -> Option<&wire::Lane> {
        let ran = lane.result.as_ref().ok()?;
        let chart_labels = |ran: &Ran| -> Vec<String> {
            ran.prepared
                .limits
                .iter()
                .chain(&ran.prepared.buckets)
                .map(Pool::label)
                .collect()
        };
        let is_same = |old: &Lane| {
            old.summary == lane.summary
                && old.result.as_ref().is_ok_and(|old| {
                    Rc::ptr_eq(&old.run, &ran.run) && chart_labels(old) == chart_labels(ran)
                })
        };
        Some(&self.drawn[self.lanes.iter().position(is_same)?])
    }

    /// What the page needs if it has `previous` already.
    pub fn update(&self, previous: Option<&Shown>) -> RunUpdate {
        let picture = &self.drawing.picture;
        let has_drawing =
            previous.is_some_and(|previous| Rc::ptr_eq(&previous.drawing, &self.drawing));
        let has_picture =
            has_drawing || previous.is_some_and(|previous| previous.drawing.picture == *picture);
        RunUpdate {
            title: self.scenario.title.as_deref().map(str::to_owned),
            picture: (!has_picture).then(|| picture.clone()),
            places: (!has_drawing).then(|| self.drawing.places(&self.places)),
            lanes: self.drawn.clone(),
            end_ms: self
                .drawn
                .iter()
                .map(|lane| lane.end_ms)
                .fold(0.0, f64::max),
            controls: self.controls(),
        }
    }
}
