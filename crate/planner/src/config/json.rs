//! Reads Terraform's JSON syntax as blocks. Without schemas, a provider's nested blocks read as
//! arguments.

use planground_lang::{
    Attribute, Block, Body, Expression, FileId, Json, JsonKind, Label, Member, Sources, json,
};

use crate::problems::Problems;

pub(super) fn read(sources: &Sources, file: FileId, problems: &mut Problems) -> Body {
    if sources.text(file).trim().is_empty() {
        return Body::default();
    }
    let Some(document) = problems.take(json::parse(sources, file)) else {
        return Body::default();
    };
    Reader { sources, problems }.body("", &document)
}

/// The blocks of a `.tf.json` file, and whether it has errors. A part with an error is left out.
pub fn parse_json_configuration(sources: &Sources, file: FileId) -> (Body, bool) {
    let mut problems = Problems::default();
    (read(sources, file, &mut problems), problems.has_errors())
}

/// How many labels `name` has if it is a block inside `parent`, which is empty at the top level.
fn labels_of(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        ("", "resource" | "data" | "ephemeral" | "action") | ("check", "data") => Some(2),
        ("", "variable" | "output" | "module" | "provider" | "check")
        | ("resource" | "data" | "ephemeral" | "provider" | "content", "dynamic")
        | ("terraform", "backend")
        | ("resource" | "removed", "provisioner") => Some(1),
        ("", _)
        | ("resource" | "data" | "ephemeral" | "module" | "removed", "lifecycle")
        | ("resource" | "data", "timeouts")
        | ("resource" | "provisioner" | "removed", "connection")
        | ("lifecycle", "precondition" | "postcondition" | "rolling" | "action_trigger")
        | ("output", "precondition")
        | ("variable", "validation")
        | ("check", "assert")
        | ("dynamic", "content")
        | ("cloud", "workspaces")
        | ("terraform", "required_providers" | "cloud") => Some(0),
        _ => None,
    }
}

struct Reader<'a> {
    sources: &'a Sources,
    problems: &'a mut Problems,
}

impl Reader<'_> {
    /// The members of an object, or of each object in an array.
    fn members<'j>(&mut self, json: &'j Json) -> Vec<&'j Member> {
        let mut members = Vec::new();
        for part in json.as_array().unwrap_or(std::slice::from_ref(json)) {
            match &part.kind {
                JsonKind::Object(found) => {
                    members.extend(found.iter().filter(|member| &*member.key != "//"))
                }
                JsonKind::Null => {}
                _ => self.problems.error(
                    part.span,
                    "Incorrect JSON value type",
                    "A block is written as an object.",
                ),
            }
        }
        members
    }

    fn body(&mut self, kind: &str, json: &Json) -> Body {
        let mut body = Body::default();
        for member in self.members(json) {
            let Member {
                key,
                key_span,
                value,
            } = member;
            if let Some(count) = labels_of(kind, key) {
                self.blocks(member, count, Vec::new(), value, &mut body.blocks);
                continue;
            }
            let is_literal = matches!(
                (kind, &**key),
                ("variable", "default") | ("variable" | "output", "description")
            );
            let expression = match is_literal {
                true => Some(Expression::from_json_data(value)),
                false => self
                    .problems
                    .take(Expression::from_json(self.sources, value)),
            };
            let (name, name_span, span) = (key.clone(), *key_span, key_span.to(value.span));
            body.attributes.extend(expression.map(|value| Attribute {
                name,
                name_span,
                span,
                value,
            }));
        }
        body
    }

    fn blocks(
        &mut self,
        kind: &Member,
        count: usize,
        labels: Vec<Label>,
        json: &Json,
        blocks: &mut Vec<Block>,
    ) {
        if labels.len() < count {
            for Member {
                key,
                key_span,
                value,
            } in self.members(json)
            {
                let labels = labels
                    .iter()
                    .cloned()
                    .chain([Label {
                        text: key.clone(),
                        span: *key_span,
                    }])
                    .collect();
                self.blocks(kind, count, labels, value, blocks);
            }
            return;
        }
        for part in json
            .as_array()
            .unwrap_or(std::slice::from_ref(json))
            .iter()
            .filter(|part| !part.is_null())
        {
            let start = labels.last().map_or(kind.key_span, |label| label.span);
            let header = planground_lang::Span {
                end: part.span.start + 1,
                ..part.span
            };
            let body = self.body(&kind.key, part);
            blocks.push(Block {
                kind: kind.key.clone(),
                labels: labels.clone(),
                body,
                header,
                span: start.to(part.span),
            });
        }
    }
}
