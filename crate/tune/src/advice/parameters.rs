//! The settings that the search may vary, and the values that it tries for each.

use std::rc::Rc;

use planground_lang::quote;
use planground_scenario::edit::{BlockName, SettingValue};
use planground_scenario::file::{LimitBlock, RollingBlock, VariantBlock};
use planground_scenario::{AnyValue, Block, BlockHeader, Origin, Prepared, Variant, setting_name};
use planground_sim::Amount;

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
    pub unchanged_rollouts: Vec<Rc<RollingBlock>>,
}

/// One setting that the search varies.
pub(super) struct Parameter {
    pub setting: Varied,
    /// The values to try, in ascending order.
    pub values: Vec<u32>,
}

/// Which setting a parameter varies. The variant may not have its block yet.
pub(super) enum Varied {
    GlobalParallelism,
    Limit(Rc<LimitBlock>),
    MaxUnavailable(Rc<RollingBlock>),
    MaxSurge(Rc<RollingBlock>),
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
            setting: Varied::GlobalParallelism,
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
                affects_service[member.index()] = true;
            }
        }
        for upstream in proposed.iter().flat_map(|(upstream, _)| upstream) {
            for instance in changing_instances(planned, &upstream.header) {
                affects_service[instance.index()] = true;
            }
        }

        // The variant's own rollouts.
        let mut has_rollout = vec![false; planned.plan.changes.len()];
        for rollout in planned.rollouts(study.variant()) {
            let members = changing_instances(planned, &rollout.header);
            for &member in &members {
                has_rollout[member.index()] = true;
            }

            if members.iter().any(|id| affects_service[id.index()]) {
                self.add_rollout(&rollout, &values_between(0, members.len()));
            } else if !members.is_empty() {
                self.unchanged_rollouts.push(rollout);
            }
        }

        // New rollouts, for the instances that have none yet.
        for (upstream, rollout) in proposed {
            let mut instances = changing_instances(planned, &rollout.header);
            let values = values_between(1, instances.len());
            if let Some(upstream) = &upstream {
                instances.extend(changing_instances(planned, &upstream.header));
            }
            if instances.iter().any(|id| has_rollout[id.index()]) {
                continue;
            }

            for instance in instances {
                has_rollout[instance.index()] = true;
            }
            self.add_rollout(&upstream.unwrap_or(rollout), &values);
        }
    }

    fn add_rollout(&mut self, rollout: &Rc<RollingBlock>, values: &[u32]) {
        let settings = [
            Varied::MaxUnavailable(rollout.clone()),
            Varied::MaxSurge(rollout.clone()),
        ];
        if self.all.len() < settings.len() * MAX_BLOCKS {
            self.all.extend(settings.map(|setting| Parameter {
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
            let changing = changing_instances(planned, &limit.header).len();
            if changing > 1 && !labels.contains(&limit.header.label) && labels.len() < MAX_BLOCKS {
                labels.push(limit.header.label.clone());
                self.all.push(Parameter {
                    setting: Varied::Limit(limit),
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
            let amount = Some(Amount::Count(value));
            match &parameter.setting {
                Varied::GlobalParallelism => variant.settings.parallelism.set(value),
                Varied::Limit(limit) => {
                    let limit = find_or_add(&mut variant.limits, limit);
                    limit.parallelism.set(value);
                }
                Varied::MaxUnavailable(rollout) => {
                    let rollout = find_or_add(&mut variant.rollouts, rollout);
                    rollout.max_unavailable.set(amount);
                }
                Varied::MaxSurge(rollout) => {
                    let rollout = find_or_add(&mut variant.rollouts, rollout);
                    rollout.max_surge.set(amount);
                }
            }
        }
        variant
    }

    pub fn assignments(&self, study: &Study, combination: &Combination) -> Vec<Assignment> {
        let mut assignments = Vec::new();
        for (parameter, value) in self.changed_by(combination) {
            let block = parameter.block();
            let name = block.map(|block| BlockName::new(block.spec.name, Some(&block.label)));

            let value = SettingValue::Number(value.into());
            assignments.push(study.assignment(name.clone(), parameter.name(), value));
            if let Some(per) = parameter.per_of_new_limit() {
                let setting = setting_name!(LimitBlock.per);
                assignments.push(study.assignment(name, setting, SettingValue::Hcl(per)));
            }
        }
        assignments
    }

    /// One line for each setting that a combination changes.
    pub fn describe(&self, combination: &Combination) -> Vec<String> {
        let line = |(parameter, value): (&Parameter, u32)| {
            let setting = format!("{} = {value}", parameter.name());
            match (parameter.block(), parameter.per_of_new_limit()) {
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
    /// The `limit` or `rolling` block that has the setting. The global parallelism has none.
    pub fn block(&self) -> Option<&BlockHeader> {
        match &self.setting {
            Varied::GlobalParallelism => None,
            Varied::Limit(limit) => Some(&limit.header),
            Varied::MaxUnavailable(rollout) | Varied::MaxSurge(rollout) => Some(&rollout.header),
        }
    }

    fn name(&self) -> &'static str {
        match self.setting {
            Varied::GlobalParallelism => setting_name!(VariantBlock.parallelism),
            Varied::Limit(_) => setting_name!(LimitBlock.parallelism),
            Varied::MaxUnavailable(_) => setting_name!(RollingBlock.max_unavailable),
            Varied::MaxSurge(_) => setting_name!(RollingBlock.max_surge),
        }
    }

    /// The `per` setting, as HCL, of a limit that the variant does not have yet.
    fn per_of_new_limit(&self) -> Option<String> {
        let Varied::Limit(limit) = &self.setting else {
            return None;
        };
        if limit.header.origin != Origin::Override {
            return None;
        }

        Some(match limit.per.value.names()? {
            [only] => quote(only),
            several => AnyValue::Names(several.to_vec()).to_string(),
        })
    }
}

/// The block with the same label as `wanted`, which is added if there is none.
fn find_or_add<'a, Kind: Block + Clone>(
    blocks: &'a mut Vec<Rc<Kind>>,
    wanted: &Rc<Kind>,
) -> &'a mut Kind {
    let label = &wanted.header().label;
    let position = blocks
        .iter()
        .position(|block| block.header().label == *label);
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
