//! The four resource types whose schemas the planner knows. They behave as the real ones do, and
//! reject arguments that those do not have.

use std::{cell::RefCell, rc::Rc};

use planground_lang::{Diagnostic, Type, Value, hash::derive, rfc3339};

use crate::{Mode, ResourceName, address::without_host};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    TerraformData,
    NullResource,
    NullDataSource,
    TimeSleep,
}

/// What the generated values of a new object, such as its id, are derived from.
#[derive(Clone, Copy)]
pub(crate) struct Creation {
    pub seed: u64,
    /// When the object is created or read, in seconds since 1970.
    pub time: i64,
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

    /// The attributes that a configuration can set.
    pub fn arguments(self) -> &'static [&'static str] {
        match self {
            Builtin::TerraformData => &["input", "triggers_replace"],
            Builtin::NullResource => &["triggers"],
            Builtin::NullDataSource => &["has_computed_default", "inputs"],
            Builtin::TimeSleep => &["create_duration", "destroy_duration", "triggers"],
        }
    }

    /// The attributes that only the provider sets.
    fn read_only_attributes(self) -> &'static [&'static str] {
        match self {
            Builtin::TerraformData => &["id", "output"],
            Builtin::NullResource | Builtin::TimeSleep => &["id"],
            Builtin::NullDataSource => &["id", "outputs", "random"],
        }
    }

    pub fn attributes(self) -> impl Iterator<Item = &'static str> {
        self.arguments()
            .iter()
            .chain(self.read_only_attributes())
            .copied()
    }

    pub fn has_attribute(self, name: &str) -> bool {
        self.attributes().any(|known| known == name)
    }

    /// The name alone decides an attribute's type, because it means the same in all four schemas.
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

    /// Converts an argument to its type and validates it. The error is a sentence for the user.
    pub fn convert_argument(argument: &str, value: Value) -> Result<Value, String> {
        let value = match Builtin::type_of(argument) {
            Type::Dynamic => value,
            ty => value
                .convert(&ty)
                .map_err(|why| format!("The value does not suit \"{argument}\": {why}."))?,
        };

        let must_be_duration = argument.ends_with("_duration") && !value.is_made_up();
        if must_be_duration && value.as_str().is_some_and(|text| !is_duration(text)) {
            return Err(format!(
                "\"{argument}\" must be a number followed by ms, s, m or h, such as \"30s\" or \
                 \"1.5m\"."
            ));
        }
        Ok(value)
    }

    /// The value that the provider plans for a computed attribute of an object that is still to be
    /// created or read.
    pub fn planned_attribute(self, attribute: &str, arguments: &Value) -> Value {
        match (self, attribute) {
            (Builtin::TerraformData, "output") => {
                terraform_data_output(arguments, |input| Value::unknown(input.ty()))
            }
            (Builtin::TerraformData, _) => Value::unknown(Type::String).not_null(),
            _ => Value::unknown(Builtin::type_of(attribute)),
        }
    }

    /// The value that the provider gives to a computed attribute during the apply.
    pub fn applied_attribute(
        self,
        attribute: &str,
        arguments: &Value,
        creation: Creation,
    ) -> Value {
        match (self, attribute) {
            (Builtin::TerraformData, "output") => {
                terraform_data_output(arguments, Value::without_marks)
            }
            (Builtin::TerraformData, _) => Value::string(uuid(creation.seed)),
            (Builtin::TimeSleep, _) => Value::string(rfc3339(creation.time)),
            (Builtin::NullDataSource, "id") => Value::string("static"),
            (Builtin::NullDataSource, "has_computed_default") => Value::string("default"),
            (Builtin::NullDataSource, "outputs") => match arguments.get("inputs") {
                Some(inputs) if !inputs.is_null() => inputs.without_marks(),
                _ => Value::null_of(Builtin::type_of(attribute)),
            },
            // The null provider uses a random number that is not negative as a signed integer.
            _ => Value::string((creation.seed >> 1).to_string()),
        }
    }

    /// An object with every attribute of the schema. An argument that is not set is null, and
    /// `computed` gives each computed attribute.
    pub fn object(
        self,
        arguments: &Value,
        computed: &mut dyn FnMut(&'static str) -> Value,
    ) -> Value {
        let is_computed =
            |name| name == "has_computed_default" || self.read_only_attributes().contains(&name);

        Value::object(self.attributes().map(|name| {
            let value = match arguments.get(name) {
                Some(value) if !value.is_null() => value.clone(),
                _ if is_computed(name) => computed(name),
                Some(typed_null) => typed_null.clone(),
                None => Value::null_of(Builtin::type_of(name)),
            };
            (shared_name(name), value)
        }))
    }

    /// An object whose only computed attribute that has a value is its id, as after an import.
    pub fn object_with_id(self, arguments: &Value, id: &Value) -> Value {
        self.object(arguments, &mut |name| match name {
            "id" => id.clone(),
            _ => Value::null(),
        })
    }
}

/// The `output` of a `terraform_data` is null if its `input` is, and otherwise follows from it.
fn terraform_data_output(arguments: &Value, from_input: impl Fn(&Value) -> Value) -> Value {
    match arguments.get("input") {
        None => Value::null(),
        Some(input) if input.is_null() => Value::null_of(input.ty()),
        Some(input) => from_input(input),
    }
}

/// Refuses a type that its provider is known to lack, or to have only for another kind of block.
/// The caller adds the error's position.
pub(crate) fn check_type(provider_source: &str, name: &ResourceName) -> Result<(), Diagnostic> {
    let provider = without_host(provider_source);
    let valid_mode = match (provider, &*name.kind) {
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
    if valid_mode == Some(name.mode) {
        return Ok(());
    }

    let noun = match name.mode {
        Mode::Managed => "resource type",
        Mode::Data => "data source",
        Mode::Ephemeral => "ephemeral resource",
    };
    let detail = format!("The provider {provider} has no {noun} \"{}\".", name.kind);
    let hint = match valid_mode {
        Some(mode) => format!(
            "Declare it in a {} block.",
            mode.prefix().unwrap_or("resource")
        ),
        None => "It has the resource type terraform_data and the data source \
                 terraform_remote_state."
            .to_owned(),
    };
    Err(Diagnostic::error(format!("Invalid {noun}"), detail).hint(hint))
}

/// Interns an attribute's name, so that it is allocated once however many instances have it.
pub(crate) fn shared_name(name: &'static str) -> Rc<str> {
    thread_local!(static NAMES: RefCell<Vec<Rc<str>>> = const { RefCell::new(Vec::new()) });

    NAMES.with_borrow_mut(|names| {
        if let Some(known) = names.iter().find(|known| ***known == *name) {
            return known.clone();
        }
        let shared = Rc::<str>::from(name);
        names.push(shared.clone());
        shared
    })
}

fn is_duration(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let number = ["ms", "s", "m", "h"]
        .iter()
        .find_map(|unit| text.strip_suffix(unit));
    number.is_some_and(|number| number.splitn(2, '.').all(is_digits))
}

fn uuid(seed: u64) -> String {
    let low = derive(seed, "low");
    format!(
        "{:08x}-{:04x}-{:04x}-{:04x}-{:012x}",
        seed >> 32,
        (seed >> 16) & 0xffff,
        seed & 0xffff,
        low >> 48,
        low & 0xffff_ffff_ffff
    )
}
