//! Lists a program's expressions by what they define, and notes those whose values must stay
//! secret.

use std::rc::Rc;

use planground_lang::{Attribute, Block, Body, Expression, Part, PartKey};
use planground_planner::{is_credential_attribute, is_credential_name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Reason;
use crate::program::{ModuleId, ParsedFile, Program};

/// Settings of providers and backends that say where and how to work, and never who is working.
const PLAIN_SETTINGS: &str = "alias api_version billing_project command config_context config_path default_labels \
    default_tags encrypt environment features ignore_annotations ignore_labels ignore_tags insecure lifecycle \
    location max_retries namespace organization owner parallelism path port profile project region retry_mode \
    session_name source sslmode version workspace_dir workspace_key_prefix workspaces zone";

/// Arguments of a `module` block that are not values for the module's variables.
const CALL_SETTINGS: [&str; 6] = [
    "source",
    "version",
    "providers",
    "count",
    "for_each",
    "depends_on",
];

/// An index into [`Index::sites`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SiteId(pub usize);

/// An expression, with what its references mean.
pub(super) struct Site {
    pub expression: Expression,
    pub scope: Scope,
}

#[derive(Clone, Default)]
pub(super) struct Scope {
    /// None in `scenario.hcl` and in variable files, where a bare word is text that lacks its
    /// quotes.
    pub module: Option<ModuleId>,
    /// The collection behind `each`, and behind the iterator of each `dynamic` block around the
    /// expression.
    pub iterators: Vec<(Rc<str>, SiteId)>,
}

/// Something that expressions can refer to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Variable(Rc<str>),
    Local(Rc<str>),
    Output(Rc<str>),
    Call(Rc<str>),
    /// A resource or a data source, as references spell it: `aws_vpc.main` or
    /// `data.aws_ami.ubuntu`.
    Resource(Rc<str>),
}

/// An expression that gives a name all or some of its value.
#[derive(Clone)]
pub(super) struct Definition {
    pub site: SiteId,
    pub kind: DefinitionKind,
}

#[derive(Clone)]
pub(super) enum DefinitionKind {
    Value,
    /// An object that has the value as its entry of the same name.
    Entry,
    /// A variable's type, which holds the defaults of optional attributes.
    Type,
    /// The argument of a resource with this name.
    Argument(Rc<str>),
    /// Something within a resource's nested blocks of this name.
    InBlock(Rc<str>),
}

/// Where the search starts.
pub(super) enum Sink {
    Site(SiteId),
    Name(ModuleId, Name),
}

#[derive(Default)]
pub(super) struct Index {
    pub sites: Vec<Site>,
    pub definitions: FxHashMap<(ModuleId, Name), Vec<Definition>>,
    /// The resources and calls that have `count` or `for_each`.
    pub repeated: FxHashSet<(ModuleId, Name)>,
    pub outputs: FxHashMap<ModuleId, Vec<Rc<str>>>,
    /// The `values` of `simulate` blocks, which stand in for what providers answer.
    pub answers: Vec<SiteId>,
    pub sinks: Vec<(Sink, Reason)>,
    /// The words in the types of variables, which include the names of their attributes.
    pub typed_names: FxHashSet<String>,
    declared: FxHashSet<(ModuleId, Rc<str>)>,
}

impl Index {
    pub fn new(program: &Program) -> Index {
        let mut index = Index::default();
        let modules = || {
            program
                .modules
                .iter()
                .enumerate()
                .map(|(id, module)| (ModuleId(id), module))
        };
        let blocks = || {
            modules().flat_map(|(id, module)| {
                module
                    .files
                    .iter()
                    .flat_map(|file| &file.body.blocks)
                    .map(move |block| (id, block))
            })
        };

        // Variables come first, since calls and variable files are checked against them.
        for (module, block) in blocks().filter(|(_, block)| &*block.kind == "variable") {
            index.add_variable(program, module, block);
        }
        for (module, block) in blocks().filter(|(_, block)| &*block.kind != "variable") {
            index.add_block(program, module, block);
        }
        for file in modules().flat_map(|(_, module)| &module.files) {
            // A value that was meant for a variable file, and was put in a .tf file by mistake.
            for Attribute { name, value, .. } in &file.body.attributes {
                index.add_root_value(&[], name, value);
            }
        }

        for file in &program.variable_files {
            index.add_variable_file(program, file);
        }
        index.add_scenario(program);
        index
    }

    fn add_variable_file(&mut self, program: &Program, file: &ParsedFile) {
        let beside = program.module_in(&planground_lang::path::parent(&file.path));
        let modules: Vec<ModuleId> = program.roots.iter().copied().chain(beside).collect();
        for Attribute { name, value, .. } in &file.body.attributes {
            self.add_root_value(&modules, name, value);
        }

        // A block is a mistake here, such as `db { password = … }` without its equals sign.
        for block in &file.body.blocks {
            self.add_body(&block.body, &Scope::default(), &|_| {
                Some(Reason::Undeclared(block.kind.clone()))
            });
        }
    }

    fn add_site(&mut self, expression: &Expression, scope: &Scope) -> SiteId {
        self.sites.push(Site {
            expression: expression.clone(),
            scope: scope.clone(),
        });
        SiteId(self.sites.len() - 1)
    }

    fn define(&mut self, module: ModuleId, name: Name, site: SiteId, kind: DefinitionKind) {
        self.definitions
            .entry((module, name))
            .or_default()
            .push(Definition { site, kind });
    }

    fn add_variable(&mut self, program: &Program, module: ModuleId, block: &Block) {
        let Some(name) = block.labels.first().map(|label| label.text.clone()) else {
            return;
        };
        let scope = Scope {
            module: Some(module),
            ..Scope::default()
        };
        self.declared.insert((module, name.clone()));

        for (setting, kind) in [
            ("default", DefinitionKind::Value),
            ("type", DefinitionKind::Type),
        ] {
            if let Some(attribute) = block.body.attribute(setting) {
                // A default cannot refer to anything, so a bare word there is text that lacks its
                // quotes.
                let scope = if setting == "default" {
                    &Scope::default()
                } else {
                    &scope
                };
                let site = self.add_site(&attribute.value, scope);
                self.define(module, Name::Variable(name.clone()), site, kind);
            }
        }

        let written_type = block
            .body
            .attribute("type")
            .map(|written| program.sources.snippet(written.value.span()));
        let words = written_type
            .iter()
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)));
        self.typed_names.extend(words.map(str::to_owned));

        let reason = is_marked(block)
            .then(|| Reason::SensitiveVariable(name.clone()))
            .or_else(|| by_name(&name));
        self.sinks
            .extend(reason.map(|reason| (Sink::Name(module, Name::Variable(name)), reason)));
    }

    fn add_block(&mut self, program: &Program, module: ModuleId, block: &Block) {
        let mut scope = Scope {
            module: Some(module),
            ..Scope::default()
        };
        if let Some(collection) = block.body.attribute("for_each") {
            let site = self.add_site(&collection.value, &scope);
            scope.iterators.push(("each".into(), site));
        }

        let labels: Vec<Rc<str>> = block
            .labels
            .iter()
            .map(|label| label.text.clone())
            .collect();
        match (&*block.kind, &labels[..]) {
            ("locals", _) => {
                for Attribute { name, value, .. } in &block.body.attributes {
                    let site = self.add_site(value, &scope);
                    self.define(
                        module,
                        Name::Local(name.clone()),
                        site,
                        DefinitionKind::Value,
                    );
                    self.sinks
                        .extend(by_name(name).map(|reason| (Sink::Site(site), reason)));
                }
            }
            ("output", [name]) => self.add_output(module, name, block, &scope),
            ("module", [name]) => self.add_call(program, module, name, block, &scope),
            ("resource" | "data" | "ephemeral", [kind, name]) => {
                let prefix = if &*block.kind == "resource" {
                    String::new()
                } else {
                    format!("{}.", block.kind)
                };
                self.add_resource(
                    module,
                    Name::Resource(format!("{prefix}{kind}.{name}").into()),
                    block,
                    &scope,
                );
            }
            ("provider", [name, ..]) => {
                self.add_settings(&block.body, &scope, &Reason::Provider(name.clone()))
            }
            ("terraform", _) => self.add_terraform(&block.body, &scope),
            _ => drop(self.add_body(&block.body, &scope, &by_name)),
        }
    }

    fn add_output(&mut self, module: ModuleId, name: &Rc<str>, block: &Block, scope: &Scope) {
        let Some(value) = block.body.attribute("value") else {
            return;
        };
        let site = self.add_site(&value.value, scope);
        self.define(
            module,
            Name::Output(name.clone()),
            site,
            DefinitionKind::Value,
        );
        self.outputs.entry(module).or_default().push(name.clone());

        let reason = is_marked(block)
            .then(|| Reason::SensitiveOutput(name.clone()))
            .or_else(|| by_name(name));
        self.sinks
            .extend(reason.map(|reason| (Sink::Site(site), reason)));
    }

    fn add_call(
        &mut self,
        program: &Program,
        module: ModuleId,
        call: &Rc<str>,
        block: &Block,
        scope: &Scope,
    ) {
        self.note_repetition(module, Name::Call(call.clone()), block);
        let children = program.modules[module.0]
            .children
            .get(call)
            .map_or(&[][..], Vec::as_slice);

        for Attribute { name, value, .. } in &block.body.attributes {
            if CALL_SETTINGS.contains(&&**name) {
                continue;
            }
            let site = self.add_site(value, scope);
            self.sinks
                .extend(by_name(name).map(|reason| (Sink::Site(site), reason)));

            for child in children {
                self.define(
                    *child,
                    Name::Variable(name.clone()),
                    site,
                    DefinitionKind::Value,
                );
                let is_broken = program.modules[child.0]
                    .files
                    .iter()
                    .any(|file| !file.loose_lines.is_empty());
                if is_broken && !self.declared.contains(&(*child, name.clone())) {
                    self.sinks.push((Sink::Site(site), Reason::Unparsed));
                }
            }
        }
    }

    fn add_resource(&mut self, module: ModuleId, resource: Name, block: &Block, scope: &Scope) {
        self.note_repetition(module, resource.clone(), block);
        let kind = &block.labels[0].text;

        for Attribute { name, value, .. } in &block.body.attributes {
            if matches!(&**name, "count" | "for_each" | "provider" | "depends_on") {
                continue;
            }
            if &**kind == "terraform_remote_state" && &**name == "config" {
                self.add_setting(value, scope, &Reason::Backend);
                continue;
            }

            let site = self.add_site(value, scope);
            self.define(
                module,
                resource.clone(),
                site,
                DefinitionKind::Argument(name.clone()),
            );
            if &**kind == "terraform_data" && &**name == "input" {
                self.define(
                    module,
                    resource.clone(),
                    site,
                    DefinitionKind::Argument("output".into()),
                );
            }
            if is_credential_attribute(kind, name) {
                self.sinks
                    .push((Sink::Site(site), Reason::CredentialName(name.clone())));
            }
        }

        for nested in &block.body.blocks {
            let sites = self.add_nested(nested, scope, &by_name);
            if !matches!(
                &*nested.kind,
                "lifecycle" | "timeouts" | "provisioner" | "connection"
            ) {
                for site in sites {
                    self.define(
                        module,
                        resource.clone(),
                        site,
                        DefinitionKind::InBlock(block_name(nested).clone()),
                    );
                }
            }
        }
    }

    fn note_repetition(&mut self, module: ModuleId, name: Name, block: &Block) {
        if ["count", "for_each"]
            .iter()
            .any(|setting| block.body.attribute(setting).is_some())
        {
            self.repeated.insert((module, name));
        }
    }

    /// Adds every expression of a body, at any depth. `judge` says by a name why its value is
    /// secret.
    fn add_body(
        &mut self,
        body: &Body,
        scope: &Scope,
        judge: &dyn Fn(&str) -> Option<Reason>,
    ) -> Vec<SiteId> {
        // Helm's `set` blocks and containers' `env` blocks give the name and the value as two
        // arguments.
        let given_name = body
            .attribute("name")
            .and_then(|name| name.value.as_string());

        let mut sites = Vec::new();
        for Attribute { name, value, .. } in &body.attributes {
            let site = self.add_site(value, scope);
            let reason =
                judge(name).or_else(|| by_name(given_name.filter(|_| &**name == "value")?));
            self.sinks
                .extend(reason.map(|reason| (Sink::Site(site), reason)));
            sites.push(site);
        }
        for nested in &body.blocks {
            sites.extend(self.add_nested(nested, scope, judge));
        }
        sites
    }

    fn add_nested(
        &mut self,
        block: &Block,
        scope: &Scope,
        judge: &dyn Fn(&str) -> Option<Reason>,
    ) -> Vec<SiteId> {
        let (bodies, scope) = self.expand(block, scope);
        // A block such as `secret` or `set_sensitive` also has arguments that only name or locate
        // the secret.
        let whole = by_name(block_name(block));
        let judge = |name: &str| judge(name).or_else(|| whole.clone().filter(|_| name == "value"));
        bodies
            .into_iter()
            .flat_map(|body| self.add_body(body, &scope, &judge))
            .collect()
    }

    /// The bodies that a nested block stands for, and their scope. They differ from its own if it
    /// is `dynamic`.
    fn expand<'b>(&mut self, block: &'b Block, scope: &Scope) -> (Vec<&'b Body>, Scope) {
        let mut scope = scope.clone();
        let Some(collection) = block
            .body
            .attribute("for_each")
            .filter(|_| &*block.kind == "dynamic")
        else {
            return (vec![&block.body], scope);
        };

        let iterator = block
            .body
            .attribute("iterator")
            .and_then(|iterator| iterator.value.as_reference());
        let site = self.add_site(&collection.value, &scope);
        scope.iterators.push((
            iterator
                .map_or(block_name(block), |iterator| &iterator.root)
                .clone(),
            site,
        ));
        (
            block
                .body
                .blocks
                .iter()
                .map(|content| &content.body)
                .collect(),
            scope,
        )
    }

    fn add_terraform(&mut self, body: &Body, scope: &Scope) {
        let is_backend =
            |name: &str| matches!(name, "backend" | "cloud" | "encryption" | "state_store");
        for block in body.blocks.iter().filter(|block| is_backend(&block.kind)) {
            self.add_settings(&block.body, scope, &Reason::Backend);
        }
        // In JSON syntax the same blocks read as attributes.
        for attribute in body
            .attributes
            .iter()
            .filter(|attribute| is_backend(&attribute.name))
        {
            self.add_setting(&attribute.value, scope, &Reason::Backend);
        }
    }

    /// Adds the settings of a provider or a backend, which are all secret unless they are plainly
    /// not.
    fn add_settings(&mut self, body: &Body, scope: &Scope, reason: &Reason) {
        for Attribute { name, value, .. } in body
            .attributes
            .iter()
            .filter(|attribute| &*attribute.name != "for_each")
        {
            if is_plain_setting(name) {
                self.add_site(value, scope);
            } else {
                self.add_setting(
                    value,
                    scope,
                    &by_name(name).unwrap_or_else(|| reason.clone()),
                );
            }
        }

        for block in &body.blocks {
            if is_plain_setting(block_name(block)) {
                self.add_nested(block, scope, &by_name);
            } else {
                let (bodies, scope) = self.expand(block, scope);
                bodies
                    .into_iter()
                    .for_each(|body| self.add_settings(body, &scope, reason));
            }
        }
    }

    fn add_setting(&mut self, value: &Expression, scope: &Scope, reason: &Reason) {
        let Some(entries) = value.as_object() else {
            let site = self.add_site(value, scope);
            return self.sinks.push((Sink::Site(site), reason.clone()));
        };

        for (key, value) in entries {
            let name = key.as_string().unwrap_or_default();
            if !is_plain_setting(name) {
                self.add_setting(
                    &value,
                    scope,
                    &by_name(name).unwrap_or_else(|| reason.clone()),
                );
            }
        }
    }

    /// Adds a value that is given to the variable `name` of whichever of these modules declares it.
    fn add_root_value(&mut self, modules: &[ModuleId], name: &Rc<str>, value: &Expression) {
        let site = self.add_site(value, &Scope::default());
        let declaring = modules
            .iter()
            .filter(|module| self.declared.contains(&(**module, name.clone())));
        let declaring: Vec<ModuleId> = declaring.copied().collect();

        if declaring.is_empty() {
            self.sinks.push((
                Sink::Site(site),
                by_name(name).unwrap_or_else(|| Reason::Undeclared(name.clone())),
            ));
        }
        for module in declaring {
            self.define(
                module,
                Name::Variable(name.clone()),
                site,
                DefinitionKind::Value,
            );
        }
    }

    fn add_scenario(&mut self, program: &Program) {
        for Attribute { value, .. } in program
            .stages()
            .filter_map(|stage| stage.body.attribute("variables"))
        {
            let entries = value
                .as_object()
                .filter(|entries| entries.iter().all(|(key, _)| key.as_string().is_some()));
            match entries {
                Some(entries) => {
                    for (key, value) in entries {
                        self.add_root_value(
                            &program.roots,
                            &key.as_string().unwrap_or_default().into(),
                            &value,
                        );
                    }
                }
                None => {
                    let site = self.add_site(value, &Scope::default());
                    let of_roots = self
                        .declared
                        .iter()
                        .filter(|(module, _)| program.roots.contains(module));
                    for (module, name) in of_roots.cloned().collect::<Vec<_>>() {
                        self.define(module, Name::Variable(name), site, DefinitionKind::Entry);
                    }
                }
            }
        }

        let top = program.scenario.iter().flat_map(|file| &file.body.blocks);
        let blocks = top.flat_map(|block| std::iter::once(block).chain(&block.body.blocks));
        for values in blocks.filter_map(|block| block.body.attribute("values")) {
            // These may refer to `self` and `provider`, which a scope without a module would take
            // for text.
            let site = self.add_site(
                &values.value,
                &Scope {
                    module: program.roots.first().copied(),
                    iterators: vec![],
                },
            );
            self.answers.push(site);
        }
    }
}

impl Definition {
    /// The part of the expression that gives this part of the name's value, if it gives any of it.
    pub fn source_of(&self, name: &Name, part: &Part) -> Option<Part> {
        match (&self.kind, name) {
            (DefinitionKind::Entry, Name::Variable(name)) => {
                Some(part.under(PartKey::Name(name.clone())))
            }
            (DefinitionKind::Type, _) => part.first().is_none().then(Part::whole),
            (DefinitionKind::Argument(argument), _) => {
                part.may_be_in(argument).then(|| part.rest())
            }
            (DefinitionKind::InBlock(block), _) => part.may_be_in(block).then(Part::whole),
            _ => Some(part.clone()),
        }
    }
}

pub(super) fn by_name(name: &str) -> Option<Reason> {
    is_credential_name(name).then(|| Reason::CredentialName(name.into()))
}

fn is_plain_setting(name: &str) -> bool {
    PLAIN_SETTINGS.split_whitespace().any(|plain| plain == name)
}

/// Whether a variable or an output is sensitive or ephemeral. Anything but a plain `false` counts.
fn is_marked(block: &Block) -> bool {
    let mut marks = ["sensitive", "ephemeral"]
        .into_iter()
        .filter_map(|name| block.body.attribute(name));
    marks.any(|mark| mark.value.as_literal().and_then(|value| value.as_bool()) != Some(false))
}

/// The kind of block that a nested block is or, if it is `dynamic`, makes.
fn block_name(block: &Block) -> &Rc<str> {
    block
        .labels
        .first()
        .filter(|_| &*block.kind == "dynamic")
        .map_or(&block.kind, |label| &label.text)
}
