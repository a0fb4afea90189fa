//! Reads parsed HCL into checked blocks.

use std::rc::Rc;

use planground_lang::{
    self as lang, Attribute, Body, Diagnostic, Evaluator, Expression, Sources, Span,
};
use rustc_hash::FxHashMap;

use super::convert::convert;
use super::{Block, Formula, Given, Origin, Setting};
use crate::Selector;
use crate::file::{BlockSpec, Kind, Label, ROOT, SIMULATE, SettingSpec, VARIANT};

/// Reads one file, and gathers all that is wrong with it.
pub(crate) struct Reader {
    evaluator: Evaluator,
    pub diagnostics: Vec<Diagnostic>,
}

impl Reader {
    pub fn new(sources: &Rc<Sources>) -> Reader {
        Reader {
            evaluator: Evaluator::new(sources.clone(), lang::Settings::default()),
            diagnostics: Vec::new(),
        }
    }

    pub fn file(&mut self, file: lang::FileId, origin: Origin) -> Block {
        let (body, problems) = lang::parse_file(self.evaluator.sources(), file);
        let mut root = Block::new(&ROOT, origin);
        // Whatever else looks wrong in a later format may be right there, so its number is the only
        // error.
        if let Some(format) = body.attribute("format") {
            self.attribute(&mut root, format);
        }
        if self.diagnostics.is_empty() {
            self.diagnostics = problems;
        }
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            self.body(&mut root, &body);
        }
        root
    }

    fn body(&mut self, block: &mut Block, body: &Body) {
        for attribute in &body.attributes {
            self.attribute(block, attribute);
        }
        let mut seen = FxHashMap::default();
        for written in &body.blocks {
            match self.block(block, written) {
                Ok(inner) => {
                    let may_repeat = inner.spec.repeats
                        && (inner.spec.label == Label::None || inner.spec.name == "simulate");
                    let label = inner
                        .selector
                        .as_ref()
                        .map_or(inner.label.to_string(), Selector::to_string);
                    match seen.insert((inner.spec.name, label), written.header) {
                        Some(first) if !may_repeat => {
                            self.diagnostics
                                .push(duplicate(&inner, written.header, first))
                        }
                        _ => block.blocks.push(Rc::new(inner)),
                    }
                }
                Err(error) => self.diagnostics.push(error.or_at(written.header)),
            }
        }
        if block.spec.name == "simulate" {
            self.mark_assumed(block);
        }
    }

    fn block(&mut self, parent: &Block, written: &lang::Block) -> Result<Block, Diagnostic> {
        let spec = parent
            .spec
            .block(&written.kind)
            .ok_or_else(|| unknown_name(parent.spec, &written.kind, "block"))?;
        let mut block = Block::new(
            spec,
            if spec.name == VARIANT.name {
                Origin::Variant
            } else {
                parent.origin
            },
        );
        block.header = place(written.header, block.origin);
        match (spec.label, &written.labels[..]) {
            (Label::None, []) => {}
            (Label::Name, [label]) if !label.text.trim().is_empty() => {
                block.label = label.text.clone()
            }
            (Label::Selector, [label]) => {
                let invalid = |detail| Diagnostic::error("Invalid selector", detail).at(label.span);
                block.selector = Some(Selector::parse(&label.text).map_err(invalid)?);
                block.label = label.text.clone();
            }
            _ => return Err(wrong_labels(spec)),
        }
        let errors = self.diagnostics.len();
        self.body(&mut block, &written.body);
        if self.diagnostics.len() == errors {
            block.check_together()?;
        }
        Ok(block)
    }

    fn attribute(&mut self, block: &mut Block, attribute: &Attribute) {
        let (origin, may_turn_off) = (block.origin, block.spec.name == SIMULATE.name);
        let is_null = attribute
            .value
            .as_literal()
            .is_some_and(lang::Value::is_null);
        let span = attribute.value.span();
        let Some(spec) = block.spec.setting(&attribute.name) else {
            match block.spec.block(&attribute.name) {
                Some(spec) if is_null && may_turn_off => {
                    let header = place(attribute.span, origin);
                    block.blocks.push(Rc::new(Block {
                        off: true,
                        header,
                        ..Block::new(spec, origin)
                    }));
                }
                _ => self.diagnostics.push(
                    unknown_name(block.spec, &attribute.name, "setting").at(attribute.name_span),
                ),
            }
            return;
        };
        let value = match (is_null, may_turn_off) {
            (true, true) => Ok(Given::Off),
            (true, false) => return,
            (false, _) => self.value(spec, &attribute.value),
        };
        match value {
            Ok(value) => block.put(Setting {
                spec,
                value,
                span: place(span, origin),
                origin,
                assumed: false,
            }),
            Err(error) => self.diagnostics.push(error.or_at(span)),
        }
    }

    fn value(&self, spec: &SettingSpec, expression: &Expression) -> Result<Given, Diagnostic> {
        let sources = self.evaluator.sources();
        let takes_formula = matches!(spec.kind, Kind::Arguments | Kind::Values);
        let is_allowed = |root: &str| takes_formula && matches!(root, "self" | "provider");
        if let Some(reference) = expression
            .references()
            .iter()
            .find(|reference| !is_allowed(&reference.root))
        {
            let detail = match takes_formula {
                true => "This setting can refer only to self and provider.",
                false => "A scenario's settings cannot refer to variables or resources.",
            };
            let hint = format!(
                "If this is a name, put it in quotes: {}",
                lang::quote(&sources.snippet(reference.span))
            );
            return Err(Diagnostic::error("Reference not allowed", detail)
                .at(reference.span)
                .hint(hint));
        }
        if !expression.references().is_empty() {
            return Ok(Given::Formula(Formula {
                expression: expression.clone(),
                sources: sources.clone(),
            }));
        }
        let mut given = convert(spec, &self.evaluator.constant(expression)?)?;
        if let Given::Variables(variables) = &mut given {
            let written = expression.as_object().unwrap_or_default();
            let spans: FxHashMap<_, _> = written
                .iter()
                .map(|(key, value)| (key.as_string(), value.span()))
                .collect();
            for (name, _, span) in variables {
                *span = Some(
                    spans
                        .get(&Some(&**name))
                        .copied()
                        .unwrap_or(expression.span()),
                );
            }
        }
        Ok(given)
    }

    fn mark_assumed(&mut self, block: &mut Block) {
        let Some(Setting {
            value: Given::Names(names),
            span,
            ..
        }) = block.get("assumed").cloned()
        else {
            return;
        };
        for name in names {
            if block.spec.setting(&name).is_none() && block.spec.block(&name).is_none() {
                self.diagnostics
                    .push(unknown_name(block.spec, &name, "setting").at(span));
            }
            let nested = block
                .blocks
                .iter_mut()
                .filter(|inner| inner.spec.name == &*name);
            let own = block
                .settings
                .iter_mut()
                .filter(|setting| setting.spec.name == &*name);
            for setting in own.chain(nested.flat_map(|inner| &mut Rc::make_mut(inner).settings)) {
                setting.assumed = true;
            }
        }
    }
}

impl Block {
    /// Checks what no setting shows alone. An error has no span, unless one setting is to blame.
    pub(crate) fn check_together(&self) -> Result<(), Diagnostic> {
        let has = |name| self.get(name).is_some();
        if let Some(missing) = self
            .spec
            .settings
            .iter()
            .find(|spec| spec.required && !has(spec.name))
        {
            return Err(missing_setting(self.spec, missing.name));
        }
        let exclusive = |a: &str, b: &str| match (self.get(a), self.get(b)) {
            (Some(_), Some(second)) => {
                let detail = format!("A {} block takes {a} or {b}, but not both.", self.spec.name);
                Err(Diagnostic::error("Conflicting settings", detail)
                    .hint("Remove one.")
                    .at(second.span))
            }
            _ => Ok(()),
        };
        match self.spec.name {
            "before" => ["source", "variables", "var_files"]
                .into_iter()
                .try_for_each(|other| exclusive(other, "state")),
            "rate_limit" if has("window") && !has("burst") && !has("per_second") => {
                Err(missing_setting(self.spec, "burst"))
            }
            "rate_limit" if !has("window") && !has("per_second") => {
                Err(missing_setting(self.spec, "per_second"))
            }
            "rate_limit" => exclusive("per_second", "window"),
            "rolling" => self.check_places(),
            _ => Ok(()),
        }
    }

    fn check_places(&self) -> Result<(), Diagnostic> {
        let given: Vec<_> = ["max_unavailable", "max_surge"]
            .into_iter()
            .filter_map(|name| self.get(name))
            .collect();
        match given.first() {
            Some(first)
                if given
                    .iter()
                    .all(|setting| setting.value.number() == Some(0.0)) =>
            {
                let detail = "With no unavailable place and no surge place, no instance could ever be changed.";
                let error = Diagnostic::error("Rollout has no places", detail);
                Err(error
                    .hint("Set max_unavailable or max_surge above zero.")
                    .at(first.span))
            }
            _ => Ok(()),
        }
    }
}

/// A profile is not one of the user's files.
fn place(span: Span, origin: Origin) -> Option<Span> {
    (!matches!(origin, Origin::Profile(_))).then_some(span)
}

fn missing_setting(block: &BlockSpec, name: &str) -> Diagnostic {
    let example = block.setting(name).map_or("…", |spec| spec.example);
    Diagnostic::error(
        "Missing setting",
        format!("This {} block needs {name}.", block.name),
    )
    .hint(format!("For example: {name} = {example}"))
}

fn duplicate(block: &Block, header: Span, first: Span) -> Diagnostic {
    Diagnostic::error(
        "Duplicate block",
        format!("There is already a {} block here.", block.title()),
    )
    .at(header)
    .related(first, "The first one.")
    .hint(if block.spec.label == Label::Name {
        "Give one of them another name."
    } else {
        "Merge the two."
    })
}

fn header_example(spec: &BlockSpec) -> String {
    match spec.label {
        Label::None => format!("{} {{ … }}", spec.name),
        Label::Name => format!("{} \"name\" {{ … }}", spec.name),
        Label::Selector => format!("{} \"aws_instance.web\" {{ … }}", spec.name),
    }
}

fn wrong_labels(spec: &BlockSpec) -> Diagnostic {
    let wanted = match spec.label {
        Label::None => "no label",
        Label::Name => "one label, its name",
        Label::Selector => "one label, a selector",
    };
    Diagnostic::error(
        "Wrong labels",
        format!("A {} block takes {wanted}.", spec.name),
    )
    .hint(format!("Write {}", header_example(spec)))
}

/// The error for a setting or block (`what`) that `parent` does not take, with the most helpful
/// hint.
pub(super) fn unknown_name(parent: &BlockSpec, name: &str, what: &str) -> Diagnostic {
    let place = |spec: &BlockSpec| match spec.name {
        "" => "at the top level".to_owned(),
        name => format!("in a {name} block"),
    };
    let error = Diagnostic::error(
        format!("Unknown {what}"),
        format!("There is no {what} \"{name}\" {}.", place(parent)),
    );
    if let Some(block) = parent.block(name) {
        return error.hint(format!(
            "It is a block, with no equals sign: {}",
            header_example(block)
        ));
    }
    if let Some(setting) = parent.setting(name) {
        return error.hint(format!(
            "It is a setting, with an equals sign: {name} = {}",
            setting.example
        ));
    }
    let names = || {
        parent
            .settings
            .iter()
            .map(|spec| spec.name)
            .chain(parent.blocks.iter().map(|spec| spec.name))
    };
    let inner = ROOT.blocks.iter().flat_map(|spec| spec.blocks);
    let mut everywhere = [&ROOT]
        .into_iter()
        .chain(ROOT.blocks.iter().chain(inner).copied());
    let spelling = if name == "delete" { "destroy" } else { name };
    if let Some(close) = lang::nearest(spelling, names()) {
        error.hint(format!("Did you mean \"{close}\"?"))
    } else if let Some(home) =
        everywhere.find(|spec| spec.setting(name).is_some() || spec.block(name).is_some())
    {
        error.hint(format!("It belongs {}.", place(home)))
    } else if matches!(
        name,
        "resource" | "data" | "module" | "variable" | "locals" | "output" | "provider"
    ) {
        error.hint("Terraform configuration belongs in a .tf file.")
    } else {
        error.hint(format!(
            "Allowed here: {}.",
            names().collect::<Vec<_>>().join(", ")
        ))
    }
}
