//! The types that behave as the real ones do, with closed schemas.

use std::rc::Rc;

use planground_lang::{Diagnostic, Type, Value};

use crate::{Mode, ResourceName};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    TerraformData,
    NullResource,
    NullDataSource,
    TimeSleep,
}

impl ResourceName {
    /// Whether the planner itself knows the type's arguments, and which of them replace an object.
    pub fn has_schema(&self) -> bool {
        Builtin::of(self).is_some()
    }
}

impl Builtin {
    pub fn of(name: &ResourceName) -> Option<Builtin> {
        match (name.mode, &*name.kind) {
            (Mode::Managed, "terraform_data") => Some(Builtin::TerraformData),
            (Mode::Managed, "null_resource") => Some(Builtin::NullResource),
            (Mode::Managed, "time_sleep") => Some(Builtin::TimeSleep),
            (Mode::Data, "null_data_source") => Some(Builtin::NullDataSource),
            _ => None,
        }
    }

    pub fn arguments(self) -> &'static [&'static str] {
        match self {
            Builtin::TerraformData => &["input", "triggers_replace"],
            Builtin::NullResource => &["triggers"],
            Builtin::NullDataSource => &["has_computed_default", "inputs"],
            Builtin::TimeSleep => &["create_duration", "destroy_duration", "triggers"],
        }
    }

    pub fn computed(self) -> &'static [&'static str] {
        match self {
            Builtin::TerraformData => &["id", "output"],
            Builtin::NullResource | Builtin::TimeSleep => &["id"],
            Builtin::NullDataSource => &["id", "outputs", "random"],
        }
    }

    pub fn attributes(self) -> impl Iterator<Item = &'static str> {
        self.arguments().iter().chain(self.computed()).copied()
    }

    /// No name has two types among these schemas.
    pub fn type_of(attribute: &str) -> Type {
        match attribute {
            "input" | "output" | "triggers_replace" => Type::Dynamic,
            "triggers" | "inputs" | "outputs" => Type::map(Type::String),
            _ => Type::String,
        }
    }

    pub fn forces_replacement(argument: &str) -> bool {
        matches!(argument, "triggers" | "triggers_replace")
    }

    /// Converts an argument to its type. The error is a sentence.
    pub fn accept(argument: &str, value: Value) -> Result<Value, String> {
        let value = match Builtin::type_of(argument) {
            Type::Dynamic => value,
            ty => value
                .convert(&ty)
                .map_err(|why| format!("The value does not suit \"{argument}\": {why}."))?,
        };
        match value.as_str() {
            Some(text)
                if argument.ends_with("_duration") && !value.is_made_up() && !is_duration(text) =>
            {
                Err(format!(
                    "\"{argument}\" is a number followed by ms, s, m or h, such as \"30s\" or \"1.5m\"."
                ))
            }
            _ => Ok(value),
        }
    }

    /// What the provider works out on a create or read. `generated` is `None` while that is still
    /// to come.
    pub fn compute(
        self,
        attribute: &str,
        arguments: &Value,
        generated: Option<Generated>,
    ) -> Value {
        let argument = |name: &str| arguments.get(name).filter(|value| !value.is_null());
        match (self, attribute, generated) {
            (Builtin::TerraformData, "output", _) => match (argument("input"), generated) {
                (None, _) => arguments
                    .get("input")
                    .map_or_else(Value::null, |input| Value::null_of(input.ty())),
                (Some(input), None) => Value::unknown(input.ty()),
                (Some(input), Some(_)) => input.without_marks(),
            },
            (Builtin::TerraformData, _, None) => Value::unknown(Type::String).not_null(),
            (_, _, None) => Value::unknown(Builtin::type_of(attribute)),
            (Builtin::TerraformData, _, Some(Generated { seed, .. })) => Value::string(uuid(seed)),
            (Builtin::TimeSleep, _, Some(Generated { time, .. })) => {
                Value::string(planground_lang::rfc3339(time))
            }
            (Builtin::NullDataSource, "id", _) => Value::string("static"),
            (Builtin::NullDataSource, "has_computed_default", _) => Value::string("default"),
            (Builtin::NullDataSource, "outputs", _) => argument("inputs").map_or_else(
                || Value::null_of(Builtin::type_of(attribute)),
                Value::without_marks,
            ),
            (_, _, Some(Generated { seed, .. })) => Value::string((seed >> 1).to_string()),
        }
    }

    /// Every attribute: the arguments, null where unset, and what `computed` gives for the rest.
    pub fn object(
        self,
        arguments: &Value,
        computed: &mut dyn FnMut(&'static str) -> Value,
    ) -> Value {
        Value::object(self.attributes().map(|name| {
            let value = match arguments.get(name) {
                Some(value) if !value.is_null() => value.clone(),
                _ if name == "has_computed_default" || self.computed().contains(&name) => {
                    computed(name)
                }
                set => set
                    .cloned()
                    .unwrap_or_else(|| Value::null_of(Builtin::type_of(name))),
            };
            (shared_name(name), value)
        }))
    }
}

/// Refuses a type that its provider is known to have only in another kind of block. The error has
/// no place.
pub(crate) fn check_type(provider_source: &str, name: &ResourceName) -> Result<(), Diagnostic> {
    let provider = provider_source.split_once('/').map_or("", |(_, rest)| rest);
    let only_mode = match (provider, &*name.kind) {
        ("builtin/terraform", "terraform_data")
        | ("hashicorp/null", "null_resource")
        | ("hashicorp/time", "time_offset" | "time_rotating" | "time_sleep" | "time_static") => {
            Some(Mode::Managed)
        }
        ("builtin/terraform", "terraform_remote_state")
        | ("hashicorp/null", "null_data_source") => Some(Mode::Data),
        ("builtin/terraform", _) => None,
        _ => return Ok(()),
    };
    if only_mode == Some(name.mode) {
        return Ok(());
    }

    let what = match name.mode {
        Mode::Managed => "resource type",
        Mode::Data => "data source",
        Mode::Ephemeral => "ephemeral resource",
    };
    let detail = format!("The provider {provider} has no {what} \"{}\".", name.kind);
    let hint = match only_mode {
        Some(mode) => format!(
            "Declare it in a {} block.",
            mode.prefix().unwrap_or("resource")
        ),
        None => {
            "It has the resource type terraform_data and the data source terraform_remote_state."
                .to_owned()
        }
    };
    Err(Diagnostic::error(format!("Invalid {what}"), detail).hint(hint))
}

/// What a new object's generated values derive from.
#[derive(Clone, Copy)]
pub(crate) struct Generated {
    pub seed: u64,
    /// Seconds since 1970.
    pub time: i64,
}

/// One allocation for each attribute name, however many instances there are.
pub(crate) fn shared_name(name: &'static str) -> Rc<str> {
    thread_local!(static NAMES: std::cell::RefCell<Vec<Rc<str>>> = const { std::cell::RefCell::new(Vec::new()) });
    NAMES.with_borrow_mut(|names| {
        names
            .iter()
            .find(|known| ***known == *name)
            .cloned()
            .unwrap_or_else(|| {
                names.push(name.into());
                names[names.len() - 1].clone()
            })
    })
}

fn is_duration(text: &str) -> bool {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let number = ["ms", "s", "m", "h"]
        .iter()
        .find_map(|unit| text.strip_suffix(unit));
    number.is_some_and(|number| number.splitn(2, '.').all(digits))
}

fn uuid(seed: u64) -> String {
    let low = planground_lang::hash::derive(seed, "low");
    let parts = (
        seed >> 32,
        (seed >> 16) & 0xffff,
        seed & 0xffff,
        low >> 48,
        low & 0xffff_ffff_ffff,
    );
    format!(
        "{:08x}-{:04x}-{:04x}-{:04x}-{:012x}",
        parts.0, parts.1, parts.2, parts.3, parts.4
    )
}
