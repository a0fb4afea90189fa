//! `count`, `for_each` and `enabled`.

use planground_lang::{Diagnostic, Type, Value};

use super::{Phase, Place};
use crate::{
    Key,
    config::{expr::Expr, model::Repetition},
    limits::MAX_INSTANCES,
};

/// One instance of a resource or a module call.
#[derive(Clone, Default)]
pub(crate) struct Instance {
    pub key: Key,
    pub each: Option<Value>,
}

impl Place<'_> {
    /// The instances, in the order of their keys.
    pub fn expand(&self, repetition: &Repetition) -> Result<Vec<Instance>, Diagnostic> {
        let (name, expr) = match repetition {
            Repetition::Single => return self.admit(1, None).map(|()| vec![Instance::default()]),
            Repetition::Count(expr) => ("count", expr),
            Repetition::ForEach(expr) => ("for_each", expr),
            Repetition::Enabled(expr) => ("enabled", expr),
        };
        let value = self.evaluate(expr)?;
        if self.walker.phase == Phase::Validate {
            return Ok(vec![Instance::default()]);
        }
        let invalid = |detail: String| {
            Diagnostic::error(format!("Invalid {name} argument"), detail).at(expr.span())
        };
        if value.is_null() {
            return Err(invalid(format!("{name} cannot be null.")));
        }
        if value.is_ephemeral() || (value.is_sensitive() && name != "count") {
            let mark = if value.is_ephemeral() {
                "ephemeral"
            } else {
                "sensitive"
            };
            return Err(invalid(format!(
                "{name} decides the addresses in the plan, so it cannot be {mark}."
            )));
        }
        if !value.is_known() || (value.is_set() && !value.is_wholly_known()) {
            return Err(self.undecided(
                invalid(format!("{name} must be known while planning, but is not.")),
                &value,
            ));
        }
        if value.is_made_up() {
            let detail = format!(
                "{name} rests on a value that the simulation made up, so any number would be a guess."
            );
            return Err(self.undecided(invalid(detail), &value));
        }
        let convert = |ty: Type| {
            value
                .convert(&ty)
                .map_err(|why| invalid(format!("The value does not suit {name}: {why}.")))
        };
        let instances = match repetition {
            Repetition::Count(_) => {
                let number = convert(Type::Number)?;
                let count = number
                    .as_f64()
                    .filter(|count| *count >= 0.0 && count.fract() == 0.0);
                let count = count.ok_or_else(|| {
                    invalid(format!("count is a whole number from 0 up, not {number}."))
                })?;
                self.admit(count as usize, Some(expr))?;
                return Ok((0..count as u32)
                    .map(|index| Instance {
                        key: Key::Index(index),
                        each: None,
                    })
                    .collect());
            }
            Repetition::ForEach(_) => {
                each(&value).map_err(|(detail, hint)| invalid(detail).hint(hint))?
            }
            _ => {
                vec![Instance::default(); usize::from(convert(Type::Bool)?.as_bool() == Some(true))]
            }
        };
        self.admit(instances.len(), Some(expr))?;
        Ok(instances)
    }

    fn admit(&self, count: usize, expr: Option<&Expr>) -> Result<(), Diagnostic> {
        let total = self.walker.instances.get().saturating_add(count);
        if total > MAX_INSTANCES {
            let detail =
                format!("A plan holds at most {MAX_INSTANCES} instances of resources and modules.");
            let error = Diagnostic::exhaustion("Too many instances", detail)
                .hint("Lower a count or a for_each.");
            return Err(error.at(expr.map(Expr::span)));
        }
        self.walker.instances.set(total);
        Ok(())
    }

    /// Only the planner can name the instance behind the value, so it is left for it to add.
    fn undecided(&self, error: Diagnostic, value: &Value) -> Diagnostic {
        self.walker.undecided.replace(Some(value.clone()));
        error
    }
}

/// The error is a sentence and a hint.
fn each(collection: &Value) -> Result<Vec<Instance>, (String, &'static str)> {
    let instance = |name, value: &Value| Instance {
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
        return Err((detail, "Turn a list of strings into a set with toset(…)."));
    };
    let member = |value: &Value| match value.as_rc_str() {
        Some(name) => Ok(instance(name.clone(), value)),
        None if value.is_null() => Err((
            "The set holds null.".to_owned(),
            "Leave nulls out with compact(…).",
        )),
        None => Err((
            format!("The set holds {}, not strings.", value.ty().describe()),
            "Use a map, or tostring(…).",
        )),
    };
    let mut instances = members.iter().map(member).collect::<Result<Vec<_>, _>>()?;
    instances.sort_by(|a, b| a.key.cmp(&b.key));
    Ok(instances)
}
