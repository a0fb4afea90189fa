//! Replaces a bundle's secrets with stand-ins, and checks by running both that the run stays the
//! same.

use std::rc::Rc;

use planground_lang::{Diagnostic, Files, MemoryFiles};
use planground_scenario::Overrides;
use planground_secrets::{STAND_IN, Secret};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Bundle;
use crate::counterparts::{Counterparts, configured_names};
use crate::rewrite::{Replacements, Rewriter};
use crate::stand_in::Style;
use crate::trial::Trial;

/// How often a state is adjusted to the stand-ins. Each round follows a secret through one more
/// stored object.
const MOST_ROUNDS: usize = 8;

/// Trial runs, and the instances in all of them together, after which the secrets that are left
/// count as deciding.
const MOST_TRIALS: usize = 400;
const MOST_TRIED_INSTANCES: usize = 2_000_000;

/// Secrets that an error names before it only counts the others.
const MOST_NAMED: usize = 10;

/// What the sender has decided. The default replaces every secret, and makes no link if that
/// changes the run.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub include_all: bool,
    /// The secrets to leave in, each as `FILE`, `FILE:LINE` or `FILE:LINE:COLUMN`.
    pub included: Vec<String>,
    /// The paths of files to leave out.
    pub left_out: Vec<String>,
    /// Whether to replace a secret even though its value decides the run.
    pub allow_different_run: bool,
}

pub struct Packed {
    /// None while a secret decides the run and the sender has not chosen.
    pub files: Option<MemoryFiles>,
    /// One for each of the bundle's secrets.
    pub treatments: Vec<Treatment>,
    /// False once the sender's choices make the run differ.
    pub is_same_run: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// `keeps_form` tells that the stand-in has the secret's length or form, because the
    /// configuration checks those.
    Replaced {
        keeps_form: bool,
    },
    /// No stand-in gives the same run.
    DecidesRun,
    Included,
    /// Every file that holds it is left out.
    LeftOut,
}

impl Bundle {
    /// Fails if a choice names nothing, since the sender would then get something else than they
    /// meant.
    pub fn pack(&self, choices: &Choices) -> Result<Packed, Diagnostic> {
        self.check(choices)?;
        let is_left_out = |path: &str| choices.left_out.iter().any(|left_out| left_out == path);
        let files: MemoryFiles = self
            .files
            .iter()
            .filter(|(path, _)| !is_left_out(path))
            .collect();

        let secrets = &self.secrets.all;
        let first_treatment = |secret: &Secret| {
            if secret.places.iter().all(|place| is_left_out(&place.file)) {
                Treatment::LeftOut
            } else if choices.include_all
                || choices.included.iter().any(|name| secret.is_named_by(name))
            {
                Treatment::Included
            } else {
                // This holds until a trial shows otherwise.
                Treatment::DecidesRun
            }
        };
        let mut treatments: Vec<Treatment> = secrets.iter().map(first_treatment).collect();
        let open: Vec<usize> = (0..secrets.len())
            .filter(|at| treatments[*at] == Treatment::DecidesRun)
            .collect();
        if open.is_empty() && choices.left_out.is_empty() {
            return Ok(Packed {
                files: Some(files),
                treatments,
                is_same_run: true,
            });
        }

        let mut search = Search::new(self, &files);
        search.settle(&open);
        for (at, style) in &search.styles {
            treatments[*at] = Treatment::Replaced {
                keeps_form: style.keeps_form(),
            };
        }

        let deciding: Vec<usize> = open
            .into_iter()
            .filter(|at| !search.styles.contains_key(at))
            .collect();
        if !deciding.is_empty() {
            let files = choices.allow_different_run.then(|| search.force(&deciding));
            return Ok(Packed {
                files,
                treatments,
                is_same_run: false,
            });
        }

        let is_same_run =
            choices.left_out.is_empty() || self.run(&self.files).is_same_as(&search.original);
        Ok(Packed {
            files: Some(search.best),
            treatments,
            is_same_run,
        })
    }

    fn check(&self, choices: &Choices) -> Result<(), Diagnostic> {
        let names_secret = |name: &&String| {
            self.secrets
                .all
                .iter()
                .any(|secret| secret.is_named_by(name))
        };
        if let Some(name) = choices.included.iter().find(|name| !names_secret(name)) {
            let error =
                Diagnostic::error("No such secret", format!("No secret was found at {name}."));
            return Err(error.hint("Name a secret by its place, as FILE or FILE:LINE."));
        }
        if let Some(path) = choices
            .left_out
            .iter()
            .find(|path| self.files.iter().all(|(known, _)| known != *path))
        {
            let error = Diagnostic::error(
                "No such file",
                format!("The link would not hold {path} anyway."),
            );
            return Err(error.suggest(path, self.files.iter().map(|(known, _)| known)));
        }
        Ok(())
    }

    fn run(&self, files: &MemoryFiles) -> Trial {
        let files: Rc<dyn Files> = Rc::new(files.clone());
        Trial::run(
            files,
            &Overrides {
                profiles: self.profiles,
                ..Overrides::default()
            },
        )
    }

    /// The error for a pack that has no files, which names the secrets that decide the run. It has
    /// no hint yet.
    pub fn undecided(&self, packed: &Packed) -> Diagnostic {
        let deciding = self
            .secrets
            .all
            .iter()
            .zip(&packed.treatments)
            .filter(|(_, how)| **how == Treatment::DecidesRun);
        let mut named: Vec<String> = deciding
            .map(|(secret, _)| format!("{} ({})", secret.location(), secret.reason))
            .collect();
        if named.len() > MOST_NAMED {
            let others = named.split_off(MOST_NAMED).len();
            named.push(format!("{others} more"));
        }

        let detail = format!(
            "No link was made, because the run changes with any stand-in for {}.",
            named.join(", and for ")
        );
        Diagnostic::error("A secret decides the run", detail)
    }
}

/// Starts from the files as they are, and replaces more and more secrets for as long as the run
/// stays the same.
struct Search<'a> {
    bundle: &'a Bundle,
    rewriter: Rewriter<'a>,
    original: Trial,
    /// Stand-ins are numbered from here, past those that the files have from an earlier link.
    first_number: usize,
    /// The secrets that are replaced so far, by their positions.
    styles: FxHashMap<usize, Style>,
    best: MemoryFiles,
    trials_left: usize,
}

impl<'a> Search<'a> {
    fn new(bundle: &'a Bundle, files: &'a MemoryFiles) -> Self {
        let original = bundle.run(files);
        let plans = original
            .lanes
            .iter()
            .filter_map(|lane| lane.planned.as_ref());
        let instances: usize = plans.map(|planned| planned.plan.changes.len()).sum();
        let trials_left = (MOST_TRIED_INSTANCES / instances.max(1)).clamp(MOST_ROUNDS, MOST_TRIALS);

        let first_number = highest_stand_in(bundle) + 1;
        let (configured, stored_numbers) = (configured_names(&original), FxHashMap::default());
        let mut rewriter = Rewriter {
            files,
            secrets: &bundle.secrets,
            configured,
            stored_numbers,
        };
        rewriter.number_stored_texts(first_number + bundle.secrets.all.len());

        Search {
            bundle,
            rewriter,
            original,
            first_number,
            styles: FxHashMap::default(),
            best: files.clone(),
            trials_left,
        }
    }

    /// Usually one trial replaces all. Otherwise halving finds the few secrets that need another
    /// style, or have none.
    fn settle(&mut self, group: &[usize]) {
        match group {
            [] => {}
            [_] => drop(
                Style::ALL
                    .into_iter()
                    .any(|style| self.try_adding(group, style)),
            ),
            _ if self.try_adding(group, Style::Plain) => {}
            _ => {
                let (first, second) = group.split_at(group.len() / 2);
                self.settle(first);
                self.settle(second);
            }
        }
    }

    fn try_adding(&mut self, group: &[usize], style: Style) -> bool {
        let mut styles = self.styles.clone();
        styles.extend(group.iter().map(|at| (*at, style)));

        let files = (self.trials_left > 0)
            .then(|| self.replacements(&styles))
            .flatten();
        let Some(files) = files.and_then(|replacements| self.files_with_same_run(&replacements))
        else {
            return false;
        };
        (self.styles, self.best) = (styles, files);
        true
    }

    fn files_with_same_run(&mut self, replacements: &Replacements) -> Option<MemoryFiles> {
        let has_state = !self.bundle.secrets.states.is_empty();
        let pair_with = |original: &Trial, other: &Trial| match has_state {
            true => Counterparts::between(original, other),
            false => Counterparts::default(),
        };

        // The first guess is that only the secrets themselves change.
        let mut counterparts = pair_with(&self.original, &self.original);
        counterparts.replace(&replacements.stand_ins);

        for _ in 0..MOST_ROUNDS {
            self.trials_left = self.trials_left.checked_sub(1)?;
            let files = self.rewriter.rewrite(replacements, &counterparts);
            let trial = self.bundle.run(&files);
            let confirmed = pair_with(&self.original, &trial);

            if !trial.is_same_as(&self.original) {
                counterparts.update(confirmed).then_some(())?;
            } else if confirmed == counterparts {
                return Some(files);
            } else {
                // A guess that no trial confirmed may have left something derived from a secret in
                // the state.
                counterparts = confirmed;
            }
        }
        None
    }

    /// Replaces these secrets too, whatever becomes of the run.
    fn force(&self, deciding: &[usize]) -> MemoryFiles {
        let mut styles = self.styles.clone();
        styles.extend(deciding.iter().map(|at| (*at, Style::Plain)));
        let replacements = self
            .replacements(&styles)
            .unwrap_or_else(|| self.numbered_plainly(&styles));

        // Only pairs from a run that has no secrets left are safe to keep in a state.
        let bare = self
            .rewriter
            .rewrite(&replacements, &Counterparts::default());
        self.rewriter.rewrite(
            &replacements,
            &Counterparts::between(&self.original, &self.bundle.run(&bare)),
        )
    }

    /// None if a style does not suit its secret, or has too few stand-ins to keep different secrets
    /// different.
    fn replacements(&self, styles: &FxHashMap<usize, Style>) -> Option<Replacements> {
        /// A short number has few stand-ins, so some of them may be taken.
        const ATTEMPTS: usize = 20;

        let secrets = &self.bundle.secrets.all;
        let mut taken: FxHashSet<Rc<str>> =
            secrets.iter().map(|secret| secret.text.clone()).collect();
        self.replacements_from(styles, |at, style| {
            let numbers = (0..ATTEMPTS).map(|attempt| self.first_number + at + attempt);
            let mut candidates = numbers
                .filter_map(|number| style.write(&secrets[at].text, number).map(Rc::<str>::from));
            candidates.find(|candidate| taken.insert(candidate.clone()))
        })
    }

    fn numbered_plainly(&self, styles: &FxHashMap<usize, Style>) -> Replacements {
        let stand_in = |at, _| Some(super::stand_in::plain(self.first_number + at).into());
        self.replacements_from(styles, stand_in).unwrap_or_default()
    }

    fn replacements_from(
        &self,
        styles: &FxHashMap<usize, Style>,
        mut stand_in: impl FnMut(usize, Style) -> Option<Rc<str>>,
    ) -> Option<Replacements> {
        let mut replacements = Replacements::default();
        for (at, secret) in self.bundle.secrets.all.iter().enumerate() {
            match styles.get(&at) {
                None => {}
                Some(Style::Plain) if secret.is_rest_of_state() => {
                    replacements
                        .reduced_states
                        .extend(secret.places.iter().map(|place| place.file.clone()));
                }
                Some(_) if secret.is_rest_of_state() => return None,
                Some(style) => drop(
                    replacements
                        .stand_ins
                        .insert(secret.text.clone(), stand_in(at, *style)?),
                ),
            }
        }
        Some(replacements)
    }
}

fn highest_stand_in(bundle: &Bundle) -> usize {
    let after_marks = bundle
        .secrets
        .texts
        .values()
        .flat_map(|text| text.split(STAND_IN).skip(1));
    let numbers = after_marks.filter_map(|rest| {
        rest.split(|character: char| !character.is_ascii_digit())
            .next()
    });
    numbers
        .filter_map(|digits| digits.parse::<u32>().ok())
        .filter(|number| *number < 1 << 30)
        .max()
        .unwrap_or(0) as usize
}
