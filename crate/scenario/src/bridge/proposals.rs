//! The `parallelism` and `rolling` written in a configuration, as the blocks that a variant would
//! have.

use std::rc::Rc;

use planground_lang::{Diagnostic, Span};
use planground_planner::{AddressIndex, Key, Owner, Proposal, Setting};

use crate::file::{BlockSpec, LIMIT, ROLLING};
use crate::{Block, Origin, Selector, Variant};

#[derive(Default)]
pub(super) struct Proposals {
    pub limits: Vec<Rc<Block>>,
    pub rollouts: Vec<Rc<Block>>,
}

impl Proposals {
    pub fn read(written: &[Proposal]) -> Result<Proposals, Vec<Diagnostic>> {
        let (mut proposals, mut errors) = (Proposals::default(), Vec::new());
        for Proposal {
            owner,
            parallelism,
            rolling,
        } in written
        {
            let mut add = |to: &mut Vec<Rc<Block>>, spec, span, settings| match block(
                spec, owner, span, settings,
            ) {
                Ok(block) => to.push(Rc::new(block)),
                Err(error) => errors.push(error),
            };
            if let Some(setting) = parallelism
                .as_ref()
                .filter(|setting| !setting.value.is_null())
            {
                add(
                    &mut proposals.limits,
                    &LIMIT,
                    setting.name_span,
                    std::slice::from_ref(setting),
                );
            }
            if let Some(rolling) = rolling {
                add(
                    &mut proposals.rollouts,
                    &ROLLING,
                    rolling.span,
                    &rolling.settings,
                );
            }
        }
        if errors.is_empty() {
            Ok(proposals)
        } else {
            Err(super::distinct(errors))
        }
    }

    pub fn in_force(
        variant: &Variant,
        own: &[Rc<Block>],
        configured: &[Rc<Block>],
    ) -> Vec<Rc<Block>> {
        let (addressed, others): (Vec<_>, Vec<_>) =
            own.iter().partition(|block| block.address().is_some());
        let index = AddressIndex::of(&mut addressed.iter().filter_map(|block| block.address()));
        let is_replaced = |block: &Block| match block.address() {
            Some(target) => index
                .near(target)
                .iter()
                .any(|position| replaces(addressed[*position as usize], block)),
            None => others.iter().any(|other| replaces(other, block)),
        };
        let is_kept = |block: &&Rc<Block>| !variant.is_stock() && !is_replaced(block);
        own.iter()
            .chain(configured.iter().filter(is_kept))
            .cloned()
            .collect()
    }
}

fn block(
    spec: &'static BlockSpec,
    owner: &Owner,
    header: Span,
    settings: &[Setting],
) -> Result<Block, Diagnostic> {
    let mut block = match owner {
        Owner::Block(target) => Block::selecting(
            spec,
            Selector::Address(target.clone()),
            Origin::Configuration,
        ),
        Owner::Provider(provider) => {
            let short = Selector::Provider {
                name: provider.name().into(),
                alias: provider.alias.clone(),
            };
            let selector = Some(Selector::ProviderBlock(provider.clone()));
            Block {
                selector,
                ..Block::selecting(spec, short, Origin::Configuration)
            }
        }
    };
    block.header = Some(header);
    for Setting {
        name,
        name_span,
        value,
        span,
    } in settings
    {
        let is_known = spec.setting(name).is_some();
        if !(is_known && value.is_null()) {
            let place = if is_known { span } else { name_span };
            block
                .give(name, value, Some(*span), Origin::Configuration)
                .map_err(|error| error.at(*place))?;
        }
    }
    block
        .check_together()
        .map_err(|error| error.or_at(header))?;
    Ok(block)
}

/// Whether a variant's block is for the same address as one in the configuration. It may leave out
/// module keys.
fn replaces(own: &Block, configured: &Block) -> bool {
    match (&own.selector, &configured.selector) {
        (Some(Selector::Address(a)), Some(Selector::Address(b))) => {
            let (left, right) = (a.module.steps(), b.module.steps());
            (&a.resource, &a.key, left.len()) == (&b.resource, &b.key, right.len())
                && left
                    .iter()
                    .zip(right)
                    .all(|(a, b)| a.name == b.name && (a.key == b.key || a.key == Key::None))
        }
        (Some(Selector::Provider { name, alias }), Some(Selector::ProviderBlock(provider))) => {
            **name == *provider.name() && *alias == provider.alias
        }
        (a, b) => a == b,
    }
}
