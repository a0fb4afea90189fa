//! The values that a sweep tries when the user gives none.

use planground_lang::Diagnostic;
use planground_scenario::file::{Kind, RollingBlock, SERVICE, SIMULATE};
use planground_scenario::{Block, Planned, Selector, format_duration, setting_name};

use super::MAX_VALUES;
use super::axis::{Axis, invalid_axis};
use crate::study::Study;

/// The values for a parallelism, and for other settings that count instances.
const STEPS: [u32; 18] = [
    1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256,
];
/// The values for a failure rate.
const PROBABILITIES: [f64; 8] = [0.0, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2];
/// Any other setting is tried at these multiples of its current value.
const FACTORS: [f64; 8] = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0];
/// These stand in for a current value that is zero or not set.
const TYPICAL_NUMBER: f64 = 4.0;
const TYPICAL_TIME_MS: f64 = 20_000.0;

/// What the variant has for the axis before the sweep.
struct CurrentSetting {
    kind: Kind,
    value: Option<f64>,
    /// For a setting that counts instances, how many there are. A higher value changes nothing.
    instance_count: Option<usize>,
}

impl Study {
    /// Checks the axis, and returns the given values. If there are none, it returns a range around
    /// the setting's current value.
    pub fn values(&self, axis: &Axis, given: &[String]) -> Result<Vec<String>, Diagnostic> {
        let current = self.current_setting(axis)?;
        if given.len() > MAX_VALUES {
            let detail = format!("A sweep takes at most {MAX_VALUES} values.");
            return Err(invalid_axis(detail));
        }

        if given.is_empty() {
            Ok(current.default_values())
        } else {
            Ok(given.iter().map(|value| value.trim().to_owned()).collect())
        }
    }

    fn current_setting(&self, axis: &Axis) -> Result<CurrentSetting, Diagnostic> {
        if let Some(name) = axis.variable() {
            return Ok(CurrentSetting {
                kind: Kind::Count { min: 0 },
                value: self.variable_value(name)?,
                instance_count: None,
            });
        }

        let setting = axis.numeric_setting()?;
        let current = |value, instance_count| CurrentSetting {
            kind: setting.kind,
            value,
            instance_count,
        };
        let Some(planned) = &self.lane.planned else {
            return Ok(current(None, None));
        };
        let Some(label) = axis.on.as_deref() else {
            let parallelism = self.variant().parallelism().into();
            let changing = count_changing(planned, &Selector::All);
            return Ok(current(Some(parallelism), Some(changing)));
        };

        if setting.block.name == SERVICE.name {
            let mut services = self.scenario().written.services.iter();
            let Some(service) = services.find(|service| service.name() == label) else {
                let detail = format!("There is no service \"{label}\" in scenario.hcl.");
                return Err(invalid_axis(detail));
            };
            let selectors = service.members.value.iter();
            let members = selectors.map(|selector| planned.select(selector).len());
            return Ok(current(
                Some(service.min_healthy.value.into()),
                Some(members.sum()),
            ));
        }

        let changing = count_changing(planned, &Selector::parse(label).map_err(invalid_axis)?);
        if changing == 0 {
            let detail = format!("{label} selects nothing that this plan changes.");
            return Err(invalid_axis(detail));
        }

        if setting.block.name == SIMULATE.name {
            return Ok(current(self.cloud_value(label, &axis.setting), None));
        }
        let value = self.limit_or_rollout_value(planned, setting.block.name, label, &axis.setting);
        let counts_instances = axis.setting != setting_name!(RollingBlock.pause);
        Ok(current(value, counts_instances.then_some(changing)))
    }

    /// The value in force for a setting of the `simulate` block with this label.
    fn cloud_value(&self, label: &str, name: &str) -> Option<f64> {
        let inherited = self.in_force().inherited(Some(&self.variant().name), label);
        let Some((nested_name, name)) = name.split_once('.') else {
            return inherited.setting(name)?.setting.any_value()?.number();
        };

        let nested = inherited.nested(nested_name)?;
        nested.block.setting_named(name)?.any_value()?.number()
    }

    /// A percentage gives nothing, since it does not compare with the counts that are tried.
    fn limit_or_rollout_value(
        &self,
        planned: &Planned,
        block_name: &str,
        label: &str,
        name: &str,
    ) -> Option<f64> {
        let limits = planned.limits(self.variant());
        let rollouts = planned.rollouts(self.variant());
        let limits = limits.iter().map(|limit| &**limit as &dyn Block);
        let rollouts = rollouts.iter().map(|rollout| &**rollout as &dyn Block);

        let block = limits.chain(rollouts).find(|block| {
            block.header().spec.name == block_name && *block.header().label == *label
        })?;
        let value = block.setting_named(name)?.any_value()?;
        value.number().filter(|_| !value.to_string().contains('%'))
    }
}

impl CurrentSetting {
    fn default_values(&self) -> Vec<String> {
        let is_time = matches!(self.kind, Kind::Duration { .. } | Kind::Latency);
        let typical = if is_time {
            TYPICAL_TIME_MS
        } else {
            TYPICAL_NUMBER
        };
        let middle = self.value.filter(|value| *value > 0.0).unwrap_or(typical);
        let multiples = FACTORS.map(|factor| factor * middle);

        let mut values: Vec<f64> = match (self.instance_count, self.kind) {
            (Some(count), _) => widening_steps(count).into_iter().map(f64::from).collect(),
            (None, Kind::Number { max, .. }) if max <= 1.0 => PROBABILITIES.to_vec(),
            (None, Kind::Number { .. }) => multiples.map(round_to_six_places).to_vec(),
            (None, _) => multiples.map(f64::ceil).to_vec(),
        };
        values.extend(self.value);
        values.sort_by(f64::total_cmp);
        values.dedup();

        let as_text = |value: f64| {
            if is_time {
                format_duration(value as u64)
            } else {
                value.to_string()
            }
        };
        values.into_iter().map(as_text).collect()
    }
}

/// Numbers from 1 to `highest`, ever further apart. None is above 256.
pub(crate) fn widening_steps(highest: usize) -> Vec<u32> {
    let highest = highest.clamp(1, STEPS[STEPS.len() - 1] as usize) as u32;
    let lower = STEPS.into_iter().filter(|step| *step < highest);
    lower.chain([highest]).collect()
}

fn round_to_six_places(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

/// How many of the selected instances have an operation.
fn count_changing(planned: &Planned, selector: &Selector) -> usize {
    let selected = planned.select(selector).into_iter();
    selected
        .map(|instance| &planned.plan.changes[instance.index()])
        .filter(|change| change.apply.or(change.delete).is_some())
        .count()
}
