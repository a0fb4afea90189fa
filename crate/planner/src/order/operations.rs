//! Puts together Terraform's order of a plan's operations, and explains a cycle in it.

use index_vec::IndexVec;

use super::{
    builder::{Builder, Vertex},
    creates::{self, DeclarationVertices},
    destroys::Destroys,
    provider_cycles, targeted,
    tasks::Tasks,
};
use crate::{CycleStep, EdgeKind, Graph, OperationId, Plan, Reason, cycle};

/// The order of the operations, before it is checked for cycles.
pub(crate) struct Order {
    builder: Builder,
    declarations: DeclarationVertices,
}

impl Order {
    pub fn of(plan: &Plan) -> Order {
        let tasks = Tasks::new(plan);
        let mut builder = Builder::new(plan.operations.len());
        // The finished graph has no nodes for forgets, so they are the first joins.
        for _ in 0..tasks.forget_count() {
            builder.add_join();
        }

        let declarations = creates::add_edges(plan, &mut builder);
        let mut order = Order {
            builder,
            declarations,
        };

        let removals: Vec<Vertex> = tasks
            .all()
            .iter()
            .filter(|task| tasks.is_removal(*task))
            .collect();
        if !removals.is_empty() {
            order.add_provider_edges(&tasks, &removals);
            order.add_destroy_edges(&tasks, &removals);
        }
        order
    }

    /// Whether each operation runs, or `None` if targets and exclusions leave none out.
    pub fn operations_that_run(&self, plan: &Plan) -> Option<IndexVec<OperationId, bool>> {
        if !plan.basis.coverage.is_partial() {
            return None;
        }

        let runs =
            targeted::operations_that_run(plan, &self.builder.to_graph(), &self.declarations);
        runs.iter().any(|runs| !runs).then_some(runs)
    }

    /// The finished graph, or else a cycle in it.
    pub fn finish(self, plan: &Plan) -> Result<Graph, Vec<CycleStep>> {
        let graph = self.builder.to_graph();
        match cycle::topological_order(&graph) {
            Some(_) => Ok(self.builder.finish()),
            None => Err(describe_cycle(&graph, &Tasks::new(plan))),
        }
    }

    /// A destroy waits for whatever configures its provider.
    fn add_provider_edges(&mut self, tasks: &Tasks<'_>, removals: &[Vertex]) {
        let configuration = tasks.plan.configuration();
        if configuration
            .all_contents()
            .all(|contents| contents.providers.is_empty())
        {
            return;
        }

        for &removal in removals {
            if let Some(provider) = configuration.stored_provider(&tasks.resource(removal).provider)
                && let Some(block) = provider.block
                && let Some(configured) = self.declarations.exits[block]
            {
                self.builder
                    .add_edge(configured, removal, Reason::of(EdgeKind::Provider));
            }
        }
    }

    fn add_destroy_edges(&mut self, tasks: &Tasks<'_>, removals: &[Vertex]) {
        let exceptions = provider_cycles::find_exceptions(tasks, &self.builder, removals);

        let destroys = Destroys::new(tasks);
        destroys.add_edges(&mut self.builder, &exceptions.destroys);
        for pair in exceptions.kept_pairs {
            destroys.add_pair(
                &mut self.builder,
                pair.destroy,
                pair.dependency,
                EdgeKind::DependentDestroyed,
            );
        }
    }
}

/// Gives a step for each task on a short cycle. The joins between two tasks are skipped, and the
/// first real reason among their edges explains the step.
fn describe_cycle(graph: &Graph, tasks: &Tasks<'_>) -> Vec<CycleStep> {
    let task_at = |node| Some(Vertex::at(node)).filter(|vertex| tasks.all().contains(*vertex));

    let mut steps: Vec<CycleStep> = Vec::new();
    for edge in cycle::find(graph, |node| task_at(node).is_some()) {
        if let Some(waiting) = task_at(edge.target()) {
            steps.push(CycleStep {
                name: tasks.name(waiting),
                reason: Reason::JOIN,
                explanation: String::new(),
            });
        }
        let Some(step) = steps.last_mut() else {
            continue;
        };

        if step.reason == Reason::JOIN {
            step.reason = edge.weight;
        }
        if let Some(awaited) = task_at(edge.source()) {
            step.explanation = step.reason.kind.explain(&tasks.name(awaited));
            step.reason.span = step.reason.span.or(tasks.resource(awaited).header);
        }
    }
    steps
}
