//! Indexes the settings of providers and backends. Credentials have many names there, so every
//! setting is a sink unless it is known to be harmless.

use planground_lang::{Attribute, Body, Expression};

use super::configuration::block_name;
use super::{Indexer, Scope};
use crate::Reason;

/// The settings that say where and how to work, and never who is working.
const HARMLESS_SETTINGS: &str = "\
    alias api_version billing_project command config_context config_path default_labels \
    default_tags encrypt environment features ignore_annotations ignore_labels ignore_tags \
    insecure lifecycle location max_retries namespace organization owner parallelism path port \
    profile project region retry_mode session_name source sslmode version workspace_dir \
    workspace_key_prefix workspaces zone";

/// The blocks within a `terraform` block that say how the state is stored.
const BACKEND_BLOCKS: [&str; 4] = ["backend", "cloud", "encryption", "state_store"];

impl Indexer<'_> {
    /// Adds the backends in the body of a `terraform` block.
    pub(super) fn add_backends(&mut self, body: &Body, scope: &Scope) {
        for block in &body.blocks {
            if BACKEND_BLOCKS.contains(&&*block.kind) {
                self.add_settings(&block.body, scope, &Reason::Backend);
            }
        }

        // In JSON syntax, the same blocks are parsed as attributes.
        for attribute in &body.attributes {
            if BACKEND_BLOCKS.contains(&&*attribute.name) {
                self.add_setting(&attribute.value, scope, &Reason::Backend);
            }
        }
    }

    /// Adds the body of a provider or a backend.
    pub(super) fn add_settings(&mut self, body: &Body, scope: &Scope, reason: &Reason) {
        for Attribute { name, value, .. } in &body.attributes {
            if is_harmless(name) {
                self.add_expression(value, scope);
            } else if &**name != "for_each" {
                self.add_setting(value, scope, &reason_for_setting(name, reason));
            }
        }

        for block in &body.blocks {
            if is_harmless(block_name(block)) {
                self.add_nested_block(block, None, scope, &Reason::for_name);
                continue;
            }
            let (bodies, scope) = self.expand_dynamic(block, scope);
            for body in bodies {
                self.add_settings(body, &scope, reason);
            }
        }
    }

    /// Adds one setting. If it is an object, each of its entries is a setting of its own.
    pub(super) fn add_setting(&mut self, value: &Expression, scope: &Scope, reason: &Reason) {
        let Some(entries) = value.as_object() else {
            let value = self.add_expression(value, scope);
            self.add_sink(value, Some(reason.clone()));
            return;
        };

        for (key, value) in entries {
            let name = key.as_string().unwrap_or_default();
            if !is_harmless(name) {
                self.add_setting(&value, scope, &reason_for_setting(name, reason));
            }
        }
    }
}

fn is_harmless(name: &str) -> bool {
    HARMLESS_SETTINGS
        .split_whitespace()
        .any(|harmless| harmless == name)
}

/// The name of a credential is a stronger reason than being inside a provider or a backend.
fn reason_for_setting(name: &str, reason_of_block: &Reason) -> Reason {
    Reason::for_name(name).unwrap_or_else(|| reason_of_block.clone())
}
