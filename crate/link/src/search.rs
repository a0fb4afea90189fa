//! Searches for stand-ins that keep the run the same.
//!
//! Nothing here reasons about what a configuration does with a secret. The search writes stand-ins
//! into the files, runs them, and compares the result with the run that has the real values.

use std::collections::BTreeMap;
use std::rc::Rc;

use planground_lang::MemoryFiles;
use planground_secrets::{STAND_IN, Secret, SecretId, Secrets};
use rustc_hash::FxHashSet;

use crate::Bundle;
use crate::counterparts::Counterparts;
use crate::rewrite::{Replacements, Rewriter};
use crate::run_record::RunRecord;
use crate::stand_in::{self, Style};

/// How often the states are adjusted to one set of stand-ins. Each round follows a secret through
/// one more stored object.
const MAX_ROUNDS: usize = 8;

/// The search stops after this many runs, or after runs with this many instances in all. The
/// secrets that have no stand-in by then count as deciding the run.
const MAX_TRIAL_RUNS: usize = 400;
const MAX_INSTANCES_IN_RUNS: usize = 2_000_000;

/// How many numbers are tried for one stand-in. A secret such as a short number has few possible
/// stand-ins, and other secrets may have taken some of them.
const MAX_NUMBERS_TRIED: usize = 20;

/// The style of stand-in for each secret that is replaced.
type Styles = BTreeMap<SecretId, Style>;

/// Starts from the files as they are, and replaces more and more of their secrets.
pub(crate) struct Search<'a> {
    bundle: &'a Bundle,
    rewriter: Rewriter<'a>,
    /// The run that must stay the same.
    baseline: &'a RunRecord,
    /// Stand-ins are numbered from here, after any that the files have from an earlier link.
    first_number: usize,
    /// The secrets that have been replaced so far, and the files that this gave.
    styles: Styles,
    files: MemoryFiles,
    runs_left: usize,
}

impl<'a> Search<'a> {
    /// `files` are all or some of the bundle's files, and `baseline` is their run.
    pub fn new(bundle: &'a Bundle, files: &'a MemoryFiles, baseline: &'a RunRecord) -> Self {
        let instances: usize = baseline.plans().map(|plan| plan.changes.len()).sum();
        let runs_left =
            (MAX_INSTANCES_IN_RUNS / instances.max(1)).clamp(MAX_ROUNDS, MAX_TRIAL_RUNS);

        // The secrets get the first numbers, and the other values in states get those after them.
        let secrets = &bundle.secrets;
        let first_number = highest_stand_in_number(secrets) + 1;
        let rewriter = Rewriter::new(files, secrets, baseline, first_number + secrets.all.len());

        Search {
            bundle,
            rewriter,
            baseline,
            first_number,
            styles: Styles::new(),
            files: files.clone(),
            runs_left,
        }
    }

    /// Replaces as many of these secrets as it can without changing the run.
    ///
    /// Usually plain stand-ins work for all of them, which takes one run. Otherwise, halving the
    /// group finds the few secrets that need another style, or for which none works.
    pub fn replace(&mut self, group: &[SecretId]) {
        if group.is_empty() || self.try_replacing(group, Style::Plain) {
            return;
        }

        if group.len() > 1 {
            let (first_half, second_half) = group.split_at(group.len() / 2);
            self.replace(first_half);
            self.replace(second_half);
            return;
        }

        for style in Style::FALLBACKS {
            if self.try_replacing(group, style) {
                return;
            }
        }
    }

    /// The style of a secret's stand-in, or `None` if the secret has not been replaced.
    pub fn style_of(&self, secret: SecretId) -> Option<Style> {
        self.styles.get(&secret).copied()
    }

    /// The files with the stand-ins that were found.
    pub fn into_files(self) -> MemoryFiles {
        self.files
    }

    /// The files with the stand-ins that were found, and with plain ones for these secrets,
    /// whatever that does to the run.
    pub fn replace_anyway(&self, secrets: &[SecretId]) -> MemoryFiles {
        let styles = self.styles_with(secrets, Style::Plain);

        // `stand-in-N` is always available, even where the styles run out of different stand-ins.
        let always_plain = |_: &Secret, _, number| Some(stand_in::plain(number).into());
        let replacements = self
            .distinct_replacements(&styles)
            .or_else(|| self.replacements(&styles, always_plain))
            .unwrap_or_default();

        // The states may keep only values from a run that has no secrets left in it.
        let without_secrets = self
            .rewriter
            .rewrite(&replacements, &Counterparts::default());
        let counterparts = self.counterparts_in(&self.bundle.run(&without_secrets));
        self.rewriter.rewrite(&replacements, &counterparts)
    }

    /// Replaces these secrets in addition to the earlier ones, if the run stays the same.
    fn try_replacing(&mut self, group: &[SecretId], style: Style) -> bool {
        if self.runs_left == 0 {
            return false;
        }

        let styles = self.styles_with(group, style);
        let Some(replacements) = self.distinct_replacements(&styles) else {
            return false;
        };
        let Some(files) = self.files_with_same_run(&replacements) else {
            return false;
        };
        self.styles = styles;
        self.files = files;
        true
    }

    /// Writes the stand-ins, and adjusts the states to them until they agree with the
    /// configuration.
    fn files_with_same_run(&mut self, replacements: &Replacements) -> Option<MemoryFiles> {
        // The first guess is that no value changes, apart from the secrets themselves.
        let mut guess = self.counterparts_in(self.baseline);
        guess.substitute(&replacements.stand_ins);

        for _ in 0..MAX_ROUNDS {
            self.runs_left = self.runs_left.checked_sub(1)?;
            let files = self.rewriter.rewrite(replacements, &guess);
            let run = self.bundle.run(&files);
            let observed = self.counterparts_in(&run);

            if !run.is_same_as(self.baseline) {
                let has_learned = guess.update(observed);
                if !has_learned {
                    return None;
                }
            } else if observed == guess {
                return Some(files);
            } else {
                // The run is the same, but a wrong guess may have left a value in the state that
                // was derived from a secret.
                guess = observed;
            }
        }
        None
    }

    /// Counterparts serve only to rewrite states, so a bundle without any is spared the work.
    fn counterparts_in(&self, run: &RunRecord) -> Counterparts {
        if self.bundle.secrets.states.is_empty() {
            Counterparts::default()
        } else {
            Counterparts::between(self.baseline, run)
        }
    }

    fn styles_with(&self, group: &[SecretId], style: Style) -> Styles {
        let mut styles = self.styles.clone();
        styles.extend(group.iter().map(|&secret| (secret, style)));
        styles
    }

    /// Gives each secret a stand-in that differs from every secret and every other stand-in. The
    /// result is `None` if a style does not suit its secret, or has too few stand-ins for that.
    fn distinct_replacements(&self, styles: &Styles) -> Option<Replacements> {
        let secrets = self.bundle.secrets.all.iter();
        let mut taken: FxHashSet<Rc<str>> = secrets.map(|secret| secret.text.clone()).collect();

        self.replacements(styles, |secret, style, own_number| {
            (own_number..own_number + MAX_NUMBERS_TRIED)
                .filter_map(|number| style.write(&secret.text, number))
                .map(Rc::<str>::from)
                .find(|candidate| taken.insert(candidate.clone()))
        })
    }

    /// `stand_in_for` is called with each secret, its style and its number.
    fn replacements(
        &self,
        styles: &Styles,
        mut stand_in_for: impl FnMut(&Secret, Style, usize) -> Option<Rc<str>>,
    ) -> Option<Replacements> {
        let mut replacements = Replacements::default();
        for (&id, &style) in styles {
            let secret = &self.bundle.secrets.all[id];
            if !secret.is_rest_of_state() {
                let stand_in = stand_in_for(secret, style, self.first_number + id.index())?;
                replacements.stand_ins.insert(secret.text.clone(), stand_in);
            } else if style == Style::Plain {
                let states = secret.occurrences.iter().map(|state| state.file.clone());
                replacements.reduced_states.extend(states);
            } else {
                return None;
            }
        }
        Some(replacements)
    }
}

/// The highest `N` of any `stand-in-N` in the files, or 0. Huge numbers are ignored, so that
/// counting on from there cannot overflow.
fn highest_stand_in_number(secrets: &Secrets) -> usize {
    let leading_number = |text: &str| {
        let digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
        text[..digit_count].parse::<usize>().ok()
    };
    secrets
        .texts
        .values()
        .flat_map(|text| text.split(STAND_IN).skip(1))
        .filter_map(leading_number)
        .filter(|number| *number < 1 << 30)
        .max()
        .unwrap_or(0)
}
