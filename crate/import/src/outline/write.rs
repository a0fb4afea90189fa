//! Writes an outline as `.tf` files.

use std::rc::Rc;

use planground_lang::{MemoryFiles, quote};
use planground_planner::outline::{Block, Declaration, Module, Outline, Provider, Reference};
use planground_planner::{Key, Mode, ResourceName};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::{Names, Namespace};

const HEADING: &str = "\
# The outline of an imported configuration.
# Each argument lists only what it refers to.
# It gives the edges, and is never evaluated.
# Remove a reference to see what it costs.
";

/// The root goes to `main.tf`, and each distinct module to `modules/NAME/main.tf`.
pub(crate) fn write(outline: &Outline, names: &Names, files: &mut MemoryFiles) {
    let mut folders = vec![String::new(); outline.len()];
    let mut by_text: FxHashMap<String, String> = FxHashMap::default();
    let mut taken: FxHashMap<String, u32> = FxHashMap::default();
    for (index, module) in outline.iter().enumerate().rev() {
        let text = Writer {
            names,
            folders: &folders,
            is_root: index == 0,
        }
        .module(module);
        let Some(call) = module.path.steps().last() else {
            return files.insert("main.tf", format!("{HEADING}\n{text}"));
        };
        let new_folder = |text: &String| {
            // Folders that differ only in case are the same one on some systems.
            let name = names.name(Namespace::Module, &call.name).to_lowercase();
            let count = taken
                .entry(name.clone())
                .and_modify(|count| *count += 1)
                .or_insert(1);
            let folder = if *count == 1 {
                name
            } else {
                format!("{name}.{count}")
            };
            files.insert(&format!("modules/{folder}/main.tf"), text.as_str());
            folder
        };
        folders[index] = by_text.entry(text).or_insert_with_key(new_folder).clone();
    }
}

type Argument = (String, String);

/// A block, with its arguments aligned as `terraform fmt` would.
fn block_text(header: &str, arguments: &[Argument], nested: &[String]) -> String {
    if arguments.is_empty() && nested.is_empty() {
        return format!("{header} {{}}\n");
    }
    let width = arguments
        .iter()
        .map(|(name, _)| name.chars().count())
        .max()
        .unwrap_or(0);
    let own = arguments
        .iter()
        .map(|(name, value)| format!("  {name:width$} = {value}\n"));
    let inner = nested
        .iter()
        .flat_map(|block| block.lines())
        .map(|line| format!("  {line}\n"));
    format!("{header} {{\n{}}}\n", own.chain(inner).collect::<String>())
}

fn condition(kind: &str, test: String) -> String {
    block_text(
        kind,
        &[
            ("condition".into(), test),
            ("error_message".into(), "\"\"".into()),
        ],
        &[],
    )
}

struct Writer<'a> {
    names: &'a Names,
    /// Of the modules that have been written.
    folders: &'a [String],
    is_root: bool,
}

impl Writer<'_> {
    fn module(&self, module: &Module) -> String {
        let requirement = |(name, source): &(Rc<str>, Rc<str>)| {
            let source = self.names.provider(source);
            let is_implied = source.strip_prefix("hashicorp/").unwrap_or(source) == &**name
                || &**name == "terraform";
            (!is_implied).then(|| {
                (
                    name.to_string(),
                    format!("{{ source = {} }}", quote(source)),
                )
            })
        };
        let required: Vec<Argument> = module.providers.iter().filter_map(requirement).collect();
        let mut texts = Vec::new();
        if !required.is_empty() {
            texts.push(block_text(
                "terraform",
                &[],
                &[block_text("required_providers", &required, &[])],
            ));
        }
        let kind = |block: &Block| std::mem::discriminant(&block.declaration);
        for group in module.blocks.chunk_by(|a, b| kind(a) == kind(b)) {
            let each = group.iter().filter_map(|block| self.block(block));
            match group[0].declaration {
                Declaration::Local(_) => texts.push(self.locals(group)),
                Declaration::Variable(_) => texts.push(each.collect()),
                _ => texts.extend(each),
            }
        }
        texts.join("\n")
    }

    fn locals(&self, group: &[Block]) -> String {
        let local = |block: &Block| match &block.declaration {
            Declaration::Local(name) => Some((
                self.names.name(Namespace::Local, name).to_string(),
                self.value(block),
            )),
            _ => None,
        };
        block_text(
            "locals",
            &group.iter().filter_map(local).collect::<Vec<_>>(),
            &[],
        )
    }

    fn value(&self, block: &Block) -> String {
        block
            .arguments
            .first()
            .and_then(|(_, references)| self.list(references, None))
            .unwrap_or_else(|| "[]".into())
    }

    fn block(&self, block: &Block) -> Option<String> {
        let label = |kind: &str, namespace, name| {
            format!("{kind} \"{}\"", self.names.name(namespace, name))
        };
        let checks = |kind| {
            Vec::from_iter(
                self.list(&block.conditions, None)
                    .map(|test| condition(kind, test)),
            )
        };
        Some(match &block.declaration {
            Declaration::Variable(name) => {
                let header = label("variable", Namespace::Variable, name);
                match block
                    .conditions
                    .iter()
                    .all(|reference| *reference == Reference::Variable(name.clone()))
                {
                    true => format!("{header} {{ default = null }}\n"),
                    false => block_text(
                        &header,
                        &[("default".into(), "null".into())],
                        &checks("validation"),
                    ),
                }
            }
            // Nothing waits for the root's outputs.
            Declaration::Output(_) if self.is_root => return None,
            Declaration::Output(name) => {
                let arguments: Vec<_> = [("value".into(), self.value(block))]
                    .into_iter()
                    .chain(self.depends_on(block))
                    .collect();
                block_text(
                    &label("output", Namespace::Output, name),
                    &arguments,
                    &checks("precondition"),
                )
            }
            Declaration::Provider((name, alias)) => {
                let alias = alias.iter().map(|alias| {
                    (
                        "alias".into(),
                        quote(&self.names.name(Namespace::Alias, alias)),
                    )
                });
                block_text(
                    &format!("provider \"{name}\""),
                    &self.arguments(block, alias.collect()),
                    &[],
                )
            }
            Declaration::Call {
                name,
                module,
                providers,
            } => {
                let source = format!(
                    "{}/{}",
                    if self.is_root { "./modules" } else { ".." },
                    self.folders[*module]
                );
                let mut first = vec![("source".into(), quote(&source))];
                let pair = |(inside, outside): &_| {
                    format!("{} = {}", self.provider(inside), self.provider(outside))
                };
                let passed: Vec<String> = providers.iter().map(pair).collect();
                first.extend(
                    (!passed.is_empty())
                        .then(|| ("providers".into(), format!("{{ {} }}", passed.join(", ")))),
                );
                let nested = Vec::from_iter(self.lifecycle(block, false));
                block_text(
                    &label("module", Namespace::Module, name),
                    &self.arguments(block, first),
                    &nested,
                )
            }
            Declaration::Resource {
                name,
                provider,
                create_before_destroy,
                in_check,
            } => {
                let text = self.resource(block, name, provider, *create_before_destroy);
                let ResourceName { kind, name, .. } = self.names.resource(name);
                match in_check {
                    true => block_text(
                        &format!("check \"{kind}_{name}\""),
                        &[],
                        &[text, condition("assert", "true".into())],
                    ),
                    false => text,
                }
            }
            Declaration::Local(_) => return None,
        })
    }

    fn resource(
        &self,
        block: &Block,
        name: &ResourceName,
        provider: &Provider,
        create_first: bool,
    ) -> String {
        let is_implied = provider.1.is_none() && name.kind.split('_').next() == Some(&*provider.0);
        let chosen = (!is_implied).then(|| ("provider".into(), self.provider(provider)));
        let mut arguments = self.arguments(block, Vec::from_iter(chosen));
        // The one built-in type with a required argument.
        if (name.mode, &*name.kind) == (Mode::Managed, "time_sleep")
            && !arguments
                .iter()
                .any(|(name, _)| name.ends_with("_duration"))
        {
            arguments.push(("create_duration".into(), "[]".into()));
        }
        let provisioner = (self.list(&block.provisioners, None)).map(|list| {
            block_text(
                "provisioner \"local-exec\"",
                &[("command".into(), list)],
                &[],
            )
        });
        let nested: Vec<String> = provisioner
            .into_iter()
            .chain(self.lifecycle(block, create_first))
            .collect();
        let ResourceName { mode, kind, name } = self.names.resource(name);
        block_text(
            &format!(
                "{} \"{kind}\" \"{name}\"",
                mode.prefix().unwrap_or("resource")
            ),
            &arguments,
            &nested,
        )
    }

    fn lifecycle(&self, block: &Block, create_first: bool) -> Option<String> {
        let enabled = block
            .repetition
            .as_ref()
            .filter(|(name, _)| *name == "enabled");
        let arguments = [
            (
                "enabled",
                enabled.map(|(_, references)| {
                    self.list(references, None).unwrap_or_else(|| "[]".into())
                }),
            ),
            ("create_before_destroy", create_first.then(|| "true".into())),
            ("replace_triggered_by", self.list(&block.triggers, None)),
        ];
        let arguments: Vec<_> = arguments
            .into_iter()
            .filter_map(|(name, value)| Some((name.into(), value?)))
            .collect();
        let nested = Vec::from_iter(
            self.list(&block.conditions, None)
                .map(|test| condition("postcondition", test)),
        );
        (!arguments.is_empty() || !nested.is_empty())
            .then(|| block_text("lifecycle", &arguments, &nested))
    }

    /// Arguments that refer to nothing are left out.
    fn arguments(&self, block: &Block, mut all: Vec<Argument>) -> Vec<Argument> {
        let repetition = block
            .repetition
            .as_ref()
            .filter(|(name, _)| *name != "enabled");
        all.extend(repetition.map(|(name, it)| {
            (
                name.to_string(),
                self.list(it, None).unwrap_or_else(|| "[]".into()),
            )
        }));
        let own_key = repetition.map(|(name, _)| {
            if *name == "count" {
                "count.index"
            } else {
                "each.key"
            }
        });
        let is_call = matches!(block.declaration, Declaration::Call { .. });
        all.extend(block.arguments.iter().filter_map(|(name, references)| {
            let name = if is_call {
                self.names.name(Namespace::Variable, name)
            } else {
                name.clone()
            };
            Some((name.to_string(), self.list(references, own_key)?))
        }));
        all.extend(self.depends_on(block));
        all
    }

    fn depends_on(&self, block: &Block) -> Option<Argument> {
        Some(("depends_on".into(), self.list(&block.depends_on, None)?))
    }

    fn provider(&self, (name, alias): &Provider) -> String {
        alias.as_ref().map_or(name.to_string(), |alias| {
            format!("{name}.{}", self.names.name(Namespace::Alias, alias))
        })
    }

    /// `None` if nothing but the block's own key is referred to.
    fn list(&self, references: &[Reference], own_key: Option<&str>) -> Option<String> {
        let mut seen = FxHashSet::default();
        let distinct = references
            .iter()
            .filter(|reference| seen.insert(*reference));
        let mut written: Vec<String> = distinct
            .filter_map(|reference| self.reference(reference))
            .collect();
        written.extend(
            (own_key == Some("each.key") && references.contains(&Reference::EachValue))
                .then(|| "each.value".into()),
        );
        written.first()?;
        written.extend(
            own_key
                .filter(|_| references.contains(&Reference::OwnKey))
                .map(String::from),
        );
        Some(format!("[{}]", written.join(", ")))
    }

    fn reference(&self, reference: &Reference) -> Option<String> {
        let names = self.names;
        let key = |key: &Key| names.key(key);
        Some(match reference {
            Reference::Variable(name) => format!("var.{}", names.name(Namespace::Variable, name)),
            Reference::Local(name) => format!("local.{}", names.name(Namespace::Local, name)),
            Reference::Resource(name, index) => format!("{}{}", names.resource(name), key(index)),
            Reference::Call(name, index, output) => {
                let output = output
                    .as_ref()
                    .map(|output| format!(".{}", names.name(Namespace::Output, output)));
                format!(
                    "module.{}{}{}",
                    names.name(Namespace::Module, name),
                    key(index),
                    output.unwrap_or_default()
                )
            }
            Reference::OwnKey | Reference::EachValue => return None,
        })
    }
}
