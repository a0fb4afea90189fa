//! The log for programs, in the form of `terraform apply -json`.

use chrono::{DateTime, SecondsFormat};
use planground_lang::{Diagnostic, Sources, Value};
use planground_planner::{
    Action as PlannedAction, ActionReason, Address, Change, Key, TERRAFORM_VERSION,
};
use planground_scenario::{Lane, Ran, Status};
use planground_secrets as secrets;
use planground_sim::{Action, Millis};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{
    Aside, Counts, Happening, elapsed_seconds, happenings, message, name, outputs, shown_id,
};
use crate::DiagnosticJson;

/// The version of the log that [`TERRAFORM_VERSION`] writes.
const LOG_VERSION: &str = "1.3";

/// The virtual clock starts at 2000-01-01T00:00:00Z, so that a log is the same whenever it is made.
const CLOCK_START: Millis = 946_684_800_000;

/// One event a line, without line endings. `warnings` are the scenario's. A refused variant has no
/// events.
pub fn apply_events<'a>(
    lane: &'a Lane,
    warnings: &'a [Diagnostic],
    sources: &'a Sources,
) -> impl Iterator<Item = String> {
    lane.result.iter().flat_map(move |ran| {
        let end = ran.run.summary().duration.max(ran.run.trace().events.last().map_or(0, |event| event.at));
        let version = format!("planground {}, simulating Terraform {TERRAFORM_VERSION}", env!("CARGO_PKG_VERSION"));
        let version =
            json!({"@message": version, "terraform": TERRAFORM_VERSION, "ui": LOG_VERSION, "simulated": true});
        let mask = std::rc::Rc::new(secrets::Mask::new(sources));
        let diagnostic = move |at, diagnostic: &Diagnostic| {
            let (level, title) = if diagnostic.is_error() { ("error", "Error") } else { ("warn", "Warning") };
            let message = format!("{title}: {}", diagnostic.summary);
            let details = DiagnosticJson::new(diagnostic, &mask);
            event(at, "diagnostic", json!({"@level": level, "@message": message, "diagnostic": details}))
        };
        let warning_event = diagnostic.clone();
        let planned = Counts::of(ran, |_| true);

        let opening = [event(0, "version", version)]
            .into_iter()
            .chain(lane.diagnostics.iter().chain(warnings).map(move |warning| warning_event(0, warning)))
            .chain(ran.prepared.planned.plan.changes.iter().filter_map(planned_change))
            .chain([change_summary(0, planned, "plan", planned.as_planned())]);
        let running = happenings(ran).into_iter().map(|(at, happening)| hook(ran, at, happening));
        let errors = ran.errors().into_iter().map(move |error| diagnostic(end, &error));
        let closing = (lane.summary.status == Status::Succeeded).then(|| {
            let counts = Counts::completed(ran);
            [
                change_summary(end, counts, "apply", format!("Apply complete! {}", counts.as_applied())),
                outputs_event(ran, end),
            ]
        });
        opening.chain(running).chain(errors).chain(closing.into_iter().flatten())
    })
}

fn event(at: Millis, kind: &str, mut fields: Json) -> String {
    let moment = DateTime::from_timestamp_millis((CLOCK_START + at) as i64).unwrap_or_default();
    if fields.get("@level").is_none() {
        fields["@level"] = "info".into();
    }
    fields["@module"] = "terraform.ui".into();
    fields["@timestamp"] = moment.to_rfc3339_opts(SecondsFormat::Micros, true).into();
    fields["type"] = kind.into();
    fields.to_string()
}

fn change_summary(at: Millis, counts: Counts, operation: &str, message: String) -> String {
    #[derive(Serialize)]
    struct Changes<'a> {
        #[serde(flatten)]
        counts: Counts,
        operation: &'a str,
    }
    event(
        at,
        "change_summary",
        json!({"@message": message, "changes": Changes { counts, operation }}),
    )
}

fn outputs_event(ran: &Ran, at: Millis) -> String {
    // A JSON value of serde's would round long numbers, so the language writes these itself.
    let output = |(name, value, sensitive): (String, Value, bool)| {
        let shown = if sensitive {
            String::new()
        } else {
            format!(r#","value":{}"#, value.to_json())
        };
        format!(
            r#"{}:{{"sensitive":{sensitive},"type":{}{shown}}}"#,
            Json::from(name),
            value.written_type().to_json()
        )
    };
    let outputs: Vec<String> = outputs(ran).into_iter().map(output).collect();
    let mut line = event(
        at,
        "outputs",
        json!({"@message": format!("Outputs: {}", outputs.len())}),
    );
    line.pop();
    format!(r#"{line},"outputs":{{{}}}}}"#, outputs.join(","))
}

fn planned_change(change: &Change) -> Option<String> {
    let action = match change.action {
        PlannedAction::NoOp if change.importing.is_some() => "import",
        PlannedAction::NoOp if change.moved_from.is_some() => "move",
        PlannedAction::NoOp => return None,
        PlannedAction::Create => "create",
        PlannedAction::Read => "read",
        PlannedAction::Update => "update",
        PlannedAction::DeleteThenCreate | PlannedAction::CreateThenDelete => "replace",
        PlannedAction::Delete => "delete",
        PlannedAction::Forget => "remove",
    };
    let mut details = json!({"resource": resource(&change.address), "action": action});
    if let Some(reason) = change.reason {
        // The log has names of its own for the reasons of a replacement.
        details["reason"] = Json::from(match reason {
            ActionReason::Tainted => "tainted",
            ActionReason::CannotUpdate => "cannot_update",
            ActionReason::ByRequest => "requested",
            ActionReason::ByTriggers => "replace_triggered_by",
            other => other.name(),
        });
    }
    if let Some(previous) = &change.moved_from {
        details["previous_resource"] = resource(previous);
    }
    Some(event(
        0,
        "planned_change",
        json!({"@message": format!("{}: Plan to {action}", name(change)), "change": details}),
    ))
}

fn hook(ran: &Ran, at: Millis, happening: Happening) -> String {
    let message = message(ran, at, happening);
    let (operation, stage) = match happening {
        Happening::Started(operation) => (operation, "start"),
        Happening::Progress(operation) => (operation, "progress"),
        Happening::Completed(operation) => (operation, "complete"),
        Happening::Failed(operation) => (operation, "errored"),
        Happening::Aside(aside) => {
            let kind = match aside {
                Aside::Throttled { .. } => "throttled",
                Aside::Conflict { .. } => "conflict",
                Aside::Healthy(_) => "healthy",
                Aside::Opened(_) => "step_opened",
                Aside::Closed(_) => "step_closed",
            };
            let subject = happening
                .operation()
                .map(|it| resource(&ran.prepared.operation(it).0.address));
            return event(
                at,
                "log",
                json!({"@message": message, "simulation": {"event": kind, "resource": subject}}),
            );
        }
    };
    let (change, action) = ran.prepared.operation(operation);
    let (phase, action) = match action {
        Action::Create => ("apply", "create"),
        Action::Update => ("apply", "update"),
        Action::Delete => ("apply", "delete"),
        Action::Read => ("apply", "read"),
        Action::Refresh => ("refresh", "read"),
    };
    let mut hook = json!({"resource": resource(&change.address), "action": action});
    if let Some(id) = shown_id(ran, happening) {
        hook["id_key"] = "id".into();
        hook["id_value"] = id.into();
    }
    if stage != "start" {
        hook["elapsed_seconds"] = elapsed_seconds(ran, operation, at).into();
    }
    event(
        at,
        &format!("{phase}_{stage}"),
        json!({"@message": message, "hook": hook}),
    )
}

fn resource(address: &Address) -> Json {
    let Address {
        module,
        resource,
        key,
    } = address;
    json!({
        "addr": address.to_string(),
        "module": module.to_string(),
        "resource": format!("{resource}{key}"),
        "implied_provider": resource.implied_provider(),
        "resource_type": &*resource.kind,
        "resource_name": &*resource.name,
        "resource_key": match key {
            Key::None => Json::Null,
            Key::Index(index) => (*index).into(),
            Key::Name(name) => (**name).into(),
        },
    })
}
