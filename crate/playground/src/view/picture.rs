//! The union of the variants' plans, as frames, boxes and cells.

use std::rc::Rc;

use petgraph::visit::EdgeRef;
use planground_lang::Span;
use planground_planner::{self as planner, Address, Mode, ModulePath, Reason, Resource};
use planground_report::edges::{Reasoned, reduce, through_joins};
use planground_scenario::{Planned, Selector};
use rustc_hash::FxHashMap;

use super::places::Places;
use crate::wire::{Cells, Edge, EdgeKind, Frame, Picture, PicturePlaces, ResourceBox};

/// A [`Picture`], with what ties it to the plans.
pub struct Drawing {
    pub picture: Picture,
    pub plans: Vec<Placement>,
    /// One for each cell.
    pub addresses: Vec<Address>,
    /// Between boxes, those included that the picture leaves out because a longer path implies
    /// them.
    pub dependencies: Vec<Reasoned<Reason>>,
    pub frame_spans: Vec<Option<Span>>,
    pub box_spans: Vec<Option<Span>>,
}

/// Where one plan's parts are in the picture.
pub struct Placement {
    pub planned: Rc<Planned>,
    /// One for each resource.
    pub boxes: Vec<u32>,
    /// One for each change. A deposed object shares its instance's cell.
    pub cells: Vec<u32>,
}

impl Drawing {
    pub fn new(plans: &[Rc<Planned>]) -> Self {
        let mut resources: Vec<&Resource> = plans
            .iter()
            .flat_map(|planned| &planned.plan.resources)
            .collect();
        resources.sort_by(|a, b| a.address.cmp(&b.address));
        resources.dedup_by(|a, b| a.address == b.address);
        let box_of =
            |own: &Resource| resources.partition_point(|other| other.address < own.address) as u32;
        let place = |planned: &Rc<Planned>| Placement {
            planned: planned.clone(),
            boxes: planned.plan.resources.iter().map(box_of).collect(),
            cells: vec![0; planned.plan.changes.len()],
        };
        let mut placements: Vec<Placement> = plans.iter().map(place).collect();
        let (addresses, cells) = assign_cells(plans, &mut placements);

        let mut frames = Frames::default();
        let draw = |(index, resource): (u32, &&Resource)| {
            let first_cell = cells.r#box.partition_point(|other| *other < index) as u32;
            let name = &resource.address.resource;
            let alias = resource
                .provider
                .alias
                .as_ref()
                .map(|alias| format!(".{alias}"))
                .unwrap_or_default();
            ResourceBox {
                address: resource.address.to_string(),
                resource_type: name.kind.to_string(),
                name: name.name.to_string(),
                is_data: name.mode == Mode::Data,
                provider: format!("provider.{}{alias}", resource.provider.name()),
                frame: frames.around(&resource.address.module),
                first_cell,
                cell_count: cells.r#box.partition_point(|other| *other <= index) as u32
                    - first_cell,
            }
        };
        let boxes: Vec<ResourceBox> = (0..).zip(&resources).map(draw).collect();

        let mut dependencies: Vec<_> = placements
            .iter()
            .flat_map(|placed| placed.dependencies(boxes.len()))
            .collect();
        dependencies.sort_by_key(|edge| {
            (
                edge.to,
                edge.from,
                edge.reason.kind == planner::EdgeKind::Stored,
            )
        });
        dependencies.dedup_by_key(|edge| (edge.to, edge.from));
        let drawn = |edge: Reasoned<Reason>| Edge {
            from: edge.from,
            to: edge.to,
            kind: edge_kind(edge.reason.kind),
        };
        let edges = reduce(boxes.len() as u32, &dependencies)
            .into_iter()
            .map(drawn)
            .collect();

        Self {
            frame_spans: frames.spans(plans),
            box_spans: resources.iter().map(|resource| resource.span).collect(),
            picture: Picture {
                frames: frames.list,
                boxes,
                cells,
                edges,
            },
            plans: placements,
            addresses,
            dependencies,
        }
    }

    /// Whether it was drawn from just these plans.
    pub fn is_of(&self, plans: &[Rc<Planned>]) -> bool {
        self.plans
            .iter()
            .map(|placed| Rc::as_ptr(&placed.planned))
            .eq(plans.iter().map(Rc::as_ptr))
    }

    pub fn placement(&self, planned: &Rc<Planned>) -> &Placement {
        let placed = self
            .plans
            .iter()
            .find(|placed| Rc::ptr_eq(&placed.planned, planned));
        placed.expect("the plan of every lane is drawn")
    }

    /// The box of an address as the planner prints it.
    pub fn box_named(&self, name: &str) -> Option<u32> {
        let Ok(Selector::Address(target)) = Selector::parse(name) else {
            return None;
        };
        let block = Address {
            module: target.module.without_keys(),
            resource: target.resource?,
            key: planner::Key::None,
        };
        let block = block.to_string();
        self.picture
            .boxes
            .iter()
            .position(|drawn| drawn.address == block)
            .map(|index| index as u32)
    }

    pub fn places(&self, places: &Places) -> PicturePlaces {
        let of = |spans: &[Option<Span>]| {
            spans
                .iter()
                .map(|span| span.map(|span| places.of(span)))
                .collect()
        };
        PicturePlaces {
            frames: of(&self.frame_spans),
            boxes: of(&self.box_spans),
        }
    }
}

impl ResourceBox {
    /// `aws_instance`, or `data.aws_ami`.
    pub(crate) fn type_selector(&self) -> String {
        format!(
            "{}{}",
            if self.is_data { "data." } else { "" },
            self.resource_type
        )
    }
}

impl Placement {
    fn dependencies(&self, box_count: usize) -> Vec<Reasoned<Reason>> {
        let graph = self.planned.plan.resource_graph();
        let node = |index: usize| {
            self.boxes
                .get(index)
                .copied()
                .unwrap_or((box_count + index - self.boxes.len()) as u32)
        };
        let edges = graph.edge_references().map(|edge| Reasoned {
            from: node(edge.source().index()),
            to: node(edge.target().index()),
            reason: Some(*edge.weight()).filter(|reason| reason.kind != planner::EdgeKind::Join),
        });
        let unexplained = Reason {
            kind: planner::EdgeKind::Reference,
            span: None,
        };
        through_joins(box_count as u32, 0..box_count as u32, edges, unexplained)
    }
}

fn assign_cells(plans: &[Rc<Planned>], placements: &mut [Placement]) -> (Vec<Address>, Cells) {
    let mut instances = Vec::new();
    for (plan_index, planned) in plans.iter().enumerate() {
        for (index, change) in planned.plan.changes.iter().enumerate() {
            let r#box = placements[plan_index].boxes[change.resource.0 as usize];
            instances.push((r#box, &change.address, plan_index, index));
        }
    }
    instances.sort_by_key(|(r#box, address, ..)| (*r#box, *address));
    let (mut addresses, mut cells) = (Vec::new(), Cells::default());
    for (r#box, address, plan_index, index) in instances {
        if addresses.last() != Some(address) {
            addresses.push(address.clone());
            cells.address.push(address.to_string());
            cells.r#box.push(r#box);
        }
        placements[plan_index].cells[index] = addresses.len() as u32 - 1;
    }
    (addresses, cells)
}

#[derive(Default)]
struct Frames {
    list: Vec<Frame>,
    by_address: FxHashMap<String, u32>,
}

impl Frames {
    /// The frame of a module, made with its ancestors on first use.
    fn around(&mut self, module: &ModulePath) -> Option<u32> {
        let (mut parent, mut path) = (None, ModulePath::default());
        for step in module.steps() {
            path = path.child(step.name.clone(), planner::Key::None);
            parent = Some(
                *self
                    .by_address
                    .entry(path.to_string())
                    .or_insert_with_key(|address| {
                        self.list.push(Frame {
                            address: address.clone(),
                            name: step.name.to_string(),
                            parent,
                        });
                        self.list.len() as u32 - 1
                    }),
            );
        }
        parent
    }

    fn spans(&self, plans: &[Rc<Planned>]) -> Vec<Option<Span>> {
        let mut spans = vec![None; self.list.len()];
        for call in plans.iter().flat_map(|planned| &planned.plan.modules) {
            if let Some(frame) = self.by_address.get(&call.path.to_string()) {
                spans[*frame as usize].get_or_insert(call.span);
            }
        }
        spans
    }
}

pub fn edge_kind(kind: planner::EdgeKind) -> EdgeKind {
    use planner::EdgeKind::*;
    match kind {
        Join | Reference | Repetition | Trigger => EdgeKind::Reference,
        DependsOn | Check => EdgeKind::DependsOn,
        Provider => EdgeKind::Provider,
        Stored => EdgeKind::State,
        Replace => EdgeKind::Replacement,
        CreateBeforeDestroy => EdgeKind::CreateBeforeDestroy,
        DestroyOrder | DependencyDestroyed | DependentDestroyed => EdgeKind::DestroyOrder,
    }
}
