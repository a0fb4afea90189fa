//! Builds the value that expressions see when they refer to an instance of a type that has no
//! schema.
//!
//! Such an object is *open*: besides the attributes that it lists, it has any other that an
//! expression asks for. Those are unknown until it is created, and made up afterwards.

use std::rc::Rc;

use planground_lang::{Rest, Type, Value};
use planground_provider::Attributes;

use crate::{
    config::contents::{ProviderBody, ResourceBlock},
    diff,
    eval::Origin,
    state::Object,
};

thread_local! {
    /// Every instance has an id, so the name is allocated only once.
    static ID: Rc<str> = "id".into();
}

/// Builds the objects of one instance of a block.
#[derive(Clone, Copy)]
pub(crate) struct SchemalessObject<'a> {
    pub block: &'a ResourceBlock,
    /// Unknown and made-up attributes remember this, so that a message can name the instance that
    /// they came from.
    pub origin: Origin,
}

impl SchemalessObject<'_> {
    /// The object as it is planned while it is still to be created or read.
    pub fn planned(self, arguments: &Value) -> Value {
        let id = self.id(Value::unknown(Type::String));
        let rest = Rest::unknown(self.origin.into());
        open_object(&self.block.body, vec![id], arguments, rest)
    }

    /// The object just after it has been created or read. `provided` are the attributes that its
    /// provider gives.
    pub fn created(self, arguments: &Value, seed: u64, provided: Attributes) -> Value {
        let id = self.id(Value::made_up(seed, "id"));
        let attributes = [id].into_iter().chain(provided).collect();
        self.with_made_up_rest(attributes, arguments, seed)
    }

    /// A stored object that is kept, with these arguments.
    pub fn kept(self, stored: &Object, arguments: &Value) -> Value {
        match &stored.computed {
            Some(computed) => self.kept_simulated(stored, computed, arguments),
            None => self.kept_real(stored, arguments),
        }
    }

    /// A simulated object keeps its computed attributes, and takes all others from the arguments.
    fn kept_simulated(self, stored: &Object, computed: &[Rc<str>], arguments: &Value) -> Value {
        // A state file holds a made-up id as plain text, so it has to be marked as made up again.
        let id = self.id(Value::made_up(stored.seed, "id"));
        let restore = |entry: &(Rc<str>, Value)| {
            let is_made_up_id = entry.0 == id.0 && entry.1.as_str() == id.1.as_str();
            if is_made_up_id { &id } else { entry }.clone()
        };

        let entries = stored.attributes.entries().unwrap_or_default();
        let attributes = entries
            .iter()
            .filter(|(name, _)| computed.contains(name))
            .map(restore)
            .collect();
        self.with_made_up_rest(attributes, arguments, stored.seed)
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
        self.with_made_up_rest(attributes, &overriding, stored.seed)
    }

    /// The entry for an unknown or made-up id, which records the instance that it belongs to.
    fn id(self, value: Value) -> (Rc<str>, Value) {
        let name = ID.with(Rc::clone);
        (name.clone(), value.because(self.origin.into(), name))
    }

    fn with_made_up_rest(self, attributes: Attributes, arguments: &Value, seed: u64) -> Value {
        let rest = Rest::made_up(self.origin.into(), seed);
        open_object(&self.block.body, attributes, arguments, rest)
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
                        rest.of_nested(name, position),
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
