//! What each operation and each cell is doing over time.

use std::ops::Range;

use planground_sim::{self as sim, EventKind, Millis, NEVER, OperationResult, Run};

use crate::wire::{Action, Column, Health, LaneCells, NONE, Operations, State, Tracks};

/// Of a cell's operations, the one whose state comes first here is shown.
const MOST_TELLING: [State; 9] = [
    State::Running,
    State::Locked,
    State::BackingOff,
    State::Failed,
    State::Ready,
    State::WarmingUp,
    State::Waiting,
    State::Skipped,
    State::Done,
];

/// So many refused attempts of an operation start a segment each. The last segment covers the rest.
const MAX_BACKOFFS: u8 = 20;

impl Tracks {
    fn empty() -> Self {
        Self {
            first: Column(vec![0]),
            ..Self::default()
        }
    }

    pub(crate) fn segments(&self, item: u32) -> Range<usize> {
        self.first[item as usize] as usize..self.first[item as usize + 1] as usize
    }

    /// The index of an item's segment at a moment.
    pub(crate) fn segment_at(&self, item: u32, at: f64) -> usize {
        let segments = self.segments(item);
        segments.start
            + self.at[segments]
                .partition_point(|start| *start <= at)
                .saturating_sub(1)
    }

    pub(crate) fn state_at(&self, item: u32, at: f64) -> State {
        self.state[self.segment_at(item, at)]
    }

    fn end_item(&mut self) {
        self.first.push(self.at.len() as u32);
    }
}

pub fn operations(run: &Run, cell_of_instance: &[u32]) -> Operations {
    let (trace, planned) = (run.trace(), &run.simulation().graph().work().operations);
    let attempts = attempts(run);
    let (mut attempts, mut stages) = (&attempts[..], Vec::new());
    let mut tracks = Tracks::empty();
    for (id, outcome) in trace.outcome.iter().enumerate() {
        let (ended, healthy) = (trace.ended[id], trace.healthy[id]);
        let ending = match outcome {
            OperationResult::Completed if healthy == NEVER => (ended, State::Done),
            OperationResult::Completed => (healthy, State::Done),
            OperationResult::Failed(_) => (ended, State::Failed),
            OperationResult::Skipped => (run.skipped_at(id as u32), State::Skipped),
        };
        stages.clear();
        stages.extend([
            (0, State::Waiting),
            (trace.ready[id], State::Ready),
            (trace.started[id], State::Locked),
        ]);
        let own = take_while(&mut attempts, |(operation, _)| *operation as usize == id);
        stages.extend(own.iter().map(|(_, at)| (*at, State::BackingOff)));
        stages.extend([
            (trace.accepted[id], State::Running),
            (ended, State::WarmingUp),
            ending,
        ]);
        // A stage that a later one reaches back to took no time, or never came.
        for (index, &(at, state)) in stages.iter().enumerate() {
            if stages[index + 1..].iter().all(|(later, _)| at < *later) {
                tracks.at.push(at as f64);
                tracks.state.push(state);
            }
        }
        tracks.end_item();
    }
    let moments = |column: &[Millis]| {
        column
            .iter()
            .map(|at| if *at == NEVER { -1.0 } else { *at as f64 })
            .collect()
    };
    Operations {
        cell: planned
            .iter()
            .map(|operation| cell_of_instance[operation.instance as usize])
            .collect(),
        action: planned
            .iter()
            .map(|operation| action(operation.action))
            .collect(),
        slot: run
            .slot_rows()
            .into_iter()
            .map(|row| row.unwrap_or(NONE))
            .collect(),
        start: moments(&trace.started),
        end: moments(&trace.ended),
        tracks,
    }
}

/// The first refused attempts of each operation, by operation and then by time.
fn attempts(run: &Run) -> Vec<(u32, Millis)> {
    let mut counts = vec![0; run.trace().outcome.len()];
    let mut attempts = Vec::new();
    for event in &run.trace().events {
        if let EventKind::Throttled(id) | EventKind::Conflicted(id) = event.kind
            && counts[id as usize] < MAX_BACKOFFS
        {
            counts[id as usize] += 1;
            attempts.push((id, event.at));
        }
    }
    attempts.sort_by_key(|(id, _)| *id);
    attempts
}

fn action(action: sim::Action) -> Action {
    match action {
        sim::Action::Create => Action::Create,
        sim::Action::Update => Action::Update,
        sim::Action::Delete => Action::Delete,
        sim::Action::Read => Action::Read,
        sim::Action::Refresh => Action::Refresh,
    }
}

/// A change in the objects of one of a cell's instances.
pub struct HealthChange {
    pub cell: u32,
    pub at: f64,
    pub healthy: i32,
    pub objects: i32,
}

/// `actions` has `None` for a cell that is not in the plan. `health` is sorted by cell, then by
/// time.
pub fn cells(
    actions: &[Option<Action>],
    operations: &Operations,
    mut health: &[HealthChange],
) -> LaneCells {
    let mut by_cell: Vec<u32> = (0..operations.cell.len() as u32).collect();
    // Among equals, the operation that starts first is shown.
    by_cell.sort_by_key(|id| {
        (
            operations.cell[*id as usize],
            operations.start[*id as usize].to_bits(),
        )
    });
    let mut by_cell = &by_cell[..];
    let mut cells = LaneCells {
        tracks: Tracks::empty(),
        ..LaneCells::default()
    };
    let mut moments = Vec::new();
    for (cell, action) in (0..).zip(actions) {
        let own = take_while(&mut by_cell, |id| operations.cell[*id as usize] == cell);
        let mut changes = take_while(&mut health, |change| change.cell == cell);
        moments.clear();
        moments.push(0.0);
        moments.extend(changes.iter().map(|change| change.at));
        own.iter().for_each(|id| {
            moments.extend_from_slice(&operations.tracks.at[operations.tracks.segments(*id)])
        });
        moments.sort_by(f64::total_cmp);
        moments.dedup();

        let idle = if action.is_some() {
            State::Unchanged
        } else {
            State::Absent
        };
        let (mut healthy, mut objects, mut previous) = (0, 0, None);
        for &at in &moments {
            for change in take_while(&mut changes, |change| change.at <= at) {
                (healthy, objects) = (healthy + change.healthy, objects + change.objects);
            }
            let health = match (healthy, objects) {
                (1.., _) => Health::Healthy,
                (_, 1..) => Health::Down,
                _ => Health::Missing,
            };
            let operation = shown(own, &operations.tracks, at);
            let segment = operation.map(|id| operations.tracks.segment_at(id, at));
            if previous.replace((segment, health)) != Some((segment, health)) {
                cells.tracks.at.push(at);
                cells
                    .tracks
                    .state
                    .push(segment.map_or(idle, |segment| operations.tracks.state[segment]));
                cells.segment_operation.push(operation.unwrap_or(NONE));
                cells.segment_health.push(health);
            }
        }
        cells.tracks.end_item();
        cells.action.push(action.unwrap_or(Action::Nothing));
    }
    cells
}

fn shown(own: &[u32], tracks: &Tracks, at: f64) -> Option<u32> {
    let states = own.iter().map(|id| (tracks.state_at(*id, at), *id));
    match states.min_by_key(|(state, _)| MOST_TELLING.iter().position(|other| other == state))? {
        (State::Done, _) => own.last().copied(),
        (_, id) => Some(id),
    }
}

fn take_while<'a, T>(items: &mut &'a [T], belongs: impl Fn(&T) -> bool) -> &'a [T] {
    let (taken, rest) = items.split_at(items.iter().take_while(|item| belongs(item)).count());
    *items = rest;
    taken
}

/// The operations of a lane that was refused.
pub fn no_operations() -> Operations {
    Operations {
        tracks: Tracks::empty(),
        ..Operations::default()
    }
}
