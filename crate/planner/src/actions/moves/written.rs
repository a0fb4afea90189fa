//! Checks the `moved` blocks, and puts them in order.

use petgraph::graph::{DiGraph, NodeIndex};
use planground_lang::Diagnostic;
use rustc_hash::FxHashMap;

use super::Statement;
use crate::{
    Address, AddressIndex, Configuration, ResourceName,
    builtin::Builtin,
    cycle,
    effort::Effort,
    eval::{FrameId, Layout},
    problems::Problems,
};

/// Every `moved` block, each after those that bring objects to it.
pub(in crate::actions) fn statements(
    configuration: &Configuration,
    problems: &mut Problems,
) -> Vec<Statement> {
    let mut all = Vec::new();
    for (id, site) in (0..).zip(&configuration.sites) {
        let (mut destinations, mut sources) = (FxHashMap::default(), FxHashMap::default());
        for block in &site.module.moves {
            let (from, to) = (&block.from, &block.to);
            let statement = Statement::new(from, to, id, &site.path, Some(block.header));
            // Without a key, an address is the whole block in one statement and its one instance in
            // another.
            let is_whole = statement.is_whole;
            let kinds = from
                .resource
                .as_deref()
                .zip(to.resource.as_deref())
                .filter(|(a, b)| a.kind != b.kind);
            let (summary, detail) = if from == to {
                (
                    "Redundant move statement",
                    format!("{from} would move to where it is. Remove the block."),
                )
            } else if let Some(other) = destinations
                .insert((from, is_whole), to)
                .filter(|other| *other != to)
            {
                (
                    "Ambiguous move statements",
                    format!("{from} already moves to {other}. Keep one of the blocks."),
                )
            } else if let Some(other) = sources
                .insert((to, is_whole), from)
                .filter(|other| *other != from)
            {
                (
                    "Ambiguous move statements",
                    format!("{other} already moves to {to}. Keep one of the blocks."),
                )
            } else if let Some((a, b)) = kinds.filter(|(a, b)| !can_change_type(a, b)) {
                (
                    "Unsupported move",
                    format!(
                        "A {} cannot become a {}. Remove it and import it instead.",
                        a.kind, b.kind
                    ),
                )
            } else {
                all.push(statement);
                continue;
            };
            problems.error(block.header, summary, detail);
        }
    }
    problems.take(in_order(all)).unwrap_or_default()
}

fn can_change_type(from: &ResourceName, to: &ResourceName) -> bool {
    matches!(
        (Builtin::of(from), Builtin::of(to)),
        (None, None) | (Some(Builtin::NullResource), Some(Builtin::TerraformData))
    )
}

fn in_order(all: Vec<Statement>) -> Result<Vec<Statement>, Diagnostic> {
    let ends: Vec<_> = all
        .iter()
        .map(|each| (each.pattern(&each.from), each.pattern(&each.to)))
        .collect();
    let (sources, effort) = (
        AddressIndex::new(&mut ends.iter().map(|(from, _)| from.clone())),
        Effort::default(),
    );
    let mut graph = DiGraph::<(), ()>::new();
    all.iter().for_each(|_| _ = graph.add_node(()));
    for (first, (from, to)) in (0..).zip(&ends) {
        for (seconds, visited) in [from, to].map(|end| sources.overlapping(end)) {
            // Each move that is found is compared at both ends.
            effort
                .spend(visited + 2 * seconds.len(), "moves")
                .map_err(|error| error.at(all[first as usize].header))?;
            for second in seconds.into_iter().filter(|second| *second != first) {
                let (next_from, next_to) = &ends[second as usize];
                let comes_first = match (to.overlaps(next_from), next_to.overlaps(from)) {
                    // One lies inside the other at both ends, so either order would do. Of equal
                    // breadth, they loop.
                    (true, true) => from.breadth() <= next_from.breadth(),
                    (false, false) => from.breadth() < next_from.breadth(),
                    (feeds, _) => feeds,
                };
                if comes_first {
                    graph.add_edge(NodeIndex::from(first), NodeIndex::from(second), ());
                }
            }
        }
    }
    let Some(order) = cycle::sorted(&graph) else {
        let looping = cycle::tangled(&graph)
            .iter()
            .position(|tangled| *tangled)
            .and_then(|index| all[index].header);
        let error = Diagnostic::error(
            "Cyclic dependency in move statements",
            "These moves lead back to where they start.",
        );
        return Err(error
            .at(looping)
            .hint("To swap two names, go through a third in a separate apply."));
    };
    let mut all: Vec<Option<Statement>> = all.into_iter().map(Some).collect();
    Ok(order
        .into_iter()
        .filter_map(|node| all[node.index()].take())
        .collect())
}

/// Refuses a move from something that the configuration still declares. `is_planned` tells that of
/// an instance.
pub(in crate::actions) fn check_sources(
    configuration: &Configuration,
    statements: &[Statement],
    layout: &Layout,
    is_planned: &dyn Fn(&Address) -> bool,
    problems: &mut Problems,
) {
    let (effort, is_configured) = (Effort::default(), |statement: &&Statement| {
        configuration
            .find_block(&statement.from.module, statement.from.resource.as_deref())
            .is_some()
    });
    for statement in statements.iter().filter(is_configured) {
        let from = &statement.from;
        // All instances of a call move together, so the call itself must be gone.
        let keyed =
            from.module.steps().len() - usize::from(statement.is_whole && from.resource.is_none());
        let is_declared = |mut frame: FrameId| {
            for step in &from.module.steps()[statement.depth..keyed] {
                let calls = &configuration.sites[layout.frame(frame).site as usize]
                    .module
                    .names
                    .calls;
                let Some(child) = layout.child(frame, calls[&step.name], &step.key) else {
                    return false;
                };
                frame = child;
            }
            let instance = from.instance().filter(|_| !statement.is_whole);
            instance.is_none_or(|address| {
                is_planned(&Address {
                    module: layout.frame(frame).path.clone(),
                    ..address
                })
            })
        };
        let mut frames = layout.by_site[statement.site as usize].clone();
        if let Err(error) = effort.spend(frames.len(), "moves") {
            return problems.add(error.at(statement.header));
        }
        if frames.any(is_declared) {
            let detail = format!("{from} is still declared, so its objects cannot move away.");
            let error = Diagnostic::error("Moved object still exists", detail)
                .hint("Rename its block, or remove this one.");
            problems.add(error.at(statement.header));
        }
    }
}
