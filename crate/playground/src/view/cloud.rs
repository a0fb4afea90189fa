//! Which `simulate` settings are in force for a selector, and where each comes from.

use std::rc::Rc;

use planground_sim::Action;
use rustc_hash::FxHashSet;

use super::controls::origin;
use super::shown::Shown;
use super::wire::{BlockName, Origin, SettingsBlock};
use crate::schema::{SIMULATE, SettingSpec};
use crate::{Applied, Block, Given, Rules, Selector, action_name};

/// A generated scenario may have a block for each resource. Those that are not listed can still be asked for.
const MOST_LISTED: usize = 500;

/// These are listed only where they are set.
const RARE: [&str; 11] = [
    "create_timeout",
    "update_timeout",
    "destroy_timeout",
    "read_timeout",
    "updates_in_place",
    "values",
    "window",
    "actions",
    "split",
    "error",
    "growth",
];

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
        match actions.into_iter().find(|action| action_name(*action) == name) {
            Some(action) => self.rules.time(action),
            None => self.rules.setting(name),
        }
    }

    /// The first `rate_limit`, `retry` or `fail` block of the strongest block that has one.
    pub fn nested<'a>(&'a self, name: &'a str) -> Option<&'a Rc<Block>> {
        self.rules.blocks.iter().find_map(|block| block.nested(name).next()).filter(|nested| !nested.off)
    }
}

impl Shown {
    /// The scenario's own blocks, then one for each type that has something to do and no block.
    pub(super) fn shared_cloud(&self) -> Vec<SettingsBlock> {
        let mut busy = vec![false; self.drawing.picture.boxes.len()];
        for cell in self.drawn.iter().flat_map(|lane| lane.operations.cell.iter()) {
            busy[self.drawing.picture.cells.r#box[*cell as usize] as usize] = true;
        }
        let boxes = self.drawing.picture.boxes.iter().zip(busy).filter(|(_, is_busy)| *is_busy);
        let mut types: Vec<String> = boxes.map(|(drawn, _)| drawn.type_selector()).collect();
        types.sort();
        let mut seen = FxHashSet::default();
        let labels = self.scenario.simulate.iter().map(|block| block.label.to_string()).chain(types);
        self.clouds(None, &mut labels.filter(|label| seen.insert(label.clone())))
    }

    pub(super) fn clouds(&self, variant: Option<&str>, labels: &mut dyn Iterator<Item = String>) -> Vec<SettingsBlock> {
        labels.take(MOST_LISTED).map(|label| self.cloud(variant, &label)).collect()
    }

    /// For the block with this label in a variant, or at the top level.
    pub(crate) fn inherited(&self, variant: Option<&str>, label: &str) -> Inherited {
        let mut lanes = self.lanes.iter().filter(|lane| variant.is_none_or(|name| *lane.variant.name == *name));
        let own = match variant {
            Some(_) => lanes.clone().next().map_or(&[][..], |lane| &lane.variant.simulate),
            None => &self.scenario.simulate,
        };
        let written = own.iter().rfind(|block| *block.label == *label).cloned();
        let in_force = Selector::parse(label).ok().and_then(|selector| {
            lanes.find_map(|lane| {
                let prepared = &lane.result.as_ref().ok()?.prepared;
                let (plan, selected) = (&prepared.planned.plan, prepared.planned.select(&selector));
                let selects_all = |other: &Selector| {
                    let mut changes = selected.iter().map(|instance| &plan.changes[*instance as usize]);
                    changes.all(|change| {
                        other.selects(&change.address, &plan.resources[change.resource.0 as usize].provider)
                    })
                };
                let is_beneath = |block: &&Rc<Block>| match (block.origin, &block.selector) {
                    (_, None) => false,
                    (crate::Origin::Variant, _) if variant.is_none() => false,
                    (crate::Origin::Profile(_), Some(other)) => selects_all(other),
                    (_, Some(other)) => other.specificity() <= selector.specificity() && selects_all(other),
                };
                let blocks = prepared.rules(*selected.first()?).blocks.iter().filter(is_beneath).cloned().collect();
                Some((blocks, selected.len() as u32))
            })
        });
        let (blocks, matches) = in_force.unwrap_or_else(|| (written.iter().cloned().collect(), 0));
        Inherited { rules: Rules { blocks }, written, matches }
    }

    pub(super) fn cloud(&self, variant: Option<&str>, label: &str) -> SettingsBlock {
        let inherited = self.inherited(variant, label);
        let mut settings = Vec::new();
        let mut list = |name: String, spec: &SettingSpec, given: Option<&crate::Setting>, implied: Option<Given>| {
            if spec.name != "assumed" && (given.is_some() || !RARE.contains(&spec.name)) {
                settings.push(self.setting(name, spec, given, implied));
            }
        };
        let default_time = SIMULATE.setting("latency").and_then(SettingSpec::default_value);
        for spec in SIMULATE.settings {
            let implied =
                if spec.kind == crate::schema::Kind::Latency { default_time.clone() } else { spec.default_value() };
            list(spec.name.to_owned(), spec, inherited.setting(spec.name).map(|applied| applied.setting), implied);
        }
        for kind in SIMULATE.blocks {
            let nested = inherited.nested(kind.name);
            for spec in kind.settings {
                let implied = nested.and_then(|nested| match spec.name {
                    "burst" => Some(Given::Count(nested.number("per_second")?.ceil() as u64)),
                    _ => spec.default_value(),
                });
                list(format!("{}.{}", kind.name, spec.name), spec, nested.and_then(|it| it.get(spec.name)), implied);
            }
        }
        let profile = inherited.rules.blocks.iter().any(|block| matches!(block.origin, crate::Origin::Profile(_)));
        let outer = variant.map(|name| BlockName::new("variant", Some(name)));
        SettingsBlock {
            label: label.to_owned(),
            path: outer.into_iter().chain([BlockName::new("simulate", Some(label))]).collect(),
            origin: match &inherited.written {
                Some(block) => origin(block.origin, false),
                None if profile => Origin::Profile,
                None => Origin::Default,
            },
            place: inherited.written.as_ref().and_then(|block| block.header).map(|header| self.places.of(header)),
            matches: inherited.matches,
            settings,
        }
    }
}
