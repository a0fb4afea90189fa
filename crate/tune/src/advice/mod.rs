//! The fastest settings with no failure and no downtime, and what bounds them.

mod candidates;
mod findings;
mod knobs;
mod search;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use planground_lang::{Diagnostic, Value};
use planground_scenario::words::{count_of, duration, first_error};
use planground_scenario::{Prepared, Refused};
use serde::Serialize;

pub use findings::SlowDependency;
use findings::percent;
use knobs::{Choice, Knobs};
use search::Search;

use crate::study::{Study, Trial};
use crate::sweep::{MAX_RUNS, Spread, has_chance};

const SEARCH_SEEDS: u64 = 8;
/// A pick that meets trouble on fresh seeds sends the search round again with that seed, at most
/// this often.
const ROUNDS: u64 = 8;
/// Roughly how many operations one search may simulate, and the most choices that it tries.
const WORK: usize = 8_000_000;
const MAX_CHOICES: usize = 2000;
/// A gain of less than one part in so many is no reason to change anything.
const WORTHWHILE: u64 = 100;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Advice {
    /// The verdict, in a sentence or two.
    pub summary: String,
    /// The variant as it is. Absent if it is refused.
    pub current: Option<Spread>,
    /// The fastest first, then slower ones that ask for less. Empty if nothing helps.
    pub picks: Vec<Recommendation>,
    /// What bounds the first pick, or else the variant as it is.
    pub bound: Option<String>,
    pub depends_on: Vec<SlowDependency>,
    /// How the search went, and what it left alone.
    pub notes: Vec<String>,
}

/// Settings that had no failure and no downtime, also on seeds that the search did not use.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Recommendation {
    pub kind: RecommendationKind,
    /// What differs from the variant, for reading.
    pub changes: Vec<String>,
    /// A `variant` block to add to `scenario.hcl`.
    pub hcl: String,
    /// On those other seeds.
    pub spread: Spread,
    /// The whole of `scenario.hcl` with that block.
    #[serde(skip)]
    pub scenario: String,
    /// The block's label.
    #[serde(skip)]
    pub variant: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RecommendationKind {
    Fastest,
    /// It adds no surge, which needs room for extra objects.
    NoSurge,
    /// It changes only the global parallelism.
    ParallelismOnly,
}

impl RecommendationKind {
    fn turns(self, knob: &knobs::Knob) -> bool {
        match self {
            Self::Fastest => true,
            Self::NoSurge => knob.setting != "max_surge",
            Self::ParallelismOnly => knob.block.is_none(),
        }
    }
}

/// A choice that stood the fresh seeds.
struct Confirmed {
    choice: Choice,
    trial: Trial,
    spread: Spread,
}

struct Adviser<'a> {
    study: &'a Study,
    knobs: &'a Knobs,
    search: Search<'a>,
    runs: u32,
    /// The first seed that has not been used against any choice.
    fresh: u64,
}

fn refusal(refused: Refused) -> Diagnostic {
    Diagnostic::error(
        "The variant cannot be run",
        first_error(&refused.diagnostics),
    )
}

impl Study {
    /// Confirms each pick on `runs` seeds. `progress` hears how many choices have been tried.
    pub fn advise(&self, runs: u32, progress: &mut dyn FnMut(u32)) -> Result<Advice, Diagnostic> {
        self.advise_within(MAX_CHOICES, runs.clamp(1, MAX_RUNS), progress)
    }

    fn advise_within(
        &self,
        choices: usize,
        runs: u32,
        progress: &mut dyn FnMut(u32),
    ) -> Result<Advice, Diagnostic> {
        let open = self.unrestrained()?;
        let knobs = &Knobs::new(self, &open);
        let count = if has_chance(&open) || self.variant().order() == planground_sim::Order::Random
        {
            SEARCH_SEEDS
        } else {
            1
        };
        let seeds: Vec<u64> = (0..count)
            .map(|offset| self.seed().wrapping_add(offset))
            .collect();
        // Preparing a choice costs about as much as three runs.
        let budget =
            (WORK / ((open.planned.plan.changes.len() + 1) * (seeds.len() + 3))).min(choices);
        let search = Search::new(self, knobs, seeds, budget, progress);
        Adviser {
            study: self,
            knobs,
            search,
            runs,
            fresh: self.seed().wrapping_add(count),
        }
        .advise()
    }

    /// The variant with nothing to hold operations back.
    fn unrestrained(&self) -> Result<Rc<Prepared>, Diagnostic> {
        let mut variant = self.variant().clone();
        (variant.limits, variant.rollouts) = Default::default();
        variant.settings.set("stock", &Value::bool(true))?;
        variant.settings.set("parallelism", &Value::int(256))?;
        self.scenario().prepare(&variant).map_err(refusal)
    }
}

impl Adviser<'_> {
    fn advise(mut self) -> Result<Advice, Diagnostic> {
        use RecommendationKind::{Fastest, NoSurge, ParallelismOnly};
        let mut found: Vec<(RecommendationKind, Confirmed)> = Vec::new();
        for kind in [Fastest, NoSurge, ParallelismOnly] {
            let mut turned = found
                .last()
                .into_iter()
                .flat_map(|(_, last)| self.knobs.all.iter().zip(&last.choice));
            if kind == Fastest || turned.any(|(knob, value)| value.is_some() && !kind.turns(knob)) {
                found.extend(self.confirm(kind)?.map(|confirmed| (kind, confirmed)));
            }
        }
        let unchanged = self.study.trial(Vec::new(), "unchanged")?;
        let current = unchanged
            .prepared()
            .and_then(|it| Spread::of(&it, self.fresh, self.runs))
            .ok();
        let is_clean = self
            .search
            .score(&vec![None; self.knobs.all.len()])
            .is_clean();
        let to_beat = current
            .as_ref()
            .filter(|spread| is_clean && spread.trouble_seed.is_none());
        found.retain(|(_, confirmed)| {
            let is_faster = |now: &Spread| {
                confirmed.spread.median_ms + now.median_ms / WORTHWHILE < now.median_ms
            };
            confirmed.choice.iter().any(Option::is_some) && to_beat.is_none_or(is_faster)
        });

        let best = found.first().map(|(_, best)| (&best.trial, &best.spread));
        let (mut bound, mut depends_on, mut notes) = (None, Vec::new(), self.notes());
        if let Some((trial, spread)) = best.or(to_beat.map(|spread| (&unchanged, spread))) {
            let ran = trial
                .prepared()
                .and_then(|prepared| prepared.run(spread.median_seed))
                .map_err(refusal)?;
            bound = Some(findings::bound(&ran)).filter(|_| spread.median_ms > 0);
            depends_on = findings::slow_dependencies(self.study, trial, &ran, &self.search.seeds);
            notes.extend(findings::blind_spots(
                &ran.prepared,
                self.study.variant().parallelism(),
            ));
        }
        let summary = match (best, to_beat) {
            (Some((_, spread)), _) => improvement(
                spread,
                current.as_ref(),
                !self.study.scenario().services.is_empty(),
            ),
            (None, Some(now)) => format!(
                "Nothing helps: no parallelism, limit or rollout that was tried beats the present {} by 1%.",
                duration(now.median_ms)
            ),
            (None, None) => self.obstacle(&unchanged, current.as_ref()),
        };
        let picks = found
            .into_iter()
            .map(|(kind, confirmed)| self.recommend(kind, confirmed))
            .collect();
        Ok(Advice {
            summary,
            current,
            picks,
            bound,
            depends_on,
            notes,
        })
    }

    fn confirm(&mut self, kind: RecommendationKind) -> Result<Option<Confirmed>, Diagnostic> {
        let free: Vec<usize> = (0..self.knobs.all.len())
            .filter(|knob| kind.turns(&self.knobs.all[*knob]))
            .collect();
        for _ in 0..ROUNDS {
            let choice = self.search.best(&free);
            if !self.search.score(&choice).is_clean() {
                break;
            }
            let name = match kind {
                RecommendationKind::Fastest => "fastest",
                RecommendationKind::NoSurge => "no_surge",
                RecommendationKind::ParallelismOnly => "parallelism_only",
            };
            let trial = self
                .study
                .trial(self.knobs.edits(self.study, &choice), name)?;
            let spread = trial
                .prepared()
                .and_then(|it| Spread::of(&it, self.fresh, self.runs))
                .map_err(refusal)?;
            let Some(seed) = spread.trouble_seed else {
                return Ok(Some(Confirmed {
                    choice,
                    trial,
                    spread,
                }));
            };
            self.search.add_seed(seed);
            self.fresh = self.fresh.wrapping_add(self.runs.into());
        }
        Ok(None)
    }

    fn recommend(
        &self,
        kind: RecommendationKind,
        Confirmed {
            choice,
            trial,
            spread,
        }: Confirmed,
    ) -> Recommendation {
        let start = trial
            .variant()
            .settings
            .header
            .map_or(0, |header| header.start as usize);
        Recommendation {
            kind,
            changes: self.knobs.describe(&choice),
            hcl: format!("{}\n", trial.text[start..].trim_end()),
            spread,
            scenario: trial.text,
            variant: trial.name,
        }
    }

    /// Why no choice will do: what goes wrong in a run of the variant as it is.
    fn obstacle(&self, unchanged: &Trial, current: Option<&Spread>) -> String {
        let seed =
            current
                .and_then(|spread| spread.trouble_seed)
                .or(self.search.seeds.last().copied());
        let cause = match unchanged
            .prepared()
            .and_then(|prepared| prepared.run(seed.unwrap_or_default()))
        {
            Err(refused) => first_error(&refused.diagnostics),
            Ok(ran) => {
                let services = ran.prepared.summary(ran.run.summary()).services;
                let down = services.iter().find(|service| service.downtime_ms > 0);
                let down =
                    down.map(|it| format!("{} is down for {}.", it.name, duration(it.downtime_ms)));
                Some(first_error(&ran.errors()))
                    .filter(|it| !it.is_empty())
                    .or(down)
                    .unwrap_or_default()
            }
        };
        let verdict = "Nothing helps: every parallelism, limit and rollout that was tried fails or has downtime in some run.";
        if cause.is_empty() {
            verdict.to_owned()
        } else {
            format!("{verdict} As it is: {cause}")
        }
    }

    fn notes(&self) -> Vec<String> {
        let Search {
            tried,
            is_exhaustive,
            seeds,
            ..
        } = &self.search;
        let extent = if *is_exhaustive {
            "every one in its range"
        } else {
            "one setting at a time, so it may miss a better one"
        };
        let seeds = match seeds.len() {
            1 => "Nothing in this scenario is random, so one run decides.".to_owned(),
            used => format!(
                "It used {used} seeds, and the figures are from {} others.",
                self.runs
            ),
        };
        let method = format!(
            "The search tried {}, {extent}. {seeds}",
            count_of((*tried).into(), "combination")
        );
        let kept = self.knobs.kept.iter();
        let kept = kept.map(|block| {
            format!(
                "{} was left alone: no service says what it protects.",
                block.title()
            )
        });
        [method].into_iter().chain(kept).collect()
    }
}

fn improvement(best: &Spread, current: Option<&Spread>, has_services: bool) -> String {
    let time = duration(best.median_ms);
    let safely = if has_services {
        "with no failure and no downtime"
    } else {
        "with no failure"
    };
    match current {
        Some(now) if now.trouble_seed.is_none() && now.median_ms > best.median_ms => format!(
            "Other settings take {time} instead of {}, {}% less, {safely}.",
            duration(now.median_ms),
            percent(now.median_ms - best.median_ms, now.median_ms)
        ),
        _ => {
            let trouble = match current {
                None => "is refused".to_owned(),
                Some(now) if now.failed > 0 => {
                    format!(
                        "fails in {} of {}",
                        now.failed,
                        count_of(now.runs.into(), "run")
                    )
                }
                Some(now) if now.down > 0 => {
                    format!(
                        "has downtime in {} of {}",
                        now.down,
                        count_of(now.runs.into(), "run")
                    )
                }
                Some(_) => "fails or has downtime in a few runs".to_owned(),
            };
            format!("The variant {trouble}. Other settings take {time}, {safely}.")
        }
    }
}
