//! Writes Terraform's version 4 state format, marked as simulated.

use planground_lang::{Type, Value, json::quote};
use rustc_hash::FxHashMap;

use super::{
    FORMAT, MARK, Object, State,
    ancestry::SetId,
    marks::{part, sensitive_paths},
};
use crate::{
    Key, TERRAFORM_VERSION,
    builtin::Builtin,
    json_document::{Document, joined},
};

/// With more stored dependencies than this in all, objects refer to shared sets instead of listing
/// them.
const FLAT_DEPENDENCIES: usize = 1_000_000;

impl State {
    /// A version 4 state file, marked as simulated.
    pub fn to_json(&self) -> String {
        let flat = self.flat_dependencies();
        let mut mark = Document::default();
        mark.raw("simulated", true).raw("format", FORMAT);
        if flat.is_none() {
            let sets = self.ancestry.sets.iter().map(|set| {
                let mut entry = Document::default();
                entry
                    .text_if("resource", set.resource.as_ref())
                    .raw("parts", joined(set.parts.iter()));
                entry.finish()
            });
            mark.raw("dependency_sets", joined(sets));
        }
        let mut outputs = Document::default();
        for (name, output) in &self.outputs {
            let mut entry = typed(&output.value);
            outputs.raw(
                name,
                entry
                    .raw_if("sensitive", output.sensitive.then_some(true))
                    .finish(),
            );
        }
        let is_same = |a: &Object, b: &Object| {
            a.address.module == b.address.module && a.address.resource == b.address.resource
        };
        let resources: Vec<String> = self
            .readings
            .chunk_by(is_same)
            .chain(self.objects.chunk_by(is_same))
            .map(|objects| resource(objects, flat.as_ref()))
            .collect();
        format!(
            "{{\n  \"version\": 4,\n  \"terraform_version\": \"{TERRAFORM_VERSION}\",\n  \"serial\": {},\n  \
             \"lineage\": \"simulated-by-planground\",\n  \"{MARK}\": {},\n  \"outputs\": {},\n  \
             \"resources\": [{}{}],\n  \"check_results\": null\n}}\n",
            self.serial,
            mark.finish(),
            outputs.finish(),
            resources.join(","),
            if resources.is_empty() { "" } else { "\n  " },
        )
    }

    /// Each set that an object has, as a JSON list.
    pub(crate) fn flat_dependencies(&self) -> Option<FxHashMap<SetId, (usize, String)>> {
        let (mut lists, mut total) = (FxHashMap::default(), 0);
        for set in self.objects.iter().filter_map(|object| object.dependencies) {
            let flatten = || {
                let mut names: Vec<String> = self
                    .ancestry
                    .resources(set, |_| true)
                    .iter()
                    .map(ToString::to_string)
                    .collect();
                names.sort();
                names.dedup();
                (names.len(), joined(names.iter().map(|name| quote(name))))
            };
            total += lists.entry(set).or_insert_with(flatten).0;
            if total > FLAT_DEPENDENCIES {
                return None;
            }
        }
        Some(lists)
    }
}

fn typed(value: &Value) -> Document {
    let mut entry = Document::default();
    entry
        .value("value", value)
        .raw("type", value.written_type().to_json());
    entry
}

fn resource(objects: &[Object], flat: Option<&FxHashMap<SetId, (usize, String)>>) -> String {
    let Object {
        address, provider, ..
    } = &objects[0];
    let instances: Vec<String> = objects
        .iter()
        .map(|object| format!("\n      {}", instance(object, flat)))
        .collect();
    let mut entry = Document::default();
    entry
        .text_if(
            "module",
            (!address.module.is_root()).then_some(&address.module),
        )
        .text("mode", address.resource.mode.prefix().unwrap_or("managed"));
    entry
        .text("type", &address.resource.kind)
        .text("name", &address.resource.name)
        .text("provider", provider);
    format!(
        "\n    {}",
        entry
            .raw("instances", format_args!("[{}\n    ]", instances.join(",")))
            .finish()
    )
}

fn instance(object: &Object, flat: Option<&FxHashMap<SetId, (usize, String)>>) -> String {
    let is_builtin = Builtin::of(&object.address.resource).is_some();
    let mut attributes = Document::default();
    for (name, value) in object.attributes.entries().unwrap_or_default() {
        if is_builtin
            && Builtin::type_of(name) == Type::Dynamic
            && !(value.is_null() && value.ty() == Type::Dynamic)
        {
            attributes.raw(name, typed(value).finish());
        } else {
            attributes.value(name, value);
        }
    }
    let mut mark = Document::default();
    mark.text("seed", format_args!("{:016x}", object.seed));
    mark.raw_if(
        "computed",
        object
            .computed
            .as_ref()
            .map(|names| joined(names.iter().map(|name| quote(name)))),
    );
    mark.raw_if(
        "dependency_set",
        object.dependencies.filter(|_| flat.is_none()),
    );
    let paths = sensitive_paths(&object.attributes);
    let mut entry = Document::default();
    entry.raw_if(
        "index_key",
        object.address.key.to_value().map(|key| key.to_json()),
    );
    entry
        .text_if("status", object.tainted.then_some("tainted"))
        .text_if("deposed", object.deposed.as_ref());
    entry
        .raw("schema_version", 0)
        .raw("attributes", attributes.finish());
    entry.raw(
        "sensitive_attributes",
        joined(paths.iter().map(|path| steps(&object.attributes, path))),
    );
    entry.raw_if(
        "dependencies",
        object
            .dependencies
            .and_then(|set| Some(&flat?.get(&set)?.1)),
    );
    entry.raw_if(
        "create_before_destroy",
        object.create_before_destroy.then_some(true),
    );
    entry.raw(MARK, mark.finish()).finish()
}

fn steps(attributes: &Value, path: &[Key]) -> String {
    let mut container = Some(attributes);
    joined(path.iter().map(|key| {
        let is_map = container.is_some_and(|value| matches!(value.ty(), Type::Map(_)));
        container = container.and_then(|value| part(value, key));
        let mut step = Document::default();
        match (key, key.to_value()) {
            (Key::Name(name), _) if !is_map => step.text("type", "get_attr").text("value", name),
            (_, key) => step
                .text("type", "index")
                .raw("value", typed(&key.unwrap_or_else(Value::null)).finish()),
        };
        step.finish()
    }))
}
