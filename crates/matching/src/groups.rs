//! The best ways to pick one hit from each corpus.

use itertools::Itertools;

/// The edges whose mean is a group's score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Across {
    /// Between every two clauses, the query among them.
    All,
    /// Between hits only.
    Hits,
}

/// The scores between the members of several lists.
pub struct Grid<'a> {
    /// The length of each list.
    pub sizes: Vec<usize>,
    /// In the order of [`edges`].
    pub scores: &'a [f32],
}

/// Every edge from a list to a later one: for each later list, each earlier member against it.
pub fn edges<T: Copy>(lists: &[Vec<T>]) -> impl Iterator<Item = [T; 2]> {
    (1..lists.len()).flat_map(move |later| {
        let earlier = lists[..later].iter().flatten();
        earlier.cartesian_product(&lists[later]).map(|(&a, &b)| [a, b])
    })
}

impl Grid<'_> {
    /// The mean of the edges between these positions, one in each list.
    pub fn mean(&self, members: &[usize]) -> f32 {
        let (mut block, mut sum) = (0, 0.0);
        for (later, (&size, next)) in self.sizes.iter().zip(members).enumerate() {
            for (&earlier, member) in self.sizes[..later].iter().zip(members) {
                sum += self.scores[block + member * size + next];
                block += earlier * size;
            }
        }
        sum / self.edges_in_group()
    }

    fn edges_in_group(&self) -> f32 {
        (self.sizes.len() * (self.sizes.len() - 1) / 2) as f32
    }

    /// At most `beam` groups, as a position in each list with the mean of their edges. Best first;
    /// ties go to the better start, then to the earlier position.
    pub fn best_groups(&self, beam: usize) -> Vec<(Vec<usize>, f32)> {
        let mut groups: Vec<_> = (0..self.sizes[0]).map(|first| (vec![first], 0.0)).collect();
        let (mut starts, mut scores) = (vec![0], self.scores);
        for (&before, &size) in self.sizes.iter().tuple_windows() {
            let earlier = starts[starts.len() - 1] + before;
            let block = scores.split_off(..earlier * size).expect("there is a score for each edge");
            let longer = groups.iter().cartesian_product(0..size).map(|((members, sum), next)| {
                let edges =
                    members.iter().zip(&starts).map(|(m, start)| block[(start + m) * size + next]);
                (members, next, sum + edges.sum::<f32>())
            });
            let best = longer.sorted_by(|a, b| b.2.total_cmp(&a.2)).take(beam);
            groups =
                best.map(|(members, next, sum)| ([members, &[next][..]].concat(), sum)).collect();
            starts.push(earlier);
        }
        groups.into_iter().map(|(members, sum)| (members, sum / self.edges_in_group())).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_wide_beam_finds_every_group_with_its_mean() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(4);
        for _ in 0..50 {
            let sizes =
                (0..random.random_range(2..5)).map(|_| random.random_range(0..4)).collect_vec();
            let list = |&size: &usize| (0..size).map(|_| random.random_range(0..50)).collect_vec();
            let lists = sizes.iter().map(list).collect_vec();
            let score = |[a, b]: [i32; 2]| ((3 * a + b) % 17) as f32;
            let scores = edges(&lists).map(score).collect_vec();
            let grid = Grid { sizes: sizes.clone(), scores: &scores };
            let groups = grid.best_groups(1000);
            assert_eq!(groups.len(), sizes.iter().product::<usize>());
            assert!(groups.is_sorted_by(|a, b| a.1 >= b.1));
            for (members, mean) in groups {
                let chosen = members.iter().zip(&lists).map(|(&member, list)| list[member]);
                let all = chosen.array_combinations().map(score).collect_vec();
                assert_eq!(mean, all.iter().sum::<f32>() / all.len() as f32);
                assert_eq!(mean, grid.mean(&members));
            }
        }
    }
}
