//! Reports how a configuration disagrees with what is known of its providers. If it asks for another
//! major version of one, that is said once, in place of every name that may have changed since.

use std::rc::Rc;

use planground_lang::{Diagnostic, Span, parse_file, path};
use planground_provider::{Catalog, Release};

use super::{Configuration, contents::SchemaWarning, installed::version};
use crate::{address::without_host, problems::Problems};

const LOCK_FILE: &str = ".terraform.lock.hcl";

/// How many further places a repeated warning points at.
const SHOWN_REPEATS: usize = 3;

/// Something in the configuration that limits the version of a provider.
struct Requirement {
    source: Rc<str>,
    constraint: Rc<str>,
    span: Span,
}

impl Configuration {
    pub(super) fn check_against_providers(&self, problems: &mut Problems) {
        let mut folders: Vec<_> = self.modules.iter().map(|module| &module.contents).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        folders.retain(|contents| seen.insert(Rc::as_ptr(contents)));

        let mut releases: Vec<&Rc<Release>> = Vec::new();
        for release in folders.iter().flat_map(|contents| &contents.releases) {
            if !releases.iter().any(|known| Rc::ptr_eq(known, release)) {
                releases.push(release);
            }
        }
        if releases.is_empty() {
            return;
        }

        let mut requirements = self.locked_versions();
        for contents in &folders {
            let constraints = contents.provider_constraints.iter();
            requirements.extend(constraints.map(|(name, constraint, span)| Requirement {
                source: contents.provider_source(name),
                constraint: constraint.clone(),
                span: *span,
            }));
        }

        for release in releases {
            if let Some(warning) = other_major_version(release, &requirements) {
                problems.add(warning);
                continue;
            }
            let all = folders
                .iter()
                .flat_map(|contents| &contents.schema_warnings);
            problems.extend(folded(all.filter(|it| Rc::ptr_eq(&it.release, release))));
        }
    }

    /// A lock file with errors is Terraform's business, so whatever can be read of it is used.
    fn locked_versions(&self) -> Vec<Requirement> {
        let Ok(file) = self.sources.load(&path::join(self.folder(), LOCK_FILE)) else {
            return Vec::new();
        };

        let (body, _) = parse_file(&self.sources, file);
        let locked = body.blocks.iter().filter_map(|block| {
            let version = block.body.attribute("version")?;
            Some(Requirement {
                source: block.labels.first()?.text.clone(),
                constraint: version.value.as_string()?.into(),
                span: version.span,
            })
        });
        locked.collect()
    }
}

fn other_major_version(release: &Release, requirements: &[Requirement]) -> Option<Diagnostic> {
    let known = release.version.as_deref()?;
    let Requirement {
        constraint, span, ..
    } = requirements.iter().find(|requirement| {
        Catalog::file_name_of(without_host(&requirement.source)) == Some(&release.name)
            && version::allows_major_of(&requirement.constraint, known) == Some(false)
    })?;

    let detail = format!(
        "This asks for {} {constraint}, but planground knows {release}. Names are not checked, \
         and defaults and replacements are those of {known}.",
        release.name
    );
    let warning = Diagnostic::warning("Another version of the provider", detail)
        .at(*span)
        .hint("Where your version differs, set forces_replacement in a simulate block.");
    Some(warning)
}

/// One warning for each distinct mistake, which also points at its first few repeats.
fn folded<'a>(warnings: impl Iterator<Item = &'a SchemaWarning>) -> Vec<Diagnostic> {
    let mut distinct: Vec<(&Diagnostic, Vec<Span>)> = Vec::new();
    for SchemaWarning {
        warning, repeats, ..
    } in warnings.take(crate::limits::MAX_ERRORS)
    {
        match distinct
            .iter_mut()
            .find(|(first, _)| first.detail == warning.detail)
        {
            Some((_, places)) => places.extend(warning.span.iter().chain(repeats)),
            None => distinct.push((warning, repeats.clone())),
        }
    }

    let fold = |(warning, places): (&Diagnostic, Vec<Span>)| {
        let mut warning = warning.clone();
        if !places.is_empty() {
            warning.detail += &format!(" This comes up {} times.", places.len() + 1);
        }
        let shown = places.into_iter().take(SHOWN_REPEATS);
        shown.fold(warning, |warning, span| {
            warning.related(span, "It also comes up here.")
        })
    };
    distinct.into_iter().map(fold).collect()
}
