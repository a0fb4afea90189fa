//! Which `simulate` settings are in force for a selector, and where each comes from.

use planground_scenario::file::{SIMULATE, SettingSpec};
use planground_scenario::{self as scenario, Given};
use rustc_hash::FxHashSet;

use super::controls::origin;
use super::shown::Shown;
use crate::wire::{BlockName, Origin, SettingsBlock};

/// A generated scenario may have a block for each resource. Those that are not listed can still be
/// asked for.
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

impl Shown {
    /// The scenario's own blocks, then one for each type that has something to do and no block.
    pub(super) fn shared_cloud(&self) -> Vec<SettingsBlock> {
        let mut busy = vec![false; self.drawing.picture.boxes.len()];
        for cell in self
            .drawn
            .iter()
            .flat_map(|lane| lane.operations.cell.iter())
        {
            busy[self.drawing.picture.cells.r#box[*cell as usize] as usize] = true;
        }
        let boxes = self
            .drawing
            .picture
            .boxes
            .iter()
            .zip(busy)
            .filter(|(_, is_busy)| *is_busy);
        let mut types: Vec<String> = boxes.map(|(drawn, _)| drawn.type_selector()).collect();
        types.sort();
        let mut seen = FxHashSet::default();
        let labels = self
            .scenario
            .simulate
            .iter()
            .map(|block| block.label.to_string())
            .chain(types);
        self.clouds(None, &mut labels.filter(|label| seen.insert(label.clone())))
    }

    pub(super) fn clouds(
        &self,
        variant: Option<&str>,
        labels: &mut dyn Iterator<Item = String>,
    ) -> Vec<SettingsBlock> {
        labels
            .take(MOST_LISTED)
            .map(|label| self.cloud(variant, &label))
            .collect()
    }

    pub fn cloud(&self, variant: Option<&str>, label: &str) -> SettingsBlock {
        let inherited = self.in_force().inherited(variant, label);
        let mut settings = Vec::new();
        let mut list = |name: String,
                        spec: &SettingSpec,
                        given: Option<&scenario::Setting>,
                        implied: Option<Given>| {
            if spec.name != "assumed" && (given.is_some() || !RARE.contains(&spec.name)) {
                settings.push(self.setting(name, spec, given, implied));
            }
        };
        let default_time = SIMULATE
            .setting("latency")
            .and_then(SettingSpec::default_value);
        for spec in SIMULATE.settings {
            let implied = if spec.kind == scenario::file::Kind::Latency {
                default_time.clone()
            } else {
                spec.default_value()
            };
            list(
                spec.name.to_owned(),
                spec,
                inherited.setting(spec.name).map(|applied| applied.setting),
                implied,
            );
        }
        for kind in SIMULATE.blocks {
            let nested = inherited.nested(kind.name);
            for spec in kind.settings {
                let implied = nested.and_then(|nested| match spec.name {
                    "burst" => Some(Given::Count(nested.number("per_second")?.ceil() as u64)),
                    _ => spec.default_value(),
                });
                list(
                    format!("{}.{}", kind.name, spec.name),
                    spec,
                    nested.and_then(|it| it.get(spec.name)),
                    implied,
                );
            }
        }
        let profile = inherited
            .rules
            .blocks
            .iter()
            .any(|block| matches!(block.origin, scenario::Origin::Profile(_)));
        let outer = variant.map(|name| BlockName::new("variant", Some(name)));
        SettingsBlock {
            label: label.to_owned(),
            path: outer
                .into_iter()
                .chain([BlockName::new("simulate", Some(label))])
                .collect(),
            origin: match &inherited.written {
                Some(block) => origin(block.origin, false),
                None if profile => Origin::Profile,
                None => Origin::Default,
            },
            place: inherited
                .written
                .as_ref()
                .and_then(|block| block.header)
                .map(|header| self.places.of(header)),
            matches: inherited.matches,
            settings,
        }
    }
}
