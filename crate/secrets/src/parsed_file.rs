//! Parses one file as far as its syntax errors allow.

use std::rc::Rc;

use planground_lang::{Attribute, Body, Expression, FileId, Sources, json, parse_file};
use planground_planner::parse_json_configuration;
use planground_provider::Catalog;

use crate::unparsed::{UnparsedLine, unparsed_lines};

/// What a scenario uses a file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The file is a part of a module, or it is `scenario.hcl`.
    Configuration,
    /// The file gives values to variables.
    Variables,
    Other,
}

pub(crate) struct ParsedFile {
    pub path: Rc<str>,
    pub body: Body,
    /// The lines of the blocks and attributes that have a syntax error, which the body lacks.
    pub unparsed_lines: Vec<UnparsedLine>,
}

impl ParsedFile {
    pub fn new(sources: &Sources, file: FileId, role: Role) -> ParsedFile {
        let path = sources.name(file);
        let (body, has_errors) = if !path.ends_with(".json") {
            let (body, errors) = parse_file(sources, file);
            (body, !errors.is_empty())
        } else if role == Role::Variables {
            let body = parse_json_variables(sources, file);
            let has_errors = body.is_none();
            (body.unwrap_or_default(), has_errors)
        } else {
            parse_json_configuration(sources, file, &Catalog::complete())
        };

        let unparsed_lines = if has_errors {
            unparsed_lines(&sources.text(file), file, &body)
        } else {
            Vec::new()
        };
        ParsedFile {
            path,
            body,
            unparsed_lines,
        }
    }

    /// Calls `visit` with the value of every attribute, in blocks at any depth.
    pub fn visit_expressions(&self, visit: &mut dyn FnMut(&Expression)) {
        let mut pending = vec![&self.body];
        while let Some(body) = pending.pop() {
            for attribute in &body.attributes {
                visit(&attribute.value);
            }
            pending.extend(body.blocks.iter().map(|block| &block.body));
        }
    }
}

/// The members of a JSON variable file as attributes, or `None` if it is not a JSON object.
fn parse_json_variables(sources: &Sources, file: FileId) -> Option<Body> {
    let document = json::parse(sources, file).ok()?;
    let attributes = document.as_object()?.iter().map(|member| Attribute {
        name: member.key.clone(),
        name_span: member.key_span,
        span: member.key_span.to(member.value.span),
        value: Expression::from_json_data(&member.value),
    });
    Some(Body {
        attributes: attributes.collect(),
        blocks: Vec::new(),
    })
}
