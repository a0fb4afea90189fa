//! Writes `web/engine/wire.ts`, and fails when the committed file is stale.

use std::fmt::Write;
use std::path::Path;

use ts_rs::{Config, TS};

use super::*;

const REGENERATE: &str = "UPDATE_WIRE=1 cargo test -p planground-playground typescript";

/// An enum of byte codes, as a constant object and a type of the same name.
pub(crate) fn codes(name: &str, doc: &str, variants: &[(&str, &str)]) -> String {
    let mut text = format!("/**{doc} */\nexport const {name} = {{\n");
    for (code, (variant, doc)) in variants.iter().enumerate() {
        if !doc.is_empty() {
            writeln!(text, "  /**{doc} */").unwrap();
        }
        writeln!(text, "  {variant}: {code},").unwrap();
    }
    format!("{text}}} as const;\nexport type {name} = (typeof {name})[keyof typeof {name}];\n")
}

/// A column reaches JavaScript as the typed array that `web/engine/columns.js` makes of it.
impl<T: Element> TS for Column<T> {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(_: &Config) -> String {
        let name = match T::ARRAY {
            "$u8" => "Uint8Array",
            "$u32" => "Uint32Array",
            "$f64" => "Float64Array",
            other => panic!("there is no typed array for {other}"),
        };
        name.to_owned()
    }

    fn inline(config: &Config) -> String {
        Self::name(config)
    }
}

fn declaration<T: TS>() -> String {
    let text = format!(
        "{}export {}",
        T::docs().unwrap_or_default(),
        T::decl(&Config::default().with_large_int("number"))
    );
    text.lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

fn typescript() -> String {
    macro_rules! declarations {
        ($($name:ident)*) => { [$(declaration::<$name>()),*] };
    }
    let types = declarations! {
        Update Phase Progress PhaseTiming RunUpdate Place Severity Diagnostic RelatedPlace
        Picture Frame ResourceBox Cells Edge EdgeKind BlockPlaces
        Lane Status Availability Verdict LaneSummary LaneService CycleStep
        Tracks LaneCells Operations Series SeriesKind TimeSpent TimeCause
        RootInputs Variable VariableValue ValueSource VariableFile MissingModule
        Controls VariantControls SettingsBlock Setting Prominence SettingKind Origin
        BlockName Edit VariableSide SettingValue Edited TextChange
        Completions Completion CompletionKind ReplacementMark
        Subject SubjectKind Explanation Section Topic Episode Sentence Part Link
        Doubt Fix
        Story VariantStory Chapter ChapterName PastEdit FileChanges
        FileDiff DiffLine DiffLineKind EditMark AftermathPart AftermathItem
        PlanText Log Report ExportFormat
        Lesson Stock Question LessonChange LessonDiff Markdown MarkdownTag
        GoalVerdict GoalCheck LessonReport Moment Caption
        Bundle BundledFile Secret Packed Treatment Focus ShareChoices
        DraftReview DraftSecret Certainty FolderReading ImportSelection ImportRequest ImportNote
        ChangeReviewRequest ChangeReview ChangeReviewSection ChangeReviewBlock StyledText
        Axis Addition Swept Advised PickDetails Scripted Timeline
    };
    let head = [
        format!("// Generated from crate/playground/src/wire by:\n// {REGENERATE}\n"),
        "import type { Advice, Script, SweepPoint } from \"./tuning-json.ts\";\n".to_owned(),
        format!(
            "/** Stands for \"no index\" in a column of indices. */\nexport const NONE = {NONE:#x};\n"
        ),
        State::declaration(),
        Action::declaration(),
        Health::declaration(),
    ];
    [head.join("\n"), types.join("\n")].join("\n")
}

#[test]
fn the_committed_types_are_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/engine/wire.ts");
    if std::env::var_os("UPDATE_WIRE").is_some() {
        std::fs::write(&path, typescript()).unwrap();
    }
    let committed = std::fs::read_to_string(&path)
        .unwrap()
        .replace("\r\n", "\n");
    assert!(
        committed == typescript(),
        "web/engine/wire.ts is stale. Run: {REGENERATE}"
    );
}
