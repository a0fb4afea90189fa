//! The outline in a plan's `configuration` section, which has no locals, dynamic blocks or
//! lifecycle settings.

use std::rc::Rc;

use planground_lang::{Json, is_identifier};
use planground_planner::outline::{Block, Declaration, Module, Outline, Provider, Reference};
use planground_planner::{Action, ActionReason, Address, Key, ModulePath, ResourceName, Target};
use planground_scenario::imported::Instance;
use rustc_hash::{FxHashMap, FxHashSet};

use super::complete::{add_repetition, close};
use crate::real::{items, members, parse_address, text};

/// The outline, and the locals that it refers to but cannot look into.
pub(crate) fn from_plan(document: &Json, instances: &[Instance]) -> (Outline, Vec<String>) {
    let section = document.get("configuration");
    let blocks_where = |test: fn(&Instance) -> bool| {
        instances
            .iter()
            .filter(|instance| test(instance))
            .map(|instance| instance.address.without_keys())
            .collect()
    };
    let configured = section.map_or(&[][..], |section| members(section, "provider_config"));
    let mut reader = Reader {
        outline: vec![Module::default()],
        callers: vec![None],
        providers: configured
            .iter()
            .map(|member| (&*member.key, &member.value))
            .collect(),
        create_first: blocks_where(|instance| instance.action == Action::CreateThenDelete),
        in_check: blocks_where(|instance| instance.reason == Some(ActionReason::CheckNested)),
    };
    let mut bodies = Vec::from_iter(section.and_then(|section| section.get("root_module")));
    let mut next = 0;
    while let Some(body) = bodies.get(next) {
        let called = reader.module(next, body);
        bodies.extend(called);
        next += 1;
    }
    configured
        .iter()
        .for_each(|member| reader.provider_block(&member.value));
    add_repetition(&mut reader.outline, instances);
    let hidden = reader.outline.iter_mut().flat_map(close).collect();
    (reader.outline, hidden)
}

struct Reader<'a> {
    outline: Outline,
    /// For each module, its caller and the position of the call there.
    callers: Vec<Option<(usize, usize)>>,
    providers: FxHashMap<&'a str, &'a Json>,
    create_first: FxHashSet<Address>,
    in_check: FxHashSet<Address>,
}

impl<'a> Reader<'a> {
    /// Returns the bodies of the modules that it calls.
    fn module(&mut self, index: usize, body: &'a Json) -> Vec<&'a Json> {
        let path = self.outline[index].path.clone();
        let named = |name| {
            members(body, name)
                .iter()
                .filter(|member| is_identifier(&member.key))
        };
        let mut blocks: Vec<Block> = named("variables")
            .map(|variable| Block::new(Declaration::Variable(variable.key.clone())))
            .collect();
        let mut called = Vec::new();
        for (name, call, inside) in named("module_calls")
            .filter_map(|it| Some((&it.key, &it.value, it.value.get("module")?)))
        {
            let declaration = Declaration::Call {
                name: name.clone(),
                module: self.outline.len(),
                providers: Vec::new(),
            };
            let mut block = read_block(declaration, call);
            block.arguments.retain(|(name, _)| {
                inside
                    .get("variables")
                    .is_some_and(|all| all.get(name).is_some())
            });
            self.outline.push(Module {
                path: path.child(name.clone(), Key::None),
                ..Module::default()
            });
            self.callers.push(Some((index, blocks.len())));
            blocks.push(block);
            called.push(inside);
        }
        blocks.extend(
            items(body, "resources")
                .iter()
                .filter_map(|resource| self.resource(index, resource)),
        );
        blocks.extend(named("outputs").map(|output| Block {
            arguments: vec![("value".into(), references(output.value.get("expression")))],
            ..read_block(Declaration::Output(output.key.clone()), &output.value)
        }));
        self.outline[index].blocks = blocks;
        called
    }

    fn resource(&mut self, index: usize, resource: &Json) -> Option<Block> {
        let address = parse_address(text(resource, "address")?)?;
        let address = Address {
            module: self.outline[index].path.clone(),
            ..address
        };
        let declaration = Declaration::Resource {
            name: ResourceName::clone(&address.resource),
            provider: (text(resource, "provider_config_key")
                .and_then(|key| self.provider(index, key)))
            .unwrap_or_else(|| {
                (
                    address
                        .resource
                        .kind
                        .split('_')
                        .next()
                        .unwrap_or_default()
                        .into(),
                    None,
                )
            }),
            create_before_destroy: self.create_first.contains(&address),
            in_check: self.in_check.contains(&address),
        };
        let provisioners = items(resource, "provisioners")
            .iter()
            .map(|provisioner| provisioner.get("expressions"));
        Some(Block {
            provisioners: provisioners.flat_map(references).collect(),
            ..read_block(declaration, resource)
        })
    }

    /// The plan names the configuration that a resource ends up with, so an alias is passed down to
    /// it again.
    fn provider(&mut self, mut index: usize, key: &str) -> Option<Provider> {
        let configured = *self.providers.get(key)?;
        let (provider, owner) = identify(configured)?;
        loop {
            self.require(index, configured);
            let is_passed = provider.1.is_some() && self.outline[index].path != owner;
            let Some((caller, call)) = self.callers[index].filter(|_| is_passed) else {
                return Some(provider);
            };
            if let Declaration::Call { providers, .. } =
                &mut self.outline[caller].blocks[call].declaration
                && providers.iter().all(|(inside, _)| *inside != provider)
            {
                providers.push((provider.clone(), provider.clone()));
            }
            index = caller;
        }
    }

    fn require(&mut self, index: usize, configured: &Json) {
        let Some((name, source)) = text(configured, "name").zip(text(configured, "full_name"))
        else {
            return;
        };
        let required = &mut self.outline[index].providers;
        if let Err(position) = required.binary_search_by(|(known, _)| (**known).cmp(name)) {
            required.insert(position, (name.into(), source.into()));
        }
    }

    fn provider_block(&mut self, configured: &Json) {
        let Some((provider, owner)) = identify(configured) else {
            return;
        };
        let is_written = provider.1.is_some() || !members(configured, "expressions").is_empty();
        if let Some(index) = self
            .outline
            .iter()
            .position(|module| is_written && module.path == owner)
        {
            self.require(index, configured);
            self.outline[index]
                .blocks
                .insert(0, read_block(Declaration::Provider(provider), configured));
        }
    }
}

fn identify(configured: &Json) -> Option<(Provider, ModulePath)> {
    let name = |field| {
        text(configured, field)
            .filter(|name| is_identifier(name))
            .map(Rc::from)
    };
    let owner = text(configured, "module_address").and_then(|module| Target::parse(module).ok());
    Some((
        (name("name")?, name("alias")),
        owner.map(|target| target.module).unwrap_or_default(),
    ))
}

fn read_block(declaration: Declaration, json: &Json) -> Block {
    let repeated = [
        ("count", "count_expression"),
        ("for_each", "for_each_expression"),
    ];
    let arguments = members(json, "expressions")
        .iter()
        .filter(|member| is_identifier(&member.key));
    Block {
        repetition: repeated
            .iter()
            .find_map(|(name, field)| Some((*name, references(Some(json.get(field)?))))),
        arguments: arguments
            .map(|member| (member.key.clone(), references(Some(&member.value))))
            .collect(),
        depends_on: items(json, "depends_on")
            .iter()
            .filter_map(|entry| parse_reference(entry.as_str()?))
            .collect(),
        ..Block::new(declaration)
    }
}

/// Those of an expression, or of nested blocks at any depth. Constants are never entered.
fn references(json: Option<&Json>) -> Vec<Reference> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(json));
    while let Some(next) = pending.pop() {
        pending.extend(next.as_array().unwrap_or_default().iter().rev());
        let inner = next
            .as_object()
            .unwrap_or_default()
            .iter()
            .rev()
            .filter(|member| &*member.key != "constant_value");
        pending.extend(inner.map(|member| &member.value));
        // Each reference is followed by its own beginnings: `a.b[0].id`, `a.b[0]`, `a.b`.
        let mut previous = "";
        for written in items(next, "references").iter().filter_map(Json::as_str) {
            let is_beginning = previous
                .strip_prefix(written)
                .is_some_and(|rest| rest.starts_with(['.', '[']));
            found.extend(parse_reference(written).filter(|_| !is_beginning));
            previous = written;
        }
    }
    found
}

fn parse_reference(written: &str) -> Option<Reference> {
    let word = |text: &str| {
        text.split(['.', '['])
            .next()
            .filter(|word| is_identifier(word))
            .map(Rc::from)
    };
    let (root, rest) = written.split_once('.')?;
    match root {
        "var" => return word(rest).map(Reference::Variable),
        "local" => return word(rest).map(Reference::Local),
        "each" if rest.starts_with("value") => return Some(Reference::EachValue),
        "count" | "each" => return Some(Reference::OwnKey),
        "self" | "path" | "terraform" | "tofu" => return None,
        _ => {}
    }
    let written = written.strip_prefix("resource.").unwrap_or(written);
    let ends = written
        .match_indices('.')
        .map(|(at, _)| at)
        .chain([written.len()])
        .take(64);
    let brackets = written.match_indices('[').map(|(at, _)| at).take(1);
    let (target, end) = ends
        .chain(brackets)
        .find_map(|end| Some((Target::parse(&written[..end]).ok()?, end)))?;
    Some(match (&target.resource, target.module.steps()) {
        (Some(name), _) => Reference::Resource(ResourceName::clone(name), target.key),
        (None, steps) => {
            let step = steps.first()?;
            Reference::Call(
                step.name.clone(),
                step.key.clone(),
                written[end..].strip_prefix('.').and_then(word),
            )
        }
    })
}
