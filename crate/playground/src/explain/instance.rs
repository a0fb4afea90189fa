//! Everything about one instance, or one of its operations.

use planground_planner::{Action, ChangeId};
use planground_sim::{Millis, NEVER, OperationId};

use super::scene::{Played, Scene};
use super::sentence::{code, duration, percent, say};
use crate::view::Shown;
use crate::wire::{Explanation, NONE, Sentence, State, Topic};

pub fn cell(shown: &Shown, lane: usize, index: u32, at: Millis) -> Option<Explanation> {
    let mut answer = about(shown, index)?;
    let address = &shown.drawing.addresses[index as usize];
    let Some((scene, first)) =
        Scene::of(shown, lane).and_then(|scene| Some((scene, scene.plan.find(address)?)))
    else {
        let absent = say!(
            "{} is not in the plan of {}.",
            code(address),
            code(&shown.lanes[lane].variant.name)
        );
        answer.add(Topic::Change, "In this variant", vec![absent]);
        return Some(answer);
    };
    let objects = scene.plan.changes[first.0 as usize..]
        .iter()
        .take_while(|change| change.address == *address);
    let changes: Vec<ChangeId> = (first.0..)
        .zip(objects)
        .map(|(id, _)| ChangeId(id))
        .collect();
    let cells = &scene.drawn.cells;
    let current = cells.segment_operation[cells.tracks.segment_at(index, at as f64)];
    match scene.played().filter(|_| current != NONE) {
        Some(played) => {
            let own = (0..)
                .zip(played.drawn.operations.cell.iter())
                .filter(|(_, cell)| **cell == index);
            let mut operations: Vec<OperationId> = own.map(|(id, _)| id).collect();
            operations.sort_by_key(|id| played.run.trace().started[*id as usize]);
            played.tell(&mut answer, current, &operations, &changes, at);
        }
        None => scene.tell_changes(&mut answer, &changes),
    }
    Some(answer)
}

pub fn operation(shown: &Shown, lane: usize, id: OperationId, at: Millis) -> Option<Explanation> {
    let played = Scene::of(shown, lane)?.played()?;
    let mut answer = about(shown, *played.drawn.operations.cell.get(id as usize)?)?;
    answer.title = played.title(id);
    played.tell(&mut answer, id, &[id], &[played.change_of(id)], at);
    Some(answer)
}

fn about(shown: &Shown, cell: u32) -> Option<Explanation> {
    let cells = &shown.drawing.picture.cells;
    let title = cells.address.get(cell as usize)?.clone();
    let span = shown.drawing.box_spans[cells.r#box[cell as usize] as usize];
    Some(Explanation::new(
        title,
        span.map(|span| shown.places.of(span)),
    ))
}

impl Scene<'_> {
    pub(super) fn tell_changes(&self, answer: &mut Explanation, changes: &[ChangeId]) {
        let heading = match self.change(changes[0]).action {
            Action::NoOp => "Why nothing happens",
            Action::Create => "Why it is created",
            Action::Read => "Why it is read so late",
            Action::Update => "Why it is updated",
            Action::DeleteThenCreate | Action::CreateThenDelete => "Why it is replaced",
            Action::Delete => "Why it is destroyed",
            Action::Forget => "Why it is forgotten",
        };
        answer.add(
            Topic::Change,
            heading,
            changes
                .iter()
                .flat_map(|id| self.why_changed(*id))
                .collect(),
        );
        answer.add(
            Topic::Unknown,
            "Known only after apply",
            self.why_unknown(changes[0]),
        );
    }
}

impl Played<'_> {
    /// `acme_vm.node[0] (create)`
    pub(super) fn title(&self, id: OperationId) -> String {
        format!(
            "{} ({})",
            self.change(self.change_of(id)).address,
            self.noun(id)
        )
    }

    fn tell(
        &self,
        answer: &mut Explanation,
        current: OperationId,
        all: &[OperationId],
        changes: &[ChangeId],
        at: Millis,
    ) {
        answer.add(
            Topic::Now,
            "Right now",
            self.now(current, say!("the {}", self.noun(current)), at),
        );
        self.tell_changes(answer, changes);
        answer.add(
            Topic::Order,
            "What it comes after",
            all.iter().flat_map(|id| self.order(*id)).collect(),
        );
        answer.add(Topic::CriticalPath, "Critical path", self.criticality(all));
        answer.add(Topic::Cloud, "The simulated cloud", self.cloud(all));

        // An operation's waits are told from the end of the one before it.
        let mut told_until = 0.0_f64;
        for &id in all {
            let (ended, since) = (self.run.trace().ended[id as usize], told_until);
            for mut episode in self.history(id) {
                if episode.state == State::Waiting {
                    episode.from_ms = episode.from_ms.max(since);
                }
                if episode.state != State::Waiting || episode.from_ms < episode.to_ms {
                    answer.history.push(episode);
                }
            }
            told_until = if ended == NEVER {
                since
            } else {
                since.max(ended as f64)
            };
            answer.changes_at(
                &self.drawn.operations.tracks.at[self.drawn.operations.tracks.segments(id)],
                at,
            );
        }
        answer
            .history
            .sort_by(|a, b| a.from_ms.total_cmp(&b.from_ms));
        // Who holds a slot, and which dependency is awaited, can change with any event.
        if self
            .run
            .cause_at(current, at)
            .is_some_and(|cause| cause != planground_sim::Cause::Working)
        {
            answer.changes_at(&self.drawn.event_times, at);
        }
    }

    fn criticality(&self, operations: &[OperationId]) -> Vec<Sentence> {
        let (trace, total) = (self.run.trace(), self.run.summary().duration);
        let critical = operations
            .iter()
            .filter(|id| self.drawn.critical_path.contains(id));
        let tell = |id: &OperationId| {
            let own = trace.ended[*id as usize] - trace.started[*id as usize];
            let template = "The {} is on the critical path, the chain that ended last. It takes {}, or {} of the run.";
            say!(template, self.noun(*id), duration(own), percent(own, total))
        };
        let sentences: Vec<Sentence> = critical.map(tell).collect();
        let has_run = operations
            .iter()
            .any(|id| trace.started[*id as usize] != NEVER);
        if sentences.is_empty() && has_run {
            return vec![say!(
                "It is not on the critical path, the chain that ended last."
            )];
        }
        sentences
    }
}
