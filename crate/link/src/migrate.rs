//! Adapts the files of a link from an earlier release, so that they still give the same run.

use planground_lang::{Files, MemoryFiles, decode, is_source_file};
use planground_scenario::edit::with_default;
use planground_scenario::file::TopLevel;
use planground_scenario::{FORMAT, PROFILES, Profile, SCENARIO_FILE, setting_name};

use crate::Shared;

/// The files of a link, made to give the same run without the link around them. If the link's
/// scenario format or profile edition is not this release's, it is written into `scenario.hcl`.
/// The editions do not differ for an invented cloud, so its files stay as they are.
pub fn self_contained(shared: &Shared) -> MemoryFiles {
    let mut files = shared.files.clone();
    if shared.format != FORMAT {
        pin_version(&mut files, setting_name!(TopLevel.format), shared.format);
    }
    if shared.profiles != PROFILES && (shared.profiles == 0 || has_real_providers(&files)) {
        pin_version(
            &mut files,
            setting_name!(TopLevel.profiles),
            shared.profiles,
        );
    }
    files
}

fn has_real_providers(files: &MemoryFiles) -> bool {
    files
        .iter()
        .any(|(_, contents)| Profile::may_concern(&decode(contents)))
}

/// Adds a top-level setting to `scenario.hcl`, unless the file already has it.
fn pin_version(files: &mut MemoryFiles, setting: &str, version: u32) {
    // Edition 0 means that the profiles are turned off.
    let value = match version {
        0 => "false".to_owned(),
        _ => version.to_string(),
    };

    // A file with syntax errors stays as it is, so that the run can report them.
    let text = decode(&files.read(SCENARIO_FILE).unwrap_or_default());
    if let Some(pinned) = with_default(&text, setting, &value) {
        files.insert(SCENARIO_FILE, pinned);
    }
}

/// The first release recognised UTF-16 text that had no byte order mark, so its links may contain
/// such files. This adds the mark that later releases need.
pub(crate) fn with_byte_order_mark(path: &str, contents: &[u8]) -> Vec<u8> {
    let was_read_as_text = is_source_file(path)
        || [".json", ".tfstate", "tpl", ".tmpl"]
            .iter()
            .any(|ending| path.ends_with(ending));

    // In UTF-16, one of the two bytes of an ASCII character is zero.
    let mark: &[u8] = match contents {
        [1..=127, 0, ..] if was_read_as_text => &[0xff, 0xfe],
        [0, 1..=127, ..] if was_read_as_text => &[0xfe, 0xff],
        _ => &[],
    };
    [mark, contents].concat()
}
