//! What Terraform picks up in and around a folder without being told to: `TF_VAR_` settings, the
//! selected workspace and that workspace's local state.

use std::rc::Rc;

use planground_lang::{Diagnostic, MemoryFiles, Sources, Value, decode, json, path, quote};
use planground_planner::{Backend, DEFAULT_WORKSPACE, LocalBackend, automatic_variable_files};

use crate::Environment;
use crate::file::BEFORE;
use crate::{Block, Origin, Scenario, Variant};

/// Where `terraform init` keeps its records, within the root module's folder.
pub const DATA_FOLDER: &str = ".terraform";

/// Something that bears on the run, and that neither `scenario.hcl` nor a flag names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Discovery {
    /// The name of a declared variable that has a `TF_VAR_` setting.
    Variable(Rc<str>),
    /// A variable file that a listing of the folder hides, such as `.auto.tfvars`.
    HiddenVariableFile(String),
    /// `selected_by` is a file or a setting.
    Workspace {
        name: Rc<str>,
        selected_by: String,
    },
    State(String),
    /// The state is kept by a backend of this type, so the plan starts from nothing.
    RemoteBackend(Rc<str>),
    /// The local backend keeps the state outside the files that can be read, so the plan starts
    /// from nothing.
    StateOutOfReach(String),
}

impl Scenario {
    /// Fills in what each variant leaves open. An imported plan already says all of it.
    pub(crate) fn discover(&mut self, environment: &Environment) -> Result<(), Diagnostic> {
        let mut variants = std::mem::take(&mut self.variants);
        for variant in variants
            .iter_mut()
            .filter(|variant| variant.change.get("plan").is_none())
        {
            variant.environment = environment.clone();
            self.discover_variables(variant);

            let folder = self
                .sources
                .real_folder(&variant.change.text("source").unwrap_or_default());
            let backend = self.backend(variant, &folder);
            if variant.change.get("workspace").is_none() {
                self.discover_workspace(variant, &folder, &backend)?;
            }
            if variant.before.is_none() && !variant.starts_from_nothing {
                self.discover_state(variant, &folder, &backend)?;
            }
        }
        self.variants = variants;
        Ok(())
    }

    /// Refuses the names that Terraform refuses, wherever they were given.
    pub(crate) fn check_workspaces(&self) -> Result<(), Diagnostic> {
        for change in self.variants.iter().map(|variant| &variant.change) {
            if let (Some(name), Some(setting)) = (change.text("workspace"), change.get("workspace"))
            {
                check_workspace_name(&name, "scenario.hcl")
                    .map_err(|error| error.at(setting.span))?;
            }
        }
        Ok(())
    }

    fn note(&mut self, discovery: Discovery) {
        if !self.discoveries.contains(&discovery) {
            self.discoveries.push(discovery);
        }
    }

    fn discover_variables(&mut self, variant: &Variant) {
        let before = variant
            .before
            .as_ref()
            .filter(|before| before.get("state").is_none());
        for block in [&variant.change]
            .into_iter()
            .chain(before.map(|before| variant.source_of(before)))
        {
            let Ok(configuration) = self.load(block, variant.dialect()) else {
                continue;
            };

            for (name, _) in &variant.environment.variables {
                if configuration.declares_variable(name) {
                    self.note(Discovery::Variable(name.clone()));
                }
            }
            for file in automatic_variable_files(&**self.sources.files(), configuration.folder()) {
                if file
                    .rsplit('/')
                    .next()
                    .is_some_and(|name| name.starts_with('.'))
                {
                    self.note(Discovery::HiddenVariableFile(file));
                }
            }
        }
    }

    /// `terraform init` records the backend together with any `-backend-config`, so its record is
    /// the more complete.
    fn backend(&self, variant: &Variant, folder: &str) -> Backend {
        let written = match self.configuration(variant) {
            Ok(configuration) => configuration.backend().cloned(),
            Err(_) => Backend::read(&self.sources, folder, variant.dialect()),
        };
        match (written, self.recorded_backend(folder)) {
            (Some(Backend::Local(_)) | None, Some(recorded @ Backend::Local(_)))
            | (None, Some(recorded)) => recorded,
            (Some(written), _) => written,
            (None, None) => Backend::Local(LocalBackend::default()),
        }
    }

    fn recorded_backend(&self, folder: &str) -> Option<Backend> {
        let text = self.peek(&path::join(
            folder,
            &format!("{DATA_FOLDER}/terraform.tfstate"),
        ))?;
        let scratch = Sources::new(Rc::new(MemoryFiles::new()));
        let record = json::parse(&scratch, scratch.add("", text))
            .ok()?
            .to_value();

        let backend = record.get("backend")?;
        Some(match backend.get("type")?.as_rc_str()? {
            kind if &**kind == "local" => Backend::Local(LocalBackend::new(backend.get("config")?)),
            kind => Backend::Remote {
                kind: kind.clone(),
                workspace: None,
            },
        })
    }

    /// Reads a file without making it part of the scenario. A link holds what such a file says,
    /// never the file: the record of a backend has its credentials.
    fn peek(&self, file: &str) -> Option<String> {
        Some(decode(&self.sources.files().read(file)?))
    }

    fn discover_workspace(
        &mut self,
        variant: &mut Variant,
        folder: &str,
        backend: &Backend,
    ) -> Result<(), Diagnostic> {
        let from_setting = || {
            Some((
                variant.environment.workspace.clone()?,
                "TF_WORKSPACE".to_owned(),
            ))
        };
        let from_file = || {
            let file = path::join(folder, &format!("{DATA_FOLDER}/environment"));
            let name: Rc<str> = self.peek(&file)?.trim().into();
            (!name.is_empty()).then_some((name, file))
        };
        let from_backend = || match backend {
            Backend::Remote {
                workspace: Some(name),
                ..
            } => Some((name.clone(), "the cloud block".to_owned())),
            _ => None,
        };
        let Some((name, selected_by)) = from_setting().or_else(from_file).or_else(from_backend)
        else {
            return Ok(());
        };

        if &*name != DEFAULT_WORKSPACE {
            check_workspace_name(&name, &selected_by)?;
            variant
                .change
                .set("workspace", &Value::string(name.clone()))?;
            self.note(Discovery::Workspace { name, selected_by });
        }
        Ok(())
    }

    fn discover_state(
        &mut self,
        variant: &mut Variant,
        folder: &str,
        backend: &Backend,
    ) -> Result<(), Diagnostic> {
        let local = match backend {
            Backend::Local(local) => local,
            Backend::Remote { kind, .. } => {
                self.note(Discovery::RemoteBackend(kind.clone()));
                return Ok(());
            }
        };

        let written = local.state_file(
            variant
                .change
                .text("workspace")
                .as_deref()
                .unwrap_or(DEFAULT_WORKSPACE),
        );
        let is_absolute = written.starts_with('/') || written.get(1..3) == Some(":/");
        let file = match &variant.environment.folder {
            Some(scenario) if is_absolute => path::relative(scenario, &written),
            _ if is_absolute => written,
            _ => path::join(folder, &written),
        };

        if self.sources.files().read(&file).is_some() {
            variant
                .before
                .insert(Block::new(&BEFORE, Origin::Override))
                .set("state", &Value::string(file.as_str()))?;
            self.note(Discovery::State(file));
        } else if variant.environment.folder.is_none() && (is_absolute || file.starts_with("../")) {
            self.note(Discovery::StateOutOfReach(file));
        }
        Ok(())
    }
}

/// A workspace's name must be able to stand in a URL's path as it is.
fn check_workspace_name(name: &str, given_in: &str) -> Result<(), Diagnostic> {
    const PUNCTUATION: &str = "-_.~$&+=:@";

    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || PUNCTUATION.contains(character);
    if !name.is_empty() && name.chars().all(is_allowed) {
        return Ok(());
    }
    let detail = format!(
        "{given_in} selects the workspace {}, a name that Terraform refuses.",
        quote(name)
    );
    Err(Diagnostic::error("Invalid workspace name", detail)
        .hint("Use letters, digits, dashes and underscores."))
}
