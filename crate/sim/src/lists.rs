//! A list for each id, all in one allocation. A vector for each node of a large graph would cost
//! more to allocate than the run takes.

use std::marker::PhantomData;
use std::ops::Index;

use index_vec::Idx;

#[derive(Clone, Debug)]
pub(crate) struct Lists<Id, T> {
    /// List n is `items[starts[n]..starts[n + 1]]`. These are 32 bits wide so that more of them fit
    /// in the cache.
    starts: Vec<u32>,
    items: Vec<T>,
    id: PhantomData<Id>,
}

impl<Id: Idx, T: Copy> Lists<Id, T> {
    /// Groups items into `count` lists by their ids. The items of each list keep their order.
    pub fn new(count: usize, pairs: impl Iterator<Item = (Id, T)> + Clone) -> Self {
        // This is a counting sort. After these two loops, `starts[n + 1]` is where list n starts.
        let mut starts = vec![0u32; count + 2];
        for (list, _) in pairs.clone() {
            starts[list.index() + 2] += 1;
        }
        for list in 2..starts.len() {
            starts[list] += starts[list - 1];
        }

        // Filling list n moves `starts[n + 1]` to its end, which is where list n + 1 starts.
        let mut items = match pairs.clone().next() {
            Some((_, filler)) => vec![filler; starts[count + 1] as usize],
            None => Vec::new(),
        };
        for (list, item) in pairs {
            let next = &mut starts[list.index() + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        starts.pop();

        Self {
            starts,
            items,
            id: PhantomData,
        }
    }
}

impl<Id: Idx, T> Index<Id> for Lists<Id, T> {
    type Output = [T];

    fn index(&self, list: Id) -> &[T] {
        let (start, end) = (self.starts[list.index()], self.starts[list.index() + 1]);
        &self.items[start as usize..end as usize]
    }
}
