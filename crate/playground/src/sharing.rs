//! Makes and opens links, for the page and for the JavaScript API.

use std::collections::BTreeSet;
use std::rc::Rc;

use planground_lang::{self as lang, Diagnostic, MemoryFiles};
use planground_lesson::LESSON_FILE;
use planground_link::{self as link, Bundle, Choices, Shared, Treatment};
use planground_secrets::Secret;

use crate::wire::{self, BundledFile, ShareChoices};

/// Packs the files that the scenario uses, and says what became of each secret in them.
pub fn pack_used(
    files: MemoryFiles,
    focus: wire::Focus,
    choices: ShareChoices,
) -> Result<wire::Packed, Diagnostic> {
    let bundle = Bundle::of_used(Rc::new(files));
    let packed = bundle.pack(&choices.into())?;

    Ok(wire::Packed {
        bundle: describe_bundle(&bundle),
        fragment: packed.files.map(|files| encode(files, focus)).transpose()?,
        treatments: packed.treatments.iter().map(describe_treatment).collect(),
        is_same_run: packed.is_same_run,
    })
}

/// Packs all the files. It is an error if a secret decides the run and the choices do not say what
/// to do about that.
pub fn pack_all(
    files: MemoryFiles,
    focus: wire::Focus,
    choices: ShareChoices,
) -> Result<String, Diagnostic> {
    if choices.include_all {
        return encode(files, focus);
    }

    let bundle = Bundle::of_all(files, None);
    let packed = bundle.pack(&choices.into())?;
    match packed.files {
        Some(files) => encode(files, focus),
        None => Err(bundle.undecided(&packed).hint(
            "Name it in includeSecrets to share its value, or set allowDifferentRun to replace it \
             anyway.",
        )),
    }
}

/// Opens a whole URL, or only its fragment.
pub fn unpack(text: &str) -> Result<(MemoryFiles, wire::Focus), Diagnostic> {
    let shared = link::decode(text)?;
    let files = link::self_contained(&shared);
    let focus = wire::Focus {
        at_ms: shared.focus.at_ms.map(|ms| ms as f64),
        variant: shared.focus.variant,
        selection: shared.focus.selection,
        view: shared.focus.view,
        operation: shared.focus.operation,
        apply: shared.focus.apply,
    };
    Ok((files, focus))
}

/// The text of a source file, a lesson or a scenario file. Any other file, and one that is not valid
/// text, gives nothing.
pub fn decode_source(path: &str, bytes: &[u8]) -> Option<String> {
    let is_scenario_file = path.contains(&format!(".{}", link::FILE_EXTENSION));
    if is_scenario_file || path.ends_with(LESSON_FILE) || lang::is_source_file(path) {
        lang::decode_file(path, bytes).ok()
    } else {
        None
    }
}

fn encode(files: MemoryFiles, focus: wire::Focus) -> Result<String, Diagnostic> {
    let focus = link::Focus {
        at_ms: focus.at_ms.map(|ms| ms as u64),
        variant: focus.variant,
        selection: focus.selection,
        view: focus.view,
        operation: focus.operation,
        apply: focus.apply,
    };
    link::encode(&Shared {
        focus,
        ..Shared::new(files)
    })
}

fn describe_bundle(bundle: &Bundle) -> wire::Bundle {
    let describe_file = |(name, contents): (&str, &[u8])| BundledFile {
        name: name.to_owned(),
        bytes: contents.len() as u32,
    };
    wire::Bundle {
        files: bundle.files.iter().map(describe_file).collect(),
        secrets: bundle.secrets.all.iter().map(describe_secret).collect(),
        has_errors: bundle.has_errors,
    }
}

fn describe_secret(secret: &Secret) -> wire::Secret {
    let places = secret.occurrences.iter();
    let files: BTreeSet<String> = places.map(|place| place.file.to_string()).collect();
    wire::Secret {
        id: secret.id(),
        location: secret.location(),
        files: files.into_iter().collect(),
        reason: secret.reason.to_string(),
    }
}

fn describe_treatment(treatment: &Treatment) -> wire::Treatment {
    match treatment {
        Treatment::Replaced { keeps_form: false } => wire::Treatment::Replaced,
        Treatment::Replaced { keeps_form: true } => wire::Treatment::ReplacedInForm,
        Treatment::DecidesRun => wire::Treatment::DecidesRun,
        Treatment::Included => wire::Treatment::Included,
        Treatment::LeftOut => wire::Treatment::LeftOut,
    }
}

impl From<ShareChoices> for Choices {
    fn from(choices: ShareChoices) -> Choices {
        Choices {
            include_all: choices.include_all,
            included: choices.included,
            left_out: choices.left_out,
            allow_different_run: choices.allow_different_run,
        }
    }
}
