//! Judges a trace against the input that it came from. It uses none of the simulator's graph, queue
//! or cloud.

mod cloud;
mod order;
mod rollouts;
mod slots;

use planground_sim::*;

pub struct Case<'a> {
    pub work: &'a Work,
    pub variant: &'a Variant,
    pub settings: &'a Settings,
    pub trace: &'a Trace,
    pub summary: &'a Figures,
}

impl Case<'_> {
    pub fn check(&self) {
        self.check_totals();
        let steps = rollouts::check(self);
        order::check(self, &steps);
        slots::check(self);
        cloud::check(self);
    }

    fn operations(&self) -> std::ops::Range<usize> {
        0..self.work.operations.len()
    }

    fn behaviour(&self, id: usize) -> &Behaviour {
        &self.settings.behaviours[self.settings.operations[id].behaviour as usize]
    }

    fn restarts(&self, id: usize) -> bool {
        let operation = self.work.operations[id];
        operation.action == Action::Update && self.variant.restarting.contains(&operation.instance)
    }

    fn warms_up(&self, id: usize) -> bool {
        self.restarts(id) || self.work.operations[id].action == Action::Create
    }

    fn took_effect(&self, id: usize) -> bool {
        let postcondition = OperationResult::Failed(Failure::Condition(Condition::Postcondition));
        [OperationResult::Completed, postcondition].contains(&self.trace.outcome[id])
    }

    /// When it let its dependents go.
    fn completed_at(&self, id: usize) -> Millis {
        if self.trace.outcome[id] == OperationResult::Completed {
            self.trace.ended[id]
        } else {
            NEVER
        }
    }

    fn check_totals(&self) {
        let (trace, summary) = (self.trace, self.summary);
        let count = |test: fn(&OperationResult) -> bool| {
            trace.outcome.iter().filter(|outcome| test(outcome)).count() as u32
        };
        assert_eq!(
            summary.completed,
            count(|outcome| *outcome == OperationResult::Completed)
        );
        assert_eq!(
            summary.failed,
            count(|outcome| matches!(outcome, OperationResult::Failed(_)))
        );
        assert_eq!(
            summary.skipped,
            count(|outcome| *outcome == OperationResult::Skipped)
        );
        assert_eq!(
            summary.timeouts,
            count(|outcome| *outcome == OperationResult::Failed(Failure::Timeout))
        );
        let last = |column: &[Millis]| {
            column
                .iter()
                .copied()
                .filter(|&at| at != NEVER)
                .max()
                .unwrap_or(0)
        };
        assert_eq!(summary.duration, last(&trace.ended));
        assert_eq!(summary.settled, summary.duration.max(last(&trace.healthy)));
        assert!(trace.events.is_sorted_by_key(|event| event.at));
        assert!(
            !summary.succeeded() || summary.duration >= summary.lower_bound,
            "the run beats its lower bound"
        );
        for id in self.operations() {
            assert_eq!(
                trace.outcome[id] == OperationResult::Skipped,
                trace.blame[id].is_some(),
                "operation {id} is stuck"
            );
            assert_eq!(
                trace.outcome[id] == OperationResult::Skipped,
                trace.ended[id] == NEVER
            );
            if let Some(failed) = trace.blame[id].map(|blame| blame.failed as usize) {
                let blocked = self.work.operations[failed].failing == Some(Condition::Blocked);
                assert!(
                    blocked || matches!(trace.outcome[failed], OperationResult::Failed(_)),
                    "{id} is skipped for nothing"
                );
            }
            let healthy = self.took_effect(id) && self.warms_up(id);
            assert_eq!(
                trace.healthy[id],
                if healthy {
                    trace.ended[id] + self.behaviour(id).ready_after
                } else {
                    NEVER
                }
            );
        }
    }
}
