//! Reads the proposed `parallelism` and `rolling` syntax of a configuration into the same blocks
//! that a variant would have, and decides which of them a variant keeps.

use std::rc::Rc;

use planground_lang::{Diagnostic, Span};
use planground_planner::{self as planner, AddressIndex, Key, ModuleStep, Owner, Proposal, Target};

use crate::file::{LimitBlock, RollingBlock, unknown_setting};
use crate::settings::convert;
use crate::{Block, BlockHeader, Origin, Selector, Variant};

/// The limits and rollouts that are written in `.tf` files.
#[derive(Default)]
pub(super) struct Proposals {
    pub limits: Vec<Rc<LimitBlock>>,
    pub rollouts: Vec<Rc<RollingBlock>>,
}

impl Proposals {
    pub fn read(written: &[Proposal]) -> Result<Proposals, Vec<Diagnostic>> {
        let mut proposals = Proposals::default();
        let mut errors = Vec::new();

        for proposal in written {
            if let Some(parallelism) = &proposal.parallelism
                && !parallelism.value.is_null()
            {
                let settings = std::slice::from_ref(parallelism);
                match read_block(&proposal.owner, parallelism.name_span, settings) {
                    Ok(limit) => proposals.limits.push(limit),
                    Err(error) => errors.push(error),
                }
            }
            if let Some(rolling) = &proposal.rolling {
                match read_block(&proposal.owner, rolling.span, &rolling.settings) {
                    Ok(rollout) => proposals.rollouts.push(rollout),
                    Err(error) => errors.push(error),
                }
            }
        }

        if errors.is_empty() {
            Ok(proposals)
        } else {
            // A mistake in a module is found once for each instance of the module.
            Err(super::distinct(errors))
        }
    }
}

fn read_block<Wanted: Block>(
    owner: &Owner,
    span: Span,
    settings: &[planner::Setting],
) -> Result<Rc<Wanted>, Diagnostic> {
    let (selector, label) = match owner {
        Owner::Block(target) => (Selector::Address(target.clone()), target.to_string()),
        // The limit is for this one `provider` block, but users see the usual, shorter selector.
        Owner::Provider(provider) => (
            Selector::ProviderBlock(provider.clone()),
            Selector::for_provider(provider).to_string(),
        ),
    };
    let mut block = Wanted::with_header(BlockHeader {
        spec: Wanted::spec(),
        label: label.into(),
        selector,
        origin: Origin::Configuration,
        span: Some(span),
    });

    for written in settings {
        let Some(setting) = block.setting_named_mut(&written.name) else {
            return Err(unknown_setting(Wanted::spec(), &written.name).at(written.name_span));
        };
        if !written.value.is_null() {
            let value =
                convert(setting.spec, &written.value).map_err(|error| error.at(written.span))?;
            setting.give(value, Origin::Configuration, Some(written.span));
        }
    }

    block.check().map_err(|error| error.or_at(span))?;
    Ok(Rc::new(block))
}

/// A variant's own limits or rollouts, followed by those of the configuration that it neither
/// replaces nor ignores.
pub(super) fn in_force<Kind: Block>(
    variant: &Variant,
    own: &[Rc<Kind>],
    configured: &[Rc<Kind>],
) -> Vec<Rc<Kind>> {
    if variant.settings.stock.value || configured.is_empty() {
        return own.to_vec();
    }

    // Both lists can be long, so the variant's addresses are looked up in an index.
    let selectors = own.iter().map(|block| &block.header().selector);
    let addresses: Vec<&Target> = selectors.clone().filter_map(Selector::address).collect();
    let others: Vec<&Selector> = selectors
        .filter(|selector| selector.address().is_none())
        .collect();
    let index = AddressIndex::of(&mut addresses.iter().copied());

    let is_replaced = |block: &Kind| match &block.header().selector {
        Selector::Address(target) => index
            .near(target)
            .iter()
            .any(|position| is_same_address(addresses[*position], target)),
        provider => others.iter().any(|own| is_same_provider(own, provider)),
    };
    let kept = configured.iter().filter(|block| !is_replaced(block));
    own.iter().chain(kept).cloned().collect()
}

/// The variant's address may leave out the keys of modules.
fn is_same_address(own: &Target, configured: &Target) -> bool {
    let (own_modules, configured_modules) = (own.module.steps(), configured.module.steps());
    let is_same_module = |(own, configured): (&ModuleStep, &ModuleStep)| {
        own.name == configured.name && (own.key == configured.key || own.key == Key::None)
    };

    own.resource == configured.resource
        && own.key == configured.key
        && own_modules.len() == configured_modules.len()
        && own_modules
            .iter()
            .zip(configured_modules)
            .all(is_same_module)
}

fn is_same_provider(own: &Selector, configured: &Selector) -> bool {
    match (own, configured) {
        (Selector::Provider { name, alias }, Selector::ProviderBlock(provider)) => {
            **name == *provider.name() && *alias == provider.alias
        }
        _ => own == configured,
    }
}
