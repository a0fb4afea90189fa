//! Hides secrets in diagnostics, which quote source lines and sometimes repeat what is written
//! there.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use planground_lang::{Diagnostic, FileId, Sources, Span};
use rustc_hash::FxHashMap;

use crate::findings::Distinctive;
use crate::{Reason, Secrets, Spelling, VALUE_OF_FLAG};

/// Stands in place of a secret, whatever its length.
const HIDDEN: &str = "(hidden)";

const SHORTEST_UNQUOTED: usize = 5;

/// A span that covers more secrets than this is a whole collection, which no message repeats.
const MOST_POINTED_AT: usize = 100;

/// Searching more text than this would keep an error waiting for seconds, so no source line is
/// shown instead.
const MOST_SEARCHED_BYTES: usize = 8 << 20;

/// The secrets among the sources of some diagnostics. They are searched for only once a diagnostic
/// has a place.
pub struct Mask<'a> {
    sources: &'a Sources,
    found: OnceCell<Option<Found>>,
}

struct Found {
    /// For each file by name, what to hide, in order. A file that is absent cannot be shown at all.
    places: FxHashMap<Rc<str>, Vec<HiddenText>>,
    distinctive: Distinctive<()>,
}

struct HiddenText {
    range: Range<usize>,
    secret: Rc<str>,
}

/// A source line without its secrets.
pub struct MaskedLine {
    pub text: String,
    /// The bytes of that text which a span covers.
    pub marked: Range<usize>,
}

impl<'a> Mask<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Mask {
            sources,
            found: OnceCell::new(),
        }
    }

    pub fn sources(&self) -> &'a Sources {
        self.sources
    }

    /// The line on which a span starts. None if it cannot be shown safely.
    pub fn line(&self, span: Span) -> Option<MaskedLine> {
        let line = self.sources.line(span.file, self.sources.locate(span).line);
        let source = self.sources.text(span.file);
        let (start, end) = (
            span.start.min(line.end) as usize,
            span.end.min(line.end) as usize,
        );

        let (mut text, mut marked, mut at) = (String::new(), 0..0, line.start as usize);
        let line_end = line.end as usize..line.end as usize;
        for (hidden, is_secret) in self
            .within(line)?
            .map(|hidden| (hidden.range.clone(), true))
            .chain([(line_end, false)])
        {
            let shown = at..hidden.start.max(at);
            if start >= at {
                marked.start = text.len() + start.min(shown.end) - at;
            }
            if end >= at {
                marked.end = text.len() + end.min(shown.end) - at
                    + if end > shown.end { HIDDEN.len() } else { 0 };
            }
            text += &source[shown];
            text += if is_secret { HIDDEN } else { "" };
            at = hidden.end.min(line.end as usize);
        }
        Some(MaskedLine { text, marked })
    }

    /// The diagnostic, with the secrets that its messages repeat hidden.
    pub fn messages(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let mut masked = diagnostic.clone();
        // Only errors repeat values, so a run that has just warnings is spared the search.
        let span = diagnostic.span.filter(|_| diagnostic.is_error());
        let Some((span, found)) = span.and_then(|span| Some((span, self.found()?))) else {
            return masked;
        };

        let message = &mut *masked;
        for text in std::iter::once(&mut message.detail).chain(&mut message.hints) {
            for (range, ()) in found.distinctive.matches(text).into_iter().rev() {
                text.replace_range(range, HIDDEN);
            }
            // A shorter secret is hidden where the diagnostic points at it. The shortest need
            // quotes to be told apart.
            for HiddenText { secret, .. } in self
                .within(span)
                .into_iter()
                .flatten()
                .take(MOST_POINTED_AT)
            {
                let quote = if secret.len() < SHORTEST_UNQUOTED {
                    "\""
                } else {
                    ""
                };
                *text = text.replace(
                    &format!("{quote}{secret}{quote}"),
                    &format!("{quote}{HIDDEN}{quote}"),
                );
            }
        }
        masked
    }

    fn within(&self, span: Span) -> Option<impl Iterator<Item = &HiddenText>> {
        let places = self.found()?.places.get(&self.sources.name(span.file))?;
        let first = places.partition_point(|hidden| hidden.range.end <= span.start as usize);
        Some(
            places[first..]
                .iter()
                .take_while(move |hidden| hidden.range.start < span.end as usize),
        )
    }

    fn found(&self) -> Option<&Found> {
        self.found
            .get_or_init(|| Found::among(self.sources))
            .as_ref()
    }
}

impl Found {
    fn among(sources: &Sources) -> Option<Found> {
        let latest: FxHashMap<Rc<str>, FileId> = sources
            .file_ids()
            .map(|file| (sources.name(file), file))
            .collect();
        if latest
            .values()
            .map(|file| sources.text(*file).len())
            .sum::<usize>()
            > MOST_SEARCHED_BYTES
        {
            return None;
        }

        let secrets = Secrets::of_run(sources);
        let mut places: FxHashMap<_, Vec<_>> = latest
            .keys()
            .map(|name| (name.clone(), Vec::new()))
            .collect();
        let hidden = || {
            secrets
                .all
                .iter()
                .filter(|secret| secret.reason != Reason::RestOfState)
        };
        for secret in hidden() {
            for place in &secret.places {
                let is_quoted = matches!(place.spelling, Spelling::Hcl | Spelling::Json)
                    && secrets.texts[&place.file][place.range.clone()].starts_with('"');
                let range = place.range.start + usize::from(is_quoted)
                    ..place.range.end - usize::from(is_quoted);
                places
                    .entry(place.file.clone())
                    .or_default()
                    .push(HiddenText {
                        range,
                        secret: secret.text.clone(),
                    });
            }
        }
        places
            .values_mut()
            .for_each(|places| places.sort_by_key(|hidden| hidden.range.start));

        // Any value of a state may be a secret that nothing marks.
        for state in &secrets.states {
            places.remove(&state.path);
        }
        for name in &secrets.variables {
            places.remove(format!("{VALUE_OF_FLAG}{name}>").as_str());
        }

        let sure = hidden().filter(|secret| secret.reason.covers_copies());
        Some(Found {
            places,
            distinctive: Distinctive::new(sure.map(|secret| (secret.text.clone(), ()))),
        })
    }
}
