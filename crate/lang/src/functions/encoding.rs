//! JSON, Base64, character sets and URLs.

use std::fmt::Write;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use miniz_oxide::deflate::core::{
    CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};

use super::call::text;
use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::budget::price;
use crate::{Type, Value, json};

pub(super) const FUNCTIONS: &[Function] = &[
    function("base64decode", &[STRING], STRING, |call| {
        text(
            String::from_utf8(from_base64(call)?)
                .map_err(|_| "the decoded bytes are not UTF-8 text")?,
        )
    }),
    function("base64encode", &[STRING], STRING, |call| {
        to_base64(call.text(0).as_bytes())
    }),
    function("base64gzip", &[STRING], STRING, gzip),
    function("jsondecode", &[STRING.or_unknown()], ANY, json_decode).nullable(),
    function(
        "jsonencode",
        &[ANY.or_null().or_unknown()],
        STRING,
        json_encode,
    ),
    function("textdecodebase64", &[STRING, STRING], STRING, text_decode).slow(),
    function("textencodebase64", &[STRING, STRING], STRING, text_encode).slow(),
    function("urlencode", &[STRING], STRING, url_encode),
];

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub(super) fn to_base64(bytes: &[u8]) -> CallResult {
    text(BASE64.encode(bytes))
}

pub(super) fn decode_base64(encoded: &str) -> Option<Vec<u8>> {
    BASE64.decode(encoded.replace(['\r', '\n'], "")).ok()
}

fn from_base64(call: &Call) -> Result<Vec<u8>, Failure> {
    decode_base64(call.text(0)).ok_or_else(|| Failure::argument(0, "it is not valid Base64"))
}

/// JSON as Terraform writes it: safe to put in HTML.
pub(super) fn json_text(value: &Value) -> Result<String, String> {
    if value.contains_infinity() {
        return Err("JSON has no infinity".to_owned());
    }
    let plain = value.to_json();
    let mut escaped = String::with_capacity(plain.len());
    for character in plain.chars() {
        match character {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                let _ = write!(escaped, "\\u{:04x}", u32::from(character));
            }
            _ => escaped.push(character),
        }
    }
    Ok(escaped)
}

fn json_encode(call: &mut Call) -> CallResult {
    if call[0].is_settled() {
        return text(json_text(&call[0])?);
    }
    let start = match call[0].ty() {
        _ if !call[0].is_never_null() => "",
        Type::String => "\"",
        Type::Map(_) | Type::Object(_) => "{",
        ty => {
            if ty.is_sequence() {
                "["
            } else {
                ""
            }
        }
    };
    Ok(call.unknown(Type::String).starting_with(start))
}

fn json_decode(call: &mut Call) -> CallResult {
    if !call[0].is_known() {
        return Ok(
            call.unknown(match call[0].prefix().trim_start().bytes().next() {
                None | Some(b'{' | b'[' | b'n') => Type::Dynamic,
                Some(b'"') => Type::String,
                Some(b't' | b'f') => Type::Bool,
                Some(b'-' | b'.' | b'0'..=b'9') => Type::Number,
                Some(_) => return Err(Failure::argument(0, "no JSON starts like that")),
            }),
        );
    }
    call.spend(price::PARSED_BYTE * call.text(0).len())?;
    json::parse_text(call.text(0))
        .map(|json| json.to_value())
        .map_err(|error| {
            let line = call.text(0).as_bytes()[..error.span.map_or(0, |span| span.start as usize)]
                .split(|b| *b == b'\n');
            format!(
                "line {} is not JSON. {}",
                line.count(),
                error.detail.trim_end_matches('.')
            )
            .into()
        })
}

fn url_encode(call: &mut Call) -> CallResult {
    let mut encoded = String::new();
    for byte in call.text(0).bytes() {
        match byte {
            b' ' => encoded.push('+'),
            _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => {
                encoded.push(byte.into())
            }
            _ => drop(write!(encoded, "%{byte:02X}")),
        }
    }
    text(encoded)
}

fn gzip(call: &mut Call) -> CallResult {
    const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
    const EMPTY_LAST_BLOCK: [u8; 5] = [1, 0, 0, 0xff, 0xff];
    call.spend(price::SETUP + price::STEP * call.text(0).len())?;
    let (input, mut output) = (call.text(0).as_bytes(), HEADER.to_vec());
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(6, -15, 0));
    compress_to_output(&mut compressor, input, TDEFLFlush::Sync, |bytes| {
        output.extend_from_slice(bytes);
        true
    });
    let checksum = crc32fast::hash(input);
    to_base64(
        &[
            &output[..],
            &EMPTY_LAST_BLOCK,
            &checksum.to_le_bytes(),
            &(input.len() as u32).to_le_bytes(),
        ]
        .concat(),
    )
}

/// Whether two results of `base64gzip` hold the same text, going by the checksum and the length at
/// their ends. Go's compressor gives other bytes than this one.
pub fn is_same_gzip(left: &str, right: &str) -> bool {
    const ENCODED_HEADER: &str = "H4sI";
    let trailer = |text: &str| decode_base64(text)?.last_chunk::<8>().copied();

    left.starts_with(ENCODED_HEADER)
        && right.starts_with(ENCODED_HEADER)
        && trailer(left).is_some_and(|checksum| Some(checksum) == trailer(right))
}

enum Charset {
    Utf8,
    Utf16 {
        big_endian: bool,
        marked: bool,
    },
    /// One byte for each character, as in Latin-1 except for the bytes from 0x80 that are listed.
    Bytes {
        last: u8,
        from_0x80: &'static str,
    },
    /// Registered, but its tables are too large to ship.
    Other,
}

fn charset(call: &Call) -> Result<Charset, Failure> {
    const WINDOWS: &str = "€\u{fffd}‚ƒ„…†‡ˆ‰Š‹Œ\u{fffd}Ž\u{fffd}\u{fffd}‘’“”•–—˜™š›œ\u{fffd}žŸ";
    const FAMILIES: [&str; 11] = [
        "iso-",
        "iso_",
        "windows-",
        "latin",
        "ibm",
        "koi8",
        "gb",
        "euc-",
        "big5",
        "shift_jis",
        "macintosh",
    ];
    Ok(match call.text(1).to_ascii_lowercase().trim() {
        "utf-8" | "csutf8" => Charset::Utf8,
        "utf-16" => Charset::Utf16 {
            big_endian: true,
            marked: true,
        },
        "utf-16be" => Charset::Utf16 {
            big_endian: true,
            marked: false,
        },
        "utf-16le" => Charset::Utf16 {
            big_endian: false,
            marked: false,
        },
        "us-ascii" | "us" => Charset::Bytes {
            last: 0x7f,
            from_0x80: "",
        },
        "iso-8859-1" | "iso_8859-1" | "latin1" | "l1" => Charset::Bytes {
            last: 0xff,
            from_0x80: "",
        },
        "windows-1252" => Charset::Bytes {
            last: 0xff,
            from_0x80: WINDOWS,
        },
        name if FAMILIES.iter().any(|family| name.starts_with(family)) => Charset::Other,
        _ => {
            return Err(Failure::argument(
                1,
                format!("{} is not the name of a character set", call[1].brief()),
            ));
        }
    })
}

const OTHER_CHARSET: &str = "knows only UTF-8, UTF-16, US-ASCII, ISO-8859-1 and Windows-1252 here";

fn byte_table(last: u8, from_0x80: &str) -> Vec<char> {
    let mut table: Vec<char> = (0..=last).map(char::from).collect();
    table
        .iter_mut()
        .skip(0x80)
        .zip(from_0x80.chars())
        .for_each(|(slot, character)| *slot = character);
    table
}

fn text_encode(call: &mut Call) -> CallResult {
    let given = call.text(0);
    let bytes: Option<Vec<u8>> = match charset(call)? {
        Charset::Utf8 => Some(given.into()),
        Charset::Utf16 { big_endian, marked } => {
            let units = marked
                .then_some(0xfeff)
                .into_iter()
                .chain(given.encode_utf16());
            Some(
                units
                    .flat_map(if big_endian {
                        u16::to_be_bytes
                    } else {
                        u16::to_le_bytes
                    })
                    .collect(),
            )
        }
        Charset::Bytes { last, from_0x80 } => {
            let table = byte_table(last, from_0x80);
            let byte = |character: char| {
                let mut places = [character as usize].into_iter().chain(0x80..0xa0);
                places
                    .find(|at| table.get(*at) == Some(&character))
                    .map(|at| at as u8)
            };
            given.chars().map(byte).collect()
        }
        Charset::Other => return Ok(call.not_simulated(OTHER_CHARSET)),
    };
    to_base64(
        &bytes.ok_or_else(|| {
            Failure::argument(0, "it has characters that this character set lacks")
        })?,
    )
}

fn text_decode(call: &mut Call) -> CallResult {
    let bytes = from_base64(call)?;
    let decoded: Option<String> = match charset(call)? {
        Charset::Utf8 => String::from_utf8(bytes).ok(),
        Charset::Utf16 { big_endian, marked } => {
            let (big_endian, bytes) = match &bytes[..] {
                [0xfe, 0xff, rest @ ..] if marked => (true, rest),
                [0xff, 0xfe, rest @ ..] if marked => (false, rest),
                all => (big_endian, all),
            };
            let unit = if big_endian {
                u16::from_be_bytes
            } else {
                u16::from_le_bytes
            };
            let units: Option<Vec<u16>> = bytes
                .chunks(2)
                .map(|pair| pair.try_into().ok().map(unit))
                .collect();
            units.and_then(|units| String::from_utf16(&units).ok())
        }
        Charset::Bytes { last, from_0x80 } => {
            let table = byte_table(last, from_0x80);
            bytes
                .iter()
                .map(|byte| table.get(usize::from(*byte)))
                .collect()
        }
        Charset::Other => return Ok(call.not_simulated(OTHER_CHARSET)),
    };
    let decoded = decoded.filter(|text| !text.contains(char::REPLACEMENT_CHARACTER));
    text(decoded.ok_or_else(|| Failure::argument(0, "it is not text in this character set"))?)
}
