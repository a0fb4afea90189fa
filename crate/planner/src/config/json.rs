//! Reads Terraform's JSON syntax as blocks. Only a schema can tell a provider's nested blocks
//! from objects, so without one those are read as arguments.

use std::rc::Rc;

use planground_lang::{
    Attribute, Block, Body, Expression, FileId, Json, JsonKind, Label, Member, Sources, Span, json,
};
use planground_provider::{self as provider, Catalog, Mode, Syntax};

use crate::problems::Problems;

/// The type of block that the top level of a file is treated as.
const TOP_LEVEL: &str = "";

/// The blocks of a `.tf.json` file, and whether it has errors. A part with an error is left out.
pub fn parse_json_configuration(
    sources: &Sources,
    file: FileId,
    catalog: &Catalog,
) -> (Body, bool) {
    let mut problems = Problems::default();
    (
        read(sources, file, catalog, &mut problems),
        problems.has_errors(),
    )
}

pub(super) fn read(
    sources: &Sources,
    file: FileId,
    catalog: &Catalog,
    problems: &mut Problems,
) -> Body {
    if sources.text(file).trim().is_empty() {
        return Body::default();
    }

    match problems.ok(json::parse(sources, file)) {
        Some(document) => Reader {
            sources,
            catalog,
            problems,
        }
        .read_body(TOP_LEVEL, None, &document),
        None => Body::default(),
    }
}

/// How many labels `name` has, if it is a block inside a block of the type `parent`.
fn label_count(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        (TOP_LEVEL, "resource" | "data" | "ephemeral" | "action") | ("check", "data") => Some(2),
        (TOP_LEVEL, "variable" | "output" | "module" | "provider" | "check")
        | ("resource" | "data" | "ephemeral" | "provider" | "content", "dynamic")
        | ("terraform", "backend")
        | ("resource" | "removed", "provisioner") => Some(1),
        (TOP_LEVEL, _)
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

/// The JSON syntax allows an array of objects wherever it expects one object.
fn one_or_many(json: &Json) -> &[Json] {
    json.as_array().unwrap_or(std::slice::from_ref(json))
}

/// The blocks that one member of an object holds.
#[derive(Clone, Copy)]
struct Blocks<'a> {
    member: &'a Member,
    label_count: usize,
    /// The schema of the block around them.
    outer_schema: Option<&'a Rc<provider::Block>>,
    is_in_dynamic: bool,
}

struct Reader<'a> {
    sources: &'a Sources,
    catalog: &'a Catalog,
    problems: &'a mut Problems,
}

impl Reader<'_> {
    /// `schema` is that of the block, if it belongs to a known provider.
    fn read_body(
        &mut self,
        block_type: &str,
        schema: Option<&Rc<provider::Block>>,
        json: &Json,
    ) -> Body {
        let mut body = Body::default();
        for member in self.members(json) {
            let own_schema = schema.filter(|_| block_type != "dynamic");
            let labels = match own_schema.map(|schema| schema.field(&member.key)) {
                Some(Some(field)) => field
                    .nested()
                    .filter(|it| it.syntax == Syntax::Block)
                    .map(|_| 0),
                Some(None) if &*member.key == "dynamic" => Some(1),
                _ => label_count(block_type, &member.key),
            };

            match labels {
                Some(label_count) => {
                    let blocks = Blocks {
                        member,
                        label_count,
                        outer_schema: schema,
                        is_in_dynamic: block_type == "dynamic",
                    };
                    self.read_blocks(blocks, Vec::new(), &member.value, &mut body.blocks)
                }
                None => body
                    .attributes
                    .extend(self.read_attribute(block_type, member)),
            }
        }
        body
    }

    fn read_attribute(&mut self, block_type: &str, member: &Member) -> Option<Attribute> {
        // Strings in these arguments are plain text, and not templates.
        let is_literal = matches!(
            (block_type, &*member.key),
            ("variable", "default") | ("variable" | "output", "description")
        );
        let value = if is_literal {
            Expression::from_json_data(&member.value)
        } else {
            self.problems
                .ok(Expression::from_json(self.sources, &member.value))?
        };

        Some(Attribute {
            name: member.key.clone(),
            name_span: member.key_span,
            span: member.key_span.to(member.value.span),
            value,
        })
    }

    /// Reads the blocks of one type. Each label is a level of nested objects, and `labels` are
    /// those of the levels above `json`.
    fn read_blocks(
        &mut self,
        of: Blocks<'_>,
        labels: Vec<Label>,
        json: &Json,
        blocks: &mut Vec<Block>,
    ) {
        let block_type = of.member;
        if labels.len() < of.label_count {
            for member in self.members(json) {
                let mut labels = labels.clone();
                labels.push(Label {
                    text: member.key.clone(),
                    span: member.key_span,
                });
                self.read_blocks(of, labels, &member.value, blocks);
            }
            return;
        }

        let schema = self.schema_of(of, &labels);
        let start = labels
            .last()
            .map_or(block_type.key_span, |label| label.span);
        for object in one_or_many(json).iter().filter(|object| !object.is_null()) {
            let opening_brace = Span {
                end: object.span.start + 1,
                ..object.span
            };
            blocks.push(Block {
                kind: block_type.key.clone(),
                labels: labels.clone(),
                body: self.read_body(&block_type.key, schema.as_ref(), object),
                header: opening_brace,
                span: start.to(object.span),
            });
        }
    }

    /// The schema of a block with these labels. That of a `dynamic` block is that of its content.
    fn schema_of(&self, blocks: Blocks<'_>, labels: &[Label]) -> Option<Rc<provider::Block>> {
        let keyword = &*blocks.member.key;
        let label = labels.first().map(|label| &*label.text);

        match (blocks.outer_schema, label) {
            (Some(outer), _) if blocks.is_in_dynamic => Some(outer.clone()),
            (Some(outer), _) => Some(
                outer
                    .field(label.unwrap_or(keyword))?
                    .nested()?
                    .block
                    .clone(),
            ),
            (None, Some(name)) if keyword == "provider" => {
                Some(self.catalog.implied_provider(name)?.settings())
            }
            (None, name) => Some(
                self.catalog
                    .implied_type(Mode::of_keyword(keyword)?, name?)?
                    .schema()
                    .clone(),
            ),
        }
    }

    /// The members of an object, or of each object in an array. A member named `//` is a comment.
    fn members<'j>(&mut self, json: &'j Json) -> Vec<&'j Member> {
        let mut members = Vec::new();
        for object in one_or_many(json) {
            match &object.kind {
                JsonKind::Object(found) => {
                    members.extend(found.iter().filter(|member| &*member.key != "//"))
                }
                JsonKind::Null => {}
                _ => {
                    let detail = "A block must be written as a JSON object.";
                    self.problems
                        .error(object.span, "Incorrect JSON value type", detail);
                }
            }
        }
        members
    }
}
