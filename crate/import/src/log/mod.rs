//! The operations in an apply log, whether `-json` or text, and whatever else the file holds.

mod clock;
mod errors;
mod line;
mod text;

use std::collections::VecDeque;
use std::rc::Rc;

use planground_lang::{MemoryFiles, Sources, Span};
use planground_planner::{Address, OperationKind};
use planground_sim::Millis;
use rustc_hash::FxHashMap;

use clock::Clock;
use errors::Errors;
use line::{Event, Step};

/// How far a stated time may lie from the true one: Terraform rounds both of its ends to whole
/// seconds.
const ROUNDING: Millis = 1500;
/// Destroys of one address at once: the old object and its deposed ones.
const MOST_OVERLAPPING: usize = 16;

/// One operation as a log tells it.
#[derive(Clone, Debug)]
pub(super) struct Logged {
    pub address: Address,
    pub kind: OperationKind,
    /// Only text logs name a deposed object.
    pub deposed: Option<Rc<str>>,
    /// The existing object's id, which tells the destroys of one address apart.
    pub id: Option<Rc<str>>,
    pub start: Option<Moment>,
    pub end: Option<Moment>,
    /// The time that Terraform printed at the end, or else in its last "Still creating".
    pub stated: Option<Millis>,
    pub failed: bool,
    /// It failed, with an error that speaks of throttling.
    pub throttled: bool,
}

/// A line of the log.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub line: u32,
    pub at: Option<Millis>,
}

impl Logged {
    /// When it started and ended, unless the stamps contradict Terraform, as they do where output
    /// was buffered.
    pub fn interval(&self) -> Option<(Millis, Millis)> {
        let (start, end) = (self.start?.at?, self.end?.at?);
        let took = end.checked_sub(start)?;
        self.stated
            .is_none_or(|stated| stated.abs_diff(took) <= ROUNDING)
            .then_some((start, end))
    }

    /// How long it took, if it ended.
    pub fn took(&self) -> Option<Millis> {
        self.end?;
        self.interval()
            .map(|(start, end)| end - start)
            .or(self.stated)
    }
}

/// Every operation, in the order of its first line.
pub(super) fn read(bytes: &[u8]) -> Vec<Logged> {
    let sources = Sources::new(Rc::new(MemoryFiles::new()));
    let file = sources.add("log", text::plain(bytes));
    let (all, mut offset) = (sources.text(file), 0);
    let (mut reader, mut clock, mut errors) =
        (Reader::default(), Clock::default(), Errors::default());
    for (line, written) in (0..).zip(all.split(['\n', '\r'])) {
        let span = Span::new(file, offset..offset + written.len());
        offset += written.len() + 1;
        if let Some((event, stamp)) = line::read(written, &sources, span, &mut errors) {
            reader.take(
                event,
                Moment {
                    line,
                    at: clock.read(&stamp),
                },
            );
        }
    }
    reader
        .all
        .iter_mut()
        .for_each(|it| it.throttled = it.failed && errors.throttled.contains(&it.address));
    reader.all
}

#[derive(Default)]
struct Reader {
    all: Vec<Logged>,
    /// Those that have not ended, oldest first.
    open: FxHashMap<(Address, OperationKind), VecDeque<usize>>,
}

impl Reader {
    fn take(
        &mut self,
        Event {
            address,
            kind,
            step,
            deposed,
            id,
            elapsed,
        }: Event,
        moment: Moment,
    ) {
        let Some(kind) = kind else {
            return self.blame(&address);
        };
        let open = self.open.entry((address.clone(), kind)).or_default();
        // Only destroys of one address overlap. Otherwise an earlier start belongs to a run that
        // was interrupted.
        if step == Step::Started {
            open.retain(|index| kind == OperationKind::Delete && self.all[*index].end.is_none());
        }
        if step == Step::Started || open.is_empty() {
            open.push_back(self.all.len());
            let start = (step == Step::Started).then_some(moment);
            let id = id.filter(|_| start.is_some());
            let (end, stated, failed, throttled) = (None, None, false, false);
            self.all.push(Logged {
                address,
                kind,
                deposed,
                id,
                start,
                end,
                stated,
                failed,
                throttled,
            });
        }
        let has_ended = matches!(step, Step::Completed | Step::Failed);
        // Terraform may print one end for destroys that overlap, so it holds for the next until
        // that has its own.
        for index in open
            .iter()
            .take(if has_ended { MOST_OVERLAPPING } else { 1 })
        {
            let logged = &mut self.all[*index];
            logged.stated = elapsed.or(logged.stated);
            logged.end = has_ended.then_some(moment);
        }
        if let Some(index) = open.front().filter(|_| has_ended) {
            self.all[*index].failed = step == Step::Failed;
            open.pop_front();
        }
    }

    /// A text log has no line for a failure, only an error at the very end that names the instance.
    fn blame(&mut self, address: &Address) {
        for kind in [
            OperationKind::Create,
            OperationKind::Update,
            OperationKind::Delete,
            OperationKind::Read,
        ] {
            for index in self
                .open
                .remove(&(address.clone(), kind))
                .unwrap_or_default()
            {
                self.all[index].failed = true;
            }
        }
    }
}
