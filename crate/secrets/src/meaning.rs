//! Follows values back from the places that need secrets, through variables, locals, outputs and
//! resources.

use std::collections::VecDeque;
use std::rc::Rc;

use planground_lang::{
    Expression, Ingredient, Landmark, Part, PartKey, Reference, Sources, Span, Value, json,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::findings::Findings;
use crate::program::{ModuleId, PATH_SETTINGS, Program, Role};
use crate::sinks::{Index, Name, Scope, Sink, SiteId, by_name};
use crate::unparsed::LooseLine;
use crate::{Reason, appearance};

/// How many different parts of one value are followed before the whole value is followed instead.
const PARTS_PER_VALUE: usize = 32;

/// What the search learned besides the secrets themselves.
#[derive(Default)]
pub(super) struct Flow {
    pub root_variables: FxHashSet<Rc<str>>,
    /// For each resource, as references spell it, the parts of its objects that reach a place which
    /// needs a secret.
    pub resources: FxHashMap<Rc<str>, Vec<Part>>,
    /// The same for the outputs that any `terraform_remote_state` reads.
    pub remote_outputs: Vec<Part>,
}

pub(super) fn search(
    program: &Program,
    index: &Index,
    attribute_names: &FxHashSet<Rc<str>>,
    run: &Sources,
    findings: &mut Findings<'_>,
) -> Flow {
    let mut search = Search {
        program,
        index,
        findings,
        read_by_calls: files_read_by_calls(program, index, run),
        attribute_names,
        pending: VecDeque::new(),
        followed: FxHashMap::default(),
        flow: Flow::default(),
    };

    for (sink, reason) in &index.sinks {
        let target = match sink {
            Sink::Site(site) => Target::Site(*site),
            Sink::Name(module, name) => Target::Name(*module, name.clone()),
        };
        search.start_at(target, reason);
    }
    search.start_within_expressions();
    search.start_at_loose_lines();

    search.follow_pending();
    search.flow
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Target {
    Site(SiteId),
    Name(ModuleId, Name),
}

struct Search<'a, 'f> {
    program: &'a Program,
    index: &'a Index,
    findings: &'a mut Findings<'f>,
    read_by_calls: FxHashMap<Span, Vec<String>>,
    attribute_names: &'a FxHashSet<Rc<str>>,
    /// Each value that is still to be followed. The nearest go first, so that a secret gets its
    /// most direct reason.
    pending: VecDeque<(Target, Part, Reason)>,
    followed: FxHashMap<(Target, bool), FxHashSet<Part>>,
    flow: Flow,
}

impl Search<'_, '_> {
    fn start_at(&mut self, target: Target, reason: &Reason) {
        self.queue(target, Part::whole(), reason);
    }

    /// Starts at each `sensitive(…)`, and at each entry of an object that is named like a
    /// credential.
    fn start_within_expressions(&mut self) {
        let choose = |landmark| match landmark {
            Landmark::Call("sensitive" | "core::sensitive") => Some(Reason::SensitiveCall),
            Landmark::Call(_) => None,
            Landmark::Entry(name) | Landmark::NamedValue(name) => by_name(name),
        };
        for site in &self.index.sites {
            site.expression
                .ingredients_at(&choose, &mut |reason, found| {
                    self.take(found, &site.scope, reason)
                });
        }
    }

    /// Nothing can be followed through text with a syntax error, so whatever might be a secret
    /// there counts as one.
    fn start_at_loose_lines(&mut self) {
        let program = self.program;
        for (id, module) in program.modules.iter().enumerate() {
            for line in module.files.iter().flat_map(|file| &file.loose_lines) {
                let is_ordinary = matches!(
                    &*line.item,
                    "resource" | "data" | "moved" | "removed" | "import" | "check"
                );
                let is_label = matches!(
                    &*line.name,
                    "source" | "version" | "description" | "error_message"
                );
                let is_marked = by_name(&line.name).is_some()
                    || program.sources.snippet(line.span).contains("sensitive(");
                if is_marked || !(is_ordinary || is_label) {
                    self.take_loose_line(line, Some(ModuleId(id)));
                }
            }
        }

        for line in program
            .variable_files
            .iter()
            .flat_map(|file| &file.loose_lines)
        {
            self.take_loose_line(line, None);
        }
        for line in program.scenario.iter().flat_map(|file| &file.loose_lines) {
            if matches!(&*line.item, "before" | "change" | "variant")
                && !PATH_SETTINGS.contains(&&*line.name)
            {
                self.take_loose_line(line, program.roots.first().copied());
            }
        }
    }

    /// Without a module, the line is of a variable file, where every word is a value.
    fn take_loose_line(&mut self, line: &LooseLine, module: Option<ModuleId>) {
        let sources = &self.program.sources;
        let reason = by_name(&line.name).unwrap_or(Reason::Unparsed);
        let words = if module.is_none() {
            &line.words[..]
        } else {
            &[]
        };
        for range in line.strings.iter().chain(words) {
            self.findings
                .add_stretch(&sources.name(line.span.file), range.clone(), reason.clone());
        }

        let text = sources.snippet(line.span);
        for word in
            text.split(|character: char| !character.is_alphanumeric() && !"_-.".contains(character))
        {
            let name = match word.split('.').collect::<Vec<_>>()[..] {
                ["var", name, ..] => Name::Variable(name.into()),
                ["local", name, ..] => Name::Local(name.into()),
                _ => continue,
            };
            module
                .into_iter()
                .for_each(|module| self.start_at(Target::Name(module, name.clone()), &reason));
        }
    }

    fn queue(&mut self, target: Target, part: Part, reason: &Reason) {
        // A value is followed once more for a surer reason, since only such a reason makes its
        // copies secret.
        let followed = self
            .followed
            .entry((target.clone(), reason.covers_copies()))
            .or_default();
        let part = if followed.len() < PARTS_PER_VALUE {
            part
        } else {
            Part::whole()
        };
        if !followed.contains(&Part::whole()) && followed.insert(part.clone()) {
            self.pending.push_back((target, part, reason.clone()));
        }
    }

    fn follow_pending(&mut self) {
        let index = self.index;
        while let Some((target, part, reason)) = self.pending.pop_front() {
            match target {
                Target::Site(site) => {
                    let site = &index.sites[site.0];
                    site.expression
                        .ingredients(&part, &mut |found| self.take(found, &site.scope, &reason));
                }
                Target::Name(module, name) => self.follow_name(module, name, part, &reason),
            }
        }
    }

    fn follow_name(&mut self, module: ModuleId, name: Name, part: Part, reason: &Reason) {
        let (program, index, key) = (self.program, self.index, (module, name));
        // The first key picks an instance, and all instances come from the same expressions.
        let part = if index.repeated.contains(&key) {
            part.rest()
        } else {
            part
        };

        match &key.1 {
            Name::Variable(name) if program.roots.contains(&module) => {
                self.flow.root_variables.insert(name.clone());
            }
            Name::Call(call) => {
                for child in program.modules[module.0]
                    .children
                    .get(call)
                    .into_iter()
                    .flatten()
                {
                    for output in index
                        .outputs
                        .get(child)
                        .into_iter()
                        .flatten()
                        .filter(|name| part.may_be_in(name))
                    {
                        self.queue(
                            Target::Name(*child, Name::Output(output.clone())),
                            part.rest(),
                            reason,
                        );
                    }
                }
            }
            Name::Resource(resource) => {
                self.flow
                    .resources
                    .entry(resource.clone())
                    .or_default()
                    .push(part.clone());
                if resource.starts_with("data.terraform_remote_state.") && part.may_be_in("outputs")
                {
                    self.flow.remote_outputs.push(part.rest());
                }
                if part.first().is_some() {
                    index
                        .answers
                        .iter()
                        .for_each(|answer| self.queue(Target::Site(*answer), part.clone(), reason));
                }
            }
            _ => {}
        }

        for definition in index.definitions.get(&key).into_iter().flatten() {
            if let Some(part) = definition.source_of(&key.1, &part) {
                self.queue(Target::Site(definition.site), part, reason);
            }
        }
    }

    fn take(&mut self, ingredient: Ingredient<'_>, scope: &Scope, reason: &Reason) {
        match ingredient {
            Ingredient::Literal { span, value } => self.findings.add_literal(span, value, reason),
            Ingredient::Key { span, name } => {
                // Most keys are names that the configuration needs. A sensitive map may be keyed by
                // its secrets.
                let is_name = self.attribute_names.contains(name)
                    || self.index.typed_names.contains(name)
                    || by_name(name).is_some();
                if matches!(reason, Reason::SensitiveVariable(_))
                    && scope.module.is_none()
                    && !is_name
                {
                    self.findings
                        .add_literal(span, &Value::string(name), &Reason::SensitiveKey);
                }
            }
            Ingredient::Reference { reference, part } => match scope.module {
                Some(module) => self.take_reference(reference, part, module, scope, reason),
                None => {
                    let file = self.program.sources.name(reference.span.file);
                    self.findings
                        .add_stretch(&file, reference.span.range(), reason.clone());
                }
            },
            Ingredient::File { call, part } => {
                for path in self.read_by_calls.get(&call).cloned().unwrap_or_default() {
                    self.take_file(&path, &part, reason);
                }
            }
        }
    }

    fn take_reference(
        &mut self,
        reference: &Reference,
        part: Part,
        module: ModuleId,
        scope: &Scope,
        reason: &Reason,
    ) {
        let step = |position: usize| reference.steps.get(position)?.name().cloned();
        let after = |taken: usize| part.after(&reference.steps[taken..]);
        let root = &*reference.root;

        if let Some((_, collection)) = scope.iterators.iter().rfind(|(name, _)| **name == *root) {
            // Keys appear in addresses, so only `value` can be secret.
            if step(0).is_none_or(|name| &*name == "value") {
                let part = after(reference.steps.len().min(1)).under(PartKey::Any);
                self.queue(Target::Site(*collection), part, reason);
            }
            return;
        }

        let (name, taken) = match (root, step(0), step(1)) {
            ("var", Some(name), _) => (Name::Variable(name), 1),
            ("local", Some(name), _) => (Name::Local(name), 1),
            ("module", Some(name), _) => (Name::Call(name), 1),
            ("data" | "ephemeral", Some(kind), Some(name)) => {
                (Name::Resource(format!("{root}.{kind}.{name}").into()), 2)
            }
            (_, Some(name), _) => (Name::Resource(format!("{root}.{name}").into()), 1),
            _ => return,
        };
        self.queue(Target::Name(module, name), after(taken), reason);
    }

    /// Takes a file that is read into a secret. If only some entry of a JSON or YAML file is, the
    /// rest stays.
    fn take_file(&mut self, path: &str, part: &Part, reason: &Reason) {
        let sources = &self.program.sources;
        let last_name = part.keys().iter().rev().find_map(|key| match key {
            PartKey::Name(name) => Some(name),
            PartKey::Any => None,
        });
        let (Some(name), Some(text)) = (last_name, self.findings.text(path)) else {
            return self.findings.add_file(path, reason.clone());
        };

        if let Ok(document) = sources
            .load(path)
            .and_then(|file| json::parse(sources, file))
        {
            let mut take = |found: Ingredient<'_>| self.take(found, &Scope::default(), reason);
            return Expression::from_json_data(&document).ingredients(part, &mut take);
        }

        let entries = appearance::assignments(&text, Role::Other, &|found, _| found == &**name);
        if entries.is_empty() && text.contains(&**name) {
            self.findings.add_file(path, reason.clone());
        }
        for entry in entries {
            self.findings.add_stretch(path, entry.value, reason.clone());
        }
    }
}

/// The files that each call reads: those that the run saw it read, and one whose path is written
/// out.
fn files_read_by_calls(
    program: &Program,
    index: &Index,
    run: &Sources,
) -> FxHashMap<Span, Vec<String>> {
    let mut calls: FxHashMap<Span, Vec<String>> = FxHashMap::default();
    for (call, path) in run.paths_read_by_calls() {
        // The run numbers its files otherwise.
        if let Ok(file) = program.sources.load(&run.name(call.file)) {
            calls.entry(Span { file, ..call }).or_default().push(path);
        }
    }

    for site in &index.sites {
        let module = site.scope.module.or(program.roots.first().copied());
        for (call, path) in module
            .iter()
            .flat_map(|id| program.written_file_paths(&program.modules[id.0], &site.expression))
        {
            calls.entry(call).or_default().push(path);
        }
    }
    calls
}
