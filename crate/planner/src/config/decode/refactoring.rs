//! `moved`, `removed` and `import`.

use std::rc::Rc;

use planground_lang::{Block, Diagnostic, Expression, Step, TraversalStep};

use super::{Context, Decoder, fields::Fields};
use crate::{
    Key, Mode, Target,
    config::{
        expr::literal_key,
        model::{Import, Move, Removal},
    },
};

impl Decoder<'_> {
    fn address(&mut self, fields: &mut Fields, name: &'static str) -> Option<Target> {
        let syntax = self.required(fields, name)?;
        let target = syntax
            .as_reference()
            .ok_or("Write an address with no quotes or variables.".to_owned());
        let target = target.and_then(|reference| {
            let mut segments = vec![(reference.root.clone(), Key::None)];
            for step in &reference.steps {
                match (step, segments.last_mut()) {
                    (Step::Attribute(name), _) => segments.push((name.clone(), Key::None)),
                    (_, Some((_, key @ Key::None))) => *key = literal_key(Some(step)),
                    _ => return Err("A name takes one key at most.".to_owned()),
                }
            }
            Target::from_segments(&segments)
        });
        self.problems
            .take(target.map_err(|why| Diagnostic::error("Invalid address", why).at(syntax.span())))
    }

    pub(super) fn moved(&mut self, block: Block) -> Option<Move> {
        let mut fields = Fields::new(block);
        let (header, from, to) = (
            fields.header,
            self.address(&mut fields, "from"),
            self.address(&mut fields, "to"),
        );
        self.finish(fields, "A moved block", &[]);
        let (from, to) = (from?, to?);
        let mode = |target: &Target| target.resource.as_ref().map(|resource| resource.mode);
        if mode(&from) != mode(&to) {
            self.problems.error(
                header,
                "Invalid \"moved\" addresses",
                "Both must be resources, or both modules.",
            );
            return None;
        }
        Some(Move { from, to, header })
    }

    pub(super) fn removed(&mut self, block: Block) -> Option<Removal> {
        let mut fields = Fields::new(block);
        let span = fields
            .body
            .attribute("from")
            .map_or(fields.header, |from| from.value.span());
        let (header, from) = (fields.header, self.address(&mut fields, "from"));
        let destroy = self
            .single_block(&mut fields, "lifecycle")
            .and_then(|block| {
                let mut lifecycle = Fields::new(block);
                let destroy = self.flag(&mut lifecycle, "destroy");
                self.finish(lifecycle, "The lifecycle block of a removed block", &[]);
                destroy
            });
        // Provisioners never run, and these can refer to nothing else.
        fields.blocks("provisioner");
        fields.blocks("connection");
        self.finish(fields, "A removed block", &[]);
        let from = from?;
        if from.key != Key::None || from.module != from.module.without_keys() {
            self.problems.error(
                span,
                "Instance keys not allowed",
                "A removed block names a whole resource or module.",
            );
        }
        if from
            .resource
            .as_ref()
            .is_some_and(|resource| resource.mode != Mode::Managed)
        {
            self.problems.error(
                span,
                "Data source address not allowed",
                "Just delete the data block.",
            );
        }
        Some(Removal {
            from,
            destroy,
            header,
        })
    }

    pub(super) fn import(&mut self, block: Block) -> Option<Import> {
        let mut fields = Fields::new(block);
        let header = fields.header;
        let for_each = fields
            .argument("for_each")
            .map(|attribute| self.expr(attribute.value, &Context::default()));
        let context = Context {
            each: for_each.is_some(),
            ..Context::default()
        };
        let id = match fields.argument("identity") {
            Some(identity) => self.expr(identity.value, &context),
            None => self.required_expr(&mut fields, "id", &context),
        };
        fields.argument("provider");
        let syntax = self.required(&mut fields, "to");
        self.finish(fields, "An import block", &[]);
        let syntax = syntax?;
        let to_span = syntax.span();
        let address = keyed_names(&syntax).and_then(|names| {
            let bare: Vec<_> = names
                .iter()
                .map(|(name, _)| (name.clone(), Key::None))
                .collect();
            let target = Target::from_segments(&bare).ok()?;
            (target.resource.as_ref()?.mode == Mode::Managed).then_some((target, names))
        });
        let Some((target, names)) = address else {
            self.problems.error(
                to_span,
                "Invalid import address",
                "Name a managed resource instance.",
            );
            return None;
        };
        let to = names
            .into_iter()
            .map(|(name, key)| (name, key.map(|key| self.expr(key, &context))))
            .collect();
        Some(Import {
            header,
            target,
            to,
            to_span,
            id,
            for_each,
        })
    }
}

fn keyed_names(syntax: &Expression) -> Option<Vec<(Rc<str>, Option<Expression>)>> {
    let (root, steps) = syntax.as_traversal()?;
    let mut names = vec![(root, None)];
    for step in steps {
        match step {
            TraversalStep::Attribute(name) => names.push((name, None)),
            TraversalStep::Index(key) => {
                names.last_mut().filter(|(_, key)| key.is_none())?.1 = Some(key)
            }
        }
    }
    Some(names)
}
