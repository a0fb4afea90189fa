//! Digests, identifiers and the two cryptographic functions that are not simulated.

use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::call::text;
use super::encoding::{decode_base64, to_base64};
use super::files::read;
use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::hash::invent;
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
    Ok(call.not_simulated("decrypts nothing here"))
}

fn bcrypt(call: &mut Call) -> CallResult {
    let made_up = call.not_simulated("hashes nothing here");
    Ok(if call.run.evaluator.settings.applying {
        made_up
    } else {
        Value::unknown(Type::String)
    })
}

/// A UUID of that version, from the SHA-1 digest of the input.
fn uuid(input: &[u8], version: u8) -> CallResult {
    let mut bytes = Sha1::digest(input);
    bytes[6] = bytes[6] & 0x0f | version << 4;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    text(
        [0..4, 4..6, 6..8, 8..10, 10..16]
            .map(|group| hex(&bytes[group]))
            .join("-"),
    )
}

/// Depends only on where the call is and how often it has been evaluated.
fn random_uuid(call: &mut Call) -> CallResult {
    let (evaluator, span) = (call.run.evaluator, call.node.span);
    if !evaluator.settings.applying {
        return Ok(Value::unknown(Type::String));
    }
    let draw = *evaluator
        .caches
        .draws
        .borrow_mut()
        .entry(span)
        .and_modify(|draws| *draws += 1)
        .or_insert(0);
    let place = invent(
        u64::from(span.start) ^ (evaluator.time.get() as u64) << 32,
        &evaluator.sources().name(span.file),
    );
    uuid(&[place.to_le_bytes(), draw.to_le_bytes()].concat(), 4)
}

fn named_uuid(call: &mut Call) -> CallResult {
    const DNS: u128 = 0x6ba7b810_9dad_11d1_80b4_00c04fd430c8;
    let namespace = match call.text(0) {
        "dns" => Some(DNS),
        "url" => Some(DNS + (1 << 96)),
        "oid" => Some(DNS + (2 << 96)),
        "x500" => Some(DNS + (4 << 96)),
        other => {
            let groups = other
                .trim_start_matches("urn:uuid:")
                .trim_matches(['{', '}'])
                .split('-');
            let lengths: Vec<usize> = groups.clone().map(str::len).collect();
            let well_formed = matches!(lengths[..], [32] | [8, 4, 4, 4, 12]);
            u128::from_str_radix(&groups.collect::<String>(), 16)
                .ok()
                .filter(|_| well_formed)
        }
    };
    let namespace = namespace
        .ok_or_else(|| Failure::argument(0, "dns, url, oid, x500 or a UUID is required"))?;
    uuid(
        &[&namespace.to_be_bytes(), call.text(1).as_bytes()].concat(),
        5,
    )
}
