//! Writes Terraform's version 4 state format, marked as simulated. The structs here have the
//! format's fields, in its order.

use planground_lang::{Type, Value};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{
    EXTENSION_FORMAT, Object, State,
    dependency_sets::{DependencySet, DependencySetId},
    layout::ObjectPerLine,
    paths::{part, sensitive_paths},
};
use crate::{
    Address, Key, ModulePath, ProviderAddress, TERRAFORM_VERSION,
    serialize::{JsonKey, JsonValue, Members, Streamed, Text, is_false, to_json_text},
};

/// If the objects' lists of dependencies would have more entries than this in all, the objects
/// refer to shared sets instead.
const MAX_LISTED_DEPENDENCIES: usize = 1_000_000;

/// The sorted addresses in each dependency set that some object has.
pub(crate) type DependencyLists = FxHashMap<DependencySetId, Vec<String>>;

impl State {
    /// A version 4 state file, marked as simulated.
    pub fn to_json(&self) -> String {
        let lists = self.dependency_lists();
        let shared_sets = || {
            self.dependency_sets
                .sets
                .iter()
                .map(SharedSet::new)
                .collect()
        };
        let outputs = self.outputs.iter().map(|(name, output)| {
            (
                &**name,
                Output {
                    typed: TypedValue::new(&output.value),
                    sensitive: output.sensitive,
                },
            )
        });

        let is_same_block = |a: &Object, b: &Object| a.address.is_sibling_of(&b.address);
        let resources = || {
            let data_sources = self.data_results.chunk_by(is_same_block);
            let managed = self.objects.chunk_by(is_same_block);
            data_sources
                .chain(managed)
                .map(|objects| resource(objects, lists.as_ref()))
        };

        let file = StateFile {
            version: 4,
            terraform_version: TERRAFORM_VERSION,
            serial: self.serial,
            lineage: "simulated-by-planground",
            planground: FileExtension {
                simulated: true,
                format: EXTENSION_FORMAT,
                dependency_sets: lists.is_none().then(shared_sets),
            },
            outputs: outputs.collect(),
            resources: Streamed(resources),
            check_results: (),
        };
        to_json_text(&file, ObjectPerLine::default())
    }

    /// The objects' dependencies as flat lists, or `None` if those would be too long.
    pub(crate) fn dependency_lists(&self) -> Option<DependencyLists> {
        let mut lists = DependencyLists::default();
        let mut total = 0;
        for set in self.objects.iter().filter_map(|object| object.dependencies) {
            let list = lists.entry(set).or_insert_with(|| {
                let resources = self.dependency_sets.resources(set);
                let mut names: Vec<String> = resources.iter().map(ToString::to_string).collect();
                names.sort();
                names.dedup();
                names
            });

            total += list.len();
            if total > MAX_LISTED_DEPENDENCIES {
                return None;
            }
        }
        Some(lists)
    }
}

#[derive(Serialize)]
struct StateFile<'a, Resources> {
    version: u8,
    terraform_version: &'static str,
    serial: u64,
    lineage: &'static str,
    planground: FileExtension<'a>,
    outputs: Members<'a, Output>,
    resources: Resources,
    check_results: (),
}

#[derive(Serialize)]
struct FileExtension<'a> {
    simulated: bool,
    format: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    dependency_sets: Option<Vec<SharedSet<'a>>>,
}

#[derive(Serialize)]
struct SharedSet<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    resource: Option<Text<&'a Address>>,
    parts: Vec<u32>,
}

impl SharedSet<'_> {
    fn new(set: &DependencySet) -> SharedSet<'_> {
        SharedSet {
            resource: set.resource.as_ref().map(Text),
            parts: set.parts.iter().map(|part| part.raw()).collect(),
        }
    }
}

#[derive(Serialize)]
struct Output {
    #[serde(flatten)]
    typed: TypedValue,
    #[serde(skip_serializing_if = "is_false")]
    sensitive: bool,
}

/// A value with its type, for where no schema says what the type is.
#[derive(Serialize)]
struct TypedValue {
    value: JsonValue,
    r#type: Type,
}

impl TypedValue {
    fn new(value: &Value) -> TypedValue {
        TypedValue {
            value: JsonValue(value.clone()),
            r#type: value.written_type(),
        }
    }
}

#[derive(Serialize)]
struct Resource<'a, Instances> {
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<Text<&'a ModulePath>>,
    mode: &'static str,
    r#type: &'a str,
    name: &'a str,
    provider: Text<&'a ProviderAddress>,
    instances: Instances,
}

/// `objects` are those of one block in one module instance, and there is at least one.
fn resource<'a>(objects: &'a [Object], lists: Option<&'a DependencyLists>) -> impl Serialize {
    let Object {
        address, provider, ..
    } = &objects[0];
    Resource {
        module: address.module.unless_root().map(Text),
        mode: address.resource.mode.name(),
        r#type: &address.resource.kind,
        name: &address.resource.name,
        provider: Text(provider),
        instances: Streamed(move || {
            objects
                .iter()
                .map(move |object| Instance::new(object, lists))
        }),
    }
}

#[derive(Serialize)]
struct Instance<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    index_key: Option<JsonKey<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposed: Option<&'a str>,
    schema_version: u8,
    attributes: Members<'a, Attribute>,
    sensitive_attributes: Vec<Vec<PathStep>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dependencies: Option<&'a Vec<String>>,
    #[serde(skip_serializing_if = "is_false")]
    create_before_destroy: bool,
    planground: InstanceExtension<'a>,
}

#[derive(Serialize)]
struct InstanceExtension<'a> {
    seed: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    computed: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "is_false")]
    typed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    dependency_set: Option<u32>,
}

impl<'a> Instance<'a> {
    fn new(object: &'a Object, lists: Option<&'a DependencyLists>) -> Instance<'a> {
        let (dependencies, dependency_set) = match (object.dependencies, lists) {
            (None, _) => (None, None),
            (Some(set), Some(lists)) => (lists.get(&set), None),
            (Some(set), None) => (None, Some(set.raw())),
        };

        Instance {
            index_key: JsonKey::of(&object.address.key),
            status: object.tainted.then_some("tainted"),
            deposed: object.deposed.as_deref(),
            schema_version: 0,
            attributes: attributes(object),
            sensitive_attributes: sensitive_paths(&object.attributes)
                .iter()
                .map(|path| path_steps(&object.attributes, path))
                .collect(),
            dependencies,
            create_before_destroy: object.create_before_destroy,
            planground: InstanceExtension {
                seed: format!("{:016x}", object.seed),
                computed: object
                    .computed
                    .as_ref()
                    .map(|names| names.iter().map(|name| &**name).collect()),
                typed: object.is_typed && !object.is_real(),
                dependency_set,
            },
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Attribute {
    Plain(JsonValue),
    Typed(TypedValue),
}

fn attributes(object: &Object) -> Members<'_, Attribute> {
    let built_in = object.address.resource.built_in_type();
    let has_any_type = |name: &str| {
        let field = built_in
            .as_ref()
            .and_then(|known| known.schema().field(name));
        field.is_some_and(|field| *field.ty() == Type::Dynamic)
    };
    let attribute = |name: &str, value: &Value| {
        let is_untyped_null = value.is_null() && value.ty() == Type::Dynamic;
        if has_any_type(name) && !is_untyped_null {
            Attribute::Typed(TypedValue::new(value))
        } else {
            Attribute::Plain(JsonValue(value.clone()))
        }
    };

    let entries = object.attributes.entries().unwrap_or_default();
    entries
        .iter()
        .map(|(name, value)| (&**name, attribute(name, value)))
        .collect()
}

#[derive(Serialize)]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
enum PathStep {
    GetAttr(String),
    Index(TypedValue),
}

/// Terraform tells an object's attribute from a map's key, so this follows the path through the
/// value.
fn path_steps(attributes: &Value, path: &[Key]) -> Vec<PathStep> {
    let mut steps = Vec::with_capacity(path.len());
    let mut container = Some(attributes);
    for key in path {
        let is_in_map = container.is_some_and(|value| matches!(value.ty(), Type::Map(_)));
        steps.push(match key {
            Key::Name(name) if !is_in_map => PathStep::GetAttr(name.to_string()),
            _ => PathStep::Index(TypedValue::new(&key.to_value().unwrap_or_else(Value::null))),
        });
        container = container.and_then(|value| part(value, key));
    }
    steps
}
