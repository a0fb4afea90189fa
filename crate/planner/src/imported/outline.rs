//! The outline of a configuration: what it declares and what refers to what, without any values or
//! expressions. An import writes the outline in place of the real configuration.

use std::rc::Rc;

use planground_lang::Reference as WrittenReference;

use crate::{
    Configuration, Key, ModulePath, ResourceName,
    config::{
        contents::{
            Argument, Call, Condition, ProviderBody, ProviderName, Repetition, ResourceBlock,
        },
        expr::{Expr, Symbol, literal_key, resource_key},
        links::named_output,
        tree::{self, ModuleId, Modules},
    },
};

/// One module for each call. The root is the first, and a module comes after its caller.
pub type Outline = Vec<Module>;

#[derive(Clone, Default)]
pub struct Module {
    /// The module's address, without keys.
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
    /// A local value and an output each have the one argument `value`.
    Local(Rc<str>),
    Output(Rc<str>),
    Resource {
        name: ResourceName,
        provider: Provider,
        create_before_destroy: bool,
        in_check: bool,
    },
    /// `module` is a position in the outline. Each of `providers` pairs the called module's name
    /// for a configuration with the caller's.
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
        Block {
            declaration,
            repetition: None,
            arguments: Vec::new(),
            depends_on: Vec::new(),
            triggers: Vec::new(),
            conditions: Vec::new(),
            provisioners: Vec::new(),
        }
    }

    pub fn references_mut(&mut self) -> impl Iterator<Item = &mut Vec<Reference>> {
        let repetition = self.repetition.iter_mut().map(|(_, references)| references);
        let arguments = self.arguments.iter_mut().map(|(_, references)| references);
        repetition.chain(arguments).chain([
            &mut self.depends_on,
            &mut self.triggers,
            &mut self.conditions,
            &mut self.provisioners,
        ])
    }
}

impl Configuration {
    /// If the outline is written out as a configuration, it orders operations just as this one
    /// does.
    pub fn outline(&self) -> Outline {
        let modules = &self.modules;
        modules
            .iter()
            .map(|module| Outliner { modules, module }.module())
            .collect()
    }
}

fn provider(name: &ProviderName) -> Provider {
    (name.name.clone(), name.alias.clone())
}

struct Outliner<'a> {
    modules: &'a Modules,
    module: &'a tree::Module,
}

impl Outliner<'_> {
    fn module(&self) -> Module {
        let contents = &self.module.contents;
        let value_argument = |expr| vec![("value".into(), self.references([expr]))];

        let mut blocks = Vec::new();
        blocks.extend(contents.providers.iter().map(|block| Block {
            arguments: self.arguments(&block.body),
            ..Block::new(Declaration::Provider(provider(&block.name)))
        }));
        blocks.extend(contents.variables.iter().map(|variable| Block {
            conditions: self.conditions(&variable.validations),
            ..Block::new(Declaration::Variable(variable.name.clone()))
        }));
        blocks.extend(contents.locals.iter().map(|local| Block {
            arguments: value_argument(&local.value),
            ..Block::new(Declaration::Local(local.name.clone()))
        }));
        for (id, call) in contents.calls.iter_enumerated() {
            blocks.push(self.call(call, self.module.children[id]));
        }
        blocks.extend(contents.resources.iter().map(|block| self.resource(block)));
        blocks.extend(contents.outputs.iter().map(|output| Block {
            arguments: value_argument(&output.value),
            depends_on: self.references(&output.depends_on),
            conditions: self.conditions(&output.preconditions),
            ..Block::new(Declaration::Output(output.name.clone()))
        }));

        let mut providers = Vec::from_iter(contents.provider_sources.clone());
        providers.sort();
        Module {
            path: self.module.path.clone(),
            providers,
            blocks,
        }
    }

    fn call(&self, call: &Call, child: ModuleId) -> Block {
        let providers = call
            .providers
            .iter()
            .map(|passed| (provider(&passed.in_module), provider(&passed.in_caller)))
            .collect();
        let argument =
            |argument: &Argument| (argument.name.clone(), self.references([&argument.value]));

        Block {
            repetition: self.repetition(&call.repetition),
            arguments: call.arguments.iter().map(argument).collect(),
            depends_on: self.references(&call.depends_on),
            ..Block::new(Declaration::Call {
                name: call.name.clone(),
                module: child.index(),
                providers,
            })
        }
    }

    fn resource(&self, block: &ResourceBlock) -> Block {
        Block {
            declaration: Declaration::Resource {
                name: ResourceName::clone(&block.name),
                provider: provider(&block.provider),
                create_before_destroy: block.sets_create_before_destroy(),
                in_check: block.in_check,
            },
            repetition: self.repetition(&block.repetition),
            arguments: self.arguments(&block.body),
            depends_on: self.references(&block.depends_on),
            triggers: self.references(block.triggers().iter().map(|trigger| &trigger.expr)),
            conditions: self.conditions(block.conditions()),
            provisioners: self.references(&block.provisioner_exprs),
        }
    }

    fn repetition(&self, repetition: &Repetition) -> Option<(&'static str, Vec<Reference>)> {
        let (name, expr) = repetition.argument()?;
        Some((name, self.references([expr])))
    }

    fn arguments(&self, body: &ProviderBody) -> Vec<(Rc<str>, Vec<Reference>)> {
        body.exprs_by_name()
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
        exprs
            .into_iter()
            .flat_map(Expr::references)
            .filter_map(|(symbol, written)| self.reference(symbol, written))
            .collect()
    }

    /// Gives `None` for a reference that cannot affect the order, such as `path.module`.
    fn reference(&self, symbol: Symbol, written: &WrittenReference) -> Option<Reference> {
        let contents = &self.module.contents;
        Some(match symbol {
            Symbol::Variable(id) => Reference::Variable(contents.variables[id].name.clone()),
            Symbol::Local(id) => Reference::Local(contents.locals[id].name.clone()),
            Symbol::Resource(id) => Reference::Resource(
                ResourceName::clone(&contents.resources[id].name),
                resource_key(written),
            ),
            Symbol::Call(id) => {
                let call = &contents.calls[id];
                let child = &self.modules[self.module.children[id]];
                let key = if call.repetition.has_keys() {
                    literal_key(written.steps.get(1))
                } else {
                    Key::None
                };
                let output = named_output(child, written)
                    .map(|named| child.contents.outputs[named.output].name.clone());
                Reference::Call(call.name.clone(), key, output)
            }
            Symbol::CountIndex | Symbol::EachKey => Reference::OwnKey,
            Symbol::EachValue => Reference::EachValue,
            _ => return None,
        })
    }
}
