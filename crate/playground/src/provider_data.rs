//! Loads the files of the catalog, which the page fetches as zlib streams.

use planground_lang::decode;
use planground_lesson::LESSON_FILE;
use planground_provider::data;

/// No file of the catalog comes near this size.
const MAX_FILE_BYTES: usize = 32 << 20;

/// The providers that these files mention and whose data is not loaded.
pub fn missing_for<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<&'static str> {
    let mut missing = Vec::new();
    for (path, contents) in files {
        let is_configuration = [".tf", ".tofu", ".tf.json", ".tofu.json"]
            .iter()
            .any(|ending| path.ends_with(ending));

        // A state can have any name, and the diffs of a lesson can add any resource.
        let text = decode(contents);
        let is_state = text.contains("\"lineage\"") || path.contains(".tfstate");
        if is_configuration || is_state || path == LESSON_FILE {
            missing.extend(data::missing_for(&text));
        }
    }

    missing.sort_unstable();
    missing.dedup();
    missing
}

pub fn supply(name: &str, compressed: &[u8]) -> Result<(), String> {
    let bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(compressed, MAX_FILE_BYTES);
    let text = bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok());
    data::supply(name, text.unwrap_or_default())
}
