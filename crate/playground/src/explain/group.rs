//! A resource with all its instances, or a module with all that is in it.

use std::ops::Range;

use planground_planner::{Action, ChangeId};
use planground_report::edges::Reasoned;
use planground_sim::Millis;

use super::instance;
use super::scene::{Played, Scene};
use super::sentence::{count, grouped, list, moment, say};
use crate::view::Shown;
use crate::wire::{Explanation, NONE, Sentence, State, Topic};

/// The most dependencies that are told, each way.
const MAX_EDGES: usize = 8;

const STATES: [(State, &str); 10] = [
    (State::Running, "running"),
    (State::BackingOff, "backing off"),
    (State::Locked, "queueing in the provider"),
    (State::Ready, "ready but without a slot"),
    (State::Waiting, "waiting"),
    (State::WarmingUp, "warming up"),
    (State::Failed, "failed"),
    (State::Skipped, "skipped"),
    (State::Done, "done"),
    (State::Unchanged, "unchanged"),
];

const ACTIONS: [(Action, &str); 8] = [
    (Action::DeleteThenCreate, "replaced"),
    (Action::CreateThenDelete, "replaced by creating first"),
    (Action::Delete, "destroyed"),
    (Action::Read, "read during the apply"),
    (Action::Update, "updated"),
    (Action::Create, "created"),
    (Action::Forget, "forgotten"),
    (Action::NoOp, "left alone"),
];

pub fn r#box(shown: &Shown, lane: usize, index: u32, at: Millis) -> Option<Explanation> {
    let drawn = shown.drawing.picture.boxes.get(index as usize)?;
    if drawn.cell_count == 1 {
        let mut answer = instance::cell(shown, lane, drawn.first_cell, at)?;
        answer.add(Topic::Order, "Its edges", edges(shown, &(index..index + 1)));
        return Some(answer);
    }
    let span = shown.drawing.box_spans[index as usize];
    let answer = Explanation::new(
        drawn.address.clone(),
        span.map(|span| shown.places.of(span)),
    );
    Some(tell(answer, shown, lane, index..index + 1, at))
}

pub fn frame(shown: &Shown, lane: usize, index: u32, at: Millis) -> Option<Explanation> {
    let picture = &shown.drawing.picture;
    let address = &picture.frames.get(index as usize)?.address;
    // Boxes are in address order, so those of one module are next to each other.
    let prefix = format!("{address}.");
    let first = picture
        .boxes
        .iter()
        .position(|drawn| drawn.address.starts_with(&prefix))?;
    let inside = picture.boxes[first..]
        .iter()
        .take_while(|drawn| drawn.address.starts_with(&prefix))
        .count();
    let span = shown.drawing.frame_spans[index as usize];
    let answer = Explanation::new(address.clone(), span.map(|span| shown.places.of(span)));
    Some(tell(
        answer,
        shown,
        lane,
        first as u32..(first + inside) as u32,
        at,
    ))
}

fn tell(
    mut answer: Explanation,
    shown: &Shown,
    lane: usize,
    boxes: Range<u32>,
    at: Millis,
) -> Explanation {
    let all = &shown.drawing.picture.boxes;
    let (first, last) = (&all[boxes.start as usize], &all[boxes.end as usize - 1]);
    let cells = first.first_cell..last.first_cell + last.cell_count;
    match Scene::of(shown, lane) {
        Some(scene) => {
            if let Some(played) = scene.played() {
                answer.add(Topic::Now, "Right now", played.states(cells.clone(), at));
                answer.changes_at(&played.drawn.event_times, at);
            }
            answer.add(Topic::Change, "What the plan does", scene.actions(&cells));
        }
        None => answer.add(
            Topic::Change,
            "In this variant",
            vec![say!("This variant could not be planned.")],
        ),
    }
    answer.add(Topic::Order, "Its edges", edges(shown, &boxes));
    answer
}

fn edges(shown: &Shown, boxes: &Range<u32>) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    for (is_incoming, noun) in [(true, "more incoming edge"), (false, "more outgoing edge")] {
        let crosses = |edge: &&Reasoned<_>| {
            boxes.contains(&edge.to) == is_incoming && boxes.contains(&edge.from) != is_incoming
        };
        let mut crossing = shown.drawing.dependencies.iter().filter(crosses);
        let tell = |edge: &Reasoned<_>| {
            say!(
                "{}.",
                shown.dependence(shown.r#box(edge.to), shown.r#box(edge.from), edge.reason)
            )
        };
        sentences.extend(crossing.by_ref().take(MAX_EDGES).map(tell));
        let more = crossing.count();
        sentences.extend((more > 0).then(|| say!("It has {}.", count(more, noun))));
    }
    sentences
}

impl Scene<'_> {
    /// How many instances get each action, and why the first of the most drastic does.
    fn actions(&self, cells: &Range<u32>) -> Vec<Sentence> {
        let own = (0..)
            .map(ChangeId)
            .zip(&self.placed.cells)
            .filter(|(_, cell)| cells.contains(cell));
        let own: Vec<ChangeId> = own.map(|(id, _)| id).collect();
        let tally = |(action, words): (Action, &'static str)| {
            let mut alike = own.iter().filter(|id| self.change(**id).action == action);
            alike.next().map(|first| (*first, alike.count() + 1, words))
        };
        let tallies: Vec<_> = ACTIONS.into_iter().filter_map(tally).collect();
        let Some((example, ..)) = tallies.first() else {
            return vec![say!("It has no instances in this variant.")];
        };
        let parts = match tallies[..] {
            [(_, 2.., words)] => say!("all {}", words),
            _ => list(&tallies, |(_, number, words)| {
                format!("{} {words}", grouped(*number)).into()
            }),
        };
        [
            vec![say!("{}: {}.", count(own.len(), "instance"), parts)],
            self.why_changed(*example),
        ]
        .concat()
    }
}

impl Played<'_> {
    /// How many cells are in each state, and what holds up the first that waits.
    pub(super) fn states(&self, cells: Range<u32>, at: Millis) -> Vec<Sentence> {
        let drawn = &self.drawn.cells;
        let segments: Vec<usize> = cells
            .clone()
            .map(|cell| drawn.tracks.segment_at(cell, at as f64))
            .collect();
        let tally = |(state, words): (State, &'static str)| {
            let mut alike = segments
                .iter()
                .filter(|segment| drawn.tracks.state[**segment] == state);
            alike.next().map(|first| {
                (
                    state,
                    drawn.segment_operation[*first],
                    alike.count() + 1,
                    words,
                )
            })
        };
        let tallies: Vec<_> = STATES.into_iter().filter_map(tally).collect();
        if tallies.iter().all(|(_, operation, ..)| *operation == NONE) {
            return Vec::new();
        }
        let parts: Vec<String> = tallies
            .iter()
            .map(|(.., number, words)| format!("{} {words}", grouped(*number)))
            .collect();
        let mut sentences = vec![say!("{}.", parts.join(", "))];
        let is_held_up = |state: State| {
            !matches!(
                state,
                State::Running | State::WarmingUp | State::Done | State::Unchanged
            )
        };
        if let Some(&(_, id, ..)) = tallies.iter().find(|(state, ..)| is_held_up(*state)) {
            sentences.extend(self.now(id, self.operation(id), at));
        } else {
            let operations = &self.drawn.operations;
            let ends = operations
                .cell
                .iter()
                .zip(operations.end.iter())
                .filter(|(cell, _)| cells.contains(cell));
            let end = ends
                .map(|(_, end)| *end as Millis)
                .max()
                .unwrap_or_default();
            sentences.push(say!(
                "The last operation {} at {}.",
                if end <= at { "ended" } else { "ends" },
                moment(end)
            ));
        }
        sentences
    }
}
