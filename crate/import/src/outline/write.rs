//! Writes an outline as `.tf` files, in which each argument is a list of what it refers to.

use std::mem::discriminant;
use std::rc::Rc;

use planground_lang::{MemoryFiles, quote};
use planground_planner::outline::{Block, Declaration, Module, Outline, Provider, Reference};
use planground_planner::{Mode, ResourceName};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hcl::HclBlock;
use crate::names::{Names, Namespace};

const HEADING: &str = "\
# This is an outline of your configuration.
# Each argument lists only what it refers to.
# planground takes the dependencies from it,
# and never evaluates it. Delete a reference
# to see how much time that dependency costs.
";

/// The expression for a required argument that refers to nothing.
const NO_REFERENCES: &str = "[]";

/// The root module goes to `main.tf`, and the others to `modules/NAME/main.tf`. Modules that have
/// the same outline share a folder.
pub(crate) fn write(outline: &Outline, names: &Names) -> MemoryFiles {
    let mut files = MemoryFiles::new();
    let mut folders = vec![String::new(); outline.len()];
    let mut folder_by_text: FxHashMap<String, String> = FxHashMap::default();
    let mut uses_of_name: FxHashMap<String, u32> = FxHashMap::default();

    // A caller needs the folders of the modules that it calls, and those come after it.
    for (position, module) in outline.iter().enumerate().rev() {
        let call = module.path.steps().last();
        let writer = ModuleWriter {
            names,
            folders: &folders,
            is_root: call.is_none(),
        };
        let text = writer.module(module);

        let Some(call) = call else {
            files.insert("main.tf", format!("{HEADING}\n{text}"));
            continue;
        };
        let folder = folder_by_text.entry(text).or_insert_with_key(|text| {
            // Some file systems ignore the case of names.
            let mut folder = names.name(Namespace::Module, &call.name).to_lowercase();
            let uses = uses_of_name.entry(folder.clone()).or_default();
            *uses += 1;
            if *uses > 1 {
                folder += &format!(".{uses}");
            }

            files.insert(&format!("modules/{folder}/main.tf"), text.as_str());
            folder
        });
        folders[position] = folder.clone();
    }
    files
}

struct ModuleWriter<'a> {
    names: &'a Names,
    /// The folder of each module that has been written, by its position in the outline.
    folders: &'a [String],
    is_root: bool,
}

impl ModuleWriter<'_> {
    fn module(&self, module: &Module) -> String {
        let mut sections = Vec::new();
        let terraform = self.terraform_block(module);
        if !terraform.is_empty() {
            sections.push(terraform.to_string());
        }

        let is_same_kind =
            |a: &Block, b: &Block| discriminant(&a.declaration) == discriminant(&b.declaration);
        for group in module.blocks.chunk_by(is_same_kind) {
            let texts = group.iter().filter_map(|block| self.block(block));
            match group[0].declaration {
                Declaration::Local(_) => sections.push(self.locals(group).to_string()),
                // Most variables take one line, so they get no blank lines between them.
                Declaration::Variable(_) => sections.push(texts.collect()),
                _ => sections.extend(texts),
            }
        }
        sections.join("\n")
    }

    /// Lists the providers whose source does not follow from their name.
    fn terraform_block(&self, module: &Module) -> HclBlock {
        let mut required = HclBlock::new("required_providers");
        for (name, source) in &module.providers {
            let source = self.names.provider(source);
            let implied_name = source.strip_prefix("hashicorp/").unwrap_or(source);
            if &**name != implied_name && &**name != "terraform" {
                required.set(name, format!("{{ source = {} }}", quote(source)));
            }
        }

        let mut terraform = HclBlock::new("terraform");
        terraform.nest_unless_empty(required);
        terraform
    }

    fn locals(&self, group: &[Block]) -> HclBlock {
        let mut locals = HclBlock::new("locals");
        for block in group {
            if let Declaration::Local(name) = &block.declaration {
                locals.set(&self.names.name(Namespace::Local, name), self.value(block));
            }
        }
        locals
    }

    /// Returns `None` for a declaration that is not written as a block of its own.
    fn block(&self, block: &Block) -> Option<String> {
        let written = match &block.declaration {
            Declaration::Variable(name) => return Some(self.variable(block, name)),
            Declaration::Local(_) => return None,
            // No operation waits for an output of the root module.
            Declaration::Output(_) if self.is_root => return None,
            Declaration::Output(name) => self.output(block, name),
            Declaration::Provider(provider) => self.provider_block(block, provider),
            Declaration::Call {
                name,
                module,
                providers,
            } => self.call(block, name, &self.folders[*module], providers),
            Declaration::Resource {
                name,
                provider,
                in_check,
                ..
            } => {
                let resource = self.resource(block, name, provider);
                if *in_check {
                    self.check_around(resource, name)
                } else {
                    resource
                }
            }
        };
        Some(written.to_string())
    }

    fn variable(&self, block: &Block, name: &Rc<str>) -> String {
        let header = self.header("variable", Namespace::Variable, name);

        // A validation adds a dependency only if it refers to something other than its variable.
        let itself = Reference::Variable(name.clone());
        if block.conditions.iter().all(|used| *used == itself) {
            return format!("{header} {{ default = null }}\n");
        }

        let mut variable = HclBlock::new(header);
        variable.set("default", "null");
        variable.nest_unless_empty(condition("validation", self.list(&block.conditions)));
        variable.to_string()
    }

    fn output(&self, block: &Block, name: &Rc<str>) -> HclBlock {
        let mut output = HclBlock::new(self.header("output", Namespace::Output, name));
        output.set("value", self.value(block));
        output.set_optional("depends_on", self.list(&block.depends_on));
        output.nest_unless_empty(condition("precondition", self.list(&block.conditions)));
        output
    }

    fn provider_block(&self, block: &Block, (name, alias): &Provider) -> HclBlock {
        let mut provider = HclBlock::new(format!("provider \"{name}\""));
        if let Some(alias) = alias {
            provider.set("alias", quote(&self.names.name(Namespace::Alias, alias)));
        }
        self.add_arguments(&mut provider, block);
        provider
    }

    fn call(
        &self,
        block: &Block,
        name: &Rc<str>,
        folder: &str,
        providers: &[(Provider, Provider)],
    ) -> HclBlock {
        let mut call = HclBlock::new(self.header("module", Namespace::Module, name));
        let modules_folder = if self.is_root { "./modules" } else { ".." };
        call.set("source", quote(&format!("{modules_folder}/{folder}")));

        if !providers.is_empty() {
            let entries: Vec<String> = providers
                .iter()
                .map(|(inside, outside)| {
                    format!("{} = {}", self.provider(inside), self.provider(outside))
                })
                .collect();
            call.set("providers", format!("{{ {} }}", entries.join(", ")));
        }

        self.add_arguments(&mut call, block);
        call.nest_unless_empty(self.lifecycle(block));
        call
    }

    fn resource(&self, block: &Block, name: &ResourceName, provider: &Provider) -> HclBlock {
        let ResourceName { mode, kind, name } = self.names.resource(name);
        let keyword = mode.prefix().unwrap_or("resource");
        let mut resource = HclBlock::new(format!("{keyword} \"{kind}\" \"{name}\""));

        let (provider_name, alias) = provider;
        if alias.is_some() || kind.split('_').next() != Some(&**provider_name) {
            resource.set("provider", self.provider(provider));
        }
        self.add_arguments(&mut resource, block);

        // `time_sleep` is the only built-in type that has a required argument.
        let is_time_sleep = mode == Mode::Managed && &*kind == "time_sleep";
        let is_duration = |name: &str| name.ends_with("_duration");
        if is_time_sleep && !resource.argument_names().any(is_duration) {
            resource.set("create_duration", NO_REFERENCES);
        }

        let mut provisioner = HclBlock::new("provisioner \"local-exec\"");
        provisioner.set_optional("command", self.list(&block.provisioners));
        resource.nest_unless_empty(provisioner);
        resource.nest_unless_empty(self.lifecycle(block));
        resource
    }

    /// A `check` block needs an assertion, and that must refer to something.
    fn check_around(&self, data_source: HclBlock, name: &ResourceName) -> HclBlock {
        let address = self.names.resource(name);
        let mut check = HclBlock::new(format!("check \"{}_{}\"", address.kind, address.name));
        check.nest(data_source);
        check.nest(condition("assert", Some(format!("[{address}]"))));
        check
    }

    fn lifecycle(&self, block: &Block) -> HclBlock {
        let mut lifecycle = HclBlock::new("lifecycle");
        if let Some(("enabled", references)) = &block.repetition {
            lifecycle.set("enabled", self.required_list(references));
        }
        if let Declaration::Resource {
            create_before_destroy: true,
            ..
        } = block.declaration
        {
            lifecycle.set("create_before_destroy", "true");
        }
        lifecycle.set_optional("replace_triggered_by", self.list(&block.triggers));
        lifecycle.nest_unless_empty(condition("postcondition", self.list(&block.conditions)));
        lifecycle
    }

    /// Adds `count` or `for_each`, the arguments that refer to something, and `depends_on`.
    fn add_arguments(&self, out: &mut HclBlock, block: &Block) {
        let mut repetition = None;
        if let Some((name @ ("count" | "for_each"), references)) = &block.repetition {
            out.set(name, self.required_list(references));
            repetition = Some(*name);
        }

        for (name, references) in &block.arguments {
            let name = match block.declaration {
                Declaration::Call { .. } => self.names.name(Namespace::Variable, name),
                _ => name.clone(),
            };

            // `each.value` can carry a value from another resource. The instance's own key cannot,
            // and matters only as an index into something else.
            let mut items = self.items(references);
            if repetition == Some("for_each") && references.contains(&Reference::EachValue) {
                items.push("each.value".to_owned());
            }
            if items.is_empty() {
                continue;
            }
            if references.contains(&Reference::OwnKey) {
                items.extend(repetition.map(own_key));
            }
            out.set(&name, bracketed(&items));
        }

        out.set_optional("depends_on", self.list(&block.depends_on));
    }

    fn header(&self, keyword: &str, namespace: Namespace, name: &Rc<str>) -> String {
        format!("{keyword} \"{}\"", self.names.name(namespace, name))
    }

    fn provider(&self, (name, alias): &Provider) -> String {
        match alias {
            Some(alias) => format!("{name}.{}", self.names.name(Namespace::Alias, alias)),
            None => name.to_string(),
        }
    }

    /// The expression of a local or an output.
    fn value(&self, block: &Block) -> String {
        match block.arguments.first() {
            Some((_, references)) => self.required_list(references),
            None => NO_REFERENCES.to_owned(),
        }
    }

    fn required_list(&self, references: &[Reference]) -> String {
        bracketed(&self.items(references))
    }

    /// Returns `None` if the list would be empty.
    fn list(&self, references: &[Reference]) -> Option<String> {
        let items = self.items(references);
        (!items.is_empty()).then(|| bracketed(&items))
    }

    /// The text of each distinct reference, apart from those to `count` and `each`.
    fn items(&self, references: &[Reference]) -> Vec<String> {
        let mut seen = FxHashSet::default();
        references
            .iter()
            .filter(|reference| seen.insert(*reference))
            .filter_map(|reference| self.reference(reference))
            .collect()
    }

    fn reference(&self, reference: &Reference) -> Option<String> {
        let names = self.names;
        Some(match reference {
            Reference::Variable(name) => format!("var.{}", names.name(Namespace::Variable, name)),
            Reference::Local(name) => format!("local.{}", names.name(Namespace::Local, name)),
            Reference::Resource(name, key) => format!("{}{}", names.resource(name), names.key(key)),
            Reference::Call(name, key, output) => {
                let name = names.name(Namespace::Module, name);
                let call = format!("module.{name}{}", names.key(key));
                match output {
                    Some(output) => format!("{call}.{}", names.name(Namespace::Output, output)),
                    None => call,
                }
            }
            Reference::OwnKey | Reference::EachValue => return None,
        })
    }
}

/// How an instance refers to its own key, in a block that has `count` or `for_each`.
fn own_key(repetition: &str) -> String {
    match repetition {
        "count" => "count.index".to_owned(),
        _ => "each.key".to_owned(),
    }
}

/// A block such as `precondition`. It is empty, and so is left out, if there is no expression.
fn condition(kind: &str, expression: Option<String>) -> HclBlock {
    let mut block = HclBlock::new(kind);
    if let Some(expression) = expression {
        block.set("condition", expression);
        block.set("error_message", "\"\"");
    }
    block
}

fn bracketed(items: &[String]) -> String {
    format!("[{}]", items.join(", "))
}
