//! Checks a value against the kind of its setting.

use std::rc::Rc;

use planground_lang::{Diagnostic, Value, nearest};
use planground_planner::Target;
use planground_sim::{Amount, Latency, Millis};

use super::{Given, parse_duration};
use crate::Selector;
use crate::file::{Kind, SettingSpec};
use crate::limits::{MAX_KEY_ATTRIBUTES, MAX_LISTED_NAMES};

/// The largest whole number that JavaScript holds exactly.
const MAX_SEED: u64 = (1 << 53) - 1;

/// The error has no span.
pub(super) fn convert(spec: &SettingSpec, value: &Value) -> Result<Given, Diagnostic> {
    if let (Kind::Version { latest, .. }, Some(version)) = (spec.kind, value.as_f64())
        && version > f64::from(latest)
    {
        let detail = format!(
            "This scenario has {} = {value}, and this release knows up to {latest}.",
            spec.name
        );
        return Err(
            Diagnostic::error("Scenario needs a newer planground", detail)
                .hint("Open it with a newer version."),
        );
    }
    check(spec.kind, value).map_err(|detail| {
        Diagnostic::error(format!("Invalid value for \"{}\"", spec.name), detail)
            .hint(format!("For example: {} = {}", spec.name, spec.example))
    })
}

fn check(kind: Kind, value: &Value) -> Result<Given, String> {
    if !value.is_wholly_known() {
        return Err("The value must be known before anything is applied.".into());
    }
    Ok(match kind {
        Kind::Text => Given::Text(text(value)?),
        Kind::Path => Given::Text(path(value)?),
        Kind::Paths => Given::Names(at_most(MAX_LISTED_NAMES, value, path)?),
        Kind::Flag => Given::Flag(
            value
                .as_bool()
                .ok_or_else(|| expected("true or false", value))?,
        ),
        Kind::Count { min } => Given::Count(whole(value, min.into(), u32::MAX.into())?),
        Kind::Seed => Given::Count(whole(value, 0, MAX_SEED)?),
        Kind::Version { optional: true, .. } if value.as_bool() == Some(false) => Given::Count(0),
        Kind::Version { latest, .. } => Given::Count(whole(value, 1, latest.into())?),
        Kind::Number { min, max } => {
            let number = value.as_f64().filter(|number| (min..=max).contains(number));
            Given::Number(
                number.ok_or_else(|| expected(&format!("a number from {min} to {max}"), value))?,
            )
        }
        Kind::Duration { positive } => match duration(value)? {
            0 if positive => return Err("This time must be longer than zero.".into()),
            time => Given::Duration(time),
        },
        Kind::Latency => Given::Latency(latency(value)?),
        Kind::Amount => Given::Amount(amount(value)?),
        Kind::Choice(choices) => Given::Text(choice(value, choices)?),
        Kind::Choices(choices) => Given::Names(at_most(MAX_LISTED_NAMES, value, |value| {
            choice(value, choices)
        })?),
        Kind::Jitter => match (value.as_bool(), value.as_str()) {
            (Some(flag), _) => Given::Flag(flag),
            (_, Some("half")) => Given::Text("half".into()),
            _ => return Err(expected("true, false or \"half\"", value)),
        },
        Kind::Attributes { or_true } => match value.as_bool() {
            Some(flag) if or_true || !flag => Given::Flag(flag),
            _ => Given::Names(not_empty(at_most(MAX_KEY_ATTRIBUTES, value, name)?)?),
        },
        Kind::Names | Kind::Arguments => Given::Names(at_most(MAX_LISTED_NAMES, value, name)?),
        Kind::Selectors => Given::Selectors(not_empty(one_or_many(value, |value| {
            Selector::parse(&text(value)?)
        })?)?),
        Kind::Addresses => {
            Given::Addresses(one_or_many(value, |value| Target::parse(&text(value)?))?)
        }
        Kind::Variables => Given::Variables(
            entries(value)?
                .iter()
                .map(|(name, value)| (name.clone(), value.clone(), None))
                .collect(),
        ),
        Kind::Values => entries(value).map(|_| Given::Values(value.clone()))?,
    })
}

fn expected(what: &str, found: &Value) -> String {
    const LONGEST: usize = 60;
    let mut found = found.to_string();
    if let Some((end, _)) = found.char_indices().nth(LONGEST) {
        found.replace_range(end.., "…");
    }
    format!("Expected {what}, but found {found}.")
}

fn text(value: &Value) -> Result<Rc<str>, String> {
    value
        .as_rc_str()
        .cloned()
        .ok_or_else(|| expected("a string", value))
}

fn name(value: &Value) -> Result<Rc<str>, String> {
    value
        .as_rc_str()
        .filter(|name| !name.is_empty())
        .cloned()
        .ok_or_else(|| expected("a name in quotes", value))
}

fn path(value: &Value) -> Result<Rc<str>, String> {
    Ok(planground_lang::path::normalize(&text(value)?.replace('\\', "/")).into())
}

fn entries(value: &Value) -> Result<&[(Rc<str>, Value)], String> {
    value.entries().ok_or_else(|| expected("an object", value))
}

fn one_or_many<Item>(
    value: &Value,
    read: impl Fn(&Value) -> Result<Item, String>,
) -> Result<Vec<Item>, String> {
    value
        .elements()
        .unwrap_or(std::slice::from_ref(value))
        .iter()
        .map(read)
        .collect()
}

fn at_most<Item>(
    most: usize,
    value: &Value,
    read: impl Fn(&Value) -> Result<Item, String>,
) -> Result<Vec<Item>, String> {
    match value.elements() {
        Some(all) if all.len() > most => Err(format!(
            "The list has {} entries, and can have at most {most}.",
            all.len()
        )),
        _ => one_or_many(value, read),
    }
}

fn not_empty<Item>(items: Vec<Item>) -> Result<Vec<Item>, String> {
    if items.is_empty() {
        Err("The list must not be empty.".into())
    } else {
        Ok(items)
    }
}

fn whole(value: &Value, min: u64, max: u64) -> Result<u64, String> {
    // Terraform reads "2" as a number too, and an untyped variable given with -var is a string.
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
    match number.filter(|number| number.fract() == 0.0) {
        Some(number) if number > max as f64 => Err(expected(&format!("at most {max}"), value)),
        Some(number) if number >= min as f64 => Ok(number as u64),
        _ => Err(expected(
            &format!("a whole number of at least {min}"),
            value,
        )),
    }
}

fn choice(value: &Value, choices: &[&str]) -> Result<Rc<str>, String> {
    let word = value.as_str().unwrap_or_default();
    if choices.contains(&word) {
        return Ok(word.into());
    }
    let problem = expected(&format!("one of \"{}\"", choices.join("\", \"")), value);
    Err(
        match nearest(
            if word == "delete" { "destroy" } else { word },
            choices.iter().copied(),
        ) {
            Some(close) => format!("{problem} Did you mean \"{close}\"?"),
            None => problem,
        },
    )
}

fn duration(value: &Value) -> Result<Millis, String> {
    match (value.as_str(), value.as_f64()) {
        (Some(text), _) => parse_duration(text),
        (_, Some(number)) if number <= 0.0 => parse_duration(&value.to_string()),
        (_, Some(_)) => Err(format!(
            "A time needs a unit: write \"{value}s\" for seconds."
        )),
        _ => Err(expected("a time such as \"90s\"", value)),
    }
}

fn latency(value: &Value) -> Result<Latency, String> {
    if value.elements().is_some() {
        return Ok(Latency::Samples(not_empty(one_or_many(value, duration)?)?));
    }
    let Some(entries) = value.entries() else {
        return duration(value).map(Latency::Fixed);
    };
    let pair = |low: &str, high: &str| {
        value
            .get(low)
            .zip(value.get(high))
            .filter(|_| entries.len() == 2)
    };
    match (pair("min", "max"), pair("median", "p95")) {
        (Some((min, max)), _) => match (duration(min)?, duration(max)?) {
            (min, max) if min > max => Err("min must not be longer than max.".into()),
            (min, max) => Ok(Latency::Uniform { min, max }),
        },
        (_, Some((median, p95))) => match (duration(median)?, duration(p95)?) {
            (0, _) => Err("The median must be longer than zero.".into()),
            (median, p95) if median > p95 => Err("The median must not be longer than p95.".into()),
            (median, p95) => Ok(Latency::LogNormal { median, p95 }),
        },
        _ => Err(expected("{ min, max } or { median, p95 }", value)),
    }
}

fn amount(value: &Value) -> Result<Amount, String> {
    let amount = match value
        .as_str()
        .and_then(|text| text.trim().strip_suffix('%'))
    {
        Some(percent) => percent
            .trim()
            .parse()
            .ok()
            .filter(|percent| (0.0..=100.0).contains(percent))
            .map(Amount::Percent),
        None => whole(value, 0, u32::MAX.into())
            .ok()
            .map(|count| Amount::Count(count as u32)),
    };
    amount.ok_or_else(|| {
        expected(
            "a whole number of at least 0, or a percentage from \"0%\" to \"100%\"",
            value,
        )
    })
}
