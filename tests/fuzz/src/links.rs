//! The target for links, which tries its input at each layer of the link format.

use miniz_oxide::deflate::compress_to_vec;
use planground_lang::Files;
use planground_link::{self as link, Shared, self_contained};

/// The scenario format and the profile edition, which come before a link's compressed body.
const VERSIONS: [u8; 2] = [1, 1];

/// Tries the input as the text of a link, as its contents, as its body before compression, and as
/// files to share.
pub fn link(input: &[u8]) {
    let as_text = String::from_utf8_lossy(input).into_owned();
    let as_contents = seal(input);
    let as_body = seal(&[&VERSIONS[..], &compress_to_vec(input, 0)].concat());

    for text in [as_text, as_contents, as_body] {
        link::is_link(&text);
        if let Ok(shared) = link::decode(&text) {
            self_contained(&shared);
            let fragment = link::encode(&shared).expect("what was opened can be shared again");
            assert_opens_as(&fragment, &shared);
        }
    }

    let shared = Shared::new(crate::files_in(input));
    if let Ok(fragment) = link::encode(&shared) {
        let mut expected = shared.clone();
        let opened = link::decode(&fragment).expect("what was shared can be opened");
        for (path, contents) in opened.files.iter() {
            if let Some(original) = shared.files.read(path)
                && has_gained_a_mark(&original, contents)
            {
                expected.files.insert(path, contents);
            }
        }
        assert_opens_as(&fragment, &expected);
    }
}

/// Opening a link gives UTF-16 text a byte order mark, as links of the first release need.
fn has_gained_a_mark(original: &[u8], opened: &[u8]) -> bool {
    match original {
        [1..=127, 0, ..] => opened.strip_prefix(&[0xff, 0xfe]) == Some(original),
        [0, 1..=127, ..] => opened.strip_prefix(&[0xfe, 0xff]) == Some(original),
        _ => false,
    }
}

fn assert_opens_as(fragment: &str, shared: &Shared) {
    assert_eq!(link::decode(&link::to_file(fragment)).as_ref(), Ok(shared));
}

/// Makes a fragment as `docs/links.md` specifies it. A fuzzer could never guess the checksum.
fn seal(contents: &[u8]) -> String {
    const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

    let checksum = crc32fast::hash(contents).to_be_bytes();
    let length = (contents.len() as u32).to_be_bytes();
    let mut bytes = [&checksum, &length, contents].concat();
    bytes.resize(bytes.len().next_multiple_of(8), 0);

    let mut fragment = "pg1.".to_owned();
    for group in bytes.as_chunks().0 {
        let number = u64::from_be_bytes(*group);
        for exponent in (0..11).rev() {
            let digit = number / 62u64.pow(exponent) % 62;
            fragment.push(DIGITS[digit as usize].into());
        }
    }
    fragment
}
