//! The planner's text, in Terraform's colours.

use planground_planner::Plan;

use super::{Styled, Tone};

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
        text.plain(indent).push(tone, &rest[..length]).plain(&rest[length..]).plain('\n');
    }
    text
}
