//! A rough reading of HCL that is being typed. It never fails, which the parser does on nearly
//! every keystroke.

/// A block, complete or not.
#[derive(Debug, Default)]
pub struct SketchedBlock<'a> {
    pub kind: &'a str,
    /// As written, without quotes.
    pub labels: Vec<&'a str>,
    pub parent: Option<usize>,
    /// Each name, with the rest of its line after the `=`.
    pub attributes: Vec<(&'a str, &'a str)>,
}

/// What the end of a text is in the middle of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position<'a> {
    /// The first word of a line: the name of an attribute or a block.
    Name,
    /// A quoted label of a block of this kind. Its text starts at `from`.
    Label { kind: &'a str, from: usize },
    /// The value of this attribute. `is_key` if an object's key belongs here.
    Expression { attribute: &'a str, is_key: bool },
    /// Quoted text in the value of this attribute. It starts at `from`.
    Quoted { attribute: &'a str, from: usize },
    /// A comment, a heredoc's text, or a place where nothing fits.
    Elsewhere,
}

pub struct Sketch<'a> {
    /// The file itself comes first, with an empty kind.
    pub blocks: Vec<SketchedBlock<'a>>,
    /// The block that is open at the end of the text.
    pub open: usize,
    pub position: Position<'a>,
}

/// What is open within a value or a label.
#[derive(Clone, Copy)]
enum Nesting<'a> {
    Bracket,
    Brace { at_key: bool },
    Quote { from: usize },
    Heredoc { delimiter: &'a str },
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    at: usize,
    blocks: Vec<SketchedBlock<'a>>,
    open: usize,
    /// The words and labels that this line has started with.
    words: Vec<&'a str>,
    attribute: Option<&'a str>,
    nesting: Vec<Nesting<'a>>,
    ends_in_comment: bool,
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

impl<'a> Sketch<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut reader = Reader {
            text,
            blocks: vec![SketchedBlock::default()],
            ..Reader::default()
        };
        while let Some(character) = reader.rest().chars().next() {
            match reader.nesting.last() {
                Some(Nesting::Quote { .. } | Nesting::Heredoc { .. }) => reader.template(character),
                _ => reader.code(character),
            }
        }
        Self {
            position: reader.position(),
            blocks: reader.blocks,
            open: reader.open,
        }
    }

    /// The open blocks, outermost first.
    pub fn path(&self) -> Vec<&SketchedBlock<'a>> {
        let inner = std::iter::successors(Some(self.open), |index| self.blocks[*index].parent);
        let mut path: Vec<_> = inner.map(|index| &self.blocks[index]).collect();
        path.pop();
        path.reverse();
        path
    }

    pub fn top_level(&self) -> impl Iterator<Item = &SketchedBlock<'a>> {
        self.blocks.iter().filter(|block| block.parent == Some(0))
    }
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    fn position(&self) -> Position<'a> {
        match (
            self.nesting.last().copied(),
            self.attribute,
            &self.words[..],
        ) {
            _ if self.ends_in_comment => Position::Elsewhere,
            (Some(Nesting::Heredoc { .. }), ..) => Position::Elsewhere,
            (Some(Nesting::Quote { from }), Some(attribute), _) => {
                Position::Quoted { attribute, from }
            }
            (Some(Nesting::Quote { from }), None, [kind]) => Position::Label { kind, from },
            (open, Some(attribute), _) => Position::Expression {
                attribute,
                is_key: matches!(open, Some(Nesting::Brace { at_key: true })),
            },
            (None, None, []) => Position::Name,
            (None, None, [_]) if self.text.ends_with(is_word) => Position::Name,
            _ => Position::Elsewhere,
        }
    }

    fn template(&mut self, character: char) {
        let (rest, open) = (self.rest(), self.nesting[self.nesting.len() - 1]);
        if rest.starts_with("$${") || rest.starts_with("%%{") {
            self.at += 3;
            return;
        }
        if rest.starts_with("${") || rest.starts_with("%{") {
            self.nesting.push(Nesting::Bracket);
            self.at += 2;
            return;
        }
        self.at += character.len_utf8();
        match (open, character) {
            (Nesting::Quote { .. }, '\\') => {
                self.at += usize::from(self.rest().starts_with(['"', '\\']))
            }
            (Nesting::Quote { from }, '"') => {
                self.nesting.pop();
                if self.attribute.is_none() {
                    self.words.push(&self.text[from..self.at - 1]);
                }
            }
            (Nesting::Quote { .. }, '\n') => self.start_item(),
            (Nesting::Heredoc { delimiter }, '\n') if self.rest_of_line().trim() == delimiter => {
                self.at += self.rest_of_line().len();
                self.nesting.pop();
            }
            _ => {}
        }
    }

    fn code(&mut self, character: char) {
        let rest = self.rest();
        if character == '#' || rest.starts_with("//") {
            self.at += self.rest_of_line().len();
            self.ends_in_comment = self.at == self.text.len();
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let end = comment.find("*/");
            self.at += end.map_or(rest.len(), |end| end + "/**/".len());
            self.ends_in_comment = end.is_none();
        } else if rest.starts_with("<<") {
            let line = self.rest_of_line();
            self.at += line.len();
            self.nesting.push(Nesting::Heredoc {
                delimiter: line.trim_start_matches(['<', '-']).trim(),
            });
        } else if is_word(character) {
            let word = rest.split(|next| !is_word(next)).next().unwrap_or(rest);
            self.at += word.len();
            if self.attribute.is_none() {
                self.words.push(word);
            }
        } else {
            self.at += character.len_utf8();
            self.punctuation(character);
        }
    }

    fn punctuation(&mut self, character: char) {
        let next_block = character == '\n' && starts_top_level_block(self.rest_of_line());
        match (character, self.nesting.last_mut()) {
            // An unclosed bracket or block ends where the next block plainly starts.
            ('\n', _) if next_block => {
                self.start_item();
                self.open = 0;
            }
            ('"', _) => self.nesting.push(Nesting::Quote { from: self.at }),
            ('\n', None) => self.start_item(),
            ('\n' | ',', Some(Nesting::Brace { at_key })) => *at_key = true,
            ('=' | ':', Some(Nesting::Brace { at_key })) => *at_key = false,
            ('=', None) if self.attribute.is_none() => {
                let (name, value) = (
                    self.words.first().copied().unwrap_or_default(),
                    self.rest_of_line().trim(),
                );
                self.blocks[self.open].attributes.push((name, value));
                self.attribute = Some(name);
            }
            ('{', None) if self.attribute.is_none() => {
                let mut words = self.words.drain(..);
                let (kind, labels) = (words.next().unwrap_or_default(), words.collect());
                self.blocks.push(SketchedBlock {
                    kind,
                    labels,
                    parent: Some(self.open),
                    attributes: Vec::new(),
                });
                self.open = self.blocks.len() - 1;
            }
            ('{', _) => self.nesting.push(Nesting::Brace { at_key: true }),
            ('(' | '[', _) => self.nesting.push(Nesting::Bracket),
            ('}', None) => {
                self.start_item();
                self.open = self.blocks[self.open].parent.unwrap_or_default();
            }
            (')' | ']' | '}', Some(_)) => drop(self.nesting.pop()),
            _ => {}
        }
    }

    fn start_item(&mut self) {
        self.words.clear();
        self.nesting.clear();
        self.attribute = None;
    }
}

fn starts_top_level_block(line: &str) -> bool {
    let (word, rest) = line.split_once(' ').unwrap_or_default();
    matches!(
        word,
        "resource" | "data" | "variable" | "output" | "module" | "locals" | "variant" | "service"
    ) && rest.starts_with(['"', '{'])
}
