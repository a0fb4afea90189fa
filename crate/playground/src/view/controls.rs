//! The current value of everything that has a control in the page.

use std::rc::Rc;

use planground_scenario::file::SettingSpec;
use planground_scenario::imported::Recording;
use planground_scenario::{self as scenario, Block, Given, Lane};

use super::current_run::CurrentRun;
use super::setting::{describe_setting, origin_of};
use crate::wire::{BlockName, Controls, Origin, SettingsBlock, VariantControls};

/// The most limits, and the most rollouts, that are listed for a variant. There can be many, since
/// a limit in a repeated module is one block for each instance of the module.
const MAX_BLOCKS: usize = 50;

impl CurrentRun {
    pub(super) fn controls(&self) -> Controls {
        let before = self.in_force().shared_before();
        let before_state = before.and_then(|before| before.text("state"));
        let mut recordings = (self.lanes.iter())
            .filter_map(|lane| lane.planned.as_ref())
            .filter_map(|planned| planned.recording.as_ref());
        let variants = self.lanes.iter().map(|lane| self.variant_controls(lane));

        Controls {
            seed: self.scenario.seed as f64,
            has_before: before.is_some_and(|before| before.flag("exists")),
            before_state: before_state.map(|path| path.to_string()),
            has_logged_times: recordings.any(Recording::has_times),
            variables: self.variable_controls(),
            variants: variants.collect(),
            cloud: self.shared_cloud(),
        }
    }

    fn variant_controls(&self, lane: &Lane) -> VariantControls {
        let variant = &lane.variant;

        // Without a plan, the blocks in the configuration are not known.
        let (limits, rollouts) = match &lane.planned {
            Some(planned) => (planned.limits(variant), planned.rollouts(variant)),
            None => (variant.limits.clone(), variant.rollouts.clone()),
        };
        let describe_all = |blocks: &[Rc<Block>]| {
            let listed = blocks.iter().take(MAX_BLOCKS);
            listed
                .map(|block| self.settings_block(lane, block))
                .collect()
        };

        VariantControls {
            replays: variant.replays(),
            variant: self.settings_block(lane, &variant.settings),
            limits: describe_all(&limits),
            rollouts: describe_all(&rollouts),
            cloud: self.variant_cloud(variant),
        }
    }

    /// Describes a lane's `variant` block, or one of its limits or rollouts.
    pub fn settings_block(&self, lane: &Lane, block: &Block) -> SettingsBlock {
        let matches = match (&lane.planned, &block.selector) {
            (Some(planned), Some(selector)) => planned.select(selector).len(),
            (Some(planned), None) => planned.plan.changes.len(),
            (None, _) => 0,
        };

        let mut settings = Vec::new();
        for spec in block.spec.settings {
            let implied = implied_value(block, spec);
            let mut setting = describe_setting(spec, block.get(spec.name), implied, &self.locator);
            setting.is_written = setting.origin == Origin::Variant;
            settings.push(setting);
        }

        SettingsBlock {
            label: block.label.to_string(),
            path: path_of(block, &lane.variant.name),
            origin: origin_of(block.origin),
            place: self.locator.place_of(block.header),
            matches: matches as u32,
            settings,
        }
    }
}

/// The value of a setting that its block does not give.
fn implied_value(block: &Block, spec: &SettingSpec) -> Option<Given> {
    let has_surge = || block.number("max_surge").is_some_and(|surge| surge != 0.0);
    match spec.name {
        "max_unavailable" => Some(Given::Count(if has_surge() { 0 } else { 1 })),
        "max_surge" => Some(Given::Count(0)),
        _ => spec.default_value(),
    }
}

/// The path of the block to which a control writes, when it changes this block for one variant.
pub fn path_of(block: &Block, variant: &str) -> Vec<BlockName> {
    let variant = BlockName::new("variant", Some(variant));
    let own = BlockName::new(block.spec.name, Some(&block.label));
    match block.spec.name {
        "variant" => vec![variant],
        "simulate" | "service" if block.origin != scenario::Origin::Variant => vec![own],
        _ => vec![variant, own],
    }
}
