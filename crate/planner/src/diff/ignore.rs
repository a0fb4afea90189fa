//! Applies `ignore_changes`, by giving the ignored parts of the arguments their stored values.

use planground_lang::{Step, Type, Value};

use super::{argument_names, attribute_names};
use crate::{
    Key,
    config::contents::ResourceBlock,
    state::{
        Object,
        paths::{part, with_part},
    },
};

/// The arguments, with every part that the block ignores as it is in the stored object.
pub(crate) fn ignoring_changes(
    block: &ResourceBlock,
    stored: &Object,
    mut arguments: Value,
) -> Value {
    let Some(lifecycle) = &block.lifecycle else {
        return arguments;
    };

    let names = match &block.known_type {
        Some(known) => known
            .schema()
            .arguments()
            .map(|field| field.name.clone())
            .chain(attribute_names(&arguments).cloned())
            .collect(),
        None => argument_names(stored, &arguments),
    };
    if lifecycle.ignores_all_changes {
        let stored_arguments = names.into_iter().filter_map(|name| {
            let value = stored.attributes.get(&name)?.clone();
            Some((name, value))
        });
        return Value::object(stored_arguments);
    }

    let restorer = Restorer {
        objects_are_maps: !block.has_exact_type(),
    };
    for steps in &lifecycle.ignored_paths {
        let Some(mut path): Option<Vec<Key>> = steps.iter().map(step_key).collect() else {
            continue;
        };

        // Terraform takes a string in brackets for the key of a map. If what it indexes is an
        // object, then all of that object is ignored.
        let ends_in_map_key =
            matches!(steps.last(), Some(Step::Index(key)) if key.as_str().is_some());
        let container = path[..path.len() - 1].iter().try_fold(&arguments, part);
        if ends_in_map_key
            && !restorer.objects_are_maps
            && container.is_some_and(|value| matches!(value.ty(), Type::Object(_)))
        {
            path.pop();
        }

        if matches!(&path[0], Key::Name(name) if names.contains(name)) {
            arguments = restorer.restore_argument(&arguments, &stored.attributes, &path);
        }
    }
    arguments
}

/// How many entries and elements [`ignoring_changes`] may have to copy. It copies every collection
/// on the way to each ignored part.
pub(crate) fn copies_needed(block: &ResourceBlock, arguments: &Value) -> usize {
    let length = |value: &Value| {
        value.entries().unwrap_or_default().len() + value.elements().unwrap_or_default().len()
    };

    let mut copies = 0;
    for steps in block.ignored_paths() {
        let mut keys = steps[..steps.len() - 1].iter().map_while(step_key);
        let collections =
            std::iter::successors(Some(arguments), |value| part(value, &keys.next()?));
        copies += collections.map(length).sum::<usize>();
    }
    copies
}

fn step_key(step: &Step) -> Option<Key> {
    match step {
        Step::Attribute(name) => Some(Key::Name(name.clone())),
        Step::Index(key) => Key::from_value(key),
    }
}

/// Puts old parts back into a new value.
#[derive(Clone, Copy)]
struct Restorer {
    /// Unless a built-in type converts it, a map such as `tags` may stay the object that it was written
    /// as.
    objects_are_maps: bool,
}

impl Restorer {
    fn restore_argument(self, arguments: &Value, stored: &Value, path: &[Key]) -> Value {
        match path {
            // A whole argument is ignored even if it has been added or removed.
            [name] => with_part(arguments, name, part(stored, name).cloned()),
            _ => self.restore(arguments, stored, path),
        }
    }

    /// Gives `new`, with the part at `path` as it is in `old`.
    fn restore(self, new: &Value, old: &Value, path: &[Key]) -> Value {
        let [key, rest @ ..] = path else {
            return old.clone();
        };

        let new_part = part(new, key).filter(|found| !found.is_null());
        let restored = match (new_part, part(old, key), rest) {
            (Some(new_part), Some(old_part), _) => Some(self.restore(new_part, old_part, rest)),
            // A key of a map is ignored even if it has been added or removed.
            (_, old_part, []) if self.is_map(new) => old_part.cloned(),
            // The map has been removed, and comes back with only the ignored key.
            (None, Some(old_map), [map_key])
                if self.is_map(old_map) && part(old_map, map_key).is_some() =>
            {
                let empty = Value::map([])
                    .convert(&old_map.ty())
                    .unwrap_or_else(|_| Value::object([]));
                Some(self.restore(&empty, old_map, rest))
            }
            // The map has been added, and stays only if it has other keys than the ignored one.
            (Some(new_map), None, [map_key]) if self.is_map(new_map) => {
                let others = with_part(new_map, map_key, None);
                let has_others = others.entries().is_some_and(|entries| !entries.is_empty());
                has_others.then_some(others)
            }
            _ => return new.clone(),
        };
        with_part(new, key, restored)
    }

    fn is_map(self, value: &Value) -> bool {
        matches!(value.ty(), Type::Map(_)) || (self.objects_are_maps && value.entries().is_some())
    }
}
