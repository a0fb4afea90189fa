//! Reduces the commands' JSON to the form in which Terraform's results were recorded.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::compare::UNKNOWN;

type Object = Map<String, Value>;

fn elements(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn text(string: &Value) -> &str {
    string.as_str().unwrap()
}

fn deposed_suffix(object: &Value) -> &str {
    if object["deposed"].is_null() {
        ""
    } else {
        " (deposed)"
    }
}

/// The line and the summary of each error.
pub fn errors(failure: &Value) -> Vec<Value> {
    let describe = |error: &Value| {
        let range = &error["range"];
        let line = range["filename"]
            .as_str()
            .map(|file| format!("{file}:{}", range["start"]["line"]));
        json!({"at": line.unwrap_or_default(), "summary": error["summary"]})
    };

    elements(&failure["diagnostics"])
        .filter(|diagnostic| diagnostic["severity"] == "error")
        .map(describe)
        .collect()
}

/// The change of each object, by its address.
pub fn changes(plan: &Value) -> Object {
    let mut changes = Object::new();
    for resource in elements(&plan["resource_changes"]) {
        let change = &resource["change"];
        if resource["mode"] == "data" && change["actions"][0] == "no-op" {
            continue;
        }

        let mut after = planned_value(change)
            .as_object()
            .cloned()
            .unwrap_or_default();
        after.retain(|_, value| !value.is_null());
        changes.insert(
            format!("{}{}", text(&resource["address"]), deposed_suffix(resource)),
            json!({
                "actions": change["actions"],
                "reason": resource["action_reason"],
                "previous_address": resource["previous_address"],
                "after": after,
            }),
        );
    }
    changes
}

pub fn planned_outputs(plan: &Value) -> Object {
    entries(&plan["output_changes"])
        .filter(|(_, change)| change["actions"][0] != "delete")
        .map(|(name, change)| (name.clone(), planned_value(change)))
        .collect()
}

fn planned_value(change: &Value) -> Value {
    with_unknowns(&change["after"], &change["after_unknown"])
}

/// A plan lists the unknown parts of a value in a second tree. This merges the two.
fn with_unknowns(value: &Value, unknown: &Value) -> Value {
    match (value, unknown) {
        (_, Value::Bool(true)) => UNKNOWN.into(),
        (_, Value::Object(marked)) if !marked.is_empty() || value.is_object() => entries(value)
            .chain(marked)
            .map(|(key, _)| (key.clone(), with_unknowns(&value[key], &unknown[key])))
            .collect(),
        (Value::Array(values), Value::Array(marked)) if values.len() == marked.len() => values
            .iter()
            .zip(marked)
            .map(|(value, unknown)| with_unknowns(value, unknown))
            .collect(),
        _ => value.clone(),
    }
}

/// For each operation, the operations that it waits for directly. Nodes that are not operations are
/// looked through, and an edge that other edges imply is left out.
pub fn order(graph: &Value) -> Object {
    let operation_name = |node: &Value| {
        Some(format!(
            "{} {}",
            node["action"].as_str()?,
            text(&node["address"])
        ))
    };
    let names: Vec<Option<String>> = elements(&graph["nodes"]).map(operation_name).collect();

    let mut waits_for = vec![Vec::new(); names.len()];
    for edge in elements(&graph["edges"]) {
        let [earlier, later]: [usize; 2] = serde_json::from_value(edge.clone()).unwrap();
        waits_for[later].push(earlier);
    }

    let mut order = Object::new();
    for (node, name) in names.iter().enumerate() {
        let Some(name) = name else { continue };

        let is_operation = |node: &usize| names[*node].is_some();
        let mut nearest = earlier_nodes(&waits_for, [node], |node| !is_operation(node));
        nearest.retain(is_operation);
        let implied = earlier_nodes(&waits_for, nearest.iter().copied(), |_| true);

        let mut direct: Vec<_> = nearest
            .difference(&implied)
            .map(|node| &names[*node])
            .collect();
        direct.sort();
        order.insert(name.clone(), json!(direct));
    }
    order
}

/// The nodes that `starts` wait for. The search goes on only through nodes that `passes` accepts.
fn earlier_nodes(
    waits_for: &[Vec<usize>],
    starts: impl IntoIterator<Item = usize>,
    passes: impl Fn(&usize) -> bool,
) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    let mut pending = Vec::from_iter(starts);
    while let Some(node) = pending.pop() {
        for earlier in &waits_for[node] {
            if found.insert(*earlier) && passes(earlier) {
                pending.push(*earlier);
            }
        }
    }
    found
}

pub fn addresses_in_state(state: &Value) -> Vec<String> {
    let mut addresses = Vec::new();
    for resource in elements(&state["resources"]).filter(|resource| resource["mode"] == "managed") {
        let module = resource["module"]
            .as_str()
            .map(|module| format!("{module}."))
            .unwrap_or_default();
        let block = format!(
            "{module}{}.{}",
            text(&resource["type"]),
            text(&resource["name"])
        );

        for instance in elements(&resource["instances"]) {
            let key = instance
                .get("index_key")
                .map(|key| format!("[{}]", as_ascii_json(key)));
            addresses.push(format!(
                "{block}{}{}",
                key.unwrap_or_default(),
                deposed_suffix(instance)
            ));
        }
    }

    addresses.sort();
    addresses
}

/// The recorder wrote keys with every character outside ASCII as an escape.
fn as_ascii_json(key: &Value) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    key.to_string().encode_utf16().map(escape).collect()
}

pub fn outputs_in_state(state: &Value) -> Object {
    entries(&state["outputs"])
        .map(|(name, output)| (name.clone(), output["value"].clone()))
        .collect()
}
