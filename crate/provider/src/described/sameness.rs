//! Tells whether a provider takes a configured value to be the one that is stored.

use planground_lang::{Type, Value, is_same_gzip};

use crate::{
    Field,
    equality::as_text,
    is_equivalent,
    spelling::{self, Spelling, is_blank},
};

/// Up to this many elements that are spelt differently are matched each against each.
const MAX_RESPELT_ELEMENTS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Sameness {
    pub is_legacy: bool,
    /// Whether a real provider stored the old values.
    pub is_real: bool,
}

impl Sameness {
    pub fn holds(self, field: &Field, old: &Value, new: &Value) -> bool {
        self.of_type(field.ty(), &field.facts.same, old, new)
    }

    /// Whether the provider takes a value for none.
    pub fn is_unset(self, value: &Value) -> bool {
        let is_zero = || value.as_bool() == Some(false) || value.as_f64() == Some(0.0);
        value.is_null() || (self.is_legacy && (is_blank(value) || is_zero()))
    }

    fn of_type(self, ty: &Type, spellings: &[Spelling], old: &Value, new: &Value) -> bool {
        if !new.is_wholly_known() {
            return false;
        }
        // What the simulation made up could be anything in reality.
        if self.is_real && new.is_made_up() {
            return true;
        }
        if old.is_null() || new.is_null() {
            return self.is_unset(old) && self.is_unset(new);
        }

        let element_type = ty.element().unwrap_or(&Type::Dynamic);
        let are_same = |old: &Value, new: &Value| self.of_type(element_type, spellings, old, new);
        if let Some((old, new)) = old.elements().zip(new.elements()) {
            let in_order =
                old.len() == new.len() && old.iter().zip(new).all(|(a, b)| are_same(a, b));
            let is_unordered = matches!(ty, Type::Set(_)) || spellings.contains(&Spelling::Order);
            return in_order || (is_unordered && self.have_same_members(old, new, &are_same));
        }
        if old.entries().is_some() && new.entries().is_some() {
            return self.have_same_entries(ty, spellings, old, new);
        }

        let is_respelt = |(old, new): (&str, &str)| {
            (!spellings.is_empty() && spelling::are_same(spellings, old, new))
                // Go compresses the same text to other bytes.
                || (self.is_real && is_same_gzip(old, new))
        };
        is_equivalent(old, new) || old.as_str().zip(new.as_str()).is_some_and(is_respelt)
    }

    fn have_same_entries(
        self,
        ty: &Type,
        spellings: &[Spelling],
        old: &Value,
        new: &Value,
    ) -> bool {
        let null = Value::null();
        let agrees = |name: &str| {
            let (old, new) = (
                old.get(name).unwrap_or(&null),
                new.get(name).unwrap_or(&null),
            );
            match ty.element() {
                // In a map, a key with an empty value is still a key.
                Some(_) if old.is_null() != new.is_null() => false,
                Some(element) => self.of_type(element, spellings, old, new),
                None => self.of_type(
                    ty.attribute(name).unwrap_or(&Type::Dynamic),
                    spellings,
                    old,
                    new,
                ),
            }
        };

        let entries = new.entries().unwrap_or_default().iter();
        let removed = old.entries().unwrap_or_default().iter();
        let removed = removed.filter(|(name, _)| new.get(name).is_none());
        entries.chain(removed).all(|(name, _)| agrees(name))
    }

    fn have_same_members(
        self,
        old: &[Value],
        new: &[Value],
        are_same: &dyn Fn(&Value, &Value) -> bool,
    ) -> bool {
        let (only_old, only_new) = (missing_from(new, old), missing_from(old, new));
        if only_old.len().max(only_new.len()) > MAX_RESPELT_ELEMENTS {
            return false;
        }

        let has_counterpart = |old: &&Value| only_new.iter().any(|new| are_same(old, new));
        only_old.iter().all(has_counterpart)
            && only_new
                .iter()
                .all(|new| only_old.iter().any(|old| are_same(old, new)))
    }
}

/// The elements of `wanted` that `present` does not have in just that spelling.
pub(super) fn missing_from<'a>(present: &[Value], wanted: &'a [Value]) -> Vec<&'a Value> {
    let key = |value: &Value| as_text(value).unwrap_or_else(|| value.to_json().into());
    let present: rustc_hash::FxHashSet<_> = present.iter().map(key).collect();

    let missing = wanted.iter().filter(|value| !value.is_null());
    missing
        .filter(|value| !present.contains(&key(value)))
        .collect()
}
