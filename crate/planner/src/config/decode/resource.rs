//! Resources, data sources and the bodies that go to providers.

use std::rc::Rc;

use planground_lang::{Block, Body, Diagnostic};
use rustc_hash::FxHashSet;

use super::{Context, Decoder, fields::Fields, resource_name};
use crate::{
    Mode,
    builtin::Builtin,
    config::{
        expr::{Expr, Symbol},
        model::{Nested, ProviderName, ResourceBlock, Template},
    },
    limits::MAX_BLOCK_NAMES,
};

impl Decoder<'_> {
    pub(super) fn resource(&mut self, block: Block, check: Option<u32>) -> ResourceBlock {
        let (name, span) = (Rc::new(resource_name(&block)), block.span);
        let builtin = Builtin::of(&name);
        let mut fields = Fields::new(block);
        let header = fields.header;
        let (mut repetition, context) = self.repetition(
            &mut fields,
            &Context {
                check,
                ..Context::default()
            },
        );
        if let (Some(expr), Some(_)) = (repetition.expr(), check) {
            self.problems.error(
                expr.span(),
                "Invalid repetition",
                "A data source in a check block cannot repeat.",
            );
        }
        let chosen = fields.argument("provider").map(|attribute| attribute.value);
        let provider_span = chosen.as_ref().map_or(header, |syntax| syntax.span());
        let provider = chosen
            .and_then(|syntax| self.provider_name(&syntax))
            .unwrap_or_else(|| ProviderName {
                name: name.implied_provider().into(),
                alias: None,
            });
        let depends_on = self.depends_on(&mut fields, &context);
        let mut lifecycle = (self.single_block(&mut fields, "lifecycle"))
            .map(|block| Box::new(self.lifecycle(block, &name, &mut repetition, &context)));
        // The built-in types refuse it as Terraform does. On any other it might as well be the
        // provider's own.
        if builtin.is_none()
            && repetition.has_keys()
            && let Some(bare) = fields.argument("parallelism")
        {
            let (span, limit) = (bare.name_span, self.argument(bare, &Context::default()));
            if lifecycle
                .get_or_insert_default()
                .proposed
                .parallelism
                .replace(limit)
                .is_some()
            {
                self.problems.error(
                    span,
                    "Duplicate parallelism",
                    "The lifecycle block sets it too. Keep one.",
                );
            }
        }
        let provisioner_blocks = fields
            .body
            .blocks
            .iter()
            .filter(|block| &*block.kind == "provisioner")
            .cloned()
            .collect();
        let provisioners = if name.mode == Mode::Managed {
            self.provisioners(&mut fields, &context)
        } else {
            Vec::new()
        };
        let body = match builtin {
            Some(builtin) => self.closed_body(builtin, fields, &name.kind),
            None => fields.body,
        };
        let template = self.template(body, &context);
        let in_check = check.is_some();
        ResourceBlock {
            name,
            header,
            span,
            builtin,
            provider,
            provider_span,
            repetition,
            template,
            depends_on,
            provisioners,
            provisioner_blocks,
            lifecycle,
            in_check,
        }
    }

    fn closed_body(&mut self, builtin: Builtin, mut fields: Fields, kind: &str) -> Body {
        let attributes: Vec<_> = builtin
            .arguments()
            .iter()
            .filter_map(|name| fields.argument(name))
            .collect();
        if builtin == Builtin::TimeSleep
            && !attributes
                .iter()
                .any(|found| found.name.ends_with("_duration"))
        {
            let detail = "A time_sleep needs create_duration, destroy_duration or both.";
            self.problems
                .error(fields.header, "Missing required argument", detail);
        }
        self.finish(fields, kind, &[]);
        Body {
            attributes,
            blocks: Vec::new(),
        }
    }

    pub(super) fn template(&mut self, body: Body, context: &Context) -> Template {
        let arguments = body
            .attributes
            .into_iter()
            .map(|attribute| self.argument(attribute, context))
            .collect();
        let nested = |block: Block| match &*block.kind {
            "dynamic" => self.dynamic(block, context),
            _ => {
                let template = self.template(block.body, context);
                Some(Nested {
                    name: block.kind,
                    header: block.header,
                    for_each: None,
                    template,
                    errors: Vec::new(),
                })
            }
        };
        let template = Template {
            arguments,
            blocks: body.blocks.into_iter().filter_map(nested).collect(),
        };
        self.problems
            .take(check_width(&template))
            .map_or_else(Template::default, |()| template)
    }

    fn dynamic(&mut self, block: Block, outer: &Context) -> Option<Nested> {
        let [label] = &block.labels[..] else {
            let detail =
                "A dynamic block names the blocks that it makes: dynamic \"ingress\" { … }.";
            self.problems
                .error(block.header, "Wrong number of labels", detail);
            return None;
        };
        let name = label.text.clone();
        let mut fields = Fields::new(block);
        let header = fields.header;
        if matches!(&*name, "lifecycle" | "provisioner" | "connection")
            && outer.iterators.is_empty()
        {
            self.problems.error(
                header,
                "Unsupported block type",
                format!("A {name} block cannot be dynamic."),
            );
        }
        let for_each = Some(self.required_expr(&mut fields, "for_each", outer));
        let iterator = fields
            .argument("iterator")
            .map_or(Some(name.clone()), |attribute| {
                let word = attribute
                    .value
                    .as_reference()
                    .filter(|reference| reference.steps.is_empty());
                if word.is_none() {
                    self.problems.error(
                        attribute.value.span(),
                        "Invalid dynamic iterator name",
                        "Give a single bare name.",
                    );
                }
                word.map(|reference| reference.root.clone())
            });
        fields.argument("labels");
        let content = self.single_block(&mut fields, "content");
        if content.is_none() {
            self.problems.error(
                header,
                "Missing dynamic content block",
                "A dynamic block needs a content block.",
            );
        }
        self.finish(fields, "A dynamic block", &[]);
        let mut context = outer.clone();
        context.iterators.push(iterator?);
        let body = content?.body;

        let outside = self.problems.set_aside();
        let template = self.template(body, &context);
        let errors = self.problems.restore(outside);
        Some(Nested {
            name,
            header,
            for_each,
            template,
            errors,
        })
    }

    /// The expressions that run on creation. Those that run on destruction may refer to nothing
    /// else.
    fn provisioners(&mut self, fields: &mut Fields, outer: &Context) -> Vec<Expr> {
        let mut found = Vec::new();
        for block in [fields.blocks("connection"), fields.blocks("provisioner")]
            .into_iter()
            .flatten()
        {
            let mut fields = Fields::new(block);
            let when = fields
                .argument("when")
                .map(|attribute| self.unquoted(attribute.value));
            fields.argument("on_failure");
            let mut exprs = Vec::new();
            self.every_expr(
                fields.body,
                &Context {
                    itself: true,
                    ..outer.clone()
                },
                &mut exprs,
            );
            if when.is_none_or(|when| {
                when.as_reference()
                    .is_none_or(|word| &*word.root != "destroy")
            }) {
                found.append(&mut exprs);
            }
            for (symbol, reference) in exprs.iter().flat_map(Expr::references) {
                use Symbol::{Call, EachValue, Local, Resource, Variable};
                if matches!(
                    symbol,
                    Variable(_) | Local(_) | Resource(_) | Call(_) | EachValue
                ) {
                    let detail = "A destroy-time provisioner can refer only to self, count.index and each.key.";
                    let error =
                        Diagnostic::error("Invalid reference from destroy provisioner", detail);
                    self.problems.add(
                        error
                            .at(reference.span)
                            .hint("Store the value in an argument, and read self."),
                    );
                }
            }
        }
        found
    }

    fn every_expr(&mut self, body: Body, context: &Context, found: &mut Vec<Expr>) {
        found.extend(
            body.attributes
                .into_iter()
                .map(|attribute| self.expr(attribute.value, context)),
        );
        body.blocks
            .into_iter()
            .for_each(|nested| self.every_expr(nested.body, context, found));
    }
}

/// Later stages look names up one by one, in every instance.
fn check_width(template: &Template) -> Result<(), Diagnostic> {
    if template.arguments.len() + template.blocks.len() <= MAX_BLOCK_NAMES {
        return Ok(());
    }
    let arguments = template
        .arguments
        .iter()
        .map(|argument| (&argument.name, argument.name_span));
    let mut seen = FxHashSet::default();
    for (name, span) in arguments.chain(
        template
            .blocks
            .iter()
            .map(|nested| (&nested.name, nested.header)),
    ) {
        if seen.insert(name.clone()) && seen.len() > MAX_BLOCK_NAMES {
            let detail = format!(
                "A block holds at most {MAX_BLOCK_NAMES} different arguments and kinds of block."
            );
            return Err(Diagnostic::error("Too many names in a block", detail)
                .at(span)
                .hint("Gather them in a map."));
        }
    }
    Ok(())
}
