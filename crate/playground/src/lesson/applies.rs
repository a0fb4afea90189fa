//! Counts the instances and operations of a story, or of one of its applies.

use planground_lang::Value;
use planground_planner::{Action, Address, ChangeId, OperationKind, Plan};
use planground_scenario::{Lane, Ran, Selector};
use planground_sim::{Millis, NEVER, OperationId, OperationResult};
use rustc_hash::FxHashSet;

/// One or more applies of a story, in their order.
pub struct Applies<'a>(pub Vec<&'a Lane>);

/// An operation that started, with its times since the start of the first of the [`Applies`].
pub struct StartedOperation {
    pub start: Millis,
    pub end: Millis,
    pub has_completed: bool,
}

impl<'a> Applies<'a> {
    pub fn last(&self) -> &'a Lane {
        self.0[self.0.len() - 1]
    }

    pub fn planned(&self, kind: OperationKind) -> usize {
        let plans = self.0.iter().flat_map(|lane| &lane.planned);
        let operations = plans.flat_map(|planned| &planned.plan.operations);
        operations.filter(|planned| planned.kind == kind).count()
    }

    /// The selected instances that have such an action in any of the applies.
    pub fn changed(
        &self,
        selector: &Selector,
        counts: fn(Action) -> bool,
    ) -> FxHashSet<&'a Address> {
        let changes = self.0.iter().flat_map(|lane| selected(lane, selector));
        changes
            .map(|(plan, id)| &plan.changes[id])
            .filter(|change| counts(change.action))
            .map(|change| &change.address)
            .collect()
    }

    /// The selected instances that the last apply does not remove.
    pub fn remaining(&self, selector: &Selector) -> Vec<(&'a Plan, ChangeId)> {
        let mut changes = selected(self.last(), selector);
        changes.retain(|(plan, id)| {
            !matches!(plan.changes[*id].action, Action::Delete | Action::Forget)
        });
        changes
    }

    pub fn untouched(&self, selector: &Selector) -> usize {
        let touched = self.changed(selector, |action| action != Action::NoOp);
        let remaining = self.remaining(selector).into_iter();
        remaining
            .filter(|(plan, id)| !touched.contains(&plan.changes[*id].address))
            .count()
    }

    pub fn operations(&self, kind: OperationKind, selector: &Selector) -> Vec<StartedOperation> {
        let mut found = Vec::new();
        for lane in &self.0 {
            let Ok(Ran { prepared, run }) = &lane.result else {
                continue;
            };
            let (trace, offset) = (run.trace(), lane.starts_at() - self.0[0].starts_at());
            let changes: FxHashSet<ChangeId> = selected(lane, selector)
                .into_iter()
                .map(|(_, id)| id)
                .collect();

            for (id, operation) in prepared.planned.plan.operations.iter_enumerated() {
                let id = OperationId::from_raw(id.raw());
                if operation.kind == kind
                    && changes.contains(&operation.change)
                    && trace.started[id] != NEVER
                {
                    found.push(StartedOperation {
                        start: offset + trace.started[id],
                        end: offset + trace.ended[id],
                        has_completed: trace.result[id] == OperationResult::Completed,
                    });
                }
            }
        }
        found
    }

    /// What an attribute holds in the end, in the selected instances. A list gives its elements.
    pub fn values(&self, selector: &Selector, attribute: &str) -> Vec<String> {
        let text = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };

        let mut texts = Vec::new();
        for (plan, id) in self.remaining(selector) {
            let change = &plan.changes[id];
            let object = plan.outcome().value(id).or(change.after.as_ref());
            // An argument that is no longer written may linger in the object, if the cloud could
            // have chosen it.
            let is_written = attribute == "id" || plan.writes_argument(id, attribute);
            if let Some(value) = object
                .and_then(|it| it.get(attribute))
                .filter(|_| is_written)
            {
                texts.extend(
                    value
                        .elements()
                        .unwrap_or(std::slice::from_ref(value))
                        .iter()
                        .map(text),
                );
            }
        }
        texts
    }

    /// How many of the instances that `to` selects have their id in an argument of `from`.
    pub fn referred(&self, from: &Selector, argument: &str, to: &Selector) -> usize {
        let held: FxHashSet<String> = self.values(from, argument).into_iter().collect();
        self.values(to, "id")
            .iter()
            .filter(|id| held.contains(*id))
            .count()
    }
}

/// The selected changes of an apply. One that did not run has none.
fn selected<'a>(lane: &'a Lane, selector: &Selector) -> Vec<(&'a Plan, ChangeId)> {
    let planned = lane.result.iter().map(|ran| &ran.prepared.planned);
    planned
        .flat_map(|planned| {
            planned
                .select(selector)
                .into_iter()
                .map(|id| (&planned.plan, ChangeId::from_raw(id.raw())))
        })
        .collect()
}
