//! Finds the errors in what the plan did not evaluate: blocks with no instances, and whatever
//! targeting left out.

use planground_lang::Diagnostic;

use crate::{
    Configuration,
    config::{
        NodeId,
        links::Strength,
        model::{Item, ResourceBlock},
    },
    eval::{Checking, Phase, Uses, Walker},
    problems::Problems,
};

/// `evaluated` is by node.
pub(crate) fn validate(configuration: &Configuration, evaluated: &[bool], problems: &mut Problems) {
    // Resources are unknown here whatever they depend on, so only other declarations need to be
    // evaluated again.
    let mut needed: Vec<bool> = evaluated.iter().map(|evaluated| !evaluated).collect();
    for &node in configuration.order.iter().rev() {
        if needed[node.index()] {
            let values = configuration
                .dependencies(node, Strength::Evaluated)
                .filter(|(other, _)| configuration.block(*other).is_none());
            values.for_each(|(other, _)| needed[other.index()] = true);
        }
    }
    let mut walker = Walker::new(configuration, &[], Phase::Validate, false, 0);
    for &node in configuration
        .order
        .iter()
        .filter(|node| needed[node.index()])
    {
        let result = match configuration.block(node) {
            Some(block) => resource(&walker, node, block),
            None if configuration.links[node].1 == Item::End => Ok(()),
            None => walker.visit(node),
        };
        problems.take(result);
    }
    problems.extend(
        walker
            .take_remarks()
            .into_iter()
            .filter(Diagnostic::is_error),
    );
}

fn resource(walker: &Walker<'_>, node: NodeId, block: &ResourceBlock) -> Result<(), Diagnostic> {
    for place in walker.frames(node).map(|frame| walker.place(frame)) {
        let uses = &mut Uses::default();
        place.expand(&block.repetition)?;
        place.arguments(block, uses)?;
        if let Some(lifecycle) = &block.lifecycle {
            place.check(&lifecycle.preconditions, Checking::Precondition, uses)?;
            place.check(&lifecycle.postconditions, Checking::Postcondition, uses)?;
        }
    }
    Ok(())
}
