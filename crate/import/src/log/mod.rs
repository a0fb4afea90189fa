//! Reads the operations from the log of an apply. The log may be JSON or text, and it may have the
//! output of other programs in it.

mod clock;
mod errors;
mod event;
mod json_line;
mod text;
mod text_line;

use std::collections::VecDeque;
use std::rc::Rc;

use index_vec::IndexVec;
use planground_planner::{Address, OperationKind};
use planground_sim::Millis;
use rustc_hash::FxHashMap;

use clock::Clock;
use errors::ErrorReader;
use event::{Event, Phase, Progress};
use json_line::JsonLine;

pub(crate) const ALL_KINDS: [OperationKind; 4] = [
    OperationKind::Create,
    OperationKind::Update,
    OperationKind::Delete,
    OperationKind::Read,
];

/// The time that Terraform prints may be this far from the true one, because it rounds both the
/// start and the end to whole seconds.
const MAX_ROUNDING_ERROR: Millis = 1500;

/// One line is applied to at most this many running destroys of the same address. There are several
/// if an instance has deposed objects.
const MAX_OVERLAPPING_DESTROYS: usize = 16;

/// What a log says about one operation.
#[derive(Clone, Debug)]
pub(crate) struct LoggedOperation {
    pub address: Address,
    pub kind: OperationKind,
    /// The key of a deposed object, which only text logs have.
    pub deposed: Option<Rc<str>>,
    /// The id of the existing object, which tells apart the destroys of one address.
    pub id: Option<Rc<str>>,
    pub start: Option<Moment>,
    pub end: Option<Moment>,
    /// The time that Terraform printed at the end, or else in the last "Still creating" line.
    pub printed_time: Option<Millis>,
    pub failed: bool,
    /// Whether it failed with an error that indicates throttling.
    pub throttled: bool,
}

/// A point in the log.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub line: LineNumber,
    pub timestamp: Option<Millis>,
}

/// Even without timestamps, the order of the lines shows the order of events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LineNumber(usize);

/// The timestamps of an operation's start and end.
#[derive(Clone, Copy)]
pub(crate) struct Interval {
    pub start: Millis,
    pub end: Millis,
}

impl LoggedOperation {
    /// Returns `None` if the timestamps contradict the time that Terraform printed. That happens
    /// when a CI system adds them to output that was buffered.
    pub fn interval(&self) -> Option<Interval> {
        let (start, end) = (self.start?.timestamp?, self.end?.timestamp?);
        let took = end.checked_sub(start)?;
        let is_plausible = self
            .printed_time
            .is_none_or(|printed| printed.abs_diff(took) <= MAX_ROUNDING_ERROR);
        is_plausible.then_some(Interval { start, end })
    }

    /// How long the operation took, if the log shows its end.
    pub fn took(&self) -> Option<Millis> {
        match self.interval() {
            Some(Interval { start, end }) => Some(end - start),
            None if self.end.is_some() => self.printed_time,
            None => None,
        }
    }

    /// How long the operation is known to have run, even if the log does not show its end.
    pub fn took_at_least(&self) -> Millis {
        self.took().or(self.printed_time).unwrap_or(0)
    }

    pub fn has_succeeded(&self) -> bool {
        self.took().is_some() && !self.failed
    }
}

/// Every operation in a log, in the order of their first lines.
pub(crate) fn read(bytes: &[u8]) -> Vec<LoggedOperation> {
    let mut reader = LogReader::default();
    for (number, line) in text::clean(bytes).split(['\n', '\r']).enumerate() {
        reader.read_line(line, LineNumber(number));
    }

    for operation in &mut reader.operations {
        operation.throttled = operation.failed && reader.errors.was_throttled(&operation.address);
    }
    reader.operations.raw
}

index_vec::define_index_type! {
    /// An operation in [`LogReader::operations`].
    struct LoggedId = u32;
}

#[derive(Default)]
struct LogReader {
    operations: IndexVec<LoggedId, LoggedOperation>,
    /// The operations that have not ended, with the oldest first.
    running: FxHashMap<(Address, OperationKind), VecDeque<LoggedId>>,
    clock: Clock,
    errors: ErrorReader,
}

impl LogReader {
    fn read_line(&mut self, line: &str, number: LineNumber) {
        let json = JsonLine::find_in(line);
        match json.as_ref().and_then(JsonLine::diagnostic) {
            Some(diagnostic) => self.errors.read_diagnostic(diagnostic),
            None => self.errors.read_text(line),
        }

        if let Some(json) = &json
            && let Some(event) = json.event()
        {
            self.add_event(event, json.timestamp(), number);
        } else if !line.contains("\"@message\"")
            && let Some((event, prefix)) = text_line::read(line)
        {
            // A JSON line that was cut off is not read as text. Its message is still escaped, so
            // the address in it could be misread.
            self.add_event(event, prefix, number);
        }
    }

    /// `stamped_text` is the text that has the event's timestamp, if it has one.
    fn add_event(&mut self, event: Event, stamped_text: &str, line: LineNumber) {
        let timestamp = self.clock.read(stamped_text);
        match event {
            Event::Progress(progress) => self.add_progress(progress, Moment { line, timestamp }),
            Event::Error(address) => self.fail_running_operations(&address),
        }
    }

    fn add_progress(&mut self, progress: Progress, moment: Moment) {
        let key = (progress.address.clone(), progress.kind);
        let running = self.running.entry(key).or_default();
        let is_start = progress.phase == Phase::Started;
        let is_end = matches!(progress.phase, Phase::Completed | Phase::Failed);

        // Only destroys of one address can overlap. Any other earlier start belongs to an apply
        // that was interrupted.
        if is_start {
            let may_overlap = progress.kind == OperationKind::Delete;
            running.retain(|&id| may_overlap && self.operations[id].end.is_none());
        }

        // If the top of the log was cut off, an operation's first line may not be its start.
        if is_start || running.is_empty() {
            running.push_back(self.operations.push(LoggedOperation {
                address: progress.address,
                kind: progress.kind,
                deposed: progress.deposed,
                id: progress.id.filter(|_| is_start),
                start: is_start.then_some(moment),
                end: None,
                printed_time: None,
                failed: false,
                throttled: false,
            }));
        }

        // Terraform may print only one end for destroys that overlap. So an end applies to all of
        // them, until a later one gets an end of its own.
        let affected = if is_end { MAX_OVERLAPPING_DESTROYS } else { 1 };
        for &id in running.iter().take(affected) {
            let operation = &mut self.operations[id];
            operation.printed_time = progress.elapsed.or(operation.printed_time);
            operation.end = is_end.then_some(moment);
        }

        if is_end && let Some(oldest) = running.pop_front() {
            self.operations[oldest].failed = progress.phase == Phase::Failed;
        }
    }

    /// A text log has no line for the moment at which an operation fails. It only has an error at
    /// the very end, which names the instance.
    fn fail_running_operations(&mut self, address: &Address) {
        for kind in ALL_KINDS {
            let running = self.running.remove(&(address.clone(), kind));
            for id in running.unwrap_or_default() {
                self.operations[id].failed = true;
            }
        }
    }
}
