//! Writes an imported plan, one instance to a line, leaving out whatever has its default.

use std::fmt::Display;
use std::rc::Rc;

use planground_lang::json::quote;
use planground_planner::{Action, Address};
use planground_scenario::imported::{ACTIONS, FORMAT, Header, Instance, Time, Values, field_of};
use rustc_hash::FxHashMap;

use crate::names::Names;

pub(crate) fn write(header: Header, instances: &[Instance], names: &Names) -> String {
    let mut by_block: FxHashMap<Address, &Rc<[Address]>> = FxHashMap::default();
    for instance in instances
        .iter()
        .filter(|instance| needs_dependencies(instance))
    {
        by_block
            .entry(instance.address.without_keys())
            .or_insert(&instance.dependencies);
    }
    let mut shared: Vec<_> = by_block
        .iter()
        .filter(|(_, dependencies)| !dependencies.is_empty())
        .collect();
    shared.sort_by(|a, b| a.0.cmp(b.0));
    let shared = shared.into_iter().map(|(block, dependencies)| {
        format!(
            "{}: {}",
            address(block, names),
            array(dependencies.iter().map(|it| address(it, names)))
        )
    });
    let lines = instances.iter().map(|instance| {
        let differs = needs_dependencies(instance)
            && *by_block[&instance.address.without_keys()] != instance.dependencies;
        line(instance, differs, names)
    });
    let (shared, lines) = (indented(shared), indented(lines));

    // A plan that needs nothing of the latest format stays readable by the first release.
    let format = if header == Header::default() {
        1
    } else {
        FORMAT
    };
    let flags = [
        ("partial", header.partial),
        ("anonymized", header.anonymized),
    ];
    let flags: String = flags
        .iter()
        .filter(|(_, is_set)| *is_set)
        .map(|(name, _)| format!("\n  \"{name}\": true,"))
        .collect();
    format!(
        "{{\n  \"format\": {format},{flags}\n  \"instances\": [{lines}],\n  \"stored_dependencies\": {{{shared}}}\n}}\n"
    )
}

/// Those of an unchanged instance are the configured ones.
fn needs_dependencies(instance: &Instance) -> bool {
    !matches!(
        instance.action,
        Action::NoOp | Action::Create | Action::Read
    )
}

fn indented(lines: impl Iterator<Item = String>) -> String {
    let lines: Vec<String> = lines.collect();
    if lines.is_empty() {
        String::new()
    } else {
        format!("\n    {}\n  ", lines.join(",\n    "))
    }
}

fn address(address: &Address, names: &Names) -> String {
    quote(&names.address(address).to_string())
}

fn array(elements: impl Iterator<Item = String>) -> String {
    format!("[{}]", elements.collect::<Vec<_>>().join(", "))
}

/// `None` if no field has a value.
fn object<Name: AsRef<str>, Field: Display>(
    fields: impl IntoIterator<Item = (Name, Option<Field>)>,
) -> Option<String> {
    let written = fields
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{}: {}", quote(name.as_ref()), value?)));
    Some(written.collect::<Vec<_>>().join(", "))
        .filter(|all| !all.is_empty())
        .map(|all| format!("{{{all}}}"))
}

fn flag(is_set: bool) -> Option<String> {
    is_set.then(|| "true".to_owned())
}

fn words(words: &[Rc<str>]) -> Option<String> {
    (!words.is_empty()).then(|| array(words.iter().map(|word| quote(word))))
}

fn values(values: &Values) -> Option<String> {
    object(values.iter().map(|(name, all)| {
        (
            name,
            if let [one] = &all[..] {
                Some(quote(one))
            } else {
                words(all)
            },
        )
    }))
}

fn time(time: Time) -> Option<String> {
    let number = |time: Option<u64>| time.map(|time| time.to_string());
    object([
        ("start_ms", number(time.start)),
        ("took_ms", number(time.took)),
        ("failed", flag(time.failed)),
        ("assumed_ms", number(time.assumed)),
    ])
}

fn line(instance: &Instance, has_own_dependencies: bool, names: &Names) -> String {
    let uses = |guessed: bool| {
        let groups = instance
            .uses
            .chunk_by(|a, b| a.argument == b.argument)
            .map(|group| {
                let used: Vec<_> = group
                    .iter()
                    .filter(|it| it.guessed == guessed)
                    .map(|it| address(&it.address, names))
                    .collect();
                (
                    &group[0].argument,
                    (!used.is_empty()).then(|| array(used.into_iter())),
                )
            });
        object(groups)
    };
    let action = ACTIONS[1..]
        .iter()
        .find(|(_, action)| *action == instance.action);
    let dependencies = || {
        array(
            instance
                .dependencies
                .iter()
                .map(|block| address(block, names)),
        )
    };
    let first = [
        ("address", Some(address(&instance.address, names))),
        ("deposed", instance.deposed.as_deref().map(quote)),
        ("action", action.map(|(name, _)| quote(name))),
    ];
    let times = instance
        .operations()
        .iter()
        .map(|kind| (field_of(*kind), time(instance.time(*kind))));
    let rest = [
        ("reason", instance.reason.map(|reason| quote(reason.name()))),
        ("forced_by", words(&instance.forced_by)),
        (
            "moved_from",
            instance
                .moved_from
                .as_ref()
                .map(|from| address(from, names)),
        ),
        ("importing", flag(instance.importing)),
        ("tainted", flag(instance.tainted)),
        (
            "create_before_destroy",
            flag(instance.create_before_destroy),
        ),
        (
            "provider",
            instance
                .provider
                .as_ref()
                .map(|source| quote(names.provider(source))),
        ),
        (
            "stored_dependencies",
            has_own_dependencies.then(dependencies),
        ),
        ("uses", uses(false)),
        ("guessed_uses", uses(true)),
        ("before", values(&instance.before)),
        ("after", values(&instance.after)),
        ("unknown", words(&instance.unknown)),
    ];
    object(first.into_iter().chain(times).chain(rest)).unwrap_or_default()
}
