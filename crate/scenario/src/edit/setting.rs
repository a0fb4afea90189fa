//! Sets and unsets one setting, in such a way that everything else that was in force stays in
//! force, and that the block stays valid.

use std::rc::Rc;

use planground_lang::{Value, quote};
use planground_sim::{Latency, Millis};

use super::document::{Document, EditError, parse_value};
use super::{BlockName, InForce, SettingValue, remove_block};
use crate::file::{
    BlockSpec, Kind, LIMIT, Label, RATE_LIMIT, ROLLING, ROOT, RateLimitBlock, RollingBlock,
    SIMULATE, SettingSpec, unknown_setting,
};
use crate::settings::convert;
use crate::{AnyValue, Block, Origin, Selector, format_duration, setting_name};

const MAX_UNAVAILABLE: &str = setting_name!(RollingBlock.max_unavailable);
const MAX_SURGE: &str = setting_name!(RollingBlock.max_surge);
const PER_SECOND: &str = setting_name!(RateLimitBlock.per_second);
const WINDOW: &str = setting_name!(RateLimitBlock.window);
const BURST: &str = setting_name!(RateLimitBlock.burst);

/// `name` may lead into a nested block, as in `retry.delay`.
pub fn set(
    document: &mut Document,
    path: &[BlockName],
    name: &str,
    value: &SettingValue,
    in_force: Option<InForce<'_>>,
) -> Result<(), EditError> {
    let (path, name) = with_nested(path, name);
    let block = spec_of(&path)?;
    let mut text = as_hcl(value)?;

    // `retry = null` takes the place of any `retry` block, and turns off an inherited one.
    if block.is(&SIMULATE) && block.block(name).is_some() && text == "null" {
        unset(document, &path, name)?;
        return document.set(&path, name, &text);
    }

    let setting = block
        .setting(name)
        .ok_or_else(|| unknown_setting(block, name).advice())?;
    check_literal(setting, &text)?;

    // A slider gives just one time. For a distribution, that becomes its new median.
    if let (SettingValue::DurationMs(median), Kind::Latency) = (value, setting.kind)
        && let Some(current) = current_value(document, &path, setting, in_force)
        && let Some(scaled) = with_median(&current, median.round())
    {
        text = AnyValue::Latency(scaled).to_string();
    }

    if document.block(&path).is_none() {
        start_from_inherited(document, &path, in_force)?;
    }
    document.set(&path, name, &text)?;
    keep_valid(document, &path, block, name)
}

/// Removes a setting, or the nested blocks of one kind.
pub fn unset(document: &mut Document, path: &[BlockName], name: &str) -> Result<(), EditError> {
    let (path, name) = with_nested(path, name);
    let spec = spec_of(&path)?;

    let nested = [&path[..], &[BlockName::new(name, None)]].concat();
    while let Some(block) = document.block(&nested) {
        document.remove(&path, block.span)?;
    }

    if let Some(attribute) = document.attribute(&path, name) {
        // A block cannot stand without these settings, so it goes with them.
        let is_required = spec.setting(name).is_some_and(|setting| setting.required);
        if is_required || matches!(name, PER_SECOND | WINDOW) {
            remove_block(document, &path)?;
        } else {
            document.remove(&path, attribute.span)?;
        }
    }
    remove_empty_simulate(document, &path)
}

/// An empty `simulate` block says nothing, unlike an empty `before`, `retry` or `rolling` block.
fn remove_empty_simulate(document: &mut Document, path: &[BlockName]) -> Result<(), EditError> {
    let Some(depth) = path.iter().position(|block| block.name == SIMULATE.name) else {
        return Ok(());
    };

    let path = &path[..=depth];
    match document.block(path) {
        Some(block) if document.inside(block).is_empty() => remove_block(document, path),
        _ => Ok(()),
    }
}

/// Moves the `retry` of `retry.delay` from the name to the end of the path.
fn with_nested<'a>(path: &[BlockName], name: &'a str) -> (Vec<BlockName>, &'a str) {
    match name.split_once('.') {
        Some((nested, name)) => ([path, &[BlockName::new(nested, None)]].concat(), name),
        None => (path.to_vec(), name),
    }
}

/// The kind of block that a path leads to. It also checks the labels on the way.
fn spec_of(path: &[BlockName]) -> Result<&'static BlockSpec, EditError> {
    let mut spec = &ROOT;

    for BlockName { name, label } in path {
        spec = spec
            .block(name)
            .ok_or_else(|| format!("A scenario has no {name} block there."))?;

        match (spec.label, label) {
            (Label::None, None) => {}
            (Label::None, Some(_)) => return Err(format!("A {name} block takes no label.")),
            (Label::Name, Some(label)) if !label.trim().is_empty() => {}
            (Label::Selector, Some(label)) => {
                Selector::parse(label)?;
            }
            _ => return Err(format!("A {name} block needs a label.")),
        }
    }
    Ok(spec)
}

fn as_hcl(value: &SettingValue) -> Result<String, EditError> {
    const NOT_A_VALUE: &str = "That is not an HCL value. Write a number, true or false, \"text\" \
                               in quotes, a list or an object.";

    match value {
        SettingValue::Number(number) | SettingValue::DurationMs(number) if !number.is_finite() => {
            Err("That is not a number.".to_owned())
        }
        // It is rounded, so that a slider's 0.1 + 0.2 is written as 0.3.
        SettingValue::Number(number) if number.fract() != 0.0 => {
            Ok(((number * 1e9).round() / 1e9).to_string())
        }
        SettingValue::Number(number) => Ok(number.to_string()),
        SettingValue::DurationMs(time) if *time < 0.0 => {
            Err("A time cannot be negative.".to_owned())
        }
        SettingValue::DurationMs(time) => Ok(quote(&format_duration(time.round() as Millis))),
        SettingValue::Flag(flag) => Ok(flag.to_string()),
        SettingValue::Text(text) => Ok(quote(text)),
        SettingValue::Hcl(text) => {
            let text = text.trim();
            let parsed = parse_value(text).ok_or(NOT_A_VALUE)?;
            Ok(text[..parsed.length].to_owned())
        }
    }
}

/// Refuses a literal value that the reader would refuse. A computed one is judged when it is read.
fn check_literal(setting: &SettingSpec, text: &str) -> Result<(), EditError> {
    let Some(parsed) = parse_value(text) else {
        return Ok(());
    };

    let literal: Option<&Value> = parsed.expression.as_literal();
    if let Some(value) = literal.filter(|value| !value.is_null()) {
        convert(setting, value).map_err(|error| error.advice())?;
    }
    Ok(())
}

/// Prepares for a block that is not written yet. Some blocks replace an inherited one whole, such
/// as a profile's `retry`, so they start as a copy of it.
fn start_from_inherited(
    document: &mut Document,
    path: &[BlockName],
    in_force: Option<InForce<'_>>,
) -> Result<(), EditError> {
    let Some((own, outer)) = path.split_last() else {
        return Ok(());
    };
    if let Some(turned_off) = document.attribute(outer, &own.name) {
        document.remove(outer, turned_off.span)?;
    }

    let Some(inherited) = in_force.and_then(|in_force| replaced_block(in_force, path)) else {
        return Ok(());
    };
    for setting in inherited.given_settings() {
        if let Some(value) = setting.given_value() {
            document.set(path, setting.name(), &value.to_string())?;
        }
    }
    Ok(())
}

/// The block that a new one at this path would replace. That is an inherited block within
/// `simulate`, or a limit or a rollout in the configuration.
fn replaced_block(in_force: InForce<'_>, path: &[BlockName]) -> Option<Rc<dyn Block>> {
    let (own, outer) = path.split_last()?;
    if outer.last()?.name == SIMULATE.name {
        let (variant, label) = variant_and_label(outer)?;
        return Some(in_force.inherited(variant, label).nested(&own.name)?.block);
    }

    let (variant, label) = variant_and_label(path)?;
    let mut lanes = in_force.lanes.iter();
    let lane = lanes.find(|lane| Some(&*lane.variant.name) == variant)?;
    let planned = lane.planned.as_ref()?;

    if own.name == LIMIT.name {
        find_configured(planned.limits(&lane.variant), label)
    } else if own.name == ROLLING.name {
        find_configured(planned.rollouts(&lane.variant), label)
    } else {
        None
    }
}

fn find_configured(blocks: Vec<Rc<impl Block + 'static>>, label: &str) -> Option<Rc<dyn Block>> {
    let block = blocks.into_iter().find(|block| {
        block.header().origin == Origin::Configuration && *block.header().label == *label
    })?;
    Some(block)
}

/// The variant that the block at the end of a path is in, if any, and that block's label.
fn variant_and_label(path: &[BlockName]) -> Option<(Option<&str>, &str)> {
    let (own, outer) = path.split_last()?;
    let variant = outer.first().and_then(|variant| variant.label.as_deref());
    Some((variant, own.label.as_deref()?))
}

/// Adds or removes other settings, so that the block is still valid after one has changed.
fn keep_valid(
    document: &mut Document,
    path: &[BlockName],
    block: &BlockSpec,
    changed: &str,
) -> Result<(), EditError> {
    for setting in block.settings.iter().filter(|setting| setting.required) {
        add_example_if_missing(document, path, setting)?;
    }

    match changed {
        MAX_UNAVAILABLE => keep_rollout_moving(document, path, MAX_SURGE),
        MAX_SURGE => keep_rollout_moving(document, path, MAX_UNAVAILABLE),
        _ if block.is(&RATE_LIMIT) => keep_one_rate(document, path, changed),
        _ => Ok(()),
    }
}

fn add_example_if_missing(
    document: &mut Document,
    path: &[BlockName],
    setting: &SettingSpec,
) -> Result<(), EditError> {
    match document.attribute(path, setting.name) {
        Some(_) => Ok(()),
        None => document.set(path, setting.name, setting.example),
    }
}

/// `max_unavailable` and `max_surge` cannot both be zero. If they now are, the one that the user
/// did not just change becomes 1.
fn keep_rollout_moving(
    document: &mut Document,
    path: &[BlockName],
    unchanged: &str,
) -> Result<(), EditError> {
    let is_zero = |name| matches!(document.value_text(path, name), None | Some("0" | "\"0%\""));

    if is_zero(MAX_UNAVAILABLE) && is_zero(MAX_SURGE) {
        document.set(path, unchanged, "1")
    } else {
        Ok(())
    }
}

/// A rate limit takes either `per_second`, or `window` together with `burst`.
fn keep_one_rate(
    document: &mut Document,
    path: &[BlockName],
    changed: &str,
) -> Result<(), EditError> {
    let conflicting = match changed {
        WINDOW => document.attribute(path, PER_SECOND),
        PER_SECOND => document.attribute(path, WINDOW),
        _ => None,
    };
    if let Some(attribute) = conflicting {
        document.remove(path, attribute.span)?;
    }

    let needed = match document.attribute(path, WINDOW) {
        Some(_) => BURST,
        None => PER_SECOND,
    };
    match RATE_LIMIT.setting(needed) {
        Some(setting) => add_example_if_missing(document, path, setting),
        None => Ok(()),
    }
}

/// The value that is written in a `simulate` block, or else the one that the block inherits.
fn current_value(
    document: &Document,
    path: &[BlockName],
    setting: &SettingSpec,
    in_force: Option<InForce<'_>>,
) -> Option<AnyValue> {
    if let Some(written) = document.attribute(path, setting.name) {
        return convert(setting, written.value.as_literal()?).ok();
    }

    let (variant, label) = variant_and_label(path)?;
    let inherited = in_force?.inherited(variant, label);
    inherited.setting(setting.name)?.setting.given_value()
}

/// Stretches a distribution so that it has another median. It is `None` for a fixed time.
fn with_median(current: &AnyValue, median: f64) -> Option<Latency> {
    let factor = median / current.number()?;
    if !factor.is_finite() || factor <= 0.0 {
        return None;
    }

    // Long times are rounded to a tenth of a second, so that they stay easy to read.
    let stretched = |time: &Millis| {
        let time = *time as f64 * factor;
        let precision = if time < 10_000.0 { 1.0 } else { 100.0 };
        ((time / precision).round() * precision) as Millis
    };

    let median = median as Millis;
    match current {
        AnyValue::Latency(Latency::Uniform { min, .. }) => {
            let min = stretched(min).min(median);
            let max = median.saturating_mul(2) - min;
            Some(Latency::Uniform { min, max })
        }
        AnyValue::Latency(Latency::LogNormal { p95, .. }) => {
            let p95 = stretched(p95).max(median);
            Some(Latency::LogNormal { median, p95 })
        }
        AnyValue::Latency(Latency::Samples(samples)) => {
            Some(Latency::Samples(samples.iter().map(stretched).collect()))
        }
        _ => None,
    }
}
