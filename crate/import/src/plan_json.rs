//! The parts of Terraform's JSON plan format that an import reads. Other fields are skipped.
//!
//! Every field is optional, because Terraform leaves out empty ones and releases differ. The parts
//! whose shape depends on the user's configuration are kept as [`ExactJson`].

use std::rc::Rc;

use planground_lang::{Json, JsonKind, MemoryFiles, Sources, json};
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// The planner allows no deeper nesting of modules.
const MAX_MODULE_DEPTH: usize = 64;

/// The fields that tell whether a document is a usable plan. They are read first and on their own,
/// since the rest of a document in a later format may have any shape.
#[derive(Deserialize)]
pub(crate) struct Preamble {
    pub format_version: Option<String>,
    pub errored: Option<bool>,
    pub planned_values: Option<IgnoredAny>,
    pub resource_changes: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub(crate) struct PlanJson {
    pub terraform_version: Option<String>,
    pub applyable: Option<bool>,
    pub complete: Option<bool>,
    resource_changes: Option<Vec<ResourceChange>>,
    prior_state: Option<PriorState>,
    configuration: Option<ExactJson>,
}

#[derive(Deserialize)]
pub(crate) struct ResourceChange {
    pub address: Option<String>,
    pub previous_address: Option<String>,
    pub deposed: Option<String>,
    pub provider_name: Option<String>,
    pub action_reason: Option<String>,
    pub change: Option<Change>,
}

#[derive(Deserialize)]
pub(crate) struct Change {
    pub actions: Option<Vec<String>>,
    pub before: Option<ExactJson>,
    pub after: Option<ExactJson>,
    pub after_unknown: Option<ExactJson>,
    pub before_sensitive: Option<ExactJson>,
    pub after_sensitive: Option<ExactJson>,
    /// Each path starts with the name of an argument, and goes on with names and indices.
    pub replace_paths: Option<Vec<Vec<serde_json::Value>>>,
    pub importing: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct PriorState {
    values: Option<StateValues>,
}

#[derive(Deserialize)]
struct StateValues {
    #[serde(rename = "root_module", default, deserialize_with = "objects_in_tree")]
    objects: Vec<PriorObject>,
}

/// An object in the prior state.
#[derive(Deserialize)]
pub(crate) struct PriorObject {
    pub address: Option<String>,
    pub deposed_key: Option<String>,
    pub provider_name: Option<String>,
    pub tainted: Option<bool>,
    pub depends_on: Option<Vec<String>>,
    pub values: Option<ExactJson>,
    pub sensitive_values: Option<ExactJson>,
}

/// A value of any shape, read with the language's JSON parser. `serde_json::Value` would round
/// long numbers, so that different values could get the same stand-in. It would also reorder keys,
/// and it allows less nesting than Terraform's modules need.
pub(crate) struct ExactJson(pub Json);

impl PlanJson {
    pub fn resource_changes(&self) -> &[ResourceChange] {
        self.resource_changes.as_deref().unwrap_or_default()
    }

    /// The objects in all modules of the prior state.
    pub fn prior_objects(&self) -> &[PriorObject] {
        match &self.prior_state {
            Some(PriorState {
                values: Some(values),
            }) => &values.objects,
            _ => &[],
        }
    }

    pub fn configuration(&self) -> Option<&Json> {
        exact(&self.configuration)
    }
}

impl<'de> Deserialize<'de> for ExactJson {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get();
        let sources = Sources::new(Rc::new(MemoryFiles::new()));
        let parsed = json::parse(&sources, sources.add("", text));
        parsed.map(ExactJson).map_err(D::Error::custom)
    }
}

/// Reads the objects of a module and of all modules below it. Each module is parsed on its own,
/// because serde_json's limit on nesting would be reached before the planner's.
fn objects_in_tree<'de, D: Deserializer<'de>>(root: D) -> Result<Vec<PriorObject>, D::Error> {
    #[derive(Deserialize)]
    struct Module<'a> {
        resources: Option<Vec<PriorObject>>,
        #[serde(borrow)]
        child_modules: Option<Vec<&'a RawValue>>,
    }

    let mut objects = Vec::new();
    let mut level = Vec::from_iter(Option::<&RawValue>::deserialize(root)?);
    for _ in 0..=MAX_MODULE_DEPTH {
        for text in std::mem::take(&mut level) {
            let module: Module<'_> = serde_json::from_str(text.get())
                .map_err(|_| D::Error::custom("a module has an unexpected shape"))?;
            objects.extend(module.resources.into_iter().flatten());
            level.extend(module.child_modules.into_iter().flatten());
        }
    }

    if level.is_empty() {
        Ok(objects)
    } else {
        Err(D::Error::custom("modules are nested too deeply"))
    }
}

pub(crate) fn exact(field: &Option<ExactJson>) -> Option<&Json> {
    field.as_ref().map(|ExactJson(json)| json)
}

/// The member of this name, if it is a string.
pub(crate) fn string_at<'a>(object: &'a Json, name: &str) -> Option<&'a str> {
    object.get(name)?.as_str()
}

/// The member of this name as an array. Anything else counts as an empty one.
pub(crate) fn array_at<'a>(object: &'a Json, name: &str) -> &'a [Json] {
    let array = object.get(name).and_then(Json::as_array);
    array.unwrap_or_default()
}

/// Everything within a value that is neither an array nor an object, in the order written.
pub(crate) fn leaves(json: &Json) -> impl Iterator<Item = &Json> {
    let mut pending = vec![json];
    std::iter::from_fn(move || {
        loop {
            let next = pending.pop()?;
            match &next.kind {
                JsonKind::Array(elements) => pending.extend(elements.iter().rev()),
                JsonKind::Object(members) => {
                    pending.extend(members.iter().rev().map(|member| &member.value));
                }
                _ => return Some(next),
            }
        }
    })
}
