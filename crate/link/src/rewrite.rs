//! Writes stand-ins into a bundle's files.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use planground_lang::{Files, MemoryFiles, json, quote};
use planground_secrets::state::{StateFile, StoredValue};
use planground_secrets::{self as secrets, Secrets, Spelling};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::counterparts::{Counterparts, OUTPUT, canonical, text_of};
use crate::stand_in;

/// Attributes whose stored values the simulation itself reads.
const ALWAYS_NEEDED: [&str; 4] = ["id", "timeouts", "create_duration", "destroy_duration"];

/// What stays the same between the attempts to find stand-ins that keep the run.
pub(super) struct Rewriter<'a> {
    pub files: &'a MemoryFiles,
    pub secrets: &'a Secrets,
    pub configured: FxHashMap<Rc<str>, FxHashSet<Rc<str>>>,
    /// The number for the stand-in of each text in the states, should the text need one.
    pub stored_numbers: FxHashMap<Rc<str>, usize>,
}

/// What one attempt replaces.
#[derive(Clone, Default)]
pub(super) struct Replacements {
    /// By the secret's text.
    pub stand_ins: FxHashMap<Rc<str>, Rc<str>>,
    /// The states that lose every value which the run does not need.
    pub reduced_states: FxHashSet<Rc<str>>,
}

type Splice = (Range<usize>, String);

impl Rewriter<'_> {
    pub fn rewrite(&self, replacements: &Replacements, counterparts: &Counterparts) -> MemoryFiles {
        let mut splices: BTreeMap<&str, Vec<Splice>> = BTreeMap::new();
        for state in &self.secrets.states {
            splices.insert(
                &state.path,
                self.state_splices(state, replacements, counterparts),
            );
        }

        for secret in self
            .secrets
            .all
            .iter()
            .filter(|secret| !secret.is_rest_of_state())
        {
            let Some(stand_in) = replacements.stand_ins.get(&secret.text) else {
                continue;
            };
            for place in &secret.places {
                let written = match place.spelling {
                    Spelling::Hcl => quote(stand_in),
                    Spelling::Json => json::quote(stand_in),
                    Spelling::Bare | Spelling::File => stand_in.to_string(),
                };
                splices
                    .entry(&place.file)
                    .or_default()
                    .push((place.range.clone(), written));
            }
        }

        let mut files = self.files.clone();
        for (path, splices) in splices {
            if !splices.is_empty() && self.files.read(path).is_some() {
                files.insert(path, spliced(&self.secrets.texts[path], splices));
            }
        }
        files
    }

    fn state_splices(
        &self,
        state: &StateFile,
        replacements: &Replacements,
        counterparts: &Counterparts,
    ) -> Vec<Splice> {
        let is_reduced = replacements.reduced_states.contains(&state.path);
        let by_text = counterparts.by_text();
        let secret_texts: FxHashSet<&str> = self
            .secrets
            .all
            .iter()
            .map(|secret| &*secret.text)
            .collect();

        let mut splices = Vec::new();
        for stored in &state.values {
            let Some(text) = text_of(&stored.value) else {
                continue;
            };
            let configured = counterparts.of(&stored.attribute, &text);
            let is_string = stored.value.as_str().is_some();

            // An unchanged argument must match the configuration, and any copy of its value must
            // match it in turn.
            let replacement = match configured {
                Some(counterpart) => counterpart.clone(),
                None if !is_string || matches!(&*text, "" | "true" | "false") => continue,
                None => match replacements
                    .stand_ins
                    .get(&text)
                    .or_else(|| by_text.get(&canonical(&text)))
                {
                    Some(counterpart) => counterpart.clone(),
                    None if !is_reduced || secret_texts.contains(&*text) => continue,
                    None => match self.stored_numbers.get(&text) {
                        Some(number) => stand_in::plain(*number).into(),
                        None => continue,
                    },
                },
            };

            let written = match canonical(&replacement) == canonical(&text) {
                true => self.secrets.texts[&state.path][stored.span.range()].to_owned(),
                false if is_string || replacement.parse::<f64>().is_err() => {
                    json::quote(&replacement)
                }
                false => replacement.to_string(),
            };
            splices.push((stored.span.range(), written));
        }

        splices.extend(
            state
                .unread
                .iter()
                .filter(|_| is_reduced)
                .map(|range| (range.clone(), "null".to_owned())),
        );
        splices
    }

    /// Numbers the texts of the states that the run does not need, from `first` on. Equal texts get
    /// one number, so that objects which share a network or a name still do.
    pub fn number_stored_texts(&mut self, first: usize) {
        let stored = || self.secrets.states.iter().flat_map(|state| &state.values);
        let needed: FxHashSet<&str> = stored()
            .filter(|stored| self.is_needed(stored))
            .filter_map(|stored| stored.value.as_str())
            .collect();

        let mut numbers = FxHashMap::default();
        for text in stored().filter_map(|stored| stored.value.as_rc_str()) {
            if !needed.contains(&**text) && !secrets::is_stand_in(text) {
                let next = first + numbers.len();
                numbers.entry(text.clone()).or_insert(next);
            }
        }
        self.stored_numbers = numbers;
    }

    /// Whether the run reads a value that only a provider, or another root module, could have
    /// given.
    fn is_needed(&self, stored: &StoredValue) -> bool {
        let configured = self
            .configured
            .get(stored.resource_type().unwrap_or(OUTPUT));
        let is_computed = configured.is_some_and(|names| !names.contains(&stored.attribute));
        ALWAYS_NEEDED.contains(&&*stored.attribute)
            || (is_computed && self.secrets.attribute_names.contains(&stored.attribute))
    }
}

/// Of splices that overlap, the one that starts first wins, then the longer one, and then the one
/// that was made first.
fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));

    let (mut result, mut at) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in splices {
        if range.end > at {
            result += &text[at..range.start.max(at)];
            result += &replacement;
            at = range.end;
        }
    }
    result + &text[at..]
}
