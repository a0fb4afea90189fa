//! What the operations of an instance did, from the start of the run to its end.

use std::ops::Range;

use planground_sim::{Action, Cause, Millis, NEVER, OperationId, Segment};

use super::context::SimulatedLane;
use super::sentence::{count, say};
use crate::wire::{Episode, Sentence, State};

/// If an operation has many episodes, only this many are listed at each end.
const HISTORY_ENDS: usize = 10;

impl SimulatedLane<'_> {
    /// The episodes of some operations of one instance, which must be in the order of their starts.
    pub(super) fn history(&self, operations: &[OperationId]) -> Vec<Episode> {
        let mut history = Vec::new();

        // While one operation runs, it goes without saying that the next one waits. So an
        // operation's waits are listed only from the end of the one before it.
        let mut previous_end = 0.0_f64;
        for &id in operations {
            for mut episode in self.episodes_until_end(id) {
                if episode.state == State::Waiting {
                    episode.from_ms = episode.from_ms.max(previous_end);
                    if episode.from_ms >= episode.to_ms {
                        continue;
                    }
                }
                history.push(episode);
            }
            history.extend(self.episode_after_end(id));

            let ended = self.run.trace().ended[id];
            if ended != NEVER {
                previous_end = previous_end.max(ended as f64);
            }
        }

        history.sort_by(|a, b| a.from_ms.total_cmp(&b.from_ms));
        history
    }

    fn episodes_until_end(&self, id: OperationId) -> Vec<Episode> {
        let describe = |segment: &Segment| {
            let activity = match segment.cause {
                Cause::Working => say!("runs"),
                cause => self.activity(id, cause),
            };
            self.episode(
                id,
                segment.from..segment.to,
                state_of(segment.cause),
                activity,
            )
        };

        let segments = self.run.segments(id);
        if segments.len() <= 2 * HISTORY_ENDS + 1 {
            return segments.iter().map(describe).collect();
        }

        let (first, rest) = segments.split_at(HISTORY_ENDS);
        let (middle, last) = rest.split_at(rest.len() - HISTORY_ENDS);
        let activity = say!("waits {}", count(middle.len(), "more time"));
        let time = middle[0].from..last[0].from;

        let mut episodes: Vec<Episode> = first.iter().map(describe).collect();
        episodes.push(self.episode(id, time, state_of(middle[0].cause), activity));
        episodes.extend(last.iter().map(describe));
        episodes
    }

    /// The failure of the operation, or else the time until its object is healthy.
    fn episode_after_end(&self, id: OperationId) -> Option<Episode> {
        let trace = self.run.trace();
        let (ended, healthy) = (trace.ended[id], trace.healthy[id]);

        if let Some(failure) = self.ran.failure(id) {
            let activity = say!("fails: {}", &*failure.summary);
            return Some(self.episode(id, ended..ended, State::Failed, activity));
        }

        let activity = match self.action(id) {
            Action::Create => say!("has ended, but the object is not healthy yet"),
            _ => say!("has ended, but the object is restarting"),
        };
        (ended < healthy && healthy != NEVER)
            .then(|| self.episode(id, ended..healthy, State::WarmingUp, activity))
    }

    fn episode(
        &self,
        id: OperationId,
        time: Range<Millis>,
        state: State,
        activity: Sentence,
    ) -> Episode {
        Episode {
            from_ms: time.start as f64,
            to_ms: time.end as f64,
            operation: id.raw(),
            state,
            sentence: say!("The {} {}.", self.noun(id), activity),
        }
    }
}

fn state_of(cause: Cause) -> State {
    match cause {
        Cause::Dependency { .. }
        | Cause::WarmingUp { .. }
        | Cause::Step { .. }
        | Cause::Recorded => State::Waiting,
        Cause::Slot | Cause::Limit { .. } => State::Ready,
        Cause::Lock => State::Locked,
        Cause::Backoff { .. } => State::BackingOff,
        Cause::Working => State::Running,
        Cause::Skipped { .. } => State::Skipped,
    }
}
