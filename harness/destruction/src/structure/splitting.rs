//! Replaces a member of a structure with its pieces.

use bevy::prelude::*;

use super::graph::{Bond, Member, NodeKey};
use super::{Structures, clusters};
use crate::Breakable;
use crate::touching::{self, PosedShape, Touching};

/// The ratio of the peak stress between pieces to the stress in the whole object's section, roughly.
const STRESS_CONCENTRATION: f64 = 2.0;

/// Bonds the pieces to each other and to their parent's neighbours. `known` lists which pieces touch, if that has been
/// found already.
pub(crate) fn replace(world: &mut World, parent: Entity, pieces: &[Entity], known: Option<Vec<Touching>>) {
    let _span = info_span!("structure").entered();
    let cluster = world.resource_scope(|world, structures: Mut<Structures>| {
        let graph = &mut structures.into_inner().graph;
        let key = graph.key_of(parent)?;
        let old_bonds: Vec<Bond> = graph.nodes[key].bonds.iter().map(|bond| graph.bonds[*bond].clone()).collect();
        let Member { breakable: whole, pose, cluster, strength_factor } = graph.remove(key)?.member?;

        let mut add = |&body: &Entity| {
            let breakable = world.get::<Breakable>(body)?.clone();
            let offset = (breakable.shape.centroid() - whole.shape.centroid()).as_vec3();
            let pose = pose.with_translation(pose.transform_point(offset));
            let placed = PosedShape::new(world.get(body)?, &pose);
            Some((graph.add(body, placed.clone(), Some(Member { breakable, pose, cluster, strength_factor })), placed))
        };
        let (nodes, placed): (Vec<NodeKey>, Vec<PosedShape>) = pieces.iter().filter_map(&mut add).unzip();
        // The inner bonds of a strengthened object get a further margin, so that it does not collapse at its first
        // small break.
        let inner_strength_factor =
            strength_factor.map(|it| if it > 1.0 && whole.is_bulk() { it * STRESS_CONCENTRATION } else { it });
        for (index, siblings) in known.unwrap_or_else(|| touching::among(&placed)).iter().enumerate() {
            for other in siblings.iter().map(|other| *other as usize).filter(|other| *other < index) {
                let gap = placed[index].gap_to_sibling(&placed[other]);
                graph.add_bond(Bond::new([nodes[other], nodes[index]], gap, inner_strength_factor));
            }
            for old in &old_bonds {
                let neighbour = old.other_end(key);
                if placed[index].is_within(old.gap, &graph.nodes[neighbour].placed) {
                    graph.add_bond(Bond { ends: [nodes[index], neighbour], patch: None, ..*old });
                }
            }
        }
        graph.disturbed.extend(nodes);
        cluster
    });
    if cluster.is_some() {
        pieces.iter().for_each(|piece| clusters::make_convex(world, *piece));
    }
}
