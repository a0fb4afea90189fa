//! What an object looks like to the expressions that read it: before it exists, once made, and when
//! it is kept.

use std::rc::Rc;

use planground_lang::{Rest, Type, Value, hash::derive};

use crate::diff;
use crate::{
    builtin::{Builtin, Generated, shared_name},
    config::model::{ResourceBlock, Template},
    state::Object,
};

/// One instance of a block. `origin` is its number, which unknown and made-up attributes point back
/// to.
#[derive(Clone, Copy)]
pub(crate) struct Shaper<'a> {
    pub block: &'a ResourceBlock,
    pub origin: u32,
}

type Entries = Vec<(Rc<str>, Value)>;

impl Shaper<'_> {
    /// An object that is still to be created or read.
    pub fn pending(self, arguments: &Value) -> Value {
        match self.block.builtin {
            Some(builtin) => builtin.object(arguments, &mut |name| {
                self.unknown(builtin, name, arguments)
            }),
            None => {
                let id = Value::unknown(Type::String).because(self.origin, shared_name("id"));
                open(
                    &self.block.template,
                    vec![(shared_name("id"), id)],
                    arguments,
                    Rest::Unknown {
                        instance: self.origin,
                    },
                )
            }
        }
    }

    /// An object that has just been created or read. `answers` are the attributes that its provider
    /// gives.
    pub fn made(self, arguments: &Value, generated: Generated, answers: Entries) -> Value {
        match self.block.builtin {
            Some(builtin) => builtin.object(arguments, &mut |name| {
                let answer = answers.iter().find(|(other, _)| **other == *name);
                answer.map_or_else(
                    || builtin.compute(name, arguments, Some(generated)),
                    |(_, value)| value.clone(),
                )
            }),
            None => {
                let entries = [(shared_name("id"), self.made_up_id(generated.seed))]
                    .into_iter()
                    .chain(answers)
                    .collect();
                open(
                    &self.block.template,
                    entries,
                    arguments,
                    self.made_up_rest(generated.seed),
                )
            }
        }
    }

    /// An object that stays, with these arguments. `generated` is `None` while the update is still
    /// to come.
    pub fn kept(self, object: &Object, arguments: &Value, generated: Option<Generated>) -> Value {
        let stored = &object.attributes;
        if let Some(builtin) = self.block.builtin {
            return builtin.object(arguments, &mut |name| match (name, generated) {
                ("output", None) if diff::differs(object, "input", arguments) => {
                    let ty = arguments.get("input").map_or(Type::Dynamic, Value::ty);
                    Value::unknown(ty).because(self.origin, shared_name(name))
                }
                // Without a replacement, this happens only when a null changes its type.
                ("id", _)
                    if builtin == Builtin::TerraformData
                        && diff::differs(object, "triggers_replace", arguments) =>
                {
                    generated.map_or_else(
                        || self.unknown(builtin, name, arguments),
                        |_| builtin.compute(name, arguments, generated),
                    )
                }
                ("output", Some(_)) => builtin.compute(name, arguments, generated),
                _ => stored.get(name).cloned().unwrap_or_else(Value::null),
            });
        }
        let entries = stored.entries().unwrap_or_default().iter();
        let Some(computed) = &object.computed else {
            // A real provider has filled in nested blocks, and knows what the simulation can only
            // make up.
            let is_as_good =
                |name: &str, value: &Value| !value.contains_made_up() && !self.is_block(name);
            let preferred =
                arguments
                    .entries()
                    .unwrap_or_default()
                    .iter()
                    .filter(|(name, value)| {
                        stored.get(name).is_none()
                            || is_as_good(name, value)
                            || diff::differs(object, name, arguments)
                    });
            let arguments = Value::object(preferred.cloned());
            return open(
                &self.block.template,
                entries.cloned().collect(),
                &arguments,
                self.made_up_rest(object.seed),
            );
        };
        // A state file holds a generated id as plain text.
        let id = self.made_up_id(object.seed);
        let restore = |(name, value): &(Rc<str>, Value)| {
            (
                name.clone(),
                if &**name == "id" && value.as_str() == id.as_str() {
                    id.clone()
                } else {
                    value.clone()
                },
            )
        };
        let kept = entries
            .filter(|(name, _)| computed.contains(name))
            .map(restore)
            .collect();
        open(
            &self.block.template,
            kept,
            arguments,
            self.made_up_rest(object.seed),
        )
    }

    fn is_block(self, name: &str) -> bool {
        self.block
            .template
            .blocks
            .iter()
            .any(|nested| *nested.name == *name)
    }

    fn unknown(self, builtin: Builtin, name: &'static str, arguments: &Value) -> Value {
        let value = builtin.compute(name, arguments, None);
        if value.is_known() {
            value
        } else {
            value.because(self.origin, shared_name(name))
        }
    }

    fn made_up_id(self, seed: u64) -> Value {
        Value::made_up(seed, "id").because(self.origin, shared_name("id"))
    }

    fn made_up_rest(self, seed: u64) -> Rest {
        Rest::MadeUp {
            seed,
            instance: self.origin,
        }
    }
}

/// The arguments over the other entries, in an object that has every further attribute too. So have
/// its nested blocks.
fn open(template: &Template, mut entries: Entries, arguments: &Value, rest: Rest) -> Value {
    for (name, value) in arguments.entries().unwrap_or_default() {
        let mut nested = template.blocks.iter().filter(|nested| nested.name == *name);
        let value = match (nested.next(), value.elements()) {
            (Some(first), Some(blocks)) => {
                let richest = nested.fold(first, |most, other| {
                    if other.template.blocks.len() > most.template.blocks.len() {
                        other
                    } else {
                        most
                    }
                });
                let block = |(position, block): (usize, &Value)| {
                    let rest = match rest {
                        Rest::MadeUp { seed, instance } => Rest::MadeUp {
                            seed: derive(seed ^ position as u64, name),
                            instance,
                        },
                        unknown => unknown,
                    };
                    open(&richest.template, Vec::new(), block, rest)
                };
                Value::tuple(blocks.iter().enumerate().map(block).collect())
            }
            _ => value.clone(),
        };
        entries.push((name.clone(), value));
    }
    Value::open_object(entries, rest)
}
