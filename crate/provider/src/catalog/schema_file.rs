//! A provider from the output of `terraform providers schema -json`. Such a file tells the types
//! and what is sensitive, but no defaults and nothing about replacement.

use std::rc::Rc;

use planground_lang::{Diagnostic, FileId, Sources};
use serde_json::Value as Json;

use super::entry::type_from_json;
use crate::{
    Block, Contents, Field, Mode, Nested, Nesting, Provider, Release, ResourceType, Syntax,
    described::DescribedType,
};

struct GivenProvider {
    release: Rc<Release>,
    settings: Rc<Block>,
    types: Vec<(Mode, String, Rc<DescribedType>)>,
}

type Providers = Vec<(String, Rc<dyn Provider>)>;

/// Each provider in the file, with its source without a host.
pub(super) fn read(sources: &Sources, file: FileId) -> Result<Providers, Diagnostic> {
    let invalid = |line: usize, detail: String| {
        Diagnostic::error("Invalid schema file", detail)
            .at(sources.line(file, line.max(1) as u32))
            .hint("Write it with: terraform providers schema -json > schema.json")
    };

    let document: Json = serde_json::from_str(&sources.text(file))
        .map_err(|error| invalid(error.line(), format!("The file is not JSON: {error}.")))?;
    if !document["provider_schemas"].is_object() {
        return Err(invalid(1, "The file has no \"provider_schemas\".".into()));
    }

    let providers = members(&document["provider_schemas"]).map(|(address, schema)| {
        let source = address.split_once('/').map_or("", |(_, source)| source);
        let provider: Rc<dyn Provider> = Rc::new(GivenProvider::new(source, schema));
        (source.to_lowercase(), provider)
    });
    Ok(providers.collect())
}

impl GivenProvider {
    fn new(source: &str, schema: &Json) -> GivenProvider {
        let release = Rc::new(Release {
            name: source.rsplit('/').next().unwrap_or_default().into(),
            version: None,
        });

        let mut types = Vec::new();
        for (mode, key) in [
            (Mode::Managed, "resource_schemas"),
            (Mode::Data, "data_source_schemas"),
            (Mode::Ephemeral, "ephemeral_resource_schemas"),
        ] {
            for (name, schema) in members(&schema[key]) {
                let described = DescribedType {
                    release: release.clone(),
                    schema: block(&schema["block"]),
                    is_legacy: true,
                };
                types.push((mode, name.clone(), Rc::new(described)));
            }
        }

        GivenProvider {
            settings: block(&schema["provider"]["block"]),
            release,
            types,
        }
    }
}

impl Provider for GivenProvider {
    fn release(&self) -> &Rc<Release> {
        &self.release
    }

    fn resource_type(&self, mode: Mode, name: &str) -> Option<Rc<dyn ResourceType>> {
        let position = self.types.binary_search_by(|(other_mode, other, _)| {
            (*other_mode as u8, other.as_str()).cmp(&(mode as u8, name))
        });
        Some(self.types[position.ok()?].2.clone())
    }

    fn type_names(&self, mode: Mode) -> Vec<&str> {
        let of_mode = self.types.iter().filter(|(other, ..)| *other == mode);
        of_mode.map(|(_, name, _)| name.as_str()).collect()
    }

    fn settings(&self) -> Rc<Block> {
        self.settings.clone()
    }
}

/// The members of an object, sorted by name.
fn members(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    let mut members: Vec<_> = json.as_object().into_iter().flatten().collect();
    members.sort_by_key(|(name, _)| *name);
    members.into_iter()
}

fn block(schema: &Json) -> Rc<Block> {
    let attributes = members(&schema["attributes"]).map(|(name, json)| attribute(name, json));
    let blocks = members(&schema["block_types"]).map(|(name, json)| {
        let inner = block(&json["block"]);
        let nesting = nesting_of(json).unwrap_or(Nesting::List);
        let mut field = Field::new(name, nested(nesting, Syntax::Block, inner));
        field.is_required = json["min_items"].as_u64() > Some(0);
        field.is_optional = !field.is_required;
        field
    });
    Rc::new(Block::new(attributes.chain(blocks).collect()))
}

fn attribute(name: &str, schema: &Json) -> Field {
    let is = |flag: &str| schema[flag] == true;
    let (ty, nested_type) = (&schema["type"], &schema["nested_type"]);

    // Terraform lets a list or set of objects be written as blocks.
    let collection = nesting_named(ty[0].as_str()).filter(|_| ty[1][0] == "object");
    let contents = match (nesting_of(nested_type), collection) {
        (Some(nesting), _) => nested(nesting, Syntax::Attribute, block(nested_type)),
        (None, Some(nesting)) if is("required") || is("optional") => {
            let optional = |(name, ty): (&String, &Json)| {
                attribute(name, &serde_json::json!({ "type": ty, "optional": true }))
            };
            let inner = Block::new(members(&ty[1][1]).map(optional).collect());
            nested(nesting, Syntax::Either, Rc::new(inner))
        }
        _ => Contents::Value(type_from_json(ty)),
    };

    Field {
        is_required: is("required"),
        is_optional: is("optional"),
        is_computed: is("computed"),
        is_sensitive: is("sensitive"),
        is_write_only: is("write_only"),
        ..Field::new(name, contents)
    }
}

fn nested(nesting: Nesting, syntax: Syntax, block: Rc<Block>) -> Contents {
    Contents::Nested(Nested {
        nesting,
        syntax,
        block,
    })
}

fn nesting_of(schema: &Json) -> Option<Nesting> {
    nesting_named(schema["nesting_mode"].as_str())
}

fn nesting_named(name: Option<&str>) -> Option<Nesting> {
    match name? {
        "single" | "group" => Some(Nesting::Single),
        "list" => Some(Nesting::List),
        "set" => Some(Nesting::Set),
        _ => None,
    }
}
