//! Builds a new object, with all that its provider fills in.

use std::{cell::LazyCell, rc::Rc};

use planground_lang::{Rest, Type, Value, sort::compare_names};

use super::{join_by_name, shaped};
use crate::{Attributes, Block, Field, Nested, Request, facts::Merge, schema::objects_in};

/// The object is planned if `rest` is unknown, and has been created if that is made up.
pub(super) fn new_object(
    schema: &Rc<Block>,
    request: &Request<'_>,
    rest: Rest,
    provided: Attributes,
) -> Value {
    let arguments = request.arguments;
    let provider = LazyCell::new(request.provider_arguments);
    let derived = |field: &Field| derived_value(field, arguments, &provider, &rest);
    let mut entries = filled_entries(schema, arguments, &rest, &derived);

    for (name, value) in provided {
        if arguments.get(&name).is_none() {
            let field = schema.field(&name);
            insert(
                &mut entries,
                &name,
                field.map_or(value.clone(), |field| field.mark(value)),
            );
        }
    }

    for (field, format) in schema.formatted_fields() {
        if find(&entries, &field.name).is_some() {
            continue;
        }
        let value = match rest.seed {
            Some(seed) => format.fill(seed, &|name| {
                find(&entries, name).or_else(|| provider.get(name)).cloned()
            }),
            None => Value::unknown(Type::String),
        };
        let value = value.because(rest.instance, field.name.clone());
        insert(&mut entries, &field.name, field.mark(value));
    }

    let rest = shaped(rest, schema);
    if find(&entries, "id").is_none()
        && let Some(id) = schema.field("id")
    {
        insert(&mut entries, &id.name, rest.attribute("id"));
    }
    Value::open_object(entries, rest)
}

/// The entries are kept sorted, as an object has them.
fn position(entries: &Attributes, name: &str) -> Result<usize, usize> {
    entries.binary_search_by(|(other, _)| compare_names(other, name))
}

fn find<'a>(entries: &'a Attributes, name: &str) -> Option<&'a Value> {
    Some(&entries[position(entries, name).ok()?].1)
}

fn insert(entries: &mut Attributes, name: &Rc<str>, value: Value) {
    match position(entries, name) {
        Ok(found) => entries[found].1 = value,
        Err(free) => entries.insert(free, (name.clone(), value)),
    }
}

/// The configured entries of an object and its defaults, with the same done to its nested objects.
/// `derived` may give a value to a field that has no default.
fn filled_entries(
    schema: &Block,
    configured: &Value,
    rest: &Rest,
    derived: &dyn Fn(&Field) -> Option<Value>,
) -> Attributes {
    let given = configured.entries().unwrap_or_default();
    let mut entries = Vec::with_capacity(given.len() + schema.filled_fields().count() + 1);

    let filled = schema.filled_fields().map(|field| (&field.name, field));
    for (name, value, field) in
        join_by_name(given.iter().map(|(name, value)| (name, value)), filled)
    {
        let value = match (value, field) {
            (Some(value), _) => {
                let holds_objects = objects_in(value).iter().any(|it| it.entries().is_some());
                let field = holds_objects.then(|| schema.field(name)).flatten();
                match field.and_then(Field::nested) {
                    Some(nested) => Some(new_nested(name, nested, value, rest)),
                    None => Some(value.clone()),
                }
            }
            (None, Some(field)) => {
                let chosen = field.facts.chosen().filter(|_| rest.seed.is_some());
                let constant = field.facts.default.as_ref().or(chosen);
                constant
                    .cloned()
                    .or_else(|| derived(field))
                    .map(|value| field.mark(value))
            }
            (None, None) => None,
        };
        entries.extend(value.map(|value| (name.clone(), value)));
    }
    entries
}

fn new_nested(name: &str, nested: &Nested, value: &Value, rest: &Rest) -> Value {
    let objects = (0..).zip(objects_in(value)).map(|(position, object)| {
        new_nested_object(&nested.block, object, rest.of_nested(name, position))
    });
    in_form_of(value, objects.collect())
}

pub(super) fn new_nested_object(schema: &Rc<Block>, configured: &Value, rest: Rest) -> Value {
    if configured.entries().is_none() {
        return configured.clone();
    }
    let entries = filled_entries(schema, configured, &rest, &|_| None);
    Value::open_object(entries, shaped(rest, schema)).inherit(configured)
}

/// The objects as one object or as a list, whichever `model` is.
pub(super) fn in_form_of(model: &Value, mut objects: Vec<Value>) -> Value {
    match objects.pop_if(|_| model.entries().is_some()) {
        Some(only) => only,
        None => Value::tuple(objects).inherit(model),
    }
}

/// The value of a top-level attribute that follows from other arguments, or from the provider's.
fn derived_value(field: &Field, arguments: &Value, provider: &Value, rest: &Rest) -> Option<Value> {
    if let Some(name) = &field.facts.inherits {
        return provider.get(name).map(Value::without_origins);
    }

    let written = field.facts.written.as_ref()?;
    if let Some(merge) = &written.merges {
        return Some(merged(merge, arguments, provider));
    }
    if let Some(name) = &written.chosen_from_provider {
        let is_chosen = field.is_computed && rest.seed.is_some();
        return provider
            .get(name)
            .filter(|_| is_chosen)
            .map(Value::without_origins);
    }

    let known = written.planned.as_ref()?.evaluate(&[("self", arguments)])?;
    let completed = completed(&known, field.ty(), &field.name, rest);
    (!known.is_null()).then(|| completed.convert(field.ty()).ok())?
}

/// Gives the objects in a list the attributes that their type has besides, as unknown or made-up
/// values.
fn completed(known: &Value, ty: &Type, name: &str, rest: &Rest) -> Value {
    let (Some(objects), Some(Type::Object(_))) = (known.elements(), ty.element()) else {
        return known.clone();
    };

    let opened = (0..).zip(objects).map(|(position, object)| {
        let entries = object.entries().unwrap_or_default().iter().cloned();
        Value::open_object(entries, rest.of_nested(name, position))
    });
    Value::tuple(opened.collect())
}

/// The provider's default tags or labels, overlaid with the object's own.
pub(super) fn merged(merge: &Merge, arguments: &Value, provider: &Value) -> Value {
    let defaults = merge
        .provider_path
        .iter()
        .try_fold(provider, |value, name| match objects_in(value).first() {
            Some(object) => object.get(name),
            None => Some(value).filter(|value| !value.is_known()),
        });

    let ty = Type::map(Type::String);
    let all = match (defaults, arguments.get(&merge.argument)) {
        (None, Some(own)) => return own.clone(),
        (defaults, own) => {
            let maps = || defaults.into_iter().chain(own);
            if let Some(unknown) = maps().find(|map| !map.is_known()) {
                return unknown.convert(&ty).unwrap_or_else(|_| unknown.clone());
            }

            let entries = maps().flat_map(|map| map.entries().unwrap_or_default());
            let all = Value::object(entries.filter(|(_, value)| !value.is_null()).cloned());
            maps().fold(all, Value::inherit).without_origins()
        }
    };
    all.convert(&ty).unwrap_or(all)
}
