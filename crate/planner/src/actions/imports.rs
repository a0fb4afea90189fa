//! Carries out `import` blocks. There is no provider to read the object from, so it is assumed to
//! match its configuration.

use std::rc::Rc;

use planground_lang::{Diagnostic, Span, Type, Value, hash::derive};
use planground_provider::Import as Imported;
use rustc_hash::FxHashMap;

use super::{Planner, resources::Instance};
use crate::{
    Address, Configuration, Dialect, Key, Target,
    config::{DeclarationId, contents::Import, expr::Expr, links::missing_import_target},
    eval::{Context, InstanceData, ModuleInstanceId, Phase, Walker},
    problems::Problems,
    state::{
        Object,
        paths::parts,
        prior::{PriorObject, PriorObjectId},
    },
    targeting::Coverage,
};

/// One evaluated instance of an `import` block.
pub(super) struct ImportRequest {
    id: Rc<str>,
    is_secret: bool,
    /// Where the `to` address is written.
    span: Span,
}

impl ImportRequest {
    /// The id as plans, logs and the imported object have it.
    ///
    /// Terraform prints a sensitive id, but here a made-up one stands in for it. Marking the id as
    /// sensitive instead would also hide everything that uses it.
    pub fn shown_id(&self, address: &Address) -> Rc<str> {
        if !self.is_secret {
            return self.id.clone();
        }
        let stand_in = Value::made_up(derive(0, address), "sensitive");
        stand_in.as_rc_str().cloned().unwrap_or_default()
    }
}

pub(super) struct Imports<'a> {
    /// The blocks that import into each resource.
    blocks: FxHashMap<DeclarationId, Vec<&'a Import>>,
    /// The requests that no instance has taken yet.
    requests: FxHashMap<Address, ImportRequest>,
}

impl<'a> Imports<'a> {
    pub fn new(configuration: &'a Configuration) -> Imports<'a> {
        let mut blocks: FxHashMap<DeclarationId, Vec<&Import>> = FxHashMap::default();
        for import in &configuration.root().contents.imports {
            let target = &import.target;
            if let Some(resource) =
                configuration.find_block(&target.module, target.resource.as_deref())
            {
                blocks.entry(resource).or_default().push(import);
            }
        }
        Imports {
            blocks,
            requests: FxHashMap::default(),
        }
    }

    /// Evaluates the blocks that import into one resource, just before that is planned.
    pub fn evaluate(
        &mut self,
        walker: &Walker<'_>,
        resource: DeclarationId,
        coverage: &Coverage,
    ) -> Result<(), Diagnostic> {
        if walker.phase != Phase::Plan {
            return Ok(());
        }

        let root = walker.context(ModuleInstanceId::ROOT);
        for import in self.blocks.get(&resource).into_iter().flatten() {
            for instance in expand(&root, import)? {
                let context = root.for_instance(&instance, None);
                let address = target_address(&context, import)?;
                let request = evaluate_request(&context, import)?;

                if coverage.covers(resource, &address)
                    && self.requests.insert(address.clone(), request).is_some()
                {
                    let detail = format!("Another import block already imports into {address}.");
                    let error = Diagnostic::error("Duplicate import configuration", detail);
                    return Err(error.at(import.to_span));
                }
            }
        }
        Ok(())
    }

    pub fn take(&mut self, address: &Address) -> Option<ImportRequest> {
        self.requests.remove(address)
    }

    /// Reports each request whose instance the configuration does not declare.
    pub fn check_all_taken(&self, problems: &mut Problems) {
        let mut remaining: Vec<_> = self.requests.iter().collect();
        remaining.sort_by_key(|(address, _)| *address);
        for (address, request) in remaining {
            problems.add(missing_import_target(address, request.span));
        }
    }
}

/// The parts of an `import` block that must be known while planning.
#[derive(Clone, Copy, PartialEq)]
enum ImportPart {
    ForEach,
    Key,
    Id,
}

fn evaluate_known(
    context: &Context<'_>,
    expr: &Expr,
    part: ImportPart,
) -> Result<Value, Diagnostic> {
    let invalid = |rule: &str| {
        let name = match part {
            ImportPart::ForEach => "for_each",
            ImportPart::Key => "key",
            ImportPart::Id => "id",
        };
        let detail = format!("The {name} of an import {rule}.");
        Diagnostic::error(format!("Invalid import {name} argument"), detail).at(expr.span())
    };

    let value = context.evaluate(expr)?;
    let is_known = match part {
        ImportPart::ForEach => value.is_known(),
        ImportPart::Key | ImportPart::Id => value.is_wholly_known(),
    };
    let may_be_secret =
        part == ImportPart::Id && context.walker.configuration.dialect == Dialect::Terraform;

    if !is_known {
        Err(context.blame(&value, invalid("must be known while planning")))
    } else if value.is_null() {
        Err(invalid("cannot be null"))
    } else if !may_be_secret && (value.is_sensitive() || value.is_ephemeral()) {
        Err(invalid("cannot be sensitive or ephemeral"))
    } else if part == ImportPart::Id && value.as_str() == Some("") {
        Err(invalid("cannot be empty"))
    } else {
        Ok(value)
    }
}

/// The instances of an `import` block. Unlike that of a resource, its `for_each` also takes a list.
fn expand(context: &Context<'_>, import: &Import) -> Result<Vec<InstanceData>, Diagnostic> {
    let Some(expr) = &import.for_each else {
        return Ok(vec![InstanceData::default()]);
    };

    let collection = evaluate_known(context, expr, ImportPart::ForEach)?;
    if collection.entries().is_none() && collection.elements().is_none() {
        let detail = "The for_each of an import must be a map, a set or a list.";
        return Err(Diagnostic::error("Invalid import for_each argument", detail).at(expr.span()));
    }

    let instance = |(key, value): (Key, &Value)| InstanceData {
        key: if collection.is_set() {
            Key::from_value(value).unwrap_or_default()
        } else {
            key
        },
        each: Some(value.clone()),
    };
    Ok(parts(&collection).map(instance).collect())
}

fn target_address(context: &Context<'_>, import: &Import) -> Result<Address, Diagnostic> {
    let invalid = |why: &str| Diagnostic::error("Invalid import address", why).at(import.to_span);

    let mut segments = Vec::new();
    for (name, key) in &import.to {
        let key = match key {
            Some(expr) => Key::from_value(&evaluate_known(context, expr, ImportPart::Key)?)
                .ok_or_else(|| invalid("A key must be a string or a whole number."))?,
            None => Key::None,
        };
        segments.push((name.clone(), key));
    }

    let target = Target::from_segments(&segments).map_err(|why| invalid(&why))?;
    target
        .instance()
        .ok_or_else(|| invalid("The to argument must name a resource instance."))
}

fn evaluate_request(context: &Context<'_>, import: &Import) -> Result<ImportRequest, Diagnostic> {
    let id = evaluate_known(context, &import.id, ImportPart::Id)?;

    // An `identity` is an object, so it is shown as it would be written.
    let text = id
        .convert(&Type::String)
        .ok()
        .and_then(|text| text.as_rc_str().cloned());
    Ok(ImportRequest {
        id: text.unwrap_or_else(|| id.to_string().into()),
        is_secret: id.contains_sensitive() || id.contains_ephemeral(),
        span: import.to_span,
    })
}

impl Planner<'_> {
    /// Adds the imported object to the prior objects, as if it had been in the state.
    pub(super) fn add_imported_object(
        &mut self,
        instance: &Instance<'_>,
        request: &ImportRequest,
        arguments: &Value,
    ) -> Result<PriorObjectId, Diagnostic> {
        let address = &instance.address;
        let attributes = self.imported_attributes(instance, request, arguments)?;
        let Some(provider) = self.configuration.provider_of(instance.declaration) else {
            return Err(missing_import_target(address, request.span));
        };

        let object = Object {
            address: address.clone(),
            deposed: None,
            provider: provider.address.clone(),
            attributes,
            computed: Some(Rc::new(["id".into()])),
            is_typed: instance.block.has_described_type(),
            seed: derive(self.time.cast_unsigned(), address),
            dependencies: None,
            tainted: false,
            create_before_destroy: false,
        };
        Ok(self
            .prior_objects
            .push(PriorObject::new(object, Some(instance.declaration))))
    }

    fn imported_attributes(
        &mut self,
        instance: &Instance<'_>,
        request: &ImportRequest,
        arguments: &Value,
    ) -> Result<Value, Diagnostic> {
        let id = Value::string(request.shown_id(&instance.address));
        let resource_type = &instance.address.resource.kind;

        let known_type = instance.block.known_type.as_ref();
        match known_type.map_or(Imported::Unknown, |known| known.import(&id)) {
            Imported::Unsupported => {
                let detail = format!("A {resource_type} cannot be imported.");
                Err(Diagnostic::error("Resource import not implemented", detail).at(request.span))
            }
            Imported::Gives(attributes) => Ok(attributes),
            Imported::Unknown => {
                let detail = format!(
                    "There is no real {resource_type} to read, so the object is taken to match \
                     its configuration."
                );
                let warning = Diagnostic::warning("The imported object is a guess", detail);
                self.problems.add(warning.at(request.span));

                let entries = arguments.entries().unwrap_or_default().iter();
                let known = entries
                    .filter(|(_, value)| value.is_wholly_known())
                    .cloned();
                Ok(Value::object([("id".into(), id)].into_iter().chain(known)))
            }
        }
    }
}
