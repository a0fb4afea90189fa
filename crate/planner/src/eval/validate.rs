//! Finds the errors in what a plan did not evaluate, such as blocks with no instances and whatever
//! targeting left out.

use std::rc::Rc;

use planground_lang::Diagnostic;

use super::{ConditionKind, Phase, RootValues, Uses, WalkInputs, Walker};
use crate::{
    Configuration,
    config::{
        DeclarationId, PerDeclaration,
        contents::{Item, ResourceBlock},
        links::Strength,
    },
    problems::Problems,
};

/// Evaluates each declaration that has not been `evaluated` yet, with all variables and resources
/// unknown.
pub(crate) fn validate(
    configuration: &Configuration,
    evaluated: &PerDeclaration<bool>,
    problems: &mut Problems,
) {
    let no_values = RootValues::new();
    let inputs = WalkInputs {
        phase: Phase::Validate,
        root_values: &no_values,
        surroundings: None,
        legacy_unknowns: false,
        time: 0,
        budget: Rc::default(),
    };
    let mut walker = Walker::new(configuration, inputs);

    let is_needed = needed_declarations(configuration, evaluated);
    for &declaration in configuration.order.iter().filter(|id| is_needed[**id]) {
        let result = match configuration.resource_block(declaration) {
            Some(block) => validate_resource(&walker, declaration, block),
            None if configuration.item(declaration) == Item::End => Ok(()),
            None => walker.evaluate_declaration(declaration),
        };
        problems.ok(result);
    }

    let others = walker.take_other_problems();
    problems.extend(others.into_iter().filter(Diagnostic::is_error));
}

/// The declarations to validate, and those whose values they need. A resource is unknown here
/// whatever it depends on, so none is evaluated only for its value.
fn needed_declarations(
    configuration: &Configuration,
    evaluated: &PerDeclaration<bool>,
) -> PerDeclaration<bool> {
    let mut is_needed: PerDeclaration<bool> =
        evaluated.iter().map(|evaluated| !evaluated).collect();
    for &declaration in configuration.order.iter().rev() {
        if is_needed[declaration] {
            for link in configuration.dependencies(declaration, Strength::NeededToPlan) {
                is_needed[link.dependency] |= !configuration.is_resource(link.dependency);
            }
        }
    }
    is_needed
}

fn validate_resource(
    walker: &Walker<'_>,
    declaration: DeclarationId,
    block: &ResourceBlock,
) -> Result<(), Diagnostic> {
    for module_instance in walker.module_instances(declaration) {
        walker.budget().add_instance();

        let context = walker.context(module_instance);
        let uses = &mut Uses::default();
        context.expand(&block.repetition)?;
        context.resource_arguments(block, uses)?;
        context.check(block.preconditions(), ConditionKind::Precondition, uses)?;
        context.check(block.postconditions(), ConditionKind::Postcondition, uses)?;
    }
    Ok(())
}
