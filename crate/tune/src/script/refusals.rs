//! The variants for which no script could do what was simulated.

use planground_lang::Diagnostic;
use planground_planner::Dialect;
use planground_scenario::{Ran, Variant};

use super::scope::addresses;

const USE_OPENTOFU: &str =
    "If you run OpenTofu, set dialect = \"opentofu\" in the variant, or pass --dialect opentofu.";

pub(super) fn check(model: &Ran, variant: &Variant) -> Result<(), Diagnostic> {
    let planned = &model.prepared.planned;
    let refusal = |detail: &str| Diagnostic::error("The variant has no script", detail);

    // The configuration of an imported plan is only an outline, which Terraform never reads.
    if let Some(recording) = &planned.recording {
        if recording.is_anonymized {
            let detail = "The plan was imported with its names replaced, so its addresses match nothing that is real.";
            return Err(refusal(detail)
                .hint("Import the plan again without replacing names, and copy the variant."));
        }
        return Ok(());
    }

    let configuration = planned.plan.configuration();
    if let Some(span) = configuration.first_proposal() {
        let detail = "This setting is planground's proposal. Terraform and OpenTofu refuse a configuration that has it.";
        let hint = "Remove it from the configuration, and give the variant a rolling or limit block in scenario.hcl.";
        return Err(refusal(detail).at(span).hint(hint));
    }

    if variant.dialect() == Dialect::Terraform {
        if !addresses(variant, "exclude").is_empty() {
            let span = variant
                .change
                .get("exclude")
                .and_then(|setting| setting.span);
            let error = refusal("Terraform has no -exclude flag.").at(span);
            return Err(error
                .hint(USE_OPENTOFU)
                .hint("Otherwise name what should change with target."));
        }
        if configuration.uses_enabled() {
            return Err(refusal(
                "Terraform refuses a configuration that has lifecycle { enabled }.",
            )
            .hint(USE_OPENTOFU));
        }
    }
    Ok(())
}
