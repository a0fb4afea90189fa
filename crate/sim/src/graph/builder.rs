//! Collects nodes and links, and turns paths between instances into links between operations.

use super::network::{Flow, Hop, Network};
use crate::{JOIN, Link, Node, NodeId, Reason};

/// The node of the graph, if any, that stands for an instance in one kind of edge.
pub(super) type Pick<'a> = &'a dyn Fn(NodeId) -> Option<NodeId>;

/// One kind of edge: each instance's `later` waits for the `earlier` of all instances from which
/// `flow` leads to it.
#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    pub network: &'a Network,
    pub flow: Flow,
    pub earlier: Pick<'a>,
    pub later: Pick<'a>,
    pub reason: fn(u32) -> Reason,
}

#[derive(Debug, Default)]
pub(super) struct Builder {
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
}

impl Builder {
    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() as NodeId - 1
    }

    pub fn link(&mut self, earlier: NodeId, later: NodeId, reason: Reason) {
        self.links.push(Link {
            earlier,
            later,
            reason,
        });
    }

    pub fn link_numbered(
        &mut self,
        earlier: NodeId,
        later: NodeId,
        reason: fn(u32) -> Reason,
        number: u32,
    ) {
        self.link(
            earlier,
            later,
            if number == JOIN {
                Reason::Join
            } else {
                reason(number)
            },
        );
    }

    pub fn connect(&mut self, rule: Rule<'_>) {
        let mut nodes = 0..rule.network.len() as NodeId;
        if nodes.clone().any(|node| (rule.earlier)(node).is_some())
            && nodes.any(|node| (rule.later)(node).is_some())
        {
            self.connect_and_gather(rule, &[]);
        }
    }

    /// Adds the rule's links, in number proportional to the network's edges. For each node in
    /// `asked`, returns a node that passes once its own `earlier` has, and all those that lead to
    /// it.
    pub fn connect_and_gather(&mut self, rule: Rule<'_>, asked: &[NodeId]) -> Vec<Option<NodeId>> {
        let Rule {
            network,
            flow,
            earlier,
            later,
            reason,
        } = rule;
        let mut is_asked = vec![false; network.len()];
        asked
            .iter()
            .for_each(|&node| is_asked[node as usize] = true);
        let awaited = network.beyond(flow.reversed(), &|node| {
            is_asked[node as usize] || later(node).is_some()
        });
        let mut gathered: Vec<Option<Hop>> = vec![None; network.len()];
        let mut inputs: Vec<Hop> = Vec::new();
        for node in network.walk(flow) {
            let (waiter, needed) = (
                later(node),
                awaited[node as usize] || is_asked[node as usize],
            );
            if waiter.is_none() && !needed {
                continue;
            }
            inputs.clear();
            inputs.extend(
                network
                    .next(flow.reversed(), node)
                    .iter()
                    .filter_map(|hop| {
                        let input = gathered[hop.node as usize]?;
                        // The reason nearest to the dependent is the reference that its author
                        // wrote.
                        let (near, far) = if flow == Flow::ToDependents {
                            (hop.reason, input.reason)
                        } else {
                            (input.reason, hop.reason)
                        };
                        Some(Hop {
                            node: input.node,
                            reason: if near == JOIN { far } else { near },
                        })
                    }),
            );
            inputs.sort_unstable_by_key(|input| (input.node, input.reason));
            inputs.dedup_by_key(|input| input.node);
            if let Some(waiter) = waiter {
                inputs
                    .iter()
                    .for_each(|input| self.link_numbered(input.node, waiter, reason, input.reason));
            }
            if needed {
                if let Some(own) = earlier(node) {
                    if waiter == Some(own) {
                        inputs.clear();
                    }
                    inputs.push(Hop {
                        node: own,
                        reason: JOIN,
                    });
                }
                gathered[node as usize] = self.gather(&inputs, reason);
            }
        }
        asked
            .iter()
            .map(|&node| gathered[node as usize].map(|hop| hop.node))
            .collect()
    }

    fn gather(&mut self, inputs: &[Hop], reason: fn(u32) -> Reason) -> Option<Hop> {
        if inputs.len() < 2 {
            return inputs.first().copied();
        }
        let join = self.add(Node::Join);
        inputs
            .iter()
            .for_each(|input| self.link_numbered(input.node, join, reason, input.reason));
        Some(Hop {
            node: join,
            reason: JOIN,
        })
    }
}
