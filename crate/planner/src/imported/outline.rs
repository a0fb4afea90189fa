//! What a configuration declares and what refers to what, with no value and no expression.

use std::rc::Rc;

use planground_lang::Step;

use crate::{
    Configuration, Key, ModulePath, ResourceName,
    config::{
        expr::{Expr, Symbol, literal_key, resource_steps},
        links::named_output,
        model::{self, Condition, ProviderName, Repetition, Template},
        tree::Site,
    },
};

/// One module for each call. The root is the first, and a module comes after its caller.
pub type Outline = Vec<Module>;

#[derive(Clone, Default)]
pub struct Module {
    /// With no keys.
    pub path: ModulePath,
    /// The local name and the source of each provider, sorted.
    pub providers: Vec<(Rc<str>, Rc<str>)>,
    pub blocks: Vec<Block>,
}

/// A provider's local name, and an alias.
pub type Provider = (Rc<str>, Option<Rc<str>>);

#[derive(Clone)]
pub enum Declaration {
    Variable(Rc<str>),
    /// It and an output have the one argument `value`.
    Local(Rc<str>),
    Output(Rc<str>),
    Resource {
        name: ResourceName,
        provider: Provider,
        create_before_destroy: bool,
        in_check: bool,
    },
    /// Each of `providers` is the called module's name for a configuration, and the caller's.
    Call {
        name: Rc<str>,
        module: usize,
        providers: Vec<(Provider, Provider)>,
    },
    Provider(Provider),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    Variable(Rc<str>),
    Local(Rc<str>),
    Resource(ResourceName, Key),
    /// A module, or one output of it.
    Call(Rc<str>, Key, Option<Rc<str>>),
    /// `count.index` or `each.key`.
    OwnKey,
    EachValue,
}

#[derive(Clone)]
pub struct Block {
    pub declaration: Declaration,
    /// `count`, `for_each` or `enabled`.
    pub repetition: Option<(&'static str, Vec<Reference>)>,
    /// Nested blocks count as one argument of their name.
    pub arguments: Vec<(Rc<str>, Vec<Reference>)>,
    pub depends_on: Vec<Reference>,
    pub triggers: Vec<Reference>,
    pub conditions: Vec<Reference>,
    pub provisioners: Vec<Reference>,
}

impl Block {
    pub fn new(declaration: Declaration) -> Block {
        let none = Vec::new;
        Block {
            declaration,
            repetition: None,
            arguments: Vec::new(),
            depends_on: none(),
            triggers: none(),
            conditions: none(),
            provisioners: none(),
        }
    }

    pub fn references_mut(&mut self) -> impl Iterator<Item = &mut Vec<Reference>> {
        (self.repetition.iter_mut().map(|(_, references)| references))
            .chain(self.arguments.iter_mut().map(|(_, references)| references))
            .chain([
                &mut self.depends_on,
                &mut self.triggers,
                &mut self.conditions,
                &mut self.provisioners,
            ])
    }
}

impl Configuration {
    /// Written out again, the outline orders operations as this configuration does.
    pub fn outline(&self) -> Outline {
        self.sites
            .iter()
            .map(|site| {
                Outliner {
                    sites: &self.sites,
                    site,
                }
                .module()
            })
            .collect()
    }
}

/// The expressions of each argument, and of all nested blocks of each name.
pub(super) fn arguments_of(template: &Template) -> Vec<(&Rc<str>, Vec<&Expr>)> {
    let mut all: Vec<_> = template
        .arguments
        .iter()
        .map(|argument| (&argument.name, vec![&argument.value]))
        .collect();
    let mut positions = rustc_hash::FxHashMap::default();
    for nested in &template.blocks {
        let position = *positions.entry(&nested.name).or_insert_with(|| {
            all.push((&nested.name, Vec::new()));
            all.len() - 1
        });
        let exprs = &mut all[position].1;
        exprs.extend(&nested.for_each);
        nested.template.visit(&mut |expr| exprs.push(expr));
    }
    all
}

fn provider(name: &ProviderName) -> Provider {
    (name.name.clone(), name.alias.clone())
}

struct Outliner<'a> {
    sites: &'a [Site],
    site: &'a Site,
}

impl Outliner<'_> {
    fn module(&self) -> Module {
        let module = &self.site.module;
        let value = |expr| vec![("value".into(), self.references([expr]))];
        let configured = module.providers.iter().map(|block| Block {
            arguments: self.arguments(&block.template),
            ..Block::new(Declaration::Provider(provider(&block.name)))
        });
        let variables = module.variables.iter().map(|variable| Block {
            conditions: self.conditions(&variable.validations),
            ..Block::new(Declaration::Variable(variable.name.clone()))
        });
        let locals = (module.locals.iter()).map(|local| Block {
            arguments: value(&local.value),
            ..Block::new(Declaration::Local(local.name.clone()))
        });
        let outputs = module.outputs.iter().map(|output| Block {
            arguments: value(&output.value),
            depends_on: self.references(&output.depends_on),
            conditions: self.conditions(&output.preconditions),
            ..Block::new(Declaration::Output(output.name.clone()))
        });
        let calls = module
            .calls
            .iter()
            .zip(&self.site.children)
            .map(|(call, child)| self.call(call, *child as usize));
        let resources = module.resources.iter().map(|block| self.resource(block));
        let blocks = configured
            .chain(variables)
            .chain(locals)
            .chain(calls)
            .chain(resources)
            .chain(outputs)
            .collect();
        let mut providers: Vec<_> = module.provider_sources.clone().into_iter().collect();
        providers.sort();
        Module {
            path: self.site.path.clone(),
            providers,
            blocks,
        }
    }

    fn call(&self, call: &model::Call, module: usize) -> Block {
        let providers = call
            .providers
            .iter()
            .map(|(inside, outside, _)| (provider(inside), provider(outside)))
            .collect();
        let argument = |argument: &model::Argument| {
            (argument.name.clone(), self.references([&argument.value]))
        };
        Block {
            repetition: self.repetition(&call.repetition),
            arguments: call.arguments.iter().map(argument).collect(),
            depends_on: self.references(&call.depends_on),
            ..Block::new(Declaration::Call {
                name: call.name.clone(),
                module,
                providers,
            })
        }
    }

    fn resource(&self, block: &model::ResourceBlock) -> Block {
        let triggers = block
            .lifecycle
            .iter()
            .flat_map(|lifecycle| &lifecycle.triggers);
        Block {
            declaration: Declaration::Resource {
                name: ResourceName::clone(&block.name),
                provider: provider(&block.provider),
                create_before_destroy: block
                    .lifecycle
                    .as_ref()
                    .is_some_and(|it| it.create_before_destroy),
                in_check: block.in_check,
            },
            repetition: self.repetition(&block.repetition),
            arguments: self.arguments(&block.template),
            depends_on: self.references(&block.depends_on),
            triggers: self.references(triggers.map(|trigger| &trigger.expr)),
            conditions: self.conditions(block.conditions()),
            provisioners: self.references(&block.provisioners),
        }
    }

    fn repetition(&self, repetition: &Repetition) -> Option<(&'static str, Vec<Reference>)> {
        let name = match repetition {
            Repetition::Single => return None,
            Repetition::Count(_) => "count",
            Repetition::ForEach(_) => "for_each",
            Repetition::Enabled(_) => "enabled",
        };
        Some((name, self.references(repetition.expr())))
    }

    fn arguments(&self, template: &Template) -> Vec<(Rc<str>, Vec<Reference>)> {
        arguments_of(template)
            .into_iter()
            .map(|(name, exprs)| (name.clone(), self.references(exprs)))
            .collect()
    }

    fn conditions<'c>(
        &self,
        conditions: impl IntoIterator<Item = &'c Condition>,
    ) -> Vec<Reference> {
        self.references(conditions.into_iter().flat_map(Condition::exprs))
    }

    fn references<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Reference> {
        let module = &self.site.module;
        let found = exprs
            .into_iter()
            .flat_map(Expr::references)
            .filter_map(|(symbol, written)| {
                let key_at = |position| literal_key(written.steps.get(position));
                Some(match symbol {
                    Symbol::Variable(index) => {
                        Reference::Variable(module.variables[index as usize].name.clone())
                    }
                    Symbol::Local(index) => {
                        Reference::Local(module.locals[index as usize].name.clone())
                    }
                    Symbol::Resource(index) => {
                        let name = ResourceName::clone(&module.resources[index as usize].name);
                        Reference::Resource(name, key_at(resource_steps(written)))
                    }
                    Symbol::Call(index) => {
                        let child = &self.sites[self.site.children[index as usize] as usize];
                        let output = named_output(child, written)
                            .map(|(at, _)| child.module.outputs[at as usize].name.clone());
                        let call = &module.calls[index as usize];
                        let is_key = call.repetition.has_keys()
                            && matches!(written.steps.get(1), Some(Step::Index(_)));
                        Reference::Call(
                            call.name.clone(),
                            if is_key { key_at(1) } else { Key::None },
                            output,
                        )
                    }
                    Symbol::CountIndex | Symbol::EachKey => Reference::OwnKey,
                    Symbol::EachValue => Reference::EachValue,
                    _ => return None,
                })
            });
        found.collect()
    }
}
