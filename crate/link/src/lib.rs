//! A whole scenario as the fragment of a URL, or as one file. `docs/links.md` specifies the format.

mod archive;
mod bundle;
mod counterparts;
mod digits;
mod envelope;
mod layout;
mod migrate;
mod pack;
mod portable;
mod rewrite;
mod stand_in;
#[cfg(test)]
mod tests;
mod trial;

use planground_lang::{Diagnostic, MemoryFiles};
use planground_scenario as scenario;

pub use bundle::Bundle;
pub use layout::Layout;
pub use pack::{Choices, Packed, Treatment};
pub use portable::{OUTSIDE, portable_files, self_contained};

/// The link format that this release writes. It reads every one up to this.
pub const VERSION: u32 = 1;

/// The longest fragment that is offered as a link. A bigger scenario travels as a file: see
/// [`to_file`].
pub const MAX_LINK_CHARACTERS: usize = 64_000;

/// Bytes that a link or a scenario file may unpack to.
pub const MAX_UNPACKED_BYTES: usize = 64 << 20;

/// Files in a link.
pub const MAX_FILES: usize = 20_000;

/// How the name of a scenario file ends.
pub const FILE_EXTENSION: &str = "planground";

/// What a link holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shared {
    /// By their paths from the scenario's folder, which may start with `../`.
    pub files: MemoryFiles,
    pub focus: Focus,
    /// The scenario format in which to read the files, unless `scenario.hcl` names one.
    pub format: u32,
    /// The edition of the built-in profiles with which to run them, unless `scenario.hcl` names
    /// one.
    pub profiles: u32,
}

impl Shared {
    /// Files as this release reads them, pointing at nothing in particular.
    pub fn new(files: MemoryFiles) -> Self {
        Self {
            files,
            focus: Focus::default(),
            format: scenario::FORMAT,
            profiles: scenario::PROFILES,
        }
    }
}

/// What a link points at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    pub at_ms: Option<u64>,
    pub variant: Option<String>,
    /// The address of a module, a resource or an instance.
    pub selection: Option<String>,
}

/// The text that goes after a link's `#`. It may be longer than [`MAX_LINK_CHARACTERS`].
pub fn encode(shared: &Shared) -> Result<String, Diagnostic> {
    Ok(envelope::seal(&archive::pack(shared)?))
}

/// Reads a whole URL, its fragment or the text of a scenario file, as a chat program or a mail may
/// have left it.
pub fn decode(text: &str) -> Result<Shared, Diagnostic> {
    archive::unpack(&envelope::open(text)?)
}

/// Whether the text is meant as a link, though it may be a damaged one.
pub fn is_link(text: &str) -> bool {
    envelope::is_marked(text)
}

/// The text of a scenario file, for a fragment that [`encode`] gave.
pub fn to_file(fragment: &str) -> String {
    let mut text =
        "A planground scenario. Open it in the playground, or run: planground compare FILE\n\n#"
            .to_owned();
    for line in fragment.as_bytes().chunks(100) {
        text.push_str(&String::from_utf8_lossy(line));
        text.push('\n');
    }
    text
}

fn damaged() -> Diagnostic {
    Diagnostic::error(
        "The link is damaged",
        "Some of its characters were changed or lost on the way.",
    )
    .hint("Ask for it again, in a code block or as a file.")
}

fn needs_newer_version(what: &str, found: u64, known: u32) -> Diagnostic {
    let detail = format!("It uses {what} {found}, and this version knows only up to {known}.");
    Diagnostic::error("The link needs a newer version of planground", detail)
        .hint("Update planground, or open the link on the site that it names.")
}
