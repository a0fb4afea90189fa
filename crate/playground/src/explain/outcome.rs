//! A whole lane: how it ended, where its time went and what bounds it, or why it was refused.

use planground_scenario::{self as scenario, Refused};
use planground_sim::{Bound, Cause, CriticalLink, Millis, OperationId, OperationResult};

use super::scene::{Played, Scene};
use super::sentence::{code, count, duration, list, moment, percent, say};
use crate::view::Shown;
use crate::wire::{Explanation, Sentence, TimeSpent, Topic};

/// Of a longer critical path or cycle, this many links are told at each end.
const CHAIN_ENDS: usize = 6;
const MAX_ERRORS: usize = 3;

pub fn lane(shown: &Shown, index: usize, at: Millis) -> Explanation {
    let (lane, drawn) = (&shown.lanes[index], &shown.drawn[index]);
    let mut answer = Explanation::new(
        drawn.name.clone(),
        lane.variant
            .settings
            .header
            .map(|span| shown.places.of(span)),
    );
    if let Err(refused) = &lane.result {
        tell_refusal(&mut answer, shown, refused);
    }
    if let Some(played) = Scene::of(shown, index).and_then(Scene::played) {
        answer.add(Topic::Outcome, "How it ends", played.outcome());
        answer.add(Topic::Time, "Where the time goes", played.time());
        answer.add(Topic::CriticalPath, "Critical path", played.critical_path());
        answer.add(
            Topic::Now,
            "Right now",
            played.states(0..shown.drawing.addresses.len() as u32, at),
        );
        answer.changes_at(&drawn.event_times, at);
    }
    answer
}

fn tell_refusal(answer: &mut Explanation, shown: &Shown, refused: &Refused) {
    if refused.cycle.is_empty() {
        let errors = refused
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .take(MAX_ERRORS);
        let tell = |error: &planground_lang::Diagnostic| {
            let what = say!(
                "{}{}. {}",
                &*error.summary,
                shown.at(error.span),
                &*error.detail
            );
            [what]
                .into_iter()
                .chain(error.hints.clone().into_iter().map(Sentence::from))
        };
        return answer.add(
            Topic::Outcome,
            "Why it is refused",
            errors.flat_map(tell).collect(),
        );
    }
    let step = |step: &planground_planner::CycleStep| {
        say!(
            "{} {}{}.",
            code(&step.name),
            &*step.explanation,
            shown.at(step.reason.span)
        )
    };
    let mut sentences = vec![say!(
        "Each of these waits for the next, and the last for the first, so none can start."
    )];
    sentences.extend(chain(refused.cycle.len(), "more step", |index| {
        step(&refused.cycle[index])
    }));
    sentences.extend(
        refused
            .diagnostics
            .iter()
            .filter(|it| it.is_error())
            .take(1)
            .flat_map(|it| &it.hints)
            .map(|hint| hint.as_str().into()),
    );
    answer.add(Topic::Order, "A cycle", sentences);
}

/// A sentence for each link, with the middle of a long chain left out.
fn chain(length: usize, noun: &str, tell: impl Fn(usize) -> Sentence) -> Vec<Sentence> {
    if length <= 2 * CHAIN_ENDS + 1 {
        return (0..length).map(tell).collect();
    }
    let middle = say!("Then come {}.", count(length - 2 * CHAIN_ENDS, noun));
    (0..CHAIN_ENDS)
        .map(&tell)
        .chain([middle])
        .chain((length - CHAIN_ENDS..length).map(&tell))
        .collect()
}

impl Played<'_> {
    fn outcome(&self) -> Vec<Sentence> {
        let summary = &self.lane.summary;
        let (completed, end) = (
            count(summary.completed as usize, "operation"),
            moment(summary.duration_ms),
        );
        let mut sentences = vec![
            match (summary.completed, summary.failed + summary.skipped) {
                (0, 0) => say!(
                    "What exists already matches the configuration, so there is nothing to do."
                ),
                (_, 0) => {
                    say!(
                        "The apply completes {} in {}, with at most {} at once.",
                        completed,
                        end,
                        summary.peak_in_flight
                    )
                }
                _ => say!(
                    "The apply fails after {}: {} completed, {} failed and {} skipped.",
                    end,
                    completed,
                    summary.failed,
                    summary.skipped
                ),
            },
        ];
        let trace = self.run.trace();
        let failed = (0..)
            .zip(&trace.outcome)
            .filter(|(_, outcome)| matches!(outcome, OperationResult::Failed(_)));
        let first = failed
            .map(|(id, _): (OperationId, _)| id)
            .min_by_key(|id| trace.ended[*id as usize]);
        match first {
            Some(id) => sentences.extend(self.now(id, self.operation(id), summary.duration_ms)),
            None => sentences.extend(self.ran.errors().into_iter().take(MAX_ERRORS).map(|error| {
                say!(
                    "{}{}. {}",
                    &*error.summary,
                    self.at(error.span),
                    &*error.detail
                )
            })),
        }
        sentences.extend((0..summary.services.len()).map(|index| self.service(index)));
        for (times, words) in [
            (summary.throttled, "throttled"),
            (summary.conflicts, "refused for a conflict"),
        ] {
            let verb = if times == 1 { "is" } else { "are" };
            sentences.extend(
                (times > 0)
                    .then(|| say!("{} {} {}.", count(times as usize, "attempt"), verb, words)),
            );
        }
        sentences.push(match &self.drawn.proposals[..] {
            [] => say!("This variant uses nothing that today's Terraform lacks."),
            used => say!(
                "This variant uses {}, which today's Terraform does not have.",
                list(used, |name| name.as_str().into())
            ),
        });
        sentences
    }

    fn service(&self, index: usize) -> Sentence {
        let (measured, block) = (
            &self.lane.summary.services[index],
            &self.ran.prepared.services[index].block,
        );
        let (name, needed) = (code(&measured.name), self.setting(block, "min_healthy"));
        let lowest = count(measured.lowest_healthy as usize, "healthy member");
        let is_down = |point: &planground_sim::HealthPoint| point.healthy < measured.min_healthy;
        match self
            .run
            .health(index as u32)
            .into_iter()
            .find(is_down)
            .filter(|_| measured.downtime_ms > 0)
        {
            Some(first) => {
                let template = "{} is down for {}, first at {}: it falls to {}, against {}.";
                say!(
                    template,
                    name,
                    duration(measured.downtime_ms),
                    moment(first.at),
                    lowest,
                    needed
                )
            }
            None => say!(
                "{} stays up: it keeps at least {}, against {}.",
                name,
                lowest,
                needed
            ),
        }
    }

    fn time(&self) -> Vec<Sentence> {
        let summary = &self.lane.summary;
        if summary.duration_ms == 0 {
            return Vec::new();
        }
        let shares = |of: fn(&TimeSpent) -> f64| {
            let total: f64 = self.drawn.time_spent.iter().map(of).sum();
            let share =
                |it: &TimeSpent| format!("{} {}", percent(of(it) as u64, total as u64), it.label);
            self.drawn
                .time_spent
                .iter()
                .filter(|it| of(it) > 0.0)
                .map(share)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let bound = match self.run.bound() {
            Bound::Chain(chain) if chain.len() == 1 => {
                say!("{} alone takes that long", self.operation(chain[0]))
            }
            Bound::Chain(chain) => say!(
                "the longest chain, of {}, takes that long, so more parallelism cannot beat it",
                count(chain.len(), "operation")
            ),
            Bound::Parallelism => say!(
                "that is the total work shared out under {}",
                self.setting(&self.lane.variant.settings, "parallelism")
            ),
            Bound::Limit(limit) => say!(
                "that is the work under {}",
                self.block(
                    &self.ran.prepared.limits[limit as usize].block,
                    "parallelism"
                )
            ),
            Bound::Capacity(pool) => say!(
                "that is what the capacity of {} allows",
                self.block(
                    &self.ran.prepared.capacities[pool as usize].block,
                    "capacity"
                )
            ),
            Bound::Rollout(rollout) => say!(
                "that is the work of the steps shared out among the places of {}",
                self.block(
                    &self.ran.prepared.rollouts[rollout as usize].block,
                    "max_unavailable"
                )
            ),
        };
        vec![
            say!("Along the critical path: {}.", shares(|it| it.critical_ms)),
            say!("Over all operations: {}.", shares(|it| it.total_ms)),
            say!(
                "No order could complete everything in less than {}: {}.",
                duration(summary.lower_bound_ms),
                bound
            ),
        ]
    }

    fn critical_path(&self) -> Vec<Sentence> {
        let (path, trace) = (self.run.critical_path(), self.run.trace());
        let tell = |index: usize| {
            let CriticalLink { operation, cause } = path[index];
            let after = match cause {
                Some(Cause::Slot) => ", once a slot is free",
                Some(Cause::Limit { .. }) => ", once its limit allows",
                Some(Cause::Step { .. }) => ", once the rollout has a place",
                Some(Cause::WarmingUp { .. }) => ", once the object before it is healthy",
                Some(Cause::Lock) => ", queueing for a lock at first",
                _ => "",
            };
            let (started, ended) = (
                trace.started[operation as usize],
                trace.ended[operation as usize],
            );
            let is_brief = scenario::words::duration(started) == scenario::words::duration(ended);
            let when = if is_brief {
                moment(started)
            } else {
                say!("{} to {}", moment(started), moment(ended))
            };
            say!("{}: {}{}.", when, self.operation(operation), after)
        };
        chain(path.len(), "more operation", tell)
    }
}
