//! Decodes `variable`, `locals`, `output` and `check` blocks.

use std::rc::Rc;

use planground_lang::{Attribute, Block, Diagnostic, Reference, Step, Type, TypeConstraint, Value};

use super::{AllowedNames, Decoder, fields::Fields};
use crate::config::contents::{Check, Local, ModuleContents, Output, Variable, VariableDefault};

/// A variable cannot have one of these names, because they have a meaning of their own in a
/// `module` block.
const RESERVED_VARIABLE_NAMES: [&str; 8] = [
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
        let name = block.labels[0].text.clone();
        if RESERVED_VARIABLE_NAMES.contains(&&*name) {
            let detail = format!(
                "\"{name}\" is reserved because it has a special meaning in a module block. \
                 Choose another name."
            );
            self.problems
                .error(block.labels[0].span, "Invalid variable name", detail);
        }

        let mut fields = Fields::new(block);
        let mut variable = Variable {
            name,
            header: fields.header,
            constraint: self.type_constraint(&mut fields),
            nullable: self.flag(&mut fields, "nullable").unwrap_or(true),
            default: None,
            description: description(&mut fields),
            sensitive: self.flag(&mut fields, "sensitive").unwrap_or(false),
            ephemeral: self.flag(&mut fields, "ephemeral").unwrap_or(false),
            validations: self.conditions(&mut fields, "validation", &AllowedNames::default()),
        };
        if let Some(attribute) = fields.take_argument("default") {
            // An invalid default becomes an unknown value. If it were dropped, every call of the
            // module would also be told to set the variable.
            let value = self
                .default_value(&variable, &attribute)
                .unwrap_or_else(|| Value::unknown(Type::Dynamic));
            variable.default = Some(VariableDefault {
                written: attribute.value,
                value,
            });
        }
        self.check_validations(&variable);

        // These arguments change nothing in a plan.
        fields.take_argument("deprecated");
        fields.take_argument("const");
        self.reject_remaining(fields, "A variable");
        variable
    }

    /// Gives `None` after reporting an error.
    fn default_value(&mut self, variable: &Variable, attribute: &Attribute) -> Option<Value> {
        let span = attribute.value.span();
        let value = self
            .constant(attribute, &Type::Dynamic)
            .unwrap_or_else(|| Value::unknown(Type::Dynamic));

        let converted = match &variable.constraint {
            _ if value.is_null() && !variable.nullable => {
                Err("it is null, but nullable is false".to_owned())
            }
            Some(constraint) => self
                .problems
                .ok(self.evaluator.convert(value, constraint, span))?,
            None => Ok(value),
        };
        self.problems.ok(converted.map_err(|why| {
            let detail = format!("The default does not suit var.{}: {why}.", variable.name);
            Diagnostic::error("Invalid default value for variable", detail).at(span)
        }))
    }

    fn check_validations(&mut self, variable: &Variable) {
        let names_variable = |reference: &Reference| match reference.steps.first() {
            Some(Step::Attribute(name)) => *name == variable.name,
            _ => false,
        };

        for validation in &variable.validations {
            // A condition with no reference at all is already reported.
            let test = &validation.test;
            if test.has_references() && !test.syntax.references().iter().any(names_variable) {
                let detail = format!("The condition must refer to var.{}.", variable.name);
                self.problems
                    .error(test.span(), "Invalid variable validation condition", detail);
            }
        }
    }

    fn type_constraint(&mut self, fields: &mut Fields) -> Option<TypeConstraint> {
        let attribute = fields.take_argument("type")?;
        self.problems.ok(TypeConstraint::parse(&attribute.value))
    }

    pub(super) fn add_locals(&mut self, block: Block, contents: &mut ModuleContents) {
        for nested in &block.body.blocks {
            let error = Diagnostic::error(
                "Unexpected block",
                "A locals block holds only named values.",
            )
            .at(nested.header)
            .hint(format!("Write {} = {{ … }}.", nested.kind));
            self.problems.add(error);
        }

        for local in block.body.attributes {
            let value = self.expr(local.value, &AllowedNames::default());
            contents.locals.push(Local {
                name: local.name,
                value,
            });
        }
    }

    pub(super) fn output(&mut self, block: Block) -> Output {
        let name = block.labels[0].text.clone();
        let allowed = AllowedNames::default();
        let mut fields = Fields::new(block);
        let output = Output {
            name,
            header: fields.header,
            description: description(&mut fields),
            value: self.required_expr(&mut fields, "value", &allowed),
            constraint: self.type_constraint(&mut fields),
            sensitive: self.flag(&mut fields, "sensitive").unwrap_or(false),
            ephemeral: self.flag(&mut fields, "ephemeral").unwrap_or(false),
            depends_on: self.depends_on(&mut fields, &allowed),
            preconditions: self.conditions(&mut fields, "precondition", &allowed),
        };

        fields.take_argument("deprecated");
        self.reject_remaining(fields, "An output");
        output
    }

    /// Adds a check, and the data source inside it if it has one.
    pub(super) fn add_check(&mut self, block: Block, contents: &mut ModuleContents) {
        let name = block.labels[0].text.clone();
        let check = Some(contents.checks.next_idx());
        let mut fields = Fields::new(block);

        for (position, data) in fields.take_blocks("data").into_iter().enumerate() {
            if position > 0 {
                let detail = "A check block can have only one data source.";
                self.problems
                    .error(data.header, "Multiple data resource blocks", detail);
            }
            contents.resources.push(self.resource(data, check));
        }

        let assertions = self.conditions(&mut fields, "assert", &AllowedNames::in_check(check));
        if assertions.is_empty() {
            let detail = "A check needs at least one assert block.";
            self.problems
                .error(fields.header, "Zero assert blocks", detail);
        }

        self.reject_remaining(fields, "A check");
        contents.checks.push(Check { name, assertions });
    }
}

fn description(fields: &mut Fields) -> Option<Rc<str>> {
    fields
        .take_argument("description")?
        .value
        .as_string()
        .map(Rc::from)
}
