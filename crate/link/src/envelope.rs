//! The outer layer of a link: its `pg1.` prefix, its checksum and length, and its digits. Reading
//! also has to find these in text that chat and mail programs have changed.

use planground_lang::Diagnostic;

use crate::base62::{GROUP_BYTES, GROUP_DIGITS, read_group, write_group};
use crate::{MAX_UNPACKED_BYTES, VERSION, damaged, needs_newer_version};

/// A fragment starts with this, the version of the link format, and a dot.
const PREFIX: &str = "pg";

/// Mail scanners and redirectors each add a layer of percent-encoding.
const MAX_ENCODING_LAYERS: usize = 3;

/// The first group of digits in a link, which describes the contents.
struct Header {
    checksum: u32,
    length: u32,
}

/// Returns the fragment that carries these contents.
pub fn seal(contents: &[u8]) -> String {
    let header = Header {
        checksum: crc32fast::hash(contents),
        length: contents.len() as u32,
    };
    let mut text = format!("{PREFIX}{VERSION}.");
    write_group(header.to_bytes(), &mut text);

    for bytes in contents.chunks(GROUP_BYTES) {
        let mut group = [0; GROUP_BYTES];
        group[..bytes.len()].copy_from_slice(bytes);
        write_group(group, &mut text);
    }
    text
}

/// Returns the contents of the fragment in `text`.
pub fn open(text: &str) -> Result<Vec<u8>, Diagnostic> {
    let text = tidy(text);
    let (version, rest) = find_prefix(&text).ok_or_else(not_a_link)?;
    if version > VERSION.into() {
        return Err(needs_newer_version("link format", version, VERSION));
    }

    let mut digits = rest.to_vec();
    digits.retain(u8::is_ascii_alphanumeric);
    let Some((header, digits)) = digits.split_at_checked(GROUP_DIGITS) else {
        return Err(cut_off("Nearly all of the link is missing."));
    };
    let header = Header::from_bytes(read_group(header).ok_or_else(damaged)?);
    let length = header.length as usize;
    if version == 0 || length > 2 * MAX_UNPACKED_BYTES {
        return Err(damaged());
    }

    // The length says where the link ends, so any text after it does no harm.
    let digit_count = length.div_ceil(GROUP_BYTES) * GROUP_DIGITS;
    let digits = match digit_count.saturating_sub(digits.len()) {
        0 => &digits[..digit_count],
        1 => return Err(cut_off("One character is missing from it.")),
        missing => {
            return Err(cut_off(&format!(
                "{missing} characters are missing from it."
            )));
        }
    };

    let mut contents = Vec::with_capacity(length + GROUP_BYTES);
    for group in digits.chunks(GROUP_DIGITS) {
        contents.extend(read_group(group).ok_or_else(damaged)?);
    }
    let is_padded_with_zeros = contents.drain(length..).all(|byte| byte == 0);
    if !is_padded_with_zeros || crc32fast::hash(&contents) != header.checksum {
        return Err(damaged());
    }
    Ok(contents)
}

pub fn has_prefix(text: &str) -> bool {
    find_prefix(&tidy(text)).is_some()
}

impl Header {
    fn to_bytes(&self) -> [u8; GROUP_BYTES] {
        let [a, b, c, d] = self.checksum.to_be_bytes();
        let [e, f, g, h] = self.length.to_be_bytes();
        [a, b, c, d, e, f, g, h]
    }

    fn from_bytes([a, b, c, d, e, f, g, h]: [u8; GROUP_BYTES]) -> Header {
        Header {
            checksum: u32::from_be_bytes([a, b, c, d]),
            length: u32::from_be_bytes([e, f, g, h]),
        }
    }
}

/// Undoes percent-encoding, and drops line breaks, spaces and invisible characters.
fn tidy(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.retain(u8::is_ascii_graphic);

    for _ in 0..MAX_ENCODING_LAYERS {
        if bytes.contains(&b'%') {
            bytes = percent_decode(&bytes);
            bytes.retain(u8::is_ascii_graphic);
        }
    }
    bytes
}

fn percent_decode(mut rest: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&byte) = rest.split_off_first() {
        if byte == b'%'
            && let [high, low, after @ ..] = rest
            && let Some(high) = char::from(*high).to_digit(16)
            && let Some(low) = char::from(*low).to_digit(16)
        {
            bytes.push((high * 16 + low) as u8);
            rest = after;
        } else {
            bytes.push(byte);
        }
    }
    bytes
}

/// Returns the version in the prefix, and the text after its dot. The prefix follows a `#` or, in a
/// fragment without its URL, is the first word.
fn find_prefix(text: &[u8]) -> Option<(u64, &[u8])> {
    let after_hashes = (1..=text.len()).filter(|&start| text[start - 1] == b'#');
    let first_word = text.iter().position(u8::is_ascii_alphanumeric);

    after_hashes.chain(first_word).find_map(|start| {
        let rest = text[start..].strip_prefix(PREFIX.as_bytes())?;
        let digit_count = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (version, rest) = rest.split_at(digit_count);
        let version = str::from_utf8(version).ok()?.parse().ok()?;
        Some((version, rest.strip_prefix(b".")?))
    })
}

fn not_a_link() -> Diagnostic {
    let detail = format!(
        "A planground link has its scenario after \"#{PREFIX}{VERSION}.\", and this text has no \
         such part."
    );
    Diagnostic::error("This is not a planground link, or it was cut off", detail)
        .hint("Copy the whole link, including everything after the #.")
}

fn cut_off(detail: &str) -> Diagnostic {
    Diagnostic::error("The link was cut off", detail).hint(
        "Copy the whole link. If a chat program shortened it, ask the sender to send it in a code \
         block or as a file.",
    )
}
