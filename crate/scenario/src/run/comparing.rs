//! Runs variants one after another, within the limits that they share.

use planground_lang::{Diagnostic, quote};
use planground_sim as sim;

use crate::limits::{MAX_COMPARED_INSTANCES, MAX_EXHAUSTED_VARIANTS};
use crate::{Lane, Planned, Refused, Scenario, Stage, Status, Summary, Variant};

/// Every variant's run.
pub struct Comparison {
    pub lanes: Vec<Lane>,
    /// See [`Scenario::warnings`].
    pub warnings: Vec<Diagnostic>,
}

impl Comparison {
    /// Why there is nothing to compare, if no variant's files could even be read.
    pub fn unreadable(&self) -> Option<&Refused> {
        let is_unreadable =
            |refused: &&Refused| refused.stage == Stage::Reading && refused.cycle.is_empty();
        let all: Option<Vec<&Refused>> = self
            .lanes
            .iter()
            .map(|lane| lane.result.as_ref().err().filter(is_unreadable))
            .collect();
        all?.first().copied()
    }
}

impl Scenario {
    pub fn compare(&self) -> Comparison {
        self.compare_these(&self.variants.iter().collect::<Vec<_>>(), &mut |_, _| {})
    }

    /// `progress` hears of each stage as it starts.
    pub fn compare_these(
        &self,
        variants: &[&Variant],
        progress: &mut dyn FnMut(Stage, &Variant),
    ) -> Comparison {
        let (mut lanes, mut instances, mut exhausted) = (Vec::<Lane>::new(), 0, 0);
        let mut stopped = None;
        for variant in variants {
            if stopped.is_none() {
                progress(Stage::Planning, variant);
                let size = self
                    .plan(variant)
                    .map_or(0, |planned| planned.plan.changes.len());
                // Variants mostly plan alike, so this refuses at once what would otherwise fail
                // after minutes.
                stopped = (instances + size * (variants.len() - lanes.len())
                    > MAX_COMPARED_INSTANCES)
                    .then(too_large);
                instances += size;
            }
            if let Some(error) = &stopped {
                lanes.push(self.not_run(variant, error.clone()));
                continue;
            }
            // The stages are cached, so asking for each in turn costs nothing and tells where the
            // time goes.
            if self.plan(variant).is_ok() {
                progress(Stage::Ordering, variant);
                if self.prepare(variant).is_ok() {
                    progress(Stage::Running, variant);
                }
            }
            let lane = self.run(variant);
            let while_applying = lane
                .result
                .iter()
                .flat_map(|ran| &ran.prepared.planned.plan.outcome().errors);
            if lane
                .diagnostics
                .iter()
                .chain(while_applying)
                .any(|error| error.is_exhaustion)
            {
                exhausted += 1;
                // The next variant may be the one that ends the retries, but it will most likely
                // plan alike.
                stopped = (lane.planned.is_none() || exhausted == MAX_EXHAUSTED_VARIANTS)
                    .then(|| left_out(variant));
            }
            lanes.push(lane);
        }
        // A selector may be meant for a variant that has no plan to show it.
        let plans: Option<Vec<&Planned>> =
            lanes.iter().map(|lane| lane.planned.as_deref()).collect();
        Comparison {
            warnings: self.warnings(&plans.unwrap_or_default()),
            lanes,
        }
    }

    fn not_run(&self, variant: &Variant, error: Diagnostic) -> Lane {
        Lane {
            variant: variant.clone(),
            planned: None,
            summary: Summary::new(
                &variant.name,
                Status::Refused,
                &self.services,
                &sim::Figures::default(),
            ),
            diagnostics: vec![error.clone()],
            result: Err(Refused::new(Stage::Running, vec![error])),
        }
    }
}

fn too_large() -> Diagnostic {
    let detail = format!(
        "Variants that run together hold at most {MAX_COMPARED_INSTANCES} instances in all."
    );
    Diagnostic::exhaustion("Too many instances to compare", detail)
        .hint("Compare fewer variants, or lower a count.")
}

fn left_out(exhausted: &Variant) -> Diagnostic {
    let detail = format!(
        "The variant {} went past a limit, so those after it are left out.",
        quote(&exhausted.name)
    );
    Diagnostic::error("Variant not run", detail).hint("Fix or remove that one first.")
}
