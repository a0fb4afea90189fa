//! The shapes of the events in the JSON log.
//!
//! Fields are written in the order in which they are declared here, which is alphabetical except
//! for `outputs`. Keep it so, because programs may compare logs as text.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

/// One line of the log: the fields that every event has, followed by those of its type.
#[derive(Serialize)]
pub(super) struct Event<'a> {
    #[serde(rename = "@level")]
    pub level: &'static str,
    #[serde(rename = "@message")]
    pub message: String,
    #[serde(rename = "@module")]
    pub module: &'static str,
    #[serde(rename = "@timestamp")]
    pub timestamp: String,
    #[serde(flatten)]
    pub body: Body<'a>,
}

/// Each case has its own `type` field, because serde would write a tag before all other fields.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Body<'a> {
    Version {
        simulated: bool,
        terraform: &'static str,
        r#type: &'static str,
        ui: &'static str,
    },
    Diagnostic {
        /// This is a [`crate::DiagnosticJson`], whose fields a JSON value sorts alphabetically.
        diagnostic: serde_json::Value,
        r#type: &'static str,
    },
    PlannedChange {
        change: PlannedChange<'a>,
        r#type: &'static str,
    },
    ChangeSummary {
        changes: ChangeSummary,
        r#type: &'static str,
    },
    Hook {
        hook: HookDetails<'a>,
        r#type: String,
    },
    /// Terraform's `log` event is free-form, so its readers accept planground's own events in it.
    Log {
        simulation: SimulationEvent<'a>,
        r#type: &'static str,
    },
    Outputs {
        r#type: &'static str,
        #[serde(serialize_with = "serialize_by_name")]
        outputs: Vec<OutputJson>,
    },
}

#[derive(Serialize)]
pub(super) struct PlannedChange<'a> {
    pub action: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_resource: Option<ResourceJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    pub resource: ResourceJson<'a>,
}

#[derive(Serialize)]
pub(super) struct ChangeSummary {
    pub add: usize,
    pub change: usize,
    pub import: usize,
    /// This is `plan` or `apply`.
    pub operation: &'static str,
    pub remove: usize,
}

#[derive(Serialize)]
pub(super) struct HookDetails<'a> {
    pub action: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elapsed_seconds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id_key: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id_value: Option<&'a str>,
    pub resource: ResourceJson<'a>,
}

#[derive(Serialize)]
pub(super) struct SimulationEvent<'a> {
    pub event: &'static str,
    /// This is null for the events of a rollout's steps.
    pub resource: Option<ResourceJson<'a>>,
}

#[derive(Serialize)]
pub(super) struct ResourceJson<'a> {
    pub addr: String,
    pub implied_provider: &'a str,
    pub module: String,
    pub resource: String,
    pub resource_key: Option<KeyJson<'a>>,
    pub resource_name: &'a str,
    pub resource_type: &'a str,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum KeyJson<'a> {
    Index(u32),
    Name(&'a str),
}

/// The type and the value are JSON that the language has written, because serde's own numbers would
/// round long ones.
#[derive(Serialize)]
pub(super) struct OutputJson {
    #[serde(skip)]
    pub name: String,
    pub sensitive: bool,
    pub r#type: Box<RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Box<RawValue>>,
}

fn serialize_by_name<S: Serializer>(outputs: &[OutputJson], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(outputs.iter().map(|output| (&output.name, output)))
}
