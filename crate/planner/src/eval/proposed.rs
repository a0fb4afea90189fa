//! Evaluates the proposed `parallelism` and `rolling` settings of a block.

use planground_lang::Diagnostic;

use super::{Context, ModuleInstanceId, Phase, Walker};
use crate::{
    Owner, Proposal, Rolling, Setting,
    config::contents::{Argument, ProposedSettings, RollingBlock},
};

impl Walker<'_> {
    /// Adds a block's proposed settings to the plan, if it has any.
    pub fn record_proposal(
        &mut self,
        instance: ModuleInstanceId,
        proposed: &ProposedSettings,
        owner: impl FnOnce() -> Owner,
    ) -> Result<(), Diagnostic> {
        let is_planning = matches!(self.phase, Phase::Plan | Phase::Refresh);
        if !is_planning || proposed.first_span().is_none() {
            return Ok(());
        }

        let context = self.context(instance);
        let parallelism = proposed
            .parallelism
            .as_ref()
            .map(|argument| context.setting(argument))
            .transpose()?;
        let rolling = proposed
            .rolling
            .as_ref()
            .map(|block| context.rolling(block))
            .transpose()?;

        self.proposals.push(Proposal {
            owner: owner(),
            parallelism,
            rolling,
        });
        Ok(())
    }
}

impl Context<'_> {
    fn rolling(&self, block: &RollingBlock) -> Result<Rolling, Diagnostic> {
        let settings = block
            .arguments
            .iter()
            .map(|argument| self.setting(argument));
        Ok(Rolling {
            settings: settings.collect::<Result<_, _>>()?,
            span: block.header,
        })
    }

    fn setting(&self, argument: &Argument) -> Result<Setting, Diagnostic> {
        let name = &argument.name;
        let span = argument.value.span();
        let value = self.evaluate(&argument.value)?;
        if !value.is_wholly_known() {
            let detail = format!("\"{name}\" must be known while planning, but is not.");
            let error = Diagnostic::error(format!("Invalid {name} argument"), detail).at(span);
            return Err(self.blame(&value, error));
        }

        Ok(Setting {
            name: name.to_string(),
            name_span: argument.name_span,
            value,
            span,
        })
    }
}
