//! Lists the values in a state file, and decides which of them are secrets.
//!
//! Stand-ins are written into the state's own text, so this needs the position of every value. That
//! is why it uses the language's JSON parser, and not the planner's reader of states.

use std::ops::Range;
use std::rc::Rc;

use planground_lang::{Json, JsonKind, Member, Part, Span, Type, Value, json};
use planground_planner::{is_credential_attribute, is_credential_name};
use planground_provider::{Block, Facts, Field, Mode};

use crate::findings::Findings;
use crate::flow::Flow;
use crate::program::Program;
use crate::{Reason, appearance};

const REMOTE_STATE: &str = "terraform_remote_state";

/// A state file in version 4 of Terraform's format.
pub struct StateFile {
    pub path: Rc<str>,
    pub values: Vec<StoredValue>,
    /// The data that only providers and Terraform itself read, such as each object's `private`.
    pub unread: Vec<Range<usize>>,
}

/// A string or a number, at any depth of an attribute or an output.
pub struct StoredValue {
    pub span: Span,
    pub value: Value,
    /// The resource as references spell it, without its module. It is `None` for an output.
    pub resource: Option<Rc<str>>,
    /// The name of the top-level attribute, or of the output.
    pub attribute: Rc<str>,
    /// Whether it is the provider's default for its field, which says nothing about the owner.
    pub is_default: bool,
    /// Whether its field takes an argument of the `provider` block in place of a default.
    pub is_inherited: bool,
    /// Whether the state marks the value as sensitive, or it has the name of a credential.
    is_sensitive: bool,
}

/// The attribute or output that values are being read from.
#[derive(Clone, Copy)]
struct Owner<'a> {
    resource: Option<&'a Rc<str>>,
    attribute: &'a Rc<str>,
}

/// What the state and the schema say about a value, such as which of its parts are sensitive.
struct Description<'a> {
    /// Whether the value is sensitive as a whole.
    is_sensitive: bool,
    /// The paths of keys that lead from the value to its sensitive parts.
    paths: Vec<&'a [Value]>,
    /// The schema of the value, if it is an object or a list of them.
    schema: Option<&'a Block>,
    /// What is known of the field that holds the value.
    facts: Option<&'a Facts>,
}

impl StateFile {
    /// Reads the file if it is a state. A state that cannot be read is a secret as a whole.
    pub(crate) fn read(
        program: &Program,
        path: &str,
        findings: &mut Findings<'_>,
    ) -> Option<StateFile> {
        let text = findings.text(path)?;
        let is_named_as_state =
            path.contains(".tfstate") || program.state_paths.iter().any(|state| state == path);
        let looks_like_state = text.trim_start().starts_with('{') && text.contains("\"lineage\"");
        if !is_named_as_state && !looks_like_state {
            return None;
        }

        let sources = &program.sources;
        let document = sources
            .load(path)
            .and_then(|file| json::parse(sources, file))
            .ok()
            .filter(|document| document.get("version").and_then(Json::as_i64) == Some(4));
        let Some(document) = document else {
            let reason = Reason::StoredIn("a state that cannot be read".into());
            findings.add_file(path, &reason);
            return None;
        };

        let mut state = StateFile {
            path: path.into(),
            values: Vec::new(),
            unread: Vec::new(),
        };
        for Member { key, value, .. } in members(Some(&document)) {
            match &**key {
                "version" | "terraform_version" | "serial" | "planground" => {}
                "outputs" => state.read_outputs(value),
                "resources" => {
                    for resource in elements(Some(value)) {
                        state.read_resource(resource, program);
                    }
                }
                _ => state.add_unread(value),
            }
        }
        Some(state)
    }

    /// Adds the state's secrets to `findings`, and the rest of the state as one more.
    pub(crate) fn search(&self, flow: &Flow, findings: &mut Findings<'_>) {
        findings.add_file(&self.path, &Reason::RestOfState);

        for stored in &self.values {
            if stored.is_sensitive || stored.flows_into_sink(flow) || stored.looks_secret() {
                let owner = stored.resource.as_deref().unwrap_or("output");
                let reason = Reason::StoredIn(format!("{owner}.{}", stored.attribute).into());
                findings.add_json_value(stored.span, &stored.value, &reason);
            }
        }
    }

    fn read_outputs(&mut self, outputs: &Json) {
        for Member { key, value, .. } in members(Some(outputs)) {
            let owner = Owner {
                resource: None,
                attribute: key,
            };
            let is_marked = value.get("sensitive").and_then(Json::as_bool) == Some(true);
            let description = Description::sensitive_if(is_marked || is_credential_name(key));
            self.read_value(value.get("value").unwrap_or(value), owner, &description);
        }
    }

    fn read_resource(&mut self, resource: &Json, program: &Program) {
        let field = |name| resource.get(name).and_then(Json::as_str).unwrap_or("");
        let prefix = if field("mode") == "data" { "data." } else { "" };
        let resource_type = field("type");
        let mode = if prefix.is_empty() {
            Mode::Managed
        } else {
            Mode::Data
        };
        let schema = program.schema_of(Some(mode), resource_type);
        let address: Rc<str> = format!("{prefix}{resource_type}.{}", field("name")).into();

        for instance in elements(resource.get("instances")) {
            let paths: Vec<Vec<Value>> = elements(instance.get("sensitive_attributes"))
                .iter()
                .map(sensitive_path)
                .collect();
            let of_object = Description {
                is_sensitive: false,
                paths: paths.iter().map(Vec::as_slice).collect(),
                schema: schema.as_deref(),
                facts: None,
            };

            for Member { key, value, .. } in members(instance.get("attributes")) {
                if resource_type == REMOTE_STATE && &**key == "outputs" {
                    self.read_remote_outputs(&address, value);
                    continue;
                }

                let owner = Owner {
                    resource: Some(&address),
                    attribute: key,
                };
                let mut description = of_object.at(&Value::string(key.clone()));
                description.is_sensitive |= is_credential_attribute(resource_type, key);
                self.read_value(value, owner, &description);
            }

            for name in ["private", "identity", "attributes_flat"] {
                if let Some(unread) = instance.get(name) {
                    self.add_unread(unread);
                }
            }
        }
    }

    /// A configuration uses only a few of another root module's outputs. So each of them counts as
    /// an attribute of its own, and the unused ones can be replaced.
    fn read_remote_outputs(&mut self, resource: &Rc<str>, outputs: &Json) {
        let outputs = dynamic_value(outputs).unwrap_or(outputs);
        for Member { key, value, .. } in members(Some(outputs)) {
            let owner = Owner {
                resource: Some(resource),
                attribute: key,
            };
            let description = Description::sensitive_if(is_credential_name(key));
            self.read_value(value, owner, &description);
        }
    }

    fn read_value(&mut self, json: &Json, owner: Owner<'_>, description: &Description<'_>) {
        match &json.kind {
            JsonKind::Null | JsonKind::Bool(_) => {}
            JsonKind::Number(_) | JsonKind::String(_) => {
                let value = json.to_value();
                self.values.push(StoredValue {
                    span: json.span,
                    resource: owner.resource.cloned(),
                    attribute: owner.attribute.clone(),
                    is_default: description
                        .facts
                        .is_some_and(|facts| facts.is_default(&value)),
                    is_inherited: description.facts.is_some_and(Facts::is_inherited),
                    is_sensitive: description.is_sensitive,
                    value,
                });
            }
            JsonKind::Array(elements) => {
                for (position, element) in (0..).zip(elements) {
                    self.read_value(element, owner, &description.at(&Value::int(position)));
                }
            }
            JsonKind::Object(members) => {
                if let Some(value) = dynamic_value(json) {
                    self.read_value(value, owner, description);
                    return;
                }
                for Member { key, value, .. } in members {
                    let mut description = description.at(&Value::string(key.clone()));
                    description.is_sensitive = description.is_sensitive || is_credential_name(key);
                    self.read_value(value, owner, &description);
                }
            }
        }
    }

    fn add_unread(&mut self, json: &Json) {
        if !json.is_null() {
            self.unread.push(json.span.range());
        }
    }
}

impl StoredValue {
    pub fn resource_type(&self) -> Option<&str> {
        self.resource.as_ref()?.rsplit('.').nth(1)
    }

    fn flows_into_sink(&self, flow: &Flow) -> bool {
        let is_in = |part: &Part| part.may_be_in(&self.attribute);

        // An output of this state may be what a `terraform_remote_state` reads.
        let resource = match &self.resource {
            Some(resource) if self.resource_type() != Some(REMOTE_STATE) => resource,
            _ => return flow.remote_outputs.iter().any(is_in),
        };

        // Other objects have this object's id too, so it does not become a secret just because the
        // whole object flows into a sensitive output.
        let is_id = &*self.attribute == "id";
        let mut parts = flow.resources.get(resource).into_iter().flatten();
        parts.any(|part| is_in(part) && !(is_id && part.first().is_none()))
    }

    fn looks_secret(&self) -> bool {
        let text = self.value.as_str();
        text.is_some_and(|text| !appearance::credentials(text).is_empty())
    }
}

impl<'a> Description<'a> {
    fn sensitive_if(is_sensitive: bool) -> Self {
        Description {
            is_sensitive,
            paths: Vec::new(),
            schema: None,
            facts: None,
        }
    }

    /// The description of the element or attribute with this key.
    fn at(&self, key: &Value) -> Description<'a> {
        let paths: Vec<&[Value]> = self
            .paths
            .iter()
            .filter_map(|path| path.split_first())
            .filter(|(first, _)| first.same_as(key))
            .map(|(_, rest)| rest)
            .collect();
        let field = key.as_str().and_then(|name| self.schema?.field(name));
        let nested = field.and_then(Field::nested).map(|nested| &*nested.block);
        Description {
            is_sensitive: self.is_sensitive
                || paths.iter().any(|path| path.is_empty())
                || field.is_some_and(|field| field.is_sensitive),
            paths,
            schema: if key.as_str().is_some() {
                nested
            } else {
                self.schema
            },
            facts: field.map(|field| &field.facts),
        }
    }
}

/// The elements of an array. Anything else has none.
fn elements(json: Option<&Json>) -> &[Json] {
    json.and_then(Json::as_array).unwrap_or_default()
}

/// The members of an object. Anything else has none.
fn members(json: Option<&Json>) -> &[Member] {
    json.and_then(Json::as_object).unwrap_or_default()
}

/// The value within `{"value": …, "type": …}`, which is how a state writes an attribute that has no
/// fixed type.
fn dynamic_value(json: &Json) -> Option<&Json> {
    let has_type = json.as_object()?.len() == 2 && Type::from_json(json.get("type")?).is_ok();
    if has_type { json.get("value") } else { None }
}

/// The keys in one entry of `sensitive_attributes`. An index is wrapped in an object with its type.
fn sensitive_path(steps: &Json) -> Vec<Value> {
    elements(Some(steps))
        .iter()
        .filter_map(|step| step.get("value"))
        .map(|key| key.get("value").unwrap_or(key).to_value())
        .collect()
}
