//! Many short lists in one allocation.

use std::collections::VecDeque;
use std::ops::Index;

/// A list for each number below a bound.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Groups items by their number, keeping their order.
    pub fn new(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0u32; count + 2];
        for (list, _) in pairs.clone() {
            starts[list as usize + 2] += 1;
        }
        for list in 2..starts.len() {
            starts[list] += starts[list - 1];
        }
        let mut items = vec![T::default(); starts[count + 1] as usize];
        for (list, item) in pairs {
            let next = &mut starts[list as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        starts.pop();
        Self { starts, items }
    }
}

impl<T> Lists<T> {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    fn index(&self, list: u32) -> &[T] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}

/// Which of the nodes that are free to go comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum First {
    Breadth,
    /// Neighbours in this order are mostly neighbours in memory.
    Depth,
}

/// The nodes with each after all that point to it. Those on or behind a cycle are left out.
pub(crate) fn topological(
    count: usize,
    edges: impl Iterator<Item = (u32, u32)> + Clone,
    first: First,
) -> Vec<u32> {
    let mut pending = vec![0u32; count];
    for (_, later) in edges.clone() {
        pending[later as usize] += 1;
    }
    let successors = Lists::new(count, edges);
    let mut free: VecDeque<u32> = (0..count as u32)
        .filter(|&node| pending[node as usize] == 0)
        .collect();
    let mut order = Vec::with_capacity(count);
    while let Some(node) = if first == First::Depth {
        free.pop_back()
    } else {
        free.pop_front()
    } {
        order.push(node);
        for &later in &successors[node] {
            pending[later as usize] -= 1;
            if pending[later as usize] == 0 {
                free.push_back(later);
            }
        }
    }
    order
}

/// Where each number below `count` stands in `order`. One that is missing stands last.
pub(crate) fn positions(count: usize, order: &[u32]) -> Vec<u32> {
    let mut positions = vec![u32::MAX; count];
    for (position, &item) in (0..).zip(order) {
        positions[item as usize] = position;
    }
    positions
}
