//! A scenario's files as syntax: its own file, its modules and its variable files, read in spite of
//! any errors.

use std::collections::BTreeSet;
use std::rc::Rc;

use planground_lang::{
    Attribute, Block, Body, Expression, FOLDER_NAME_FILE, FileId, Files, Sources, Span, Step, json,
    parse_file, path,
};
use planground_planner as planner;
use planground_scenario::SCENARIO_FILE;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::unparsed::{LooseLine, loose_lines};

/// The settings of `before` and `change` that name a folder or files.
pub(super) const PATH_SETTINGS: [&str; 4] = ["source", "var_files", "state", "plan"];

/// What a file is to the scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Terraform's configuration, or `scenario.hcl`.
    Configuration,
    Variables,
    Other,
}

/// An index into [`Program::modules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ModuleId(pub usize);

pub(super) struct Program {
    pub sources: Sources,
    pub scenario: Option<ParsedFile>,
    pub modules: Vec<Module>,
    /// The modules that `before` and `change` run.
    pub roots: Vec<ModuleId>,
    pub variable_files: Vec<ParsedFile>,
    /// The files that `scenario.hcl` names as states.
    pub state_paths: Vec<String>,
    by_folder: FxHashMap<String, ModuleId>,
}

/// One folder of configuration. It appears once, however often it is called.
pub(super) struct Module {
    pub folder: String,
    pub files: Vec<ParsedFile>,
    /// The modules that each call leads to. Calls from different roots can lead to different
    /// installed copies.
    pub children: FxHashMap<Rc<str>, Vec<ModuleId>>,
}

pub(super) struct ParsedFile {
    pub path: Rc<str>,
    pub body: Body,
    /// What has a syntax error, and so is not in the body.
    pub loose_lines: Vec<LooseLine>,
}

impl Program {
    /// Reads `scenario.hcl` and all that it leads to.
    pub fn load(files: Rc<dyn Files>) -> Program {
        let sources = Sources::new(files);
        let mut program = Program {
            scenario: sources
                .load(SCENARIO_FILE)
                .ok()
                .map(|file| ParsedFile::new(&sources, file, Role::Configuration)),
            sources,
            modules: Vec::new(),
            roots: Vec::new(),
            variable_files: Vec::new(),
            state_paths: Vec::new(),
            by_folder: FxHashMap::default(),
        };

        for folder in program.root_folders() {
            let root = program.load_tree(&folder);
            program.roots.push(root);
            for path in planner::automatic_variable_files(&**program.sources.files(), &folder) {
                program.load_variable_file(&path);
            }
        }

        for path in program.scenario_paths("var_files") {
            program.load_variable_file(&path);
        }
        program.state_paths = program.scenario_paths("state");
        program
    }

    /// Also reads the configuration and the variable files among `paths` that nothing refers to.
    pub fn with_files(mut self, paths: &[String]) -> Program {
        for path in paths {
            let folder = path::parent(path);
            if planner::is_configuration_file(path) && !self.by_folder.contains_key(&folder) {
                self.load_tree(&folder);
            } else if path.contains(".tfvars") {
                self.load_variable_file(path);
            }
        }
        self
    }

    /// The paths of all that was read, and of the other files whose paths are written out in it.
    pub fn referred_paths(&self) -> Vec<String> {
        let mut named = [self.scenario_paths("state"), self.scenario_paths("plan")].concat();
        for module in &self.modules {
            for file in &module.files {
                visit_expressions(&file.body, &mut |expression| {
                    named.extend(
                        self.written_file_paths(module, expression)
                            .into_iter()
                            .map(|(_, path)| path),
                    );
                    let uses_folder_name = expression
                        .references()
                        .iter()
                        .any(|found| found.to_string() == "path.cwd");
                    named.extend(uses_folder_name.then(|| FOLDER_NAME_FILE.to_owned()));
                });
            }
        }

        named.retain(|path| self.sources.files().read(path).is_some());
        BTreeSet::from_iter(named.into_iter().chain(self.sources.paths_read()))
            .into_iter()
            .collect()
    }

    /// The files that an expression of a module reads by a path that is written out, each with the
    /// call's span.
    pub fn written_file_paths(
        &self,
        module: &Module,
        expression: &Expression,
    ) -> Vec<(Span, String)> {
        // A path without `path.module` starts from the root. The module's own folder is made
        // absolute to stay as it is.
        const MODULE: &str = "/module";
        let mut found = Vec::new();
        for (call, written) in expression.written_file_paths(MODULE) {
            match written.strip_prefix(MODULE) {
                Some(rest) => found.push((
                    call,
                    path::join(&module.folder, rest.trim_start_matches('/')),
                )),
                None => {
                    let roots = self.roots.iter().map(|root| &self.modules[root.0].folder);
                    found.extend(roots.map(|folder| (call, path::join(folder, &written))));
                }
            }
        }
        found
    }

    pub fn role_of(&self, path: &str) -> Role {
        if self.variable_files.iter().any(|file| *file.path == *path) {
            Role::Variables
        } else if path == SCENARIO_FILE || planner::is_configuration_file(path) {
            Role::Configuration
        } else {
            Role::Other
        }
    }

    pub fn module_in(&self, folder: &str) -> Option<ModuleId> {
        self.by_folder.get(folder).copied()
    }

    pub fn attribute_names(&self) -> FxHashSet<Rc<str>> {
        let mut names = FxHashSet::default();
        for file in self.modules.iter().flat_map(|module| &module.files) {
            visit_expressions(&file.body, &mut |expression| {
                names.extend(expression.selected_names());
                for reference in expression.references() {
                    // The first steps only name the variable, module or resource.
                    let naming = match &*reference.root {
                        "self" => 0,
                        "data" | "ephemeral" => 2,
                        _ => 1,
                    };
                    names.extend(
                        reference
                            .steps
                            .iter()
                            .skip(naming)
                            .filter_map(Step::name)
                            .cloned(),
                    );
                }
            });
        }
        names
    }

    /// The `before` and `change` blocks of `scenario.hcl`, those of its variants included.
    pub fn stages(&self) -> impl Iterator<Item = &Block> {
        let top = self.scenario.iter().flat_map(|file| &file.body.blocks);
        let all = top.flat_map(|block| std::iter::once(block).chain(&block.body.blocks));
        all.filter(|block| matches!(&*block.kind, "before" | "change"))
    }

    fn root_folders(&self) -> BTreeSet<String> {
        let mut folders = BTreeSet::from_iter(self.scenario_paths("source"));
        let top = self.scenario.iter().flat_map(|file| &file.body.blocks);
        let mut changes = top.filter(|block| &*block.kind == "change");
        if !changes.any(|block| block.body.attribute("source").is_some()) {
            folders.insert(".".to_owned());
        }
        folders
            .iter()
            .map(|folder| self.sources.real_folder(folder))
            .collect()
    }

    /// The paths that a setting of `before` or `change` names anywhere in `scenario.hcl`.
    fn scenario_paths(&self, setting: &str) -> Vec<String> {
        let written = self
            .stages()
            .filter_map(|block| block.body.attribute(setting));
        let parsed = written.flat_map(|Attribute { value, .. }| {
            value.as_list().unwrap_or_else(|| vec![value.clone()])
        });
        let mut paths: Vec<String> = parsed
            .filter_map(|value| value.as_string().map(str::to_owned))
            .collect();

        let loose = self.scenario.iter().flat_map(|file| &file.loose_lines);
        paths.extend(
            loose
                .filter(|line| line.name == setting)
                .flat_map(|line| self.strings_of(line)),
        );
        paths.iter().map(|path| path::normalize(path)).collect()
    }

    fn strings_of(&self, line: &LooseLine) -> Vec<String> {
        let text = self.sources.text(line.span.file);
        line.strings
            .iter()
            .map(|range| text[range.clone()].to_owned())
            .collect()
    }

    pub fn load_variable_file(&mut self, path: &str) {
        if let Ok(file) = self.sources.load(path)
            && self.role_of(path) != Role::Variables
        {
            self.variable_files
                .push(ParsedFile::new(&self.sources, file, Role::Variables));
        }
    }

    /// Loads a root module and all that it calls.
    fn load_tree(&mut self, folder: &str) -> ModuleId {
        let root = self.load_module(folder);
        let (mut pending, mut seen) = (vec![(root, Vec::new())], FxHashSet::from_iter([root]));

        while let Some((caller, call_names)) = pending.pop() {
            for (name, source) in self.calls_of(caller) {
                let call_names = [call_names.clone(), vec![name.clone()]].concat();
                let from = &self.modules[caller.0].folder;
                let Some(found) =
                    planner::module_folder(&self.sources, folder, from, &call_names, &source)
                else {
                    continue;
                };

                let child = self.load_module(&found);
                self.modules[caller.0]
                    .children
                    .entry(name)
                    .or_default()
                    .push(child);
                if seen.insert(child) {
                    pending.push((child, call_names));
                }
            }
        }
        root
    }

    fn load_module(&mut self, folder: &str) -> ModuleId {
        if let Some(known) = self.module_in(folder) {
            return known;
        }

        let entries = self.sources.files().list(folder);
        let names = entries
            .iter()
            .filter(|entry| !entry.is_folder && planner::is_configuration_file(&entry.name));
        let loaded =
            names.filter_map(|entry| self.sources.load(&path::join(folder, &entry.name)).ok());
        let files = loaded
            .map(|file| ParsedFile::new(&self.sources, file, Role::Configuration))
            .collect();

        let id = ModuleId(self.modules.len());
        self.modules.push(Module {
            folder: folder.to_owned(),
            files,
            children: FxHashMap::default(),
        });
        self.by_folder.insert(folder.to_owned(), id);
        id
    }

    /// The name and the source of each module call.
    fn calls_of(&self, module: ModuleId) -> Vec<(Rc<str>, String)> {
        let mut calls = Vec::new();
        for file in &self.modules[module.0].files {
            for block in file
                .body
                .blocks
                .iter()
                .filter(|block| &*block.kind == "module")
            {
                let source = block
                    .body
                    .attribute("source")
                    .and_then(|source| source.value.as_string());
                calls.extend(
                    block
                        .labels
                        .first()
                        .zip(source)
                        .map(|(name, source)| (name.text.clone(), source.into())),
                );
            }
            for line in file
                .loose_lines
                .iter()
                .filter(|line| line.item == "module" && line.name == "source")
            {
                calls.extend(
                    self.strings_of(line)
                        .into_iter()
                        .map(|source| (line.label.as_str().into(), source)),
                );
            }
        }
        calls
    }
}

impl ParsedFile {
    pub fn new(sources: &Sources, file: FileId, role: Role) -> ParsedFile {
        let path = sources.name(file);
        let (body, has_errors) = match (path.ends_with(".json"), role) {
            (true, Role::Variables) => json_variables(sources, file),
            (true, _) => planner::parse_json_configuration(sources, file),
            (false, _) => {
                let (body, errors) = parse_file(sources, file);
                (body, !errors.is_empty())
            }
        };

        let loose = || loose_lines(&sources.text(file), sources.whole(file), &body);
        ParsedFile {
            path,
            loose_lines: if has_errors { loose() } else { Vec::new() },
            body,
        }
    }
}

/// The members of a JSON variable file as attributes, and whether it has errors.
fn json_variables(sources: &Sources, file: FileId) -> (Body, bool) {
    let document = json::parse(sources, file).ok();
    let Some(members) = document.as_ref().and_then(|document| document.as_object()) else {
        return (Body::default(), true);
    };

    let attributes = members.iter().map(|member| Attribute {
        name: member.key.clone(),
        name_span: member.key_span,
        span: member.key_span.to(member.value.span),
        value: Expression::from_json_data(&member.value),
    });
    (
        Body {
            attributes: attributes.collect(),
            blocks: Vec::new(),
        },
        false,
    )
}

fn visit_expressions(body: &Body, visit: &mut dyn FnMut(&Expression)) {
    body.attributes
        .iter()
        .for_each(|attribute| visit(&attribute.value));
    body.blocks
        .iter()
        .for_each(|block| visit_expressions(&block.body, visit));
}
