//! Finds the features of a variant that today's Terraform lacks.

use planground_planner::Dialect;
use planground_scenario::{Lane, Scenario};
use planground_sim::{Dependencies, Order};

use crate::wire::Availability;

/// The names of those features, and which real tool has them all.
pub fn missing_features(scenario: &Scenario, lane: &Lane) -> (Vec<String>, Availability) {
    use Availability::{OpenTofu, Proposal, Terraform, Unavailable};

    let variant = &lane.variant;
    let mut features = Vec::new();
    if let Some(planned) = &lane.planned {
        if !planned.limits(variant).is_empty() {
            features.push(("a limit", Proposal));
        }
        if !planned.rollouts(variant).is_empty() {
            features.push(("a rollout", Proposal));
        }
    }
    if variant.dependencies() == Dependencies::Instance {
        features.push(("dependencies between instances", Unavailable));
    }
    if variant.order() == Order::CriticalPath {
        features.push(("critical-path order", Unavailable));
    }

    let configuration = scenario.configuration(variant);
    if configuration.is_ok_and(|configuration| configuration.uses_enabled()) {
        features.push(("OpenTofu's enabled", OpenTofu));
    }
    if variant.change.exclude.is_given() {
        features.push(("OpenTofu's exclude", OpenTofu));
    }
    if variant.dialect() == Dialect::OpenTofu {
        features.push(("OpenTofu's rules", OpenTofu));
    }
    if variant.has_legacy_unknowns() {
        features.push(("unknown values as before version 0.12", Unavailable));
    }

    let is_needed = |kind: &Availability| features.iter().any(|(_, other)| other == kind);
    let availability = [Proposal, Unavailable, OpenTofu]
        .into_iter()
        .find(is_needed);
    let names = features.iter().map(|(name, _)| (*name).to_owned());
    (names.collect(), availability.unwrap_or(Terraform))
}
