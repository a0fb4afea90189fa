//! Takes the parts that a block may have out of its body, and reports whatever is left.

use planground_lang::{
    Attribute, Block, Body, Diagnostic, Expression, Span, Type, Value, is_identifier,
};

use super::{Context, Decoder};
use crate::config::{
    expr::{Expr, Symbol, resource_steps},
    model::{Argument, Condition, ProviderName, Repetition},
};

pub(super) struct Fields {
    pub header: Span,
    pub body: Body,
    /// What was asked for, as candidates for a misspelling.
    known: Vec<&'static str>,
}

impl Fields {
    pub fn new(block: Block) -> Fields {
        Fields {
            header: block.header,
            body: block.body,
            known: Vec::with_capacity(8),
        }
    }

    pub fn argument(&mut self, name: &'static str) -> Option<Attribute> {
        self.known.push(name);
        let position = self
            .body
            .attributes
            .iter()
            .position(|attribute| *attribute.name == *name)?;
        Some(self.body.attributes.remove(position))
    }

    pub fn blocks(&mut self, kind: &'static str) -> Vec<Block> {
        self.known.push(kind);
        self.body
            .blocks
            .extract_if(.., |block| *block.kind == *kind)
            .collect()
    }
}

impl Decoder<'_> {
    /// Reports what nobody took. `what` is the block in words, and `others` are further names that
    /// it knows.
    pub(super) fn finish(&mut self, fields: Fields, what: &str, others: &[&'static str]) {
        let arguments = fields
            .body
            .attributes
            .iter()
            .map(|found| ("argument", &found.name, found.name_span));
        let blocks = fields
            .body
            .blocks
            .iter()
            .map(|found| ("block type", &found.kind, found.header));
        for (form, name, span) in arguments.chain(blocks) {
            let error = Diagnostic::error(
                format!("Unsupported {form}"),
                format!("{what} has no {form} \"{name}\"."),
            );
            let known = || fields.known.iter().chain(others).copied();
            self.problems.add(
                match (known().any(|known| *known == **name), form, &**name) {
                    (true, "argument", _) => error
                        .at(span)
                        .hint(format!("It is a block: write {name} {{ … }}.")),
                    (true, _, _) => error
                        .at(span)
                        .hint(format!("It is an argument: write {name} = {{ … }}.")),
                    (
                        false,
                        _,
                        "parallelism"
                        | "rolling"
                        | "enabled"
                        | "create_before_destroy"
                        | "ignore_changes",
                    ) => error.at(span).hint(format!(
                        "In a resource, {name} goes inside a lifecycle block."
                    )),
                    (false, _, _) => error.at(span).suggest(name, known()),
                },
            );
        }
    }

    pub(super) fn required(
        &mut self,
        fields: &mut Fields,
        name: &'static str,
    ) -> Option<Expression> {
        let found = fields.argument(name);
        if found.is_none() {
            self.problems.error(
                fields.header,
                "Missing required argument",
                format!("This block needs \"{name}\"."),
            );
        }
        found.map(|attribute| attribute.value)
    }

    /// A null stands in for one that is missing, which is reported.
    pub(super) fn required_expr(
        &mut self,
        fields: &mut Fields,
        name: &'static str,
        context: &Context,
    ) -> Expr {
        let syntax = self
            .required(fields, name)
            .unwrap_or_else(|| Expression::literal(Value::null(), fields.header));
        self.expr(syntax, context)
    }

    pub(super) fn single_block(
        &mut self,
        fields: &mut Fields,
        kind: &'static str,
    ) -> Option<Block> {
        let mut blocks = fields.blocks(kind).into_iter();
        let first = blocks.next()?;
        for extra in blocks {
            self.problems.error(
                extra.header,
                "Duplicate block",
                format!("Only one {kind} block fits here. Merge them."),
            );
        }
        Some(first)
    }

    /// A value that is needed before anything is evaluated.
    pub(super) fn constant(&mut self, attribute: &Attribute, ty: &Type) -> Option<Value> {
        let Attribute { name, value, .. } = attribute;
        if let Some(reference) = value.references().first() {
            let detail = format!(
                "\"{name}\" is read before anything is evaluated, so it must be a literal."
            );
            self.problems
                .error(reference.span, "Variables not allowed", detail);
            return None;
        }
        let converted = self
            .problems
            .take(self.evaluator.constant(value))?
            .convert(ty);
        let unsuitable =
            |why: String| Diagnostic::error("Unsuitable value", format!("For \"{name}\", {why}."));
        self.problems
            .take(converted.map_err(|why| unsuitable(why).at(value.span())))
    }

    pub(super) fn flag(&mut self, fields: &mut Fields, name: &'static str) -> Option<bool> {
        self.constant(&fields.argument(name)?, &Type::Bool)?
            .as_bool()
    }

    pub(super) fn list(&mut self, attribute: &Attribute) -> Vec<Expression> {
        attribute.value.as_list().unwrap_or_else(|| {
            let detail = format!(
                "\"{}\" takes a list that is written out in brackets.",
                attribute.name
            );
            self.problems
                .error(attribute.value.span(), "Invalid expression", detail);
            Vec::new()
        })
    }

    pub(super) fn argument(&mut self, attribute: Attribute, context: &Context) -> Argument {
        Argument {
            name: attribute.name,
            name_span: attribute.name_span,
            value: self.expr(attribute.value, context),
        }
    }

    pub(super) fn conditions(
        &mut self,
        fields: &mut Fields,
        kind: &'static str,
        context: &Context,
    ) -> Vec<Condition> {
        let decode = |block: Block| {
            let mut fields = Fields::new(block);
            let is_written = fields.body.attribute("condition").is_some();
            let test = self.required_expr(&mut fields, "condition", context);
            if is_written && test.symbols.is_empty() {
                let detail =
                    "A condition must refer to something, or its result could never change.";
                self.problems
                    .error(test.span(), &format!("Invalid {kind} expression"), detail);
            }
            let message = self.required_expr(&mut fields, "error_message", context);
            self.finish(fields, &format!("A {kind} block"), &[]);
            Condition { test, message }
        };
        fields.blocks(kind).into_iter().map(decode).collect()
    }

    /// `count` or `for_each`, and the names that it brings.
    pub(super) fn repetition(
        &mut self,
        fields: &mut Fields,
        outer: &Context,
    ) -> (Repetition, Context) {
        let (count, for_each) = (fields.argument("count"), fields.argument("for_each"));
        let context = Context {
            count: count.is_some(),
            each: for_each.is_some(),
            ..outer.clone()
        };
        if let (Some(_), Some(for_each)) = (&count, &for_each) {
            let summary = "Invalid combination of \"count\" and \"for_each\"";
            self.problems.error(
                for_each.name_span,
                summary,
                "A block repeats by one of the two. Remove the other.",
            );
        }
        let repetition = match (count, for_each) {
            (Some(count), _) => Repetition::Count(self.expr(count.value, outer)),
            (None, Some(for_each)) => Repetition::ForEach(self.expr(for_each.value, outer)),
            (None, None) => Repetition::Single,
        };
        (repetition, context)
    }

    /// Reads a quoted reference, as Terraform 0.11 wrote them, as the reference itself.
    pub(super) fn unquoted(&self, syntax: Expression) -> Expression {
        let span = syntax.span();
        let inside = Span {
            start: span.start + 1,
            end: span.end.saturating_sub(1),
            ..span
        };
        match syntax.as_string() {
            Some(_) if self.evaluator.sources().snippet(span).starts_with('"') => {
                planground_lang::parse_expression(self.evaluator.sources(), inside)
                    .unwrap_or(syntax)
            }
            _ => syntax,
        }
    }

    pub(super) fn depends_on(&mut self, fields: &mut Fields, context: &Context) -> Vec<Expr> {
        let Some(attribute) = fields.argument("depends_on") else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for syntax in self.list(&attribute) {
            let syntax = self.unquoted(syntax);
            if syntax.as_reference().is_none() {
                let detail =
                    "depends_on lists plain addresses, with no function, splat or computed index.";
                let error = Diagnostic::error("Invalid expression", detail).at(syntax.span());
                self.problems
                    .add(error.hint("Name the whole resource or module, as in aws_instance.web."));
                continue;
            }
            let expr = self.expr(syntax, context);
            if let Some((Symbol::Resource(resource), reference)) = expr.references().next()
                && reference.steps.len()
                    > resource_steps(reference) + usize::from(self.resolver.is_repeated(resource))
            {
                let detail = "depends_on names a whole object, not one of its attributes. Remove the attribute.";
                self.problems
                    .error(expr.span(), "Invalid depends_on reference", detail);
            }
            found.push(expr);
        }
        found
    }

    /// Reads the text itself, since the provider `null` would otherwise be the value. OpenTofu's
    /// instances of one configuration, as in `aws.west[each.key]`, are simulated as that
    /// configuration.
    pub(super) fn provider_name(&mut self, syntax: &Expression) -> Option<ProviderName> {
        let text = self.evaluator.sources().snippet(syntax.span());
        let names = text.trim_matches('"').split('[').next().unwrap_or_default();
        let (name, alias) = names
            .split_once('.')
            .map_or((names, None), |(name, alias)| (name, Some(alias)));
        if !is_identifier(name) || !alias.is_none_or(is_identifier) {
            let detail = "A provider configuration is named as aws, or with its alias as aws.west.";
            self.problems.error(
                syntax.span(),
                "Invalid provider configuration reference",
                detail,
            );
            return None;
        }
        Some(ProviderName {
            name: name.into(),
            alias: alias.map(Into::into),
        })
    }
}
