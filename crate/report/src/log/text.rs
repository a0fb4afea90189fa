//! The log for people.

use planground_scenario::words::{count_of, duration};
use planground_scenario::{Lane, Ran, Status};
use planground_sim::{Millis, OperationId};

use super::{Aside, Counts, Happening, happenings, message, outputs};
use crate::Tone;

/// One line, which may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogLine {
    /// When it appears.
    pub at: Millis,
    pub operation: Option<OperationId>,
    /// Whether it belongs to the summary at the end, not to a moment of the run.
    pub is_closing: bool,
    pub tone: Tone,
    pub text: String,
}

/// The lines in order of time. Those that start with `#` tell what Terraform's own log would not.
/// A refused variant has none.
pub fn apply_log(lane: &Lane) -> impl Iterator<Item = LogLine> {
    lane.result.iter().flat_map(|ran| {
        let events = happenings(ran).into_iter().map(|(at, happening)| {
            let tone = match happening {
                Happening::Started(_) | Happening::Completed(_) => Tone::Plain,
                Happening::Failed(_) => Tone::Bad,
                Happening::Aside(Aside::Throttled { .. } | Aside::Conflict { .. }) => Tone::Caution,
                Happening::Progress(_) | Happening::Aside(_) => Tone::Faint,
            };
            let mark = if matches!(happening, Happening::Aside(_)) {
                "# "
            } else {
                ""
            };
            let text = format!("{mark}{}", message(ran, at, happening));
            LogLine {
                at,
                operation: happening.operation(),
                is_closing: false,
                tone,
                text,
            }
        });
        let at = ran.run.trace().events.last().map_or(0, |event| event.at);
        let closing = closing(lane, ran).into_iter();
        events.chain(closing.map(move |(tone, text)| LogLine {
            at,
            operation: None,
            is_closing: true,
            tone,
            text,
        }))
    })
}

fn closing(lane: &Lane, ran: &Ran) -> Vec<(Tone, String)> {
    let summary = &lane.summary;
    let blank = || (Tone::Plain, String::new());
    let resources = Counts::completed(ran).as_applied();
    let mut lines = Vec::from_iter((!ran.run.trace().events.is_empty()).then(blank));
    lines.push(if summary.status == Status::Succeeded {
        (Tone::Good, format!("Apply complete! {resources}"))
    } else {
        let failed = count_of(summary.failed.into(), "operation");
        (
            Tone::Bad,
            format!(
                "Apply failed: {failed} failed, {} skipped. {resources}",
                summary.skipped
            ),
        )
    });
    lines.push((
        Tone::Faint,
        format!(
            "# Simulated time: {}. Nothing real was changed.",
            duration(summary.duration_ms)
        ),
    ));
    for service in summary
        .services
        .iter()
        .filter(|service| service.downtime_ms > 0)
    {
        let (name, down) = (&service.name, duration(service.downtime_ms));
        lines.push((
            Tone::Bad,
            format!(
                "# {name} had fewer than {} healthy for {down}.",
                service.min_healthy
            ),
        ));
    }
    let outputs = if summary.status == Status::Succeeded {
        outputs(ran)
    } else {
        Vec::new()
    };
    if !outputs.is_empty() {
        lines.extend([blank(), (Tone::Good, "Outputs:".to_owned()), blank()]);
    }
    for (name, value, sensitive) in outputs {
        lines.push((
            Tone::Plain,
            if sensitive {
                format!("{name} = <sensitive>")
            } else {
                format!("{name} = {value}")
            },
        ));
    }
    lines
}
