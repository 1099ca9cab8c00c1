//! Finds the load on each bond after a change, and breaks the bonds that are overloaded.
//!
//! The solve is spread over steps by a count of its work, not by a clock. The solver works on a copy, so a structure
//! that changes meanwhile is solved again afterwards.

use bevy::prelude::*;
use shatterbench_fracture::structure::{self as statics, Beam, Failure, Loads, Solver, WORK_PER_FRAME};
use slotmap::SecondaryMap;

use super::graph::{BondKey, Graph, Member, NodeKey};
use super::{Collapse, Structures, damage, patches};
use crate::cause::Cause;
use crate::contexts::gravity_on;
use crate::force::Force;
use crate::pose::centroid_pose;
use crate::record::Cracks;
use crate::step::Clocks;

/// The largest share of its strength that a bond uses in the level as modelled. Levels are modelled by eye, so a bond
/// that would use more is strengthened.
const USAGE_AS_MODELLED: f64 = 0.25;
/// The most triangles among which contact patches are measured in one step. This many take about a millisecond.
const TRIANGLES_PER_STEP: usize = 6000;
/// The speed in m/s at which crushed material leaves the place where it gave way.
const CRUSHING_SPEED: f32 = 1.0;

/// A solve that is under way, with the keys of its nodes and bonds.
pub(super) struct Analysis {
    nodes: Vec<NodeKey>,
    bonds: Vec<BondKey>,
    /// The members of the structures that have just been built or added to, whose loads are as modelled.
    newly_built: SecondaryMap<NodeKey, ()>,
    solver: Solver,
}

/// Does one step's share of solving for the bonds' loads. Returns the bodies that have to break, once a solve has
/// finished.
pub(super) fn advance(world: &mut World) -> Vec<Collapse> {
    let Some(mut analysis) = world.resource_mut::<Structures>().analysis.take() else {
        let begun = begin(world, TRIANGLES_PER_STEP);
        world.resource_mut::<Structures>().analysis = begun;
        return Vec::new();
    };
    let graph = &world.resource::<Structures>().graph;
    let body = analysis.nodes.iter().find_map(|node| Some(graph.nodes.get(*node)?.body));
    let is_paused = body.is_some_and(|body| Clocks::of_body(world, body).coming.is_paused());
    let Some(mut loads) = (!is_paused).then(|| analysis.solver.advance(WORK_PER_FRAME)).flatten() else {
        world.resource_mut::<Structures>().analysis = Some(analysis);
        return Vec::new();
    };
    set_strength_factors(&mut world.resource_mut::<Structures>().graph, &analysis, &mut loads);
    give_way(world, &analysis, &loads)
}

/// Solves the loads of new objects at once. Anything older that is overloaded gives way in the coming steps.
pub(super) fn solve_as_modelled(world: &mut World) {
    let Some(mut analysis) = begin(world, usize::MAX) else { return };
    let mut loads = loop {
        if let Some(loads) = analysis.solver.advance(WORK_PER_FRAME) {
            break loads;
        }
    };
    let graph = &mut world.resource_mut::<Structures>().into_inner().graph;
    set_strength_factors(graph, &analysis, &mut loads);
    queue_overloaded(graph, &analysis, &loads);
}

/// Measures contact patches within a budget of triangles, and starts a solve once all are measured.
fn begin(world: &mut World, mut triangles_left: usize) -> Option<Analysis> {
    let graph = &world.resource::<Structures>().graph;
    let any_body = graph.unsolved.iter().find_map(|node| Some(graph.nodes.get(*node)?.body));
    let gravity = any_body.map_or(Some(Vec3::ZERO), |body| gravity_on(world, body))?;
    let graph = &mut world.resource_mut::<Structures>().into_inner().graph;
    let seeds = std::mem::take(&mut graph.unsolved);
    let islands: Vec<_> = graph.islands(seeds).into_iter().filter(|island| island.is_anchored).collect();
    let nodes: Vec<NodeKey> = islands.iter().flat_map(|island| &island.members).copied().collect();
    if nodes.is_empty() {
        return None;
    }
    let own = |&node: &NodeKey| graph.nodes[node].bonds.iter().map(move |bond| (node, *bond));
    let bonds = nodes.iter().flat_map(own).filter(|(node, bond)| graph.bonds[*bond].ends[0] == *node);
    let bonds: Vec<BondKey> = bonds.map(|(_, bond)| bond).collect();

    let mut has_measured = false;
    for &bond in &bonds {
        if graph.bonds[bond].patch.is_none() && triangles_left > 0 {
            let (patch, triangles) = patches::measure(graph, &graph.bonds[bond]);
            (graph.bonds[bond].patch, has_measured) = (Some(patch), true);
            triangles_left = triangles_left.saturating_sub(triangles.max(1));
        }
    }
    // Setting up the solver is costly too, so it waits for the next step if measuring has used over half the budget.
    if has_measured && triangles_left < TRIANGLES_PER_STEP / 2 {
        graph.unsolved.extend(islands.iter().map(|island| island.members[0]));
        return None;
    }
    let indices: SecondaryMap<NodeKey, u32> = nodes.iter().copied().zip(0..).collect();
    let statics_nodes = nodes.iter().filter_map(|node| graph.member(*node)).map(node_of).collect();
    let statics_bonds = bonds.iter().filter_map(|bond| bond_of(graph, *bond, &indices)).collect();
    let solver = Solver::new(statics_nodes, statics_bonds, gravity.as_dvec3());
    let joined = std::mem::take(&mut graph.joined);
    let newly_built = graph.islands(joined).into_iter().flat_map(|island| island.members).map(|it| (it, ())).collect();
    Some(Analysis { nodes, bonds, newly_built, solver })
}

fn node_of(Member { breakable, pose, strength_factor, .. }: &Member) -> statics::Node {
    let (shape, settings, centroid) = (&breakable.shape, breakable.settings(), pose.translation.as_dvec3());
    let beam = breakable.is_bulk().then(|| {
        let (bounds, rotation) = (shape.bounds(), pose.rotation.as_dquat().normalize());
        Beam {
            centre: centroid + rotation * (bounds.centre() - shape.centroid()),
            rotation,
            size: bounds.size(),
            fill: shape.volume() / bounds.size().element_product(),
            strength: settings.strength.scaled(strength_factor.unwrap_or(1.0)),
        }
    });
    statics::Node { mass_kg: shape.volume() * settings.density_kg_m3, centroid, beam }
}

fn bond_of(graph: &Graph, key: BondKey, indices: &SecondaryMap<NodeKey, u32>) -> Option<statics::Bond> {
    let bond = &graph.bonds[key];
    let [own, other] = bond.ends.map(|end| graph.member(end).map(|member| member.breakable.settings().strength));
    Some(statics::Bond {
        first: *indices.get(bond.ends[0])?,
        second: indices.get(bond.ends[1]).copied(),
        patch: bond.patch?,
        strength: own?.min(other.or(own)?).scaled(bond.strength_factor.unwrap_or(1.0)),
        is_cracked: bond.is_cracked,
    })
}

/// Strengthens the bonds and members that are solved for the first time, or whose structure has just been added to, so
/// that none uses more than [`USAGE_AS_MODELLED`] of its strength.
fn set_strength_factors(graph: &mut Graph, analysis: &Analysis, loads: &mut Loads) {
    let set = |own: Option<(NodeKey, &mut Option<f64>)>, usage: &mut f64, as_modelled: f64| match own {
        Some((node, strength_factor)) if strength_factor.is_none() || analysis.newly_built.contains_key(node) => {
            let factor = (as_modelled / USAGE_AS_MODELLED).max(1.0);
            (*strength_factor, *usage) = (Some(strength_factor.unwrap_or(1.0) * factor), *usage / factor);
        }
        Some(_) => {}
        // The bond or the member has gone since the solve began.
        None => *usage = 0.0,
    };
    for (key, load) in analysis.bonds.iter().zip(&mut loads.bonds) {
        let as_modelled = load.usage;
        set(
            graph.bonds.get_mut(*key).map(|bond| (bond.ends[0], &mut bond.strength_factor)),
            &mut load.usage,
            as_modelled,
        );
    }
    for load in &mut loads.beams {
        let node = analysis.nodes[load.node as usize];
        set(
            graph.member_mut(node).map(|member| (node, &mut member.strength_factor)),
            &mut load.usage,
            load.unstiffened_usage,
        );
    }
}

/// Queues each structure that is overloaded anywhere for another solve, since only its worst place gives way in one
/// round.
fn queue_overloaded(graph: &mut Graph, analysis: &Analysis, loads: &Loads) {
    let bonds = analysis.bonds.iter().zip(&loads.bonds).filter(|(_, load)| load.usage > 1.0);
    graph.unsolved.extend(bonds.filter_map(|(key, _)| Some(graph.bonds.get(*key)?.ends[0])));
    let beams = loads.beams.iter().filter(|load| load.usage > 1.0);
    graph.unsolved.extend(beams.map(|load| analysis.nodes[load.node as usize]));
}

/// Lets the most overloaded bonds or objects give way. The rest are solved again without them.
fn give_way(world: &mut World, analysis: &Analysis, loads: &Loads) -> Vec<Collapse> {
    let worst_bond = loads.bonds.iter().map(|load| load.usage).fold(1.0, f64::max);
    if worst_bond > 1.0 {
        queue_overloaded(&mut world.resource_mut::<Structures>().graph, analysis, loads);
    }
    let mut collapses = Vec::new();
    for load in loads.beams.iter().filter(|load| load.usage > worst_bond) {
        let Some((body, now)) = motion_since_modelled(world, analysis.nodes[load.node as usize]) else { continue };
        let force = Force::Cut { normal: now.rotation * load.normal.as_vec3(), speed: 0.0 };
        let cause = Cause::new(now.transform_point(load.point.as_vec3()), force, None);
        collapses.push(Collapse { body, cause, cracks: Cracks::Throughout });
    }
    for index in loads.failing() {
        let graph = &mut world.resource_mut::<Structures>().into_inner().graph;
        let key = analysis.bonds[index];
        let Some(bond) = graph.bonds.get_mut(key) else { continue };
        match loads.bonds[index].failure {
            Failure::Cracks => bond.is_cracked = true,
            Failure::Parts => graph.remove_bond(key),
            Failure::Crushes => collapses.extend(crush(world, key)),
        }
    }
    collapses
}

/// Returns a standing member's body, and the transform from its pose as modelled to its present pose.
fn motion_since_modelled(world: &World, node: NodeKey) -> Option<(Entity, Transform)> {
    let graph = &world.resource::<Structures>().graph;
    let (then, body) = (graph.member(node).filter(|it| it.cluster.is_none())?.pose, graph.nodes[node].body);
    let now = centroid_pose(world, body);
    let rotation = now.rotation * then.rotation.inverse();
    Some((body, Transform::from_translation(now.translation - rotation * then.translation).with_rotation(rotation)))
}

/// Removes a bond, and breaks or knocks out the smaller of its ends, on which the load would otherwise go on resting.
fn crush(world: &mut World, key: BondKey) -> Option<Collapse> {
    let graph = &mut world.resource_mut::<Structures>().into_inner().graph;
    let bond = graph.bonds.get(key)?.clone();
    graph.remove_bond(key);
    let ends = bond.ends.into_iter().filter_map(|end| Some((end, &graph.member(end)?.breakable)));
    let (node, smaller) = ends.min_by(|a, b| a.1.shape.volume().total_cmp(&b.1.shape.volume()))?;
    let is_bulk = smaller.is_bulk();
    let (body, now) = motion_since_modelled(world, node)?;
    let point = now.transform_point(bond.patch?.centre.as_vec3());
    let cause = Cause::new(point, Force::Burst { speed: CRUSHING_SPEED }, None);
    if !is_bulk {
        damage::knock_out(world, &[body], cause);
    }
    is_bulk.then_some(Collapse { body, cause, cracks: Cracks::Pattern })
}
