//! Decodes `moved`, `removed` and `import` blocks.

use std::rc::Rc;

use planground_lang::{Block, Diagnostic, Expression, Step, TraversalStep};

use super::{AllowedNames, Decoder, fields::Fields};
use crate::{
    Key, Mode, Target,
    config::{
        contents::{Import, Move, Removal},
        expr::literal_key,
    },
};

impl Decoder<'_> {
    pub(super) fn moved(&mut self, block: Block) -> Option<Move> {
        let header = block.header;
        let mut fields = Fields::new(block);
        let from = self.required_address(&mut fields, "from");
        let to = self.required_address(&mut fields, "to");
        self.reject_remaining(fields, "A moved block");

        let (from, to) = (from?, to?);
        if from.mode() != to.mode() {
            let detail = "The from and to addresses must both be resources of the same kind, or \
                          both be modules.";
            self.problems
                .error(header, "Invalid \"moved\" addresses", detail);
            return None;
        }
        Some(Move { from, to, header })
    }

    pub(super) fn removed(&mut self, block: Block) -> Option<Removal> {
        let header = block.header;
        let from_span = block
            .body
            .attribute("from")
            .map_or(header, |from| from.value.span());
        let mut fields = Fields::new(block);
        let from = self.required_address(&mut fields, "from");

        let destroy = self
            .single_block(&mut fields, "lifecycle")
            .and_then(|block| {
                let mut lifecycle = Fields::new(block);
                let destroy = self.flag(&mut lifecycle, "destroy");
                self.reject_remaining(lifecycle, "The lifecycle block of a removed block");
                destroy
            });

        // Provisioners never run, and these ones can refer to nothing that would affect the order.
        fields.take_blocks("provisioner");
        fields.take_blocks("connection");
        self.reject_remaining(fields, "A removed block");

        let from = from?;
        if from.has_keys() {
            let detail = "A removed block names a whole resource or module. Remove the keys from \
                          the address.";
            self.problems
                .error(from_span, "Instance keys not allowed", detail);
        }
        if from.mode().is_some_and(|mode| mode != Mode::Managed) {
            let detail = "A data source needs no removed block. Deleting its data block is enough.";
            self.problems
                .error(from_span, "Data source address not allowed", detail);
        }
        Some(Removal {
            from,
            destroy,
            header,
        })
    }

    pub(super) fn import(&mut self, block: Block) -> Option<Import> {
        let header = block.header;
        let mut fields = Fields::new(block);
        let for_each = fields
            .take_argument("for_each")
            .map(|attribute| self.expr(attribute.value, &AllowedNames::default()));
        let allowed = AllowedNames {
            each: for_each.is_some(),
            ..AllowedNames::default()
        };
        let id = match fields.take_argument("identity") {
            Some(identity) => self.expr(identity.value, &allowed),
            None => self.required_expr(&mut fields, "id", &allowed),
        };
        fields.take_argument("provider");
        let to_syntax = self.required(&mut fields, "to");
        self.reject_remaining(fields, "An import block");

        let to_syntax = to_syntax?;
        let to_span = to_syntax.span();
        let names = keyed_names(&to_syntax).unwrap_or_default();
        let Some(target) = managed_resource(&names) else {
            let detail = "The to argument must be the address of a managed resource instance, \
                          such as aws_instance.web[0].";
            self.problems
                .error(to_span, "Invalid import address", detail);
            return None;
        };

        let to = names
            .into_iter()
            .map(|(name, key)| (name, key.map(|key| self.expr(key, &allowed))))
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

    fn required_address(&mut self, fields: &mut Fields, name: &'static str) -> Option<Target> {
        let syntax = self.required(fields, name)?;
        let target = static_address(&syntax)
            .map_err(|why| Diagnostic::error("Invalid address", why).at(syntax.span()));
        self.problems.ok(target)
    }
}

/// Reads an address whose keys are literals. The error is a sentence for the user.
fn static_address(syntax: &Expression) -> Result<Target, String> {
    let reference = syntax
        .as_reference()
        .ok_or("Write an address with no quotes or variables.")?;

    let mut segments = vec![(reference.root.clone(), Key::None)];
    for step in &reference.steps {
        match (step, segments.last_mut()) {
            (Step::Attribute(name), _) => segments.push((name.clone(), Key::None)),
            (_, Some((_, key @ Key::None))) => *key = literal_key(Some(step)),
            _ => return Err("A name in an address can have at most one key.".to_owned()),
        }
    }
    Target::from_segments(&segments)
}

/// One name of an address, with the expression for its key if it has one.
type KeyedName = (Rc<str>, Option<Expression>);

/// Takes apart an address whose keys may be any expressions.
fn keyed_names(syntax: &Expression) -> Option<Vec<KeyedName>> {
    let (root, steps) = syntax.as_traversal()?;

    let mut names = vec![(root, None)];
    for step in steps {
        match (step, names.last_mut()) {
            (TraversalStep::Attribute(name), _) => names.push((name, None)),
            (TraversalStep::Index(index), Some((_, key @ None))) => *key = Some(index),
            _ => return None,
        }
    }
    Some(names)
}

/// The block that these names lead to, if it is a managed resource.
fn managed_resource(names: &[KeyedName]) -> Option<Target> {
    let without_keys: Vec<_> = names
        .iter()
        .map(|(name, _)| (name.clone(), Key::None))
        .collect();
    let target = Target::from_segments(&without_keys).ok()?;
    (target.mode() == Some(Mode::Managed)).then_some(target)
}
