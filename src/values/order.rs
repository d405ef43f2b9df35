//! One stable sort for all. The standard one adds some kilobytes of code for each key.

use std::cmp::Ordering;

pub trait Order<T> {
    /// Works out each key once.
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let swaps = swaps(keys.len(), &|one, other| keys.get(one).cmp(&keys.get(other)));
        for (place, other) in swaps.into_iter().enumerate() {
            self.swap(place, other);
        }
    }
}

/// `collect` for a B-tree, which would sort first.
pub fn tree_of<Tree: Default + Extend<T>, T>(items: impl IntoIterator<Item = T>) -> Tree {
    let mut tree = Tree::default();
    tree.extend(items);
    tree
}

/// For each place in turn, where the item that belongs there is by then.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|one, other| compare(*one, *other));
    let mut swaps: Vec<usize> = Vec::with_capacity(count);
    for mut source in sources {
        // An item in a place that is settled was swapped away from it.
        while let Some(moved) = swaps.get(source) {
            source = *moved;
        }
        swaps.push(source);
    }
    swaps
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn it_orders_as_the_standard_sort_does(mut ours: Vec<(u8, u16)>) {
        let mut standard = ours.clone();
        standard.sort_by_key(|it| it.0 % 8);
        ours.order_by(|it| it.0 % 8);
        proptest::prop_assert_eq!(ours, standard);
    }
}
