//! Setting and unsetting, so that what else was in force stays in force and the block stays valid.

use std::rc::Rc;

use planground_lang::{Value, quote};
use planground_sim::{Latency, Millis};

use super::InForce;
use super::document::{Document, EditError, parse};
use super::{BlockName, SettingValue};
use crate::file::{BlockSpec, Kind, Label, RATE_LIMIT, ROOT};
use crate::{Block, Given, Origin, Selector, format_duration};

pub fn set(
    document: &mut Document,
    path: &[BlockName],
    name: &str,
    value: &SettingValue,
    in_force: Option<InForce<'_>>,
) -> Result<(), EditError> {
    let (path, name) = with_nested(path, name);
    let spec = spec_of(&path)?;
    let mut text = expression(value)?;
    if spec.name == "simulate" && spec.block(name).is_some() && text == "null" {
        unset(document, &path, name)?;
        return document.set(&path, name, &text);
    }
    check(spec, name, &text)?;
    if let (SettingValue::DurationMs(ms), Some(Kind::Latency)) =
        (value, spec.setting(name).map(|spec| spec.kind))
        && let Some(scaled) =
            current(document, spec, &path, name, in_force).and_then(|it| scale(&it, ms.round()))
    {
        text = Given::Latency(scaled).to_string();
    }

    if let (None, Some((own, outer))) = (document.block(&path), path.split_last()) {
        if let Some(turned_off) = document.attribute(outer, &own.name) {
            document.remove(outer, turned_off.span)?;
        }
        for setting in in_force
            .and_then(|in_force| replaced(in_force, &path))
            .iter()
            .flat_map(|block| &block.settings)
        {
            document.set(&path, setting.spec.name, &setting.value.to_string())?;
        }
    }
    document.set(&path, name, &text)?;
    for needed in spec.settings.iter().filter(|setting| setting.required) {
        if document.attribute(&path, needed.name).is_none() {
            document.set(&path, needed.name, needed.example)?;
        }
    }
    match name {
        "max_unavailable" => keep_a_place(document, &path, name, "max_surge"),
        "max_surge" => keep_a_place(document, &path, name, "max_unavailable"),
        _ if spec.name == RATE_LIMIT.name => keep_one_rate(document, &path, name),
        _ => Ok(()),
    }
}

/// A rollout that loses its last place of one kind gets one of the other.
fn keep_a_place(
    document: &mut Document,
    path: &[BlockName],
    changed: &str,
    other: &str,
) -> Result<(), EditError> {
    let is_zero = |name| {
        let written = document
            .attribute(path, name)
            .map(|attribute| &document.text()[document.value_range(attribute)]);
        matches!(written, None | Some("0" | "\"0%\""))
    };
    if is_zero(changed) && is_zero(other) {
        document.set(path, other, "1")
    } else {
        Ok(())
    }
}

/// A rate limit takes either `per_second`, or `window` with `burst`.
fn keep_one_rate(
    document: &mut Document,
    path: &[BlockName],
    changed: &str,
) -> Result<(), EditError> {
    let rival = if changed == "window" {
        "per_second"
    } else {
        "window"
    };
    if let ("window" | "per_second", Some(rival)) = (changed, document.attribute(path, rival)) {
        document.remove(path, rival.span)?;
    }
    let needed = if document.attribute(path, "window").is_some() {
        "burst"
    } else {
        "per_second"
    };
    match (document.attribute(path, needed), RATE_LIMIT.setting(needed)) {
        (None, Some(spec)) => document.set(path, needed, spec.example),
        _ => Ok(()),
    }
}

pub fn unset(document: &mut Document, path: &[BlockName], name: &str) -> Result<(), EditError> {
    let (path, name) = with_nested(path, name);
    let spec = spec_of(&path)?;
    let nested = [&path[..], &[BlockName::new(name, None)]].concat();
    while let Some(block) = document.block(&nested) {
        document.remove(&path, block.span)?;
    }
    if let Some(attribute) = document.attribute(&path, name) {
        // A block cannot stand without these, so it goes with them.
        let is_needed = spec.setting(name).is_some_and(|spec| spec.required)
            || matches!(name, "per_second" | "window");
        if is_needed {
            super::remove_block(document, &path)
        } else {
            document.remove(&path, attribute.span)
        }?;
    }
    // An empty `simulate` block says nothing, unlike an empty `before`, `retry` or `rolling` block.
    let path = &path[..path
        .iter()
        .position(|block| block.name == "simulate")
        .map_or(0, |index| index + 1)];
    let is_empty = document
        .block(path)
        .is_some_and(|block| document.inside(block).is_empty());
    if is_empty {
        super::remove_block(document, path)
    } else {
        Ok(())
    }
}

/// Moves the `retry` of `retry.delay` onto the path.
fn with_nested<'a>(path: &[BlockName], name: &'a str) -> (Vec<BlockName>, &'a str) {
    match name.split_once('.') {
        Some((nested, name)) => ([path, &[BlockName::new(nested, None)]].concat(), name),
        None => (path.to_vec(), name),
    }
}

fn spec_of(path: &[BlockName]) -> Result<&'static BlockSpec, EditError> {
    path.iter()
        .try_fold(&ROOT, |outer, BlockName { name, label }| {
            let spec = outer
                .block(name)
                .ok_or_else(|| format!("A scenario has no {name} block there."))?;
            match (spec.label, label) {
                (Label::None, None) => Ok(spec),
                (Label::Name, Some(label)) if !label.trim().is_empty() => Ok(spec),
                (Label::Selector, Some(label)) => Selector::parse(label).map(|_| spec),
                (Label::None, _) => Err(format!("A {name} block takes no label.")),
                _ => Err(format!("A {name} block needs a label.")),
            }
        })
}

/// A value as HCL.
pub fn expression(value: &SettingValue) -> Result<String, EditError> {
    match value {
        SettingValue::Number(number) | SettingValue::DurationMs(number) if !number.is_finite() => {
            Err("That is not a number.".to_owned())
        }
        SettingValue::DurationMs(ms) if *ms < 0.0 => Err("A time cannot be negative.".to_owned()),
        // Rounded, so that a slider's 0.1 + 0.2 is written as 0.3.
        SettingValue::Number(number) if number.fract() != 0.0 => {
            Ok(((number * 1e9).round() / 1e9).to_string())
        }
        SettingValue::Number(number) => Ok(number.to_string()),
        SettingValue::DurationMs(ms) => Ok(quote(&format_duration(ms.round() as Millis))),
        SettingValue::Flag(flag) => Ok(flag.to_string()),
        SettingValue::Text(text) => Ok(quote(text)),
        SettingValue::Hcl(text) => {
            let line = format!("x = {}\n", text.trim());
            let body = parse(&line).unwrap_or_default();
            match (&body.attributes[..], &body.blocks[..]) {
                ([only], []) => Ok(line["x = ".len()..only.span.end as usize].to_owned()),
                _ => Err(
                    "That is not an HCL value. Write a number, true or false, \"text\" in quotes, a list or an object."
                        .to_owned(),
                ),
            }
        }
    }
}

fn given(spec: &'static BlockSpec, name: &str, value: &Value) -> Result<Option<Given>, EditError> {
    let mut block = Block::new(spec, Origin::Override);
    block.set(name, value).map_err(|error| error.advice())?;
    Ok(block.value(name))
}

/// Refuses a name or a plain value that the scenario would. Anything computed is judged when it
/// runs.
fn check(spec: &'static BlockSpec, name: &str, text: &str) -> Result<(), EditError> {
    let body = parse(&format!("x = {text}\n")).unwrap_or_default();
    match body
        .attributes
        .first()
        .and_then(|only| only.value.as_literal())
        .filter(|value| !value.is_null())
    {
        Some(value) => given(spec, name, value).map(drop),
        None => spec
            .setting(name)
            .map(drop)
            .ok_or_else(|| format!("There is no setting {} there.", quote(name))),
    }
}

/// The variant and the label of the block at the end of a path.
fn labels(path: &[BlockName]) -> Option<(Option<&str>, &str)> {
    let (own, outer) = path.split_last()?;
    Some((
        outer.first().and_then(|variant| variant.label.as_deref()),
        own.label.as_deref()?,
    ))
}

/// The time that is written in the block, or else the one that it inherits.
fn current(
    document: &Document,
    spec: &'static BlockSpec,
    path: &[BlockName],
    name: &str,
    in_force: Option<InForce<'_>>,
) -> Option<Given> {
    if let Some(written) = document.attribute(path, name) {
        return given(spec, name, written.value.as_literal()?).ok()?;
    }
    let (variant, label) = labels(path)?;
    Some(
        in_force?
            .inherited(variant, label)
            .setting(name)?
            .setting
            .value
            .clone(),
    )
}

/// The same distribution around another median.
fn scale(current: &Given, median: f64) -> Option<Latency> {
    let factor =
        Some(median / current.number()?).filter(|factor| factor.is_finite() && *factor > 0.0)?;
    let scaled = |time: &Millis| {
        let time = *time as f64 * factor;
        let step = if time < 10_000.0 { 1.0 } else { 100.0 };
        ((time / step).round() * step) as Millis
    };
    match current {
        Given::Latency(Latency::Uniform { min, .. }) => {
            let min = scaled(min).min(median as Millis);
            Some(Latency::Uniform {
                min,
                max: (median as Millis).saturating_mul(2) - min,
            })
        }
        Given::Latency(Latency::LogNormal { p95, .. }) => Some(Latency::LogNormal {
            median: median as Millis,
            p95: scaled(p95).max(median as Millis),
        }),
        Given::Latency(Latency::Samples(samples)) => {
            Some(Latency::Samples(samples.iter().map(scaled).collect()))
        }
        _ => None,
    }
}

/// The block whose place a new one at this path takes whole: a profile's `retry`, the
/// configuration's `rolling`.
fn replaced(in_force: InForce<'_>, path: &[BlockName]) -> Option<Rc<Block>> {
    let (own, outer) = path.split_last()?;
    if outer.last().is_some_and(|outer| outer.name == "simulate") {
        let (variant, label) = labels(outer)?;
        return in_force
            .inherited(variant, label)
            .nested(&own.name)
            .cloned();
    }
    let (variant, label) = labels(path)?;
    let lane = in_force
        .lanes
        .iter()
        .find(|lane| Some(&*lane.variant.name) == variant)?;
    let planned = lane.planned.as_ref()?;
    let mut blocks = planned
        .limits(&lane.variant)
        .into_iter()
        .chain(planned.rollouts(&lane.variant));
    blocks.find(|block| {
        block.origin == Origin::Configuration
            && block.spec.name == own.name
            && *block.label == *label
    })
}
