//! Passes each physics joint of a body that breaks to the piece that holds the joint's anchor point.

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::pose::world_pose;

#[derive(Resource)]
pub(super) struct JointQueries {
    impulse: QueryState<(Entity, &'static ImpulseJoint)>,
    multibody: QueryState<(Entity, &'static MultibodyJoint)>,
}

impl JointQueries {
    pub(super) fn new(world: &mut World) -> Self {
        Self { impulse: world.query(), multibody: world.query() }
    }
}

/// Either of Rapier's two joint components. A joint's first end is on its `parent`, and its second on its own entity's
/// body.
trait Joint: Component<Mutability = Mutable> + Copy {
    type Handle: Component;
    fn parts(&mut self) -> (&mut Entity, &mut GenericJoint);
}

impl Joint for ImpulseJoint {
    type Handle = RapierImpulseJointHandle;
    fn parts(&mut self) -> (&mut Entity, &mut GenericJoint) {
        (&mut self.parent, self.data.as_mut())
    }
}

impl Joint for MultibodyJoint {
    type Handle = RapierMultibodyJointHandle;
    fn parts(&mut self) -> (&mut Entity, &mut GenericJoint) {
        (&mut self.parent, self.data.as_mut())
    }
}

pub(super) fn pass_on(world: &mut World, body: Entity, pieces: &[Entity]) {
    // Most games have no physics joints, and the queries' first use would look at every archetype.
    let has_joints = [world.component_id::<ImpulseJoint>(), world.component_id::<MultibodyJoint>()];
    if !has_joints.into_iter().flatten().any(|id| world.archetypes().component_index().contains_key(&id)) {
        return;
    }
    world.resource_scope(|world, mut joints: Mut<JointQueries>| {
        pass_on_kind(world, &mut joints.impulse, body, pieces);
        pass_on_kind(world, &mut joints.multibody, body, pieces);
    });
}

fn pass_on_kind<JointKind: Joint>(
    world: &mut World,
    all: &mut QueryState<(Entity, &JointKind)>,
    body: Entity,
    pieces: &[Entity],
) {
    let is_on_body = |entity: Entity| {
        let mut ancestors =
            std::iter::successors(Some(entity), |&child| world.get::<ChildOf>(child).map(ChildOf::parent));
        ancestors.find(|&entity| entity == body || world.get::<RigidBody>(entity).is_some()) == Some(body)
    };
    let ends = all.iter(world).filter_map(|(entity, &(mut joint))| {
        let is_first_end = *joint.parts().0 == body;
        (is_first_end || is_on_body(entity)).then_some((entity, joint, is_first_end))
    });
    for (entity, mut joint, is_first_end) in ends.collect::<Vec<_>>() {
        let (parent, frames) = joint.parts();
        let anchor = if is_first_end { frames.local_anchor1() } else { frames.local_anchor2() };
        let anchor = world_pose(world, body).transform_point(anchor);
        let Some(piece) = nearest(world, pieces, anchor) else { continue };
        // A piece has the rotation of the body that broke, so only the anchor's position changes.
        let anchor = world_pose(world, piece).compute_affine().inverse().transform_point3(anchor);
        if is_first_end {
            *parent = piece;
            frames.set_local_anchor1(anchor);
            // Removing the handle makes Rapier create the joint again.
            world.entity_mut(entity).insert(joint).remove::<JointKind::Handle>();
            continue;
        }
        frames.set_local_anchor2(anchor);
        if world.get::<JointKind>(piece).is_none() {
            world.entity_mut(piece).insert(joint);
        } else {
            let context = world.get::<RapierContextEntityLink>(piece).copied();
            let mut holder = world.spawn((joint, ChildOf(piece)));
            context.into_iter().for_each(|context| _ = holder.insert(context));
        }
    }
}

fn nearest(world: &World, pieces: &[Entity], point: Vec3) -> Option<Entity> {
    let gaps = pieces.iter().filter_map(|&piece| {
        let (collider, pose) =
            (world.get::<RigidBody>(piece).and(world.get::<Collider>(piece))?, world_pose(world, piece));
        Some((piece, collider.distance_to_point(pose.translation, pose.rotation, point, true)))
    });
    gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(piece, _)| piece)
}
