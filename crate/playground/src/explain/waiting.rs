//! What an operation is doing or waiting for.

use planground_planner::ChangeId;
use planground_sim::{Action, Cause, Millis, NEVER, OperationId, OperationResult, Segment, StepId};

use super::scene::Played;
use super::sentence::{code, count, duration, list, moment, say};
use crate::wire::{Episode, Sentence, State};

/// Of a longer history, this many episodes are told at each end.
const HISTORY_ENDS: usize = 10;

impl Played<'_> {
    /// The operation's state at a moment, and what lies behind it.
    pub(super) fn now(&self, id: OperationId, name: Sentence, at: Millis) -> Vec<Sentence> {
        let trace = self.run.trace();
        let (started, ended) = (trace.started[id as usize], trace.ended[id as usize]);
        let Some(cause) = self.run.cause_at(id, at) else {
            return self.ending(id, name, at);
        };
        let mut sentences = vec![say!("{} {}.", name, self.doing(id, cause))];
        sentences.extend(self.background(id, cause, at));
        if at < started && started != NEVER {
            sentences.push(say!("It starts at {}.", moment(started)));
        } else if let Some(blame) =
            trace.blame[id as usize].filter(|_| !matches!(cause, Cause::Skipped { .. }))
        {
            sentences.push(say!(
                "It {}.",
                self.doing(
                    id,
                    Cause::Skipped {
                        failed: blame.failed,
                        halted: blame.halted
                    }
                )
            ));
        } else if ended != NEVER {
            let verb = if trace.outcome[id as usize] == OperationResult::Completed {
                "ends"
            } else {
                "fails"
            };
            sentences.push(say!(
                "It started at {} and {} at {}.",
                moment(started),
                verb,
                moment(ended)
            ));
        }
        sentences
    }

    /// `waits for …`
    pub(super) fn doing(&self, id: OperationId, cause: Cause) -> Sentence {
        match cause {
            Cause::Dependency { operation, .. } => {
                say!("waits for {}", self.other_operation(operation, id))
            }
            Cause::WarmingUp { operation } if self.change_of(operation) == self.change_of(id) => {
                say!("waits for the new object to become healthy")
            }
            Cause::WarmingUp { operation } => {
                say!(
                    "waits for {} to become healthy",
                    self.instance(self.change_of(operation))
                )
            }
            Cause::Step { step, .. } if self.run.simulation().graph().step_of(id) == Some(step) => {
                say!("waits for its turn in the rollout")
            }
            Cause::Step { step, .. } => {
                say!("waits for the rollout to reach {}", self.member(step))
            }
            Cause::Recorded => say!("waits for the moment at which the real run started it"),
            Cause::Slot => say!(
                "is ready, but every slot of {} is taken",
                self.setting(&self.lane.variant.settings, "parallelism")
            ),
            Cause::Limit { limit } => {
                let pool = &self.ran.prepared.limits[limit as usize];
                let part = pool
                    .part
                    .as_ref()
                    .map(|part| say!(" for {}", code(part)))
                    .unwrap_or_default();
                say!(
                    "is ready, but {} is full{}",
                    self.block(&pool.block, "parallelism"),
                    part
                )
            }
            Cause::Lock => say!("holds a slot, and queues for a lock inside the provider"),
            Cause::Backoff { attempt, throttled } => {
                say!(
                    "backs off, because attempt {} {}",
                    attempt,
                    if throttled {
                        "was throttled"
                    } else {
                        "met a conflict"
                    }
                )
            }
            Cause::Working => say!("is running"),
            Cause::Skipped { failed, .. } if self.run.trace().ended[failed as usize] == NEVER => {
                say!("never starts, because a condition that it depends on fails")
            }
            Cause::Skipped {
                failed,
                halted: false,
            } => {
                say!(
                    "never starts, because it depends on {}, which fails",
                    self.other_operation(failed, id)
                )
            }
            Cause::Skipped {
                failed,
                halted: true,
            } => {
                say!(
                    "never starts, because the rollout halts when {} fails",
                    self.other_operation(failed, id)
                )
            }
        }
    }

    fn background(&self, id: OperationId, cause: Cause, at: Millis) -> Vec<Sentence> {
        let holders = |template: &str| {
            let holders = self.run.holders(id, at);
            (!holders.is_empty())
                .then(|| say!(template, list(&holders, |holder| self.named(*holder))))
        };
        let sentences = match cause {
            Cause::Dependency { operation, reason } => {
                return self.why_after(id, operation, reason);
            }
            Cause::Step { step, after } => return self.rollout_places(step, after),
            Cause::WarmingUp { operation } => [
                Some(say!(
                    "A rollout moves on only once the new object can serve."
                )),
                self.ready_after(self.change_of(operation)),
            ],
            Cause::Slot => [holders("Holding the slots now: {}."), None],
            Cause::Limit { limit } => {
                let block = &self.ran.prepared.limits[limit as usize].block;
                let note = say!(
                    "It allows {}. Such a limit is a proposal: Terraform has only its global one.",
                    self.setting(block, "parallelism")
                );
                [holders("Holding it now: {}."), Some(note)]
            }
            Cause::Lock => [holders("The lock is with {}."), self.rule(id, "locks_on")],
            Cause::Backoff { throttled, .. } => {
                let mut sentences = vec![say!("It keeps its slot while it waits to try again.")];
                if throttled {
                    sentences.extend(self.nested_rule(id, "rate_limit"));
                } else {
                    sentences.extend(
                        holders("In that attempt's way: {}.")
                            .into_iter()
                            .chain(self.rule(id, "conflicts_on")),
                    );
                }
                sentences.extend(self.nested_rule(id, "retry"));
                return sentences;
            }
            Cause::Working | Cause::Recorded | Cause::Skipped { .. } => [None, None],
        };
        sentences.into_iter().flatten().collect()
    }

    fn rollout_places(&self, step: StepId, after: Option<StepId>) -> Vec<Sentence> {
        let graph = self.run.simulation().graph();
        let rollout = graph.steps()[step as usize].rollout;
        let (block, places) = (
            &self.ran.prepared.rollouts[rollout as usize].block,
            graph.places(rollout),
        );
        let allowed = match (places.unavailable, places.surge) {
            (down, 0) => format!("{} to be down", count(down as usize, "member")),
            (0, extra) => count(extra as usize, "extra member"),
            (down, extra) => format!(
                "{} to be down and {extra} extra",
                count(down as usize, "member")
            ),
        };
        let batches = if block.flag("batch") {
            ", in batches"
        } else {
            ""
        };
        let mut sentences = vec![say!(
            "{} allows {} at a time{}.",
            self.block(block, "max_unavailable"),
            allowed,
            batches
        )];
        let closed = after.map(|after| (after, self.run.trace().steps[after as usize].closed));
        if let Some((after, closed)) = closed.filter(|(_, closed)| *closed != NEVER) {
            let pause = block.duration("pause").filter(|pause| *pause > 0);
            let pause = pause
                .map(|_| say!(", and {} has passed", self.setting(block, "pause")))
                .unwrap_or_default();
            sentences.push(say!(
                "A place is free at {}, when {} is done and healthy{}.",
                moment(closed),
                self.member(after),
                pause
            ));
        }
        sentences.push(say!("Rollouts are a proposal: Terraform has none."));
        sentences
    }

    /// The resource instance or module instance of a step.
    pub(super) fn member(&self, step: StepId) -> Sentence {
        let step = &self.run.simulation().graph().steps()[step as usize];
        let member = self.ran.prepared.member(step);
        if member.resource.is_some() {
            self.instance(ChangeId(step.member.start))
        } else {
            code(member)
        }
    }

    fn ending(&self, id: OperationId, name: Sentence, at: Millis) -> Vec<Sentence> {
        let trace = self.run.trace();
        let (started, ended, healthy) = (
            trace.started[id as usize],
            trace.ended[id as usize],
            trace.healthy[id as usize],
        );
        if started == NEVER {
            return vec![say!("{} never starts.", name)];
        }
        if let Some(failure) = self.ran.failure(id) {
            let what = say!(
                "{} failed at {}. {}{}",
                name,
                moment(ended),
                &*failure.detail,
                self.at(failure.span)
            );
            return [what]
                .into_iter()
                .chain(failure.hints.iter().cloned().map(Sentence::from))
                .collect();
        }
        let mut sentences = vec![say!(
            "{} ended at {}, after {}.",
            name,
            moment(ended),
            duration(ended - started)
        )];
        if at < healthy && healthy != NEVER {
            sentences.push(say!(
                "The object is warming up until {}. Terraform does not wait for that.",
                moment(healthy)
            ));
            sentences.extend(self.ready_after(self.change_of(id)));
        }
        sentences
    }

    /// What the operation did, from the start of the run.
    pub(super) fn history(&self, id: OperationId) -> Vec<Episode> {
        let episode = |from: Millis, to: Millis, state: State, what: Sentence| Episode {
            from_ms: from as f64,
            to_ms: to as f64,
            operation: id,
            state,
            sentence: say!("The {} {}.", self.noun(id), what),
        };
        let of_segment = |segment: &Segment| {
            let what = if segment.cause == Cause::Working {
                say!("runs")
            } else {
                self.doing(id, segment.cause)
            };
            episode(segment.from, segment.to, state(segment.cause), what)
        };
        let segments = self.run.segments(id);
        let mut history: Vec<Episode> = match segments.len().checked_sub(2 * HISTORY_ENDS) {
            Some(2..) => {
                let (first, rest) = segments.split_at(HISTORY_ENDS);
                let (middle, last) = rest.split_at(rest.len() - HISTORY_ENDS);
                let what = say!("goes through {}", count(middle.len(), "more wait"));
                let between = episode(middle[0].from, last[0].from, state(middle[0].cause), what);
                first
                    .iter()
                    .map(of_segment)
                    .chain([between])
                    .chain(last.iter().map(of_segment))
                    .collect()
            }
            _ => segments.iter().map(of_segment).collect(),
        };
        let trace = self.run.trace();
        let (ended, healthy) = (trace.ended[id as usize], trace.healthy[id as usize]);
        if let Some(failure) = self.ran.failure(id) {
            history.push(episode(
                ended,
                ended,
                State::Failed,
                say!("fails: {}", &*failure.summary),
            ));
        } else if ended < healthy && healthy != NEVER {
            let verb = if self.action(id) == Action::Create {
                "warms up"
            } else {
                "restarts"
            };
            history.push(episode(
                ended,
                healthy,
                State::WarmingUp,
                say!("has ended, and the object {}", verb),
            ));
        }
        history
    }
}

fn state(cause: Cause) -> State {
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
