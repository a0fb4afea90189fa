//! Which `simulate` settings are in force for a selector, and where each of them comes from.

use planground_scenario::edit::Inherited;
use planground_scenario::file::{
    BlockSpec, Kind, RateLimitBlock, RetryBlock, SIMULATE, SettingSpec, SimulateBlock, VARIANT,
};
use planground_scenario::{AnySetting, AnyValue, Variant, setting_name};
use planground_sim::Latency;
use rustc_hash::FxHashSet;

use super::current_run::CurrentRun;
use super::setting::{describe_setting, origin_of};
use crate::wire::{BlockName, Origin, Prominence, Setting, SettingsBlock};

/// The most blocks in one list. A generated scenario may have a block for each resource, and the
/// page can still ask for those that are left out.
const MAX_LISTED: usize = 500;

/// These settings always have a row, even if nothing sets them.
const USUAL: [&str; 6] = [
    setting_name!(SimulateBlock.create),
    setting_name!(SimulateBlock.destroy),
    setting_name!(SimulateBlock.ready_after),
    setting_name!(RateLimitBlock.per_second),
    setting_name!(RateLimitBlock.burst),
    setting_name!(RetryBlock.attempts),
];

/// These settings are listed only if something sets them.
const RARE: [&str; 28] = [
    setting_name!(SimulateBlock.create_timeout),
    setting_name!(SimulateBlock.update_timeout),
    setting_name!(SimulateBlock.destroy_timeout),
    setting_name!(SimulateBlock.read_timeout),
    setting_name!(SimulateBlock.timeout_argument),
    setting_name!(SimulateBlock.conflict_actions),
    setting_name!(SimulateBlock.conflict_for),
    setting_name!(SimulateBlock.conflict_shared),
    setting_name!(SimulateBlock.conflict_retry),
    setting_name!(SimulateBlock.conflict_error),
    setting_name!(SimulateBlock.lock_actions),
    setting_name!(SimulateBlock.timeout_after_lock),
    setting_name!(SimulateBlock.unique_per_type),
    setting_name!(SimulateBlock.unique_unless_same),
    setting_name!(SimulateBlock.unique_unless_within),
    setting_name!(SimulateBlock.unique_after_destroy),
    setting_name!(SimulateBlock.unique_retry),
    setting_name!(SimulateBlock.unique_error),
    setting_name!(SimulateBlock.used_by),
    setting_name!(SimulateBlock.in_use_retry),
    setting_name!(SimulateBlock.in_use_error),
    setting_name!(SimulateBlock.updates_in_place),
    setting_name!(SimulateBlock.values),
    setting_name!(RateLimitBlock.window),
    setting_name!(RateLimitBlock.actions),
    setting_name!(RateLimitBlock.split),
    setting_name!(RateLimitBlock.error),
    setting_name!(RetryBlock.growth),
];

/// These say nothing of the cloud, but only of the block that they are in, so they have no control.
const ABOUT_THE_BLOCK: [&str; 5] = [
    setting_name!(SimulateBlock.types),
    setting_name!(SimulateBlock.when),
    setting_name!(SimulateBlock.group),
    setting_name!(SimulateBlock.source),
    setting_name!(SimulateBlock.assumed),
];

impl CurrentRun {
    /// The scenario's own blocks, and then one for each type that has operations but no block.
    pub(super) fn shared_cloud(&self) -> Vec<SettingsBlock> {
        let blocks = self.scenario.written.simulate.iter();
        let written = blocks.map(|block| &*block.header.label);

        let mut seen = FxHashSet::default();
        written
            .chain(self.types_with_operations())
            .filter(|label| seen.insert(*label))
            .take(MAX_LISTED)
            .map(|label| self.cloud(None, label))
            .collect()
    }

    pub(super) fn variant_cloud(&self, variant: &Variant) -> Vec<SettingsBlock> {
        let listed = variant.simulate.iter().take(MAX_LISTED);
        listed
            .map(|block| self.cloud(Some(&variant.name), &block.header.label))
            .collect()
    }

    /// The `simulate` block with this label, in a variant or at the top level. It need not be
    /// written yet.
    pub fn cloud(&self, variant: Option<&str>, label: &str) -> SettingsBlock {
        let inherited = self.in_force().inherited(variant, label);

        let mut settings = self.direct_settings(&inherited);
        for nested_spec in SIMULATE.blocks {
            settings.extend(self.nested_settings(&inherited, nested_spec));
        }

        let mut blocks = inherited.rules.blocks.iter();
        let has_profile = blocks.any(|block| block.header.origin.is_profile());
        let origin = match &inherited.written {
            Some(block) => origin_of(block.header.origin),
            None if has_profile => Origin::Profile,
            None => Origin::Default,
        };

        let mut path = Vec::from_iter(variant.map(|name| BlockName::new(VARIANT.name, Some(name))));
        path.push(BlockName::new(SIMULATE.name, Some(label)));
        let header = inherited
            .written
            .as_ref()
            .and_then(|block| block.header.span);
        SettingsBlock {
            label: label.to_owned(),
            path,
            origin,
            place: self.locator.place_of(header),
            matches: inherited.matches,
            settings,
        }
    }

    /// The settings that stand directly in a `simulate` block.
    fn direct_settings(&self, inherited: &Inherited) -> Vec<Setting> {
        let default_time = Some(AnyValue::Latency(Latency::default()));

        let mut settings = Vec::new();
        for spec in SIMULATE.settings {
            let applied = inherited.setting(spec.name);
            let given = applied.map(|applied| applied.setting);
            if !is_listed(spec, given) {
                continue;
            }

            let implied = match spec.kind {
                Kind::Latency => default_time.clone(),
                _ => spec.default_value(),
            };
            let mut setting = describe_setting(spec, given, implied, &self.locator);
            setting.is_written = applied.is_some_and(|applied| {
                inherited.is_own(applied.block) && applied.setting.name() == spec.name
            });

            // An action that has no time of its own only repeats the row of `latency`.
            let follows_latency = given.is_some_and(|given| given.spec.name != spec.name);
            if !follows_latency || USUAL.contains(&spec.name) {
                setting.prominence = prominence_of(spec, &setting);
            } else {
                setting.prominence = Prominence::OnRequest;
            }
            settings.push(setting);
        }

        // While creating has a time of its own, a slider for `latency` would seem to do nothing.
        let create = settings
            .iter()
            .find(|setting| setting.name == setting_name!(SimulateBlock.create));
        let create_time = create
            .filter(|create| create.origin != Origin::Default)
            .map(|create| create.text.clone());
        if let Some(latency) = settings
            .iter_mut()
            .find(|setting| setting.name == setting_name!(SimulateBlock.latency))
            && create_time.is_none_or(|time| time == latency.text)
        {
            latency.prominence = Prominence::Always;
        }
        settings
    }

    /// The settings of the `rate_limit`, `retry` or `fail` block that is in force.
    fn nested_settings(&self, inherited: &Inherited, block_spec: &BlockSpec) -> Vec<Setting> {
        let in_force = inherited.nested(block_spec.name);

        let mut settings = Vec::new();
        for spec in block_spec.settings {
            let in_block = in_force
                .as_ref()
                .and_then(|nested| nested.block.setting_named(spec.name));
            let given = in_block.filter(|setting| setting.is_given());
            if !is_listed(spec, given) {
                continue;
            }

            let implied = in_block.and_then(|_| implied_in_nested(inherited, spec));
            let mut setting = describe_setting(spec, given, implied, &self.locator);
            setting.name = format!("{}.{}", block_spec.name, spec.name);
            setting.is_written =
                given.is_some() && in_force.as_ref().is_some_and(|nested| nested.is_own);
            setting.prominence = prominence_of(spec, &setting);
            settings.push(setting);
        }

        // The first setting switches the block on. Until then, the others mean nothing.
        let is_set = |setting: &Setting| setting.origin != Origin::Default;
        let is_switched_on = settings.iter().any(is_set);
        if let Some((first, others)) = settings.split_first_mut() {
            first.leads = Some(block_spec.name.to_owned());
            for other in others.iter_mut().filter(|_| !is_switched_on) {
                other.prominence = Prominence::Never;
            }
        }
        settings
    }

    /// The selectors of the resource types that have an operation in any lane, in order. A type is
    /// repeated for each of its resources.
    fn types_with_operations(&self) -> Vec<&str> {
        let picture = &self.drawing.picture;
        let mut has_operation = vec![false; picture.boxes.len()];
        for lane in &self.drawn_lanes {
            for &cell in lane.operations.cell.iter() {
                has_operation[picture.cells.r#box[cell as usize] as usize] = true;
            }
        }

        let mut types: Vec<&str> = (picture.boxes.iter().zip(has_operation))
            .filter(|(_, has_operation)| *has_operation)
            .map(|(resource, _)| resource.type_selector.as_str())
            .collect();
        types.sort();
        types
    }
}

fn is_listed(spec: &SettingSpec, given: Option<&AnySetting>) -> bool {
    !ABOUT_THE_BLOCK.contains(&spec.name) && (given.is_some() || !RARE.contains(&spec.name))
}

/// Besides the usual settings, whatever the user has written is worth seeing.
fn prominence_of(spec: &SettingSpec, setting: &Setting) -> Prominence {
    if USUAL.contains(&spec.name) || setting.origin == Origin::Scenario {
        Prominence::Always
    } else {
        Prominence::OnRequest
    }
}

/// The value of a setting that a nested block does not give.
fn implied_in_nested(inherited: &Inherited, spec: &SettingSpec) -> Option<AnyValue> {
    if spec.name == setting_name!(RateLimitBlock.burst) {
        let rate_limit = inherited.rules.first_rate_limit()?.nested;
        return Some(AnyValue::Count(rate_limit.bucket_size()));
    }
    spec.default_value()
}
