//! Applies the sender's choices to a bundle, and reports what became of each secret.

use index_vec::IndexVec;
use planground_lang::{Diagnostic, MemoryFiles};
use planground_secrets::{Secret, SecretId};

use crate::Bundle;
use crate::search::Search;

/// An error names at most this many secrets, and only counts the others.
const MAX_NAMED_SECRETS: usize = 10;

/// What the sender has decided. By default every secret is replaced, and no link is made if that
/// would change the run.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// Whether to share all secrets as they are.
    pub include_all: bool,
    /// The secrets to share as they are, each as `FILE`, `FILE:LINE` or `FILE:LINE:COLUMN`.
    pub included: Vec<String>,
    /// The paths of the files to leave out.
    pub left_out: Vec<String>,
    /// Whether to replace a secret even if that changes the run.
    pub allow_different_run: bool,
}

/// The result of [`Bundle::pack`].
pub struct Packed {
    /// The files to share. There are none if a secret decides the run and the sender has not said
    /// what to do about that.
    pub files: Option<MemoryFiles>,
    /// What became of each of the bundle's secrets, in their order.
    pub treatments: Vec<Treatment>,
    /// Whether the files give the same run as the bundle's own.
    pub is_same_run: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// A stand-in replaces the secret, and the run stays the same.
    Replaced {
        /// Whether the stand-in reveals the secret's length or form, which it has to if the
        /// configuration checks those.
        keeps_form: bool,
    },
    /// No stand-in gives the same run.
    DecidesRun,
    /// The sender chose to share the secret.
    Included,
    /// The sender left out every file that has the secret.
    LeftOut,
}

impl Bundle {
    /// Replaces the secrets with stand-ins. It is an error if a choice names no secret or no file,
    /// because the link would then contain something other than the sender meant.
    pub fn pack(&self, choices: &Choices) -> Result<Packed, Diagnostic> {
        self.check(choices)?;
        let files: MemoryFiles = self
            .files
            .iter()
            .filter(|(path, _)| !choices.leaves_out(path))
            .collect();

        let mut treatments: IndexVec<SecretId, Treatment> = IndexVec::new();
        let mut to_replace = Vec::new();
        for (id, secret) in self.secrets.all.iter_enumerated() {
            let chosen = choices.treatment_of(secret);
            if chosen.is_none() {
                to_replace.push(id);
            }
            // A secret counts as deciding the run until a stand-in is found for it.
            treatments.push(chosen.unwrap_or(Treatment::DecidesRun));
        }
        if to_replace.is_empty() && choices.left_out.is_empty() {
            return Ok(Packed {
                files: Some(files),
                treatments: treatments.raw,
                is_same_run: true,
            });
        }

        // Leaving a file out may itself change the run. The stand-ins must then keep that run.
        let run_without_files = (!choices.left_out.is_empty()).then(|| self.run(&files));
        let baseline = run_without_files
            .as_ref()
            .unwrap_or_else(|| self.original_run());
        let mut search = Search::new(self, &files, baseline);
        search.replace(&to_replace);

        let mut deciding = Vec::new();
        for id in to_replace {
            match search.style_of(id) {
                Some(style) => {
                    let keeps_form = style.keeps_form();
                    treatments[id] = Treatment::Replaced { keeps_form };
                }
                None => deciding.push(id),
            }
        }

        let is_same_run = deciding.is_empty()
            && (choices.left_out.is_empty() || baseline.is_same_as(self.original_run()));
        let files = if deciding.is_empty() {
            Some(search.into_files())
        } else if choices.allow_different_run {
            Some(search.replace_anyway(&deciding))
        } else {
            None
        };
        Ok(Packed {
            files,
            treatments: treatments.raw,
            is_same_run,
        })
    }

    /// The error for a [`Packed`] without files, which names the secrets that decide the run. The
    /// caller adds the hints, because each interface offers the choices in its own way.
    pub fn undecided(&self, packed: &Packed) -> Diagnostic {
        let secrets = self.secrets.all.iter().zip(&packed.treatments);
        let mut names: Vec<String> = secrets
            .filter(|(_, treatment)| **treatment == Treatment::DecidesRun)
            .map(|(secret, _)| format!("{} ({})", secret.location(), secret.reason))
            .collect();
        let these = match names.len() {
            1 => "this secret",
            _ => "these secrets",
        };
        if names.len() > MAX_NAMED_SECRETS {
            let others = names.split_off(MAX_NAMED_SECRETS).len();
            names.push(format!("and {others} more"));
        }

        let detail = format!(
            "No link was made, because replacing {these} with a placeholder would change the run: \
             {}.",
            names.join("; ")
        );
        Diagnostic::error("A secret decides the run", detail)
    }

    fn check(&self, choices: &Choices) -> Result<(), Diagnostic> {
        for name in &choices.included {
            let mut secrets = self.secrets.all.iter();
            if !secrets.any(|secret| secret.is_named_by(name)) {
                let detail = format!("No secret was found at {name}.");
                return Err(Diagnostic::error("No such secret", detail)
                    .hint("Name a secret by where it is written, as FILE or FILE:LINE."));
            }
        }

        let paths = || self.files.iter().map(|(path, _)| path);
        for left_out in &choices.left_out {
            if !paths().any(|path| path == left_out) {
                let detail = format!(
                    "{left_out} cannot be left out, because it is not one of the link's files."
                );
                return Err(Diagnostic::error("No such file", detail).suggest(left_out, paths()));
            }
        }
        Ok(())
    }
}

impl Choices {
    fn leaves_out(&self, path: &str) -> bool {
        self.left_out.iter().any(|left_out| left_out == path)
    }

    /// What the sender has chosen for a secret, or `None` if it is to be replaced.
    fn treatment_of(&self, secret: &Secret) -> Option<Treatment> {
        let mut occurrences = secret.occurrences.iter();
        if occurrences.all(|occurrence| self.leaves_out(&occurrence.file)) {
            Some(Treatment::LeftOut)
        } else if self.include_all || self.included.iter().any(|name| secret.is_named_by(name)) {
            Some(Treatment::Included)
        } else {
            None
        }
    }
}
