//! Finds what is known of the type of each resource in a folder.

use std::rc::Rc;

use planground_lang::{Block, Diagnostic, Sources};
use planground_provider::{Catalog, Release, ResourceType};
use rustc_hash::FxHashMap;

use super::schema_check::{Expected, SchemaWarnings};
use crate::{
    Mode, ResourceName, address::without_host, config::contents::ModuleContents, problems::Problems,
};

#[derive(Clone)]
pub(super) struct KnownType {
    pub resource_type: Rc<dyn ResourceType>,
    /// Whether the schema has every name that the real provider has.
    is_complete: bool,
}

impl KnownType {
    /// What to check names against, unless the type is built in or its schema may lack some.
    pub fn expected<'a>(&'a self, name: &'a ResourceName) -> Option<Expected<'a>> {
        Some(Expected {
            release: self.resource_type.release().filter(|_| self.is_complete)?,
            schema: self.resource_type.schema(),
            subject: &name.kind,
            header: None,
        })
    }
}

pub(super) struct TypeFinder<'a> {
    catalog: &'a Catalog,
    requirements: &'a ModuleContents,
    warnings: &'a SchemaWarnings,
    sources: &'a Sources,
    /// The full source for each local name of a provider.
    sources_by_name: FxHashMap<String, Rc<str>>,
    /// The providers whose data has been used.
    pub releases: Vec<Rc<Release>>,
}

impl<'a> TypeFinder<'a> {
    pub fn new(
        catalog: &'a Catalog,
        requirements: &'a ModuleContents,
        warnings: &'a SchemaWarnings,
        sources: &'a Sources,
    ) -> Self {
        TypeFinder {
            catalog,
            requirements,
            warnings,
            sources,
            sources_by_name: FxHashMap::default(),
            releases: Vec::new(),
        }
    }

    pub fn find(
        &mut self,
        name: &ResourceName,
        block: &Block,
        problems: &mut Problems,
    ) -> Option<KnownType> {
        if let Some(resource_type) = name.built_in_type() {
            return Some(KnownType {
                resource_type,
                is_complete: true,
            });
        }

        let source = self.source_of(name, block);
        let source = without_host(&source);
        let Some(provider) = self.catalog.provider(source) else {
            if self.catalog.lacks_file_of(source) {
                let detail = format!("The data of the provider {source} has not been loaded.");
                let error = Diagnostic::error("Provider data not loaded", detail)
                    .at(block.header)
                    .hint("Write the type without escapes, starting with its provider's name.");
                problems.add(error);
            }
            return None;
        };

        let release = provider.release();
        if !self.releases.iter().any(|known| Rc::ptr_eq(known, release)) {
            self.releases.push(release.clone());
        }

        let is_complete = !Catalog::has_more_than_listed(source);
        let found = provider.resource_type(name.mode, &name.kind);
        if found.is_none() && is_complete {
            self.warnings
                .unknown_type(&*provider, name, block.labels[0].span);
        }

        // An ephemeral resource is never planned, so it needs no more than its name checked.
        Some(KnownType {
            resource_type: found.filter(|_| name.mode != Mode::Ephemeral)?,
            is_complete,
        })
    }

    fn source_of(&mut self, name: &ResourceName, block: &Block) -> Rc<str> {
        let chosen = block.body.attribute("provider");
        let written = chosen.map(|attribute| self.sources.snippet(attribute.value.span()));
        let local_name = match &written {
            Some(text) => text
                .trim_matches('"')
                .split(['.', '['])
                .next()
                .unwrap_or_default(),
            None => name.implied_provider(),
        };

        if let Some(source) = self.sources_by_name.get(local_name) {
            return source.clone();
        }
        let source = self.requirements.provider_source(local_name);
        self.sources_by_name
            .insert(local_name.to_owned(), source.clone());
        source
    }
}
