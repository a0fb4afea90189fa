//! Reads single figures out of a run, for the goals of lessons and for the figures that they quote.
//! `docs/lessons.md` lists the terms.

use planground_scenario::{Selector, parse_duration, words};

use crate::view::CurrentRun;
use crate::wire::{self, Action, Measure, Setting, SettingKind, State, Status};

/// The value of a term such as `duration` or `start/create/acme_vm.web` in one lane. Any other term
/// stands for itself, as a number, a time or a word. Gives nothing if the run has no such figure.
pub(crate) fn measure(run: &CurrentRun, lane: usize, term: &str) -> Option<Measure> {
    let measured = MeasuredLane { run, index: lane };
    let drawn = measured.drawn();
    let summary = &drawn.summary;
    let service = summary.services.first();

    let mut parts = term.split('/');
    let (name, first, second) = (parts.next()?, parts.next(), parts.next());
    Some(match name {
        "status" => word(match drawn.status {
            Status::Succeeded => "succeeded",
            Status::Failed => "failed",
            Status::Refused => "refused",
        }),
        "duration" => time(summary.duration_ms),
        "lower-bound" => time(summary.lower_bound_ms),
        "completed" => number(summary.completed),
        "failed" => number(summary.failed),
        "throttled" => number(summary.throttled),
        "conflicts" => number(summary.conflicts),
        "peak" => number(summary.peak_in_flight),
        "add" => number(summary.to_add),
        "destroy" => number(summary.to_destroy),

        "downtime" => time(service?.downtime_ms),
        "healthy" => number(service?.lowest_healthy),
        "objects" => number(service?.most_objects),
        "quorum" => number(service?.min_healthy),

        "instances" => measured.count_instances(first, |action| action != Action::Delete)?,
        "untouched" => measured.count_instances(first, |action| action == Action::Nothing)?,
        "replace" => measured.count_instances(first, |action| {
            matches!(action, Action::Replace | Action::ReplaceCreateFirst)
        })?,
        "done" => measured.count_created(first)?,
        "start" => {
            let starts = measured.times(&drawn.operations.start, first?, second)?;
            time(starts.reduce(f64::min)?)
        }
        "end" => {
            let ends = measured.times(&drawn.operations.end, first?, second)?;
            time(ends.reduce(f64::max)?)
        }

        "parallelism" | "dialect" => {
            let lane = &run.lanes[lane];
            let block = run.settings_block(lane, &lane.variant.settings);
            setting(&block.settings, name)?
        }
        "setting" => setting(&run.cloud(None, first?).settings, second?)?,
        "proposals" => number(drawn.proposals.len() as u32),
        "cycle" => number(drawn.cycle.as_ref()?.len() as u32),

        _ => literal(term),
    })
}

struct MeasuredLane<'a> {
    run: &'a CurrentRun,
    index: usize,
}

impl<'a> MeasuredLane<'a> {
    fn drawn(&self) -> &'a wire::Lane {
        &self.run.drawn_lanes[self.index]
    }

    fn count_instances(&self, scope: Option<&str>, counts: fn(Action) -> bool) -> Option<Measure> {
        let is_selected = self.selected_cells(scope)?;
        let actions = self.drawn().cells.action.iter();
        let counted = actions
            .zip(is_selected)
            .filter(|(action, is_selected)| *is_selected && counts(**action));
        Some(number(counted.count() as u32))
    }

    fn count_created(&self, scope: Option<&str>) -> Option<Measure> {
        let drawn = self.drawn();
        let is_done = |operation: &usize| {
            let tracks = &drawn.operations.tracks;
            tracks.state_at(*operation as u32, drawn.end_ms) == State::Done
        };
        let creates = self.operations(Action::Create, scope)?;
        Some(number(creates.into_iter().filter(is_done).count() as u32))
    }

    /// The entries of a column of times for the selected operations that started.
    fn times(
        &self,
        column: &'a [f64],
        action: &str,
        scope: Option<&str>,
    ) -> Option<impl Iterator<Item = f64> + use<'a>> {
        let action = match action {
            "create" => Action::Create,
            "update" => Action::Update,
            "destroy" => Action::Delete,
            "read" => Action::Read,
            _ => return None,
        };
        let operations = self.operations(action, scope)?.into_iter();
        let times = operations.map(|operation| column[operation]);
        Some(times.filter(|time| *time >= 0.0))
    }

    fn operations(&self, action: Action, scope: Option<&str>) -> Option<Vec<usize>> {
        let is_selected = self.selected_cells(scope)?;
        let operations = &self.drawn().operations;
        let matches = |operation: &usize| {
            operations.action[*operation] == action
                && is_selected[operations.cell[*operation] as usize]
        };
        Some((0..operations.cell.len()).filter(matches).collect())
    }

    /// For each cell, whether it is in this lane's run and the selector `scope` selects it. Gives
    /// nothing if that is not a selector.
    fn selected_cells(&self, scope: Option<&str>) -> Option<Vec<bool>> {
        let selector = scope.map_or(Ok(Selector::All), Selector::parse).ok()?;
        let mut is_selected = vec![false; self.run.drawing.addresses.len()];

        if let Ok(ran) = &self.run.lanes[self.index].result {
            let planned = &ran.prepared.planned;
            let cells = &self.run.drawing.placement(planned).cells;
            for instance in planned.select(&selector) {
                is_selected[cells[instance.index()] as usize] = true;
            }
        }
        Some(is_selected)
    }
}

fn setting(settings: &[Setting], name: &str) -> Option<Measure> {
    let setting = settings.iter().find(|setting| setting.name == name)?;
    Some(match setting.kind {
        SettingKind::Choice => word(&setting.text),
        SettingKind::Duration => time(setting.number?),
        _ => number(setting.number?),
    })
}

fn literal(text: &str) -> Measure {
    let measure = match (text.parse::<u32>(), parse_duration(text)) {
        (Ok(count), _) => number(count),
        (_, Ok(milliseconds)) => time(milliseconds as f64),
        _ => word(text),
    };
    Measure {
        is_literal: true,
        ..measure
    }
}

fn word(text: &str) -> Measure {
    Measure {
        number: None,
        text: text.to_owned(),
        is_literal: false,
    }
}

fn number(number: impl Into<f64>) -> Measure {
    let number = number.into();
    Measure {
        number: Some(number),
        ..word(&number.to_string())
    }
}

fn time(milliseconds: f64) -> Measure {
    Measure {
        number: Some(milliseconds),
        ..word(&words::duration(milliseconds as u64))
    }
}

#[cfg(test)]
mod tests {
    use crate::view::tests::{ETCD, open};

    #[test]
    fn a_term_is_measured_in_each_lane() {
        let (playground, _) = open(&ETCD);
        let texts = |term: &str| -> Vec<Option<String>> {
            let lanes = playground.measure(&[term.to_owned()]).into_iter();
            lanes.map(|mut lane| Some(lane.pop()??.text)).collect()
        };

        for (term, today, rolling) in [
            ("status", "succeeded", "succeeded"),
            ("downtime", "2m40s", "0s"),
            ("replace/acme_vm.node", "3", "3"),
            ("replace/acme_vm.nod", "0", "0"),
            ("done/acme_vm.node[1]", "1", "1"),
            ("start/create/acme_vm", "30s", "10s"),
            ("end/destroy/acme_vm", "30s", "3m10s"),
            ("parallelism", "1", "10"),
            ("setting/acme_vm/create", "1m", "1m"),
            ("90s", "1m30s", "1m30s"),
        ] {
            let expected = [today, rolling].map(|text| Some(text.to_owned()));
            assert_eq!(texts(term), expected, "{term}");
        }
        for term in [
            "cycle",
            "start",
            "start/read",
            "end/paint",
            "done/[",
            "setting/[",
        ] {
            assert_eq!(texts(term), [None, None], "{term}");
        }
    }
}
