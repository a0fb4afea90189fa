//! Writes bytes as letters and digits, in base 62.
//!
//! Base64 is not used because chat programs take its `-` and `_` for dashes and emphasis, and
//! rewrite or drop them.

const ALPHABET: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Each group of this many bytes is read as one big-endian number.
pub const GROUP_BYTES: usize = 8;

/// That number is written with this many digits.
pub const GROUP_DIGITS: usize = 11;

pub fn write_group(group: [u8; GROUP_BYTES], text: &mut String) {
    let mut number = u64::from_be_bytes(group);
    let mut digits = [0; GROUP_DIGITS];
    for digit in digits.iter_mut().rev() {
        *digit = ALPHABET[(number % 62) as usize];
        number /= 62;
    }
    text.extend(digits.map(char::from));
}

/// Returns `None` for digits that [`write_group`] cannot have written.
pub fn read_group(digits: &[u8]) -> Option<[u8; GROUP_BYTES]> {
    let mut number = 0u64;
    for digit in digits {
        let value = match digit {
            b'0'..=b'9' => digit - b'0',
            b'A'..=b'Z' => digit - b'A' + 10,
            b'a'..=b'z' => digit - b'a' + 36,
            _ => return None,
        };
        number = number.checked_mul(62)?.checked_add(value.into())?;
    }
    Some(number.to_be_bytes())
}
