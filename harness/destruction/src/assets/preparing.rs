//! Finds or makes each new fragile entity's prepared prop, and gives the entity its body.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::hierarchy::adapt_to_rapier;
use super::key::PropKey;
use super::meshes::copy_meshes;
use super::prepared::{PreparedProp, PropInputs};
use crate::components::breakable::Whole;
use crate::components::fragile::Form;
use crate::error::report;
use crate::job::{Job, in_frame};
use crate::motion::Carried;
use crate::pose::{CentroidAt, global_transform};
use crate::{AnyMaterial, BodyIds, Breakable, DestructionError, Fragile, Support, structure};

struct Preparing {
    key: PropKey,
    job: Job<Result<PreparedProp, DestructionError>>,
    users: Vec<Entity>,
}

/// The fragile entities that have yet to get their bodies.
#[derive(Resource)]
pub(crate) struct Unprepared {
    seed: u64,
    kinds: usize,
    /// The entities that are new, or are still loading.
    entities: Vec<Entity>,
    jobs: Vec<Preparing>,
}

impl Unprepared {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, kinds: 0, entities: Vec::new(), jobs: Vec::new() }
    }

    pub(super) fn add(&mut self, entity: Entity) {
        self.entities.push(entity);
    }

    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.entities.contains(&entity) || self.jobs.iter().any(|job| job.users.contains(&entity))
    }

    pub(super) fn is_reading(&self, mesh: AssetId<Mesh>) -> bool {
        self.jobs.iter().any(|job| job.key.has_mesh(mesh))
    }
}

/// Builds the solid, the collider and any pre-fractured pieces of each new [`Fragile`] entity at once, and gives the
/// entity its body. An entity whose meshes are still loading is left for later.
///
/// Without this call, all but the simplest props are prepared in the background, and get their bodies some frames after
/// they are spawned. Call it behind a loading screen, or to make props breakable in the same frame in every run.
pub fn make_breakable(world: &mut World) {
    prepare(world, true);
    structure::stand_as_modelled(world);
}

pub(super) fn prepare_in_background(world: &mut World) {
    let Unprepared { entities, jobs, .. } = world.resource();
    if !(entities.is_empty() && jobs.is_empty()) {
        prepare(world, false);
    }
}

fn prepare(world: &mut World, waits: bool) {
    // These handles keep the finished props alive until their entities hold handles of their own.
    let mut finished = Vec::new();
    for mut preparing in std::mem::take(&mut world.resource_mut::<Unprepared>().jobs) {
        if waits || preparing.job.is_done() {
            finished.extend(finish(world, preparing));
            continue;
        }
        preparing.users.retain(|user| world.get::<Fragile>(*user).is_some());
        if !preparing.users.is_empty() {
            world.resource_mut::<Unprepared>().jobs.push(preparing);
        }
    }
    for entity in std::mem::take(&mut world.resource_mut::<Unprepared>().entities) {
        let outcome = prepare_entity(world, entity, waits);
        report(world, outcome);
    }
}

/// Makes an asset of a job's result, and queues the entities that were waiting for it.
fn finish(world: &mut World, Preparing { job, users, .. }: Preparing) -> Option<Handle<PreparedProp>> {
    let object = name_of(world, users[0]);
    match job.finish().unwrap_or_else(|cause| Err(DestructionError::Method { object, cause })) {
        Ok(prepared) => {
            world.resource_mut::<Unprepared>().entities.splice(..0, users);
            Some(add_asset(world, prepared))
        }
        Err(error) => {
            report(world, Err(error));
            None
        }
    }
}

fn add_asset(world: &mut World, prepared: PreparedProp) -> Handle<PreparedProp> {
    prepared.template.prepared().upload(world);
    world.resource_mut::<Assets<PreparedProp>>().add(prepared)
}

fn name_of(world: &World, entity: Entity) -> String {
    world.get::<Name>(entity).map_or("object", Name::as_str).into()
}

fn prepare_entity(world: &mut World, entity: Entity, waits: bool) -> Result<(), DestructionError> {
    let Some(fragile) = world.get::<Fragile>(entity).cloned() else { return Ok(()) };
    let name = name_of(world, entity);
    let refuse = |cause: String| DestructionError::Object { object: name.clone(), cause };
    adapt_to_rapier(world, entity);
    let Some((key, drawn_by)) = PropKey::of(world, entity, &fragile).map_err(refuse)? else {
        world.resource_mut::<Unprepared>().entities.push(entity);
        return Ok(());
    };

    let mut props = world.resource_mut::<Assets<PreparedProp>>();
    let known = props.iter().find(|(_, prop)| !prop.is_stale && prop.key == key).map(|(id, _)| id);
    if let Some(handle) = known.and_then(|id| props.get_strong_handle(id)) {
        give_body(world, entity, &fragile, handle, drawn_by);
        return Ok(());
    }
    let unprepared = world.resource_mut::<Unprepared>().into_inner();
    if let Some(preparing) = unprepared.jobs.iter_mut().find(|preparing| preparing.key == key) {
        preparing.users.push(entity);
        return Ok(());
    }

    let (kind, seed) = (unprepared.kinds, unprepared.seed);
    unprepared.kinds += 1;
    let meshes = copy_meshes(world, &key.parts).map_err(refuse)?;
    let inputs = PropInputs::new(key.clone(), &name, meshes, world.resource(), kind, seed).map_err(refuse)?;
    if waits || inputs.is_quick() {
        let handle = add_asset(world, in_frame(|| inputs.prepare())?);
        give_body(world, entity, &fragile, handle, drawn_by);
    } else {
        let job = Job::start(|| inputs.prepare());
        world.resource_mut::<Unprepared>().jobs.push(Preparing { key, job, users: vec![entity] });
    }
    Ok(())
}

/// Gives an entity the prepared prop's collider, meshes and `Breakable`. An entity that has been breakable before keeps
/// its position, its id and its support.
fn give_body(
    world: &mut World,
    entity: Entity,
    fragile: &Fragile,
    handle: Handle<PreparedProp>,
    drawn_by: Vec<Entity>,
) {
    let Some(PreparedProp { template, prop, .. }) = world.resource::<Assets<PreparedProp>>().get(&handle) else {
        return;
    };
    let (template, prop, name) = (template.clone(), prop.clone(), name_of(world, entity));
    let centroid = template.shape.centroid().as_vec3();

    let mut body = world.entity_mut(entity);
    let support = body.take::<Support>().or_else(|| body.get::<Breakable>()?.whole.support.clone());
    if let Form::Meshes(_) = fragile.form {
        // The entity's scale is baked into the solid, so Rapier must not apply it again.
        body.insert((CentroidAt(centroid), ColliderScale::Absolute(Vec3::ONE)));
    } else if !body.contains::<CentroidAt>() {
        body.insert(CentroidAt(Vec3::ZERO));
        body.entry::<Transform>().and_modify(|mut pose| pose.translation = pose.transform_point(centroid));
    }
    body.insert_if_new((Friction::default(), Restitution::default()));
    prop.put_on(world, entity);
    BodyIds::give_unless_there(world, entity);
    if world.get::<ChildOf>(entity).is_some() {
        // Rapier's own transform propagation skips a hierarchy that was at rest in the last frame.
        let pose = global_transform(world, entity);
        world.entity_mut(entity).insert(pose);
        if world.get::<RigidBody>(entity).is_none() {
            world.entity_mut(entity).insert(Carried::at(pose));
        }
    }

    let meshes = drawn_by.into_iter().map(|mesh| (mesh, AnyMaterial::of(world, world.entity(mesh)))).collect();
    let breaks_on_collision = fragile.breaks_on_collision;
    let whole = Whole { entity, name, breaks_on_collision, support, meshes, asset: Some(handle.untyped()) };
    world.entity_mut(entity).insert(Breakable { whole: Arc::new(whole), ..template });
}
