//! Reads an imported plan, which people may have edited.

use std::rc::Rc;

use planground_lang::{Diagnostic, Json, Member, Sources, json};
use planground_planner::{Action, ActionReason, Address, Mode, Target, limits::MAX_INSTANCES};
use planground_sim::{MAX_TIME, Millis};
use rustc_hash::FxHashMap;

use super::{ACTIONS, FORMAT, Header, Instance, Time, Use, Values, field_of};

type Read<T> = Result<T, Diagnostic>;

const FIELDS: &str = "address deposed action create update read destroy reason forced_by moved_from importing tainted \
                      create_before_destroy provider stored_dependencies uses guessed_uses before after unknown";

/// The instances come sorted.
pub fn read(sources: &Sources, path: &str) -> Read<(Header, Vec<Instance>)> {
    let document = json::parse(sources, sources.load(path)?)?;
    check_format(&document, path)?;
    let (mut entries, mut by_block) = (&[][..], FxHashMap::default());
    let mut header = Header::default();
    for member in object(&document)? {
        match &*member.key {
            "format" => {}
            "partial" => header.partial = flag(&member.value)?,
            "anonymized" => header.anonymized = flag(&member.value)?,
            "instances" => entries = array(&member.value)?,
            "stored_dependencies" => {
                for block in object(&member.value)? {
                    let address =
                        parse_address(&block.key).map_err(|error| error.at(block.key_span))?;
                    by_block.insert(
                        address,
                        Rc::<[Address]>::from(each(&block.value, address_in)?),
                    );
                }
            }
            _ => {
                return Err(unknown_field(
                    member,
                    "format partial anonymized instances stored_dependencies",
                ));
            }
        }
    }
    if entries.len() > MAX_INSTANCES {
        return Err(Diagnostic::exhaustion(
            "Too many instances",
            format!("{path} has more than {MAX_INSTANCES}."),
        ));
    }
    let mut instances = entries
        .iter()
        .map(|entry| Ok((instance(entry, &by_block)?, entry)))
        .collect::<Read<Vec<_>>>()?;
    instances.sort_by(|(a, _), (b, _)| a.place().cmp(&b.place()));
    match instances
        .windows(2)
        .find(|pair| pair[0].0.place() == pair[1].0.place())
    {
        Some([_, (twin, entry)]) => Err(invalid(
            entry,
            &format!("{} is listed twice.", twin.address),
        )),
        _ => Ok((
            header,
            instances
                .into_iter()
                .map(|(instance, _)| instance)
                .collect(),
        )),
    }
}

fn check_format(document: &Json, path: &str) -> Read<()> {
    match document.get("format").and_then(Json::as_i64) {
        Some(1..=FORMAT) => Ok(()),
        Some(later @ 1..) => {
            let detail =
                format!("{path} is in format {later}, and this release knows up to {FORMAT}.");
            Err(
                Diagnostic::error("Scenario needs a newer planground", detail)
                    .hint("Open it with a newer version."),
            )
        }
        _ => Err(Diagnostic::error(
            "Not an imported plan",
            format!("{path} was not written by an import."),
        )
        .hint(
            "Terraform's own JSON holds secrets, so import it first: drop it on the page, or run \
             planground import plan.json --out DIR",
        )),
    }
}

fn instance(entry: &Json, by_block: &FxHashMap<Address, Rc<[Address]>>) -> Read<Instance> {
    let members = object(entry)?;
    let mut found = Instance::new(address_in(
        entry
            .get("address")
            .ok_or_else(|| invalid(entry, "It has no address."))?,
    )?);
    found.dependencies = by_block
        .get(&found.address.without_keys())
        .cloned()
        .unwrap_or_default();
    if let Some(written) = entry.get("action") {
        let name = string(written)?;
        let expected = || {
            invalid(
                written,
                &format!(
                    "An action is one of \"{}\".",
                    ACTIONS.map(|it| it.0).join("\", \"")
                ),
            )
        };
        found.action = ACTIONS
            .iter()
            .find(|(known, _)| **known == *name)
            .ok_or_else(expected)?
            .1;
    }
    for member in members {
        let value = &member.value;
        match &*member.key {
            "address" | "action" => {}
            "deposed" => found.deposed = Some(string(value)?),
            "reason" => {
                found.reason = Some(
                    ActionReason::named(&string(value)?)
                        .ok_or_else(|| invalid(value, "There is no such reason."))?,
                )
            }
            "forced_by" => found.forced_by = each(value, string)?,
            "moved_from" => found.moved_from = Some(address_in(value)?),
            "importing" => found.importing = flag(value)?,
            "tainted" => found.tainted = flag(value)?,
            "create_before_destroy" => found.create_before_destroy = flag(value)?,
            "provider" => found.provider = Some(string(value)?),
            "stored_dependencies" => found.dependencies = each(value, address_in)?.into(),
            "uses" => found.uses.extend(uses(value, false)?),
            "guessed_uses" => found.uses.extend(uses(value, true)?),
            "before" => found.before = values(value)?,
            "after" => found.after = values(value)?,
            "unknown" => found.unknown = each(value, string)?,
            name @ ("create" | "update" | "read" | "destroy") => {
                let kind = found
                    .operations()
                    .iter()
                    .find(|kind| field_of(**kind) == name);
                *found.time_mut(
                    *kind.ok_or_else(|| invalid(value, &format!("Its action has no {name}.")))?,
                ) = time(value)?;
            }
            _ => return Err(unknown_field(member, FIELDS)),
        }
    }
    match (found.address.resource.mode, found.action, &found.deposed) {
        (Mode::Data, Action::NoOp | Action::Read, None) => Ok(found),
        (Mode::Managed, Action::NoOp | Action::Delete | Action::Forget, _) => Ok(found),
        (Mode::Managed, action, None) if action != Action::Read => Ok(found),
        _ => Err(invalid(
            entry,
            "A data source can only be read, and a deposed object only destroyed or forgotten.",
        )),
    }
}

fn uses(json: &Json, guessed: bool) -> Read<Vec<Use>> {
    let mut all = Vec::new();
    for Member { key, value, .. } in object(json)? {
        all.extend(each(value, address_in)?.into_iter().map(|address| Use {
            argument: key.clone(),
            address,
            guessed,
        }));
    }
    Ok(all)
}

fn values(json: &Json) -> Read<Values> {
    let strings = |json: &Json| {
        if json.as_array().is_some() {
            each(json, string)
        } else {
            Ok(vec![string(json)?])
        }
    };
    object(json)?
        .iter()
        .map(|member| Ok((member.key.clone(), strings(&member.value)?)))
        .collect()
}

fn time(json: &Json) -> Read<Time> {
    let mut time = Time::default();
    for member in object(json)? {
        let milliseconds = || {
            let number = member
                .value
                .as_i64()
                .and_then(|number| Millis::try_from(number).ok());
            let expected = || {
                invalid(
                    &member.value,
                    "Expected whole milliseconds, from zero to ten years.",
                )
            };
            number
                .filter(|number| *number <= MAX_TIME)
                .map(Some)
                .ok_or_else(expected)
        };
        match &*member.key {
            "start_ms" => time.start = milliseconds()?,
            "took_ms" => time.took = milliseconds()?,
            "assumed_ms" => time.assumed = milliseconds()?,
            "failed" => time.failed = flag(&member.value)?,
            _ => return Err(unknown_field(member, "start_ms took_ms assumed_ms failed")),
        }
    }
    Ok(time)
}

const INVALID: &str = "Invalid imported plan";

fn invalid(json: &Json, detail: &str) -> Diagnostic {
    Diagnostic::error(INVALID, detail).at(json.span)
}

fn unknown_field(member: &Member, known: &str) -> Diagnostic {
    Diagnostic::error(
        INVALID,
        format!("There is no field \"{}\" here.", member.key),
    )
    .at(member.key_span)
    .suggest(&member.key, known.split(' '))
}

fn parse_address(text: &str) -> Read<Address> {
    let target = Target::parse(text).map_err(|why| Diagnostic::error(INVALID, why))?;
    target
        .instance()
        .ok_or_else(|| Diagnostic::error(INVALID, format!("{target} is a module, not a resource.")))
}

fn address_in(json: &Json) -> Read<Address> {
    parse_address(&string(json)?).map_err(|error| error.at(json.span))
}

fn string(json: &Json) -> Read<Rc<str>> {
    json.as_str()
        .map(Rc::from)
        .ok_or_else(|| invalid(json, "Expected a string."))
}

fn flag(json: &Json) -> Read<bool> {
    json.as_bool()
        .ok_or_else(|| invalid(json, "Expected true or false."))
}

fn array(json: &Json) -> Read<&[Json]> {
    json.as_array()
        .ok_or_else(|| invalid(json, "Expected a list."))
}

fn object(json: &Json) -> Read<&[Member]> {
    json.as_object()
        .ok_or_else(|| invalid(json, "Expected an object."))
}

fn each<T>(json: &Json, read: fn(&Json) -> Read<T>) -> Read<Vec<T>> {
    array(json)?.iter().map(read).collect()
}
