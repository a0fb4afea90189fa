//! The settings that the search may vary, and the values that it tries for each.

use std::rc::Rc;

use planground_lang::{Value, quote};
use planground_scenario::edit::{BlockName, SettingValue};
use planground_scenario::file::LIMIT;
use planground_scenario::{Block, Given, Origin, Prepared, Variant};

use super::candidates::{
    changing_instances, limits_for_contention, rollouts_for_services, upstream_rollout,
};
use crate::study::{Assignment, Study};
use crate::sweep::widening_steps;

/// Up to here, every whole number is tried.
const EVERY_NUMBER_UP_TO: usize = 12;
/// The most limits, and the most rollouts, in one search.
const MAX_BLOCKS: usize = 6;

/// All the settings that one search varies.
#[derive(Default)]
pub(super) struct Parameters {
    /// The rollouts come first, then the limits, and last the global parallelism.
    pub all: Vec<Parameter>,
    /// Rollouts that stay as they are, since no service says what they protect.
    pub unchanged_rollouts: Vec<Rc<Block>>,
}

/// One setting that the search varies.
pub(super) struct Parameter {
    /// The `limit` or `rolling` block, which the variant may not have yet. The global parallelism
    /// has none.
    pub block: Option<Rc<Block>>,
    pub setting: &'static str,
    /// The values to try, in ascending order.
    pub values: Vec<u32>,
}

/// A value for each parameter, where `None` leaves it as the variant has it.
pub(super) type Combination = Vec<Option<u32>>;

impl Parameters {
    /// `unrestrained` is the variant with no limit or rollout, and with all the parallelism that it
    /// can use.
    pub fn new(study: &Study, unrestrained: &Rc<Prepared>) -> Parameters {
        let mut parameters = Parameters::default();
        parameters.add_rollouts(study, unrestrained);
        parameters.add_limits(study, unrestrained);
        parameters.all.push(Parameter {
            block: None,
            setting: "parallelism",
            values: values_between(1, unrestrained.planned.plan.operations.len()),
        });
        parameters
    }

    fn add_rollouts(&mut self, study: &Study, unrestrained: &Prepared) {
        let planned = &*unrestrained.planned;
        let proposed: Vec<_> = rollouts_for_services(unrestrained)
            .into_iter()
            .map(|rollout| (upstream_rollout(planned, &rollout), rollout))
            .collect();

        // A service depends on its members, and on what they are made from.
        let mut affects_service = vec![false; planned.plan.changes.len()];
        for service in &unrestrained.simulation.settings().services {
            for &member in &service.members {
                affects_service[member as usize] = true;
            }
        }
        for upstream in proposed.iter().flat_map(|(upstream, _)| upstream) {
            for instance in changing_instances(planned, upstream) {
                affects_service[instance as usize] = true;
            }
        }

        // The variant's own rollouts.
        let mut has_rollout = vec![false; planned.plan.changes.len()];
        for rollout in planned.rollouts(study.variant()) {
            let members = changing_instances(planned, &rollout);
            for &member in &members {
                has_rollout[member as usize] = true;
            }

            if members.iter().any(|id| affects_service[*id as usize]) {
                self.add_rollout(&rollout, &values_between(0, members.len()));
            } else if !members.is_empty() {
                self.unchanged_rollouts.push(rollout);
            }
        }

        // New rollouts, for the instances that have none yet.
        for (upstream, rollout) in proposed {
            let mut instances = changing_instances(planned, &rollout);
            let values = values_between(1, instances.len());
            if let Some(upstream) = &upstream {
                instances.extend(changing_instances(planned, upstream));
            }
            if instances.iter().any(|id| has_rollout[*id as usize]) {
                continue;
            }

            for instance in instances {
                has_rollout[instance as usize] = true;
            }
            self.add_rollout(&upstream.unwrap_or(rollout), &values);
        }
    }

    fn add_rollout(&mut self, rollout: &Rc<Block>, values: &[u32]) {
        let settings = ["max_unavailable", "max_surge"];
        if self.all.len() < settings.len() * MAX_BLOCKS {
            self.all.extend(settings.map(|setting| Parameter {
                block: Some(rollout.clone()),
                setting,
                values: values.to_vec(),
            }));
        }
    }

    fn add_limits(&mut self, study: &Study, unrestrained: &Rc<Prepared>) {
        let planned = &*unrestrained.planned;
        let mut limits = planned.limits(study.variant());
        limits.extend(limits_for_contention(unrestrained, study.seed()));

        let mut labels: Vec<Rc<str>> = Vec::new();
        for limit in limits {
            let changing = changing_instances(planned, &limit).len();
            if changing > 1 && !labels.contains(&limit.label) && labels.len() < MAX_BLOCKS {
                labels.push(limit.label.clone());
                self.all.push(Parameter {
                    block: Some(limit),
                    setting: "parallelism",
                    values: values_between(1, changing),
                });
            }
        }
    }

    /// The combination that leaves the variant as it is.
    pub fn unchanged(&self) -> Combination {
        vec![None; self.all.len()]
    }

    /// The parameters to which a combination gives a value.
    pub fn changed_by<'a>(
        &'a self,
        combination: &'a Combination,
    ) -> impl Iterator<Item = (&'a Parameter, u32)> {
        let pairs = self.all.iter().zip(combination);
        pairs.filter_map(|(parameter, value)| Some((parameter, (*value)?)))
    }

    /// The variant with a combination's values. This is much quicker than making the
    /// [`assignments`](Self::assignments) in the text and reading it again.
    pub fn apply(&self, base: &Variant, combination: &Combination) -> Variant {
        let mut variant = base.clone();
        for (parameter, value) in self.changed_by(combination) {
            let block = match &parameter.block {
                None => &mut variant.settings,
                Some(limit) if is_limit(limit) => find_or_add(&mut variant.limits, limit),
                Some(rollout) => find_or_add(&mut variant.rollouts, rollout),
            };
            // This cannot fail, since every value of a parameter is within its setting's range.
            let _ = block.set(parameter.setting, &Value::int(value.into()));
        }
        variant
    }

    pub fn assignments(&self, study: &Study, combination: &Combination) -> Vec<Assignment> {
        let mut assignments = Vec::new();
        for (parameter, value) in self.changed_by(combination) {
            let block = parameter.block.as_ref();
            let name = block.map(|block| BlockName::new(block.spec.name, Some(&block.label)));

            let value = SettingValue::Number(value.into());
            assignments.push(study.assignment(name.clone(), parameter.setting, value));
            if let Some(per) = parameter.per_of_new_limit() {
                assignments.push(study.assignment(name, "per", SettingValue::Hcl(per)));
            }
        }
        assignments
    }

    /// One line for each setting that a combination changes.
    pub fn describe(&self, combination: &Combination) -> Vec<String> {
        let line = |(parameter, value): (&Parameter, u32)| {
            let setting = format!("{} = {value}", parameter.setting);
            match (&parameter.block, parameter.per_of_new_limit()) {
                (None, _) => setting,
                (Some(block), None) => format!("{} {{ {setting} }}", block.title()),
                (Some(block), Some(per)) => {
                    format!("{} {{ {setting}, per = {per} }}", block.title())
                }
            }
        };
        self.changed_by(combination).map(line).collect()
    }
}

impl Parameter {
    /// The `per` setting, as HCL, of a limit that the variant does not have yet.
    fn per_of_new_limit(&self) -> Option<String> {
        let block = self.block.as_ref()?;
        if !is_limit(block) || block.origin != Origin::Override {
            return None;
        }

        Some(match block.names("per")? {
            [only] => quote(only),
            several => Given::Names(several.to_vec()).to_string(),
        })
    }
}

fn is_limit(block: &Block) -> bool {
    block.spec.name == LIMIT.name
}

/// The block with the same label as `wanted`, which is added if there is none.
fn find_or_add<'a>(blocks: &'a mut Vec<Rc<Block>>, wanted: &Rc<Block>) -> &'a mut Block {
    let position = blocks.iter().position(|block| block.label == wanted.label);
    let position = position.unwrap_or_else(|| {
        blocks.push(wanted.clone());
        blocks.len() - 1
    });
    Rc::make_mut(&mut blocks[position])
}

fn values_between(lowest: u32, highest: usize) -> Vec<u32> {
    let small = lowest..=highest.clamp(1, EVERY_NUMBER_UP_TO) as u32;
    let large = widening_steps(highest)
        .into_iter()
        .filter(|value| *value as usize > EVERY_NUMBER_UP_TO);
    small.chain(large).collect()
}
