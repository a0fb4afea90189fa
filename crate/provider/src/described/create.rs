//! Builds a new object, with all that its provider fills in.

use std::{cell::LazyCell, rc::Rc};

use planground_lang::{Rest, Type, Value};

use super::shaped;
use crate::{
    Attributes, Block, Field, Nested, Request, facts::Merge, formats::Format, schema::objects_in,
};

/// The object is planned if `rest` is unknown, and has been created if that is made up.
pub(super) fn new_object(
    schema: &Rc<Block>,
    request: &Request<'_>,
    rest: Rest,
    provided: Attributes,
) -> Value {
    let arguments = request.arguments;
    let provider = LazyCell::new(request.provider_arguments);
    let mut entries = filled_entries(schema, arguments, &rest);

    for (name, value) in provided {
        let field = schema.field(&name);
        if arguments.get(&name).is_none() {
            entries.retain(|(other, _)| *other != name);
            entries.push((name, field.map_or(value.clone(), |field| field.mark(value))));
        }
    }

    let mut formatted: Vec<(&Field, &Format)> = Vec::new();
    for field in schema.filled_fields() {
        if field.facts.default.is_some() || find(&entries, &field.name).is_some() {
            continue;
        }
        if let Some(value) = derived_value(field, arguments, &provider, &rest) {
            entries.push((field.name.clone(), field.mark(value)));
        } else if let Some(format) = field
            .facts
            .written
            .as_ref()
            .and_then(|it| it.format.as_ref())
        {
            formatted.push((field, format));
        }
    }

    // Many formats use the name or the id, and an id may be the ARN.
    let id_uses_arn = formatted
        .iter()
        .any(|(field, format)| &*field.name == "id" && format.uses("arn"));
    formatted.sort_by_key(|(field, _)| match &*field.name {
        "name" => 0,
        "arn" if id_uses_arn => 1,
        "id" => 2,
        _ => 3,
    });
    for (field, format) in formatted {
        let value = match rest.seed {
            Some(seed) => format.fill(seed, &|name| {
                find(&entries, name).or_else(|| provider.get(name)).cloned()
            }),
            None => Value::unknown(Type::String),
        };
        let value = value.because(rest.instance, field.name.clone());
        entries.push((field.name.clone(), field.mark(value)));
    }

    let rest = shaped(rest, schema);
    if let Some(id) = schema
        .field("id")
        .filter(|_| find(&entries, "id").is_none())
    {
        entries.push((id.name.clone(), rest.attribute("id")));
    }
    Value::open_object(entries, rest)
}

fn find<'a>(entries: &'a Attributes, name: &str) -> Option<&'a Value> {
    let (_, value) = entries.iter().find(|(other, _)| **other == *name)?;
    Some(value)
}

/// The configured entries of an object and its defaults, with the same done to its nested objects.
fn filled_entries(schema: &Block, configured: &Value, rest: &Rest) -> Attributes {
    let given = configured.entries().unwrap_or_default();
    let mut entries = Vec::with_capacity(given.len() + schema.filled_fields().count() + 1);

    for (name, value) in given {
        let is_collection = value.entries().is_some() || value.elements().is_some();
        let field = is_collection.then(|| schema.field(name)).flatten();
        let value = match field.and_then(Field::nested) {
            Some(nested) => new_nested(name, nested, value, rest),
            None => value.clone(),
        };
        entries.push((name.clone(), value));
    }

    for field in schema.filled_fields() {
        let chosen = field
            .facts
            .written
            .as_ref()
            .and_then(|it| it.chosen.as_ref());
        let filled = field
            .facts
            .default
            .as_ref()
            .or(chosen.filter(|_| rest.seed.is_some()));
        if let Some(value) = filled.filter(|_| configured.get(&field.name).is_none()) {
            entries.push((field.name.clone(), field.mark(value.clone())));
        }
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
    let entries = filled_entries(schema, configured, &rest);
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
