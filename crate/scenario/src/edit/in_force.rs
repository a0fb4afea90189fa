//! The settings that hold in a run, whether or not `scenario.hcl` names them. An edit starts from
//! these.

use std::rc::Rc;

use planground_planner::{Configuration, RootVariable};
use planground_sim::Action;

use super::Side;
use crate::{Applied, Block, Lane, Origin, Rules, Scenario, Selector, action_name};

/// A scenario with the runs of its variants.
#[derive(Clone, Copy)]
pub struct InForce<'a> {
    pub scenario: &'a Scenario,
    pub lanes: &'a [Lane],
}

impl<'a> InForce<'a> {
    /// The scenario's own `before` block, or else the one that stands for a local state which was
    /// found.
    pub fn shared_before(&self) -> Option<&'a Block> {
        let written = self
            .scenario
            .root
            .nested("before")
            .next()
            .map(|before| &**before);
        let mut in_force = self
            .lanes
            .iter()
            .filter_map(|lane| lane.variant.before.as_ref());
        written.or_else(|| in_force.find(|before| before.origin == Origin::Override))
    }

    pub fn declared_variables(&self, side: Side) -> Vec<RootVariable> {
        self.side(side)
            .map(|(_, configuration)| configuration.variables())
            .unwrap_or_default()
    }

    /// The settings and the configuration of one side of the change. What exists before may have a
    /// configuration of its own.
    pub fn side(&self, side: Side) -> Option<(&'a Block, Rc<Configuration>)> {
        // The variables in the outline of an imported plan have no values.
        let mut evaluated = self
            .lanes
            .iter()
            .filter(|lane| lane.variant.change.get("plan").is_none());

        evaluated.find_map(|Lane { variant, .. }| {
            let block = variant
                .before
                .as_ref()
                .filter(|_| side == Side::Before)
                .unwrap_or(&variant.change);
            Some((
                block,
                self.scenario
                    .load(variant.source_of(block), variant.dialect())
                    .ok()?,
            ))
        })
    }

    /// For the block with this label in a variant, or at the top level.
    pub fn inherited(&self, variant: Option<&str>, label: &str) -> Inherited {
        let mut lanes = self
            .lanes
            .iter()
            .filter(|lane| variant.is_none_or(|name| *lane.variant.name == *name));
        let own = match variant {
            Some(_) => lanes
                .clone()
                .next()
                .map_or(&[][..], |lane| &lane.variant.simulate),
            None => &self.scenario.simulate,
        };
        let written = own.iter().rfind(|block| *block.label == *label).cloned();
        let in_force = Selector::parse(label).ok().and_then(|selector| {
            lanes.find_map(|lane| {
                let prepared = &lane.result.as_ref().ok()?.prepared;
                let (plan, selected) = (&prepared.planned.plan, prepared.planned.select(&selector));
                let selects_all = |other: &Selector| {
                    let mut changes = selected
                        .iter()
                        .map(|instance| &plan.changes[*instance as usize]);
                    changes.all(|change| {
                        other.selects(
                            &change.address,
                            &plan.resources[change.resource.0 as usize].provider,
                        )
                    })
                };
                let is_beneath = |block: &&Rc<Block>| match (block.origin, &block.selector) {
                    (_, None) => false,
                    (Origin::Variant, _) if variant.is_none() => false,
                    (Origin::Profile(_), Some(other)) => selects_all(other),
                    (_, Some(other)) => {
                        other.specificity() <= selector.specificity() && selects_all(other)
                    }
                };
                let blocks = prepared
                    .rules(*selected.first()?)
                    .blocks
                    .iter()
                    .filter(is_beneath)
                    .cloned()
                    .collect();
                Some((blocks, selected.len() as u32))
            })
        });
        let (blocks, matches) = in_force.unwrap_or_else(|| (written.iter().cloned().collect(), 0));
        Inherited {
            rules: Rules { blocks },
            written,
            matches,
        }
    }
}

/// What a `simulate` block, written or not, stands on.
pub struct Inherited {
    /// The block itself, and the weaker ones that select all that it does.
    pub rules: Rules,
    pub written: Option<Rc<Block>>,
    pub matches: u32,
}

impl Inherited {
    /// The setting that holds. An action's time may come from `latency`.
    pub fn setting(&self, name: &str) -> Option<Applied<'_>> {
        let actions = [Action::Create, Action::Update, Action::Delete, Action::Read];
        match actions
            .into_iter()
            .find(|action| action_name(*action) == name)
        {
            Some(action) => self.rules.time(action),
            None => self.rules.setting(name),
        }
    }

    /// The first `rate_limit`, `retry` or `fail` block of the strongest block that has one.
    pub fn nested<'a>(&'a self, name: &'a str) -> Option<&'a Rc<Block>> {
        self.rules
            .blocks
            .iter()
            .find_map(|block| block.nested(name).next())
            .filter(|nested| !nested.off)
    }
}
