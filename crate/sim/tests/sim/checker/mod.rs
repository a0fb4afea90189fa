//! Judges a trace against the input that it came from. It uses none of the simulator's graph, queue
//! or cloud.

mod cloud;
mod order;
mod rollouts;
mod slots;

use index_vec::IndexVec;
use planground_sim::*;

pub struct Case<'a> {
    pub work: &'a Work,
    pub variant: &'a Variant,
    pub settings: &'a Settings,
    pub trace: &'a Trace,
    pub figures: &'a Figures,
}

impl Case<'_> {
    pub fn check(&self) {
        self.check_totals();
        let steps = rollouts::check(self);
        order::check(self, &steps);
        slots::check(self);
        cloud::check(self);
    }

    fn operations(&self) -> impl Iterator<Item = OperationId> + Clone + use<> {
        self.work.operations.indices()
    }

    fn behaviour(&self, id: OperationId) -> &Behaviour {
        &self.settings.behaviours[self.settings.operations[id].behaviour]
    }

    fn restarts(&self, id: OperationId) -> bool {
        let operation = self.work.operations[id];
        operation.action == Action::Update && self.variant.restarting.contains(&operation.instance)
    }

    fn warms_up(&self, id: OperationId) -> bool {
        self.restarts(id) || self.work.operations[id].action == Action::Create
    }

    fn took_effect(&self, id: OperationId) -> bool {
        let postcondition = OperationResult::Failed(Failure::Condition(Condition::Postcondition));
        [OperationResult::Completed, postcondition].contains(&self.trace.result[id])
    }

    /// When it let its dependents go.
    fn completed_at(&self, id: OperationId) -> Millis {
        if self.trace.result[id] == OperationResult::Completed {
            self.trace.ended[id]
        } else {
            NEVER
        }
    }

    fn check_totals(&self) {
        let (trace, figures) = (self.trace, self.figures);
        let count = |test: fn(&OperationResult) -> bool| {
            trace.result.iter().filter(|result| test(result)).count() as u32
        };
        assert_eq!(
            figures.completed,
            count(|result| *result == OperationResult::Completed)
        );
        assert_eq!(
            figures.failed,
            count(|result| matches!(result, OperationResult::Failed(_)))
        );
        assert_eq!(
            figures.skipped,
            count(|result| *result == OperationResult::Skipped)
        );
        assert_eq!(
            figures.timeouts,
            count(|result| *result == OperationResult::Failed(Failure::Timeout))
        );
        let last = |column: &IndexVec<OperationId, Millis>| {
            column
                .iter()
                .copied()
                .filter(|&at| at != NEVER)
                .max()
                .unwrap_or(0)
        };
        assert_eq!(figures.duration, last(&trace.ended));
        assert_eq!(figures.settled, figures.duration.max(last(&trace.healthy)));
        assert!(trace.events.raw.is_sorted_by_key(|event| event.at));
        assert!(
            !figures.succeeded() || figures.duration >= figures.lower_bound,
            "the run beats its lower bound"
        );
        for id in self.operations() {
            assert_eq!(
                trace.result[id] == OperationResult::Skipped,
                trace.blame[id].is_some(),
                "operation {id:?} is stuck"
            );
            assert_eq!(
                trace.result[id] == OperationResult::Skipped,
                trace.ended[id] == NEVER
            );
            if let Some(failed) = trace.blame[id].map(|blame| blame.failed) {
                let blocked = self.work.operations[failed].failing == Some(Condition::Blocked);
                assert!(
                    blocked || matches!(trace.result[failed], OperationResult::Failed(_)),
                    "{id:?} is skipped for nothing"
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
