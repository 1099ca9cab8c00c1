//! Connected components of fragments: those that touch within one cell are one piece, and a small island joins a
//! neighbour.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::brep::part::Part;
use crate::math::union_find::UnionFind;
use crate::polygon::Triangulator;
use crate::solid::adjacency::FragmentIndex;
use crate::solid::contacts::Contacts;

/// The largest volume of a crumb, as a share of the mean piece's. An island that is a crumb joins a neighbour.
const CRUMB_SHARE: f64 = 0.05;

/// Parts that move as one.
#[derive(Clone)]
pub(super) struct Body {
    pub parts: Vec<Part>,
    /// Whether this body's cell has a larger body, which is that cell's piece.
    pub is_island: bool,
}

impl Body {
    /// Returns the sum of the parts' volumes, with overlaps counted twice.
    pub(super) fn volume(&self) -> f64 {
        self.parts.iter().map(|part| part.moments.volume).sum()
    }

    /// Groups the parts of one cell into bodies, largest first. Without a `gap`, the parts are known not to touch.
    pub(super) fn all_of(parts: Vec<Part>, gap: Option<f64>, contacts: Option<&Contacts>) -> Vec<Self> {
        let labels = match gap {
            Some(gap) if parts.len() > 1 => touching(&parts, gap, contacts),
            _ => (0..parts.len()).collect(),
        };
        let mut bodies =
            vec![Self { parts: Vec::new(), is_island: true }; labels.iter().max().map_or(0, |last| last + 1)];
        match &mut bodies[..] {
            [only] => only.parts = parts,
            bodies => parts.into_iter().zip(labels).for_each(|(part, label)| bodies[label].parts.push(part)),
        }
        bodies.retain(|body| !body.parts.is_empty());
        bodies.sort_by(|a, b| b.volume().total_cmp(&a.volume()));
        if let Some(largest) = bodies.first_mut() {
            largest.is_island = largest.volume() <= 0.0;
        }
        bodies
    }
}

/// Labels each part with the lowest index of the parts that it touches, directly or through others.
pub(super) fn touching(parts: &[Part], gap: f64, contacts: Option<&Contacts>) -> Vec<usize> {
    let (fragments, mut sets) = (FragmentIndex::new(parts), UnionFind::new(parts.len()));
    for part in 0..parts.len() {
        fragments.each_sampled(part, gap, |other| sets.join(part as u32, other as u32));
    }
    for part in 0..parts.len() {
        for other in fragments.near(part, gap).filter(|&other| other < part) {
            if sets.root(part as u32) != sets.root(other as u32)
                && !contacts.is_some_and(|contacts| contacts.are_apart(&parts[part], &parts[other]))
                && fragments.touch(part, other, gap)
            {
                sets.join(part as u32, other as u32);
            }
        }
    }
    (0..parts.len() as u32).map(|part| sets.root(part)).collect()
}

/// The rule by which islands are merged into their neighbours.
#[derive(Clone, Copy)]
pub(super) struct IslandMerging {
    pub gap: f64,
    /// The volume below which an island always joins a neighbour.
    pub crumb_volume: f64,
    /// The most pieces that are wanted. While there are more, islands above `crumb_volume` join a neighbour too,
    /// smallest first.
    pub most_pieces: usize,
}

impl IslandMerging {
    pub(super) fn for_pieces(count: usize, volume: f64, gap: f64) -> Self {
        Self { gap, crumb_volume: CRUMB_SHARE * volume / count as f64, most_pieces: 2 * count }
    }

    /// Merges the islands, and returns the remaining bodies in their order. An island that touches nothing, such as a
    /// leaf, joins the nearest body within its own length.
    pub(super) fn apply(self, bodies: Vec<Body>) -> Vec<Body> {
        let is_due = |volume: f64, count: usize| volume < self.crumb_volume || count > self.most_pieces;
        if !bodies.iter().any(|body| body.is_island && is_due(body.volume(), bodies.len())) {
            return bodies;
        }
        let mut volumes: Vec<f64> = bodies.iter().map(Body::volume).collect();
        let is_island: Vec<bool> = bodies.iter().map(|body| body.is_island).collect();
        let (mut members, mut owners, mut parts) = (Vec::<Vec<usize>>::new(), Vec::new(), Vec::new());
        for (number, body) in bodies.into_iter().enumerate() {
            members.push((parts.len()..parts.len() + body.parts.len()).collect());
            parts.extend(body.parts);
            owners.resize(parts.len(), number);
        }

        let fragments = FragmentIndex::new(&parts);
        // The bits of positive numbers sort as the numbers do.
        let entry = |body: usize, volumes: &[f64]| Reverse((volumes[body].max(0.0).to_bits(), body));
        let mut islands: BinaryHeap<_> =
            (0..volumes.len()).filter(|&body| is_island[body]).map(|body| entry(body, &volumes)).collect();
        let (mut count, mut seams) = (volumes.len(), Vec::new());
        while let Some(popped @ Reverse((_, island))) = islands.pop() {
            if popped != entry(island, &volumes) || !is_due(volumes[island], count) {
                continue;
            }
            let Some(neighbour) = fragments.neighbour_of(&members[island], |other| owners[other] != island, self.gap)
            else {
                continue;
            };
            let (host, moved) = (owners[neighbour], std::mem::take(&mut members[island]));
            for &part in &moved {
                let beside = fragments.near(part, self.gap).filter(|&other| owners[other] == host);
                seams.extend(beside.map(|other| [other, part]));
            }
            moved.iter().for_each(|&part| owners[part] = host);
            members[host].extend(moved);
            (volumes[host], count) = (volumes[host] + volumes[island], count - 1);
            if is_island[host] || volumes[host] <= 0.0 {
                islands.push(entry(host, &volumes));
            }
        }

        let mut parts = fused(parts, &seams);
        let body = |(members, is_island): (Vec<usize>, bool)| Body {
            parts: members.into_iter().filter_map(|part| parts[part].take()).collect(),
            is_island,
        };
        members.into_iter().zip(is_island).map(body).filter(|body| !body.parts.is_empty()).collect()
    }
}

/// Fuses each pair in `seams` that shares a cap into one part. The higher index of a fused pair is left as `None`.
fn fused(parts: Vec<Part>, seams: &[[usize; 2]]) -> Vec<Option<Part>> {
    let mut parts: Vec<Option<Part>> = parts.into_iter().map(Some).collect();
    let (mut sets, mut triangulator) = (UnionFind::new(parts.len()), Triangulator::default());
    for seam in seams {
        let [host, crumb] = seam.map(|part| sets.root(part as u32));
        if host != crumb
            && let (Some(one), Some(other)) = (&parts[host], &parts[crumb])
            && let Some(both) = one.fused_with(other, &mut triangulator)
        {
            parts[host.min(crumb)] = Some(both);
            parts[host.max(crumb)] = None;
            sets.join(host as u32, crumb as u32);
        }
    }
    parts
}
