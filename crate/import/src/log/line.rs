//! What one line of a log says about an operation.

use std::rc::Rc;

use planground_lang::{Json, Sources, Span, json};
use planground_planner::OperationKind::{self, Create, Delete, Read, Update};
use planground_planner::{Address, Target};
use planground_scenario::parse_duration;
use planground_sim::{MAX_TIME, Millis};

use super::errors::{Errors, blamed_in};

/// How far into a line Terraform's own words may start. It bounds the search for them.
const LONGEST_HEAD: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Started,
    Running,
    Completed,
    Failed,
}

pub(super) struct Event {
    pub address: Address,
    /// `None` for an error, which names only the instance.
    pub kind: Option<OperationKind>,
    pub step: Step,
    pub deposed: Option<Rc<str>>,
    pub id: Option<Rc<str>>,
    pub elapsed: Option<Millis>,
}

const PHRASES: [(&str, OperationKind, Step); 14] = [
    ("Creating...", Create, Step::Started),
    ("Modifying...", Update, Step::Started),
    ("Destroying...", Delete, Step::Started),
    ("Reading...", Read, Step::Started),
    ("Still creating... [", Create, Step::Running),
    ("Still modifying... [", Update, Step::Running),
    ("Still destroying... [", Delete, Step::Running),
    ("Still reading... [", Read, Step::Running),
    ("Creation complete after ", Create, Step::Completed),
    ("Modifications complete after ", Update, Step::Completed),
    ("Destruction complete after ", Delete, Step::Completed),
    ("Read complete after ", Read, Step::Completed),
    // The messages in a JSON log, which some people print on their own.
    ("Refreshing...", Read, Step::Started),
    ("Refresh complete after ", Read, Step::Completed),
];

/// The event, and the text that holds its timestamp if it has one. `span` is the line's place in
/// `sources`.
pub(super) fn read(
    line: &str,
    sources: &Sources,
    span: Span,
    errors: &mut Errors,
) -> Option<(Event, Rc<str>)> {
    let object = line
        .find("{\"")
        .zip(line.rfind('}'))
        .filter(|(start, end)| start < end);
    let parse = |(start, end): (usize, usize)| {
        json::parse_span(
            sources,
            Span::new(
                span.file,
                span.range().start + start..span.range().start + end + 1,
            ),
        )
        .ok()
    };
    let object = object.and_then(parse);
    match object.as_ref().and_then(|object| object.get("diagnostic")) {
        Some(diagnostic) => errors.take_json(diagnostic),
        None => errors.take_text(line),
    }
    match object.and_then(|object| from_json(&object)) {
        Some(found) => Some(found),
        // The words in a JSON line that was cut off are still escaped, so its address could be
        // misread.
        None if line.contains("\"@message\"") => None,
        None => from_text(line).map(|(event, prefix)| (event, prefix.into())),
    }
}

fn from_json(object: &Json) -> Option<(Event, Rc<str>)> {
    let text = |names: &[&str]| names.iter().find_map(|name| object.get(name)?.as_str());
    let stamp = text(&["@timestamp", "time", "timestamp"]).unwrap_or_default();
    let Some(hook) = object.get("hook") else {
        // A log collector's wrapping around a line of text.
        let inner = super::text::without_escapes(text(&["log", "message", "msg"])?);
        return from_text(&inner).map(|(event, _)| (event, stamp.into()));
    };
    let step = match text(&["type"])? {
        "apply_start" => Step::Started,
        "apply_progress" => Step::Running,
        "apply_complete" => Step::Completed,
        "apply_errored" => Step::Failed,
        _ => return None,
    };
    let kind = match hook.get("action")?.as_str()? {
        "create" => Create,
        "update" => Update,
        "delete" => Delete,
        "read" => Read,
        _ => return None,
    };
    let elapsed = hook.get("elapsed_seconds").and_then(Json::as_f64);
    let event = Event {
        address: Target::parse(hook.get("resource")?.get("addr")?.as_str()?)
            .ok()?
            .instance()?,
        kind: Some(kind),
        step,
        deposed: None,
        id: hook.get("id_value").and_then(Json::as_str).map(Rc::from),
        elapsed: elapsed.map(|seconds| ((seconds * 1000.0) as Millis).min(MAX_TIME)),
    };
    Some((event, stamp.into()))
}

/// The event, and what comes before its address.
fn from_text(line: &str) -> Option<(Event, &str)> {
    let colons = line
        .match_indices(": ")
        .map(|(at, _)| at)
        .take_while(|at| *at < LONGEST_HEAD);
    let from_phrase = colons.filter_map(|at| {
        let (head, tail) = (&line[..at], &line[at + 2..]);
        let (phrase, kind, step) = PHRASES
            .iter()
            .find(|(phrase, ..)| tail.starts_with(phrase))?;
        let (head, deposed) = without_deposed(head);
        let (prefix, address) = address_ending(head)?;
        let rest = tail[phrase.len()..].trim();
        let elapsed = match step {
            Step::Running => rest
                .split_once(" elapsed]")
                .and_then(|(before, _)| before.rsplit(' ').next()),
            Step::Completed => rest.split(' ').next(),
            _ => None,
        };
        let elapsed = elapsed.and_then(|text| parse_duration(text).ok());
        let id = rest
            .strip_prefix("[id=")
            .and_then(|id| id.strip_suffix(']'))
            .map(Rc::from);
        // A provisioner may run another Terraform, and a line may be cut inside a key or its time.
        let is_sound = !prefix.contains("-exec): ")
            && !prefix.ends_with("[\"")
            && (*step != Step::Completed || elapsed.is_some());
        is_sound.then_some((
            Event {
                address,
                kind: Some(*kind),
                step: *step,
                deposed,
                id,
                elapsed,
            },
            prefix,
        ))
    });
    // A key may hold anything, so the longest address is the true one.
    from_phrase
        .min_by_key(|(_, prefix)| prefix.len())
        .or_else(|| {
            let address = blamed_in(line)?;
            Some((
                Event {
                    address,
                    kind: None,
                    step: Step::Failed,
                    deposed: None,
                    id: None,
                    elapsed: None,
                },
                "",
            ))
        })
}

/// Takes off ` (deposed object 1a2b3c4d)`, or the bare ` (1a2b3c4d)` of older releases.
fn without_deposed(head: &str) -> (&str, Option<Rc<str>>) {
    match head
        .strip_suffix(')')
        .and_then(|head| head.rsplit_once(" ("))
    {
        Some((head, note)) => (head, note.rsplit(' ').next().map(Rc::from)),
        None => (head, None),
    }
}

/// The longest address at the end of a text, after what comes before it.
fn address_ending(text: &str) -> Option<(&str, Address)> {
    let is_inside =
        |character: char| character.is_alphanumeric() || matches!(character, '_' | '-' | '.');
    let mut starts = text.char_indices().filter(|(at, character)| {
        (character.is_alphabetic() || *character == '_') && !text[..*at].ends_with(is_inside)
    });
    starts.find_map(|(at, _)| Some((&text[..at], Target::parse(&text[at..]).ok()?.instance()?)))
}
