//! Checks the `moved` blocks of a configuration, and puts them in order.

use petgraph::graph::{DiGraph, NodeIndex};
use planground_lang::{
    Diagnostic, Value,
    budget::{Budget, price},
};
use rustc_hash::FxHashMap;

use super::{RESOLVING_MOVES, Statement};
use crate::{
    Address, AddressIndex, Configuration, Target,
    address::index::Pattern,
    config::contents::Move,
    cycle,
    eval::{ModuleInstanceId, Walker},
    problems::Problems,
};

/// The valid `moved` blocks, each after those that bring objects to its source.
pub(in crate::actions) fn written_statements(
    configuration: &Configuration,
    budget: &Budget,
    problems: &mut Problems,
) -> Vec<Statement> {
    let mut statements = Vec::new();
    for (id, module) in configuration.modules.iter_enumerated() {
        let mut earlier = EarlierMoves::default();
        for block in &module.contents.moves {
            let statement = Statement::new(
                configuration,
                id,
                &block.from,
                &block.to,
                Some(block.header),
            );
            match earlier
                .check(block, &statement)
                .and_then(|()| check_types(block))
            {
                Ok(()) => statements.push(statement),
                Err(error) => problems.add(error.at(block.header)),
            }
        }
    }

    problems
        .ok(in_order(statements, budget))
        .unwrap_or_default()
}

/// One end of a move. An address without a key means the whole block in one statement, but the
/// block's only instance in another.
#[derive(PartialEq, Eq, Hash)]
struct Endpoint<'a> {
    address: &'a Target,
    is_all_instances: bool,
}

/// The moves of one module so far.
#[derive(Default)]
struct EarlierMoves<'a> {
    destination_of: FxHashMap<Endpoint<'a>, &'a Target>,
    source_of: FxHashMap<Endpoint<'a>, &'a Target>,
}

impl<'a> EarlierMoves<'a> {
    /// Notes a move, and refuses it if it goes nowhere or contradicts an earlier one.
    fn check(&mut self, block: &'a Move, statement: &Statement) -> Result<(), Diagnostic> {
        let Move { from, to, .. } = block;
        if from == to {
            let detail = format!("{from} would move to where it is. Remove the block.");
            return Err(Diagnostic::error("Redundant move statement", detail));
        }

        let endpoint = |address| Endpoint {
            address,
            is_all_instances: statement.moves_all_instances,
        };
        let ambiguous = |from: &Target, to: &Target| {
            let detail = format!("{from} already moves to {to}. Keep one of the blocks.");
            Err(Diagnostic::error("Ambiguous move statements", detail))
        };
        if let Some(other) = self.destination_of.insert(endpoint(from), to)
            && other != to
        {
            return ambiguous(from, other);
        }
        if let Some(other) = self.source_of.insert(endpoint(to), from)
            && other != from
        {
            return ambiguous(other, to);
        }
        Ok(())
    }
}

/// A provider decides whether an object can move to another type. That is known only of the
/// built-in types, so any other move is allowed.
fn check_types(block: &Move) -> Result<(), Diagnostic> {
    let (Some(from), Some(to)) = (&block.from.resource, &block.to.resource) else {
        return Ok(());
    };

    match (from.built_in_type(), to.built_in_type()) {
        _ if from.kind == to.kind => Ok(()),
        (None, None) => Ok(()),
        (_, Some(new)) if new.adopt(&from.kind, &Value::object([])).is_some() => Ok(()),
        _ => {
            let detail = format!(
                "A {} cannot become a {}. Remove it and import it instead.",
                from.kind, to.kind
            );
            Err(Diagnostic::error("Unsupported move", detail))
        }
    }
}

/// The addresses that a move takes objects from, and those that it brings them to.
struct Route {
    from: Pattern,
    to: Pattern,
}

impl Route {
    /// Whether this move must be made before another, whose source overlaps one of this move's
    /// ends.
    fn comes_before(&self, other: &Route) -> bool {
        let feeds_other = self.to.overlaps(&other.from);
        let is_fed_by_other = other.to.overlaps(&self.from);

        match (feeds_other, is_fed_by_other) {
            (true, false) => true,
            (false, true) => false,
            // Both take from the same place, and the more specific move goes first.
            (false, false) => self.from.breadth() < other.from.breadth(),
            // One lies inside the other at both ends. If neither is more specific, they form a
            // cycle.
            (true, true) => self.from.breadth() <= other.from.breadth(),
        }
    }
}

fn in_order(statements: Vec<Statement>, budget: &Budget) -> Result<Vec<Statement>, Diagnostic> {
    let routes: Vec<Route> = statements
        .iter()
        .map(|statement| Route {
            from: statement.source_pattern(),
            to: statement.destination_pattern(),
        })
        .collect();
    let by_source = AddressIndex::of_patterns(&mut routes.iter().map(|route| route.from.clone()));

    let mut graph = DiGraph::<(), ()>::new();
    for _ in &routes {
        graph.add_node(());
    }
    for (position, route) in routes.iter().enumerate() {
        for end in [&route.from, &route.to] {
            let related = by_source.overlapping(end);
            budget
                .spend(
                    price::ITEM * (related.visited + related.positions.len()),
                    &RESOLVING_MOVES,
                )
                .map_err(|error| error.at(statements[position].header))?;

            for other in related.positions {
                if other != position && route.comes_before(&routes[other]) {
                    graph.add_edge(NodeIndex::new(position), NodeIndex::new(other), ());
                }
            }
        }
    }

    let Some(order) = cycle::topological_order(&graph) else {
        let on_cycle = cycle::nodes_on_cycles(&graph)
            .iter()
            .position(|is_on_cycle| *is_on_cycle);
        let detail = "These moves lead back to where they start.";
        let error = Diagnostic::error("Cyclic dependency in move statements", detail)
            .at(on_cycle.and_then(|position| statements[position].header))
            .hint("To swap two names, go through a third in a separate apply.");
        return Err(error);
    };

    let mut unsorted: Vec<Option<Statement>> = statements.into_iter().map(Some).collect();
    Ok(order
        .into_iter()
        .filter_map(|node| unsorted[node.index()].take())
        .collect())
}

/// Refuses each move from something that the configuration still declares. `is_declared` tells that
/// of a resource instance.
pub(in crate::actions) fn check_sources(
    walker: &Walker<'_>,
    statements: &[Statement],
    is_declared: &dyn Fn(&Address) -> bool,
    problems: &mut Problems,
) {
    for statement in statements {
        let from = &statement.from;
        if walker
            .configuration
            .find_block(&from.module, from.resource.as_deref())
            .is_none()
        {
            continue;
        }

        let module_instances = walker.expansion.instances_of[statement.module];
        if let Err(error) = walker
            .budget()
            .spend(price::ITEM * module_instances.len(), &RESOLVING_MOVES)
        {
            problems.add(error.at(statement.header));
            return;
        }

        if module_instances
            .iter()
            .any(|instance| has_declared_source(walker, statement, instance, is_declared))
        {
            let detail = format!("{from} is still declared, so its objects cannot move away.");
            let error = Diagnostic::error("Moved object still exists", detail)
                .at(statement.header)
                .hint("Rename its block, or remove this one.");
            problems.add(error);
        }
    }
}

/// Whether the source of a move is declared in one instance of the module that has the move. The
/// source's block is known to exist.
fn has_declared_source(
    walker: &Walker<'_>,
    statement: &Statement,
    mut module_instance: ModuleInstanceId,
    is_declared: &dyn Fn(&Address) -> bool,
) -> bool {
    let from = &statement.from;
    let mut steps = &from.module.steps()[statement.module_depth..];

    // If all instances of a call move, then the call itself must be gone, whatever instances it
    // has.
    if statement.moves_all_instances && from.resource.is_none() {
        steps = &steps[..steps.len() - 1];
    }
    for step in steps {
        let call = walker.module(module_instance).contents.names.calls[&step.name];
        match walker.expansion.child(module_instance, call, &step.key) {
            Some(child) => module_instance = child,
            None => return false,
        }
    }

    match from.instance() {
        Some(address) if !statement.moves_all_instances => {
            let module = walker.expansion.instances[module_instance].path.clone();
            is_declared(&Address { module, ..address })
        }
        _ => true,
    }
}
