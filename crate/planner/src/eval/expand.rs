//! Expands a resource or a module call into instances, by its `count`, `for_each` or `enabled`.

use planground_lang::{Diagnostic, Span, Type, Value};

use super::{Context, Phase};
use crate::{Key, config::contents::Repetition, limits::MAX_INSTANCES};

/// What `count.index`, `each.key` and `each.value` give in one instance of a resource or a module
/// call.
#[derive(Clone, Default)]
pub(crate) struct InstanceData {
    pub key: Key,
    pub each: Option<Value>,
}

/// The `count`, `for_each` or `enabled` of a block, for its error messages.
#[derive(Clone, Copy)]
struct MetaArgument {
    name: &'static str,
    span: Span,
}

impl MetaArgument {
    fn invalid(self, detail: impl Into<String>) -> Diagnostic {
        Diagnostic::error(format!("Invalid {} argument", self.name), detail).at(self.span)
    }

    fn convert(self, value: &Value, ty: &Type) -> Result<Value, Diagnostic> {
        value
            .convert(ty)
            .map_err(|why| self.invalid(format!("The value does not suit {}: {why}.", self.name)))
    }
}

impl Context<'_> {
    /// The instances of a block, in the order of their keys.
    pub fn expand(&self, repetition: &Repetition) -> Result<Vec<InstanceData>, Diagnostic> {
        let Some((name, expr)) = repetition.argument() else {
            self.count_instances(1, None)?;
            return Ok(vec![InstanceData::default()]);
        };

        let value = self.evaluate(expr)?;
        if self.walker.phase == Phase::Validate {
            return Ok(vec![InstanceData::default()]);
        }
        let argument = MetaArgument {
            name,
            span: expr.span(),
        };
        self.check_can_decide_instances(argument, &value)?;

        let instances = match repetition {
            Repetition::Count(_) => return self.count_up_to(argument, &value),
            Repetition::ForEach(_) => for_each_instances(argument, &value)?,
            _ => {
                let is_enabled = argument.convert(&value, &Type::Bool)?.as_bool() == Some(true);
                Vec::from_iter(is_enabled.then(InstanceData::default))
            }
        };
        self.count_instances(instances.len(), Some(argument.span))?;
        Ok(instances)
    }

    fn check_can_decide_instances(
        &self,
        argument: MetaArgument,
        value: &Value,
    ) -> Result<(), Diagnostic> {
        let name = argument.name;
        let cannot_be = |what: &str| {
            argument.invalid(format!(
                "{name} decides the addresses in the plan, so it cannot be {what}."
            ))
        };

        if value.is_null() {
            Err(argument.invalid(format!("{name} cannot be null.")))
        } else if value.is_ephemeral() {
            Err(cannot_be("ephemeral"))
        } else if value.is_sensitive() && name != "count" {
            Err(cannot_be("sensitive"))
        } else if !value.is_known() || (value.is_set() && !value.is_wholly_known()) {
            let detail = format!("{name} must be known while planning, but is not.");
            Err(self.blame(value, argument.invalid(detail)))
        } else if value.is_made_up() {
            let detail = format!(
                "{name} depends on a value that the simulation made up, so the number of \
                 instances would be a guess."
            );
            Err(self.blame(value, argument.invalid(detail)))
        } else {
            Ok(())
        }
    }

    fn count_up_to(
        &self,
        argument: MetaArgument,
        value: &Value,
    ) -> Result<Vec<InstanceData>, Diagnostic> {
        let number = argument.convert(value, &Type::Number)?;
        let Some(count) = number
            .as_f64()
            .filter(|count| *count >= 0.0 && count.fract() == 0.0)
        else {
            return Err(argument.invalid(format!(
                "count must be a whole number from 0 up, not {number}."
            )));
        };

        // The cast saturates, and the limit is checked before any instance is allocated.
        let count = count as usize;
        self.count_instances(count, Some(argument.span))?;
        let instance = |index| InstanceData {
            key: Key::Index(index),
            each: None,
        };
        Ok((0..).take(count).map(instance).collect())
    }

    /// Adds instances to the walk's total, unless that would exceed the limit.
    fn count_instances(&self, count: usize, span: Option<Span>) -> Result<(), Diagnostic> {
        let total = self.walker.instance_count.get().saturating_add(count);
        if total > MAX_INSTANCES {
            let detail =
                format!("A plan holds at most {MAX_INSTANCES} instances of resources and modules.");
            let error = Diagnostic::exhaustion("Too many instances", detail);
            return Err(error.at(span).hint("Lower a count or a for_each."));
        }

        self.walker.instance_count.set(total);
        Ok(())
    }
}

fn for_each_instances(
    argument: MetaArgument,
    collection: &Value,
) -> Result<Vec<InstanceData>, Diagnostic> {
    let instance = |name, value: &Value| InstanceData {
        key: Key::Name(name),
        each: Some(value.clone().inherit(collection)),
    };

    if let Some(entries) = collection.entries() {
        return Ok(entries
            .iter()
            .map(|(name, value)| instance(name.clone(), value))
            .collect());
    }
    let Some(members) = collection.elements().filter(|_| collection.is_set()) else {
        let detail = format!(
            "for_each takes a map or a set of strings, not {}.",
            collection.ty().describe()
        );
        return Err(argument
            .invalid(detail)
            .hint("Turn a list of strings into a set with toset(…)."));
    };

    let mut instances = Vec::with_capacity(members.len());
    for member in members {
        match member.as_rc_str() {
            Some(name) => instances.push(instance(name.clone(), member)),
            None if member.is_null() => {
                let error = argument.invalid("The set holds null.");
                return Err(error.hint("Leave nulls out with compact(…)."));
            }
            None => {
                let detail = format!("The set holds {}, not strings.", member.ty().describe());
                return Err(argument.invalid(detail).hint("Use a map, or tostring(…)."));
            }
        }
    }
    instances.sort_by(|a, b| a.key.cmp(&b.key));
    Ok(instances)
}

/// What a reference to a whole resource or module call gives: its one instance, a tuple for
/// `count`, or an object for `for_each`.
pub(crate) fn combine_instances(
    repetition: &Repetition,
    mut instances: impl Iterator<Item = (Key, Value)>,
) -> Value {
    match repetition {
        Repetition::Single | Repetition::Enabled(_) => instances
            .next()
            .map_or_else(Value::null, |(_, value)| value),
        Repetition::Count(_) => Value::tuple(instances.map(|(_, value)| value).collect()),
        Repetition::ForEach(_) => Value::object(instances.filter_map(|(key, value)| match key {
            Key::Name(name) => Some((name, value)),
            _ => None,
        })),
    }
}
