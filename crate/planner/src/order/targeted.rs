//! Works out which operations of a plan with `-target` or `-exclude` run.
//!
//! The flags apply to the order a second time: a targeted apply runs what its targets wait for, and
//! an exclusion also drops whatever waits for it.

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::{builder::Vertex, creates::DeclarationVertices, reach, tasks::Tasks};
use crate::{Address, Dialect, Graph, Key, OperationId, Plan};

pub(super) fn operations_that_run(
    plan: &Plan,
    graph: &Graph,
    declarations: &DeclarationVertices,
) -> IndexVec<OperationId, bool> {
    let coverage = &plan.basis.coverage;
    let tasks = Tasks::new(plan);
    let mut named: Vec<Vertex> = tasks
        .all()
        .iter()
        .filter(|task| coverage.names_instance(&tasks.change(*task).address))
        .collect();

    if coverage.is_targeted() {
        named.extend(other_targeted_vertices(&tasks, declarations));
        let is_needed = reach::at_or_before(graph, named);
        plan.operations
            .indices()
            .map(|id| is_needed[Vertex::from(id)])
            .collect()
    } else {
        let is_dropped = reach::at_or_after(graph, named);
        plan.operations
            .indices()
            .map(|id| !is_dropped[Vertex::from(id)])
            .collect()
    }
}

/// What else the apply reaches back from, besides the tasks that the targets name.
fn other_targeted_vertices(tasks: &Tasks<'_>, vertices: &DeclarationVertices) -> Vec<Vertex> {
    let plan = tasks.plan;
    let coverage = &plan.basis.coverage;
    if plan.basis.is_destroy {
        return dependents_of_targeted_data(tasks);
    }

    match plan.configuration().dialect {
        // Terraform reaches back from a targeted block even if none of its instances changes.
        Dialect::Terraform => vertices
            .entries
            .iter_enumerated()
            .filter(|(declaration, _)| coverage.names_block(*declaration))
            .filter_map(|(_, entry)| *entry)
            .collect(),
        // OpenTofu reaches back only from instances that have something to do.
        Dialect::OpenTofu => vertices
            .condition_checks
            .iter()
            .filter(|(change, _)| coverage.names_instance(&plan.changes[*change].address))
            .map(|(_, vertex)| *vertex)
            .collect(),
    }
}

/// A targeted data source has nothing to destroy, but what depended on it is destroyed all the
/// same.
fn dependents_of_targeted_data(tasks: &Tasks<'_>) -> Vec<Vertex> {
    let basis = &tasks.plan.basis;
    let recorded = tasks.plan.recorded_dependencies();

    let mut blocks = FxHashSet::default();
    let mut blocks_in_instances = FxHashSet::default();
    for prior in &basis.prior_data_results {
        let address = &prior.object.address;
        if basis.coverage.names_instance(address) {
            blocks.insert(address.without_keys());
            blocks_in_instances.insert(address.with_key(Key::None));
        }
    }
    let contains_targeted = recorded.sets.containing_any(&blocks);

    let depends_on_targeted = |task: &Vertex| {
        let dependencies = recorded.of_change(tasks.detail(*task));
        let Some(set) = dependencies.filter(|set| contains_targeted[*set]) else {
            return false;
        };

        // A data source in the task's own module counts only in the same instance of that module.
        let module = &tasks.resource(*task).address.module;
        let module_instance = &tasks.change(*task).address.module;
        let counts = |block: &Address| {
            if block.module == *module {
                blocks_in_instances.contains(&Address {
                    module: module_instance.clone(),
                    ..block.clone()
                })
            } else {
                blocks.contains(block)
            }
        };
        module == module_instance || recorded.sets.resources(set).into_iter().any(counts)
    };
    tasks.all().iter().filter(depends_on_targeted).collect()
}
