//! Takes the expected arguments and nested blocks out of a block, and reports whatever is left. The
//! meta-arguments that several types of block share are decoded here too.

use std::rc::Rc;

use planground_lang::{
    Attribute, Block, Body, Diagnostic, Expression, Span, Type, Value, parse_expression,
};
use planground_provider::{Block as Schema, Field};

use super::{AllowedNames, Decoder};
use crate::config::{
    contents::{Argument, Condition, Repetition},
    expr::{Expr, Symbol, resource_name_steps},
};

/// Settings that people often write directly in a block, although they belong in its `lifecycle`.
const LIFECYCLE_SETTINGS: [&str; 5] = [
    "parallelism",
    "rolling",
    "enabled",
    "create_before_destroy",
    "ignore_changes",
];

/// The parts of a block that have not been decoded yet.
pub(super) struct Fields {
    pub header: Span,
    pub body: Body,
    /// Every name that has been asked for. One of them is suggested for a misspelt name.
    expected: Vec<&'static str>,
    /// The schema whose arguments have been asked for besides.
    expected_schema: Option<Rc<Schema>>,
}

impl Fields {
    pub fn new(block: Block) -> Fields {
        Fields {
            header: block.header,
            body: block.body,
            expected: Vec::with_capacity(8),
            expected_schema: None,
        }
    }

    pub fn take_argument(&mut self, name: &'static str) -> Option<Attribute> {
        self.expected.push(name);

        let attributes = &mut self.body.attributes;
        let position = attributes
            .iter()
            .position(|attribute| *attribute.name == *name)?;
        Some(attributes.remove(position))
    }

    pub fn take_arguments_of(&mut self, schema: &Rc<Schema>) -> Vec<Attribute> {
        self.expected_schema = Some(schema.clone());

        let is_argument = |name: &str| schema.field(name).is_some_and(Field::is_argument);
        let attributes = &mut self.body.attributes;
        if attributes
            .iter()
            .all(|attribute| is_argument(&attribute.name))
        {
            return std::mem::take(attributes);
        }
        attributes
            .extract_if(.., |attribute| is_argument(&attribute.name))
            .collect()
    }

    pub fn take_all_arguments(&mut self) -> Vec<Attribute> {
        std::mem::take(&mut self.body.attributes)
    }

    pub fn take_blocks(&mut self, kind: &'static str) -> Vec<Block> {
        self.expected.push(kind);
        self.body
            .blocks
            .extract_if(.., |block| *block.kind == *kind)
            .collect()
    }

    /// Adds a hint to the error for a name that is left over. If the name is expected, then it was
    /// written in the wrong form, and `other_form` says how to write it.
    fn explain_unexpected(&self, error: Diagnostic, name: &str, other_form: String) -> Diagnostic {
        let of_schema = self
            .expected_schema
            .iter()
            .flat_map(|schema| schema.arguments());
        let of_schema = of_schema.map(|field| &*field.name);
        let expected: Vec<&str> = self.expected.iter().copied().chain(of_schema).collect();

        if expected.contains(&name) {
            error.hint(other_form)
        } else if LIFECYCLE_SETTINGS.contains(&name) {
            error.hint(format!(
                "In a resource, {name} goes inside a lifecycle block."
            ))
        } else {
            error.suggest(name, expected)
        }
    }
}

impl Decoder<'_> {
    /// Reports everything that has not been taken. `subject` describes the block at the start of a
    /// sentence, as in "A variable".
    pub(super) fn reject_remaining(&mut self, fields: Fields, subject: &str) {
        for Attribute {
            name, name_span, ..
        } in &fields.body.attributes
        {
            let detail = format!("{subject} has no argument \"{name}\".");
            let error = Diagnostic::error("Unsupported argument", detail).at(*name_span);
            let as_block = format!("It is a block: write {name} {{ … }}.");
            self.problems
                .add(fields.explain_unexpected(error, name, as_block));
        }

        for Block { kind, header, .. } in &fields.body.blocks {
            let detail = format!("{subject} has no block type \"{kind}\".");
            let error = Diagnostic::error("Unsupported block type", detail).at(*header);
            let as_argument = format!("It is an argument: write {kind} = {{ … }}.");
            self.problems
                .add(fields.explain_unexpected(error, kind, as_argument));
        }
    }

    pub(super) fn required(
        &mut self,
        fields: &mut Fields,
        name: &'static str,
    ) -> Option<Expression> {
        let attribute = fields.take_argument(name);
        if attribute.is_none() {
            let detail = format!("This block needs \"{name}\".");
            self.problems
                .error(fields.header, "Missing required argument", detail);
        }
        attribute.map(|attribute| attribute.value)
    }

    /// If the argument is missing, this reports it and gives a null, so that decoding can go on.
    pub(super) fn required_expr(
        &mut self,
        fields: &mut Fields,
        name: &'static str,
        allowed: &AllowedNames,
    ) -> Expr {
        let syntax = self
            .required(fields, name)
            .unwrap_or_else(|| Expression::literal(Value::null(), fields.header));
        self.expr(syntax, allowed)
    }

    /// Takes a nested block that may appear only once.
    pub(super) fn single_block(
        &mut self,
        fields: &mut Fields,
        kind: &'static str,
    ) -> Option<Block> {
        let mut blocks = fields.take_blocks(kind).into_iter();
        let first = blocks.next()?;
        for extra in blocks {
            let detail = format!("Only one {kind} block is allowed here. Merge them.");
            self.problems.error(extra.header, "Duplicate block", detail);
        }
        Some(first)
    }

    /// Evaluates an argument whose value is needed before anything else is evaluated.
    pub(super) fn constant(&mut self, attribute: &Attribute, ty: &Type) -> Option<Value> {
        let Attribute {
            name,
            value: syntax,
            ..
        } = attribute;
        if let Some(reference) = syntax.references().first() {
            let detail = format!(
                "\"{name}\" is read before anything is evaluated, so it must be a literal."
            );
            self.problems
                .error(reference.span, "Variables not allowed", detail);
            return None;
        }

        let value = self.problems.ok(self.evaluator.constant(syntax))?;
        self.problems.ok(value.convert(ty).map_err(|why| {
            let detail = format!("The value does not suit \"{name}\": {why}.");
            Diagnostic::error("Unsuitable value", detail).at(syntax.span())
        }))
    }

    /// Takes an argument that is a constant bool.
    pub(super) fn flag(&mut self, fields: &mut Fields, name: &'static str) -> Option<bool> {
        let attribute = fields.take_argument(name)?;
        self.constant(&attribute, &Type::Bool)?.as_bool()
    }

    /// The entries of an argument such as `depends_on`, which lists references.
    pub(super) fn reference_list(&mut self, attribute: &Attribute) -> Vec<Expression> {
        let Some(entries) = attribute.value.as_list() else {
            let detail = format!(
                "\"{}\" takes a list that is written out in brackets.",
                attribute.name
            );
            self.problems
                .error(attribute.value.span(), "Invalid expression", detail);
            return Vec::new();
        };
        entries
            .into_iter()
            .map(|entry| self.unquoted(entry))
            .collect()
    }

    /// Terraform 0.11 wrote references and keywords in quotes, and later versions still accept
    /// that. This reads what is inside the quotes.
    pub(super) fn unquoted(&self, syntax: Expression) -> Expression {
        let sources = self.evaluator.sources();
        let span = syntax.span();
        if syntax.as_string().is_none() || !sources.snippet(span).starts_with('"') {
            return syntax;
        }

        let inside_quotes = Span {
            start: span.start + 1,
            end: span.end.saturating_sub(1),
            ..span
        };
        parse_expression(sources, inside_quotes).unwrap_or(syntax)
    }

    pub(super) fn argument(&mut self, attribute: Attribute, allowed: &AllowedNames) -> Argument {
        Argument {
            name: attribute.name,
            name_span: attribute.name_span,
            value: self.expr(attribute.value, allowed),
        }
    }

    pub(super) fn arguments(
        &mut self,
        attributes: Vec<Attribute>,
        allowed: &AllowedNames,
    ) -> Vec<Argument> {
        attributes
            .into_iter()
            .map(|attribute| self.argument(attribute, allowed))
            .collect()
    }

    /// Takes all the nested blocks of one kind of condition, such as `precondition`.
    pub(super) fn conditions(
        &mut self,
        fields: &mut Fields,
        kind: &'static str,
        allowed: &AllowedNames,
    ) -> Vec<Condition> {
        fields
            .take_blocks(kind)
            .into_iter()
            .map(|block| self.condition(block, kind, allowed))
            .collect()
    }

    fn condition(&mut self, block: Block, kind: &str, allowed: &AllowedNames) -> Condition {
        let has_test = block.body.attribute("condition").is_some();
        let mut fields = Fields::new(block);

        let test = self.required_expr(&mut fields, "condition", allowed);
        if has_test && !test.has_references() {
            let detail = "A condition must refer to something, or its result could never change.";
            self.problems
                .error(test.span(), &format!("Invalid {kind} expression"), detail);
        }

        let message = self.required_expr(&mut fields, "error_message", allowed);
        self.reject_remaining(fields, &format!("A {kind} block"));
        Condition { test, message }
    }

    /// Takes `count` or `for_each`, and also gives the names that the rest of the block may then
    /// use.
    pub(super) fn repetition(
        &mut self,
        fields: &mut Fields,
        outer: &AllowedNames,
    ) -> (Repetition, AllowedNames) {
        let count = fields.take_argument("count");
        let for_each = fields.take_argument("for_each");
        if let (Some(_), Some(for_each)) = (&count, &for_each) {
            let summary = "Invalid combination of \"count\" and \"for_each\"";
            let detail = "A block can have count or for_each, but not both. Remove one of them.";
            self.problems.error(for_each.name_span, summary, detail);
        }

        let allowed = AllowedNames {
            count: count.is_some(),
            each: for_each.is_some(),
            ..outer.clone()
        };
        let repetition = match (count, for_each) {
            (Some(count), _) => Repetition::Count(self.expr(count.value, outer)),
            (None, Some(for_each)) => Repetition::ForEach(self.expr(for_each.value, outer)),
            (None, None) => Repetition::Single,
        };
        (repetition, allowed)
    }

    pub(super) fn depends_on(&mut self, fields: &mut Fields, allowed: &AllowedNames) -> Vec<Expr> {
        let Some(attribute) = fields.take_argument("depends_on") else {
            return Vec::new();
        };

        let mut dependencies = Vec::new();
        for syntax in self.reference_list(&attribute) {
            if syntax.as_reference().is_none() {
                let detail = "depends_on lists plain addresses, with no function, splat or \
                              computed index.";
                let error = Diagnostic::error("Invalid expression", detail)
                    .at(syntax.span())
                    .hint("Name the whole resource or module, as in aws_instance.web.");
                self.problems.add(error);
                continue;
            }

            let expr = self.expr(syntax, allowed);
            if self.names_resource_attribute(&expr) {
                let detail = "depends_on names a whole object, not one of its attributes. Remove \
                              the attribute.";
                self.problems
                    .error(expr.span(), "Invalid depends_on reference", detail);
            }
            dependencies.push(expr);
        }
        dependencies
    }

    /// Whether a reference goes on past the name of a resource and its instance key.
    fn names_resource_attribute(&self, expr: &Expr) -> bool {
        let Some((Symbol::Resource(resource), reference)) = expr.references().next() else {
            return false;
        };
        let key_steps = usize::from(self.resolver.is_repeated(resource));
        reference.steps.len() > resource_name_steps(reference) + key_steps
    }
}
