//! A rate limit for an apply that died of throttling. Without one, the advice would be to go faster
//! still.

use std::fmt::Write;

use planground_planner::{Mode, OperationKind};
use planground_scenario::format_duration;
use planground_sim::Millis;

use crate::distinct;
use crate::log::Logged;

/// Requests a second, from generous to strict.
pub(super) const RATES: [f64; 18] = [
    100.0, 50.0, 30.0, 20.0, 15.0, 10.0, 7.0, 5.0, 4.0, 3.0, 2.0, 1.0, 0.5, 0.2, 0.1, 0.05, 0.02,
    0.01,
];

const ACTIONS: [(OperationKind, &str); 4] = [
    (OperationKind::Create, "create"),
    (OperationKind::Update, "update"),
    (OperationKind::Delete, "destroy"),
    (OperationKind::Read, "read"),
];

/// What a log shows of throttling.
pub(super) struct Throttling {
    pub failures: u32,
    /// As selectors.
    pub types: Vec<String>,
    /// By type and action. The logged times include backing off, which would hide how fast requests
    /// really come.
    unhindered: Vec<(String, &'static str, Millis)>,
    /// As many as fit, with the default waits, into the time that the provider kept trying.
    attempts: u32,
}

fn type_of(logged: &Logged) -> String {
    let resource = &logged.address.resource;
    format!(
        "{}{}",
        if resource.mode == Mode::Data {
            "data."
        } else {
            ""
        },
        resource.kind
    )
}

/// The time below which one part in so many lie.
fn quantile(times: impl Iterator<Item = Millis>, parts: usize) -> Option<Millis> {
    let mut times: Vec<Millis> = times.collect();
    times.sort();
    times.get(times.len() / parts).copied()
}

impl Throttling {
    pub fn of(log: &[&Logged]) -> Option<Throttling> {
        let throttled = || log.iter().filter(|logged| logged.throttled);
        let kept_trying = quantile(
            throttled().map(|it| it.took().or(it.stated).unwrap_or(0)),
            2,
        )?;
        let types = distinct(throttled().map(|logged| type_of(logged)).collect());
        let mut unhindered = Vec::new();
        for (selector, (kind, action)) in types
            .iter()
            .flat_map(|selector| ACTIONS.map(|action| (selector, action)))
        {
            let alike = || {
                log.iter()
                    .filter(|logged| logged.kind == kind && type_of(logged) == *selector)
            };
            let time = quantile(
                alike().filter(|it| !it.failed).filter_map(|it| it.took()),
                4,
            );
            unhindered.extend(
                time.filter(|_| alike().any(|it| it.throttled))
                    .map(|it| (selector.clone(), action, it)),
            );
        }
        let attempts = (kept_trying / 1000 + 1).ilog2() + 1;
        Some(Throttling {
            failures: throttled().count() as u32,
            types,
            unhindered,
            attempts,
        })
    }

    /// With jitter, a setting that gets through only by luck fails on some seed, and is not
    /// advised.
    pub fn write(&self, rate: f64, text: &mut String) {
        for selector in &self.types {
            let _ = writeln!(text, "\nsimulate \"{selector}\" {{");
            for (_, action, time) in self.unhindered.iter().filter(|(of, ..)| of == selector) {
                let _ = writeln!(text, "  {action:7} = \"{}\"", format_duration(*time));
            }
            let _ = writeln!(
                text,
                "  assumed = [\"rate_limit\", \"retry\"]\n\n  rate_limit {{ per_second = {rate} }}\n"
            );
            let _ = writeln!(
                text,
                "  retry {{\n    attempts = {}\n    jitter   = \"half\"\n  }}\n}}",
                self.attempts
            );
        }
    }
}
