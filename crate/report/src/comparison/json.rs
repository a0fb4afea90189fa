//! A comparison for programs.

use planground_lang::Sources;
use planground_scenario::{Comparison, Lane, Ran, Summary};
use planground_secrets::Mask;
use serde::Serialize;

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
    #[serde(flatten)]
    summary: &'a Summary,
    diagnostics: Vec<DiagnosticJson>,
}

impl<'a> ComparisonJson<'a> {
    pub fn new(comparison: &'a Comparison, sources: &Sources) -> Self {
        let mask = Mask::new(sources);
        let variant = |lane: &'a Lane| {
            let errors = lane.result.as_ref().map(Ran::errors).unwrap_or_default();
            let diagnostics = lane.diagnostics.iter().chain(&errors);
            VariantJson {
                summary: &lane.summary,
                diagnostics: diagnostics
                    .map(|diagnostic| DiagnosticJson::new(diagnostic, &mask))
                    .collect(),
            }
        };

        Self {
            variants: comparison.lanes.iter().map(variant).collect(),
            diagnostics: DiagnosticJson::all(&comparison.warnings, sources),
        }
    }
}
