//! Reads Terraform's version 4 state format.
//!
//! This uses the language's JSON parser and not serde, because errors must point at a line and
//! numbers must keep all their digits.

use std::rc::Rc;

use planground_lang::{
    Diagnostic, Json, MemoryFiles, Sources, Span, Type, Value, hash::derive, json,
};
use planground_provider::{Block, ResourceType};
use rustc_hash::FxHashMap;

use super::{
    EXTENSION_FORMAT, Object, State, StoredOutput,
    dependency_sets::{DependencySetId, DependencySets},
    paths::mark_sensitive,
};
use crate::{Address, Key, Mode, ModulePath, ProviderAddress, ResourceName, Target};

impl State {
    /// Reads a version 4 state file, real or simulated. An empty file is an empty state.
    pub fn read(sources: &Sources, path: &str) -> Result<State, Diagnostic> {
        let file = sources.load(path)?;
        if sources.text(file).trim().is_empty() {
            return Ok(State::default());
        }
        let document = json::parse(sources, file)?;
        check_version(&document)?;

        let mut reader = Reader::default();
        reader.read_shared_sets(&document)?;
        let mut objects = Vec::new();
        for resource in list(&document, "resources")? {
            reader.read_resource(resource, &mut objects)?;
        }

        objects.sort_by(Object::compare_addresses);
        if let Some(pair) = objects
            .windows(2)
            .find(|pair| pair[0].compare_addresses(&pair[1]).is_eq())
        {
            return Err(invalid(
                document.span,
                format!("{} is listed twice.", pair[0].address),
            ));
        }
        let (objects, data_results) = objects
            .into_iter()
            .partition(|object| object.address.resource.mode == Mode::Managed);

        let mut state = State {
            objects,
            data_results,
            dependency_sets: reader.dependency_sets,
            serial: document
                .get("serial")
                .and_then(Json::as_i64)
                .map_or(0, i64::unsigned_abs),
            ..State::default()
        };
        let outputs = document.get("outputs").and_then(Json::as_object);
        for member in outputs.unwrap_or_default() {
            let output = StoredOutput {
                value: typed_value(&member.value)?,
                sensitive: is_true(&member.value, "sensitive"),
            };
            state.outputs.insert(member.key.clone(), output);
        }
        Ok(state)
    }

    /// Whether a file says that it is simulated, as those from [`State::to_json`] do.
    pub fn is_simulated(file: &[u8]) -> bool {
        let sources = Sources::new(Rc::new(MemoryFiles::from_iter([("state", file)])));
        let document = sources
            .load("state")
            .and_then(|file| json::parse(&sources, file));
        document.is_ok_and(|document| {
            extension_field(&document, "simulated").and_then(Json::as_bool) == Some(true)
        })
    }
}

fn check_version(document: &Json) -> Result<(), Diagnostic> {
    if let Some(format) = extension_field(document, "format")
        && format
            .as_i64()
            .is_none_or(|number| number > EXTENSION_FORMAT)
    {
        let detail = "A later version of planground wrote this state.";
        let error = Diagnostic::error("State from a later version", detail);
        return Err(error.at(format.span).hint("Update planground."));
    }

    if let Some(version) = document.get("version") {
        let detail = "Only version 4, written by Terraform 0.12 and later, can be read.";
        return match version.as_i64() {
            Some(4) => Ok(()),
            _ => Err(invalid(version.span, detail)),
        };
    }

    let detail = if document.get("format_version").is_some() {
        "This is the output of terraform show."
    } else if document.get("encrypted_data").is_some() {
        "This state is encrypted."
    } else {
        "This file has no \"version\", so it is not a state."
    };
    let first_character = Span {
        end: document.span.start + 1,
        ..document.span
    };
    Err(invalid(first_character, detail))
}

#[derive(Default)]
struct Reader<'a> {
    dependency_sets: DependencySets,
    /// How many sets the file itself lists. Only those can be named by an object.
    shared_set_count: usize,
    /// The address, and the set of just that resource, for each text in a list of `dependencies`.
    single_sets: FxHashMap<&'a str, (Address, DependencySetId)>,
    /// The set for each list of `dependencies`, since most instances of a block have the same list.
    list_sets: FxHashMap<Vec<DependencySetId>, Option<DependencySetId>>,
}

impl<'a> Reader<'a> {
    /// Reads the `dependency_sets` that a large simulated state has in place of flat lists.
    fn read_shared_sets(&mut self, document: &Json) -> Result<(), Diagnostic> {
        let Some(extension) = document.get("planground") else {
            return Ok(());
        };

        for set in list(extension, "dependency_sets")? {
            let parts = list(set, "parts")?
                .iter()
                .map(|part| self.shared_set_id(part))
                .collect::<Result<_, _>>()?;
            let resource = set.get("resource").map(resource_address).transpose()?;
            self.dependency_sets.add(resource, parts);
            self.shared_set_count += 1;
        }
        Ok(())
    }

    fn shared_set_id(&self, json: &Json) -> Result<DependencySetId, Diagnostic> {
        match json
            .as_i64()
            .and_then(|number| usize::try_from(number).ok())
        {
            Some(number) if number < self.shared_set_count => Ok(DependencySetId::new(number)),
            _ => Err(invalid(
                json.span,
                "This is not the number of an earlier dependency set.",
            )),
        }
    }

    fn read_resource(
        &mut self,
        json: &'a Json,
        objects: &mut Vec<Object>,
    ) -> Result<(), Diagnostic> {
        let module = match optional_text(json, "module") {
            None | Some("") => ModulePath::default(),
            Some(module) => {
                Target::parse(module)
                    .map_err(|why| invalid(json.span, why))?
                    .module
            }
        };
        let resource = ResourceName {
            mode: match required_text(json, "mode")? {
                "data" => Mode::Data,
                _ => Mode::Managed,
            },
            kind: required_text(json, "type")?.into(),
            name: required_text(json, "name")?.into(),
        };

        // Terraform 0.12 wrote no source address, and OpenTofu may write the provider on each
        // instance instead.
        let provider = optional_text(json, "provider")
            .and_then(ProviderAddress::parse)
            .unwrap_or_else(|| ProviderAddress::default_of(resource.implied_provider()));
        let provider = Rc::new(provider);

        let block = Address {
            module,
            resource: Rc::new(resource),
            key: Key::None,
        };
        let built_in = block.resource.built_in_type();
        let block_without_keys = block.without_keys();
        for instance in list(json, "instances")? {
            let address = block.with_key(instance_key(instance)?);
            let seed = extension_field(instance, "seed")
                .and_then(Json::as_str)
                .and_then(|digits| u64::from_str_radix(digits, 16).ok());
            let computed = extension_field(instance, "computed")
                .and_then(Json::as_array)
                .map(|names| {
                    names
                        .iter()
                        .filter_map(Json::as_str)
                        .map(Rc::from)
                        .collect()
                });

            objects.push(Object {
                deposed: optional_text(instance, "deposed").map(Rc::from),
                provider: provider.clone(),
                attributes: attributes(instance, built_in.as_deref())?,
                computed,
                is_typed: extension_field(instance, "typed").and_then(Json::as_bool) == Some(true),
                seed: seed.unwrap_or_else(|| derive(0, &address)),
                dependencies: self.dependencies(instance, &block_without_keys)?,
                tainted: optional_text(instance, "status") == Some("tainted"),
                create_before_destroy: is_true(instance, "create_before_destroy"),
                address,
            });
        }
        Ok(())
    }

    /// The dependencies of an instance, leaving out its own block.
    fn dependencies(
        &mut self,
        instance: &'a Json,
        own_block: &Address,
    ) -> Result<Option<DependencySetId>, Diagnostic> {
        if let Some(set) = extension_field(instance, "dependency_set") {
            return self.shared_set_id(set).map(Some);
        }

        let mut parts = Vec::new();
        for entry in list(instance, "dependencies")? {
            let text = entry.as_str().unwrap_or_default();
            if !self.single_sets.contains_key(text) {
                let address = resource_address(entry)?;
                let set = self.dependency_sets.add_single(address.clone());
                self.single_sets.insert(text, (address, set));
            }

            let (address, set) = &self.single_sets[text];
            if address != own_block {
                parts.push(*set);
            }
        }

        let set = self
            .list_sets
            .entry(parts)
            .or_insert_with_key(|parts| self.dependency_sets.union(parts.clone()));
        Ok(*set)
    }
}

fn instance_key(instance: &Json) -> Result<Key, Diagnostic> {
    let Some(key) = instance.get("index_key") else {
        return Ok(Key::None);
    };
    Key::from_value(&key.to_value()).ok_or_else(|| {
        invalid(
            key.span,
            "An instance key must be a string or a whole number.",
        )
    })
}

/// An instance's attributes, with the sensitive ones marked.
fn attributes(instance: &Json, built_in: Option<&dyn ResourceType>) -> Result<Value, Diagnostic> {
    let Some(json) = instance
        .get("attributes")
        .filter(|json| json.as_object().is_some())
    else {
        return Err(invalid(instance.span, "This object has no \"attributes\"."));
    };

    let value = match built_in {
        Some(known) => built_in_attributes(json, known.schema())?,
        None => json.to_value(),
    };
    let paths = list(instance, "sensitive_attributes")?
        .iter()
        .filter_map(attribute_path)
        .collect();
    Ok(mark_sensitive(&value, paths))
}

/// Gives an object every attribute of its schema, with the schema's types.
fn built_in_attributes(json: &Json, schema: &Block) -> Result<Value, Diagnostic> {
    let mut attributes = Vec::new();
    for field in schema.fields() {
        let value = match (json.get(&field.name), field.ty().clone()) {
            (None, ty) => Value::null_of(ty),
            (Some(found), Type::Dynamic) => typed_value(found)?,
            (Some(found), ty) => found
                .to_value()
                .convert(&ty)
                .map_err(|why| invalid(found.span, why))?,
        };
        attributes.push((field.name.clone(), value));
    }
    Ok(Value::object(attributes))
}

/// Reads one entry of `sensitive_attributes`, or gives `None` if it is not a path to an attribute.
fn attribute_path(json: &Json) -> Option<Vec<Key>> {
    let step_key = |step: &Json| {
        // An attribute's name is written as it is, and an index as a typed value.
        let key = step.get("value")?;
        Key::from_value(&key.get("value").unwrap_or(key).to_value())
    };

    let steps = json.as_array().filter(|steps| !steps.is_empty())?;
    steps.iter().map(step_key).collect()
}

/// Reads `{"value": …, "type": …}`, which is how outputs and attributes of no fixed type are
/// written.
fn typed_value(json: &Json) -> Result<Value, Diagnostic> {
    let (Some(value), Some(ty)) = (json.get("value"), json.get("type")) else {
        return Ok(json.to_value());
    };

    let converted = value.to_value().convert(&Type::from_json(ty)?);
    converted.map_err(|why| {
        invalid(
            value.span,
            format!("The value and its type disagree: {why}."),
        )
    })
}

fn resource_address(json: &Json) -> Result<Address, Diagnostic> {
    match json
        .as_str()
        .and_then(|text| Target::parse(text).ok()?.instance())
    {
        Some(address) => Ok(address.without_keys()),
        None => Err(invalid(json.span, "This is not a resource's address.")),
    }
}

/// A field that a simulated state adds to the document or to an instance.
fn extension_field<'a>(json: &'a Json, name: &str) -> Option<&'a Json> {
    json.get("planground")?.get(name)
}

fn optional_text<'a>(json: &'a Json, name: &str) -> Option<&'a str> {
    json.get(name)?.as_str()
}

fn required_text<'a>(json: &'a Json, name: &str) -> Result<&'a str, Diagnostic> {
    optional_text(json, name)
        .ok_or_else(|| invalid(json.span, format!("\"{name}\" is missing, or is not text.")))
}

/// A list that is missing or null is empty.
fn list<'a>(json: &'a Json, name: &str) -> Result<&'a [Json], Diagnostic> {
    match json.get(name) {
        Some(found) if !found.is_null() => found
            .as_array()
            .ok_or_else(|| invalid(found.span, format!("\"{name}\" is not a list."))),
        _ => Ok(&[]),
    }
}

fn is_true(json: &Json, name: &str) -> bool {
    json.get(name).and_then(Json::as_bool) == Some(true)
}

fn invalid(span: Span, detail: impl Into<String>) -> Diagnostic {
    Diagnostic::error("Invalid state file", detail)
        .at(span)
        .hint("Get a fresh copy with: terraform state pull")
}
