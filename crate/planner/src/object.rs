//! Builds the value that expressions see when they refer to a resource instance.
//!
//! An object without a schema is *open*: besides the attributes that it lists, it has any other
//! that an expression asks for. Those are unknown until it is created, and made up afterwards.

use std::rc::Rc;

use planground_lang::{Rest, Type, Value, hash::derive};

use crate::{
    builtin::{Builtin, Creation, shared_name},
    config::contents::{ProviderBody, ResourceBlock},
    diff,
    eval::Origin,
    state::Object,
};

pub(crate) type Attributes = Vec<(Rc<str>, Value)>;

/// Builds the objects of one instance of a block.
#[derive(Clone, Copy)]
pub(crate) struct ObjectBuilder<'a> {
    pub block: &'a ResourceBlock,
    /// Unknown and made-up attributes remember this, so that a message can name the instance that
    /// they came from.
    pub origin: Origin,
}

impl ObjectBuilder<'_> {
    /// The object as it is planned while it is still to be created or read.
    pub fn planned(self, arguments: &Value) -> Value {
        if let Some(builtin) = self.block.builtin {
            return builtin.object(arguments, &mut |name| {
                self.planned_attribute(builtin, name, arguments)
            });
        }

        let id = self.attributed(Value::unknown(Type::String), "id");
        let rest = Rest::Unknown {
            instance: self.origin.into(),
        };
        open_object(
            &self.block.body,
            vec![(shared_name("id"), id)],
            arguments,
            rest,
        )
    }

    /// The object just after it has been created or read. `provided` are the attributes that its
    /// provider gives.
    pub fn created(self, arguments: &Value, creation: Creation, provided: Attributes) -> Value {
        if let Some(builtin) = self.block.builtin {
            return builtin.object(arguments, &mut |name| match provided
                .iter()
                .find(|(other, _)| **other == *name)
            {
                Some((_, value)) => value.clone(),
                None => builtin.applied_attribute(name, arguments, creation),
            });
        }

        let id = (shared_name("id"), self.made_up_id(creation.seed));
        let attributes = [id].into_iter().chain(provided).collect();
        open_object(
            &self.block.body,
            attributes,
            arguments,
            self.made_up_rest(creation.seed),
        )
    }

    /// A stored object that is kept, with these arguments. `update` is `None` while planning, and
    /// says when the update takes place during the apply.
    pub fn kept(self, stored: &Object, arguments: &Value, update: Option<Creation>) -> Value {
        match (self.block.builtin, &stored.computed) {
            (Some(builtin), _) => self.kept_builtin(builtin, stored, arguments, update),
            (None, Some(computed)) => self.kept_simulated(stored, computed, arguments),
            (None, None) => self.kept_real(stored, arguments),
        }
    }

    fn kept_builtin(
        self,
        builtin: Builtin,
        stored: &Object,
        arguments: &Value,
        update: Option<Creation>,
    ) -> Value {
        let has_changed = |argument| diff::differs(stored, argument, arguments);

        builtin.object(arguments, &mut |name| match (name, update) {
            ("output", Some(update)) => builtin.applied_attribute(name, arguments, update),
            ("output", None) if has_changed("input") => {
                let ty = arguments.get("input").map_or(Type::Dynamic, Value::ty);
                self.attributed(Value::unknown(ty), name)
            }
            // The triggers change without a replacement only when a null changes its type.
            ("id", _) if builtin == Builtin::TerraformData && has_changed("triggers_replace") => {
                match update {
                    Some(update) => builtin.applied_attribute(name, arguments, update),
                    None => self.planned_attribute(builtin, name, arguments),
                }
            }
            _ => stored
                .attributes
                .get(name)
                .cloned()
                .unwrap_or_else(Value::null),
        })
    }

    /// A simulated object keeps its computed attributes, and takes all others from the arguments.
    fn kept_simulated(self, stored: &Object, computed: &[Rc<str>], arguments: &Value) -> Value {
        // A state file holds a made-up id as plain text, so it has to be marked as made up again.
        let id = self.made_up_id(stored.seed);
        let restore = |(name, value): &(Rc<str>, Value)| {
            let is_made_up_id = &**name == "id" && value.as_str() == id.as_str();
            (
                name.clone(),
                if is_made_up_id {
                    id.clone()
                } else {
                    value.clone()
                },
            )
        };

        let entries = stored.attributes.entries().unwrap_or_default();
        let attributes = entries
            .iter()
            .filter(|(name, _)| computed.contains(name))
            .map(restore)
            .collect();
        open_object(
            &self.block.body,
            attributes,
            arguments,
            self.made_up_rest(stored.seed),
        )
    }

    /// A real provider has filled in nested blocks, and knows values that the simulation can only
    /// make up. So for such an argument the stored value wins, unless the argument has changed.
    fn kept_real(self, stored: &Object, arguments: &Value) -> Value {
        let overrides_stored = |name: &str, value: &Value| {
            let is_nested_block = || self.block.body.blocks_named(name).next().is_some();
            stored.attributes.get(name).is_none()
                || (!value.contains_made_up() && !is_nested_block())
                || diff::differs(stored, name, arguments)
        };
        let entries = arguments.entries().unwrap_or_default().iter();
        let overriding = Value::object(
            entries
                .filter(|(name, value)| overrides_stored(name, value))
                .cloned(),
        );

        let attributes = stored.attributes.entries().unwrap_or_default().to_vec();
        open_object(
            &self.block.body,
            attributes,
            &overriding,
            self.made_up_rest(stored.seed),
        )
    }

    fn planned_attribute(self, builtin: Builtin, name: &'static str, arguments: &Value) -> Value {
        let value = builtin.planned_attribute(name, arguments);
        if value.is_known() {
            value
        } else {
            self.attributed(value, name)
        }
    }

    /// Records that an unknown or made-up value is this attribute of this instance.
    fn attributed(self, value: Value, attribute: &'static str) -> Value {
        value.because(self.origin.into(), shared_name(attribute))
    }

    fn made_up_id(self, seed: u64) -> Value {
        self.attributed(Value::made_up(seed, "id"), "id")
    }

    fn made_up_rest(self, seed: u64) -> Rest {
        Rest::MadeUp {
            seed,
            instance: self.origin.into(),
        }
    }
}

/// An open object with the attributes and the arguments, of which the arguments win. Its nested
/// blocks are open objects too.
fn open_object(
    body: &ProviderBody,
    mut attributes: Attributes,
    arguments: &Value,
    rest: Rest,
) -> Value {
    for (name, value) in arguments.entries().unwrap_or_default() {
        // The blocks of one type may be written differently. The one with the most nested blocks
        // tells best which of their attributes are blocks.
        let nested_body =
            body.blocks_named(name)
                .map(|nested| &nested.body)
                .reduce(|best, other| {
                    if other.blocks.len() > best.blocks.len() {
                        other
                    } else {
                        best
                    }
                });

        let value = match (nested_body, value.elements()) {
            (Some(nested_body), Some(blocks)) => {
                let opened = (0..).zip(blocks).map(|(position, block)| {
                    open_object(
                        nested_body,
                        Vec::new(),
                        block,
                        rest_of_nested(rest, name, position),
                    )
                });
                Value::tuple(opened.collect())
            }
            _ => value.clone(),
        };
        attributes.push((name.clone(), value));
    }
    Value::open_object(attributes, rest)
}

/// Gives each nested block its own seed, so that its made-up attributes differ from the others'.
fn rest_of_nested(outer: Rest, name: &Rc<str>, position: u64) -> Rest {
    match outer {
        Rest::MadeUp { seed, instance } => Rest::MadeUp {
            seed: derive(seed ^ position, name),
            instance,
        },
        unknown => unknown,
    }
}
