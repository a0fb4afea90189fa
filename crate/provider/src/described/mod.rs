//! Plans a type from its schema and its facts.
//!
//! An object stores only what has a value of its own: its arguments, their defaults, and the few
//! attributes that have a format. Any other attribute is supplied when an expression asks for it,
//! so that an instance of a type with a hundred attributes costs little more than an invented one.

mod create;
mod effect;
mod sameness;
mod sets;
mod update;

use std::{cmp::Ordering, rc::Rc};

use planground_lang::{Rest, Value, sort::compare_names};

use crate::{Attributes, Block, Creation, Release, Request, ResourceType, Stored, Update};

pub(crate) struct DescribedType {
    pub release: Rc<Release>,
    pub schema: Rc<Block>,
    /// Whether the type is built on Terraform's older SDK, which does not tell null from an empty
    /// value.
    pub is_legacy: bool,
}

impl ResourceType for DescribedType {
    fn schema(&self) -> &Rc<Block> {
        &self.schema
    }

    fn release(&self) -> Option<&Rc<Release>> {
        Some(&self.release)
    }

    fn planned(&self, request: &Request<'_>) -> Value {
        let rest = Rest::unknown(request.instance);
        create::new_object(&self.schema, request, rest, Vec::new())
    }

    fn created(&self, request: &Request<'_>, creation: Creation, provided: Attributes) -> Value {
        let rest = Rest::made_up(request.instance, creation.seed);
        create::new_object(&self.schema, request, rest, provided)
    }

    fn update(
        &self,
        stored: Stored<'_>,
        request: &Request<'_>,
        applied: Option<Creation>,
    ) -> Update {
        update::update(self, stored, request, applied)
    }
}

/// The rest of an object whose attributes follow this schema.
fn shaped(rest: Rest, schema: &Rc<Block>) -> Rest {
    Rest {
        shape: Some(schema.clone()),
        ..rest
    }
}

/// Goes through two sequences that are sorted by name, and gives each name with what each has for it.
fn join_by_name<'a, Left, Right>(
    left: impl Iterator<Item = (&'a Rc<str>, Left)>,
    right: impl Iterator<Item = (&'a Rc<str>, Right)>,
) -> impl Iterator<Item = (&'a Rc<str>, Option<Left>, Option<Right>)> {
    let (mut left, mut right) = (left.peekable(), right.peekable());
    std::iter::from_fn(move || {
        let order = match (left.peek(), right.peek()) {
            (Some((a, _)), Some((b, _))) => compare_names(a, b),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let (left_name, left) = left.next_if(|_| order.is_le()).unzip();
        let (right_name, right) = right.next_if(|_| order.is_ge()).unzip();
        Some((left_name.or(right_name)?, left, right))
    })
}
