//! Which plain destroys have `create_before_destroy`. Only the state knows, and a plan does not
//! pass it on.

use std::rc::Rc;

use planground_lang::{Files, Json, MemoryFiles, Sources, json};
use planground_planner::{Action, Address, Configuration, OperationKind};
use planground_scenario::imported::{self, Instance};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::evidence::breaches;
use crate::real::{RealPlan, items, text};
use crate::timing::Matches;

fn is_plain(instance: &Instance) -> bool {
    instance.action == Action::Delete && instance.deposed.is_none()
}

/// It is likely where the block has it, or a dependent that creates first. A state file in the
/// folder knows better, and a log settles it where it shows the other order.
pub(super) fn mark(
    configuration: &Rc<Configuration>,
    plan: &mut RealPlan<'_>,
    folder: Option<&dyn Files>,
    matches: Option<&Matches<'_>>,
) {
    let RealPlan {
        instances, objects, ..
    } = plan;
    let applies = |instance: &Instance| {
        instance
            .operations()
            .iter()
            .any(|kind| *kind != OperationKind::Delete)
    };
    if !instances.iter().any(is_plain) || !instances.iter().any(applies) {
        return;
    }
    let is_set = configuration.creates_before_destroying();
    let creates_first = |instance: &&Instance| {
        instance.action == Action::CreateThenDelete || is_set(&instance.address)
    };
    let mut late: FxHashSet<Address> = FxHashSet::default();
    for instance in instances.iter().filter(creates_first) {
        if late.insert(instance.address.without_keys()) {
            late.extend(
                instance
                    .dependencies
                    .iter()
                    .filter(|block| !configuration.declares(block))
                    .cloned(),
            );
        }
    }
    let stored = folder.map(stored_flags).unwrap_or_default();
    for (instance, objects) in instances
        .iter()
        .zip(objects)
        .filter(|(instance, _)| is_plain(instance))
    {
        let (block, id) = (
            instance.address.without_keys(),
            objects.before.and_then(|object| text(object, "id")),
        );
        match id.and_then(|id| stored.get(&format!("{} {id}", block.resource))) {
            Some((_, true)) => late.insert(block),
            Some((_, false)) => late.remove(&block),
            None => continue,
        };
    }
    let all = instances
        .iter()
        .filter(|it| is_plain(it))
        .map(|it| it.address.without_keys())
        .collect();
    // Marks the destroys of these blocks, and gives the blocks whose destroys the log then
    // contradicts.
    let mut attempt = |late: &FxHashSet<Address>| {
        for instance in instances.iter_mut().filter(|instance| is_plain(instance)) {
            instance.create_before_destroy = late.contains(&instance.address.without_keys());
        }
        let plan = imported::plan(configuration, instances).ok()?;
        let found = matches
            .map(|matches| breaches(&plan, matches, |kind| kind != OperationKind::Delete).concat());
        let breaching = found
            .into_iter()
            .flatten()
            .map(|operation| &instances[operation.change.0 as usize]);
        Some(
            breaching
                .filter(|it| is_plain(it))
                .map(|it| it.address.without_keys())
                .collect::<FxHashSet<_>>(),
        )
    };
    // A wrong guess may close a cycle. Real Terraform found none.
    let Some((late, wrong)) = [late, FxHashSet::default(), all]
        .into_iter()
        .find_map(|late| attempt(&late).map(|wrong| (late, wrong)))
    else {
        return;
    };
    if !wrong.is_empty() && attempt(&late.symmetric_difference(&wrong).cloned().collect()).is_none()
    {
        attempt(&late);
    }
}

/// By resource and id: the serial of the latest state in the folder that has the object, and its
/// flag there.
fn stored_flags(folder: &dyn Files) -> FxHashMap<String, (i64, bool)> {
    let mut flags = FxHashMap::default();
    let is_state = |name: &str| name.ends_with(".tfstate") || name.ends_with(".tfstate.backup");
    for bytes in folder
        .list(".")
        .iter()
        .filter(|entry| is_state(&entry.name))
        .filter_map(|entry| folder.read(&entry.name))
    {
        let sources = Sources::new(Rc::new(MemoryFiles::new()));
        let Ok(state) = json::parse(
            &sources,
            sources.add("state", planground_lang::decode(&bytes)),
        ) else {
            continue;
        };
        let serial = state.get("serial").and_then(Json::as_i64).unwrap_or(0);
        for resource in items(&state, "resources") {
            let name = |field| text(resource, field).unwrap_or_default();
            for object in items(resource, "instances") {
                let Some(id) = object
                    .get("attributes")
                    .and_then(|attributes| text(attributes, "id"))
                else {
                    continue;
                };
                let found = (
                    serial,
                    object.get("create_before_destroy").and_then(Json::as_bool) == Some(true),
                );
                let known = flags
                    .entry(format!("{}.{} {id}", name("type"), name("name")))
                    .or_insert(found);
                *known = found.max(*known);
            }
        }
    }
    flags
}
