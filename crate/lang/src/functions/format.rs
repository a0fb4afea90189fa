//! `format` and `formatlist`.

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
        .moving(),
];

fn format(call: &mut Call) -> CallResult {
    if !call.arguments.iter().all(Value::is_settled) {
        return Ok(call
            .unknown(Type::String)
            .starting_with(call.text(0).split('%').next().unwrap_or_default()));
    }
    let arguments = call.arguments[1..].to_vec();
    write(call, &arguments)
}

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
    let open_ended =
        |list: &Value| !list.has_length() && (list.is_untyped_unknown() || list.ty().is_sequence());
    if arguments.iter().any(open_ended) {
        return Ok(call.unknown(Type::list(Type::String)));
    }
    let rows = (0..count).map(|at| {
        let row: Vec<Value> = arguments
            .iter()
            .map(|one| one.elements().map_or(one, |all| &all[at]).clone())
            .collect();
        call.spend(price::STEP * row.len())?;
        match row.iter().all(Value::is_settled) {
            true => {
                let text = write(call, &row)?;
                call.spend(price::TEXT_BYTE * text.size())?;
                Ok(text.noted(&Notes::within(&row)))
            }
            false => Ok(Value::unknown_from(Type::String, &row).not_null()),
        }
    });
    Ok(Value::list_of(
        Type::String,
        rows.collect::<Result<_, Failure>>()?,
    ))
}

fn write(call: &mut Call, arguments: &[Value]) -> CallResult {
    let pattern = call[0].clone();
    let (mut rest, mut out) = (pattern.as_str().unwrap_or_default(), String::new());
    call.spend(price::TEXT_BYTE * pattern.size())?;
    let (mut next, mut used) = (1, 0);
    while let Some((before, after)) = rest.split_once('%') {
        out.push_str(before);
        rest = after;
        if let Some(after) = rest.strip_prefix('%') {
            out.push('%');
            rest = after;
            continue;
        }
        let verb = Verb::parse(&mut rest)?;
        if verb.width.max(verb.precision.unwrap_or(0)) > limits::FORMAT_WIDTH {
            return Err(call.refuse(format!(
                "A width or precision can be at most {}.",
                limits::FORMAT_WIDTH
            )));
        }
        let position = verb.position.unwrap_or(next);
        let argument = position.checked_sub(1).and_then(|at| arguments.get(at));
        let argument = argument
            .ok_or_else(|| format!("there is no value number {position} for %{}", verb.letter))?;
        (next, used) = (position + 1, used.max(position));
        call.spend(price::STEP + price::TEXT_BYTE * argument.size())?;
        out.push_str(
            &verb
                .write(argument)
                .map_err(|why| format!("for %{}, {why}", verb.letter))?,
        );
        call.allow_text(out.len())?;
    }
    if used < arguments.len() {
        return Err(Failure::argument(
            used + 1,
            "the format has no place for it",
        ));
    }
    Ok(Value::string(out + rest))
}

/// What follows a `%`.
struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    position: Option<usize>,
    letter: char,
}

fn take<'a>(rest: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(
        rest.find(|character| !wanted(character))
            .unwrap_or(rest.len()),
    );
    taken
}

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

    fn write(&self, value: &Value) -> Result<String, String> {
        if self.letter == 'v' {
            return Ok(self.padded(
                match (value.as_str(), value.as_number().and_then(Number::shortest)) {
                    (Some(text), _) if !self.has('#') => text.to_owned(),
                    (_, Some(number)) if !self.has('#') => number.general(None),
                    _ => encoding::json_text(value)?,
                },
            ));
        }
        if value.is_null() {
            return Err("the value must not be null".to_owned());
        }
        match self.letter {
            't' => Ok(value.convert(&Type::Bool)?.to_json()),
            's' | 'q' => {
                let converted = value.convert(&Type::String)?;
                let text = converted.as_str().unwrap_or_default();
                let text = self
                    .precision
                    .filter(|most| *most > 0)
                    .map_or(text, |most| strings::split_after(text, most).0);
                Ok(self.padded(if self.letter == 'q' {
                    encoding::json_text(&Value::string(text))?
                } else {
                    text.into()
                }))
            }
            _ => self.number(
                value
                    .convert(&Type::Number)?
                    .as_number()
                    .unwrap_or(&Number::Int(0)),
            ),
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
        let whole = matches!(self.letter, 'b' | 'd' | 'o' | 'x' | 'X');
        let (prefix, digits) = if whole {
            self.whole_digits(number)?
        } else {
            ("", self.fraction_digits(number))
        };
        let sign = if number.signum() < 0 {
            "-"
        } else {
            ["+", " "]
                .into_iter()
                .find(|s| self.flags.contains(s))
                .unwrap_or("")
        };
        let missing = self
            .width
            .saturating_sub(sign.len() + prefix.len() + digits.len());
        let zeros = self.has('0')
            && if whole {
                !self.has('-') && self.precision.is_none()
            } else {
                true
            };
        let text = match (zeros, self.has('-')) {
            (true, _) => [sign, prefix, &"0".repeat(missing), &digits].concat(),
            (_, true) => [sign, prefix, &digits, &" ".repeat(missing)].concat(),
            _ => [&" ".repeat(missing), sign, prefix, &digits].concat(),
        };
        Ok(if self.letter.is_ascii_uppercase() {
            text.to_ascii_uppercase()
        } else {
            text
        })
    }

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
