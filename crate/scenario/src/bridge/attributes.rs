//! The attribute values by which limits, conflicts, locks and unique names tell objects apart.

use std::rc::Rc;

use planground_lang::Value;
use planground_planner::{ChangeId, Plan};
use planground_sim::{Action, Operation};

/// The object that an operation works on: the existing one for a destroy or a refresh, else the
/// final one.
pub(crate) fn object_of(plan: &Plan, operation: Operation) -> Option<&Value> {
    let change = &plan.changes[operation.instance as usize];
    match operation.action {
        Action::Delete | Action::Refresh => change.before.as_ref(),
        _ => plan
            .outcome()
            .value(ChangeId(operation.instance))
            .or(change.after.as_ref()),
    }
}

/// An attribute that is known and not null. Dots lead into maps, into lists by number, and into the
/// first of nested blocks: `tags.Name`, `subnet_ids.0`, `network_interface.subnetwork`.
pub(crate) fn attribute(object: &Value, path: &str) -> Option<Value> {
    let found = path.split('.').try_fold(object.clone(), |value, name| {
        let inner = match (value.elements(), name.parse::<usize>()) {
            (Some(elements), Ok(index)) => elements.get(index)?,
            (Some(elements), Err(_)) => elements.first()?.get(name)?,
            (None, _) => value.get(name)?,
        };
        Some(inner.clone().inherit(&value))
    });
    found.filter(|value| !value.is_null() && value.is_wholly_known())
}

/// Text that is equal for objects with equal values of these attributes. `None` if the first one is
/// missing, or if `allows` refuses the steps that a value takes.
pub(super) fn key(
    object: &Value,
    names: &[Rc<str>],
    allows: &dyn Fn(u64) -> bool,
) -> Option<String> {
    let mut key = String::new();
    for (position, name) in names.iter().enumerate() {
        match attribute(object, name) {
            Some(value) if !allows(1 + value.size() / 16) => return None,
            Some(value) => {
                // Growing by doubling would keep twice the memory.
                key.reserve(value.size() as usize + r#""","#.len());
                value.write_json(&mut key);
            }
            None if position == 0 => return None,
            None => {}
        }
        key.push(',');
    }
    Some(key)
}

/// `network_id = "net-1"`, with sensitive values hidden.
pub(super) fn describe(object: Option<&Value>, names: &[Rc<str>]) -> String {
    let part = |name: &Rc<str>| match object.and_then(|object| attribute(object, name)) {
        Some(value) => format!("{name} = {value}"),
        None => format!("no {name}"),
    };
    names.iter().map(part).collect::<Vec<_>>().join(", ")
}
