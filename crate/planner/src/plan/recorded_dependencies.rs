//! The dependencies that Terraform records for each object. They order destroys, and they go into
//! the next state. Depending on what happens to an object, they come from the old state, the
//! configuration or both.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{Basis, ChangeDetail};
use crate::{
    config::{DeclarationId, PerDeclaration},
    state::{
        dependency_sets::{DependencySetId, DependencySets},
        prior::{DependencySource, PriorObject, PriorObjectId},
    },
};

pub(crate) struct RecordedDependencies {
    /// The state's sets, followed by those of the configuration.
    pub sets: DependencySets,
    /// What a new object of each block depends on.
    pub configured: PerDeclaration<Option<DependencySetId>>,
    /// What each object that exists already depends on, after the refresh.
    pub prior: IndexVec<PriorObjectId, Option<DependencySetId>>,
}

impl RecordedDependencies {
    pub fn of(basis: &Basis) -> RecordedDependencies {
        let configuration = &basis.configuration;
        let mut sets = basis.state.dependency_sets.clone();
        let configured = sets.add_configuration(configuration, &FxHashMap::default());

        // During the refresh, a module still includes the resources that have been removed from it.
        let removed = removed_from_modules(basis, &mut sets);
        let with_removed =
            (!removed.is_empty()).then(|| sets.add_configuration(configuration, &removed));
        let refreshed = with_removed.as_ref().unwrap_or(&configured);

        // The instances of a block mostly share their sets, so each combination is worked out once.
        let mut unions = FxHashMap::default();
        let mut without_own_block = FxHashMap::default();
        let mut prior = IndexVec::with_capacity(basis.prior_objects.len());
        for existing in &basis.prior_objects {
            // An object may have moved to the address of one of its old dependencies.
            let mut stored = existing.object.dependencies;
            if let Some(set) = stored
                && has_moved_to_other_block(existing)
            {
                let own_block = existing.object.address.without_keys();
                stored = *without_own_block
                    .entry((set, own_block))
                    .or_insert_with_key(|(_, own_block)| sets.without(set, own_block));
            }

            let declared = existing
                .declaration
                .and_then(|declaration| refreshed[declaration]);
            prior.push(match existing.dependencies {
                DependencySource::State => stored,
                DependencySource::Configuration => declared,
                DependencySource::Both => *unions
                    .entry((stored, declared))
                    .or_insert_with(|| sets.union(stored.into_iter().chain(declared).collect())),
            });
        }

        RecordedDependencies {
            sets,
            configured,
            prior,
        }
    }

    /// The dependencies that order a change against destroys.
    pub fn of_change(&self, detail: &ChangeDetail) -> Option<DependencySetId> {
        match detail.prior {
            Some(prior) => self.prior[prior],
            None => self.configured[detail.declaration?],
        }
    }
}

/// For the end of each module, the resources whose blocks are gone from it.
fn removed_from_modules(
    basis: &Basis,
    sets: &mut DependencySets,
) -> FxHashMap<DeclarationId, Vec<DependencySetId>> {
    let mut removed: FxHashMap<DeclarationId, Vec<DependencySetId>> = FxHashMap::default();
    for prior in &basis.prior_objects {
        let address = &prior.object.address;
        if prior.declaration.is_none()
            && let Some(end) = basis.configuration.find_module_end(&address.module)
        {
            removed
                .entry(end)
                .or_default()
                .push(sets.add_single(address.without_keys()));
        }
    }
    removed
}

fn has_moved_to_other_block(prior: &PriorObject) -> bool {
    prior
        .moved_from
        .as_ref()
        .is_some_and(|old| old.without_keys() != prior.object.address.without_keys())
}
