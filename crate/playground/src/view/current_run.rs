//! The run that is on screen. It is kept to answer questions about it, and so that the next run can
//! take over the parts that have not changed.

use std::rc::Rc;

use planground_scenario::edit::InForce;
use planground_scenario::{Lane, Planned, Pool, Ran, Scenario};

use super::chapters::Chapters;
use super::lane::draw_lane;
use super::locator::Locator;
use super::picture::Drawing;
use super::proposals::missing_features;
use crate::wire::{self, Caption, RunUpdate};

pub struct CurrentRun {
    pub scenario: Rc<Scenario>,
    /// The applies that are on screen, which make one of the chapters.
    pub lanes: Vec<Lane>,
    pub chapters: Chapters,
    /// Each of the lanes as the page has it.
    pub drawn_lanes: Vec<wire::Lane>,
    pub drawing: Rc<Drawing>,
    pub locator: Locator,
}

impl CurrentRun {
    pub fn new(
        scenario: Rc<Scenario>,
        chapters: Chapters,
        locator: Locator,
        previous: Option<&CurrentRun>,
    ) -> Self {
        let lanes = chapters.lanes();

        // The engine caches plans, so while only settings change they are the very same ones.
        let plans = distinct_plans(&lanes);
        let reusable = previous.filter(|previous| previous.drawing.is_of(&plans));
        let drawing = match reusable {
            Some(previous) => previous.drawing.clone(),
            None => Rc::new(Drawing::new(&plans)),
        };

        let mut drawn_lanes = Vec::new();
        for lane in &lanes {
            let mut drawn = match reusable.and_then(|previous| previous.drawn_before(lane)) {
                Some(unchanged) => unchanged.clone(),
                None => draw_lane(lane, &drawing, &locator),
            };
            // These can change while the run stays the same.
            (drawn.proposals, drawn.availability) = missing_features(&scenario, lane);
            drawn.end_ms = lane.summary.figures.settled as f64;
            drawn_lanes.push(drawn);
        }

        Self {
            scenario,
            lanes,
            chapters,
            drawn_lanes,
            drawing,
            locator,
        }
    }

    /// What the page needs in order to show this run, if it has `previous` already.
    pub fn update_from(&self, previous: Option<&CurrentRun>, captions: Vec<Caption>) -> RunUpdate {
        let picture = &self.drawing.picture;
        let old_drawing = previous.map(|previous| &previous.drawing);
        let has_drawing = old_drawing.is_some_and(|old| Rc::ptr_eq(old, &self.drawing));
        let has_picture = has_drawing || old_drawing.is_some_and(|old| old.picture == *picture);

        let ends = self.drawn_lanes.iter().map(|lane| lane.end_ms);
        RunUpdate {
            title: self.scenario.title().map(str::to_owned),
            picture: (!has_picture).then(|| picture.clone()),
            block_places: (!has_drawing).then(|| self.drawing.block_places(&self.locator)),
            lanes: self.drawn_lanes.clone(),
            end_ms: ends.fold(0.0, f64::max),
            controls: self.controls(),
            story: self.chapters.describe(),
            captions,
        }
    }

    /// The last apply of a lane's variant.
    pub fn story_of<'a>(&'a self, lane: &'a Lane) -> &'a Lane {
        let mut stories = self.chapters.stories.iter();
        stories
            .find(|it| it.variant.name == lane.variant.name)
            .unwrap_or(lane)
    }

    /// The controls change the present, whichever chapter is on screen.
    pub fn in_force(&self) -> InForce<'_> {
        InForce {
            scenario: &self.scenario,
            lanes: &self.chapters.stories,
        }
    }

    /// One of this run's lanes that looks exactly as a lane of the next run would.
    fn drawn_before(&self, lane: &Lane) -> Option<&wire::Lane> {
        let ran = lane.result.as_ref().ok()?;
        let is_same_run =
            |old: &Ran| Rc::ptr_eq(&old.run, &ran.run) && chart_labels(old) == chart_labels(ran);
        let is_same_lane =
            |old: &Lane| old.summary == lane.summary && old.result.as_ref().is_ok_and(is_same_run);

        let position = self.lanes.iter().position(is_same_lane)?;
        Some(&self.drawn_lanes[position])
    }
}

/// The page can draw a plan, and also a cycle that kept a variant from being planned.
pub fn has_something_to_draw(lane: &Lane) -> bool {
    let has_cycle = matches!(&lane.result, Err(refused) if !refused.cycle.is_empty());
    lane.planned.is_some() || has_cycle
}

fn distinct_plans(lanes: &[Lane]) -> Vec<Rc<Planned>> {
    let mut plans: Vec<Rc<Planned>> = Vec::new();
    for planned in lanes.iter().filter_map(|lane| lane.planned.as_ref()) {
        if !plans.iter().any(|other| Rc::ptr_eq(other, planned)) {
            plans.push(planned.clone());
        }
    }
    plans
}

/// A selector can be rewritten without changing the run, and the charts then need its new text.
fn chart_labels(ran: &Ran) -> Vec<String> {
    let limits = ran.prepared.limits.iter().map(Pool::label);
    let buckets = ran.prepared.buckets.iter().map(Pool::label);
    limits.chain(buckets).collect()
}
