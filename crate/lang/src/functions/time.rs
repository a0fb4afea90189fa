//! Functions of timestamps and durations.

use std::fmt::Write;

use chrono::{DateTime, Datelike, FixedOffset, TimeDelta, Timelike};

use super::call::text;
use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::{Type, Value};

/// Writes a time, given in seconds since 1970, as `timestamp` does.
pub fn rfc3339(seconds: i64) -> String {
    write(
        &DateTime::from_timestamp(seconds, 0)
            .unwrap_or_default()
            .fixed_offset(),
    )
}

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const DAYS: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

pub(super) const FUNCTIONS: &[Function] = &[
    function("formatdate", &[STRING, STRING], STRING, |call| {
        text(format(call.text(0), &timestamp(call, 1)?).map_err(|why| Failure::argument(0, why))?)
    }),
    function("plantimestamp", &[], STRING, |call| {
        text(rfc3339(call.evaluation.evaluator.time.get()))
    }),
    function("timeadd", &[STRING, STRING], STRING, add).nullable(),
    function("timecmp", &[STRING, STRING], NUMBER, |call| {
        Ok(Value::int(
            timestamp(call, 0)?.cmp(&timestamp(call, 1)?) as i64
        ))
    }),
    function("timestamp", &[], STRING, |call| {
        if call.evaluation.evaluator.settings.applying {
            text(rfc3339(call.evaluation.evaluator.time.get()))
        } else {
            Ok(Value::unknown(Type::String))
        }
    }),
];

pub(super) type Time = DateTime<FixedOffset>;

/// Reads a timestamp. Terraform is stricter than chrono: the T and the Z must be capitals, and
/// there are no leap seconds.
pub(super) fn parse(written: &str) -> Option<Time> {
    let strict = written.is_ascii() && written.get(10..11) == Some("T") && !written.ends_with('z');
    DateTime::parse_from_rfc3339(written)
        .ok()
        .filter(|time| strict && time.nanosecond() < 1_000_000_000)
}

pub(super) fn write(time: &Time) -> String {
    format("YYYY-MM-DD'T'hh:mm:ssZ", time).unwrap_or_default()
}

fn timestamp(call: &Call, position: usize) -> Result<Time, Failure> {
    let why = || {
        format!(
            "{} is not a timestamp such as \"2026-01-01T00:00:00Z\"",
            call[position].describe_briefly()
        )
    };
    parse(call.text(position)).ok_or_else(|| Failure::argument(position, why()))
}

fn add(call: &mut Call) -> CallResult {
    let why = || {
        format!(
            "{} is not a duration such as \"1h30m\"",
            call[1].describe_briefly()
        )
    };
    let duration = nanoseconds(call.text(1)).ok_or_else(|| Failure::argument(1, why()))?;
    let sum = timestamp(call, 0)?.checked_add_signed(TimeDelta::nanoseconds(duration));
    text(write(&sum.ok_or("the time is out of range")?))
}

/// Reads a duration in Go's notation, such as `1h30m` or `-1.5s`.
fn nanoseconds(written: &str) -> Option<i64> {
    let mut rest = written.strip_prefix(['+', '-']).unwrap_or(written);
    if matches!(rest, "" | "0") {
        return (rest == "0").then_some(0);
    }

    let mut total = 0i64;
    while !rest.is_empty() {
        let in_number = |character: char| character.is_ascii_digit() || character == '.';
        let (number, after) = rest.split_at(rest.find(|character| !in_number(character))?);
        let unit;
        (unit, rest) = after.split_at(after.find(in_number).unwrap_or(after.len()));
        let unit: i64 = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        // Integers keep the fraction exact. Digits beyond these are less than a nanosecond.
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let fraction = &fraction[..fraction.len().min(18)];
        let digits: i128 = [whole, fraction].concat().parse().ok()?;
        let amount = digits.checked_mul(unit.into())? / 10i128.pow(fraction.len() as u32);
        total = total.checked_add(amount.try_into().ok()?)?;
    }

    Some(if written.starts_with('-') {
        -total
    } else {
        total
    })
}

/// Writes a time by the pattern of `formatdate`.
fn format(mut pattern: &str, time: &Time) -> Result<String, String> {
    let mut out = String::new();
    while let Some(first) = pattern.chars().next() {
        let length = match first {
            '\'' => quoted(pattern, &mut out).ok_or("a ' is never closed")?,
            _ if first.is_ascii_alphabetic() => {
                let width = pattern.len() - pattern.trim_start_matches(first).len();
                let unknown = || {
                    format!(
                        "{} means nothing in a date; put plain letters in '…'",
                        &pattern[..width.min(9)]
                    )
                };
                field(first, width, time, &mut out).ok_or_else(unknown)?;
                width
            }
            _ => {
                out.push(first);
                first.len_utf8()
            }
        };
        pattern = &pattern[length..];
    }
    Ok(out)
}

/// Copies the quoted text at the start of the pattern, and returns its length including the quotes.
/// Two quotes in a row stand for one.
fn quoted(pattern: &str, out: &mut String) -> Option<usize> {
    if pattern.starts_with("''") {
        out.push('\'');
        return Some(2);
    }

    let mut index = 1;
    loop {
        let end = index + pattern[index..].find('\'')?;
        out.push_str(&pattern[index..end]);
        if !pattern[end + 1..].starts_with('\'') {
            return Some(end + 1);
        }
        out.push('\'');
        index = end + 2;
    }
}

/// Writes what a letter that is repeated `width` times stands for, such as `MM`. Returns `None` if
/// it stands for nothing.
fn field(letter: char, width: usize, time: &Time, out: &mut String) -> Option<()> {
    let month = MONTHS[time.month0() as usize];
    let day = DAYS[time.weekday().num_days_from_monday() as usize];
    let offset_minutes = time.offset().local_minus_utc() / 60;
    let zone = |colon: &str| {
        let sign = if offset_minutes < 0 { '-' } else { '+' };
        let (hours, minutes) = (offset_minutes.abs() / 60, offset_minutes.abs() % 60);
        format!("{sign}{hours:02}{colon}{minutes:02}")
    };

    let (afternoon, hour) = time.hour12();
    match (letter, width) {
        ('Y', 2) => write!(out, "{:02}", time.year() % 100),
        ('Y', 4) => write!(out, "{:04}", time.year()),
        ('M', 1 | 2) => write!(out, "{:0width$}", time.month()),
        ('M', 3) => out.write_str(&month[..3]),
        ('M', 4) => out.write_str(month),
        ('D', 1 | 2) => write!(out, "{:0width$}", time.day()),
        ('E', 3) => out.write_str(&day[..3]),
        ('E', 4) => out.write_str(day),
        ('h', 1 | 2) => write!(out, "{:0width$}", time.hour()),
        ('H', 1 | 2) => write!(out, "{hour:0width$}"),
        ('A', 2) => out.write_str(if afternoon { "PM" } else { "AM" }),
        ('a', 2) => out.write_str(if afternoon { "pm" } else { "am" }),
        ('m', 1 | 2) => write!(out, "{:0width$}", time.minute()),
        ('s', 1 | 2) => write!(out, "{:0width$}", time.second()),
        ('Z', 1) if offset_minutes == 0 => out.write_str("Z"),
        ('Z', 3) if offset_minutes == 0 => out.write_str("UTC"),
        ('Z', 1 | 5) => out.write_str(&zone(":")),
        ('Z', 3 | 4) => out.write_str(&zone("")),
        _ => return None,
    }
    .ok()
}
