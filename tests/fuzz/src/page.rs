//! Makes every kind of request that the page makes for a scenario.

use planground_lang::MemoryFiles;
use planground_playground::review::review;
use planground_playground::wire::{
    Edit, ExportFormat, Focus, SettingValue, ShareChoices, Subject, SubjectKind,
};
use planground_playground::{Playground, lesson, sharing};

/// The Why? panel is asked about this many subjects of each kind, which is enough for the small
/// plans that a fuzzer makes.
const SUBJECTS: u32 = 6;

pub fn ask_everything(files: &MemoryFiles) {
    let mut page = Playground::default();
    let all = files
        .iter()
        .map(|(name, bytes)| (name.to_owned(), bytes.to_vec()))
        .collect();
    let update = page.update(all, &[], &mut |_, _| {});

    // The editor completes text, and the controls edit `scenario.hcl`.
    for (name, bytes) in files.iter() {
        let Ok(text) = str::from_utf8(bytes) else {
            continue;
        };
        page.complete(name, text, text.len() as u32 / 2);
        if name == "scenario.hcl" {
            let seed = Edit::Set {
                path: Vec::new(),
                name: "seed".into(),
                value: SettingValue::Number(2.0),
            };
            page.edit(
                text,
                &[
                    seed,
                    Edit::AddVariant {
                        name: "added".into(),
                        copy: None,
                    },
                ],
            )
            .ok();
        }
    }

    // The page searches for secrets before it saves a draft or makes a link.
    review(files.clone(), &[]);
    let choices = ShareChoices {
        include_all: false,
        included: vec![],
        left_out: vec![],
        allow_different_run: true,
    };
    sharing::pack_used(files.clone(), Focus::default(), choices).ok();

    // A lesson is shown, checked for its author, and judged.
    lesson::describe(files.clone());
    lesson::check_for_page(files.clone());
    page.judge(files.clone()).ok();

    // Each lane has its panels and its exports.
    let Some(run) = update.run else { return };
    for (lane, shown) in (0..).zip(&run.lanes) {
        page.plan_text(lane).ok();
        page.log(lane).ok();
        for format in [
            ExportFormat::Dot,
            ExportFormat::Mermaid,
            ExportFormat::Markdown,
        ] {
            page.export_text(format, lane, "").ok();
        }

        use SubjectKind::*;
        for kind in [Lane, Frame, Box, Cell, Edge, Operation, OperationEdge] {
            for index in 0..if kind == Lane { 1 } else { SUBJECTS } {
                let moment = shown.end_ms as u64 * u64::from(index + 1) / u64::from(SUBJECTS);
                page.explain(lane, Subject { kind, index }, moment).ok();
            }
        }
    }
}
