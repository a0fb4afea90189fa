//! The current value of everything that has a control.

use std::rc::Rc;

use planground_scenario::file::{Kind, SettingSpec};
use planground_scenario::imported::Recording;
use planground_scenario::{self as scenario, Block, Given, Lane, format_duration};
use planground_sim::{Amount, Latency};

use super::shown::Shown;
use crate::wire::{
    BlockName, Controls, Origin, Setting, SettingKind, SettingsBlock, VariantControls,
};

/// A limit in a repeated module is one block for each instance of the module. No more than this are
/// listed.
const MAX_BLOCKS: usize = 50;

/// Where a control writes a block's settings, for this variant.
pub fn path_of(block: &Block, variant: &str) -> Vec<BlockName> {
    let (variant, own) = (
        BlockName::new("variant", Some(variant)),
        BlockName::new(block.spec.name, Some(&block.label)),
    );
    match block.spec.name {
        "variant" => vec![variant],
        "simulate" | "service" if block.origin != scenario::Origin::Variant => vec![own],
        _ => vec![variant, own],
    }
}

impl Shown {
    pub(super) fn controls(&self) -> Controls {
        let before = self.in_force().shared_before();
        Controls {
            seed: self.scenario.seed as f64,
            has_before: before.is_some_and(|before| before.flag("exists")),
            before_state: before
                .and_then(|before| before.text("state"))
                .map(|path| path.to_string()),
            has_logged_times: (self
                .lanes
                .iter()
                .filter_map(|lane| lane.planned.as_ref()?.recording.as_ref()))
            .any(Recording::has_times),
            variables: self.variable_controls(),
            variants: self.lanes.iter().map(|lane| self.variant(lane)).collect(),
            cloud: self.shared_cloud(),
        }
    }

    fn variant(&self, lane: &Lane) -> VariantControls {
        let variant = &lane.variant;
        let (limits, rollouts) = match &lane.planned {
            Some(planned) => (planned.limits(variant), planned.rollouts(variant)),
            None => (variant.limits.clone(), variant.rollouts.clone()),
        };
        let list = |blocks: &[Rc<Block>]| {
            blocks
                .iter()
                .take(MAX_BLOCKS)
                .map(|block| self.block(lane, block))
                .collect()
        };
        VariantControls {
            replays: variant.replays(),
            variant: self.block(lane, &variant.settings),
            limits: list(&limits),
            rollouts: list(&rollouts),
            cloud: self.clouds(
                Some(&variant.name),
                &mut variant.simulate.iter().map(|block| block.label.to_string()),
            ),
        }
    }

    fn block(&self, lane: &Lane, block: &Block) -> SettingsBlock {
        let matches = lane
            .planned
            .as_ref()
            .map_or(0, |planned| match &block.selector {
                Some(selector) => planned.select(selector).len(),
                None => planned.plan.changes.len(),
            });
        let setting = |spec: &'static SettingSpec| {
            let implied = match spec.name {
                "max_unavailable" => Some(Given::Count(
                    block
                        .number("max_surge")
                        .is_none_or(|surge| surge == 0.0)
                        .into(),
                )),
                "max_surge" => Some(Given::Count(0)),
                _ => spec.default_value(),
            };
            self.setting(spec.name.to_owned(), spec, block.get(spec.name), implied)
        };
        SettingsBlock {
            label: block.label.to_string(),
            path: path_of(block, &lane.variant.name),
            origin: origin(block.origin, false),
            place: block.header.map(|header| self.places.of(header)),
            matches: matches as u32,
            settings: block.spec.settings.iter().map(setting).collect(),
        }
    }

    /// `implied` is the value in force while none is given.
    pub(super) fn setting(
        &self,
        name: String,
        spec: &SettingSpec,
        given: Option<&scenario::Setting>,
        implied: Option<Given>,
    ) -> Setting {
        let value = given
            .map(|given| &given.value)
            .filter(|value| !matches!(value, Given::Off))
            .or(implied.as_ref());
        Setting {
            name,
            kind: kind(spec.kind, value),
            number: value.and_then(Given::number),
            text: value
                .map(|value| text(spec.kind, value))
                .unwrap_or_default(),
            choices: if let Kind::Choice(all) = spec.kind {
                all.iter().map(|it| (*it).to_owned()).collect()
            } else {
                Vec::new()
            },
            origin: given.map_or(Origin::Default, |given| origin(given.origin, given.assumed)),
            place: given
                .and_then(|given| given.span)
                .map(|span| self.places.of(span)),
        }
    }
}

pub fn origin(origin: scenario::Origin, assumed: bool) -> Origin {
    match origin {
        scenario::Origin::Default => Origin::Default,
        scenario::Origin::Profile(_) if assumed => Origin::Assumed,
        scenario::Origin::Profile(_) => Origin::Profile,
        scenario::Origin::Configuration => Origin::Configuration,
        scenario::Origin::Scenario => Origin::Scenario,
        scenario::Origin::Variant | scenario::Origin::Override => Origin::Variant,
    }
}

fn kind(kind: Kind, value: Option<&Given>) -> SettingKind {
    match (kind, value) {
        (_, Some(Given::Amount(Amount::Percent(_)))) => SettingKind::Percent,
        (Kind::Count { .. } | Kind::Seed | Kind::Version { .. } | Kind::Amount, _) => {
            SettingKind::Count
        }
        (Kind::Number { .. }, _) => SettingKind::Number,
        (Kind::Duration { .. } | Kind::Latency, _) => SettingKind::Duration,
        (Kind::Flag, _) | (Kind::Jitter, Some(Given::Flag(_))) => SettingKind::Flag,
        (Kind::Choice(_), _) => SettingKind::Choice,
        (Kind::Text | Kind::Path, _) | (Kind::Attributes { .. }, None) => SettingKind::Text,
        (Kind::Attributes { .. }, Some(Given::Names(names))) if names.len() == 1 => {
            SettingKind::Text
        }
        _ => SettingKind::Hcl,
    }
}

fn text(kind: Kind, value: &Given) -> String {
    match (self::kind(kind, Some(value)), value) {
        (SettingKind::Hcl, _) => value.to_string(),
        (_, Given::Latency(latency)) => latency_text(latency),
        (_, Given::Text(text)) => text.to_string(),
        (_, Given::Names(names)) => names.concat(),
        _ => value.to_string().replace('"', ""),
    }
}

pub fn latency_text(latency: &Latency) -> String {
    let range =
        |min: u64, max: u64| format!("{} to {}", format_duration(min), format_duration(max));
    match latency {
        Latency::Fixed(time) => format_duration(*time),
        Latency::Uniform { min, max } => range(*min, *max),
        Latency::LogNormal { median, p95 } => format!(
            "{}, p95 {}",
            format_duration(*median),
            format_duration(*p95)
        ),
        Latency::Samples(all) => range(
            all.iter().copied().min().unwrap_or(0),
            all.iter().copied().max().unwrap_or(0),
        ),
    }
}
