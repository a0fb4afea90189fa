//! The instances in a real plan, together with their values, which the import later drops.

use std::rc::Rc;

use index_vec::IndexVec;
use planground_lang::{Diagnostic, Json};
use planground_planner::limits::MAX_INSTANCES;
use planground_planner::{Action, ActionReason, Address, Dialect, Mode, Operation, Target};
use planground_scenario::imported::Instance;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan_json::{Change, PlanJson, ResourceChange, array_at, exact, leaves, string_at};
use crate::sorted_and_distinct;

/// A plan as Terraform made it.
pub(crate) struct RealPlan<'a> {
    pub dialect: Dialect,
    /// Whether the plan was made with `-target` or `-exclude`.
    pub is_partial: bool,
    /// The instances in the order of their addresses, with deposed objects after their instance.
    /// Data sources that were read during the plan are left out.
    pub instances: IndexVec<InstanceId, Instance>,
    pub values: IndexVec<InstanceId, RealValues<'a>>,
}

index_vec::define_index_type! {
    /// An instance, or a deposed object, in a [`RealPlan`].
    pub(crate) struct InstanceId = u32;
}

/// The values of one instance. They may be secret.
#[derive(Clone, Copy, Default)]
pub(crate) struct RealValues<'a> {
    pub before: Option<&'a Json>,
    pub after: Option<&'a Json>,
    /// These three are masks, which have `true` where the object has an unknown or sensitive part.
    after_unknown: Option<&'a Json>,
    before_sensitive: Option<&'a Json>,
    after_sensitive: Option<&'a Json>,
}

/// Tells apart the current and the deposed objects of an instance.
#[derive(PartialEq, Eq, Hash)]
struct ObjectKey<'a> {
    address: Address,
    deposed: Option<&'a str>,
}

type Objects<'a> = FxHashMap<ObjectKey<'a>, (Instance, RealValues<'a>)>;

impl InstanceId {
    /// The instance that an operation works on. The planner keeps the order of imported instances,
    /// so a change has the same position as its instance.
    pub fn of(operation: &Operation) -> InstanceId {
        InstanceId::from_raw(operation.change.raw())
    }
}

impl<'a> RealValues<'a> {
    /// The `id` of the existing object.
    pub fn id(&self) -> Option<&'a str> {
        string_at(self.before?, "id")
    }

    /// The object before the change and the object after it, as far as they exist.
    pub fn objects(&self) -> impl Iterator<Item = &'a Json> + use<'a> {
        self.before.into_iter().chain(self.after)
    }

    /// Whether any part of the attribute is not known until the apply.
    pub fn is_unknown(&self, attribute: &str) -> bool {
        is_masked(self.after_unknown, attribute)
    }

    /// Whether any part of the attribute is sensitive, before or after the change.
    pub fn is_sensitive(&self, attribute: &str) -> bool {
        is_masked(self.before_sensitive, attribute) || is_masked(self.after_sensitive, attribute)
    }
}

impl<'a> RealPlan<'a> {
    /// `file_name` is only for errors.
    pub fn read(document: &'a PlanJson, file_name: &str) -> Result<RealPlan<'a>, Diagnostic> {
        let mut objects = prior_objects(document);
        for (position, entry) in document.resource_changes().iter().enumerate() {
            add_change(&mut objects, entry).map_err(|problem| {
                not_understood(format!(
                    "In {file_name}, resource_changes[{position}] {problem}."
                ))
            })?;
        }

        let is_already_read = |instance: &Instance| {
            instance.address.resource.mode == Mode::Data && instance.action != Action::Read
        };
        let mut objects: Vec<_> = objects.into_values().collect();
        objects.retain(|(instance, _)| !is_already_read(instance));
        if objects.len() > MAX_INSTANCES {
            let detail = format!(
                "{file_name} has more than {MAX_INSTANCES} instances, which is the most that \
                 planground can simulate."
            );
            return Err(Diagnostic::exhaustion("Too many instances", detail));
        }

        objects.sort_by(|(a, _), (b, _)| a.sort_key().cmp(&b.sort_key()));
        let (instances, values) = objects.into_iter().unzip();
        Ok(RealPlan {
            dialect: dialect(document),
            is_partial: is_partial(document),
            instances,
            values,
        })
    }
}

/// The error for a plan that is valid JSON, but not as Terraform is known to write it.
pub(crate) fn not_understood(detail: String) -> Diagnostic {
    Diagnostic::error("Plan not understood", detail).hint(
        "Make the file again with terraform show -json. If the error stays, try a newer version of \
         planground.",
    )
}

/// Parses the address of one resource instance.
pub(crate) fn parse_address(text: &str) -> Option<Address> {
    Target::parse(text).ok()?.instance()
}

/// Whether the instance's current object is destroyed without being replaced.
pub(crate) fn is_plain_destroy(instance: &Instance) -> bool {
    instance.action == Action::Delete && instance.deposed.is_none()
}

/// Whether a plain destroy can have another operation to come before or after, which is when its
/// `create_before_destroy` matters.
pub(crate) fn mixes_destroys_with_other_operations(instances: &[Instance]) -> bool {
    let does_more_than_destroy = |instance: &Instance| {
        instance.action != Action::Delete && !instance.operations().is_empty()
    };
    instances.iter().any(is_plain_destroy) && instances.iter().any(does_more_than_destroy)
}

/// The objects in the prior state, as unchanged instances. A targeted plan lists many of them
/// nowhere else.
fn prior_objects(document: &PlanJson) -> Objects<'_> {
    // The instances of a block mostly have the same dependencies, so each list is parsed once.
    let mut dependency_lists: FxHashMap<&[String], Rc<[Address]>> = FxHashMap::default();

    let mut objects = Objects::default();
    for object in document.prior_objects() {
        let Some(address) = object.address.as_deref().and_then(parse_address) else {
            continue;
        };
        let depends_on = object.depends_on.as_deref().unwrap_or_default();
        let dependencies = dependency_lists.entry(depends_on).or_insert_with(|| {
            let blocks = depends_on.iter().filter_map(|block| parse_address(block));
            blocks.collect()
        });

        let deposed = object.deposed_key.as_deref();
        let instance = Instance {
            deposed: deposed.map(Rc::from),
            provider: object.provider_name.as_deref().map(Rc::from),
            tainted: object.tainted == Some(true),
            dependencies: dependencies.clone(),
            ..Instance::new(address.clone())
        };
        let values = RealValues {
            before: exact(&object.values),
            after: exact(&object.values),
            before_sensitive: exact(&object.sensitive_values),
            ..RealValues::default()
        };
        objects.insert(ObjectKey { address, deposed }, (instance, values));
    }
    objects
}

/// Adds an entry of `resource_changes`. The error completes a sentence about the entry.
fn add_change<'a>(
    objects: &mut Objects<'a>,
    entry: &'a ResourceChange,
) -> Result<(), &'static str> {
    let address = entry.address.as_deref().and_then(parse_address);
    let address = address.ok_or("has no valid address")?;
    if address.resource.mode == Mode::Ephemeral {
        return Ok(());
    }
    let change = entry.change.as_ref().ok_or("has no \"change\" field")?;
    let action = action(change).ok_or("has actions that planground does not know")?;

    let deposed = entry.deposed.as_deref();
    let key = ObjectKey {
        address: address.clone(),
        deposed,
    };
    let (instance, values) = objects
        .entry(key)
        .or_insert_with(|| (Instance::new(address), RealValues::default()));

    let replace_paths = change.replace_paths.iter().flatten();
    let forced_by = replace_paths.filter_map(|path| path.first()?.as_str().map(Rc::from));
    instance.action = action;
    instance.deposed = deposed.map(Rc::from);
    instance.provider = entry.provider_name.as_deref().map(Rc::from);
    instance.reason = entry.action_reason.as_deref().and_then(ActionReason::named);
    instance.moved_from = entry.previous_address.as_deref().and_then(parse_address);
    instance.importing = change.importing.is_some();
    instance.forced_by = sorted_and_distinct(forced_by.collect());

    *values = RealValues {
        before: exact(&change.before),
        after: exact(&change.after),
        after_unknown: exact(&change.after_unknown),
        before_sensitive: exact(&change.before_sensitive),
        after_sensitive: exact(&change.after_sensitive),
    };
    Ok(())
}

fn action(change: &Change) -> Option<Action> {
    let words: Vec<&str> = change
        .actions
        .as_ref()?
        .iter()
        .map(|word| &**word)
        .collect();
    Some(match words[..] {
        ["no-op"] => Action::NoOp,
        // Forgetting the old object of a replacement takes no operation, so only the create is
        // left.
        ["create"] | ["create", "forget"] | ["forget", "create"] => Action::Create,
        ["read"] => Action::Read,
        ["update"] => Action::Update,
        ["delete", "create"] => Action::DeleteThenCreate,
        ["create", "delete"] => Action::CreateThenDelete,
        ["delete"] => Action::Delete,
        ["forget"] => Action::Forget,
        _ => return None,
    })
}

fn is_masked(mask: Option<&Json>, attribute: &str) -> bool {
    let Some(mask) = mask else {
        return false;
    };
    let is_true = |json: &Json| json.as_bool() == Some(true);
    let of_attribute = mask.get(attribute);
    is_true(mask) || of_attribute.is_some_and(|inner| leaves(inner).any(is_true))
}

/// Whether the plan was made with `-target` or `-exclude`.
///
/// Terraform has said so since 1.8, but OpenTofu does not. A complete plan, however, has an entry
/// for every object that exists and, unless it is a destroy plan, for every block that has exactly
/// one instance.
fn is_partial(document: &PlanJson) -> bool {
    if let Some(is_complete) = document.complete {
        return !is_complete;
    }

    let entries = document.resource_changes();
    let listed: FxHashSet<Address> = entries
        .iter()
        .filter_map(|entry| parse_address(entry.address.as_ref()?))
        .collect();
    let is_left_out = |address: Option<&str>| {
        address.and_then(parse_address).is_some_and(|address| {
            address.resource.mode == Mode::Managed && !listed.contains(&address)
        })
    };

    let mut existing = document.prior_objects().iter();
    if existing.any(|object| is_left_out(object.address.as_deref())) {
        return true;
    }

    let is_destroy_plan = entries
        .iter()
        .all(|entry| entry.change.as_ref().and_then(action) == Some(Action::Delete));
    let root_module = document
        .configuration()
        .and_then(|configuration| configuration.get("root_module"));
    match root_module {
        Some(root_module) if !is_destroy_plan => array_at(root_module, "resources")
            .iter()
            .any(|block| has_one_instance(block) && is_left_out(string_at(block, "address"))),
        _ => false,
    }
}

fn has_one_instance(block: &Json) -> bool {
    let repetitions = [
        "count_expression",
        "for_each_expression",
        "enabled_expression",
    ];
    repetitions.iter().all(|name| block.get(name).is_none())
}

/// A plan does not say which tool made it. Terraform has written `applyable` since 1.8, and
/// OpenTofu does not. For earlier releases, only the registry of the providers tells them apart.
fn dialect(document: &PlanJson) -> Dialect {
    let minor_version = document
        .terraform_version
        .as_ref()
        .and_then(|version| version.split('.').nth(1)?.parse::<u32>().ok());
    let lacks_applyable = minor_version >= Some(8) && document.applyable.is_none();

    let uses_tofu_registry = document
        .resource_changes()
        .iter()
        .filter_map(|entry| entry.provider_name.as_ref())
        .any(|source| source.starts_with("registry.opentofu.org/"));

    if lacks_applyable || uses_tofu_registry {
        Dialect::OpenTofu
    } else {
        Dialect::Terraform
    }
}
