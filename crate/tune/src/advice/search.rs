//! Looks for the best combination of values. If there are few combinations, it tries them all.
//! Otherwise it varies one parameter at a time, from several starting points.

use planground_scenario::{Prepared, Status};
use planground_sim::Millis;
use rustc_hash::FxHashMap;

use super::parameters::{Combination, Parameter, Parameters, Varied};
use crate::study::Study;
use crate::sweep::has_downtime;

/// How a combination does over all the seeds together. Scores compare field by field, and lower is
/// better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    is_refused: bool,
    /// The number of runs that fail or have downtime.
    pub troubled_runs: u32,
    /// While every combination has trouble, this field and the next lead towards one that has none.
    unfinished_operations: u64,
    downtime: Millis,
    pub duration: Millis,
}

impl Score {
    /// Gives nothing if a run goes past the limits of the simulation.
    pub fn of(prepared: &Prepared, seeds: &[u64]) -> Option<Score> {
        let mut score = Score::default();
        for seed in seeds {
            let summary = prepared.summarize(*seed).ok()?;
            if summary.status != Status::Succeeded || has_downtime(&summary) {
                score.troubled_runs += 1;
            }

            let figures = &summary.figures;
            score.unfinished_operations += u64::from(figures.failed + figures.skipped);
            for service in &figures.services {
                score.downtime += service.downtime;
            }
            score.duration += figures.duration;
        }
        Some(score)
    }

    /// Whether every run succeeds without downtime.
    pub fn is_safe(&self) -> bool {
        !self.is_refused && self.troubled_runs == 0
    }
}

/// Of equally good combinations, the one with the fewest changes wins, and then the one with the
/// smallest numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    score: Score,
    change_count: usize,
    sum_of_values: u32,
}

struct Ranked {
    rank: Rank,
    combination: Combination,
}

pub(super) struct Search<'a> {
    study: &'a Study,
    parameters: &'a Parameters,
    pub seeds: Vec<u64>,
    /// Roughly the most combinations to try in one call of [`Search::best`].
    budget: usize,
    scores: FxHashMap<Combination, Score>,
    /// How many combinations have been simulated.
    pub tried: u32,
    pub is_exhaustive: bool,
    progress: &'a mut dyn FnMut(u32),
}

impl<'a> Search<'a> {
    pub fn new(
        study: &'a Study,
        parameters: &'a Parameters,
        seeds: Vec<u64>,
        budget: usize,
        progress: &'a mut dyn FnMut(u32),
    ) -> Self {
        Search {
            study,
            parameters,
            seeds,
            budget,
            scores: FxHashMap::default(),
            tried: 0,
            is_exhaustive: true,
            progress,
        }
    }

    /// The best combination that changes only the parameters with these indices.
    pub fn best(&mut self, varied: &[usize]) -> Combination {
        let count = varied.iter().fold(1_usize, |count, &index| {
            count.saturating_mul(self.option_count(index))
        });

        if count <= self.budget {
            self.best_of_all(varied, count)
        } else {
            self.is_exhaustive = false;
            self.best_of_descents(varied)
        }
    }

    /// From now on, combinations are compared on this seed too.
    pub fn add_seed(&mut self, seed: u64) {
        self.seeds.push(seed);
        self.scores.clear();
    }

    pub fn score(&mut self, combination: &Combination) -> Score {
        if let Some(score) = self.scores.get(combination) {
            return *score;
        }
        self.tried += 1;
        (self.progress)(self.tried);

        let variant = self.parameters.apply(self.study.variant(), combination);
        let prepared = self.study.scenario().prepare(&variant).ok();
        let score = prepared
            .and_then(|prepared| Score::of(&prepared, &self.seeds))
            .unwrap_or(Score {
                is_refused: true,
                ..Score::default()
            });

        self.scores.insert(combination.clone(), score);
        score
    }

    /// A parameter can have each of its values, or stay as it is.
    fn option_count(&self, index: usize) -> usize {
        self.parameters.all[index].values.len() + 1
    }

    fn best_of_all(&mut self, varied: &[usize], count: usize) -> Combination {
        let mut best = self.ranked(self.parameters.unchanged());
        for number in 0..count {
            // The number is read as one digit for each parameter, which picks one of its options.
            let mut combination = self.parameters.unchanged();
            let mut digits = number;
            for &index in varied {
                let option = digits % self.option_count(index);
                digits /= self.option_count(index);
                combination[index] = self.parameters.all[index].values.get(option).copied();
            }
            self.keep_better(&mut best, combination);
        }
        best.combination
    }

    /// Raising one parameter is often of no use until another is raised too. So two of the three
    /// starting points have the highest global parallelism.
    fn best_of_descents(&mut self, varied: &[usize]) -> Combination {
        let starts = [
            self.starting_point(varied, cautious_value),
            self.parameters.unchanged(),
            self.starting_point(varied, generous_value),
        ];
        let budget_of_each = self.budget / starts.len();

        let mut best = self.ranked(self.parameters.unchanged());
        for start in starts {
            let found = self.descend(start, varied, budget_of_each);
            self.keep_better(&mut best, found);
        }
        best.combination
    }

    fn starting_point(
        &self,
        varied: &[usize],
        value_of: fn(&Parameter) -> Option<u32>,
    ) -> Combination {
        let mut combination = self.parameters.unchanged();
        for &index in varied {
            combination[index] = value_of(&self.parameters.all[index]);
        }
        combination
    }

    /// Gives each parameter in turn its best value, until none changes or the budget is used up.
    /// Each parameter gets at least one turn.
    fn descend(&mut self, start: Combination, varied: &[usize], budget: usize) -> Combination {
        let parameters = self.parameters;
        let stop_at = self.tried as usize + budget;

        let mut best = self.ranked(start);
        loop {
            let rank_before = best.rank;
            for &index in varied {
                let values = parameters.all[index].values.iter().copied();
                for value in values.map(Some).chain([None]) {
                    let mut combination = best.combination.clone();
                    combination[index] = value;
                    self.keep_better(&mut best, combination);
                }
            }

            if best.rank == rank_before || self.tried as usize >= stop_at {
                return best.combination;
            }
        }
    }

    fn keep_better(&mut self, best: &mut Ranked, combination: Combination) {
        let other = self.ranked(combination);
        if other.rank < best.rank {
            *best = other;
        }
    }

    fn ranked(&mut self, combination: Combination) -> Ranked {
        let rank = Rank {
            score: self.score(&combination),
            change_count: combination.iter().flatten().count(),
            sum_of_values: combination.iter().flatten().sum(),
        };
        Ranked { rank, combination }
    }
}

/// Every limit and rollout takes one instance at a time.
fn cautious_value(parameter: &Parameter) -> Option<u32> {
    match parameter.setting {
        Varied::GlobalParallelism => parameter.values.last().copied(),
        Varied::MaxSurge(_) => None,
        Varied::Limit(_) | Varied::MaxUnavailable(_) => Some(1),
    }
}

/// Every limit is as high as it can be, and every rollout creates all its new objects first.
fn generous_value(parameter: &Parameter) -> Option<u32> {
    match parameter.setting {
        Varied::MaxUnavailable(_) => None,
        _ => parameter.values.last().copied(),
    }
}
