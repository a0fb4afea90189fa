//! `import` blocks. With no provider to ask, an imported object is taken to match its
//! configuration.

use std::rc::Rc;

use planground_lang::{Diagnostic, Span, Type, Value, hash::derive};
use rustc_hash::FxHashMap;

use super::{Planner, resources::Visit};
use crate::{
    Address, Configuration, Dialect, Key, Target,
    builtin::{Builtin, shared_name},
    config::{NodeId, expr::Expr, links::missing_import_target, model::Import},
    eval::{Instance, Phase, Place, Walker},
    problems::Problems,
    state::{
        Object,
        existing::{Dependencies, Existing},
    },
    targeting::Coverage,
};

pub(super) struct Requested {
    id: Rc<str>,
    is_secret: bool,
    span: Span,
}

impl Requested {
    /// The id as plans, logs and the imported object have it. Terraform prints a sensitive one, but
    /// here a made-up id stands in for it. Marking it instead would make everything that uses the
    /// object's id sensitive too.
    pub fn shown_id(&self, address: &Address) -> Rc<str> {
        let stand_in = self
            .is_secret
            .then(|| Value::made_up(derive(0, address), "sensitive"));
        stand_in
            .as_ref()
            .and_then(Value::as_rc_str)
            .unwrap_or(&self.id)
            .clone()
    }
}

pub(super) struct Imports {
    /// For each resource, the positions of the blocks that import into it.
    blocks: FxHashMap<NodeId, Vec<u32>>,
    /// Those that no instance has taken yet.
    requested: FxHashMap<Address, Requested>,
}

impl Imports {
    pub fn new(configuration: &Configuration) -> Imports {
        let mut blocks: FxHashMap<NodeId, Vec<u32>> = FxHashMap::default();
        for (position, Import { target, .. }) in (0..).zip(&configuration.sites[0].module.imports) {
            if let Some(node) = configuration.find_block(&target.module, target.resource.as_deref())
            {
                blocks.entry(node).or_default().push(position);
            }
        }
        Imports {
            blocks,
            requested: FxHashMap::default(),
        }
    }
    /// Evaluates the blocks that import into one resource.
    pub fn evaluate(
        &mut self,
        walker: &Walker<'_>,
        node: NodeId,
        coverage: &Coverage,
    ) -> Result<(), Diagnostic> {
        for position in self
            .blocks
            .get(&node)
            .filter(|_| walker.phase == Phase::Plan)
            .into_iter()
            .flatten()
        {
            let import = &walker.configuration.sites[0].module.imports[*position as usize];
            for instance in instances(&walker.place(0), import)? {
                let place = Place {
                    instance: Some(&instance),
                    ..walker.place(0)
                };
                let address = address(&place, import)?;
                let id = known(&place, &import.id, "id")?;
                let is_secret = id.contains_sensitive() || id.contains_ephemeral();
                let id = id
                    .convert(&Type::String)
                    .ok()
                    .and_then(|id| id.as_rc_str().cloned())
                    .unwrap_or_else(|| id.to_string().into());
                let requested = Requested {
                    id,
                    is_secret,
                    span: import.to_span,
                };
                if coverage.covers(node, &address)
                    && self.requested.insert(address.clone(), requested).is_some()
                {
                    let detail = format!("Another import block already imports into {address}.");
                    return Err(Diagnostic::error("Duplicate import configuration", detail)
                        .at(import.to_span));
                }
            }
        }
        Ok(())
    }

    pub fn take(&mut self, address: &Address) -> Option<Requested> {
        self.requested.remove(address)
    }

    pub fn check_all_found(&self, problems: &mut Problems) {
        let mut left: Vec<_> = self.requested.iter().collect();
        left.sort_by_key(|(address, _)| *address);
        problems.extend(
            left.into_iter()
                .map(|(address, requested)| missing_import_target(address, requested.span)),
        );
    }
}

fn known(place: &Place<'_>, expr: &Expr, what: &str) -> Result<Value, Diagnostic> {
    let value = place.evaluate(expr)?;
    let may_be_secret = what == "id" && place.walker.configuration.dialect == Dialect::Terraform;
    let fault = match value.as_str() {
        _ if !value.is_known() || (what != "for_each" && !value.is_wholly_known()) => {
            "must be known while planning"
        }
        _ if value.is_null() => "cannot be null",
        _ if !may_be_secret && (value.is_sensitive() || value.is_ephemeral()) => {
            "cannot be sensitive or ephemeral"
        }
        Some("") if what == "id" => "cannot be empty",
        _ => return Ok(value),
    };
    place
        .walker
        .undecided
        .replace((!value.is_wholly_known()).then_some(value));
    Err(Diagnostic::error(
        format!("Invalid import {what} argument"),
        format!("The {what} of an import {fault}."),
    )
    .at(expr.span()))
}

/// Unlike a resource's, this `for_each` also takes a list.
fn instances(place: &Place<'_>, import: &Import) -> Result<Vec<Instance>, Diagnostic> {
    let Some(expr) = &import.for_each else {
        return Ok(vec![Instance::default()]);
    };
    let collection = known(place, expr, "for_each")?;
    let instance = |key: Key, value: &Value| Instance {
        key,
        each: Some(value.clone()),
    };
    match (collection.entries(), collection.elements()) {
        (Some(entries), _) => Ok(entries
            .iter()
            .map(|(name, value)| instance(Key::Name(name.clone()), value))
            .collect()),
        (_, Some(members)) if collection.is_set() => Ok(members
            .iter()
            .map(|value| instance(Key::from_value(value).unwrap_or_default(), value))
            .collect()),
        (_, Some(elements)) => Ok((0..)
            .zip(elements)
            .map(|(index, value)| instance(Key::Index(index), value))
            .collect()),
        _ => Err(Diagnostic::error(
            "Invalid import for_each argument",
            "for_each takes a collection.",
        )
        .at(expr.span())),
    }
}

fn address(place: &Place<'_>, import: &Import) -> Result<Address, Diagnostic> {
    let invalid = |why: String| Diagnostic::error("Invalid import address", why).at(import.to_span);
    let mut segments = Vec::new();
    for (name, key) in &import.to {
        let key = key
            .as_ref()
            .map(|key| known(place, key, "key"))
            .transpose()?;
        let key = key.map(|key| {
            Key::from_value(&key)
                .ok_or_else(|| invalid("A key is a string or a whole number.".into()))
        });
        segments.push((name.clone(), key.transpose()?.unwrap_or_default()));
    }
    Target::from_segments(&segments)
        .map_err(invalid)?
        .instance()
        .ok_or_else(|| invalid("Name a resource instance.".into()))
}

impl Planner<'_> {
    /// Adds the imported object to those that exist, and gives its position.
    pub(super) fn import(
        &mut self,
        visit: &Visit<'_>,
        requested: &Requested,
        arguments: &Value,
    ) -> Result<u32, Diagnostic> {
        let id = Value::string(requested.shown_id(&visit.address));
        let kind = &visit.address.resource.kind;
        let attributes = match visit.shaper.block.builtin {
            Some(Builtin::NullResource) => {
                return Err(Diagnostic::error(
                    "Resource import not implemented",
                    format!("A {kind} cannot be imported."),
                )
                .at(requested.span));
            }
            Some(builtin) => {
                let durations = requested
                    .id
                    .split(',')
                    .zip(["create_duration", "destroy_duration"]);
                let durations =
                    durations.filter(|(text, _)| builtin == Builtin::TimeSleep && !text.is_empty());
                let arguments = Value::object(
                    durations.map(|(text, name)| (shared_name(name), Value::string(text))),
                );
                builtin.object(&arguments, &mut |name| {
                    if name == "id" {
                        id.clone()
                    } else {
                        Value::null()
                    }
                })
            }
            None => {
                let detail = format!(
                    "There is no real {kind} to read, so the object is taken to match its configuration."
                );
                self.problems.add(
                    Diagnostic::warning("The imported object is a guess", detail)
                        .at(requested.span),
                );
                let known = arguments
                    .entries()
                    .unwrap_or_default()
                    .iter()
                    .filter(|(_, value)| value.is_wholly_known());
                Value::object([(shared_name("id"), id)].into_iter().chain(known.cloned()))
            }
        };
        let provider = self
            .configuration
            .provider_of(visit.node)
            .map(|provider| provider.address.clone());
        let provider =
            provider.ok_or_else(|| missing_import_target(&visit.address, requested.span))?;
        let object = Object {
            address: visit.address.clone(),
            deposed: None,
            provider,
            attributes,
            computed: Some(Rc::new([shared_name("id")])),
            seed: derive(self.time as u64, &visit.address),
            dependencies: None,
            tainted: false,
            create_before_destroy: false,
        };
        self.existing.push(Existing {
            object,
            moved_from: None,
            node: Some(visit.node),
            dependencies: Dependencies::Stored,
        });
        Ok(self.existing.len() as u32 - 1)
    }
}
