//! Collects the nodes and links of a graph, and turns paths between instances into links between
//! their operations.

use index_vec::IndexVec;

use super::uses::{Flow, UseGraph};
use crate::{ApplyNode, Link, LinkId, NodeId, Reason, ReasonId, UseNodeId};

/// Gives the node of the graph, if any, that stands for an instance at one end of a [`Rule`].
pub(super) type Endpoint<'a> = &'a dyn Fn(UseNodeId) -> Option<NodeId>;

/// One rule of ordering, such as "a destroy waits for the destroys of its dependents".
///
/// The `later` node of each instance waits for the `earlier` nodes of all the instances from which
/// `flow` leads to it, directly or through others.
#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    pub uses: &'a UseGraph,
    pub flow: Flow,
    pub earlier: Endpoint<'a>,
    pub later: Endpoint<'a>,
    pub reason: fn(ReasonId) -> Reason,
}

/// A node that something has to wait for, and the use that is the reason for it.
#[derive(Clone, Copy)]
struct Prerequisite {
    node: NodeId,
    reason: Option<ReasonId>,
}

#[derive(Debug, Default)]
pub(super) struct Builder {
    pub nodes: IndexVec<NodeId, ApplyNode>,
    pub links: IndexVec<LinkId, Link>,
}

impl Builder {
    pub fn add(&mut self, node: ApplyNode) -> NodeId {
        self.nodes.push(node)
    }

    pub fn link(&mut self, earlier: impl Into<NodeId>, later: impl Into<NodeId>, reason: Reason) {
        self.links.push(Link {
            earlier: earlier.into(),
            later: later.into(),
            reason,
        });
    }

    /// Adds the links of a rule.
    pub fn connect(&mut self, rule: Rule<'_>) {
        let has_any =
            |endpoint: Endpoint<'_>| rule.uses.nodes().any(|node| endpoint(node).is_some());
        if has_any(rule.earlier) && has_any(rule.later) {
            self.connect_and_gather(rule, &[]);
        }
    }

    /// Adds the links of a rule. For each of the `asked` nodes, it also returns a node that passes
    /// once the `earlier` nodes of that one, and of all that lead to it, have passed.
    ///
    /// Linking every pair would be quadratic. Instead, each instance hands a single node on to the
    /// next, which is a join if it has to stand for several. The number of links is therefore
    /// proportional to the number of uses.
    pub fn connect_and_gather(
        &mut self,
        rule: Rule<'_>,
        asked: &[UseNodeId],
    ) -> Vec<Option<NodeId>> {
        let uses = rule.uses;
        let mut is_asked = uses.table(false);
        for &node in asked {
            is_asked[node] = true;
        }
        let leads_to_waiter = uses.reachable_from(rule.flow.reversed(), &|node| {
            is_asked[node] || (rule.later)(node).is_some()
        });

        let mut handed_on = uses.table(None);
        let mut prerequisites = Vec::new();
        for node in uses.walk(rule.flow) {
            let waiter = (rule.later)(node);
            let must_hand_on = leads_to_waiter[node] || is_asked[node];
            if waiter.is_none() && !must_hand_on {
                continue;
            }

            collect_prerequisites(rule, node, &handed_on, &mut prerequisites);
            if let Some(waiter) = waiter {
                self.link_all(&prerequisites, waiter, rule);
            }
            if !must_hand_on {
                continue;
            }

            if let Some(own) = (rule.earlier)(node) {
                // A node that waits for all the others can stand for them.
                if waiter == Some(own) {
                    prerequisites.clear();
                }
                prerequisites.push(Prerequisite {
                    node: own,
                    reason: None,
                });
            }
            handed_on[node] = self.gather(&prerequisites, rule);
        }

        let gathered = |&node: &UseNodeId| Some(handed_on[node]?.node);
        asked.iter().map(gathered).collect()
    }

    /// Returns one prerequisite that stands for all of these, and adds a join if that takes one.
    fn gather(&mut self, prerequisites: &[Prerequisite], rule: Rule<'_>) -> Option<Prerequisite> {
        if prerequisites.len() < 2 {
            return prerequisites.first().copied();
        }

        let join = self.add(ApplyNode::Join);
        self.link_all(prerequisites, join, rule);
        Some(Prerequisite {
            node: join,
            reason: None,
        })
    }

    fn link_all(&mut self, prerequisites: &[Prerequisite], later: NodeId, rule: Rule<'_>) {
        for prerequisite in prerequisites {
            let reason = prerequisite.reason.map_or(Reason::Join, rule.reason);
            self.link(prerequisite.node, later, reason);
        }
    }
}

/// Fills `prerequisites` with what the neighbours of `node` have handed on, without duplicates.
fn collect_prerequisites(
    rule: Rule<'_>,
    node: UseNodeId,
    handed_on: &IndexVec<UseNodeId, Option<Prerequisite>>,
    prerequisites: &mut Vec<Prerequisite>,
) {
    prerequisites.clear();
    for neighbour in rule.uses.neighbours(rule.flow.reversed(), node) {
        let Some(handed) = handed_on[neighbour.node] else {
            continue;
        };
        // The reason nearest to the dependent wins, since it is the reference that the dependent's
        // author wrote.
        let reason = match rule.flow {
            Flow::ToDependents => neighbour.reason.or(handed.reason),
            Flow::ToDependencies => handed.reason.or(neighbour.reason),
        };
        prerequisites.push(Prerequisite { reason, ..handed });
    }

    // Of several paths from one node, a path that has a reason is kept.
    prerequisites.sort_unstable_by_key(|found| (found.node, found.reason.is_none(), found.reason));
    prerequisites.dedup_by_key(|found| found.node);
}
