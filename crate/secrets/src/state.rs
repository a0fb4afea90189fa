//! The values in a state file, and which of them are secrets.

use std::ops::Range;
use std::rc::Rc;

use planground_lang::{Json, JsonKind, Part, Span, Value, json};
use planground_planner::{is_credential_attribute, is_credential_name};

use crate::findings::Findings;
use crate::meaning::Flow;
use crate::program::Program;
use crate::{Reason, appearance};

/// A version 4 state.
pub struct StateFile {
    pub path: Rc<str>,
    pub values: Vec<StoredValue>,
    /// Data that only providers and Terraform itself read, such as each object's `private`.
    pub unread: Vec<Range<usize>>,
}

/// A string or a number, at any depth of an attribute or an output.
pub struct StoredValue {
    pub span: Span,
    pub value: Value,
    /// The resource as references spell it, without its module. None for an output.
    pub resource: Option<Rc<str>>,
    /// The top-level attribute, or the output.
    pub attribute: Rc<str>,
    /// Whether the state marks it as sensitive, or it has the name of a credential.
    is_marked: bool,
}

impl StoredValue {
    pub fn resource_type(&self) -> Option<&str> {
        self.resource.as_ref()?.rsplit('.').nth(1)
    }
}

impl StateFile {
    /// Reads the file if it is a state. One that cannot be read as such is a secret as a whole.
    pub(super) fn read(
        program: &Program,
        path: &str,
        findings: &mut Findings<'_>,
    ) -> Option<StateFile> {
        let text = findings.text(path)?;
        let has_name =
            path.contains(".tfstate") || program.state_paths.iter().any(|named| named == path);
        let has_form = text.trim_start().starts_with('{') && text.contains("\"lineage\"");
        if !has_name && !has_form {
            return None;
        }

        let document = program
            .sources
            .load(path)
            .and_then(|file| json::parse(&program.sources, file))
            .ok();
        let Some(document) =
            document.filter(|found| found.get("version").and_then(Json::as_i64) == Some(4))
        else {
            findings.add_file(path, Reason::StoredIn("a state that cannot be read".into()));
            return None;
        };

        let mut state = StateFile {
            path: path.into(),
            values: Vec::new(),
            unread: Vec::new(),
        };
        for member in document.as_object().unwrap_or_default() {
            match &*member.key {
                "version" | "terraform_version" | "serial" | "planground" => {}
                "outputs" => state.read_outputs(&member.value),
                "resources" => {
                    elements(Some(&member.value)).for_each(|resource| state.read_resource(resource))
                }
                _ => state.add_unread(&member.value),
            }
        }
        Some(state)
    }

    fn read_outputs(&mut self, outputs: &Json) {
        for output in outputs.as_object().unwrap_or_default() {
            let is_sensitive = output.value.get("sensitive").and_then(Json::as_bool) == Some(true);
            let owner = Owner {
                resource: None,
                attribute: output.key.clone(),
            };
            let value = output.value.get("value").unwrap_or(&output.value);
            self.read_value(
                value,
                &owner,
                is_sensitive || is_credential_name(&output.key),
                &[],
            );
        }
    }

    fn read_resource(&mut self, resource: &Json) {
        let text = |name| {
            resource
                .get(name)
                .and_then(Json::as_str)
                .unwrap_or_default()
        };
        let prefix = if text("mode") == "data" { "data." } else { "" };
        let name: Rc<str> = format!("{prefix}{}.{}", text("type"), text("name")).into();

        for instance in elements(resource.get("instances")) {
            let paths: Vec<Vec<Value>> = elements(instance.get("sensitive_attributes"))
                .map(sensitive_path)
                .collect();
            let paths: Vec<&[Value]> = paths.iter().map(Vec::as_slice).collect();

            for attribute in instance
                .get("attributes")
                .and_then(Json::as_object)
                .unwrap_or_default()
            {
                if text("type") == "terraform_remote_state" && &*attribute.key == "outputs" {
                    self.read_remote_outputs(&name, &attribute.value);
                    continue;
                }
                let owner = Owner {
                    resource: Some(name.clone()),
                    attribute: attribute.key.clone(),
                };
                let is_marked = is_credential_attribute(text("type"), &attribute.key);
                let paths = below(&paths, &Value::string(attribute.key.clone()));
                self.read_value(&attribute.value, &owner, is_marked, &paths);
            }
            for unread in ["private", "identity", "attributes_flat"]
                .into_iter()
                .filter_map(|name| instance.get(name))
            {
                self.add_unread(unread);
            }
        }
    }

    /// A configuration uses few of another root module's outputs, so each counts as an attribute of
    /// its own.
    fn read_remote_outputs(&mut self, resource: &Rc<str>, outputs: &Json) {
        for output in typed_value(outputs)
            .unwrap_or(outputs)
            .as_object()
            .unwrap_or_default()
        {
            let owner = Owner {
                resource: Some(resource.clone()),
                attribute: output.key.clone(),
            };
            self.read_value(&output.value, &owner, is_credential_name(&output.key), &[]);
        }
    }

    /// `paths` lead from this value to its sensitive parts.
    fn read_value(&mut self, json: &Json, owner: &Owner, is_marked: bool, paths: &[&[Value]]) {
        let is_marked = is_marked || paths.iter().any(|path| path.is_empty());
        match &json.kind {
            JsonKind::Null | JsonKind::Bool(_) => {}
            JsonKind::Number(_) | JsonKind::String(_) => {
                let Owner {
                    resource,
                    attribute,
                } = owner.clone();
                self.values.push(StoredValue {
                    span: json.span,
                    value: json.to_value(),
                    resource,
                    attribute,
                    is_marked,
                });
            }
            JsonKind::Array(elements) => {
                for (position, element) in (0..).zip(elements) {
                    self.read_value(
                        element,
                        owner,
                        is_marked,
                        &below(paths, &Value::int(position)),
                    );
                }
            }
            JsonKind::Object(members) => match typed_value(json) {
                Some(value) => self.read_value(value, owner, is_marked, paths),
                None => {
                    for member in members {
                        let paths = below(paths, &Value::string(member.key.clone()));
                        self.read_value(
                            &member.value,
                            owner,
                            is_marked || is_credential_name(&member.key),
                            &paths,
                        );
                    }
                }
            },
        }
    }

    fn add_unread(&mut self, json: &Json) {
        self.unread
            .extend((!json.is_null()).then(|| json.span.range()));
    }

    pub(super) fn search(&self, flow: &Flow, findings: &mut Findings<'_>) {
        findings.add_file(&self.path, Reason::RestOfState);

        for stored in &self.values {
            let parts = stored
                .resource
                .as_ref()
                .and_then(|resource| flow.resources.get(resource));
            let is_remote = stored
                .resource_type()
                .is_none_or(|kind| kind == "terraform_remote_state");
            // Other objects hold an id, so a sensitive output of a whole resource does not make
            // that secret.
            let reaches = |part: &Part| {
                part.may_be_in(&stored.attribute)
                    && (part.first().is_some() || &*stored.attribute != "id")
            };
            let looks_secret = || {
                stored
                    .value
                    .as_str()
                    .is_some_and(|text| !appearance::credentials(text).is_empty())
            };

            let is_reached = match is_remote {
                true => flow
                    .remote_outputs
                    .iter()
                    .any(|part| part.may_be_in(&stored.attribute)),
                false => parts.is_some_and(|parts| parts.iter().any(reaches)),
            };

            if stored.is_marked || is_reached || looks_secret() {
                let owner = stored.resource.as_deref().unwrap_or("output");
                let reason = Reason::StoredIn(format!("{owner}.{}", stored.attribute).into());
                findings.add_json_value(stored.span, &stored.value, &reason);
            }
        }
    }
}

#[derive(Clone)]
struct Owner {
    resource: Option<Rc<str>>,
    attribute: Rc<str>,
}

fn elements(json: Option<&Json>) -> impl Iterator<Item = &Json> {
    json.and_then(Json::as_array).unwrap_or_default().iter()
}

/// The value within `{"value": …, "type": …}`, which is how a state writes an attribute that has no
/// fixed type.
fn typed_value(json: &Json) -> Option<&Json> {
    let is_typed =
        json.as_object()?.len() == 2 && planground_lang::Type::from_json(json.get("type")?).is_ok();
    json.get("value").filter(|_| is_typed)
}

/// The keys of one entry of `sensitive_attributes`.
fn sensitive_path(steps: &Json) -> Vec<Value> {
    let keys = elements(Some(steps)).filter_map(|step| step.get("value"));
    keys.map(|key| key.get("value").unwrap_or(key).to_value())
        .collect()
}

/// The rest of each path that starts with `key`.
fn below<'a>(paths: &[&'a [Value]], key: &Value) -> Vec<&'a [Value]> {
    let splits = paths.iter().filter_map(|path| path.split_first());
    splits
        .filter(|(first, _)| first.same_as(key))
        .map(|(_, rest)| rest)
        .collect()
}
