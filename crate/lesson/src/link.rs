//! What the target of a link in a lesson means.

use planground_lang::Diagnostic;
use planground_planner::Target;

use crate::markdown::{Node, NodeKind};
use crate::measure::{Measure, Term, Unit, find_unquoted};
use crate::reading::Reading;

const POINTER_EXAMPLE: &str =
    "Write VARIANT/ADDRESS@TIME, such as today/acme_vm.web[0]@45s. Only the time is required.";

#[derive(Debug)]
pub enum Link<'a> {
    /// An `http` or `https` address.
    Web(&'a str),
    /// The name of a recorded test case that supports the statement.
    Case(&'a str),
    Figure(Figure),
    /// A moment of the run to show, together with the pointer as it is written.
    Show(Pointer, &'a str),
}

/// A link whose text states the value of a measure.
#[derive(Debug)]
pub struct Figure {
    /// Without a name, it is about the first variant.
    pub variant: Option<String>,
    pub measure: Measure,
}

/// A moment of the run, and what to look at then. It is written `VARIANT/APPLY:ADDRESS@TIME`.
#[derive(Debug)]
pub struct Pointer {
    pub variant: Option<String>,
    pub apply: Option<String>,
    pub address: Option<Target>,
    /// The time since the start of the apply.
    pub time: Term,
}

impl Link<'_> {
    /// The caller gives an error its span.
    pub fn parse(target: &str) -> Result<Link<'_>, Diagnostic> {
        let (scheme, rest) = target.split_once(':').unwrap_or_default();
        if let Some(figure) = target.strip_prefix('=') {
            return Figure::parse(figure).map(Link::Figure);
        }

        match &*scheme.to_ascii_lowercase() {
            "http" | "https" if rest.starts_with("//") => Ok(Link::Web(target)),
            "case" => Ok(Link::Case(rest)),
            "show" => Ok(Link::Show(Pointer::parse(rest)?, rest)),
            _ => Err(Diagnostic::warning(
                "This link is shown as plain text",
                "A lesson links only to complete https or http addresses, and into its own run.",
            )),
        }
    }
}

impl Figure {
    fn parse(text: &str) -> Result<Figure, Diagnostic> {
        let (variant, measure) = match split_unquoted(text, '/') {
            // `start/destroy` is one measure, and not the measure `destroy` of a variant.
            Some(("start" | "end", _)) if Measure::parse(text).is_ok() => (None, text),
            // A variant may have the name of a measure, so the second part decides.
            Some((variant, rest)) if Measure::is_named_by(rest) || !Measure::is_named_by(text) => {
                (Some(variant), rest)
            }
            _ => (None, text),
        };
        let measure = Measure::parse(measure)?;

        Ok(Figure {
            variant: variant.map(str::to_owned),
            measure,
        })
    }
}

impl Pointer {
    /// The caller gives an error its span.
    pub fn parse(text: &str) -> Result<Pointer, Diagnostic> {
        let invalid = |detail: String| Diagnostic::error("Invalid moment", detail);

        let (subject, time) = split_unquoted(text, '@')
            .ok_or_else(|| invalid("There is no @ with a time.".into()).hint(POINTER_EXAMPLE))?;

        // Every address has a dot, so a single word is a variant.
        let (variant, subject) = match split_unquoted(subject, '/') {
            Some(parts) => parts,
            None if subject.contains(['.', ':']) => ("", subject),
            None => (subject, ""),
        };
        let (apply, address) = split_unquoted(subject, ':').unwrap_or(("", subject));

        let time = match Term::parse(time.trim())? {
            Term::Measure(measure) if measure.unit() == Unit::Time => Term::Measure(measure),
            Term::Fixed(Reading::Time(time)) => Term::Fixed(Reading::Time(time)),
            Term::Fixed(Reading::Number(0.0)) => Term::Fixed(Reading::Time(0)),
            _ => {
                return Err(invalid(format!("\"{time}\" is not a time."))
                    .hint("Write a time such as 45s, or a measure such as end/create/acme_vm."));
            }
        };

        let given = |part: &str| Some(part.trim().to_owned()).filter(|it| !it.is_empty());
        let address = given(address).map(|address| Target::parse(&address));
        Ok(Pointer {
            variant: given(variant),
            apply: given(apply),
            address: (address.transpose()).map_err(|why| invalid(why).hint(POINTER_EXAMPLE))?,
            time,
        })
    }
}

fn split_unquoted(text: &str, separator: char) -> Option<(&str, &str)> {
    find_unquoted(text, &[separator]).map(|at| (&text[..at], &text[at + 1..]))
}

/// Every link among the nodes, at any depth, with its meaning or with what is wrong with it.
pub fn links_in(nodes: &[Node]) -> Vec<(&Node, Result<Link<'_>, Diagnostic>)> {
    let mut links = Vec::new();
    for node in nodes {
        if let NodeKind::Link { target } = &node.kind {
            links.push((node, Link::parse(target).map_err(|it| it.at(node.span))));
        }
        links.extend(links_in(&node.children));
    }
    links
}

/// Reports the wrong links among the nodes, and text that was meant as a link but is none.
pub(crate) fn check_links(nodes: &[Node], diagnostics: &mut Vec<Diagnostic>) {
    for node in nodes {
        match &node.kind {
            NodeKind::CodeBlock { .. } => continue,
            NodeKind::Link { target } => {
                diagnostics.extend(Link::parse(target).err().map(|it| it.at(node.span)));
            }
            NodeKind::Text(text) if text.contains("](=") || text.contains("](show:") => {
                let detail = "Markdown does not allow a space in the target of a link.";
                let error = Diagnostic::error("Broken link", detail)
                    .hint("Put the target in angle brackets, as in [4m](<=my variant/duration>).")
                    .hint("A condition belongs in a list under the heading \"## Goal\".");
                diagnostics.push(error.at(node.span));
            }
            _ => {}
        }
        check_links(&node.children, diagnostics);
    }
}
