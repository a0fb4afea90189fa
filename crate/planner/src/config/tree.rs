//! Finds and loads the modules that a root module calls.

use std::rc::Rc;

use planground_lang::{Diagnostic, Evaluator, Settings, Sources, path};
use rustc_hash::FxHashMap;

use super::{
    NodeId,
    decode::decode,
    folder,
    installed::{Installed, read_manifest},
    model::{Call, Item, Module},
};
use crate::{
    Dialect, Key, ModulePath,
    limits::{MAX_DECLARATIONS, MAX_MODULE_DEPTH},
    problems::Problems,
};

pub(crate) type SiteId = u32;

/// A module at one place in the tree of calls. The root is site 0.
pub(crate) struct Site {
    pub module: Rc<Module>,
    /// With no keys.
    pub path: ModulePath,
    pub folder: String,
    /// What `terraform init` recorded of a module that is not local.
    pub installed: Option<Installed>,
    /// The calling site, and which of its calls this is.
    pub parent: Option<(SiteId, u32)>,
    /// One for each call, once everything has loaded.
    pub children: Vec<SiteId>,
    /// For each variable, which of the call's arguments sets it.
    pub inputs: Vec<Option<u32>>,
    /// The node of its first item. The others follow in the order of their slots.
    pub first_node: u32,
}

impl Site {
    pub fn node(&self, item: Item) -> NodeId {
        NodeId::new(self.first_node as usize + self.module.slot(item))
    }

    /// From this site up to the root.
    pub fn and_callers<'a>(&'a self, sites: &'a [Site]) -> impl Iterator<Item = &'a Site> {
        std::iter::successors(Some(self), |site| Some(&sites[site.parent?.0 as usize]))
    }
}

struct Loader<'a> {
    evaluator: Evaluator,
    dialect: Dialect,
    root: &'a str,
    modules: FxHashMap<String, Option<Rc<Module>>>,
    /// Each installed module by its key, once one has been needed.
    manifest: Option<FxHashMap<String, Installed>>,
    problems: &'a mut Problems,
}

/// A site lacks the children that could not be loaded.
pub(super) fn load(
    sources: &Rc<Sources>,
    root: &str,
    dialect: Dialect,
    problems: &mut Problems,
) -> Vec<Site> {
    let evaluator = Evaluator::new(sources.clone(), Settings::default());
    let mut loader = Loader {
        evaluator,
        dialect,
        root,
        modules: FxHashMap::default(),
        manifest: None,
        problems,
    };
    let Some(module) = loader.module(root) else {
        problems.add(
            folder::refuse_terragrunt(&**sources.files(), root)
                .unwrap_or_else(|| folder::nothing_in(root)),
        );
        return Vec::new();
    };
    let mut nodes = module.slots();
    let (path, folder) = (ModulePath::default(), root.to_owned());
    let mut sites = vec![Site {
        module,
        path,
        folder,
        installed: None,
        parent: None,
        children: vec![],
        inputs: vec![],
        first_node: 0,
    }];
    let mut next = 0;
    while let Some(module) = sites.get(next).map(|site| site.module.clone()) {
        for (index, call) in module.calls.iter().enumerate() {
            let Some(site) = loader.child(&sites, (next as SiteId, index as u32), nodes as u32)
            else {
                continue;
            };
            nodes += site.module.slots();
            if nodes > MAX_DECLARATIONS {
                let detail = format!(
                    "Counting each call, the modules hold more than {MAX_DECLARATIONS} declarations."
                );
                problems.error(call.header, "Configuration too large", detail);
                return Vec::new();
            }
            let id = sites.len() as SiteId;
            sites[next].children.push(id);
            sites.push(site);
        }
        next += 1;
    }
    sites
}

impl Loader<'_> {
    fn module(&mut self, folder: &str) -> Option<Rc<Module>> {
        if let Some(known) = self.modules.get(folder) {
            return known.clone();
        }
        let mut syntax = Problems::default();
        let blocks = folder::read(self.evaluator.sources(), folder, self.dialect, &mut syntax);
        // A block that did not parse would make every reference to it an error too.
        let is_broken = syntax.has_errors();
        self.problems.extend(syntax.into_sorted());
        let module = blocks.map(|blocks| match is_broken {
            true => Rc::new(Module {
                is_broken,
                ..Module::default()
            }),
            false => Rc::new(decode(blocks, &self.evaluator, self.problems)),
        });
        self.modules.insert(folder.to_owned(), module.clone());
        module
    }

    fn child(&mut self, sites: &[Site], parent: (SiteId, u32), first_node: u32) -> Option<Site> {
        let caller = &sites[parent.0 as usize];
        let call = &caller.module.calls[parent.1 as usize];
        let path = caller.path.child(call.name.clone(), Key::None);
        let (folder, installed) = self.locate(caller, call, &path)?;
        if caller.and_callers(sites).any(|site| site.folder == folder) {
            let detail = format!("{path} leads back to {folder}, so the calls would never end.");
            self.problems
                .error(call.source_span, "Module calls itself", detail);
            return None;
        }
        if path.steps().len() > MAX_MODULE_DEPTH {
            let detail = format!("Modules may nest {MAX_MODULE_DEPTH} deep.");
            self.problems
                .error(call.header, "Modules nested too deeply", detail);
            return None;
        }
        let Some(module) = self.module(&folder) else {
            let error = Diagnostic::error(
                "Module not found",
                format!("There is no .tf file in {folder}."),
            );
            let hint =
                format!("Add the module's files to the scenario, starting with {folder}/main.tf.");
            self.problems.add(error.at(call.source_span).hint(hint));
            return None;
        };
        let inputs = self.match_inputs(call, &module);
        for import in &module.imports {
            self.problems.error(
                import.header,
                "Invalid import configuration",
                "Only the root module can import.",
            );
        }
        Some(Site {
            module,
            path,
            folder,
            installed,
            parent: Some(parent),
            children: Vec::new(),
            inputs,
            first_node,
        })
    }

    fn locate(
        &mut self,
        caller: &Site,
        call: &Call,
        module: &ModulePath,
    ) -> Option<(String, Option<Installed>)> {
        let source = call.source.replace('\\', "/");
        if let Some(folder) = local_folder(self.evaluator.sources(), &caller.folder, &source) {
            return Some((folder, None));
        }
        let key: Vec<&str> = module.steps().iter().map(|step| &*step.name).collect();
        let installed = self.manifest().get(&key.join(".")).cloned();
        if installed.is_none() && !source.is_empty() {
            let detail =
                format!("{module} comes from \"{source}\", and nothing is downloaded here.");
            let mut error = Diagnostic::error("Module not installed", detail).at(call.source_span);
            if !self
                .evaluator
                .sources()
                .files()
                .list(&path::join(&caller.folder, &source))
                .is_empty()
            {
                error = error.hint(format!(
                    "A local path starts with ./ : write \"./{source}\"."
                ));
            }
            let copy = format!(
                "Or copy the module into the scenario, and set source = \"./modules/{}\".",
                call.name
            );
            self.problems.add(
                error
                    .hint("Run terraform init or terraform get, and include the .terraform/modules folder.")
                    .hint(copy),
            );
        }

        let installed = installed?;
        self.problems
            .take(installed.check(module, call, &|expr| expr.syntax.as_literal().cloned()))?;
        Some((installed.folder.clone(), Some(installed)))
    }

    fn manifest(&mut self) -> &FxHashMap<String, Installed> {
        self.manifest.get_or_insert_with(|| {
            self.problems
                .take(read_manifest(self.evaluator.sources(), self.root))
                .unwrap_or_default()
        })
    }

    fn match_inputs(&mut self, call: &Call, module: &Module) -> Vec<Option<u32>> {
        let mut inputs = vec![None; module.variables.len()];
        for (position, argument) in call
            .arguments
            .iter()
            .enumerate()
            .filter(|_| !module.is_broken)
        {
            match module.names.variables.get(&argument.name) {
                Some(variable) => inputs[*variable as usize] = Some(position as u32),
                None => {
                    let detail = format!("The module has no variable \"{}\".", argument.name);
                    let error =
                        Diagnostic::error("Unsupported argument", detail).at(argument.name_span);
                    let declared = module.variables.iter().map(|variable| &*variable.name);
                    match &*argument.name {
                        name @ ("parallelism" | "enabled") => self
                            .problems
                            .add(error.hint(format!("Put {name} in a lifecycle block."))),
                        name => self.problems.add_misspelt(error, name, declared),
                    }
                }
            }
        }
        for (variable, _) in module
            .variables
            .iter()
            .zip(&inputs)
            .filter(|(v, set)| v.default.is_none() && set.is_none())
        {
            let detail = format!(
                "The module's variable \"{}\" has no default, so set it here.",
                variable.name
            );
            let error = Diagnostic::error("Missing required argument", detail).at(call.header);
            self.problems
                .add(error.related(variable.header, "It is declared here."));
        }
        inputs
    }
}

/// The folder that a call from the module in `caller` leads to, whatever errors the configuration
/// has. `calls` names each call on the way from the root module.
pub fn module_folder(
    sources: &Sources,
    root: &str,
    caller: &str,
    calls: &[Rc<str>],
    source: &str,
) -> Option<String> {
    let installed = || {
        Some(
            read_manifest(sources, root)
                .ok()?
                .remove(&calls.join("."))?
                .folder,
        )
    };
    local_folder(sources, caller, source).or_else(installed)
}

/// The folder that a module's source names, if the source is a local path.
fn local_folder(sources: &Sources, caller: &str, source: &str) -> Option<String> {
    let source = source.replace('\\', "/");
    let is_local =
        source.starts_with("./") || source.starts_with("../") || matches!(&*source, "." | "..");
    is_local.then(|| sources.real_folder(&path::join(caller, &source)))
}
