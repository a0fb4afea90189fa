//! Links, as the page and the JavaScript API make them.

use std::collections::BTreeSet;
use std::rc::Rc;

use planground_lang::{Diagnostic, MemoryFiles};
use planground_link::{self as link, Bundle, Choices, Shared, Treatment};
use planground_secrets::Secret;

use crate::wire::{self, BundledFile, ShareChoices};

/// Packs the files that the scenario uses.
pub fn pack_used(
    files: MemoryFiles,
    focus: wire::Focus,
    choices: ShareChoices,
) -> Result<wire::Packed, Diagnostic> {
    let bundle = Bundle::of_used(Rc::new(files));
    let packed = bundle.pack(&choices.into())?;

    let treatment = |treatment: &Treatment| match treatment {
        Treatment::Replaced { keeps_form: false } => wire::Treatment::Replaced,
        Treatment::Replaced { keeps_form: true } => wire::Treatment::ReplacedInForm,
        Treatment::DecidesRun => wire::Treatment::DecidesRun,
        Treatment::Included => wire::Treatment::Included,
        Treatment::LeftOut => wire::Treatment::LeftOut,
    };
    Ok(wire::Packed {
        bundle: describe(&bundle),
        fragment: packed.files.map(|files| encode(files, focus)).transpose()?,
        treatments: packed.treatments.iter().map(treatment).collect(),
        is_same_run: packed.is_same_run,
    })
}

/// Packs all the files. It is an error if a secret decides the run and the choices do not say what
/// to do.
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
    let hint = "Name it in includeSecrets to share its value, or set allowDifferentRun to replace it anyway.";
    let undecided = bundle.undecided(&packed).hint(hint);
    encode(packed.files.ok_or(undecided)?, focus)
}

fn encode(
    files: MemoryFiles,
    wire::Focus {
        at_ms,
        variant,
        selection,
    }: wire::Focus,
) -> Result<String, Diagnostic> {
    let focus = link::Focus {
        at_ms: at_ms.map(|ms| ms as u64),
        variant,
        selection,
    };
    link::encode(&Shared {
        focus,
        ..Shared::new(files)
    })
}

fn describe(bundle: &Bundle) -> wire::Bundle {
    let file = |(name, contents): (&str, &[u8])| BundledFile {
        name: name.to_owned(),
        bytes: contents.len() as u32,
    };
    let secret = |secret: &Secret| {
        let files: BTreeSet<String> = secret
            .places
            .iter()
            .map(|place| place.file.to_string())
            .collect();
        let (id, location, reason) = (secret.id(), secret.location(), secret.reason.to_string());
        wire::Secret {
            id,
            location,
            files: files.into_iter().collect(),
            reason,
        }
    };
    wire::Bundle {
        files: bundle.files.iter().map(file).collect(),
        secrets: bundle.secrets.all.iter().map(secret).collect(),
        has_errors: bundle.has_errors,
    }
}

impl From<ShareChoices> for Choices {
    fn from(
        ShareChoices {
            include_all,
            included,
            left_out,
            allow_different_run,
        }: ShareChoices,
    ) -> Choices {
        Choices {
            include_all,
            included,
            left_out,
            allow_different_run,
        }
    }
}
