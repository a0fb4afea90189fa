//! Looks for the best choice: through all of them if they are few, and else one knob at a time from
//! several starts.

use planground_scenario::{Prepared, Status};
use rustc_hash::FxHashMap;

use super::knobs::{Choice, Knobs};
use crate::study::Study;
use crate::sweep::is_down;

/// Lower is better, in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    pub is_refused: bool,
    /// Runs that fail or have downtime.
    pub troubled: u32,
    /// These two lead towards settings with no trouble.
    pub unfinished: u64,
    downtime: u64,
    /// Of all runs together.
    pub duration: u64,
}

impl Score {
    pub fn is_clean(&self) -> bool {
        !self.is_refused && self.troubled == 0
    }

    pub fn of(prepared: &Prepared, seeds: &[u64]) -> Option<Score> {
        let mut score = Score::default();
        for seed in seeds {
            let summary = prepared.summarize(*seed).ok()?;
            score.troubled += u32::from(summary.status != Status::Succeeded || is_down(&summary));
            score.unfinished += u64::from(summary.failed + summary.skipped);
            score.downtime += summary
                .services
                .iter()
                .map(|service| service.downtime_ms)
                .sum::<u64>();
            score.duration += summary.duration_ms;
        }
        Some(score)
    }
}

/// Of equally fast choices, that with the fewest changes wins, and then that with the smallest
/// numbers.
type Rank = (Score, usize, u32);

pub(super) struct Search<'a> {
    study: &'a Study,
    knobs: &'a Knobs,
    pub seeds: Vec<u64>,
    /// The most choices to try in one call of [`Search::best`].
    budget: usize,
    scores: FxHashMap<Choice, Score>,
    pub tried: u32,
    pub is_exhaustive: bool,
    progress: &'a mut dyn FnMut(u32),
}

impl<'a> Search<'a> {
    pub fn new(
        study: &'a Study,
        knobs: &'a Knobs,
        seeds: Vec<u64>,
        budget: usize,
        progress: &'a mut dyn FnMut(u32),
    ) -> Self {
        Search {
            study,
            knobs,
            seeds,
            budget,
            scores: FxHashMap::default(),
            tried: 0,
            is_exhaustive: true,
            progress,
        }
    }

    /// From now on, a choice must stand this seed too.
    pub fn add_seed(&mut self, seed: u64) {
        self.seeds.push(seed);
        self.scores.clear();
    }

    pub fn score(&mut self, choice: &Choice) -> Score {
        if let Some(score) = self.scores.get(choice) {
            return *score;
        }
        self.tried += 1;
        (self.progress)(self.tried);
        let prepared = self
            .study
            .scenario()
            .prepare(&self.knobs.apply(self.study.variant(), choice))
            .ok();
        let score = prepared.and_then(|prepared| Score::of(&prepared, &self.seeds));
        let score = score.unwrap_or(Score {
            is_refused: true,
            ..Score::default()
        });
        self.scores.insert(choice.clone(), score);
        score
    }

    fn rank(&mut self, choice: &Choice) -> Rank {
        (
            self.score(choice),
            choice.iter().flatten().count(),
            choice.iter().flatten().sum(),
        )
    }

    /// The best choice that turns only the knobs of these indices.
    pub fn best(&mut self, free: &[usize]) -> Choice {
        let knobs = self.knobs;
        let size = free.iter().fold(1_usize, |size, knob| {
            size.saturating_mul(knobs.all[*knob].values.len() + 1)
        });
        let unchanged: Choice = vec![None; knobs.all.len()];
        let mut best = (self.rank(&unchanged), unchanged.clone());
        if size <= self.budget {
            for mut number in 0..size {
                let mut choice = unchanged.clone();
                for &knob in free {
                    let values = &knobs.all[knob].values;
                    choice[knob] = values.get(number % (values.len() + 1)).copied();
                    number /= values.len() + 1;
                }
                self.offer(&mut best, choice);
            }
            return best.1;
        }
        self.is_exhaustive = false;
        // Raising one knob is often of no use until another is raised, so two starts have all the
        // parallelism.
        let is_global = |knob: usize| knobs.all[knob].block.is_none();
        let careful = |knob: usize, values: &[u32]| match knobs.all[knob].setting {
            _ if is_global(knob) => values.last().copied(),
            "max_surge" => None,
            _ => Some(1),
        };
        let wide = |knob: usize, values: &[u32]| match knobs.all[knob].setting {
            "max_unavailable" => None,
            _ => values.last().copied(),
        };
        for start in [
            self.start(free, &careful),
            unchanged.clone(),
            self.start(free, &wide),
        ] {
            let found = self.descend(start, free);
            self.offer(&mut best, found);
        }
        best.1
    }

    fn start(&self, free: &[usize], pick: &dyn Fn(usize, &[u32]) -> Option<u32>) -> Choice {
        let mut choice = vec![None; self.knobs.all.len()];
        free.iter()
            .for_each(|&knob| choice[knob] = pick(knob, &self.knobs.all[knob].values));
        choice
    }

    fn offer(&mut self, best: &mut (Rank, Choice), choice: Choice) {
        let rank = self.rank(&choice);
        if rank < best.0 {
            *best = (rank, choice);
        }
    }

    /// Sets each knob in turn to its best value, until none moves. Each knob has at least one turn.
    fn descend(&mut self, start: Choice, free: &[usize]) -> Choice {
        let (knobs, end) = (self.knobs, self.tried as usize + self.budget / 3);
        let mut best = (self.rank(&start), start);
        loop {
            let before = best.0;
            for &knob in free {
                for value in knobs.all[knob]
                    .values
                    .iter()
                    .copied()
                    .map(Some)
                    .chain([None])
                {
                    let mut choice = best.1.clone();
                    choice[knob] = value;
                    self.offer(&mut best, choice);
                }
            }
            if best.0 == before || self.tried as usize >= end {
                return best.1;
            }
        }
    }
}
