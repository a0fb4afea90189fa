//! Which operations each limit holds.

use planground_sim::{Action, Limit, OperationId, Work};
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
    let operations_of = operations_of_instances(work);
    for block in blocks {
        let instances = matching.select(planned, block.selector.as_ref(), &block);
        let mut operations = Vec::with_capacity(instances.len());
        for instance in instances {
            operations_of[instance as usize]
                .iter()
                .flatten()
                .for_each(|operation| operations.push(*operation));
        }
        let parallelism = block.count("parallelism").unwrap_or(1);
        let Some(names) = block.names("per") else {
            limits.push(Limit {
                parallelism,
                operations,
            });
            pools.push(Pool { block, part: None });
            continue;
        };
        // Objects without the attribute share one limit, which errs on the side of too few at once.
        let mut by_key = FxHashMap::default();
        for operation in operations {
            let object = attributes::object_of(&planned.plan, work.operations[operation as usize]);
            let key = object.and_then(|object| {
                attributes::key(object, names, &|steps| matching.allows(steps, &block))
            });
            let limit = *by_key.entry(key).or_insert_with(|| {
                let part = matching
                    .allows(STEPS_FOR_A_LIMIT, &block)
                    .then(|| attributes::describe(object, names));
                limits.push(Limit {
                    parallelism,
                    operations: Vec::new(),
                });
                pools.push(Pool {
                    block: block.clone(),
                    part,
                });
                limits.len() - 1
            });
            limits[limit].operations.push(operation);
        }
    }
    (limits, pools)
}

/// For each instance, its destroy, its create, update or read, and its refresh.
fn operations_of_instances(work: &Work) -> Vec<[Option<OperationId>; 3]> {
    let mut all = vec![[None; 3]; work.instances.len()];
    for (id, operation) in (0..).zip(&work.operations) {
        let position = match operation.action {
            Action::Delete => 0,
            Action::Create | Action::Update | Action::Read => 1,
            Action::Refresh => 2,
        };
        all[operation.instance as usize][position] = Some(id);
    }
    all
}
