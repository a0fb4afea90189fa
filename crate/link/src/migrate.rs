//! Brings the files of a link from an earlier release up to date.

use planground_lang::is_source_file;

/// The first release read UTF-16 text that had no byte order mark, so its links may hold some. It
/// gets the mark here.
pub(super) fn with_byte_order_mark(path: &str, contents: &[u8]) -> Vec<u8> {
    let was_decoded = is_source_file(path)
        || [".json", ".tfstate", "tpl", ".tmpl"]
            .iter()
            .any(|end| path.ends_with(end));
    let mark: &[u8] = match contents {
        [1..=127, 0, ..] if was_decoded => &[0xff, 0xfe],
        [0, 1..=127, ..] if was_decoded => &[0xfe, 0xff],
        _ => &[],
    };
    [mark, contents].concat()
}
