//! Functions that encode and decode JSON, Base64, gzip and URLs.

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
        let decoded = String::from_utf8(from_base64(call)?);
        text(decoded.map_err(|_| "the decoded bytes are not UTF-8 text")?)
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
    function("urlencode", &[STRING], STRING, url_encode),
];

/// Like Go's decoder, this does not mind stray bits in the last digit.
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

/// The bytes that the first argument encodes.
pub(super) fn from_base64(call: &Call) -> Result<Vec<u8>, Failure> {
    decode_base64(call.text(0)).ok_or_else(|| Failure::argument(0, "it is not valid Base64"))
}

/// Writes JSON as `jsonencode` does. Like Go, it also escapes the characters that are unsafe in
/// HTML.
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

    // The type of an unknown value tells how its JSON starts.
    let start = match call[0].ty() {
        _ if !call[0].is_never_null() => "",
        Type::String => "\"",
        Type::Map(_) | Type::Object(_) => "{",
        Type::List(_) | Type::Set(_) | Type::Tuple(_) => "[",
        _ => "",
    };
    Ok(call.unknown(Type::String).starting_with(start))
}

fn json_decode(call: &mut Call) -> CallResult {
    // How an unknown string starts can tell the type of the result.
    if !call[0].is_known() {
        let ty = match call[0].prefix().trim_start().bytes().next() {
            None | Some(b'{' | b'[' | b'n') => Type::Dynamic,
            Some(b'"') => Type::String,
            Some(b't' | b'f') => Type::Bool,
            Some(b'-' | b'.' | b'0'..=b'9') => Type::Number,
            Some(_) => return Err(Failure::argument(0, "no JSON starts like that")),
        };
        return Ok(call.unknown(ty));
    }

    call.spend(price::PARSED_BYTE * call.text(0).len())?;
    match json::parse_text(call.text(0)) {
        Ok(json) => Ok(json.to_value()),
        Err(error) => {
            let offset = error.span.map_or(0, |span| span.start as usize);
            let line = call.text(0).as_bytes()[..offset]
                .split(|byte| *byte == b'\n')
                .count();
            let why = error.detail.trim_end_matches('.');
            Err(format!("line {line} is not JSON. {why}").into())
        }
    }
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

/// Terraform flushes Go's compressor before it closes it, so its output ends with an empty block.
/// This writes the same framing.
fn gzip(call: &mut Call) -> CallResult {
    const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
    const EMPTY_LAST_BLOCK: [u8; 5] = [1, 0, 0, 0xff, 0xff];
    const LEVEL: i32 = 6;
    /// A negative number of bits asks for a stream without zlib's own header.
    const WINDOW_BITS: i32 = -15;

    call.spend(price::SETUP + price::STEP * call.text(0).len())?;
    let input = call.text(0).as_bytes();
    let mut output = HEADER.to_vec();

    let flags = create_comp_flags_from_zip_params(LEVEL, WINDOW_BITS, 0);
    compress_to_output(
        &mut CompressorOxide::new(flags),
        input,
        TDEFLFlush::Sync,
        |bytes| {
            output.extend_from_slice(bytes);
            true
        },
    );

    output.extend(EMPTY_LAST_BLOCK);
    output.extend(crc32fast::hash(input).to_le_bytes());
    output.extend((input.len() as u32).to_le_bytes());
    to_base64(&output)
}

/// Whether two results of `base64gzip` hold the same text, going by the checksum and the length at
/// their ends. Comparing the results themselves would not do, because Go's compressor gives other
/// bytes than this one.
pub fn is_same_gzip(left: &str, right: &str) -> bool {
    const ENCODED_HEADER: &str = "H4sI";
    let trailer = |text: &str| decode_base64(text)?.last_chunk::<8>().copied();

    left.starts_with(ENCODED_HEADER)
        && right.starts_with(ENCODED_HEADER)
        && trailer(left).is_some_and(|checksum| Some(checksum) == trailer(right))
}
