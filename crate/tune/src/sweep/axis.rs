//! Which setting a sweep varies, and over which values unless they are given.

use planground_lang::{Diagnostic, Value};
use planground_planner::Input;
use planground_scenario::edit::{BlockName, Edit, SettingValue};
use planground_scenario::file::{BlockSpec, Kind, LIMIT, ROLLING, SERVICE, SIMULATE, VARIANT};
use planground_scenario::{Given, Selector, format_duration, parse_duration};
use serde::{Deserialize, Serialize};

use super::MAX_VALUES;
use crate::study::Study;

/// A numeric setting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Axis {
    /// Its name in `scenario.hcl`, such as `max_surge` or `rate_limit.per_second`, or `var.NAME`.
    pub setting: String,
    /// The label of its block. With one, `parallelism` is that of a `limit`.
    pub on: Option<String>,
}

const LADDER: [u32; 18] = [
    1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256,
];
const FACTORS: [f64; 8] = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0];
const CHANCES: [f64; 8] = [0.0, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2];

/// Ever wider steps from 1 to `most`, as far as the ladder goes.
pub(crate) fn ladder(most: usize) -> Vec<u32> {
    let most = most.clamp(1, LADDER[LADDER.len() - 1] as usize) as u32;
    LADDER
        .into_iter()
        .filter(|step| *step < most)
        .chain([most])
        .collect()
}

/// Every numeric setting with the block that has it, those of nested blocks as `retry.delay`.
fn numeric_settings() -> Vec<(String, &'static BlockSpec, Kind)> {
    let outer = [&VARIANT, &LIMIT, &ROLLING, &SERVICE, &SIMULATE]
        .map(|block| (String::new(), block, block));
    let nested = SIMULATE
        .blocks
        .iter()
        .map(|nested| (format!("{}.", nested.name), &SIMULATE, *nested));
    let mut all = Vec::new();
    for (prefix, block, own) in outer.into_iter().chain(nested) {
        for setting in own.settings {
            if let Kind::Count { .. }
            | Kind::Number { .. }
            | Kind::Duration { .. }
            | Kind::Latency
            | Kind::Amount = setting.kind
            {
                all.push((format!("{prefix}{}", setting.name), block, setting.kind));
            }
        }
    }
    all
}

fn invalid(detail: String) -> Diagnostic {
    Diagnostic::error("Invalid axis", detail)
}

impl Axis {
    fn variable(&self) -> Option<&str> {
        self.setting.strip_prefix("var.")
    }

    fn block(&self) -> Result<(&'static BlockSpec, Kind), Diagnostic> {
        let (all, name) = (numeric_settings(), self.setting.as_str());
        let fits = |block: &BlockSpec| (block.name == VARIANT.name) == self.on.is_none();
        match all
            .iter()
            .find(|(known, block, _)| known == name && fits(block))
        {
            Some((_, block, kind)) => Ok((block, *kind)),
            None if all.iter().any(|(known, ..)| known == name) => {
                Err(invalid(format!("{name} belongs to a block."))
                    .hint("Say which, as in --on aws_instance."))
            }
            None => Err(invalid(format!(
                "There is no numeric setting {name}, and a variable is written var.{name}."
            ))
            .suggest(name, all.iter().map(|(known, ..)| known.as_str()))),
        }
    }
}

impl Study {
    pub(super) fn edit_for(&self, axis: &Axis, value: &str) -> Result<Edit, Diagnostic> {
        let number = value
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite());
        if let Some(name) = axis.variable() {
            self.current_variable(name)?;
            let number = number.ok_or_else(|| invalid(format!("{value} is not a number.")))?;
            // A variant's variables take the place of all the scenario's.
            let others = self
                .variables()
                .into_iter()
                .filter(|(other, _)| other != name);
            let entries = others.map(|(name, value)| (name, value.without_marks().to_string()));
            let entries = entries.chain([(name.to_owned(), number.to_string())]);
            let entries: Vec<String> = entries
                .map(|(name, value)| format!("{name} = {value}"))
                .collect();
            let object = SettingValue::Hcl(format!("{{ {} }}", entries.join(", ")));
            return Ok(self.set(Some(BlockName::new("change", None)), "variables", object));
        }
        let value = match (number, parse_duration(value)) {
            (Some(number), _) => SettingValue::Number(number),
            (_, Ok(time)) => SettingValue::DurationMs(time as f64),
            _ => SettingValue::Text(value.to_owned()),
        };
        let block = BlockName::new(axis.block()?.0.name, axis.on.as_deref());
        Ok(match block.name.as_str() {
            "service" => Edit::Set {
                path: vec![block],
                name: axis.setting.clone(),
                value,
            },
            _ => self.set(axis.on.is_some().then_some(block), &axis.setting, value),
        })
    }

    /// Checks the axis, and gives these values back, or without any a range around the present one.
    pub fn values(&self, axis: &Axis, given: &[String]) -> Result<Vec<String>, Diagnostic> {
        let (kind, current, operations) = self.present(axis)?;
        if given.len() > MAX_VALUES {
            return Err(invalid(format!(
                "A sweep takes at most {MAX_VALUES} values."
            )));
        }
        if !given.is_empty() {
            return Ok(given.iter().map(|value| value.trim().to_owned()).collect());
        }
        let around = |middle: f64| {
            FACTORS.map(|factor| factor * current.filter(|it| *it > 0.0).unwrap_or(middle))
        };
        let mut values: Vec<f64> = match (kind, operations) {
            (_, Some(most)) => ladder(most).into_iter().map(f64::from).collect(),
            (Kind::Number { max, .. }, _) if max <= 1.0 => CHANCES.to_vec(),
            (Kind::Number { .. }, _) => around(4.0)
                .map(|value| (value * 1e6).round() / 1e6)
                .to_vec(),
            (Kind::Duration { .. } | Kind::Latency, _) => around(20_000.0).map(f64::ceil).to_vec(),
            _ => around(4.0).map(f64::ceil).to_vec(),
        };
        values.extend(current);
        values.sort_by(f64::total_cmp);
        values.dedup();
        let is_time = matches!(kind, Kind::Duration { .. } | Kind::Latency);
        Ok(values
            .iter()
            .map(|value| {
                if is_time {
                    format_duration(*value as u64)
                } else {
                    value.to_string()
                }
            })
            .collect())
    }

    /// The setting's kind and value, and for slots and places how many could be of use.
    fn present(&self, axis: &Axis) -> Result<(Kind, Option<f64>, Option<usize>), Diagnostic> {
        if let Some(name) = axis.variable() {
            return Ok((Kind::Count { min: 0 }, self.current_variable(name)?, None));
        }
        let ((block, kind), name, variant) = (axis.block()?, axis.setting.as_str(), self.variant());
        let Some(planned) = &self.lane.planned else {
            return Ok((kind, None, None));
        };
        let changing = |selector: &Selector| {
            let changes = planned
                .select(selector)
                .into_iter()
                .map(|id| &planned.plan.changes[id as usize]);
            changes
                .filter(|change| change.apply.or(change.delete).is_some())
                .count()
        };
        let Some(label) = axis.on.as_deref() else {
            return Ok((
                kind,
                Some(variant.parallelism().into()),
                Some(changing(&Selector::All)),
            ));
        };
        if block.name == SERVICE.name {
            let service = self
                .scenario()
                .services
                .iter()
                .find(|service| *service.name == *label);
            let service =
                service.ok_or_else(|| invalid(format!("There is no service \"{label}\".")))?;
            let members = service
                .members
                .iter()
                .map(|selector| planned.select(selector).len())
                .sum();
            return Ok((kind, Some(service.min_healthy.into()), Some(members)));
        }
        let selected = changing(&Selector::parse(label).map_err(invalid)?);
        if selected == 0 {
            return Err(invalid(format!(
                "{label} selects nothing that this plan changes."
            )));
        }
        if block.name == SIMULATE.name {
            let inherited = self.in_force().inherited(Some(&variant.name), label);
            let current = match name.split_once('.') {
                Some((nested, name)) => inherited
                    .nested(nested)
                    .and_then(|nested| nested.number(name)),
                None => inherited
                    .setting(name)
                    .and_then(|applied| applied.setting.value.number()),
            };
            return Ok((kind, current, None));
        }
        let mut in_force = planned
            .limits(variant)
            .into_iter()
            .chain(planned.rollouts(variant));
        let written =
            in_force.find(|other| other.spec.name == block.name && *other.label == *label);
        let current = written
            .and_then(|block| block.value(name))
            .filter(|given| !given.to_string().contains('%'));
        Ok((
            kind,
            current.and_then(|given| given.number()),
            (name != "pause").then_some(selected),
        ))
    }

    fn variables(&self) -> Vec<(String, Value)> {
        let Some(Given::Variables(all)) = self.variant().change.value("variables") else {
            return Vec::new();
        };
        all.into_iter()
            .map(|(name, value, _)| (name.to_string(), value))
            .collect()
    }

    /// The value that the scenario or the default gives a root variable, if that is a plain number.
    fn current_variable(&self, name: &str) -> Result<Option<f64>, Diagnostic> {
        let declared = self
            .scenario()
            .configuration(self.variant())
            .map(|it| it.variables())
            .unwrap_or_default();
        let variable = declared
            .iter()
            .find(|variable| *variable.name == *name)
            .ok_or_else(|| {
                invalid(format!("There is no variable {name}."))
                    .suggest(name, declared.iter().map(|it| &*it.name))
            })?;
        let is_flag =
            |input: &Input| matches!(input, Input::Text { name: given, .. } if **given == *name);
        if self.overrides().inputs.iter().any(is_flag) {
            return Err(
                invalid(format!("--var fixes {name}, so it cannot vary.")).hint("Drop that flag.")
            );
        }
        let set = self
            .variables()
            .into_iter()
            .find(|(other, _)| other == name)
            .map(|(_, value)| value.to_string());
        let default = || {
            variable
                .default
                .as_ref()
                .map(|default| self.scenario().sources.snippet(default.span()))
        };
        Ok(set.or_else(default).and_then(|text| text.parse().ok()))
    }
}
