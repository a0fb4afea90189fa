//! Reads a line of a log that has a JSON object in it. That is either a message from
//! `terraform apply -json`, or a line of text that a log collector has wrapped.

use std::rc::Rc;

use planground_planner::OperationKind;
use planground_sim::{MAX_TIME, Millis};
use serde::Deserialize;
use serde_json::Value;

use super::event::{Event, Phase, Progress};
use super::{text, text_line};
use crate::real_plan::parse_address;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct JsonLine {
    hook: Option<Hook>,
    diagnostic: Option<JsonDiagnostic>,

    // Other programs use the names below too, for values of any type. Only strings are used.
    r#type: Value,
    #[serde(rename = "@timestamp")]
    at_timestamp: Value,
    time: Value,
    timestamp: Value,
    log: Value,
    message: Value,
    msg: Value,
}

#[derive(Deserialize)]
struct Hook {
    resource: Option<HookResource>,
    action: Option<String>,
    id_value: Option<String>,
    elapsed_seconds: Option<f64>,
}

#[derive(Deserialize)]
struct HookResource {
    addr: String,
}

#[derive(Deserialize)]
pub(super) struct JsonDiagnostic {
    pub severity: Option<String>,
    pub summary: Option<String>,
    pub detail: Option<String>,
    pub address: Option<String>,
}

impl JsonLine {
    /// Parses the object in a line, ignoring any text that a CI system has put around it.
    pub fn find_in(line: &str) -> Option<JsonLine> {
        let object = line.get(line.find("{\"")?..=line.rfind('}')?)?;
        serde_json::from_str(object).ok()
    }

    pub fn diagnostic(&self) -> Option<&JsonDiagnostic> {
        self.diagnostic.as_ref()
    }

    /// The text of the line's timestamp, which is empty if it has none.
    pub fn timestamp(&self) -> &str {
        first_string([&self.at_timestamp, &self.time, &self.timestamp]).unwrap_or_default()
    }

    pub fn event(&self) -> Option<Event> {
        match &self.hook {
            Some(hook) => self.progress(hook).map(Event::Progress),
            None => {
                let wrapped = first_string([&self.log, &self.message, &self.msg])?;
                text_line::read(&text::without_escape_codes(wrapped)).map(|(event, _)| event)
            }
        }
    }

    fn progress(&self, hook: &Hook) -> Option<Progress> {
        let phase = match self.r#type.as_str()? {
            "apply_start" => Phase::Started,
            "apply_progress" => Phase::Running,
            "apply_complete" => Phase::Completed,
            "apply_errored" => Phase::Failed,
            _ => return None,
        };
        let kind = match hook.action.as_deref()? {
            "create" => OperationKind::Create,
            "update" => OperationKind::Update,
            "delete" => OperationKind::Delete,
            "read" => OperationKind::Read,
            _ => return None,
        };
        let to_millis = |seconds: f64| ((seconds * 1000.0) as Millis).min(MAX_TIME);

        Some(Progress {
            address: parse_address(&hook.resource.as_ref()?.addr)?,
            kind,
            phase,
            deposed: None,
            id: hook.id_value.as_deref().map(Rc::from),
            elapsed: hook.elapsed_seconds.map(to_millis),
        })
    }
}

fn first_string(fields: [&Value; 3]) -> Option<&str> {
    fields.into_iter().find_map(Value::as_str)
}
