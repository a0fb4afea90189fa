//! Functions that hash text and files, or make UUIDs. The results of `bcrypt` and `rsadecrypt` are
//! made up.

use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::call::text;
use super::encoding::{decode_base64, to_base64};
use super::files::read;
use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::hash::derive_for_made_up;
use crate::{Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    hash("base64sha256", |call| {
        to_base64(&Sha256::digest(call.text(0)))
    }),
    hash("base64sha512", |call| {
        to_base64(&Sha512::digest(call.text(0)))
    }),
    hash("filebase64sha256", |call| {
        to_base64(&Sha256::digest(read(call)?))
    }),
    hash("filebase64sha512", |call| {
        to_base64(&Sha512::digest(read(call)?))
    }),
    hash("filemd5", |call| text(hex(&Md5::digest(read(call)?)))),
    hash("filesha1", |call| text(hex(&Sha1::digest(read(call)?)))),
    hash("filesha256", |call| text(hex(&Sha256::digest(read(call)?)))),
    hash("filesha512", |call| text(hex(&Sha512::digest(read(call)?)))),
    hash("md5", |call| text(hex(&Md5::digest(call.text(0))))),
    hash("sha1", |call| text(hex(&Sha1::digest(call.text(0))))),
    hash("sha256", |call| text(hex(&Sha256::digest(call.text(0))))),
    hash("sha512", |call| text(hex(&Sha512::digest(call.text(0))))),
    function("bcrypt", &[STRING, NUMBER], STRING, bcrypt).at_least(1),
    function("rsadecrypt", &[STRING, STRING], STRING, decrypt),
    function("uuid", &[], STRING, random_uuid).random(),
    function("uuidv5", &[STRING, STRING], STRING, named_uuid).slow(),
];

const fn hash(name: &'static str, compute: fn(&mut Call) -> CallResult) -> Function {
    function(name, &[STRING], STRING, compute)
}

fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

fn decrypt(call: &mut Call) -> CallResult {
    decode_base64(call.text(0)).ok_or_else(|| Failure::argument(0, "it is not valid Base64"))?;
    if !call.text(1).contains("PRIVATE KEY-----") {
        return Err(Failure::argument(
            1,
            "it is not a private key in PEM format",
        ));
    }
    Ok(call.made_up_with_warning("decrypts nothing here"))
}

fn bcrypt(call: &mut Call) -> CallResult {
    let made_up = call.made_up_with_warning("hashes nothing here");
    Ok(if call.evaluation.evaluator.settings.applying {
        made_up
    } else {
        Value::unknown(Type::String)
    })
}

/// A UUID of that version, from the SHA-1 digest of the input.
fn uuid(input: &[u8], version: u8) -> CallResult {
    let mut bytes = Sha1::digest(input);
    // RFC 4122 keeps four bits for the version, and two for the variant.
    bytes[6] = bytes[6] & 0x0f | version << 4;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    text(
        [0..4, 4..6, 6..8, 8..10, 10..16]
            .map(|group| hex(&bytes[group]))
            .join("-"),
    )
}

/// A run must be repeatable, so the UUID depends only on the simulated time, on where the call is,
/// and on how often it has been evaluated.
fn random_uuid(call: &mut Call) -> CallResult {
    let (evaluator, span) = (call.evaluation.evaluator, call.node.span);
    if !evaluator.settings.applying {
        return Ok(Value::unknown(Type::String));
    }

    let mut draws = evaluator.caches.draws.borrow_mut();
    let draw = *draws
        .entry(span)
        .and_modify(|count| *count += 1)
        .or_insert(0);

    let offset_and_time = u64::from(span.start) ^ (evaluator.time.get() as u64) << 32;
    let seed = derive_for_made_up(offset_and_time, &evaluator.sources().name(span.file));
    uuid(&[seed.to_le_bytes(), draw.to_le_bytes()].concat(), 4)
}

fn named_uuid(call: &mut Call) -> CallResult {
    // The four well-known namespaces are those of RFC 4122.
    let namespace = match call.text(0) {
        "dns" => 0x6ba7b810_9dad_11d1_80b4_00c04fd430c8,
        "url" => 0x6ba7b811_9dad_11d1_80b4_00c04fd430c8,
        "oid" => 0x6ba7b812_9dad_11d1_80b4_00c04fd430c8,
        "x500" => 0x6ba7b814_9dad_11d1_80b4_00c04fd430c8,
        other => parse_uuid(other)
            .ok_or_else(|| Failure::argument(0, "dns, url, oid, x500 or a UUID is required"))?,
    };

    let input = [&namespace.to_be_bytes(), call.text(1).as_bytes()].concat();
    uuid(&input, 5)
}

fn parse_uuid(text: &str) -> Option<u128> {
    let groups = text
        .trim_start_matches("urn:uuid:")
        .trim_matches(['{', '}'])
        .split('-');
    let lengths: Vec<usize> = groups.clone().map(str::len).collect();
    if !matches!(lengths[..], [32] | [8, 4, 4, 4, 12]) {
        return None;
    }
    u128::from_str_radix(&groups.collect::<String>(), 16).ok()
}
