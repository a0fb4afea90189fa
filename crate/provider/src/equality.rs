//! Compares values without the help of a schema.

use std::rc::Rc;

use planground_lang::{Type, Value};

/// Whether two values are equal and have the same type.
pub fn is_identical(a: &Value, b: &Value) -> bool {
    if a.is_null() || b.is_null() {
        return a.is_null() && b.is_null();
    }
    if !a.is_wholly_known() || !b.is_wholly_known() {
        return false;
    }

    // Open objects and made-up values have no definite type, and lose what they have in a state
    // file.
    let has_definite_type = |value: &Value| value.ty() == value.written_type();
    if has_definite_type(a) && has_definite_type(b) {
        a.ty() == b.ty() && a.same_as(b)
    } else {
        is_equivalent(a, b)
    }
}

/// Whether two values would be equal once converted to whatever type a schema gives them.
pub fn is_equivalent(a: &Value, b: &Value) -> bool {
    if !a.is_known() || !b.is_known() {
        return false;
    }
    if let Some((a, b)) = a.entries().zip(b.entries()) {
        return are_entries_equivalent(a, b);
    }
    if let Some((left, right)) = a.elements().zip(b.elements()) {
        if left.len() != right.len() {
            return false;
        }
        let is_shared = std::ptr::eq(left, right) && a.is_wholly_known();
        if is_shared || left.iter().zip(right).all(|(a, b)| is_equivalent(a, b)) {
            return true;
        }

        let ignores_order =
            (a.is_set() || b.is_set()) && a.is_wholly_known() && b.is_wholly_known();
        return ignores_order && sorted_json(left) == sorted_json(right);
    }

    a.same_as(b)
        || (a.is_null() && b.is_null())
        || as_text(a).is_some_and(|text| Some(text) == as_text(b))
}

/// An entry that is null is the same as none.
fn are_entries_equivalent(a: &[(Rc<str>, Value)], b: &[(Rc<str>, Value)]) -> bool {
    let a = a.iter().filter(|(_, value)| !value.is_null());
    let b = b.iter().filter(|(_, value)| !value.is_null());

    a.clone().count() == b.clone().count()
        && a.zip(b)
            .all(|((a_name, a), (b_name, b))| a_name == b_name && is_equivalent(a, b))
}

fn sorted_json(values: &[Value]) -> Vec<String> {
    let mut texts: Vec<String> = values.iter().map(Value::to_json).collect();
    texts.sort();
    texts
}

/// A primitive value as the string that Terraform would convert it to.
pub(crate) fn as_text(value: &Value) -> Option<Rc<str>> {
    if let Some(text) = value.as_rc_str() {
        return Some(text.clone());
    }
    value.convert(&Type::String).ok()?.as_rc_str().cloned()
}

/// Whether the same parts of two values are sensitive.
pub fn has_same_marks(a: &Value, b: &Value) -> bool {
    if a.is_sensitive() || b.is_sensitive() {
        return a.is_sensitive() == b.is_sensitive();
    }
    if !a.contains_sensitive() || !b.contains_sensitive() {
        return a.contains_sensitive() == b.contains_sensitive();
    }

    let null = Value::null();
    let (left, right) = (
        a.elements().unwrap_or_default(),
        b.elements().unwrap_or_default(),
    );
    let elements_agree = (0..left.len().max(right.len())).all(|index| {
        has_same_marks(
            left.get(index).unwrap_or(&null),
            right.get(index).unwrap_or(&null),
        )
    });

    let (left, right) = (
        a.entries().unwrap_or_default(),
        b.entries().unwrap_or_default(),
    );
    let mut only_right = right.iter().filter(|(name, _)| a.get(name).is_none());
    elements_agree
        && left
            .iter()
            .all(|(name, part)| has_same_marks(part, b.get(name).unwrap_or(&null)))
        && only_right.all(|(_, part)| !part.contains_sensitive())
}
