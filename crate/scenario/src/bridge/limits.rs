//! Which operations each limit holds.

use planground_sim::{Limit, OperationId, Work};
use rustc_hash::FxHashMap;

use super::{Matching, Pool, attributes};
use crate::{Planned, Variant};

/// Each value of `per` makes a limit, with a name and a queue.
const STEPS_FOR_A_LIMIT: u64 = 16;

pub(super) fn limits(
    planned: &Planned,
    variant: &Variant,
    work: &Work,
    matching: &Matching,
) -> (Vec<Limit>, Vec<Pool>) {
    let (mut limits, mut pools) = (Vec::new(), Vec::new());
    let blocks = planned.limits(variant);
    if blocks.is_empty() {
        return (limits, pools);
    }
    let planned_count = planned.plan.operations.len();
    let mut refresh_of = vec![None; work.instances.len()];
    for (operation, refresh) in work.operations.iter().enumerate().skip(planned_count) {
        refresh_of[refresh.instance as usize] = Some(operation as OperationId);
    }
    for block in blocks {
        let operations = matching.select(planned, block.selector.as_ref(), &block).into_iter().flat_map(|instance| {
            let change = &planned.plan.changes[instance as usize];
            [change.delete.map(|id| id.0), change.apply.map(|id| id.0), refresh_of[instance as usize]]
        });
        let parallelism = block.count("parallelism").unwrap_or(1);
        let Some(names) = block.names("per") else {
            limits.push(Limit { parallelism, operations: operations.flatten().collect() });
            pools.push(Pool { block, part: None });
            continue;
        };
        // Objects without the attribute share one limit, which errs on the side of too few at once.
        let mut by_key = FxHashMap::default();
        for operation in operations.flatten() {
            let object = attributes::object_of(&planned.plan, work.operations[operation as usize]);
            let key = object.and_then(|object| attributes::key(object, names, &|steps| matching.allows(steps, &block)));
            let limit = *by_key.entry(key).or_insert_with(|| {
                let part = matching.allows(STEPS_FOR_A_LIMIT, &block).then(|| attributes::describe(object, names));
                limits.push(Limit { parallelism, operations: Vec::new() });
                pools.push(Pool { block: block.clone(), part });
                limits.len() - 1
            });
            limits[limit].operations.push(operation);
        }
    }
    (limits, pools)
}
