//! What a plan was made from, kept for the work that is done only on demand.

use std::rc::Rc;

use planground_lang::Value;
use rustc_hash::FxHashMap;

use crate::{
    ChangeId, Configuration, Providers, State, Surroundings,
    config::{NodeId, model::Item},
    eval::{FrameId, Layout, RootValue, Uses},
    state::{
        ancestry::{Ancestry, SetId},
        existing::{Dependencies, Existing},
    },
    targeting::Coverage,
};

pub(crate) struct Basis {
    pub configuration: Rc<Configuration>,
    pub state: Rc<State>,
    pub providers: Rc<dyn Providers>,
    pub destroy: bool,
    pub roots: Vec<RootValue>,
    pub surroundings: Surroundings,
    pub coverage: Coverage,
    pub layout: Layout,
    pub existing: Vec<Existing>,
    /// What data sources answered last time.
    pub readings: Vec<Existing>,
    /// One for each change.
    pub details: Vec<Detail>,
    /// The change of each origin.
    pub planning_order: Vec<Option<ChangeId>>,
}

/// What the later stages need of a change, beyond what a plan shows.
#[derive(Default)]
pub(crate) struct Detail {
    pub node: Option<NodeId>,
    /// Set if the configuration declares the instance.
    pub frame: Option<FrameId>,
    /// An index into the existing objects.
    pub existing: Option<u32>,
    /// As planned, with ignored changes undone.
    pub arguments: Option<Value>,
    /// As configured, where `ignore_changes` may have made those differ.
    pub before_ignoring: Option<Box<Value>>,
    pub uses: Uses,
    /// A data source repeats what a real state says.
    pub answer_is_real: bool,
}

/// Stored and configured dependencies together.
pub(crate) struct Remembered {
    pub ancestry: Ancestry,
    /// By node.
    pub configured: Vec<Option<SetId>>,
    /// By existing object.
    pub existing: Vec<Option<SetId>>,
}

impl Remembered {
    pub fn of(basis: &Basis) -> Remembered {
        let mut ancestry = basis.state.ancestry.clone();
        let configuration = &basis.configuration;
        let configured = ancestry.add_configuration(configuration, &FxHashMap::default());
        // While planning, a module still includes the resources that are leaving it.
        let mut leaving: FxHashMap<NodeId, Vec<SetId>> = FxHashMap::default();
        for Existing { object, .. } in basis
            .existing
            .iter()
            .filter(|existing| existing.node.is_none())
        {
            if let Some(site) = configuration
                .find_site(&object.address.module)
                .filter(|site| *site != 0)
            {
                let end = configuration.sites[site as usize].node(Item::End);
                leaving
                    .entry(end)
                    .or_default()
                    .push(ancestry.add(Some(object.address.without_keys()), Vec::new()));
            }
        }
        let refreshed =
            (!leaving.is_empty()).then(|| ancestry.add_configuration(configuration, &leaving));
        let (mut unions, mut without_own) = (FxHashMap::default(), FxHashMap::default());
        let set = |existing: &Existing| {
            let mut stored = existing.object.dependencies;
            // An object may have moved to the address of one of its old dependencies.
            if let Some(set) = stored.filter(|_| {
                existing
                    .moved_from
                    .as_ref()
                    .is_some_and(|old| old.without_keys() != existing.object.address.without_keys())
            }) {
                let own = existing.object.address.without_keys();
                stored = *without_own
                    .entry((set, own.clone()))
                    .or_insert_with(|| ancestry.without(set, &own));
            }
            let configured = existing
                .node
                .and_then(|node| refreshed.as_ref().unwrap_or(&configured)[node.index()]);
            match existing.dependencies {
                Dependencies::Stored => stored,
                Dependencies::Configured => configured,
                Dependencies::Both => {
                    let both = || ancestry.union(stored.into_iter().chain(configured).collect());
                    *unions.entry((stored, configured)).or_insert_with(both)
                }
            }
        };
        let existing = basis.existing.iter().map(set).collect();
        Remembered {
            ancestry,
            configured,
            existing,
        }
    }

    /// The dependencies that order a change against destroys.
    pub fn of_change(&self, detail: &Detail) -> Option<SetId> {
        match detail.existing {
            Some(existing) => self.existing[existing as usize],
            None => self.configured[detail.node?.index()],
        }
    }
}
