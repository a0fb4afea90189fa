//! Reads the `name: value` lines between two `---` lines at the top of a lesson.

use planground_lang::{Diagnostic, FileId, Span, nearest};

const FIELDS: [&str; 5] = ["title", "variant", "view", "terraform", "order"];
const VIEWS: [&str; 3] = ["resources", "operations", "table"];
const STOCKS: [(&str, Stock); 3] = [
    ("yes", Stock::Yes),
    ("partly", Stock::Partly),
    ("no", Stock::No),
];

#[derive(Debug, Default)]
pub struct FrontMatter {
    pub title: Option<String>,
    /// The variant that has to meet the goal, and where it is named. Without one, any variant may.
    pub variant: Option<(String, Span)>,
    /// The view of the lanes in which the lesson opens.
    pub view: Option<String>,
    pub stock: Option<Stock>,
}

/// Whether today's Terraform can do what the lesson teaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stock {
    Yes,
    /// It can, with a workaround.
    Partly,
    No,
}

/// Gives the front matter, and the offset at which the Markdown after it starts.
pub fn read(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> (FrontMatter, usize) {
    let mut offset = 0;
    let mut lines = text.split_inclusive('\n').map(|line| {
        let start = offset;
        offset += line.len();
        (line.trim_end(), start..offset)
    });

    let mut front_matter = FrontMatter::default();
    if lines.next().is_none_or(|(line, _)| line != "---") {
        return (front_matter, 0);
    }

    let mut mistakes = Vec::new();
    for (line, range) in lines {
        if line == "---" {
            diagnostics.extend(mistakes);
            return (front_matter, range.end);
        }
        let span = Span::new(file, range.start..range.start + line.len());
        if let Some((name, value)) = line.split_once(':') {
            let value = value.trim().trim_matches(['"', '\'']);
            let mistake = front_matter.set(name.trim_end(), value, span).err();
            mistakes.extend(mistake.map(|mistake| mistake.at(span)));
        }
    }

    let detail = "The --- on the first line starts the front matter, but nothing ends it.";
    let error = Diagnostic::error("Unclosed front matter", detail)
        .hint("Add a line with --- after its last field.");
    diagnostics.push(error.at(Span::new(file, 0..3)));
    (FrontMatter::default(), 0)
}

impl FrontMatter {
    fn set(&mut self, name: &str, value: &str, span: Span) -> Result<(), Diagnostic> {
        let invalid = |choices: &[&str]| {
            let detail = format!("The field {name} takes one of {}.", choices.join(", "));
            Diagnostic::error("Invalid front matter", detail)
        };

        match name {
            "title" => self.title = Some(value.to_owned()),
            "variant" => self.variant = Some((value.to_owned(), span)),
            "view" if VIEWS.contains(&value) => self.view = Some(value.to_owned()),
            "view" => return Err(invalid(&VIEWS)),
            "terraform" => {
                let found = STOCKS.iter().find(|(word, _)| *word == value);
                let (_, stock) = found.ok_or_else(|| invalid(&STOCKS.map(|(word, _)| word)))?;
                self.stock = Some(*stock);
            }
            // Documentation tools have fields of their own, so only a likely slip is reported.
            _ if !FIELDS.contains(&name) && nearest(name, FIELDS).is_some() => {
                let detail = format!("A lesson has no field {name}, so this line is ignored.");
                return Err(Diagnostic::warning("Unknown field", detail).suggest(name, FIELDS));
            }
            _ => {}
        }
        Ok(())
    }
}
