//! Paths into a value: where it is sensitive, and changing one part of it.

use std::rc::Rc;

use planground_lang::{Type, Value};

use crate::Key;

/// The paths of the outermost sensitive parts, in order.
pub(crate) fn sensitive_paths(value: &Value) -> Vec<Vec<Key>> {
    if value.is_sensitive() {
        return vec![Vec::new()];
    }
    if !value.contains_sensitive() {
        return Vec::new();
    }
    let entries = value
        .entries()
        .unwrap_or_default()
        .iter()
        .map(|(name, part)| (Key::Name(name.clone()), part));
    let elements = (0..)
        .map(Key::Index)
        .zip(value.elements().unwrap_or_default());
    let below = |(key, part): (Key, &Value)| {
        sensitive_paths(part)
            .into_iter()
            .map(move |rest| [key.clone()].into_iter().chain(rest).collect())
    };
    entries.chain(elements).flat_map(below).collect()
}

/// Marks the parts at these paths, which are sorted and agree in their first `depth` keys.
pub(crate) fn mark_sensitive(value: &Value, paths: &[Vec<Key>], depth: usize) -> Value {
    match paths.first() {
        None => value.clone(),
        Some(shortest) if shortest.len() == depth => value.clone().sensitive(),
        Some(_) => {
            let (entries, mut position) = (value.entries(), 0);
            value.map_children(&mut |child| {
                let key = entries.map_or(Key::Index(position), |all| {
                    Key::Name(all[position as usize].0.clone())
                });
                position += 1;
                let from = &paths[paths.partition_point(|path| path[depth] < key)..];
                mark_sensitive(
                    child,
                    &from[..from.partition_point(|path| path[depth] == key)],
                    depth + 1,
                )
            })
        }
    }
}

pub(crate) fn part<'a>(value: &'a Value, key: &Key) -> Option<&'a Value> {
    match key {
        Key::Name(name) => value.get(name),
        Key::Index(index) => value.elements()?.get(*index as usize),
        Key::None => None,
    }
}

/// The value with one part replaced. An entry can also be added or removed.
pub(crate) fn with_part(value: &Value, key: &Key, new: Option<Value>) -> Value {
    match (key, value.entries()) {
        (Key::Name(name), Some(entries)) => {
            let others = entries.iter().filter(|(other, _)| other != name).cloned();
            let entries: Vec<(Rc<str>, Value)> =
                others.chain(new.map(|new| (name.clone(), new))).collect();
            let rebuilt = match value.ty() {
                ty @ Type::Map(_) => Value::map(entries)
                    .convert(&ty)
                    .unwrap_or_else(|_| value.clone()),
                _ => Value::object(entries),
            };
            rebuilt.inherit(value)
        }
        (Key::Index(index), None) => {
            let mut positions = 0..;
            value.map_children(&mut |old| {
                new.clone()
                    .filter(|_| positions.next() == Some(*index))
                    .unwrap_or_else(|| old.clone())
            })
        }
        _ => value.clone(),
    }
}
