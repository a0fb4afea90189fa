//! The usual edit of the configuration for each kind of failure.

use std::collections::BTreeMap;

use planground_lang::{Block, Sources, quote};
use planground_planner::{Action, Address, Change, Mode, Plan, Resource, ResourceId};
use planground_scenario::Ran;
use planground_sim::{Behaviour, Failure, InstanceId, OperationId, OperationResult};

use super::block_text::{Splices, block_of};

/// The longest `name_prefix` of the types that allow much less than for a `name`, by the start of
/// the type. The rest of the name is needed for the random suffix.
const LONGEST_PREFIXES: [(&str, usize); 5] = [
    ("aws_lb", 6),
    ("aws_alb", 6),
    ("aws_elb", 6),
    ("aws_iam_role", 38),
    ("google_compute_", 37),
];

/// An edit that may end a failure.
pub(super) struct Remedy {
    /// A sentence that says what it does.
    pub step: String,
    pub files: BTreeMap<String, String>,
}

pub(super) fn remedy_for(
    ran: &Ran,
    sources: &Sources,
    operation: OperationId,
    failure: Failure,
) -> Option<Remedy> {
    let plan = &ran.prepared.planned.plan;
    let change = ran.prepared.operation(operation).0;
    let resource = &plan.resources[change.resource];
    let failed = Failed {
        ran,
        plan,
        sources,
        operation,
        change,
        resource,
        block: block_of(resource, sources)?,
    };

    let mut splices = Splices::new(sources);
    let step = match failure {
        Failure::InUse => failed.create_first(&mut splices),
        Failure::NameTaken if change.action.is_replacement() => failed.use_prefix(&mut splices),
        Failure::NameTaken => failed.keep_the_object(&mut splices).or_else(|| {
            failed
                .name_is_kept()
                .then(|| failed.use_prefix(&mut splices))?
        }),
        Failure::Conflict => failed
            .take_lock(&mut splices)
            .or_else(|| failed.take_turns(&mut splices)),
        _ => None,
    }?;
    let files = splices.finish();
    Some(Remedy { step, files })
}

/// Each remedy gives its sentence, or else `None` without having edited anything.
struct Failed<'a> {
    ran: &'a Ran,
    plan: &'a Plan,
    sources: &'a Sources,
    operation: OperationId,
    change: &'a Change,
    resource: &'a Resource,
    block: Block,
}

impl Failed<'_> {
    fn create_first(&self, splices: &mut Splices) -> Option<String> {
        const SETTING: &str = "create_before_destroy";
        if self.change.action != Action::DeleteThenCreate {
            return None;
        }

        let mut nested = self.block.body.blocks.iter();
        match nested.find(|block| &*block.kind == "lifecycle") {
            None => splices.add_to(
                &self.block,
                &format!("lifecycle {{\n  {SETTING} = true\n}}"),
            ),
            Some(lifecycle) => match lifecycle.body.attribute(SETTING) {
                Some(written) => splices.replace(written.value.span(), "true".to_owned()),
                None => splices.add_to(lifecycle, &format!("{SETTING} = true")),
            },
        }
        Some(format!(
            "Give `{}` `{SETTING} = true`, so that its users move to the new object before the old \
             one goes.",
            self.resource.address
        ))
    }

    fn use_prefix(&self, splices: &mut Splices) -> Option<String> {
        let kind = &*self.resource.address.resource.kind;
        let rules = self.ran.prepared.rules(self.instance_of(self.operation));
        let name = rules
            .setting(|block| &block.unique)?
            .setting
            .value
            .names()?
            .first()?;
        let written = self.block.body.attribute(name)?;

        let prefix = format!("{name}_prefix");
        let source = self.resource.provider.source_without_host();
        let catalog = self.plan.configuration().catalog();
        catalog
            .resource_type(source, Mode::Managed, kind)?
            .schema()
            .field(&prefix)?;

        let longest = LONGEST_PREFIXES
            .iter()
            .find(|(start, _)| kind.starts_with(start));
        let expression = self.sources.snippet(written.value.span());
        let value = match (longest, written.value.as_string()) {
            (Some((_, most)), Some(text)) => quote(&text.chars().take(*most).collect::<String>()),
            (Some((_, most)), None) => format!("substr({expression}, 0, {most})"),
            (None, _) => expression,
        };
        splices.replace(written.span, format!("{prefix} = {value}"));
        Some(format!(
            "Give `{}` a `{prefix}` in place of its `{name}`, so that the new object does not need \
             the name of the old one.",
            self.resource.address
        ))
    }

    /// The name belongs to an object that the same plan destroys, so the resource was only renamed.
    fn keep_the_object(&self, splices: &mut Splices) -> Option<String> {
        let objects = &self.ran.run.simulation().settings().objects;
        let name = objects[self.instance_of(self.operation)].new_name;
        let (_, old) = (objects.iter().zip(&self.plan.changes)).find(|(rules, other)| {
            rules.old_name == name
                && other.action == Action::Delete
                && other.address.module == self.change.address.module
        })?;
        let (from, to) = (in_module(&old.address), in_module(&self.change.address));

        if old.address.resource.kind == self.change.address.resource.kind {
            splices.add_after(
                &self.block,
                &format!("moved {{\n  from = {from}\n  to   = {to}\n}}"),
            );
            return Some(format!(
                "Add a `moved` block from `{from}` to `{to}`, so that the object is kept."
            ));
        }

        // Few providers can move an object to another type, and only the root module can import.
        let id = import_id(old).filter(|_| old.address.module.steps().is_empty())?;
        let forget = format!(
            "removed {{\n  from = {}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}",
            old.address.resource
        );
        let import = format!("import {{\n  to = {to}\n  id = {}\n}}", quote(&id));
        splices.add_after(&self.block, &format!("{forget}\n\n{import}"));
        Some(format!(
            "Forget `{from}` with a `removed` block and import the same object as `{to}`, so that it \
             is kept."
        ))
    }

    /// The azapi provider takes a lock for each id that a resource lists in `locks`.
    fn take_lock(&self, splices: &mut Splices) -> Option<String> {
        let body = &self.block.body;
        // Another provider would not wait for this one's lock.
        let is_all_azapi = (self.rivals()).all(|(_, rival)| {
            self.plan.resources[rival.resource].provider == self.resource.provider
        });
        if self.resource.provider.name() != "azapi"
            || !is_all_azapi
            || body.attribute("locks").is_some()
        {
            return None;
        }

        let parent = self
            .sources
            .snippet(body.attribute("parent_id")?.value.span());
        splices.add_to(&self.block, &format!("locks = [{parent}]"));
        Some(format!(
            "List the parent of `{}` in its `locks`, so that the provider changes one child at a time.",
            self.resource.address
        ))
    }

    /// Makes each block of the same module that conflicts with this one wait for the one before it.
    /// Those that can work beside each other all wait for the last of the rest.
    fn take_turns(&self, splices: &mut Splices) -> Option<String> {
        let mut resources: Vec<(bool, ResourceId)> = (self.rivals())
            .filter(|(_, rival)| rival.address.module == self.change.address.module)
            .map(|(behaviour, rival)| (behaviour.conflict_is_shared, rival.resource))
            .collect();
        resources.sort_by_key(|&(shares, id)| (shares, self.plan.resources[id].header, id));
        resources.dedup();
        let last_alone = resources.iter().rposition(|(shares, _)| !shares)?;

        let mut waiting = Vec::new();
        for (position, (_, later)) in resources.iter().enumerate().skip(1) {
            let (_, earlier) = resources[last_alone.min(position - 1)];
            let (earlier, later) = (&self.plan.resources[earlier], &self.plan.resources[*later]);
            let block = block_of(later, self.sources).filter(|_| earlier.header.is_some())?;
            let earlier = earlier.address.resource.to_string();

            match block.body.attribute("depends_on") {
                None => splices.add_to(&block, &format!("depends_on = [{earlier}]")),
                Some(list) if names(&self.sources.snippet(list.span), &earlier) => continue,
                Some(list) => splices.add_to_list(list, &earlier),
            }
            waiting.push(format!("`{}` on `{earlier}`", later.address.resource));
        }
        (!waiting.is_empty()).then(|| {
            format!(
                "Make the conflicting resources take turns with `depends_on`: {}.",
                waiting.join(", ")
            )
        })
    }

    /// The operations that have the failed one's conflict key, itself included. Those that had
    /// succeeded before it started are left out.
    fn rivals(&self) -> impl Iterator<Item = (&Behaviour, &Change)> {
        let (settings, trace) = (self.ran.run.simulation().settings(), self.ran.run.trace());
        let key = settings.operations[self.operation].conflict;
        let was_over = move |other: OperationId| {
            trace.result[other] == OperationResult::Completed
                && trace.ended[other] <= trace.started[self.operation]
        };

        (settings.operations.iter_enumerated())
            .filter(move |(other, own)| own.conflict == key && !was_over(*other))
            .map(|(other, own)| {
                let change = self.ran.prepared.operation(other).0;
                (&settings.behaviours[own.behaviour], change)
            })
    }

    fn name_is_kept(&self) -> bool {
        let objects = &self.ran.run.simulation().settings().objects;
        objects[self.instance_of(self.operation)].name_is_kept
    }

    fn instance_of(&self, operation: OperationId) -> InstanceId {
        self.ran.run.simulation().graph().work().operations[operation].instance
    }
}

/// Whether a list of references, as it is written, has this one.
fn names(list: &str, reference: &str) -> bool {
    list.split([',', '[', ']'])
        .any(|element| element.trim() == reference)
}

/// The address as its own module writes it.
fn in_module(address: &Address) -> String {
    let relative = Address {
        module: Default::default(),
        ..address.clone()
    };
    relative.to_string()
}

/// The id by which an existing object is imported, unless that is made up or secret.
fn import_id(change: &Change) -> Option<String> {
    let object = change.before.as_ref()?;
    let text = |value: &planground_lang::Value| {
        let is_usable = !value.is_made_up() && !value.is_sensitive() && !object.is_sensitive();
        value.as_str().filter(|_| is_usable).map(str::to_owned)
    };

    // The Kubernetes provider's ids are `namespace/name`, or the name alone.
    if change.address.resource.kind.starts_with("kubernetes_") {
        let metadata = object.get("metadata")?.elements()?.first()?;
        let name = text(metadata.get("name")?)?;
        return Some(match metadata.get("namespace") {
            Some(namespace) => format!("{}/{name}", text(namespace)?),
            None => name,
        });
    }
    text(object.get("id")?)
}
