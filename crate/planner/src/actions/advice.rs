//! Warns where a plan destroys an object that a `moved` block could keep.
//!
//! The sign of that is a new object at another address with exactly the same arguments. It appears
//! when a block is renamed, and when removing an element from a list shifts the indices of a
//! `count`.

use std::{collections::BTreeMap, fmt::Display, rc::Rc};

use planground_lang::{Diagnostic, Value, hash::derive};
use rustc_hash::FxHashMap;

use crate::{Action, Change, Key, Mode, Plan, limits::MAX_ERRORS};

/// Each group of new objects is compared with all the old objects of its type, so the groups are
/// limited.
const MAX_COMPARED_GROUPS: usize = 64;

/// A longer list is compared only by its length. Otherwise n instances that each hold the same n
/// ids would take quadratic time.
const MAX_COMPARED_ELEMENTS: usize = 64;

/// How many `moved` blocks one hint spells out.
const SHOWN_MOVES: usize = 6;

/// An old object, and a new one at another address that has the same arguments.
#[derive(Clone, Copy)]
struct Twins<'a> {
    old: &'a Change,
    new: &'a Change,
}

/// New objects can be compared only on the arguments that are known, so they are grouped by which
/// those are.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Group<'a> {
    resource_type: &'a str,
    known_arguments: Vec<Rc<str>>,
}

pub(super) fn avoidable_destroys(plan: &Plan) -> Vec<Diagnostic> {
    let old_by_type = old_objects_by_type(plan);
    if old_by_type.is_empty() {
        return Vec::new();
    }

    let mut groups: BTreeMap<Group<'_>, Vec<&Change>> = BTreeMap::new();
    for (change, detail) in plan.changes.iter().zip(&plan.basis.details) {
        let resource_type = &*change.address.resource.kind;
        if is_managed(change) && change.apply.is_some() && old_by_type.contains_key(resource_type) {
            let arguments = detail
                .arguments
                .as_ref()
                .and_then(Value::entries)
                .unwrap_or_default();
            let known_arguments = arguments
                .iter()
                .filter(|(_, value)| value.is_wholly_known())
                .map(|(name, _)| name.clone())
                .collect();
            groups
                .entry(Group {
                    resource_type,
                    known_arguments,
                })
                .or_default()
                .push(change);
        }
    }

    let mut twins = Vec::new();
    for (group, new) in groups.iter().take(MAX_COMPARED_GROUPS) {
        twins.extend(find_twins(
            &old_by_type[group.resource_type],
            new,
            &group.known_arguments,
        ));
    }
    twins.sort_by_key(|pair| &pair.new.address);

    twins
        .chunk_by(|a, b| a.new.address.is_sibling_of(&b.new.address))
        .filter_map(|twins| warning(plan, twins))
        .take(MAX_ERRORS)
        .collect()
}

fn is_managed(change: &Change) -> bool {
    change.address.resource.mode == Mode::Managed
}

/// The existing objects that change, for each type of which at least one object is destroyed.
fn old_objects_by_type(plan: &Plan) -> FxHashMap<&str, Vec<&Change>> {
    let mut by_type: FxHashMap<&str, Vec<&Change>> = FxHashMap::default();
    for change in &plan.changes {
        let has_current_object = change.before.is_some() && change.deposed.is_none();
        if is_managed(change) && has_current_object && change.action != Action::NoOp {
            by_type
                .entry(&change.address.resource.kind)
                .or_default()
                .push(change);
        }
    }

    by_type.retain(|_, changes| changes.iter().any(|change| change.delete.is_some()));
    by_type
}

/// Pairs old objects with new ones that agree with them in these arguments, where that is
/// unambiguous.
fn find_twins<'a>(old: &[&'a Change], new: &[&'a Change], arguments: &[Rc<str>]) -> Vec<Twins<'a>> {
    #[derive(Default)]
    struct Alike<'a> {
        old: Vec<&'a Change>,
        new: Vec<&'a Change>,
    }

    let mut by_fingerprint: FxHashMap<u64, Alike<'a>> = FxHashMap::default();
    for change in new {
        by_fingerprint
            .entry(fingerprint(change.after.as_ref(), arguments))
            .or_default()
            .new
            .push(change);
    }
    for change in old {
        if let Some(alike) = by_fingerprint.get_mut(&fingerprint(change.before.as_ref(), arguments))
        {
            alike.old.push(change);
        }
    }

    let is_one_block = |changes: &[&Change]| {
        changes
            .iter()
            .all(|change| change.resource == changes[0].resource)
    };
    let mut twins = Vec::new();
    for Alike { mut old, mut new } in by_fingerprint.into_values() {
        // Among several objects that are alike, only plain destroys and creates are paired, in
        // order.
        if old.len() != 1 || new.len() != 1 {
            old.retain(|change| change.action == Action::Delete);
            new.retain(|change| change.action == Action::Create);
        }

        if old.len() == new.len() && is_one_block(&old) && is_one_block(&new) {
            let pairs = old
                .into_iter()
                .zip(new)
                .map(|(old, new)| Twins { old, new });
            twins.extend(pairs.filter(|pair| pair.old.address != pair.new.address));
        }
    }
    twins
}

/// A hash of some of an object's arguments.
fn fingerprint(object: Option<&Value>, arguments: &[Rc<str>]) -> u64 {
    let null = Value::null();
    arguments.iter().fold(0, |hash, name| {
        let value = object.and_then(|object| object.get(name)).unwrap_or(&null);
        let text = match value.elements() {
            Some(elements) if elements.len() > MAX_COMPARED_ELEMENTS => elements.len().to_string(),
            _ => value.to_json(),
        };
        derive(hash, text)
    })
}

/// The warning for the twins whose new objects belong to one block.
fn warning(plan: &Plan, twins: &[Twins<'_>]) -> Option<Diagnostic> {
    let Twins { old, new } = *twins.iter().find(|pair| pair.old.delete.is_some())?;
    let has_indices = matches!(
        (&old.address.key, &new.address.key),
        (Key::Index(_), Key::Index(_))
    );
    let detail = format!(
        "{} is destroyed, and {} is planned with the same arguments.",
        old.address, new.address
    );

    let warning = if has_indices && old.address.is_sibling_of(&new.address) {
        let blocks = moved_blocks(twins, |pair| {
            moved_block(
                &pair.old.address,
                pair.old.address.with_key(stable_key(pair)),
            )
        });
        Diagnostic::warning("A shifted count index destroys an object", detail).hint(format!(
            "Switch to for_each, so that keys do not shift, and move every index to its \
             key:\n{blocks}"
        ))
    } else if old.action == Action::Delete && new.action == Action::Create {
        let is_renamed_block = twins.iter().all(|pair| {
            pair.old.resource == old.resource && pair.old.address.key == pair.new.address.key
        });
        let blocks = if is_renamed_block {
            moved_block(
                old.address.with_key(Key::None),
                new.address.with_key(Key::None),
            )
        } else {
            moved_blocks(twins, |pair| {
                moved_block(&pair.old.address, &pair.new.address)
            })
        };
        Diagnostic::warning("A new address destroys an object", detail)
            .hint(format!("To keep the object, add:\n{blocks}"))
    } else {
        return None;
    };
    Some(warning.at(plan.resources[new.resource].header))
}

fn moved_blocks(twins: &[Twins<'_>], write: impl Fn(Twins<'_>) -> String) -> String {
    let mut blocks: Vec<String> = twins
        .iter()
        .take(SHOWN_MOVES)
        .map(|pair| write(*pair))
        .collect();
    if twins.len() > SHOWN_MOVES {
        blocks.push(format!("and {} more like these", twins.len() - SHOWN_MOVES));
    }
    blocks.join("\n")
}

fn moved_block(from: impl Display, to: impl Display) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}")
}

/// Suggests a `for_each` key for an instance whose index shifts. That is the old text of an
/// argument which the shift changes, since such an argument tells the instances apart.
fn stable_key(Twins { old, new }: Twins<'_>) -> Key {
    let old_text = |argument: &Rc<str>| {
        let value = old.before.as_ref()?.get(argument)?;
        if value.is_sensitive() {
            None
        } else {
            value.as_rc_str().cloned()
        }
    };

    let mut causes = old.causes.iter().chain(&new.causes);
    let text = causes.find_map(|cause| old_text(cause.argument.as_ref()?));
    Key::Name(text.unwrap_or_else(|| "KEY".into()))
}
