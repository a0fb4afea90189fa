//! The value of a setting, once it has been checked.

use std::fmt::{self, Display};
use std::rc::Rc;

use planground_lang::{Expression, Sources, Span, Value, quote};
use planground_planner::Target;
use planground_sim::{Amount, Latency, Millis};

use super::format_duration;
use crate::Selector;

/// A checked value. Its [`Display`] form is HCL that reads back as the same value.
#[derive(Clone, Debug)]
pub enum Given {
    /// `null` in a `simulate` block: the default holds, whatever less specific blocks and the
    /// profiles say.
    Off,
    Flag(bool),
    Count(u64),
    Number(f64),
    Duration(Millis),
    Latency(Latency),
    Amount(Amount),
    /// Also a path or a choice.
    Text(Rc<str>),
    /// Also paths, choices and attributes.
    Names(Vec<Rc<str>>),
    Selectors(Vec<Selector>),
    Addresses(Vec<Target>),
    Variables(Vec<(Rc<str>, Value, Option<Span>)>),
    Values(Value),
    Formula(Formula),
}

/// An expression over `self` and `provider`, which is evaluated for each instance.
#[derive(Clone)]
pub struct Formula {
    pub(crate) expression: Expression,
    pub(crate) sources: Rc<Sources>,
}

impl fmt::Debug for Formula {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sources.snippet(self.expression.span()))
    }
}

/// Text that differs wherever values do. The printed form alone hides sensitive ones.
pub(crate) fn fingerprint(value: &Value) -> String {
    format!("{value} {}", value.to_json())
}

impl Given {
    pub(crate) fn fingerprint(&self) -> String {
        match self {
            Given::Variables(variables) => variables
                .iter()
                .map(|(name, value, _)| format!("{name:?}={},", fingerprint(value)))
                .collect(),
            Given::Values(value) => fingerprint(value),
            _ => self.to_string(),
        }
    }

    /// For a slider: times in milliseconds (a distribution's median), flags as 0 or 1, percentages
    /// as written.
    pub fn number(&self) -> Option<f64> {
        Some(match self {
            Given::Flag(flag) => f64::from(u8::from(*flag)),
            Given::Count(number) | Given::Duration(number) => *number as f64,
            Given::Number(number) | Given::Amount(Amount::Percent(number)) => *number,
            Given::Amount(Amount::Count(count)) => f64::from(*count),
            Given::Latency(Latency::Fixed(median) | Latency::LogNormal { median, .. }) => {
                *median as f64
            }
            Given::Latency(Latency::Uniform { min, max }) => min.midpoint(*max) as f64,
            Given::Latency(Latency::Samples(samples)) => {
                let mut sorted = samples.clone();
                sorted.sort();
                sorted
                    .get(sorted.len() / 2)?
                    .midpoint(sorted[(sorted.len() - 1) / 2]) as f64
            }
            _ => return None,
        })
    }
}

fn time(time: Millis) -> String {
    format!("\"{}\"", format_duration(time))
}

fn list<Item: Display>(items: impl IntoIterator<Item = Item>) -> String {
    format!(
        "[{}]",
        items
            .into_iter()
            .map(|item| quote(&item.to_string()))
            .collect::<Vec<_>>()
            .join(", ")
    )
}

impl Display for Given {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&match self {
            Given::Off => "null".to_owned(),
            Given::Flag(flag) => flag.to_string(),
            Given::Count(count) => count.to_string(),
            Given::Number(number) => number.to_string(),
            Given::Duration(fixed) | Given::Latency(Latency::Fixed(fixed)) => time(*fixed),
            Given::Latency(Latency::Uniform { min, max }) => {
                format!("{{ min = {}, max = {} }}", time(*min), time(*max))
            }
            Given::Latency(Latency::LogNormal { median, p95 }) => {
                format!("{{ median = {}, p95 = {} }}", time(*median), time(*p95))
            }
            Given::Latency(Latency::Samples(samples)) => {
                list(samples.iter().copied().map(format_duration))
            }
            Given::Amount(Amount::Count(count)) => count.to_string(),
            Given::Amount(Amount::Percent(percent)) => format!("\"{percent}%\""),
            Given::Text(text) => quote(text),
            Given::Names(names) => list(names),
            Given::Selectors(selectors) => list(selectors),
            Given::Addresses(addresses) => list(addresses),
            Given::Variables(variables) => Value::object(
                variables
                    .iter()
                    .map(|(name, value, _)| (name.clone(), value.clone())),
            )
            .to_string(),
            Given::Values(value) => value.to_string(),
            Given::Formula(formula) => format!("{formula:?}"),
        })
    }
}
