//! The check that the page makes before it stores a draft.

use std::rc::Rc;

use planground_lang::MemoryFiles;
use planground_link::Bundle;
use planground_secrets::{Reason, Secret};

use crate::wire::{Certainty, DraftReview, DraftSecret};

/// Finds the files that the scenario uses, even if it has errors, and the secrets in them. The
/// files in `also_kept` are included and searched even if the scenario does not use them.
pub fn review(files: MemoryFiles, also_kept: &[String]) -> DraftReview {
    let bundle = Bundle::of_used_and(Rc::new(files), also_kept);
    let paths = bundle.files.iter().map(|(path, _)| path.to_owned());
    DraftReview {
        paths: paths.collect(),
        secrets: bundle.secrets.all.iter().map(describe).collect(),
        has_errors: bundle.has_errors,
    }
}

fn describe(secret: &Secret) -> DraftSecret {
    DraftSecret {
        location: secret.location(),
        reason: secret.reason.to_string(),
        text: secret.text.to_string(),
        certainty: match secret.reason {
            Reason::Undeclared(_) => Certainty::Undeclared,
            Reason::Unparsed => Certainty::Unparsed,
            _ => Certainty::Likely,
        },
    }
}
