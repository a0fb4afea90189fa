//! A plan as JSON, and as text in Terraform's colours.

use planground_lang::{Diagnostic, Sources, Span};
use planground_planner::{KnownSecrets, Plan};
use planground_secrets::Secrets;
use rustc_hash::FxHashMap;

use crate::{Styled, Tone};

/// Terraform's JSON plan. Its variables and its configuration hide all that a link would hide.
pub fn plan_json(plan: &Plan, sources: &Sources) -> Result<String, Diagnostic> {
    plan.check_json_size()?;

    let found = Secrets::of_run(sources);
    let files: FxHashMap<_, _> = sources
        .file_ids()
        .map(|file| (sources.name(file), file))
        .collect();
    let places = found.all.iter().flat_map(|secret| &secret.places);
    let spans =
        places.filter_map(|place| Some(Span::new(*files.get(&place.file)?, place.range.clone())));
    Ok(plan.to_json(&KnownSecrets::new(found.variables.clone(), spans)))
}

pub fn plan_text(plan: &Plan) -> Styled {
    let mut text = Styled::default();
    for line in plan.to_text().text.trim_end().lines() {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        let (tone, length) = match rest.split(' ').next().unwrap_or_default() {
            "#" | "Plan:" => (Tone::Strong, rest.len()),
            "+" => (Tone::Good, 1),
            "-" => (Tone::Bad, 1),
            "~" => (Tone::Caution, 1),
            "-/+" | "+/-" => (Tone::Bad, 3),
            _ => (Tone::Plain, 0),
        };
        text.plain(indent)
            .push(tone, &rest[..length])
            .plain(&rest[length..])
            .plain('\n');
    }
    text
}
