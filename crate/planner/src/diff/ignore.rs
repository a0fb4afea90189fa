//! `ignore_changes`: arguments keep what is stored.

use planground_lang::{Step, Type, Value};

use super::argument_names;
use crate::{
    Key,
    config::model::ResourceBlock,
    state::{
        Object,
        marks::{part, with_part},
    },
};

/// How many entries and elements [`ignoring_changes`] may have to copy.
pub(crate) fn copies_needed(block: &ResourceBlock, arguments: &Value) -> usize {
    let length = |value: &Value| {
        value
            .entries()
            .map(<[_]>::len)
            .or(value.elements().map(<[_]>::len))
            .unwrap_or(0)
    };
    let along = |path: &Vec<Step>| {
        let mut keys = path[..path.len() - 1].iter().map_while(key);
        std::iter::successors(Some(arguments), |value| part(value, &keys.next()?))
            .map(length)
            .sum::<usize>()
    };
    block
        .lifecycle
        .iter()
        .flat_map(|lifecycle| &lifecycle.ignore)
        .map(along)
        .sum()
}

fn key(step: &Step) -> Option<Key> {
    match step {
        Step::Attribute(name) => Some(Key::Name(name.clone())),
        Step::Index(key) => Key::from_value(key),
    }
}

pub(crate) fn ignoring_changes(
    block: &ResourceBlock,
    object: &Object,
    mut arguments: Value,
) -> Value {
    let Some(lifecycle) = &block.lifecycle else {
        return arguments;
    };
    let names = argument_names(object, &arguments);
    if lifecycle.ignore_all {
        return Value::object(
            names
                .into_iter()
                .filter_map(|name| Some((name.clone(), object.attributes.get(&name)?.clone()))),
        );
    }
    for path in &lifecycle.ignore {
        let ends_in_key = matches!(path.last(), Some(Step::Index(key)) if key.as_str().is_some());
        let Some(mut path): Option<Vec<Key>> = path.iter().map(key).collect() else {
            continue;
        };
        // A key in brackets is taken for a map's. If what it indexes is an object, all of that is
        // ignored.
        let indexed = path[..path.len() - 1].iter().try_fold(&arguments, part);
        if ends_in_key
            && block.builtin.is_some()
            && indexed.is_some_and(|value| matches!(value.ty(), Type::Object(_)))
        {
            path.pop();
        }
        if matches!(&path[0], Key::Name(name) if names.contains(name)) {
            let rules = Rules {
                objects_are_maps: block.builtin.is_none(),
            };
            arguments = rules.keep_old(&arguments, &object.attributes, &path, true);
        }
    }
    arguments
}

#[derive(Clone, Copy)]
struct Rules {
    /// With no schema to convert it, a map such as `tags` is written as an object.
    objects_are_maps: bool,
}

impl Rules {
    /// `new`, with the part at `path` as it is in `old`.
    fn keep_old(self, new: &Value, old: &Value, path: &[Key], is_top: bool) -> Value {
        let [key, rest @ ..] = path else {
            return old.clone();
        };
        let is_map = |value: &Value| {
            matches!(value.ty(), Type::Map(_))
                || (self.objects_are_maps && value.entries().is_some())
        };
        let kept = match (
            part(new, key).filter(|found| !found.is_null()),
            part(old, key),
        ) {
            (Some(inner), Some(before)) => Some(self.keep_old(inner, before, rest, false)),
            // A key of a map is ignored whether it comes or goes.
            (_, before) if rest.is_empty() && (is_top || is_map(new)) => before.cloned(),
            (None, Some(before))
                if rest.len() == 1 && is_map(before) && part(before, &rest[0]).is_some() =>
            {
                let empty = Value::map([])
                    .convert(&before.ty())
                    .unwrap_or_else(|_| Value::object([]));
                Some(self.keep_old(&empty, before, rest, false))
            }
            (Some(inner), None) if rest.len() == 1 && is_map(inner) => {
                Some(with_part(inner, &rest[0], None))
                    .filter(|left| left.entries().is_some_and(|entries| !entries.is_empty()))
            }
            _ => return new.clone(),
        };
        with_part(new, key, kept)
    }
}
