//! Finds the names in a block that its provider's schema does not have.
//!
//! Terraform refuses these. Here they are warnings, because teaching snippets leave arguments out
//! and people use other versions of a provider. The built-in types are checked in `resource.rs`.

use std::{cell::RefCell, rc::Rc};

use planground_lang::{Diagnostic, Span, Value};
use planground_provider::{Block, Field, Provider, Release};

use crate::{
    ResourceName,
    config::{
        contents::{ProviderBody, SchemaWarning},
        expr::Expr,
    },
    limits::MAX_ERRORS,
};

/// The warnings of one folder. Each is kept once, with all the places that it is about.
#[derive(Default)]
pub(super) struct SchemaWarnings(RefCell<Vec<SchemaWarning>>);

/// What a body is checked against.
#[derive(Clone, Copy)]
pub(super) struct Expected<'a> {
    pub release: &'a Rc<Release>,
    pub schema: &'a Block,
    /// How a message names the block at the start of a sentence.
    pub subject: &'a str,
    /// Where to report a missing argument. There is no such place if none is required.
    pub header: Option<Span>,
}

impl SchemaWarnings {
    pub fn into_list(self) -> Vec<SchemaWarning> {
        self.0.into_inner()
    }

    /// `explain` adds the hints, which may take a search, and so is not called for a repeat.
    fn add(
        &self,
        release: &Rc<Release>,
        (summary, detail): (&str, String),
        span: Span,
        explain: impl FnOnce(Diagnostic) -> Diagnostic,
    ) {
        let mut warnings = self.0.borrow_mut();
        if let Some(known) = warnings.iter_mut().find(|it| it.warning.detail == detail) {
            known.repeats.push(span);
        } else if warnings.len() < MAX_ERRORS {
            warnings.push(SchemaWarning {
                release: release.clone(),
                warning: explain(Diagnostic::warning(summary, detail).at(span)),
                repeats: Vec::new(),
            });
        }
    }

    pub fn unknown_type(&self, provider: &dyn Provider, name: &ResourceName, span: Span) {
        let ResourceName { mode, kind, .. } = name;
        let release = provider.release();
        let summary = format!("Invalid {}", mode.noun());
        let detail = format!("The provider {release} has no {} \"{kind}\".", mode.noun());

        self.add(release, (&summary, detail), span, |warning| {
            let mut modes = planground_provider::Mode::ALL.into_iter();
            match modes.find(|other| provider.resource_type(*other, kind).is_some()) {
                Some(other) => warning.hint(format!("Declare it in a {} block.", other.keyword())),
                None => warning.suggest(kind, provider.type_names(*mode)),
            }
        });
    }

    /// Checks the name of an attribute that an expression or `ignore_changes` refers to.
    pub fn check_attribute(&self, expected: Expected<'_>, name: &str, span: Span) {
        let Expected {
            release,
            schema,
            subject,
            ..
        } = expected;
        if schema.field(name).is_none() {
            let detail = format!("{subject} has no attribute \"{name}\" in {release}.");
            self.add(
                release,
                ("Unsupported attribute", detail),
                span,
                |warning| warning.suggest(name, schema.fields().iter().map(|field| &*field.name)),
            );
        }
    }

    pub fn check_body(&self, expected: Expected<'_>, body: &ProviderBody) {
        let Expected {
            release,
            schema,
            subject,
            ..
        } = expected;
        let suggest = |warning: Diagnostic, name: &str| {
            let unused = schema
                .arguments()
                .filter(|it| body.span_of(&it.name).is_none());
            warning.suggest(name, unused.map(|field| &*field.name))
        };

        for argument in &body.arguments {
            let name = &argument.name;
            let field = schema.field(name);
            let (summary, hint) = match field {
                Some(field) if field.is_argument() && field.takes_value() => continue,
                Some(field) if field.is_argument() => (
                    "Unsupported argument",
                    Some(format!("It is a block: write {name} {{ … }}.")),
                ),
                // Providers accept null here, and public modules pass on variables that are null.
                Some(_) if may_be_null(&argument.value) => continue,
                Some(_) => (
                    "Value for unconfigurable attribute",
                    Some("The provider sets it. Remove it here.".to_owned()),
                ),
                None => ("Unsupported argument", None),
            };
            let detail = format!("{subject} has no argument \"{name}\" in {release}.");
            self.add(
                release,
                (summary, detail),
                argument.name_span,
                |warning| match hint {
                    Some(hint) => warning.hint(hint),
                    None => suggest(warning, name),
                },
            );
        }

        for block in &body.blocks {
            let name = &block.name;
            let field = schema.field(name);
            if let Some(nested) = field.filter(|it| it.takes_blocks()).and_then(Field::nested) {
                let inner = Expected {
                    schema: &nested.block,
                    subject: &format!(
                        "The {name} block of {}",
                        subject.replacen("The ", "the ", 1)
                    ),
                    header: expected.header.and(Some(block.header)),
                    ..expected
                };
                self.check_body(inner, &block.body);
                continue;
            }

            let detail = format!("{subject} has no block type \"{name}\" in {release}.");
            self.add(
                release,
                ("Unsupported block type", detail),
                block.header,
                |warning| match field.filter(|field| field.is_argument()) {
                    Some(_) => warning.hint(format!("It is an argument: write {name} = {{ … }}.")),
                    None => suggest(warning, name),
                },
            );
        }

        if let Some(header) = expected.header {
            self.check_required(expected, body, header);
        }
    }

    fn check_required(&self, expected: Expected<'_>, body: &ProviderBody, header: Span) {
        let Expected {
            release,
            schema,
            subject,
            ..
        } = expected;
        let required = schema.fields().iter().filter(|field| field.is_required);

        for field in required.filter(|field| body.span_of(&field.name).is_none()) {
            let name = &field.name;
            let (summary, what) = if field.takes_value() {
                ("Missing required argument".to_owned(), "the argument")
            } else {
                (format!("Insufficient {name} blocks"), "the block")
            };
            let detail = format!("{subject} needs {what} \"{name}\" in {release}.");
            self.add(release, (&summary, detail), header, |warning| warning);
        }
    }
}

fn may_be_null(value: &Expr) -> bool {
    value.has_references() || value.syntax.as_literal().is_some_and(Value::is_null)
}
