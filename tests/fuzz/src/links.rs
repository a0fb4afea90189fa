//! The target for links, which tries its input at each layer of the link format.

use miniz_oxide::deflate::compress_to_vec;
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
    let is_migrated = shared.files.iter().any(|(_, it)| is_unmarked_utf16(it));
    if let Ok(fragment) = link::encode(&shared)
        && !is_migrated
    {
        assert_opens_as(&fragment, &shared);
    }
}

/// Opening a link gives such a file a byte order mark, as links of the first release need.
fn is_unmarked_utf16(contents: &[u8]) -> bool {
    matches!(contents, [1..=127, 0, ..] | [0, 1..=127, ..])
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
