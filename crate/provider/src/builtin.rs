//! The four types that planground implements itself, so that they behave exactly as the real ones
//! do. Lessons and recordings are made of them.

use std::rc::Rc;

use planground_lang::{Diagnostic, Type, Value, rfc3339};

use crate::{
    Attributes, Block, ChangedPart, Contents, Creation, Effect, Field, Import, Mode, Release,
    Request, ResourceType, Stored, Update, has_same_marks, is_identical, template::uuid,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    TerraformData,
    NullResource,
    NullDataSource,
    TimeSleep,
}

struct BuiltIn {
    kind: Kind,
    schema: Rc<Block>,
}

const DURATIONS: [&str; 2] = ["create_duration", "destroy_duration"];
const REMOTE_STATE: &str = "terraform_remote_state";

thread_local! {
    static TYPES: [Rc<BuiltIn>; 4] =
        [Kind::TerraformData, Kind::NullResource, Kind::NullDataSource, Kind::TimeSleep]
            .map(|kind| Rc::new(BuiltIn::new(kind)));
}

/// The name alone decides, so that a state can be read before any configuration is.
pub fn built_in_type(mode: Mode, name: &str) -> Option<Rc<dyn ResourceType>> {
    let kind = match (mode, name) {
        (Mode::Managed, "terraform_data") => Kind::TerraformData,
        (Mode::Managed, "null_resource") => Kind::NullResource,
        (Mode::Managed, "time_sleep") => Kind::TimeSleep,
        (Mode::Data, "null_data_source") => Kind::NullDataSource,
        _ => return None,
    };
    Some(TYPES.with(|types| types[kind as usize].clone()))
}

/// Whether this is the data source that gives the outputs of another state.
pub fn reads_another_state(mode: Mode, name: &str) -> bool {
    mode == Mode::Data && name == REMOTE_STATE
}

/// Refuses a type that a provider of built-in types is known to lack, or to have only for another
/// kind of block. `provider` is a source without its host. The caller adds the error's position.
pub fn check_built_in_type(provider: &str, mode: Mode, name: &str) -> Result<(), Diagnostic> {
    let valid_mode = match (provider, name) {
        ("builtin/terraform", "terraform_data")
        | ("hashicorp/null", "null_resource")
        | ("hashicorp/time", "time_offset" | "time_rotating" | "time_sleep" | "time_static") => {
            Some(Mode::Managed)
        }
        ("builtin/terraform", REMOTE_STATE) | ("hashicorp/null", "null_data_source") => {
            Some(Mode::Data)
        }
        ("builtin/terraform", _) => None,
        _ => return Ok(()),
    };
    if valid_mode == Some(mode) {
        return Ok(());
    }

    let noun = mode.noun();
    let detail = format!("The provider {provider} has no {noun} \"{name}\".");
    let hint = match valid_mode {
        Some(mode) => format!("Declare it in a {} block.", mode.keyword()),
        None => {
            format!("It has the resource type terraform_data and the data source {REMOTE_STATE}.")
        }
    };
    Err(Diagnostic::error(format!("Invalid {noun}"), detail).hint(hint))
}

impl BuiltIn {
    fn new(kind: Kind) -> BuiltIn {
        let (arguments, computed): (&[&str], &[&str]) = match kind {
            Kind::TerraformData => (&["input", "triggers_replace"], &["id", "output"]),
            Kind::NullResource => (&["triggers"], &["id"]),
            Kind::TimeSleep => (
                &["create_duration", "destroy_duration", "triggers"],
                &["id"],
            ),
            Kind::NullDataSource => (
                &["has_computed_default", "inputs"],
                &["has_computed_default", "id", "outputs", "random"],
            ),
        };

        let field = |name: &&str| {
            let ty = match *name {
                "input" | "output" | "triggers_replace" => Type::Dynamic,
                "triggers" | "inputs" | "outputs" => Type::map(Type::String),
                _ => Type::String,
            };
            let mut field = Field::new(name, Contents::Value(ty));
            field.is_optional = arguments.contains(name);
            field.is_computed = computed.contains(name);
            field.facts.change = field.is_optional.then_some(match *name {
                "triggers" | "triggers_replace" => Effect::Replace,
                _ => Effect::Update,
            });
            field
        };
        let read_only = computed.iter().filter(|name| !arguments.contains(name));
        let fields = arguments.iter().chain(read_only).map(field);
        BuiltIn {
            kind,
            schema: Rc::new(Block::new(fields.collect())),
        }
    }

    /// An object with every attribute of the schema. An argument that is not set is null, and
    /// `computed` gives each computed attribute.
    fn object(&self, arguments: &Value, computed: &dyn Fn(&Field) -> Value) -> Value {
        Value::object(self.schema.fields().iter().map(|field| {
            let value = match arguments.get(&field.name) {
                Some(value) if !value.is_null() => value.clone(),
                _ if field.is_computed => computed(field),
                Some(typed_null) => typed_null.clone(),
                None => Value::null_of(field.ty().clone()),
            };
            (field.name.clone(), value)
        }))
    }

    /// An object whose only computed attribute that has a value is its id, as after an import.
    fn object_with_id(&self, arguments: &Value, id: &Value) -> Value {
        self.object(arguments, &|field| match &*field.name {
            "id" => id.clone(),
            _ => Value::null(),
        })
    }

    fn planned_attribute(&self, field: &Field, request: &Request<'_>) -> Value {
        let value = match (self.kind, &*field.name) {
            (Kind::TerraformData, "output") => {
                terraform_data_output(request.arguments, |input| Value::unknown(input.ty()))
            }
            (Kind::TerraformData, _) => Value::unknown(Type::String).not_null(),
            _ => Value::unknown(field.ty().clone()),
        };

        if value.is_known() {
            value
        } else {
            value.because(request.instance, field.name.clone())
        }
    }

    fn applied_attribute(&self, field: &Field, arguments: &Value, creation: Creation) -> Value {
        match (self.kind, &*field.name) {
            (Kind::TerraformData, "output") => {
                terraform_data_output(arguments, Value::without_marks)
            }
            (Kind::TerraformData, _) => Value::string(uuid(creation.seed)),
            (Kind::TimeSleep, _) => Value::string(rfc3339(creation.time)),
            (Kind::NullDataSource, "id") => Value::string("static"),
            (Kind::NullDataSource, "has_computed_default") => Value::string("default"),
            (Kind::NullDataSource, "outputs") => match arguments.get("inputs") {
                Some(inputs) if !inputs.is_null() => inputs.without_marks(),
                _ => Value::null_of(field.ty().clone()),
            },
            // The null provider uses a random number that is not negative as a signed integer.
            _ => Value::string((creation.seed >> 1).to_string()),
        }
    }

    fn replaces(&self, field: &Field, before: &Value, after: &Value) -> bool {
        // The null and time providers let an absent map become an empty one.
        let becomes_empty = self.kind != Kind::TerraformData
            && before.is_null()
            && after.entries().is_some_and(<[_]>::is_empty);
        let stays_null = before.is_null() && after.is_null();

        field.facts.change == Some(Effect::Replace) && !becomes_empty && !stays_null
    }
}

impl ResourceType for BuiltIn {
    fn schema(&self) -> &Rc<Block> {
        &self.schema
    }

    fn release(&self) -> Option<&Rc<Release>> {
        None
    }

    fn check_value(&self, name: &str, value: &Value) -> Result<(), String> {
        let must_be_duration = DURATIONS.contains(&name) && !value.is_made_up();
        if must_be_duration && value.as_str().is_some_and(|text| !is_duration(text)) {
            return Err(format!(
                "\"{name}\" must be a number followed by ms, s, m or h, such as \"30s\" or \
                 \"1.5m\"."
            ));
        }
        Ok(())
    }

    fn check_presence(&self, is_set: &dyn Fn(&str) -> bool) -> Result<(), String> {
        if self.kind == Kind::TimeSleep && !DURATIONS.into_iter().any(is_set) {
            return Err("A time_sleep needs create_duration, destroy_duration or both.".into());
        }
        Ok(())
    }

    fn planned(&self, request: &Request<'_>) -> Value {
        self.object(request.arguments, &|field| {
            self.planned_attribute(field, request)
        })
    }

    fn created(&self, request: &Request<'_>, creation: Creation, provided: Attributes) -> Value {
        self.object(request.arguments, &|field| match provided
            .iter()
            .find(|(name, _)| *name == field.name)
        {
            Some((_, value)) => value.clone(),
            None => self.applied_attribute(field, request.arguments, creation),
        })
    }

    fn update(
        &self,
        stored: Stored<'_>,
        request: &Request<'_>,
        applied: Option<Creation>,
    ) -> Update {
        let null = Value::null();
        let arguments = request.arguments;
        let old = |field: &Field| stored.attributes.get(&field.name).unwrap_or(&null);
        let new = |field: &Field| arguments.get(&field.name).unwrap_or(&null);

        let mut parts = Vec::new();
        let mut changed = Vec::new();
        for field in self.schema.arguments() {
            let (before, after) = (old(field), new(field));
            let has_changed = differs(field, before, after);
            if has_changed {
                changed.push(&*field.name);
            }

            // That an argument becomes sensitive, or stops being so, is an update too.
            if has_changed || !has_same_marks(before, after) {
                parts.push(ChangedPart {
                    argument: field.name.clone(),
                    path: Vec::new(),
                    is_unknown: !after.is_known(),
                    replaces: Some(has_changed && self.replaces(field, before, after)),
                    is_assumed: false,
                });
            }
        }

        let object = self.object(arguments, &|field| match (&*field.name, applied) {
            ("output", Some(applied)) => self.applied_attribute(field, arguments, applied),
            ("output", None) if changed.contains(&"input") => {
                let ty = arguments.get("input").map_or(Type::Dynamic, Value::ty);
                Value::unknown(ty).because(request.instance, field.name.clone())
            }
            // The triggers change without a replacement only when a null changes its type.
            ("id", _) if changed.contains(&"triggers_replace") => match applied {
                Some(applied) => self.applied_attribute(field, arguments, applied),
                None => self.planned_attribute(field, request),
            },
            _ => old(field).clone(),
        });
        Update { object, parts }
    }

    fn import(&self, id: &Value) -> Import {
        let arguments = match self.kind {
            Kind::NullResource => return Import::Unsupported,
            // The id is the two durations, with a comma between them.
            Kind::TimeSleep => {
                let texts = id.as_str().unwrap_or_default().split(',');
                let durations = DURATIONS.into_iter().zip(texts);
                let given = durations.filter(|(_, text)| !text.is_empty());
                Value::object(given.map(|(name, text)| (name.into(), Value::string(text))))
            }
            _ => Value::object([]),
        };
        Import::Gives(self.object_with_id(&arguments, id))
    }

    /// The object keeps its id, and its `triggers` become `triggers_replace`.
    fn adopt(&self, type_name: &str, attributes: &Value) -> Option<Value> {
        if self.kind != Kind::TerraformData || type_name != "null_resource" {
            return None;
        }

        let triggers = attributes.get("triggers").and_then(Value::entries);
        let triggers = triggers.map(|entries| Value::object(entries.iter().cloned()));
        let arguments = Value::object(triggers.map(|value| ("triggers_replace".into(), value)));
        let no_id = Value::null_of(Type::String);
        Some(self.object_with_id(&arguments, attributes.get("id").unwrap_or(&no_id)))
    }

    fn unmarked_copy(&self) -> Option<(&'static str, &'static str)> {
        (self.kind == Kind::TerraformData).then_some(("input", "output"))
    }
}

fn differs(field: &Field, before: &Value, after: &Value) -> bool {
    // The state keeps the type of such an argument, so a null of another type is a change.
    if before.is_null() && after.is_null() && *field.ty() == Type::Dynamic {
        return before.written_type() != after.written_type();
    }
    !is_identical(before, after)
}

/// The `output` of a `terraform_data` is null if its `input` is, and otherwise follows from it.
fn terraform_data_output(arguments: &Value, from_input: impl Fn(&Value) -> Value) -> Value {
    match arguments.get("input") {
        None => Value::null(),
        Some(input) if input.is_null() => Value::null_of(input.ty()),
        Some(input) => from_input(input),
    }
}

fn is_duration(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let number = ["ms", "s", "m", "h"]
        .iter()
        .find_map(|unit| text.strip_suffix(unit));
    number.is_some_and(|number| number.splitn(2, '.').all(is_digits))
}
