//! One set of settings to compare, with the scenario's own and the overrides folded in.

use std::rc::Rc;

use planground_lang::{Diagnostic, Value};
use planground_planner::{Dialect, Input, Surroundings};
use planground_sim::{Dependencies, Order};

use crate::file::{BEFORE, CHANGE, VARIANT};
use crate::{Block, Origin};

/// Command-line flags. Each wins over `scenario.hcl`, in every variant.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// `--var` and `--var-file`, in the order given. They come on top of the change's own
    /// variables.
    pub inputs: Vec<Input>,
    /// Unless it is empty, each list of addresses takes the place of the change's.
    pub targets: Vec<String>,
    pub excludes: Vec<String>,
    pub replace: Vec<String>,
    pub destroy: Option<bool>,
    pub refresh: Option<bool>,
    pub parallelism: Option<u32>,
    pub dialect: Option<Dialect>,
    /// The path of a state file, which takes the place of `before`.
    pub state: Option<String>,
    pub seed: Option<u64>,
    /// The edition of the profiles for a scenario that names none, as a link records it.
    pub profiles: Option<u32>,
    /// Set for a folder, which is then read as Terraform would read it. Unlike flags, what that
    /// finds gives way to `scenario.hcl`. A link has none, so that it runs alike everywhere.
    pub environment: Option<Environment>,
}

/// What a process would tell Terraform. A folder that is dropped on the page has the default, which
/// holds nothing.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// The name, without its prefix, and the text of each `TF_VAR_` setting.
    pub variables: Vec<(Rc<str>, Rc<str>)>,
    /// `TF_WORKSPACE`
    pub workspace: Option<Rc<str>>,
    /// The absolute path of the scenario's folder, with forward slashes, if it lies on a disk.
    pub folder: Option<String>,
}

/// Plain data: to try other settings, change a clone and give it to [`crate::Scenario::prepare`].
#[derive(Clone, Debug)]
pub struct Variant {
    pub name: Rc<str>,
    /// `parallelism`, `stock`, `dependencies`, `order`, `dialect` and `unknowns`. It holds no
    /// nested blocks.
    pub settings: Block,
    pub before: Option<Block>,
    /// The scenario says `exists = false`, so no local state may take the place of `before`.
    pub starts_from_nothing: bool,
    pub change: Block,
    /// Variables from the command line.
    pub inputs: Vec<Input>,
    /// What [`Overrides::environment`] holds, unless the variant's plan is imported.
    pub environment: Environment,
    /// The variant's own. [`crate::Planned::limits`] adds those in the configuration.
    pub limits: Vec<Rc<Block>>,
    pub rollouts: Vec<Rc<Block>>,
    /// The variant's own `simulate` blocks, which come on top of [`crate::Scenario::simulate`].
    pub simulate: Vec<Rc<Block>>,
}

impl Variant {
    /// The variants of a file, or the one named `default` if it has none.
    pub(crate) fn all(root: &Block, overrides: &Overrides) -> Result<Vec<Variant>, Diagnostic> {
        let mut written: Vec<Rc<Block>> = root.nested("variant").cloned().collect();
        if written.is_empty() {
            written.push(Rc::new(Block {
                label: "default".into(),
                ..Block::new(&VARIANT, Origin::Default)
            }));
        }
        written
            .iter()
            .map(|block| Variant::new(root, block).overridden(overrides))
            .collect()
    }

    fn new(root: &Block, block: &Block) -> Variant {
        let layered = |name| {
            root.nested(name)
                .chain(block.nested(name))
                .map(|it| Block::clone(it))
                .reduce(overlay)
        };
        Variant {
            name: block.label.clone(),
            settings: Block {
                blocks: Vec::new(),
                ..block.clone()
            },
            before: layered("before").filter(|before| before.flag("exists")),
            starts_from_nothing: layered("before").is_some_and(|before| !before.flag("exists")),
            change: layered("change").unwrap_or_else(|| Block::new(&CHANGE, Origin::Default)),
            inputs: Vec::new(),
            environment: Environment::default(),
            limits: block.nested("limit").cloned().collect(),
            rollouts: block.nested("rolling").cloned().collect(),
            simulate: block.nested("simulate").cloned().collect(),
        }
    }

    fn overridden(mut self, overrides: &Overrides) -> Result<Variant, Diagnostic> {
        let Overrides {
            inputs,
            targets,
            excludes,
            replace,
            destroy,
            refresh,
            parallelism,
            dialect,
            state,
            ..
        } = overrides;
        self.inputs.clone_from(inputs);
        for (name, addresses) in [
            ("target", targets),
            ("exclude", excludes),
            ("replace", replace),
        ] {
            if !addresses.is_empty() {
                let list = Value::tuple(
                    addresses
                        .iter()
                        .map(|address| Value::string(address.as_str()))
                        .collect(),
                );
                let as_flag = |error: Diagnostic| {
                    Diagnostic::error(format!("Invalid address for --{name}"), &error.detail)
                };
                self.change.set(name, &list).map_err(as_flag)?;
            }
        }
        for (name, flag) in [("destroy", destroy), ("refresh", refresh)] {
            flag.map_or(Ok(()), |flag| self.change.set(name, &Value::bool(flag)))?;
        }
        if let Some(parallelism) = parallelism {
            self.settings
                .set("parallelism", &Value::int((*parallelism).into()))?;
        }
        if let Some(dialect) = dialect {
            let name = if *dialect == Dialect::OpenTofu {
                "opentofu"
            } else {
                "terraform"
            };
            self.settings.set("dialect", &Value::string(name))?;
        }
        if let Some(state) = state {
            self.before
                .insert(Block::new(&BEFORE, Origin::Override))
                .set("state", &Value::string(state.as_str()))?;
        }
        Ok(self)
    }

    /// The block whose `source` is the folder of the earlier configuration.
    pub fn source_of<'a>(&'a self, before: &'a Block) -> &'a Block {
        if before.get("source").is_some() {
            before
        } else {
            &self.change
        }
    }

    /// What both the change and `before` take from outside their own settings.
    pub(crate) fn surroundings(&self) -> Surroundings {
        Surroundings {
            variables: self.environment.variables.clone(),
            workspace: self.change.text("workspace"),
            is_whole_disk: self.environment.folder.is_some(),
        }
    }

    pub fn parallelism(&self) -> u32 {
        self.settings.count("parallelism").unwrap_or(1)
    }

    pub(crate) fn is_stock(&self) -> bool {
        self.settings.flag("stock")
    }

    pub fn dependencies(&self) -> Dependencies {
        if self.chooses("dependencies", "instance") {
            Dependencies::Instance
        } else {
            Dependencies::Resource
        }
    }

    pub fn order(&self) -> Order {
        match self.settings.text("order").as_deref() {
            Some("random") => Order::Random,
            Some("critical_path") => Order::CriticalPath,
            _ => Order::Ready,
        }
    }

    pub fn dialect(&self) -> Dialect {
        if self.chooses("dialect", "opentofu") {
            Dialect::OpenTofu
        } else {
            Dialect::Terraform
        }
    }

    pub fn has_legacy_unknowns(&self) -> bool {
        self.chooses("unknowns", "legacy")
    }

    /// Whether existing objects are read on the clock.
    pub(crate) fn includes_refresh(&self) -> bool {
        self.change.flag("include_refresh") && self.change.flag("refresh")
    }

    /// Whether it shows an imported plan's real run, and simulates nothing.
    pub fn replays(&self) -> bool {
        self.change.flag("replay")
    }

    fn chooses(&self, name: &str, choice: &str) -> bool {
        self.settings.text(name).as_deref() == Some(choice)
    }
}

/// A variant's `before` or `change` over the scenario's, setting by setting.
fn overlay(mut base: Block, over: Block) -> Block {
    let is_state = |setting: &crate::Setting| setting.spec.name == "state";
    let is_switch = |setting: &crate::Setting| setting.spec.name == "exists";
    if let Some(first) = over.settings.iter().find(|setting| !is_switch(setting)) {
        // A state file and a configuration are two ways to say what exists, so the one given later
        // holds alone.
        base.settings
            .retain(|setting| is_switch(setting) || is_state(setting) == is_state(first));
    }
    over.settings
        .into_iter()
        .for_each(|setting| base.put(setting));
    Block {
        header: over.header,
        origin: over.origin,
        ..base
    }
}
