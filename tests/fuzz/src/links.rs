//! Links, from the outside and from the inside.

use planground_link::{self as link, Shared, self_contained};

/// Tries the input as the text of a link, as what a link holds before compression, and as files to
/// share.
pub fn link(input: &[u8]) {
    let compressed = [
        &[1, 1],
        &miniz_oxide::deflate::compress_to_vec(input, 0)[..],
    ]
    .concat();
    for text in [
        String::from_utf8_lossy(input).into_owned(),
        seal(input),
        seal(&compressed),
    ] {
        link::is_link(&text);
        if let Ok(shared) = link::decode(&text) {
            self_contained(&shared);
            assert!(survives(&shared), "what was opened can be shared again");
        }
    }
    survives(&Shared::new(crate::files_in(input)));
}

fn survives(shared: &Shared) -> bool {
    let Ok(fragment) = link::encode(shared) else {
        return false;
    };
    assert_eq!(link::decode(&link::to_file(&fragment)).as_ref(), Ok(shared));
    true
}

/// Adds the length and the checksum, which a fuzzer could not guess, as `docs/links.md` specifies
/// them.
fn seal(contents: &[u8]) -> String {
    const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    let checksum = !contents
        .iter()
        .fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(*byte), shift));
    let bytes = [
        &checksum.to_be_bytes()[..],
        &(contents.len() as u32).to_be_bytes(),
        contents,
    ]
    .concat();
    let digits = bytes.chunks(8).flat_map(|group| {
        let number = u64::from_be_bytes(std::array::from_fn(|at| {
            group.get(at).copied().unwrap_or(0)
        }));
        (0..11)
            .rev()
            .map(move |place| char::from(DIGITS[(number / 62u64.pow(place) % 62) as usize]))
    });
    "pg1.".chars().chain(digits).collect()
}
