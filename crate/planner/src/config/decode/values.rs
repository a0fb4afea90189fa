//! Variables, outputs and checks.

use planground_lang::{Block, Diagnostic, Reference, Step, Type, TypeConstraint, Value};

use super::{Context, Decoder, fields::Fields};
use crate::config::model::{Check, Module, Output, Variable};

/// A module block gives these a meaning of its own.
const RESERVED: [&str; 8] = [
    "source",
    "version",
    "providers",
    "count",
    "for_each",
    "lifecycle",
    "depends_on",
    "locals",
];

impl Decoder<'_> {
    pub(super) fn variable(&mut self, block: Block) -> Variable {
        let (name, name_span) = (block.labels[0].text.clone(), block.labels[0].span);
        if RESERVED.contains(&&*name) {
            self.problems.error(
                name_span,
                "Invalid variable name",
                format!("\"{name}\" is reserved. Choose another."),
            );
        }
        let mut fields = Fields::new(block);
        let constraint = self.constraint(&mut fields);
        let nullable = self.flag(&mut fields, "nullable").unwrap_or(true);
        let default = fields.argument("default").map(|attribute| {
            // An unknown stands in for one that is reported, or every call would be told to set it.
            let invalid_value = || Value::unknown(Type::Dynamic);
            let value = self
                .constant(&attribute, &Type::Dynamic)
                .unwrap_or_else(invalid_value);
            let converted = match &constraint {
                _ if value.is_null() && !nullable => {
                    Err("it is null, but nullable is false".to_owned())
                }
                Some(constraint) => {
                    let converted =
                        self.evaluator
                            .convert(value, constraint, attribute.value.span());
                    self.problems
                        .take(converted)
                        .unwrap_or_else(|| Ok(invalid_value()))
                }
                None => Ok(value),
            };
            let invalid = |why: String| {
                let detail = format!("The default does not suit var.{name}: {why}.");
                Diagnostic::error("Invalid default value for variable", detail)
                    .at(attribute.value.span())
            };
            let value = self
                .problems
                .take(converted.map_err(invalid))
                .unwrap_or_else(invalid_value);
            (attribute.value, value)
        });
        let variable = Variable {
            header: fields.header,
            description: fields
                .argument("description")
                .and_then(|text| text.value.as_string().map(Into::into)),
            sensitive: self.flag(&mut fields, "sensitive").unwrap_or(false),
            ephemeral: self.flag(&mut fields, "ephemeral").unwrap_or(false),
            validations: self.conditions(&mut fields, "validation", &Context::default()),
            name,
            constraint,
            default,
            nullable,
        };
        for test in variable
            .validations
            .iter()
            .map(|validation| &validation.test)
        {
            let is_own = |found: &Reference| matches!(found.steps.first(), Some(Step::Attribute(name)) if *name == variable.name);
            if !test.symbols.is_empty() && !test.syntax.references().iter().any(is_own) {
                let detail = format!("The condition must refer to var.{}.", variable.name);
                self.problems
                    .error(test.span(), "Invalid variable validation condition", detail);
            }
        }
        // These change nothing in a plan.
        for ignored in ["deprecated", "const"] {
            fields.argument(ignored);
        }
        self.finish(fields, "A variable", &[]);
        variable
    }

    fn constraint(&mut self, fields: &mut Fields) -> Option<TypeConstraint> {
        self.problems
            .take(TypeConstraint::parse(&fields.argument("type")?.value))
    }

    pub(super) fn output(&mut self, block: Block) -> Output {
        let name = block.labels[0].text.clone();
        let (mut fields, context) = (Fields::new(block), Context::default());
        let output = Output {
            name,
            header: fields.header,
            description: fields
                .argument("description")
                .and_then(|text| text.value.as_string().map(Into::into)),
            value: self.required_expr(&mut fields, "value", &context),
            constraint: self.constraint(&mut fields),
            sensitive: self.flag(&mut fields, "sensitive").unwrap_or(false),
            ephemeral: self.flag(&mut fields, "ephemeral").unwrap_or(false),
            depends_on: self.depends_on(&mut fields, &context),
            preconditions: self.conditions(&mut fields, "precondition", &context),
        };
        fields.argument("deprecated");
        self.finish(fields, "An output", &[]);
        output
    }

    pub(super) fn check(&mut self, block: Block, module: &mut Module) {
        let (name, check) = (
            block.labels[0].text.clone(),
            Some(module.checks.len() as u32),
        );
        let mut fields = Fields::new(block);
        for (position, data) in fields.blocks("data").into_iter().enumerate() {
            if position > 0 {
                self.problems.error(
                    data.header,
                    "Multiple data resource blocks",
                    "A check holds one data source.",
                );
            }
            module.resources.push(self.resource(data, check));
        }
        let assertions = self.conditions(
            &mut fields,
            "assert",
            &Context {
                check,
                ..Context::default()
            },
        );
        if assertions.is_empty() {
            self.problems.error(
                fields.header,
                "Zero assert blocks",
                "A check needs at least one assert block.",
            );
        }
        self.finish(fields, "A check", &[]);
        module.checks.push(Check { name, assertions });
    }
}
