//! The outside of a link: its version, length and checksum, and finding it again in mangled text.

use crc32fast::hash as crc32;
use planground_lang::Diagnostic;

use crate::digits::{GROUP_BYTES, GROUP_DIGITS, read_group, write_group};
use crate::{MAX_UNPACKED_BYTES, VERSION, damaged, needs_newer_version};

const MARK: &str = "pg";

/// Mail scanners and redirectors each add a layer of percent-encoding.
const ENCODING_LAYERS: usize = 3;

pub fn seal(contents: &[u8]) -> String {
    let mut text = format!("{MARK}{VERSION}.");
    write_group(
        (u64::from(crc32(contents)) << 32 | contents.len() as u64).to_be_bytes(),
        &mut text,
    );
    for bytes in contents.chunks(GROUP_BYTES) {
        let mut group = [0; GROUP_BYTES];
        group[..bytes.len()].copy_from_slice(bytes);
        write_group(group, &mut text);
    }
    text
}

pub fn open(text: &str) -> Result<Vec<u8>, Diagnostic> {
    let text = tidy(text);
    let (version, rest) = find_mark(&text).ok_or_else(|| {
        let detail = format!(
            "A link's scenario starts with #{MARK}{VERSION}. and this text has no such part."
        );
        Diagnostic::error("This is not a planground link, or it was cut off", detail)
            .hint("Copy the whole link, with everything after the #.")
    })?;
    if version > VERSION.into() {
        return Err(needs_newer_version("link format", version, VERSION));
    }
    let digits: Vec<u8> = rest
        .iter()
        .copied()
        .filter(u8::is_ascii_alphanumeric)
        .collect();
    let (header, digits) = digits
        .split_at_checked(GROUP_DIGITS)
        .ok_or_else(|| cut_off("Nearly all of it is"))?;
    let header = u64::from_be_bytes(
        read_group(header)
            .filter(|_| version > 0)
            .ok_or_else(damaged)?,
    );
    let (checksum, length) = ((header >> 32) as u32, header as u32 as usize);
    if length > 2 * MAX_UNPACKED_BYTES {
        return Err(damaged());
    }

    // The length says where the link ends, so whatever follows it does no harm.
    let wanted = length.div_ceil(GROUP_BYTES) * GROUP_DIGITS;
    let digits = digits
        .get(..wanted)
        .ok_or_else(|| match wanted - digits.len() {
            1 => cut_off("One character is"),
            missing => cut_off(&format!("{missing} characters are")),
        })?;
    let mut contents = Vec::with_capacity(length + GROUP_BYTES);
    for group in digits.chunks(GROUP_DIGITS) {
        contents.extend(read_group(group).ok_or_else(damaged)?);
    }
    let padded_with_zeros = contents.drain(length..).all(|byte| byte == 0);
    if padded_with_zeros && crc32(&contents) == checksum {
        Ok(contents)
    } else {
        Err(damaged())
    }
}

pub fn is_marked(text: &str) -> bool {
    find_mark(&tidy(text)).is_some()
}

fn cut_off(subject: &str) -> Diagnostic {
    Diagnostic::error("The link was cut off", format!("{subject} missing."))
        .hint("Copy the whole link. If a chat program shortened it, ask for it in a code block or as a file.")
}

/// Undoes percent-encoding, and drops line breaks, spaces and invisible characters.
fn tidy(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.retain(u8::is_ascii_graphic);
    for _ in 0..ENCODING_LAYERS {
        if bytes.contains(&b'%') {
            bytes = percent_decode(&bytes);
            bytes.retain(u8::is_ascii_graphic);
        }
    }
    bytes
}

fn percent_decode(mut rest: &[u8]) -> Vec<u8> {
    let hex = |digit: u8| char::from(digit).to_digit(16);
    let mut bytes = Vec::with_capacity(rest.len());
    while let [first, after @ ..] = rest {
        rest = after;
        match (first, after) {
            (b'%', [high, low, after @ ..]) if hex(*high).and(hex(*low)).is_some() => {
                bytes.extend(
                    hex(*high)
                        .zip(hex(*low))
                        .map(|(high, low)| (high * 16 + low) as u8),
                );
                rest = after;
            }
            _ => bytes.push(*first),
        }
    }
    bytes
}

/// The version and what follows its dot. The mark follows a `#`, or is the first word of a bare
/// fragment.
fn find_mark(text: &[u8]) -> Option<(u64, &[u8])> {
    let after_hashes = text
        .iter()
        .enumerate()
        .filter(|(_, byte)| **byte == b'#')
        .map(|(at, _)| at + 1);
    after_hashes
        .chain(text.iter().position(u8::is_ascii_alphanumeric))
        .find_map(|start| {
            let rest = text[start..].strip_prefix(MARK.as_bytes())?;
            let (number, rest) =
                rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
            Some((
                str::from_utf8(number).ok()?.parse().ok()?,
                rest.strip_prefix(b".")?,
            ))
        })
}
