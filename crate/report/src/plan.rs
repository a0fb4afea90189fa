//! Writes a plan. The planner has Terraform's two formats, and this adds what it cannot know: which
//! values are secrets, and which lines a terminal colours.

use planground_lang::{Diagnostic, Sources, Span};
use planground_planner::{KnownSecrets, Plan};
use planground_secrets::Secrets;
use rustc_hash::FxHashMap;

use crate::{Styled, Tone};

/// The plan as `terraform show -json` prints it, except that the variables and the configuration
/// hide the secrets that a link would hide.
pub fn plan_json(plan: &Plan, sources: &Sources) -> Result<String, Diagnostic> {
    plan.check_json_size()?;

    let found = Secrets::of_run(sources);
    let files: FxHashMap<_, _> = sources
        .file_ids()
        .map(|file| (sources.name(file), file))
        .collect();
    let occurrences = found.all.iter().flat_map(|secret| &secret.occurrences);
    let spans = occurrences.filter_map(|occurrence| {
        let file = *files.get(&occurrence.file)?;
        Some(Span::new(file, occurrence.range.clone()))
    });
    Ok(plan.to_json(&KnownSecrets::new(found.variables.clone(), spans)))
}

/// The plan as `terraform plan` prints it, with Terraform's colours.
pub fn plan_text(plan: &Plan) -> Styled {
    let mut text = Styled::default();
    for line in plan.to_text().text.trim_end().lines() {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        // A heading is coloured as a whole, but of a change only the sign is.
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
