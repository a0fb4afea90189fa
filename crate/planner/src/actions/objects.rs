//! Builds an instance's objects: with its type if that is known, and as open objects otherwise.

use planground_lang::Value;
use planground_provider::{Attributes, Creation, Request, ResourceType, Update};

use super::resources::Instance;
use crate::{object::SchemalessObject, state::Object};

impl Instance<'_> {
    /// The object as it is planned while it is still to be created or read.
    pub fn planned_object(&self, arguments: &Value) -> Value {
        self.ask_type(arguments, |known, request| known.planned(request))
            .unwrap_or_else(|| self.schemaless().planned(arguments))
    }

    /// The object just after it has been created or read.
    pub fn created_object(
        &self,
        arguments: &Value,
        creation: Creation,
        provided: Attributes,
    ) -> Value {
        if self.block.known_type.is_none() {
            return self
                .schemaless()
                .created(arguments, creation.seed, provided);
        }
        let create = |known: &dyn ResourceType, request: &Request<'_>| {
            known.created(request, creation, provided)
        };
        self.ask_type(arguments, create).unwrap_or_else(Value::null)
    }

    /// A stored object that is kept, with these arguments. `applied` is `None` while planning.
    pub fn kept_object(
        &self,
        stored: &Object,
        arguments: &Value,
        applied: Option<Creation>,
    ) -> Value {
        match self.update_by_type(stored, arguments, applied) {
            Some(update) => update.object,
            None => self.schemaless().kept(stored, arguments),
        }
    }

    /// How the instance's type would update a stored object, if the type is known.
    pub(super) fn update_by_type(
        &self,
        stored: &Object,
        arguments: &Value,
        applied: Option<Creation>,
    ) -> Option<Update> {
        self.ask_type(arguments, |known, request| {
            known.update(stored.for_provider(), request, applied)
        })
    }

    pub(super) fn schemaless(&self) -> SchemalessObject<'_> {
        SchemalessObject {
            block: self.block,
            origin: self.origin,
        }
    }

    fn ask_type<Answer>(
        &self,
        arguments: &Value,
        question: impl FnOnce(&dyn ResourceType, &Request<'_>) -> Answer,
    ) -> Option<Answer> {
        let known = self.block.known_type.as_deref()?;
        let (walker, module_instance) = (self.context.walker, self.context.module_instance);
        let request = Request {
            arguments,
            provider_arguments: &|| walker.provider_arguments(module_instance, self.declaration),
            instance: self.origin.into(),
        };
        Some(question(known, &request))
    }
}
