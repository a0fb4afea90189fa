//! Gives objects their new addresses.

use std::rc::Rc;

use planground_lang::{
    Diagnostic,
    budget::{Budget, price},
};
use rustc_hash::FxHashSet;

use super::{RESOLVING_MOVES, Statement, implied::implied_statements};
use crate::{
    Address, AddressIndex, Configuration, Key, Target,
    address::index::{Overlaps, Pattern},
    problems::Problems,
    state::prior::PriorObject,
    targeting::Coverage,
};

/// Makes the implied moves and then the written ones. The objects are in address order before and
/// after.
pub(in crate::actions) fn apply(
    configuration: &Configuration,
    written: &[Statement],
    objects: &mut [PriorObject],
    budget: &Budget,
    problems: &mut Problems,
) {
    let implied = implied_statements(configuration, written, objects);
    if objects.is_empty() || (implied.is_empty() && written.is_empty()) {
        return;
    }

    // An object that moves also stays listed under its earlier addresses, so its current address is
    // checked for every match.
    let mut index = AddressIndex::of_patterns(
        &mut objects
            .iter()
            .map(|prior| Pattern::exactly(&prior.object.address)),
    );
    for statement in implied.iter().chain(written) {
        let at_source = index.overlapping(&statement.source_pattern());
        let at_destination = if at_source.positions.is_empty() {
            Overlaps::default()
        } else {
            index.overlapping(&statement.destination_pattern())
        };

        let work = price::ITEM * (at_source.visited + at_destination.visited)
            + price::RECORD * at_source.positions.len();
        if let Err(error) = budget.spend(work, &RESOLVING_MOVES) {
            problems.add(error.at(statement.header));
            return;
        }

        let occupied: FxHashSet<Target> = at_destination
            .positions
            .iter()
            .map(|position| occupied_by(statement, &objects[*position].object.address))
            .collect();
        for position in at_source.positions {
            let prior = &mut objects[position];
            let Some(destination) = statement.destination(&prior.object.address) else {
                continue;
            };

            let needed = occupied_by(statement, &destination);
            if occupied.contains(&needed) {
                let detail = format!(
                    "{} stays where it is, because {needed} already exists.",
                    prior.object.address
                );
                problems.add(Diagnostic::warning("Move not made", detail).at(statement.header));
            } else {
                index.add(position, Pattern::exactly(&destination));
                move_object(configuration, prior, destination);
            }
        }
    }

    objects.sort_by(|a, b| a.object.compare_addresses(&b.object));
}

/// Refuses a move of which the targets or exclusions leave out one end.
pub(in crate::actions) fn check_coverage<'a>(
    objects: impl Iterator<Item = &'a PriorObject>,
    coverage: &Coverage,
    problems: &mut Problems,
) {
    for prior in objects {
        let (Some(old), new) = (prior.moved_from.as_deref(), &prior.object.address) else {
            continue;
        };
        let Some(left_out) = [old, new]
            .into_iter()
            .find(|address| !coverage.asks_for(address))
        else {
            continue;
        };

        let summary = "Moved resource instances excluded by targeting";
        let detail = format!("{old} moves to {new}, and a plan must cover both ends of a move.");
        let hint = if coverage.is_targeted() {
            format!("Also target {left_out}.")
        } else {
            format!("Do not exclude {left_out}.")
        };
        problems.add(Diagnostic::error(summary, detail).hint(hint));
    }
}

/// What an object at this address occupies, so that the statement can move nothing else there. That
/// is its module instance, its whole block or just itself, depending on what the statement moves.
fn occupied_by(statement: &Statement, address: &Address) -> Target {
    match &statement.to.resource {
        None => Target::module_around(address, statement.to.module.steps().len()),
        Some(_) if statement.moves_all_instances => Target {
            key: Key::None,
            ..Target::from(address)
        },
        Some(_) => Target::from(address),
    }
}

fn move_object(configuration: &Configuration, prior: &mut PriorObject, destination: Address) {
    let object = &mut prior.object;

    if let Some(new_type) = destination.resource.built_in_type()
        && let Some(adopted) = new_type.adopt(&object.address.resource.kind, &object.attributes)
    {
        object.attributes = adopted;
    }
    if let Some(resource) = configuration.find_resource(&destination)
        && let Some(provider) = configuration.provider_of(resource)
    {
        object.provider = provider.address.clone();
    }

    let old_address = std::mem::replace(&mut object.address, destination);
    prior.moved_from.get_or_insert_with(|| Rc::new(old_address));
}
