//! A root module with all the modules that it calls, parsed and with references resolved.

pub(crate) mod backend;
mod decode;
pub(crate) mod expr;
pub(crate) mod folder;
mod installed;
pub(crate) mod json;
pub(crate) mod links;
pub(crate) mod model;
mod overrides;
pub(crate) mod providers;
pub(crate) mod tree;

use std::rc::Rc;

use petgraph::{Direction::Incoming, visit::EdgeRef};
use planground_lang::{Diagnostic, Expression, Sources, Span, Type};

use crate::{
    Address, CycleStep, Dialect, EdgeKind, Key, ModulePath, ProviderAddress, Refusal, ResourceName,
    cycle, problems::Problems,
};
use links::{Link, Links, Strength};
use model::{Call, Item, ResourceBlock};
use providers::Configured;
use tree::{Site, SiteId};

/// One item of one site, in the graph of declarations.
pub(crate) type NodeId = petgraph::graph::NodeIndex;

/// A root module with all the modules that it calls, parsed and with references resolved.
pub struct Configuration {
    pub(crate) sources: Rc<Sources>,
    pub(crate) dialect: Dialect,
    pub(crate) sites: Vec<Site>,
    pub(crate) links: Links,
    /// Every node, after those that it depends on.
    pub(crate) order: Vec<NodeId>,
    /// By node, for resources.
    providers: Vec<Option<Configured>>,

    pub(crate) warnings: Vec<Diagnostic>,
}

/// A root module's variable.
pub struct RootVariable {
    pub name: Rc<str>,
    pub span: Span,
    pub description: Option<Rc<str>>,
    /// `Type::Dynamic` where the variable declares no type.
    pub declared_type: Type,
    pub default: Option<Expression>,
    pub sensitive: bool,
    pub ephemeral: bool,
    /// Whether a value from `-var` or `TF_VAR_` is read as an expression, and not as plain text.
    pub takes_expression: bool,
}

impl Configuration {
    /// Reads and links the module in `folder`. The problems that come with it may hold errors, but
    /// none that keeps it from being evaluated.
    pub(crate) fn read(
        sources: &Rc<Sources>,
        folder: &str,
        dialect: Dialect,
    ) -> Result<(Configuration, Problems), Refusal> {
        let mut problems = Problems::default();
        let sites = tree::load(
            sources,
            &sources.real_folder(folder),
            dialect,
            &mut problems,
        );
        let is_whole =
            |site: &Site| !site.module.is_broken && site.children.len() == site.module.calls.len();
        if sites.is_empty() || !sites.iter().all(is_whole) {
            return Err(problems.refuse());
        }
        let mut configuration = Configuration {
            sources: sources.clone(),
            dialect,
            providers: providers::resolve_all(&sites, &mut problems),
            sites,
            links: Links::new(),
            order: Vec::new(),

            warnings: Vec::new(),
        };
        configuration.links = links::build(&configuration, &mut problems);
        configuration.check_removals(&mut problems);
        configuration.order = match cycle::sorted(&configuration.links) {
            Some(order) => order,
            None => {
                return Err(
                    problems.refuse_cycle(configuration.cycle(), "Remove one of these references.")
                );
            }
        };
        Ok((configuration, problems))
    }

    /// The root module's folder, with symbolic links followed.
    pub fn folder(&self) -> &str {
        &self.sites[0].folder
    }

    pub fn variables(&self) -> Vec<RootVariable> {
        let describe = |variable: &model::Variable| RootVariable {
            name: variable.name.clone(),
            span: variable.header,
            description: variable.description.clone(),
            declared_type: variable
                .constraint
                .as_ref()
                .map_or(Type::Dynamic, |constraint| constraint.ty().clone()),
            default: variable
                .default
                .as_ref()
                .map(|(written, _)| written.clone()),
            sensitive: variable.sensitive,
            ephemeral: variable.ephemeral,
            takes_expression: variable.takes_expression(),
        };
        self.sites[0]
            .module
            .variables
            .iter()
            .map(describe)
            .collect()
    }

    /// Where a proposed `parallelism` or `rolling` is written, which Terraform would refuse.
    pub fn first_proposal(&self) -> Option<Span> {
        let mut written = self.sites.iter().flat_map(|Site { module, .. }| {
            (module
                .resources
                .iter()
                .filter_map(|block| Some(&block.lifecycle.as_ref()?.proposed)))
            .chain(module.calls.iter().map(|call| &call.proposed))
            .chain(module.providers.iter().map(|block| &block.proposed))
        });
        written.find_map(|proposed| {
            let parallelism = proposed
                .parallelism
                .as_ref()
                .map(|argument| argument.name_span);
            parallelism.or(proposed.rolling.as_ref().map(|(_, span)| *span))
        })
    }

    /// Whether any block has OpenTofu's `enabled`, which Terraform would refuse.
    pub fn uses_enabled(&self) -> bool {
        let is_enabled =
            |repetition: &model::Repetition| matches!(repetition, model::Repetition::Enabled(_));
        self.sites.iter().any(|Site { module, .. }| {
            module
                .resources
                .iter()
                .any(|block| is_enabled(&block.repetition))
                || module.calls.iter().any(|call| is_enabled(&call.repetition))
        })
    }

    pub(crate) fn site_of(&self, node: NodeId) -> &Site {
        &self.sites[self.links[node].0 as usize]
    }

    pub(crate) fn block(&self, node: NodeId) -> Option<&ResourceBlock> {
        match self.links[node].1 {
            Item::Resource(index) => Some(&self.site_of(node).module.resources[index as usize]),
            _ => None,
        }
    }

    /// A resource's address, with no keys.
    pub(crate) fn address_of(&self, node: NodeId) -> Option<Address> {
        let resource = self.block(node)?.name.clone();
        Some(Address {
            module: self.site_of(node).path.clone(),
            resource,
            key: Key::None,
        })
    }

    pub(crate) fn call_of(&self, site: &Site) -> Option<&Call> {
        site.parent
            .map(|(parent, call)| &self.sites[parent as usize].module.calls[call as usize])
    }

    pub(crate) fn provider_of(&self, node: NodeId) -> Option<&Configured> {
        self.providers[node.index()].as_ref()
    }

    pub(crate) fn stored_provider(&self, address: &ProviderAddress) -> Option<Configured> {
        providers::stored(
            self.find_site(&address.module)
                .map(|site| &self.sites[site as usize]),
            address,
        )
    }

    /// What a node depends on, at least so strongly.
    pub(crate) fn dependencies(
        &self,
        node: NodeId,
        least: Strength,
    ) -> impl Iterator<Item = (NodeId, &Link)> {
        let edges = self
            .links
            .edges_directed(node, Incoming)
            .filter(move |edge| edge.weight().strength >= least);
        edges.map(|edge| (edge.source(), edge.weight()))
    }

    /// The site of a module, whatever its keys.
    pub(crate) fn find_site(&self, module: &ModulePath) -> Option<SiteId> {
        module.steps().iter().try_fold(0, |id: SiteId, step| {
            let site = &self.sites[id as usize];
            Some(site.children[*site.module.names.calls.get(&step.name)? as usize])
        })
    }

    /// The node of a resource, or without one, the start of the module.
    pub(crate) fn find_block(
        &self,
        module: &ModulePath,
        resource: Option<&ResourceName>,
    ) -> Option<NodeId> {
        let site = &self.sites[self.find_site(module)? as usize];
        Some(site.node(match resource {
            Some(name) => Item::Resource(*site.module.names.resources.get(name)?),
            None => Item::Start,
        }))
    }

    pub(crate) fn name_of(&self, node: NodeId) -> String {
        let site = self.site_of(node);
        let module = &site.module;
        site.path.qualify(match self.links[node].1 {
            Item::Start => return format!("the call of {}", site.path),
            Item::End => return format!("all of {}", site.path),
            Item::Variable(index) => format!("var.{}", module.variables[index as usize].name),
            Item::Local(index) => format!("local.{}", module.locals[index as usize].name),
            Item::Output(index) => format!("output.{}", module.outputs[index as usize].name),
            Item::Resource(index) => module.resources[index as usize].name.to_string(),
            Item::Provider(index) => {
                format!("provider.{}", module.providers[index as usize].name.name)
            }
            Item::Check(index) => format!("check.{}", module.checks[index as usize].name),
        })
    }

    fn cycle(&self) -> Vec<CycleStep> {
        let step = |edge| {
            let (edge, links) = (
                &self.links.raw_edges()[petgraph::graph::EdgeIndex::index(edge)],
                &self.links,
            );
            let (reason, earlier) = (edge.weight.reason, self.name_of(edge.source()));
            let explanation = match (reason.kind, links[edge.target()].1) {
                (EdgeKind::Join, Item::End) => format!("includes {earlier}"),
                (kind, _) => kind.explain(&earlier),
            };
            CycleStep {
                name: self.name_of(edge.target()),
                reason,
                explanation,
            }
        };
        cycle::find(&self.links, |node| self.block(node).is_some())
            .into_iter()
            .map(step)
            .collect()
    }

    /// By node: the resource whose `create_before_destroy` holds for it, which may be itself.
    pub(crate) fn spread_create_before_destroy(
        &self,
        includes: &dyn Fn(NodeId) -> bool,
    ) -> Vec<Option<NodeId>> {
        let mut origins = vec![None; self.links.node_count()];
        for &node in self.order.iter().rev().filter(|node| includes(**node)) {
            if self
                .block(node)
                .and_then(|block| block.lifecycle.as_ref())
                .is_some_and(|set| set.create_before_destroy)
            {
                origins[node.index()] = Some(node);
            }
            if let Some(origin) = origins[node.index()] {
                for (dependency, _) in self.dependencies(node, Strength::Remembered) {
                    origins[dependency.index()].get_or_insert(origin);
                }
            }
        }
        origins
    }

    fn check_removals(&self, problems: &mut Problems) {
        for site in &self.sites {
            for removal in &site.module.removals {
                let from = removal.from.within(&site.path);
                let Some(node) = self.find_block(&from.module, from.resource.as_deref()) else {
                    continue;
                };
                let header = self
                    .block(node)
                    .map(|block| block.header)
                    .or(self.call_of(self.site_of(node)).map(|call| call.header));
                let error = Diagnostic::error(
                    "Removed object still exists",
                    format!("A removed block names {from}."),
                );
                let error = error
                    .at(header.unwrap_or(removal.header))
                    .related(removal.header, "It is removed here.");
                problems.add(error.hint("Delete one of the two blocks."));
            }
        }
    }
}
