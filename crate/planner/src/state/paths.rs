//! Paths into a value, as a state uses them to say which parts of an object are sensitive.

use std::rc::Rc;

use planground_lang::{Type, Value};

use crate::Key;

/// Each attribute or element of a value, with the key that leads to it.
pub fn parts(value: &Value) -> impl Iterator<Item = (Key, &Value)> {
    let entries = value
        .entries()
        .unwrap_or_default()
        .iter()
        .map(|(name, part)| (Key::Name(name.clone()), part));
    let elements = (0..)
        .map(Key::Index)
        .zip(value.elements().unwrap_or_default());
    entries.chain(elements)
}

pub(crate) fn part<'a>(value: &'a Value, key: &Key) -> Option<&'a Value> {
    match key {
        Key::Name(name) => value.get(name),
        _ => value.elements()?.get(key.position()?),
    }
}

/// The value with one part replaced. An attribute can also be added, or removed by passing `None`.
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
            value.map_children(&mut |old| match &new {
                Some(new) if positions.next() == Some(*index) => new.clone(),
                _ => old.clone(),
            })
        }
        _ => value.clone(),
    }
}

/// The paths to the outermost sensitive parts of a value, in order.
pub(crate) fn sensitive_paths(value: &Value) -> Vec<Vec<Key>> {
    if value.is_sensitive() {
        return vec![Vec::new()];
    }

    let mut paths = Vec::new();
    if value.contains_sensitive() {
        for (key, part) in parts(value) {
            for mut path in sensitive_paths(part) {
                path.insert(0, key.clone());
                paths.push(path);
            }
        }
    }
    paths
}

/// The value with the parts at these paths marked as sensitive.
pub(crate) fn mark_sensitive(value: &Value, mut paths: Vec<Vec<Key>>) -> Value {
    paths.sort();
    mark_below(value, &paths, 0)
}

/// The paths are sorted, and their first `depth` keys all lead to `value`.
fn mark_below(value: &Value, paths: &[Vec<Key>], depth: usize) -> Value {
    let Some(shortest) = paths.first() else {
        return value.clone();
    };
    if shortest.len() == depth {
        return value.clone().sensitive();
    }

    let mut keys = parts(value).map(|(key, _)| key);
    value.map_children(&mut |child| {
        let key = keys.next().unwrap_or_default();
        let start = paths.partition_point(|path| path[depth] < key);
        let end = paths.partition_point(|path| path[depth] <= key);
        mark_below(child, &paths[start..end], depth + 1)
    })
}
