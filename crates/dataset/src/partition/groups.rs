//! Splitting by match: matches that share a clause or a near-duplicate move as one group.

use itertools::Itertools;

use super::claims::{Claims, Sets};
use crate::Split;

pub(super) fn propose(claims: &Claims, wanted: [usize; 3]) -> Vec<Option<Split>> {
    let mut places = vec![Some(Split::Train); claims.clusters.len()];
    let mut room = wanted;
    let (mut free, held): (Vec<_>, Vec<_>) = groups(claims)
        .into_iter()
        .partition(|group| group.iter().all(|&i| claims.holders(i).next().is_none()));
    for index in held.into_iter().flatten() {
        let split = claims.holders(index).next().unwrap_or(Split::Train);
        room[split as usize] = room[split as usize].saturating_sub(1);
        places[index] = Some(split);
    }
    // Small groups first, so that one piece of boilerplate does not fill a split.
    for divisor in [10, 1] {
        for split in [Split::Test, Split::Dev] {
            let (largest, room) =
                ((wanted[split as usize] / divisor).max(1), &mut room[split as usize]);
            free.retain(|group| {
                let fits = group.len() <= largest.min(*room);
                if fits {
                    *room -= group.len();
                    group.iter().for_each(|&index| places[index] = Some(split));
                }
                !fits
            });
        }
    }
    places
}

/// In the order of their first matches.
fn groups(claims: &Claims) -> Vec<Vec<usize>> {
    let mut sets = Sets::new(claims.cluster_count());
    for clusters in &claims.clusters {
        clusters.iter().for_each(|&cluster| sets.join(clusters[0], cluster));
    }
    let members = claims.clusters.iter().map(|clusters| sets.find(clusters[0])).zip(0..);
    members.into_group_map().into_values().sorted().collect()
}
