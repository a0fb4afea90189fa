//! What to tell someone whose plan fails on an unknown value, or destroys more than they meant.

use std::rc::Rc;

use planground_lang::{Diagnostic, Value, hash::derive, quote};
use rustc_hash::FxHashMap;

use crate::plan::Detail;
use crate::{Action, Address, Change, Configuration, Key, Mode, Plan, Target, limits::MAX_ERRORS};

/// Names the attribute behind a value that had to be known, and says how to get it known.
pub(super) fn explain_undecided(
    mut error: Diagnostic,
    value: &Value,
    configuration: &Configuration,
    changes: &[(Change, Detail)],
) -> Diagnostic {
    let is_made_up = value.is_wholly_known();
    let cause = if is_made_up {
        value.made_up_cause()
    } else {
        value.unknown_cause()
    };
    let Some((cause, (change, detail))) =
        cause.and_then(|cause| Some((cause.clone(), changes.get(cause.instance as usize)?)))
    else {
        return error.hint("Derive it from variables and locals, which are known while planning.");
    };
    let (address, attribute) = (&change.address, &cause.attribute);
    if let Some(block) = detail.node.and_then(|node| configuration.block(node)) {
        error = error.related(block.header, format!("{attribute} comes from here."));
    }
    if is_made_up {
        error
            .detail
            .push_str(&format!(" It comes from {address}.{attribute}."));
        let selector = quote(&address.without_keys().to_string());
        return error.hint(format!(
            "Say what it is in scenario.hcl:\nsimulate {selector} {{\n  values = {{ {attribute} = [\"a\", \"b\"] }}\n}}"
        ));
    }
    let event = match change.action {
        Action::Read => "read during the apply",
        Action::Update => "updated",
        _ => "created",
    };
    error.detail.push_str(&format!(
        " It depends on {address}.{attribute}, which is unknown until {address} is {event}."
    ));
    if let Some(function) = cause.function {
        error.detail.push_str(&format!(
            " {function}() makes its whole result unknown if any part is."
        ));
    }
    error
        .hint("Derive the number or the keys from variables and locals. The values of a for_each map may be unknown.")
        .hint(format!("Or apply that first, with -target={address}."))
}

/// Warns where an object is destroyed although another address is planned with exactly its
/// arguments.
pub(super) fn avoidable_destroys(plan: &Plan) -> Vec<Diagnostic> {
    let managed = || {
        plan.changes
            .iter()
            .zip(&plan.basis.details)
            .filter(|(change, _)| change.address.resource.mode == Mode::Managed)
    };
    let mut old: FxHashMap<&str, Vec<&Change>> = FxHashMap::default();
    for (change, _) in managed().filter(|(change, _)| {
        change.action != Action::NoOp && change.before.is_some() && change.deposed.is_none()
    }) {
        old.entry(&change.address.resource.kind)
            .or_default()
            .push(change);
    }
    old.retain(|_, changes| changes.iter().any(|change| change.delete.is_some()));
    // New objects are compared on the arguments that they know, so they are grouped by which those
    // are.
    let mut new = Vec::new();
    for (change, detail) in managed().filter(|(change, _)| {
        change.apply.is_some() && old.contains_key(&*change.address.resource.kind)
    }) {
        let arguments = detail
            .arguments
            .as_ref()
            .and_then(Value::entries)
            .unwrap_or_default();
        let known: Vec<_> = arguments
            .iter()
            .filter(|(_, value)| value.is_wholly_known())
            .map(|(name, _)| name.clone())
            .collect();
        new.push(((&*change.address.resource.kind, known), change));
    }
    const GROUPS: usize = 64;
    new.sort_by(|a, b| a.0.cmp(&b.0));
    let mut found = Vec::new();
    for group in new.chunk_by(|a, b| a.0 == b.0).take(GROUPS) {
        let ((kind, names), successors) = (
            &group[0].0,
            group.iter().map(|(_, change)| *change).collect::<Vec<_>>(),
        );
        found.extend(pairs(&old[kind], &successors, names));
    }
    found.sort_by(|a, b| a.1.address.cmp(&b.1.address));
    let is_same_block =
        |a: &Change, b: &Change| a.resource == b.resource && a.address.module == b.address.module;
    found
        .chunk_by(|a, b| is_same_block(a.1, b.1))
        .filter_map(|pairs| warning(plan, pairs))
        .take(MAX_ERRORS)
        .collect()
}

/// Each old object with the one new object, at another address, that has its arguments.
fn pairs<'a>(
    old: &[&'a Change],
    new: &[&'a Change],
    names: &[Rc<str>],
) -> Vec<(&'a Change, &'a Change)> {
    let fingerprint = |value: &Option<Value>| {
        let part = |name: &Rc<str>| {
            value
                .as_ref()
                .and_then(|value| value.get(name))
                .cloned()
                .unwrap_or_else(Value::null)
        };
        // A long list is told by its length, or n instances that share n ids would take n² steps.
        let brief = |part: Value| {
            part.elements()
                .filter(|all| all.len() > 64)
                .map_or_else(|| part.to_json(), |all| all.len().to_string())
        };
        names
            .iter()
            .fold(0, |seed, name| derive(seed, brief(part(name))))
    };
    let mut alike: FxHashMap<u64, (Vec<&Change>, Vec<&Change>)> = FxHashMap::default();
    new.iter().for_each(|change| {
        alike
            .entry(fingerprint(&change.after))
            .or_default()
            .1
            .push(change)
    });
    for change in old {
        alike
            .entry(fingerprint(&change.before))
            .and_modify(|group| group.0.push(change));
    }
    let is_one_block = |changes: &[&Change]| {
        changes
            .iter()
            .all(|change| change.resource == changes[0].resource)
    };
    let mut found = Vec::new();
    for (mut old, mut new) in alike.into_values() {
        if old.len() != 1 || new.len() != 1 {
            old.retain(|change| change.action == Action::Delete);
            new.retain(|change| change.action == Action::Create);
        }
        if old.len() == new.len() && is_one_block(&old) && is_one_block(&new) {
            found.extend(
                old.into_iter()
                    .zip(new)
                    .filter(|(old, new)| old.address != new.address),
            );
        }
    }
    found
}

fn warning(plan: &Plan, pairs: &[(&Change, &Change)]) -> Option<Diagnostic> {
    const SHOWN: usize = 6;
    let (old, new) = pairs.iter().find(|(old, _)| old.delete.is_some())?;
    let is_shift = old.resource == new.resource
        && old.address.module == new.address.module
        && matches!(
            (&old.address.key, &new.address.key),
            (Key::Index(_), Key::Index(_))
        );
    let moved = |(old, new): &(&Change, &Change)| {
        let to = if is_shift {
            Address {
                key: stable_key(old, pairs),
                ..old.address.clone()
            }
        } else {
            new.address.clone()
        };
        format!("moved {{\n  from = {}\n  to   = {}\n}}", old.address, to)
    };
    let is_rename = !is_shift
        && pairs.iter().all(|pair| {
            pair.0.resource == old.resource && pair.0.address.key == pair.1.address.key
        });
    let blocks = if is_rename {
        let whole = |change: &Change| Target {
            key: Key::None,
            ..Target::from(&change.address)
        };
        format!(
            "moved {{\n  from = {}\n  to   = {}\n}}",
            whole(old),
            whole(new)
        )
    } else {
        let more = if pairs.len() > SHOWN {
            format!("\nand {} more like these", pairs.len() - SHOWN)
        } else {
            String::new()
        };
        pairs
            .iter()
            .take(SHOWN)
            .map(moved)
            .collect::<Vec<_>>()
            .join("\n")
            + &more
    };
    let detail = format!(
        "{} is destroyed, and {} is planned with the same arguments.",
        old.address, new.address
    );
    let warning = match is_shift {
        true => Diagnostic::warning("A shifted count index destroys an object", detail)
            .hint(format!("Switch to for_each, so that keys do not shift, and move every index to its key:\n{blocks}")),
        false if old.action == Action::Delete && new.action == Action::Create => {
            Diagnostic::warning("A new address destroys an object", detail)
                .hint(format!("To keep the object, add:\n{blocks}"))
        }
        false => return None,
    };
    Some(warning.at(plan.resources[new.resource.0 as usize].header))
}

/// A key for an instance whose index shifts: the text that set it apart from the one that takes its
/// place.
fn stable_key(old: &Change, pairs: &[(&Change, &Change)]) -> Key {
    let successor = pairs
        .iter()
        .find(|pair| pair.0.address == old.address)
        .map(|pair| pair.1);
    let differing = old
        .causes
        .iter()
        .chain(successor.iter().flat_map(|change| &change.causes));
    let text = |name: &Rc<str>| {
        old.before
            .as_ref()?
            .get(name)
            .filter(|value| !value.is_sensitive())?
            .as_rc_str()
            .cloned()
    };
    Key::Name(
        differing
            .filter_map(|cause| text(cause.argument.as_ref()?))
            .next()
            .unwrap_or_else(|| "KEY".into()),
    )
}
