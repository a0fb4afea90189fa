//! A scenario's lesson, the verdict on its goal, and its captions.

wire! { Serialize:
    /// What a `lesson.md` says. A section that is not written is empty.
    pub struct Lesson {
        /// The same for the same exercise, wherever it is opened.
        pub id: String,
        pub title: Option<String>,
        /// Whether today's Terraform can do what the lesson teaches.
        pub stock: Option<Stock>,
        /// The variant that has to meet the goal. Without one, any variant may.
        pub variant: Option<String>,
        pub view: Option<String>,
        pub introduction: Vec<Markdown>,
        pub predict: Vec<Markdown>,
        pub question: Option<Question>,
        pub explain: Vec<Markdown>,
        pub experiments: Vec<LessonChange>,
        pub terraform: Vec<Markdown>,
        pub goal: Vec<Markdown>,
        /// What the learner reads of each condition.
        pub conditions: Vec<String>,
        pub hint: Vec<Markdown>,
        pub solution: Option<LessonChange>,
        /// Each caption, as a link to its moment.
        pub captions: Vec<Markdown>,
    }

    #[derive(Copy, Eq)]
    pub enum Stock {
        Yes,
        Partly,
        No,
    }

    pub struct Question {
        pub text: Vec<Markdown>,
        pub choices: Vec<Vec<Markdown>>,
        /// The index of the right choice.
        pub answer: u32,
    }

    /// An experiment or the solution.
    pub struct LessonChange {
        pub title: String,
        pub text: Vec<Markdown>,
        pub diffs: Vec<LessonDiff>,
        /// The path and the new text of each file that it changes. Absent if a diff does not fit.
        pub written: Option<Vec<(String, String)>>,
    }

    pub struct LessonDiff {
        pub file: String,
        /// Each line starts with a space, a plus or a minus.
        pub lines: Vec<String>,
    }

    /// A piece of a lesson's text. It has no way to hold HTML, an image or an attribute.
    #[serde(tag = "kind")]
    pub enum Markdown {
        Text { text: String },
        Element { tag: MarkdownTag, children: Vec<Markdown> },
        Numbered { start: u32, children: Vec<Markdown> },
        /// The address starts with `http://` or `https://`, but may be malformed.
        Web { address: String, children: Vec<Markdown> },
        /// A statement that cites a recorded test case.
        Case { name: String, children: Vec<Markdown> },
        /// A link to a moment of the run, which `Session.locate` finds.
        Show { pointer: String, children: Vec<Markdown> },
    }

    #[derive(Copy, Eq)]
    pub enum MarkdownTag {
        P,
        H4,
        Em,
        Strong,
        Code,
        Pre,
        Blockquote,
        Ul,
        Li,
        Table,
        Tr,
        Th,
        Td,
        Br,
        Hr,
    }

    /// How close a run is to a lesson's goal.
    pub struct GoalVerdict {
        /// The variant that comes closest. Absent if the one that the lesson names is gone.
        pub variant: Option<String>,
        pub checks: Vec<GoalCheck>,
        pub met: bool,
    }

    pub struct GoalCheck {
        pub text: String,
        pub met: bool,
        /// The figure that the run has instead, if the condition asks for a fixed one.
        pub actual: Option<String>,
        /// What has been changed that must not be, with one phrase for each setting.
        pub changes: Vec<String>,
    }

    /// What a check of a lesson against its own files found.
    pub struct LessonReport {
        /// One sentence for each thing that holds.
        pub confirmed: Vec<String>,
        pub diagnostics: Vec<super::Diagnostic>,
    }

    /// A moment of one apply, and what to look at then.
    pub struct Moment {
        pub variant: String,
        pub apply: Option<String>,
        /// The address of a module, a resource or an instance.
        pub address: Option<String>,
        /// The time since the start of the apply.
        pub at_ms: f64,
    }

    /// A sentence that is pinned to a moment of the apply on screen.
    pub struct Caption {
        pub text: String,
        pub at_ms: f64,
        /// Absent if it is about all the variants.
        pub variant: Option<String>,
        /// The address of a module, a resource or an instance.
        pub address: Option<String>,
    }
}

impl GoalCheck {
    /// Its text, followed by what the run has instead.
    pub fn describe(&self) -> String {
        let actual = self.actual.iter().map(|actual| format!("now {actual}"));
        let remarks: Vec<String> = actual.chain(self.changes.iter().cloned()).collect();
        match remarks[..] {
            [] => self.text.clone(),
            _ => format!("{} ({})", self.text, remarks.join("; ")),
        }
    }
}
