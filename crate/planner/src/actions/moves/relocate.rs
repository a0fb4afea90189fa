//! Gives objects their new addresses.

use std::rc::Rc;

use planground_lang::{Diagnostic, Type, Value};
use rustc_hash::FxHashSet;

use super::{Statement, implied::implied};
use crate::{
    Address, AddressIndex, Configuration, Key, Target,
    address::index::Pattern,
    builtin::{Builtin, shared_name},
    effort::Effort,
    problems::Problems,
    state::existing::Existing,
};

/// What giving one object a new address costs.
const COMPARISONS_PER_MOVE: usize = 5;

/// Leaves the objects in address order.
pub(in crate::actions) fn apply(
    configuration: &Configuration,
    explicit: &[Statement],
    objects: &mut [Existing],
    problems: &mut Problems,
) {
    let implied = implied(configuration, explicit, objects);
    if objects.is_empty() || (implied.is_empty() && explicit.is_empty()) {
        return;
    }
    // An object also stays listed under its earlier addresses.
    let mut index = AddressIndex::new(
        &mut objects
            .iter()
            .map(|existing| Pattern::exactly(&existing.object.address)),
    );
    let effort = Effort::default();
    for statement in implied.iter().chain(explicit) {
        let (sources, visited) = index.overlapping(&statement.pattern(&statement.from));
        let (others, also_visited) = if sources.is_empty() {
            (Vec::new(), 0)
        } else {
            index.overlapping(&statement.pattern(&statement.to))
        };
        if let Err(error) = effort.spend(
            visited + also_visited + COMPARISONS_PER_MOVE * sources.len(),
            "moves",
        ) {
            return problems.add(error.at(statement.header));
        }
        let occupied: FxHashSet<Target> = others
            .iter()
            .map(|other| unit(statement, &objects[*other as usize].object.address))
            .collect();
        for position in sources {
            let existing = &mut objects[position as usize];
            let Some(address) = statement.destination(&existing.object.address) else {
                continue;
            };
            let unit = unit(statement, &address);
            if occupied.contains(&unit) {
                let detail = format!(
                    "{} stays where it is, because {unit} already exists.",
                    existing.object.address
                );
                problems.add(Diagnostic::warning("Move not made", detail).at(statement.header));
                continue;
            }
            index.add(position, Pattern::exactly(&address));
            relocate(configuration, existing, address);
        }
    }
    objects.sort_by(|a, b| a.object.compare_places(&b.object));
}

/// What an object at this address takes up, so that the statement can move no other there.
fn unit(statement: &Statement, address: &Address) -> Target {
    match &statement.to.resource {
        Some(_) if statement.is_whole => Target {
            key: Key::None,
            ..Target::from(address)
        },
        Some(_) => Target::from(address),
        None => Target::module_around(address, statement.to.module.steps().len()),
    }
}

fn relocate(configuration: &Configuration, existing: &mut Existing, address: Address) {
    let object = &mut existing.object;
    if Builtin::of(&object.address.resource) != Builtin::of(&address.resource) {
        let triggers = object.attributes.get("triggers").and_then(Value::entries);
        let arguments = Value::object(triggers.map(|entries| {
            (
                shared_name("triggers_replace"),
                Value::object(entries.iter().cloned()),
            )
        }));
        let id = object
            .attributes
            .get("id")
            .cloned()
            .unwrap_or_else(|| Value::null_of(Type::String));
        object.attributes = Builtin::TerraformData.object(&arguments, &mut |name| {
            if name == "id" {
                id.clone()
            } else {
                Value::null()
            }
        });
    }
    let node = configuration.find_block(&address.module, Some(&address.resource));
    if let Some(provider) = node.and_then(|node| configuration.provider_of(node)) {
        object.provider = provider.address.clone();
    }
    let old = std::mem::replace(&mut object.address, address);
    existing.moved_from.get_or_insert_with(|| Rc::new(old));
}
