//! Reads the attribute values by which limits, conflicts, locks and unique names compare objects.

use std::rc::Rc;

use planground_lang::Value;
use planground_lang::budget::price;
use planground_planner::Plan;
use planground_sim::{Action, Operation};

use super::Matching;
use crate::BlockHeader;
use crate::instances::Instances;

/// The object that an operation works on. That is the existing object for a destroy or a refresh,
/// and otherwise the object as it will be in the end.
pub(crate) fn object_of(plan: &Plan, operation: Operation) -> Option<&Value> {
    let change = plan.change_of(operation.instance);
    match operation.action {
        Action::Delete | Action::Refresh => change.before.as_ref(),
        Action::Create | Action::Update | Action::Read => plan
            .final_value_of(operation.instance)
            .or(change.after.as_ref()),
    }
}

/// The value of an attribute, if it is known and not null.
///
/// A dot leads into a map (`tags.Name`), into a list by number (`subnet_ids.0`), or into the first
/// of several nested blocks (`network_interface.subnetwork`).
pub(crate) fn attribute(object: &Value, path: &str) -> Option<Value> {
    let mut value = object.clone();
    for step in path.split('.') {
        let inner = match (value.elements(), step.parse::<usize>()) {
            (Some(elements), Ok(index)) => elements.get(index)?,
            (Some(elements), Err(_)) => elements.first()?.get(step)?,
            (None, _) => value.get(step)?,
        };
        // A part of a sensitive value is sensitive too.
        value = inner.clone().inherit(&value);
    }

    (!value.is_null() && value.is_wholly_known()).then_some(value)
}

/// A text that is the same for objects whose values of these attributes are equal. It is `None` if
/// the object lacks the first attribute, or if the budget is used up.
pub(super) fn key(
    object: &Value,
    names: &[Rc<str>],
    matching: &Matching,
    block: &BlockHeader,
) -> Option<String> {
    let mut key = String::new();

    for (position, name) in names.iter().enumerate() {
        if let Some(value) = attribute(object, name) {
            if !matching.allows(price::KEY_BYTE * value.size(), block) {
                return None;
            }
            // The key is kept, and letting it grow by doubling could leave half its memory unused.
            key.reserve(value.size() as usize + r#""","#.len());
            value.write_json(&mut key);
        } else if position == 0 {
            return None;
        }
        key.push(',');
    }
    Some(key)
}

/// The values of these attributes as a text. One that is empty counts as missing, because a real
/// state has empty values where the configuration has none.
pub(super) fn contents(
    object: &Value,
    names: &[Rc<str>],
    matching: &Matching,
    block: &BlockHeader,
) -> String {
    let mut text = String::new();
    for name in names {
        if let Some(value) = attribute(object, name).filter(|value| !is_blank(value))
            && matching.allows(price::KEY_BYTE * value.size(), block)
        {
            value.write_json(&mut text);
        }
        text.push(',');
    }
    text
}

/// Whether a value is what providers store for an argument that is not set.
pub(crate) fn is_blank(value: &Value) -> bool {
    value.as_str() == Some("")
        || value.as_bool() == Some(false)
        || value.elements().is_some_and(<[Value]>::is_empty)
}

/// Shows the attributes to a user, as in `network_id = "net-1"`. Sensitive values are hidden.
pub(super) fn describe(object: Option<&Value>, names: &[Rc<str>]) -> String {
    let describe_one = |name: &Rc<str>| match object.and_then(|object| attribute(object, name)) {
        Some(value) => format!("{name} = {value}"),
        None => format!("no {name}"),
    };

    let parts: Vec<String> = names.iter().map(describe_one).collect();
    parts.join(", ")
}
