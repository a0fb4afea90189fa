//! Reads Terraform's version 4 state format.

use std::rc::Rc;

use planground_lang::{
    Diagnostic, Json, MemoryFiles, Sources, Span, Type, Value, hash::derive, json,
};
use rustc_hash::FxHashMap;

use super::{
    FORMAT, MARK, Object, State, StoredOutput,
    ancestry::{Ancestry, SetId},
    marks::mark_sensitive,
};
use crate::{
    Address, Key, Mode, ModulePath, ProviderAddress, ResourceName, Target,
    builtin::{Builtin, shared_name},
};

fn invalid(span: Span, detail: impl Into<String>) -> Diagnostic {
    Diagnostic::error("Invalid state file", detail)
        .at(span)
        .hint("Get a fresh copy with: terraform state pull")
}

fn text<'a>(json: &'a Json, name: &str) -> Result<&'a str, Diagnostic> {
    json.get(name)
        .and_then(Json::as_str)
        .ok_or_else(|| invalid(json.span, format!("\"{name}\" is missing, or is not text.")))
}

fn list<'a>(json: Option<&'a Json>, name: &str) -> Result<&'a [Json], Diagnostic> {
    match json
        .and_then(|json| json.get(name))
        .filter(|found| !found.is_null())
    {
        Some(found) => found
            .as_array()
            .ok_or_else(|| invalid(found.span, format!("\"{name}\" is not a list."))),
        None => Ok(&[]),
    }
}

fn flag(json: &Json, name: &str) -> bool {
    json.get(name).and_then(Json::as_bool) == Some(true)
}

/// `{"value": …, "type": …}`, as outputs and attributes of no fixed type are written.
fn typed(json: &Json) -> Result<Value, Diagnostic> {
    let (Some(value), Some(ty)) = (json.get("value"), json.get("type")) else {
        return Ok(json.to_value());
    };
    value
        .to_value()
        .convert(&Type::from_json(ty)?)
        .map_err(|why| {
            invalid(
                value.span,
                format!("The value and its type disagree: {why}."),
            )
        })
}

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
        for set in list(document.get(MARK), "dependency_sets")? {
            reader.shared_set(set)?;
        }
        reader.shared = reader.ancestry.sets.len();
        let mut objects = Vec::new();
        for resource in list(Some(&document), "resources")? {
            reader.resource(resource, &mut objects)?;
        }
        super::sort(&mut objects);
        if let Some([twice, _]) = objects
            .windows(2)
            .find(|pair| pair[0].address == pair[1].address && pair[0].deposed == pair[1].deposed)
        {
            return Err(invalid(
                document.span,
                format!("{} is listed twice.", twice.address),
            ));
        }
        let (objects, readings) = objects
            .into_iter()
            .partition(|object| object.address.resource.mode == Mode::Managed);
        let mut state = State {
            objects,
            readings,
            ancestry: reader.ancestry,
            ..State::default()
        };
        state.serial = document
            .get("serial")
            .and_then(Json::as_i64)
            .map_or(0, i64::unsigned_abs);
        for member in document
            .get("outputs")
            .and_then(Json::as_object)
            .unwrap_or_default()
        {
            let output = StoredOutput {
                value: typed(&member.value)?,
                sensitive: flag(&member.value, "sensitive"),
            };
            state.outputs.insert(member.key.clone(), output);
        }
        Ok(state)
    }

    /// Whether a file has the mark that [`State::to_json`] writes.
    pub fn is_simulated(file: &[u8]) -> bool {
        let sources = Sources::new(Rc::new(MemoryFiles::from_iter([("state", file)])));
        let document = sources
            .load("state")
            .and_then(|file| json::parse(&sources, file));
        document.is_ok_and(|document| {
            document
                .get(MARK)
                .is_some_and(|mark| flag(mark, "simulated"))
        })
    }
}

fn check_version(document: &Json) -> Result<(), Diagnostic> {
    let format = document.get(MARK).and_then(|mark| mark.get("format"));
    if let Some(later) =
        format.filter(|format| format.as_i64().is_none_or(|number| number > FORMAT))
    {
        let error = Diagnostic::error(
            "State from a later version",
            "A later planground wrote this state.",
        );
        return Err(error.at(later.span).hint("Update planground."));
    }
    let start = Span {
        end: document.span.start + 1,
        ..document.span
    };
    match document.get("version") {
        Some(version) if version.as_i64() == Some(4) => Ok(()),
        Some(version) => Err(invalid(
            version.span,
            "Only version 4, written by Terraform 0.12 and later, can be read.",
        )),
        None if document.get("format_version").is_some() => {
            Err(invalid(start, "This is the output of terraform show."))
        }
        None if document.get("encrypted_data").is_some() => {
            Err(invalid(start, "This state is encrypted."))
        }
        None => Err(invalid(
            start,
            "It has no \"version\", so it is not a state.",
        )),
    }
}

#[derive(Default)]
struct Reader<'a> {
    ancestry: Ancestry,
    /// How many sets the file itself lists.
    shared: usize,
    singles: FxHashMap<&'a str, (SetId, Address)>,
    lists: FxHashMap<Vec<SetId>, Option<SetId>>,
}

fn resource_address(json: &Json) -> Result<Address, Diagnostic> {
    let address = json
        .as_str()
        .and_then(|text| Target::parse(text).ok()?.instance());
    address
        .map(|address| address.without_keys())
        .ok_or_else(|| invalid(json.span, "This is not a resource's address."))
}

impl<'a> Reader<'a> {
    fn set_number(&self, json: &Json, below: usize) -> Result<SetId, Diagnostic> {
        let number = json
            .as_i64()
            .filter(|number| (0..below as i64).contains(number));
        number
            .map(|number| number as SetId)
            .ok_or_else(|| invalid(json.span, "This names no earlier dependency set."))
    }

    fn shared_set(&mut self, json: &Json) -> Result<(), Diagnostic> {
        let parts = list(Some(json), "parts")?
            .iter()
            .map(|part| self.set_number(part, self.ancestry.sets.len()));
        let parts = parts.collect::<Result<_, _>>()?;
        self.ancestry.add(
            json.get("resource").map(resource_address).transpose()?,
            parts,
        );
        Ok(())
    }

    fn dependencies(
        &mut self,
        instance: &'a Json,
        own: &Address,
    ) -> Result<Option<SetId>, Diagnostic> {
        if let Some(set) = instance
            .get(MARK)
            .and_then(|mark| mark.get("dependency_set"))
        {
            return self.set_number(set, self.shared).map(Some);
        }
        let mut parts = Vec::new();
        for entry in list(Some(instance), "dependencies")? {
            let text = entry.as_str().unwrap_or_default();
            if !self.singles.contains_key(text) {
                let address = resource_address(entry)?;
                self.singles.insert(
                    text,
                    (
                        self.ancestry.add(Some(address.clone()), Vec::new()),
                        address,
                    ),
                );
            }
            parts.extend(
                self.singles
                    .get(text)
                    .filter(|(_, address)| address != own)
                    .map(|(set, _)| *set),
            );
        }
        Ok(*self
            .lists
            .entry(parts)
            .or_insert_with_key(|parts| self.ancestry.union(parts.clone())))
    }

    fn resource(&mut self, json: &'a Json, objects: &mut Vec<Object>) -> Result<(), Diagnostic> {
        let module = match json
            .get("module")
            .and_then(Json::as_str)
            .filter(|module| !module.is_empty())
        {
            Some(module) => {
                Target::parse(module)
                    .map_err(|why| invalid(json.span, why))?
                    .module
            }
            None => ModulePath::default(),
        };
        let mode = if text(json, "mode")? == "data" {
            Mode::Data
        } else {
            Mode::Managed
        };
        let resource = ResourceName {
            mode,
            kind: text(json, "type")?.into(),
            name: text(json, "name")?.into(),
        };
        // Terraform 0.12 wrote no source address, and OpenTofu may write the provider on each
        // instance instead.
        let provider = text(json, "provider").ok().and_then(ProviderAddress::parse);
        let provider = Rc::new(
            provider.unwrap_or_else(|| ProviderAddress::default_of(resource.implied_provider())),
        );
        let whole = Address {
            module,
            resource: Rc::new(resource),
            key: Key::None,
        };
        let own = whole.without_keys();
        for instance in list(Some(json), "instances")? {
            let key = match instance.get("index_key") {
                Some(key) => Key::from_value(&key.to_value())
                    .ok_or_else(|| invalid(key.span, "This is not a key."))?,
                None => Key::None,
            };
            let address = Address {
                key,
                ..whole.clone()
            };
            let mark = instance.get(MARK);
            let seed =
                mark.and_then(|mark| u64::from_str_radix(mark.get("seed")?.as_str()?, 16).ok());
            let names = |names: &Json| {
                Some(
                    names
                        .as_array()?
                        .iter()
                        .filter_map(Json::as_str)
                        .map(Rc::from)
                        .collect(),
                )
            };
            objects.push(Object {
                deposed: instance.get("deposed").and_then(Json::as_str).map(Rc::from),
                provider: provider.clone(),
                attributes: attributes(instance, Builtin::of(&address.resource))?,
                computed: mark.and_then(|mark| names(mark.get("computed")?)),
                seed: seed.unwrap_or_else(|| derive(0, &address)),
                dependencies: self.dependencies(instance, &own)?,
                tainted: instance.get("status").and_then(Json::as_str) == Some("tainted"),
                create_before_destroy: flag(instance, "create_before_destroy"),
                address,
            });
        }
        Ok(())
    }
}

fn attributes(instance: &Json, builtin: Option<Builtin>) -> Result<Value, Diagnostic> {
    let Some(json) = instance
        .get("attributes")
        .filter(|json| json.as_object().is_some())
    else {
        return Err(invalid(instance.span, "This object has no \"attributes\"."));
    };
    let attribute = |name: &'static str| {
        let value = match (json.get(name), Builtin::type_of(name)) {
            (None, ty) => Value::null_of(ty),
            (Some(found), Type::Dynamic) => typed(found)?,
            (Some(found), ty) => found
                .to_value()
                .convert(&ty)
                .map_err(|why| invalid(found.span, why))?,
        };
        Ok((shared_name(name), value))
    };
    let value = match builtin {
        Some(builtin) => Value::object(
            builtin
                .attributes()
                .map(attribute)
                .collect::<Result<Vec<_>, Diagnostic>>()?,
        ),
        None => json.to_value(),
    };
    let key = |step: &Json| {
        Key::from_value(
            &step
                .get("value")
                .map(|key| key.get("value").unwrap_or(key))?
                .to_value(),
        )
    };
    let path = |steps: &Json| {
        steps
            .as_array()
            .filter(|steps| !steps.is_empty())?
            .iter()
            .map(key)
            .collect()
    };
    let mut paths: Vec<Vec<Key>> = list(Some(instance), "sensitive_attributes")?
        .iter()
        .filter_map(path)
        .collect();
    paths.sort();
    Ok(mark_sensitive(&value, &paths, 0))
}
