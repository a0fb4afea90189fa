//! A comparison for programs.

use planground_lang::Sources;
use planground_scenario::{Comparison, Lane, Ran, Summary};
use planground_secrets::Mask;
use planground_sim::Millis;
use serde::{Serialize, Serializer};

use crate::DiagnosticJson;

/// What `planground compare --json` prints.
#[derive(Serialize)]
pub struct ComparisonJson<'a> {
    variants: Vec<VariantJson<'a>>,
    /// The warnings about the scenario as a whole.
    diagnostics: Vec<DiagnosticJson>,
}

#[derive(Serialize)]
struct VariantJson<'a> {
    name: &'a str,
    status: &'static str,
    duration_ms: Millis,
    lower_bound_ms: Millis,
    completed: u32,
    failed: u32,
    skipped: u32,
    throttled: u32,
    conflicts: u32,
    timeouts: u32,
    peak_in_flight: u32,
    #[serde(serialize_with = "serialize_services")]
    services: &'a Summary,
    diagnostics: Vec<DiagnosticJson>,
}

#[derive(Serialize)]
struct ServiceJson {
    min_healthy: u32,
    lowest_healthy: u32,
    most_objects: u32,
    downtime_ms: Millis,
}

impl<'a> ComparisonJson<'a> {
    pub fn new(comparison: &'a Comparison, sources: &Sources) -> Self {
        let mask = Mask::new(sources);
        let variant = |lane: &'a Lane| VariantJson::new(lane, &mask);
        Self {
            variants: comparison.lanes.iter().map(variant).collect(),
            diagnostics: DiagnosticJson::all(&comparison.warnings, sources),
        }
    }
}

impl<'a> VariantJson<'a> {
    fn new(lane: &'a Lane, mask: &Mask<'_>) -> Self {
        let figures = &lane.summary.figures;
        let errors = lane.result.as_ref().map(Ran::errors).unwrap_or_default();
        let diagnostics = lane.diagnostics.iter().chain(&errors);

        Self {
            name: &lane.summary.name,
            status: lane.summary.status.name(),
            duration_ms: figures.duration,
            lower_bound_ms: figures.lower_bound,
            completed: figures.completed,
            failed: figures.failed,
            skipped: figures.skipped,
            throttled: figures.throttled,
            conflicts: figures.conflicts,
            timeouts: figures.timeouts,
            peak_in_flight: figures.peak_in_flight,
            services: &lane.summary,
            diagnostics: diagnostics
                .map(|diagnostic| DiagnosticJson::new(diagnostic, mask))
                .collect(),
        }
    }
}

/// Writes the services as an object with their names as keys.
fn serialize_services<S: Serializer>(summary: &Summary, out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(summary.services().map(|(name, service)| {
        let service = ServiceJson {
            min_healthy: service.min_healthy,
            lowest_healthy: service.lowest_healthy,
            most_objects: service.most_objects,
            downtime_ms: service.downtime,
        };
        (name, service)
    }))
}
