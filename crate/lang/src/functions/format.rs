//! `format` and `formatlist`, which follow Go's `fmt` package as far as Terraform does.

use super::signature::*;
use super::{Call, CallResult, Failure, encoding, strings};
use crate::budget::price;
use crate::number::Number;
use crate::value::Notes;
use crate::{Type, Value, limits};

const PARAMETERS: &[Parameter] = &[STRING, ANY.or_null().or_unknown()];

pub(super) const FUNCTIONS: &[Function] = &[
    function("format", PARAMETERS, STRING, format).at_least(1),
    function("formatlist", PARAMETERS, STRINGS, format_list)
        .at_least(1)
        .rearranging(),
];

fn format(call: &mut Call) -> CallResult {
    if !call.arguments.iter().all(Value::is_settled) {
        let before_first_verb = call.text(0).split('%').next().unwrap_or_default();
        return Ok(call.unknown(Type::String).starting_with(before_first_verb));
    }

    let arguments = call.arguments[1..].to_vec();
    fill_in(call, &arguments)
}

/// Formats once for each element of the lists among the arguments. Any other argument is used every
/// time.
fn format_list(call: &mut Call) -> CallResult {
    let arguments = call.arguments[1..].to_vec();
    let mut lengths = arguments
        .iter()
        .filter(|list| list.has_length())
        .filter_map(|list| list.elements().map(<[_]>::len));

    let count = lengths.next().unwrap_or(1);
    if lengths.any(|length| length != count) {
        return Err("all lists must be of the same length".into());
    }

    let has_unknown_length =
        |list: &Value| !list.has_length() && (list.is_untyped_unknown() || list.ty().is_sequence());
    if arguments.iter().any(has_unknown_length) {
        return Ok(call.unknown(Type::list(Type::String)));
    }

    let mut results = Vec::new();
    for index in 0..count {
        let row: Vec<Value> = arguments
            .iter()
            .map(|argument| {
                argument
                    .elements()
                    .map_or(argument, |list| &list[index])
                    .clone()
            })
            .collect();
        results.push(format_row(call, &row)?);
    }
    Ok(Value::list_of(Type::String, results))
}

fn format_row(call: &mut Call, row: &[Value]) -> CallResult {
    call.spend(price::STEP * row.len())?;
    if !row.iter().all(Value::is_settled) {
        return Ok(Value::unknown_from(Type::String, row).not_null());
    }

    let text = fill_in(call, row)?;
    call.spend(price::TEXT_BYTE * text.size())?;
    Ok(text.with_notes(&Notes::within(row)))
}

/// Replaces the verbs in the call's first argument with these values.
fn fill_in(call: &mut Call, arguments: &[Value]) -> CallResult {
    let pattern = call[0].clone();
    call.spend(price::TEXT_BYTE * pattern.size())?;

    let mut rest = pattern.as_str().unwrap_or_default();
    let mut out = String::new();
    // Positions count from one, as they do in `%[1]s`.
    let mut next_position = 1;
    let mut highest_position = 0;

    while let Some((before, after)) = rest.split_once('%') {
        out.push_str(before);
        rest = after;
        if take_one(&mut rest, '%') {
            out.push('%');
            continue;
        }

        let verb = Verb::parse(&mut rest)?;
        if verb.width.max(verb.precision.unwrap_or(0)) > limits::FORMAT_WIDTH {
            let detail = format!(
                "A width or precision can be at most {}.",
                limits::FORMAT_WIDTH
            );
            return Err(call.refuse(detail));
        }

        let position = verb.position.unwrap_or(next_position);
        let Some(argument) = position
            .checked_sub(1)
            .and_then(|index| arguments.get(index))
        else {
            return Err(format!("there is no value number {position} for %{}", verb.letter).into());
        };
        next_position = position + 1;
        highest_position = highest_position.max(position);

        call.spend(price::STEP + price::TEXT_BYTE * argument.size())?;
        let formatted = verb
            .format(argument)
            .map_err(|why| format!("for %{}, {why}", verb.letter))?;
        out.push_str(&formatted);
        call.check_text_length(out.len())?;
    }

    if highest_position < arguments.len() {
        return Err(Failure::argument(
            highest_position + 1,
            "the format has no verb for it",
        ));
    }
    Ok(Value::string(out + rest))
}

/// A placeholder such as `%-5.2[1]f`, with its parts in the order in which they are written.
struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    position: Option<usize>,
    letter: char,
}

/// Consumes the characters at the start of `rest` that are `wanted`.
fn take<'a>(rest: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(
        rest.find(|character| !wanted(character))
            .unwrap_or(rest.len()),
    );
    taken
}

/// Consumes digits. No digits give zero, and too many give `usize::MAX`.
fn take_number(rest: &mut &str) -> usize {
    let digits = take(rest, |character| character.is_ascii_digit());
    digits.bytes().fold(0usize, |number, digit| {
        number
            .saturating_mul(10)
            .saturating_add((digit - b'0').into())
    })
}

fn take_one(rest: &mut &str, wanted: char) -> bool {
    rest.strip_prefix(wanted)
        .map(|after| *rest = after)
        .is_some()
}

impl<'a> Verb<'a> {
    fn parse(rest: &mut &'a str) -> Result<Verb<'a>, String> {
        let flags = take(rest, |flag| "0#-+ ".contains(flag));
        let width = take_number(rest);
        let precision = take_one(rest, '.').then(|| take_number(rest));
        let position = take_one(rest, '[').then(|| {
            if rest.starts_with('0') {
                0
            } else {
                take_number(rest)
            }
        });

        let closed = position.is_none() || take_one(rest, ']');
        match rest
            .chars()
            .next()
            .filter(|letter| closed && "vtbdoxXeEfgGsq".contains(*letter))
        {
            Some(letter) if take_one(rest, letter) => Ok(Verb {
                flags,
                width,
                precision,
                position,
                letter,
            }),
            _ => Err(
                "a % must start a verb such as %s or %d; write %% for a percent sign".to_owned(),
            ),
        }
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn format(&self, value: &Value) -> Result<String, String> {
        match self.letter {
            'v' => Ok(self.padded(self.any_value(value)?)),
            _ if value.is_null() => Err("the value must not be null".to_owned()),
            't' => Ok(value.convert(&Type::Bool)?.to_json()),
            's' | 'q' => Ok(self.padded(self.string(value)?)),
            _ => {
                let converted = value.convert(&Type::Number)?;
                self.number(converted.as_number().unwrap_or(&Number::Int(0)))
            }
        }
    }

    /// `%v` writes a string or a number plainly, and anything else as JSON. `%#v` always writes
    /// JSON.
    fn any_value(&self, value: &Value) -> Result<String, String> {
        if !self.has('#') {
            if let Some(text) = value.as_str() {
                return Ok(text.to_owned());
            }
            if let Some(number) = value.as_number().and_then(Number::shortest) {
                return Ok(number.general(None));
            }
        }
        encoding::json_text(value)
    }

    fn string(&self, value: &Value) -> Result<String, String> {
        let converted = value.convert(&Type::String)?;
        let mut text = converted.as_str().unwrap_or_default();
        if let Some(length @ 1..) = self.precision {
            (text, _) = strings::split_after(text, length);
        }

        if self.letter == 'q' {
            encoding::json_text(&Value::string(text))
        } else {
            Ok(text.to_owned())
        }
    }

    fn padded(&self, text: String) -> String {
        let missing = if self.width == 0 {
            0
        } else {
            self.width.saturating_sub(strings::length(&text))
        };

        let padding = if self.has('0') { "0" } else { " " }.repeat(missing);
        if self.has('-') {
            text + &padding
        } else {
            padding + &text
        }
    }

    fn number(&self, number: &Number) -> Result<String, String> {
        let is_integer_verb = matches!(self.letter, 'b' | 'd' | 'o' | 'x' | 'X');
        let (prefix, digits) = if is_integer_verb {
            self.whole_digits(number)?
        } else {
            ("", self.fraction_digits(number))
        };

        let sign = match number.signum() {
            -1 => "-",
            _ if self.has('+') => "+",
            _ if self.has(' ') => " ",
            _ => "",
        };

        // For an integer, a `-` flag or a precision overrides the `0` flag.
        let pads_with_zeros =
            self.has('0') && !(is_integer_verb && (self.has('-') || self.precision.is_some()));
        let missing = self
            .width
            .saturating_sub(sign.len() + prefix.len() + digits.len());
        let mut text = if pads_with_zeros {
            [sign, prefix, &"0".repeat(missing), &digits].concat()
        } else if self.has('-') {
            [sign, prefix, &digits, &" ".repeat(missing)].concat()
        } else {
            [&" ".repeat(missing), sign, prefix, &digits].concat()
        };

        if self.letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        Ok(text)
    }

    /// Returns the prefix that the `#` flag asks for, such as `0x`, and the digits without a sign.
    fn whole_digits(&self, number: &Number) -> Result<(&'static str, String), String> {
        let (base, prefix) = match self.letter {
            'b' => (2, "0b"),
            'o' => (8, "0"),
            'd' => (10, ""),
            _ => (16, "0x"),
        };

        let digits = match number {
            Number::Int(0) if self.precision == Some(0) => String::new(),
            Number::Int(whole) if base == 10 => whole.unsigned_abs().to_string(),
            _ => number
                .as_big()
                .ok_or("a whole number is required")?
                .magnitude()
                .to_str_radix(base),
        };

        let zeros = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len()));
        Ok((if self.has('#') { prefix } else { "" }, zeros + &digits))
    }

    /// Returns the digits for `%e`, `%f` or `%g`, without a sign.
    fn fraction_digits(&self, number: &Number) -> String {
        let places = Some(self.precision.unwrap_or(6));
        let text = match (self.letter, self.precision) {
            ('f', _) => number.exact().map(|exact| exact.plain(places)),
            ('e' | 'E', _) => number.exact().map(|exact| exact.scientific(places)),
            (_, None) => number.shortest().map(|shortest| shortest.general(None)),
            (_, significant) => number.exact().map(|exact| exact.general(significant)),
        };
        text.map_or("Inf".to_owned(), |text| {
            text.trim_start_matches('-').to_owned()
        })
    }
}
