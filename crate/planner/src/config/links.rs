//! The graph of declarations: what refers to what, before any instance exists.

use petgraph::graph::DiGraph;
use planground_lang::{Diagnostic, Reference, Span, Step};

use super::{
    Configuration, NodeId,
    expr::{Expr, Symbol, literal_key, resource_steps},
    model::{Condition, Item, Proposed, ResourceBlock},
    tree::{Site, SiteId},
};
use crate::{EdgeKind, Key, Reason, problems::Problems};

/// Edges point from a dependency to its dependent.
pub(crate) type Links = DiGraph<(SiteId, Item), Link>;

#[derive(Clone)]
pub(crate) struct Link {
    pub reason: Reason,
    /// The instance of a resource that is named by a literal index.
    pub key: Key,
    pub strength: Strength,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    /// A proposed setting: its value is needed while planning, and Terraform knows nothing of it.
    Evaluated,
    /// From an `import` block: it orders no create, but the state records it.
    Remembered,
    Orders,
}

/// The node that a reference in a site waits for.
pub(crate) fn referent(
    sites: &[Site],
    site: &Site,
    symbol: Symbol,
    reference: &Reference,
) -> Option<(NodeId, Key)> {
    match symbol {
        Symbol::Variable(index) => Some((site.node(Item::Variable(index)), Key::None)),
        Symbol::Local(index) => Some((site.node(Item::Local(index)), Key::None)),
        Symbol::Resource(index) => Some((
            site.node(Item::Resource(index)),
            literal_key(reference.steps.get(resource_steps(reference))),
        )),
        Symbol::Call(index) => {
            let child = &sites[site.children[index as usize] as usize];
            Some((
                child.node(
                    named_output(child, reference)
                        .map_or(Item::End, |(index, _)| Item::Output(index)),
                ),
                Key::None,
            ))
        }
        _ => None,
    }
}

/// The output that a reference to a module names, and how many steps that takes.
pub(crate) fn named_output(child: &Site, reference: &Reference) -> Option<(u32, usize)> {
    let (name, steps) = match &reference.steps[1..] {
        [Step::Attribute(name), ..] => (name, 2),
        [Step::Index(_), Step::Attribute(name), ..] => (name, 3),
        _ => return None,
    };
    Some((*child.module.names.outputs.get(name)?, steps))
}

pub(super) fn build(configuration: &Configuration, problems: &mut Problems) -> Links {
    let mut linker = Linker {
        sites: &configuration.sites,
        links: Links::new(),
        node: NodeId::new(0),
        problems,
    };
    for (id, site) in configuration.sites.iter().enumerate() {
        for item in site.module.items() {
            linker.links.add_node((id as SiteId, item));
        }
    }
    for site in &configuration.sites {
        for item in site.module.items() {
            linker.node = site.node(item);
            linker.item(configuration, site, item);
        }
    }
    let root = &configuration.sites[0];
    for import in &root.module.imports {
        match configuration.find_block(&import.target.module, import.target.resource.as_deref()) {
            Some(node) => {
                linker.node = node;
                import.exprs().for_each(|expr| {
                    linker.link(root, expr, EdgeKind::Reference, Strength::Remembered)
                });
            }
            None => linker
                .problems
                .add(missing_import_target(&import.target, import.to_span)),
        }
    }
    linker.links
}

pub(crate) fn missing_import_target(target: &dyn std::fmt::Display, span: Span) -> Diagnostic {
    Diagnostic::error(
        "Configuration for import target does not exist",
        format!("Nothing declares {target}."),
    )
    .at(span)
    .hint("Add its resource block, or correct the address.")
}

struct Linker<'a> {
    sites: &'a [Site],
    links: Links,
    /// The dependent.
    node: NodeId,
    problems: &'a mut Problems,
}

impl Linker<'_> {
    fn join(&mut self, earlier: NodeId, later: NodeId, reason: Reason) {
        self.links.add_edge(
            earlier,
            later,
            Link {
                reason,
                key: Key::None,
                strength: Strength::Orders,
            },
        );
    }

    /// References to the dependent itself are left out.
    fn link(&mut self, site: &Site, expr: &Expr, kind: EdgeKind, strength: Strength) {
        for (symbol, reference) in expr.references() {
            if let Some((node, key)) =
                referent(self.sites, site, symbol, reference).filter(|(node, _)| *node != self.node)
            {
                let reason = Reason {
                    kind,
                    span: Some(reference.span),
                };
                self.links.add_edge(
                    node,
                    self.node,
                    Link {
                        reason,
                        key,
                        strength,
                    },
                );
            }
        }
    }

    /// For an expression that must be evaluated before the dependent has a value.
    fn link_value(&mut self, site: &Site, expr: &Expr, kind: EdgeKind) {
        for (symbol, reference) in expr.references() {
            if referent(self.sites, site, symbol, reference)
                .is_some_and(|(node, _)| node == self.node)
            {
                let detail = format!(
                    "{reference} is part of what is being defined here, so it has no value yet."
                );
                let hint = "Instances of one block cannot read each other. Split it, or move the value to another local.";
                self.problems.add(
                    Diagnostic::error("Self-referential block", detail)
                        .at(reference.span)
                        .hint(hint),
                );
            }
        }
        self.link(site, expr, kind, Strength::Orders);
    }

    fn link_all<'e>(
        &mut self,
        site: &Site,
        exprs: impl IntoIterator<Item = &'e Expr>,
        kind: EdgeKind,
    ) {
        exprs
            .into_iter()
            .for_each(|expr| self.link(site, expr, kind, Strength::Orders));
    }

    fn link_conditions<'e>(
        &mut self,
        site: &Site,
        conditions: impl IntoIterator<Item = &'e Condition>,
    ) {
        let exprs = conditions.into_iter().flat_map(Condition::exprs);
        self.link_all(site, exprs, EdgeKind::Reference);
    }

    fn link_proposed(&mut self, site: &Site, proposed: &Proposed) {
        proposed.arguments().for_each(|argument| {
            self.link(
                site,
                &argument.value,
                EdgeKind::Reference,
                Strength::Evaluated,
            )
        });
    }

    fn item(&mut self, configuration: &Configuration, site: &Site, item: Item) {
        let module = &*site.module;
        let caller = site.parent.map(|(parent, call)| {
            let parent = &self.sites[parent as usize];
            (parent, &parent.module.calls[call as usize])
        });
        if let Some((parent, _)) = caller {
            // The root module has one instance and no dependents, so it needs neither end.
            let (around, inside) = if matches!(item, Item::Start | Item::End) {
                (parent, parent.parent.is_some())
            } else {
                (site, true)
            };
            if inside && item != Item::End {
                self.join(around.node(Item::Start), self.node, Reason::JOIN);
            }
            if inside && item != Item::Start {
                self.join(self.node, around.node(Item::End), Reason::JOIN);
            }
        }
        match (item, caller) {
            (Item::Start, Some((parent, call))) => {
                self.link_all(parent, call.repetition.expr(), EdgeKind::Repetition);
                self.link_all(parent, &call.depends_on, EdgeKind::DependsOn);
                self.link_proposed(parent, &call.proposed);
                self.join(self.node, site.node(Item::End), Reason::JOIN);
            }
            (Item::Start | Item::End, _) => {}
            (Item::Variable(index), _) => {
                if let Some((parent, call)) = caller {
                    let argument = site.inputs[index as usize]
                        .map(|position| &call.arguments[position as usize].value);
                    self.link_all(parent, argument, EdgeKind::Reference);
                }
                self.link_conditions(site, &module.variables[index as usize].validations);
            }
            (Item::Local(index), _) => self.link_value(
                site,
                &module.locals[index as usize].value,
                EdgeKind::Reference,
            ),
            (Item::Output(index), _) => {
                let output = &module.outputs[index as usize];
                self.link_all(site, [&output.value], EdgeKind::Reference);
                self.link_all(site, &output.depends_on, EdgeKind::DependsOn);
                self.link_conditions(site, &output.preconditions);
            }
            (Item::Resource(index), _) => {
                let block = &module.resources[index as usize];
                if let Some(provider) = configuration
                    .provider_of(self.node)
                    .and_then(|provider| provider.block)
                {
                    self.join(
                        provider,
                        self.node,
                        Reason {
                            kind: EdgeKind::Provider,
                            span: Some(block.provider_span),
                        },
                    );
                }
                self.resource(site, block);
            }
            (Item::Provider(index), _) => {
                let block = &module.providers[index as usize];
                block
                    .template
                    .visit(&mut |expr| self.link(site, expr, EdgeKind::Provider, Strength::Orders));
                self.link_proposed(site, &block.proposed);
            }
            (Item::Check(index), _) => {
                self.link_conditions(site, &module.checks[index as usize].assertions)
            }
        }
    }

    fn resource(&mut self, site: &Site, block: &ResourceBlock) {
        if let Some(expr) = block.repetition.expr() {
            self.link_value(site, expr, EdgeKind::Repetition);
        }
        block
            .template
            .visit(&mut |expr| self.link_value(site, expr, EdgeKind::Reference));
        self.link_all(site, &block.depends_on, EdgeKind::DependsOn);
        self.link_all(site, &block.provisioners, EdgeKind::Reference);
        if let Some(lifecycle) = &block.lifecycle {
            for expr in lifecycle.preconditions.iter().flat_map(Condition::exprs) {
                self.link_value(site, expr, EdgeKind::Reference);
            }
            self.link_conditions(site, &lifecycle.postconditions);
            lifecycle
                .triggers
                .iter()
                .for_each(|trigger| self.link_value(site, &trigger.expr, EdgeKind::Trigger));
            self.link_proposed(site, &lifecycle.proposed);
        }
    }
}
