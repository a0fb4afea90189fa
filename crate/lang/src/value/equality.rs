//! The two ways to compare values: Terraform's `==`, whose result may be unknown, and the plain
//! test of whether two values would be stored alike.

use std::rc::Rc;

use super::{Data, Flags, Value};
use crate::Type;

impl Value {
    /// Whether both values would be stored alike in a state. Notes and types do not count, and an
    /// unknown value differs from everything, even from itself.
    pub fn same_as(&self, other: &Value) -> bool {
        match (&self.data, &other.data) {
            (Data::Null(_), Data::Null(_)) => true,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Number(a), Data::Number(b)) => a == b,
            (Data::String(a) | Data::MadeUp(a), Data::String(b) | Data::MadeUp(b)) => a == b,
            (Data::Sequence(a), Data::Sequence(b)) if Rc::ptr_eq(a, b) => self.is_wholly_known(),
            (Data::Mapping(a), Data::Mapping(b)) if Rc::ptr_eq(a, b) => self.is_wholly_known(),
            _ => {
                self.same_keys(other)
                    && self
                        .children()
                        .zip(other.children())
                        .all(|(a, b)| a.same_as(b))
            }
        }
    }

    fn same_keys(&self, other: &Value) -> bool {
        match (&self.data, &other.data) {
            (Data::Sequence(a), Data::Sequence(b)) => a.items.len() == b.items.len(),
            (Data::Mapping(a), Data::Mapping(b)) => {
                a.items.len() == b.items.len()
                    && a.items.iter().zip(&b.items).all(|(a, b)| a.0 == b.0)
            }
            _ => false,
        }
    }

    /// What `==` gives, or `None` if that is not known yet.
    pub fn equals(&self, other: &Value) -> Option<bool> {
        match (&self.data, &other.data) {
            (Data::Unknown(_), Data::Unknown(_)) => None,
            (Data::Unknown(_), _) => (!self.could_become(other)).then_some(false),
            (_, Data::Unknown(_)) => other.equals(self),
            _ if self.kind().is_none() || other.kind().is_none() => Some(self.same_as(other)),
            _ => self.equal_collections(other),
        }
    }

    /// Collections are equal only if their types are. Where a schema would have given a type, any
    /// type will do.
    fn equal_collections(&self, other: &Value) -> Option<bool> {
        let lacks_schema = self.has(Flags::UNTYPED) || other.has(Flags::UNTYPED);
        let (ours, theirs) = (self.ty(), other.ty());
        let types_agree = if lacks_schema {
            ours.could_be(&theirs)
        } else {
            ours == theirs
        };

        if !types_agree {
            Some(false)
        } else if lacks_schema && !(self.is_wholly_known() && other.is_wholly_known()) {
            None
        } else {
            self.equal_contents(other)
        }
    }

    fn equal_contents(&self, other: &Value) -> Option<bool> {
        if self.is_set() && !(self.is_wholly_known() && other.is_wholly_known()) {
            return None;
        }
        if !self.same_keys(other) {
            return Some(false);
        }

        // Terraform compares a sequence only as far as its first unknown element. In a mapping, a
        // later difference still decides.
        let mut decided = true;
        for (ours, theirs) in self.children().zip(other.children()) {
            match ours.equals(theirs) {
                Some(true) => {}
                Some(false) => return Some(false),
                None if self.elements().is_some() => return None,
                None => decided = false,
            }
        }

        let rests_known = !self.has(Flags::UNKNOWN_REST) && !other.has(Flags::UNKNOWN_REST);
        (decided && rests_known).then(|| self.rest() == other.rest())
    }

    /// Whether this unknown could turn out to be that known value.
    fn could_become(&self, known: &Value) -> bool {
        let ty = self.ty();
        match (&known.data, &ty) {
            (Data::Null(_), _) => !self.is_never_null(),
            (_, Type::Dynamic) | (Data::MadeUp(_), _) => true,
            _ if !ty.could_be(&known.ty()) => false,
            (Data::String(text), _) => text.starts_with(self.prefix()),
            (Data::Bool(_), _) => true,
            _ => self.bounds().overlap(&known.bounds()),
        }
    }
}
