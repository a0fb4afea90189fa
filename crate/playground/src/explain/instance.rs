//! Explains one instance, or one of its operations.

use planground_planner::{Action, ChangeId};
use planground_sim::{Cause, Millis, NEVER, OperationId};

use super::context::{PlannedLane, SimulatedLane};
use super::sentence::{code, duration, percent, say};
use crate::view::CurrentRun;
use crate::wire::{Explanation, NONE, Sentence, Topic};

pub fn explain_cell(
    current: &CurrentRun,
    lane: usize,
    cell: u32,
    at: Millis,
) -> Option<Explanation> {
    let mut answer = empty_answer(current, cell)?;
    let address = &current.drawing.addresses[cell as usize];

    let planned = PlannedLane::of(current, lane);
    let first_change = planned.and_then(|planned| planned.plan.find(address));
    let Some((planned, first_change)) = planned.zip(first_change) else {
        let variant = code(&current.lanes[lane].variant.name);
        let sentence = say!("{} is not in the plan of {}.", code(address), variant);
        answer.add(Topic::Change, "In this variant", vec![sentence]);
        return Some(answer);
    };

    // The changes of an instance's deposed objects follow its own.
    let changes: Vec<ChangeId> = (first_change.index()..planned.plan.changes.len())
        .map(ChangeId::new)
        .take_while(|id| planned.change(*id).address == *address)
        .collect();

    let cells = &planned.drawn.cells;
    let shown = cells.segment_operation[cells.tracks.segment_at(cell, at as f64)];
    match planned.simulated().filter(|_| shown != NONE) {
        Some(simulated) => {
            let operations = simulated.operations_in_cell(cell);
            let shown = OperationId::from_raw(shown);
            simulated.add_operations(&mut answer, shown, &operations, &changes, at);
        }
        None => planned.add_changes(&mut answer, &changes),
    }
    Some(answer)
}

pub fn explain_operation(
    current: &CurrentRun,
    lane: usize,
    id: OperationId,
    at: Millis,
) -> Option<Explanation> {
    let simulated = SimulatedLane::of(current, lane)?;
    let cell = *simulated.drawn.operations.cell.get(id.index())?;

    let mut answer = empty_answer(current, cell)?;
    answer.title = simulated.title(id);
    simulated.add_operations(&mut answer, id, &[id], &[simulated.change_of(id)], at);
    Some(answer)
}

fn empty_answer(current: &CurrentRun, cell: u32) -> Option<Explanation> {
    let cells = &current.drawing.picture.cells;
    let title = cells.address.get(cell as usize)?.clone();
    let span = current.drawing.box_spans[cells.r#box[cell as usize] as usize];
    Some(Explanation::new(title, current.locator.place_of(span)))
}

impl PlannedLane<'_> {
    /// Adds what the plan says about one instance. Its own change comes first among these.
    fn add_changes(&self, answer: &mut Explanation, changes: &[ChangeId]) {
        let heading = match self.change(changes[0]).action {
            Action::NoOp => "Why nothing happens",
            Action::Create => "Why it is created",
            Action::Read => "Why it is read during the apply",
            Action::Update => "Why it is updated",
            Action::DeleteThenCreate | Action::CreateThenDelete => "Why it is replaced",
            Action::Delete => "Why it is destroyed",
            Action::Forget => "Why it is removed from the state",
        };
        let reasons = changes.iter().flat_map(|id| self.why_changed(*id));
        answer.add(Topic::Change, heading, reasons.collect());

        let unknowns = self.why_unknown(changes[0]);
        answer.add(Topic::Unknown, "Known only after apply", unknowns);
    }
}

impl SimulatedLane<'_> {
    /// The operations of a cell, in the order in which they start.
    fn operations_in_cell(&self, cell: u32) -> Vec<OperationId> {
        let mut operations: Vec<OperationId> = (0..)
            .zip(self.drawn.operations.cell.iter())
            .filter_map(|(id, other)| (*other == cell).then_some(OperationId::new(id)))
            .collect();
        operations.sort_by_key(|id| self.run.trace().started[*id]);
        operations
    }

    /// Adds everything about some operations of one instance. `shown` is the one among them that
    /// the page shows at this moment.
    fn add_operations(
        &self,
        answer: &mut Explanation,
        shown: OperationId,
        operations: &[OperationId],
        changes: &[ChangeId],
        at: Millis,
    ) {
        let activity = self.activity_at(shown, say!("the {}", self.noun(shown)), at);
        answer.add(Topic::Now, "Right now", activity);
        self.add_changes(answer, changes);

        let order = operations.iter().flat_map(|id| self.comes_after(*id));
        answer.add(Topic::Order, "What it comes after", order.collect());
        let critical = self.share_of_critical_path(operations);
        answer.add(Topic::CriticalPath, "Critical path", critical);
        let cloud = self.cloud_settings(operations);
        answer.add(Topic::Cloud, "The simulated cloud", cloud);
        answer.history = self.history(operations);

        for &id in operations {
            answer.may_change_at(self.drawn.operations.tracks.moments(id.raw()), at);
        }
        // While it waits, any event can change who holds a slot or which dependency is awaited.
        if !matches!(self.run.cause_at(shown, at), None | Some(Cause::Working)) {
            answer.may_change_at(&self.drawn.event_times, at);
        }
    }

    fn share_of_critical_path(&self, operations: &[OperationId]) -> Vec<Sentence> {
        let trace = self.run.trace();

        let mut sentences = Vec::new();
        for &id in operations {
            if self.drawn.critical_path.contains(&id.raw()) {
                let time = trace.ended[id] - trace.started[id];
                sentences.push(say!(
                    "The {} is on the critical path, the chain of operations that decides how long \
                     the apply takes. It takes {}, or {} of the run.",
                    self.noun(id),
                    duration(time),
                    percent(time, self.run.figures().duration)
                ));
            }
        }

        let has_started = |id: &OperationId| trace.started[*id] != NEVER;
        if sentences.is_empty() && operations.iter().any(has_started) {
            sentences.push(say!(
                "It is not on the critical path, the chain of operations that decides how long \
                 the apply takes."
            ));
        }
        sentences
    }
}
