//! A game's breakable objects.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_fracture::{Axes, Pane, Pattern, Solid};
use shatterbench_scene::{Cutting, DEFAULT_PIECES, Fracture, Material, Materials, PIECES};

use super::objects::box_drawing;
use super::{Drawing, Palette, surface_of};
use crate::breakable::{Shape, Stock};
use crate::error::Fault;
use crate::method::ActiveMethod;
use crate::piece::Body;
use crate::recorder::BodyIds;
use crate::{Breakable, ReplayError, colliders};

/// Makes an entity of a game breakable, under [`BreakablePlugin`](crate::BreakablePlugin).
///
/// Spawn it with no parent, with a `Transform` of scale 1 and a `MeshMaterial3d<StandardMaterial>`. It is
/// fixed unless it has a `RigidBody` that says otherwise. In the next script phase it gets its mesh, its
/// collider and a [`Breakable`], and its `Transform` moves to its centroid. Later changes have no effect.
/// Entities with equal settings share their meshes and prefab pieces, which are kept until the game ends.
#[derive(Component, Debug, Clone, PartialEq)]
#[require(Transform, Velocity, RigidBody::Fixed, MeshMaterial3d<StandardMaterial>)]
#[non_exhaustive]
pub struct Fragile {
    form: Form,
    /// The pieces that one break makes, 2 to 10,000.
    pub pieces: u32,
    /// The deepest break: 0 is the whole object's, 1 that of one of its pieces.
    pub max_depth: u32,
    /// A piece that measures less than this across does not break again.
    pub min_size: f64,
    /// Where the sites go.
    pub pattern: Pattern,
    /// Mass by volume.
    pub density_kg_m3: f64,
    /// The least energy of a collision that breaks it.
    pub break_energy_j: f64,
    /// The look of the faces that a break makes, if it is not that of the outside.
    pub inside: Option<Handle<StandardMaterial>>,
}

#[derive(Debug, Clone)]
enum Form {
    Pane(Vec3),
    Solid(Arc<Solid>),
}

impl PartialEq for Form {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pane(a), Self::Pane(b)) => a == b,
            (Self::Solid(a), Self::Solid(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

fn glass() -> Material {
    Materials::default().get("glass").expect("glass is built in")
}

impl Fragile {
    /// A box of this width, height and thickness, whose cracks go through it along Z. It starts as glass.
    pub fn pane(size: Vec3) -> Self {
        Self::of(Form::Pane(size))
    }

    /// Any solid, in metres, which breaks in three dimensions. It starts as glass.
    pub fn solid(solid: Arc<Solid>) -> Self {
        Self::of(Form::Solid(solid))
    }

    fn of(form: Form) -> Self {
        let Material { density_kg_m3, break_energy_j, .. } = glass();
        let (pieces, pattern) = (DEFAULT_PIECES, Pattern::Crowded);
        Self { form, pieces, max_depth: 1, min_size: 0.05, pattern, density_kg_m3, break_energy_j, inside: None }
    }

    fn check(&self) -> Result<(), &'static str> {
        if !PIECES.contains(&self.pieces) {
            return Err("`pieces` is not 2 to 10,000");
        }
        let is_positive = |value: f64| value.is_finite() && value > 0.0;
        if !(is_positive(self.min_size) && is_positive(self.density_kg_m3) && self.break_energy_j > 0.0) {
            return Err("`min_size`, `density_kg_m3` and `break_energy_j` are not all above zero");
        }
        Ok(())
    }
}

/// What entities with equal settings share.
struct Kind {
    key: (Fragile, Handle<StandardMaterial>, bool),
    stock: Arc<Stock>,
    shape: Shape,
    drawing: Drawing,
    collider: Collider,
    mass: ColliderMassProperties,
}

#[derive(Resource)]
pub(crate) struct Kinds {
    seed: u64,
    known: Vec<Kind>,
    objects: usize,
}

impl Kinds {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, known: Vec::new(), objects: 0 }
    }
}

pub(crate) fn give_bodies(world: &mut World, new: &mut QueryState<Entity, Added<Fragile>>) {
    for entity in new.iter(world).collect::<Vec<_>>() {
        let name = world.get::<Name>(entity).map_or("object", Name::as_str).to_owned();
        if let Err(cause) = world.resource_scope(|world, mut kinds| give_body(world, &mut kinds, entity, &name)) {
            Fault::raise(world, ReplayError::Object { object: name, cause: cause.to_string() });
        }
    }
}

fn give_body(world: &mut World, kinds: &mut Mut<Kinds>, entity: Entity, name: &str) -> Result {
    let (fragile, look, kind, &pose) =
        world
            .entity(entity)
            .get_components::<(&Fragile, &MeshMaterial3d<StandardMaterial>, &RigidBody, &Transform)>()?;
    if pose.scale != Vec3::ONE || world.entity(entity).contains::<ChildOf>() {
        return Err("it has a scale or a parent; give it its size in `Fragile`, and spawn it alone".into());
    }
    let key = (fragile.clone(), look.0.clone(), *kind == RigidBody::Fixed);
    let index = kinds.known.iter().position(|kind| kind.key == key).unwrap_or(kinds.known.len());
    if index == kinds.known.len() {
        let kind = Kind::new(world, key, index, kinds.seed)?;
        kinds.known.push(kind);
    }
    kinds.objects += 1;
    let Kind { stock, shape, drawing, collider, mass, .. } = &kinds.known[index];
    let breakable =
        Breakable { object: kinds.objects, name: name.into(), stock: stock.clone(), shape: shape.clone(), depth: 0 };
    let method = world.resource::<ActiveMethod>().clone();
    if matches!(shape, Shape::Solid(_)) && !method.abilities().breaks_solids {
        return Err(format!("`{}` breaks only panes; use `Fragile::pane` or another method", method.name()).into());
    }
    method.prepare(world, &breakable)?;

    let id = world.resource_mut::<BodyIds>().take();
    let pose = pose * Transform::from_translation(shape.centroid().as_vec3());
    let body = (id, breakable, pose, drawing.bundle(&stock.palette), collider.clone(), *mass);
    world.entity_mut(entity).insert(body).insert_if_new(surface_of(&stock.material));
    Drawing::spawn_children(world, [(entity, drawing)].into_iter());
    Ok(())
}

impl Kind {
    fn new(world: &mut World, key: (Fragile, Handle<StandardMaterial>, bool), id: usize, seed: u64) -> Result<Self> {
        let (fragile, look, is_fixed) = key.clone();
        fragile.check()?;
        let Fragile { form, pieces, max_depth, min_size, pattern, density_kg_m3, break_energy_j, inside } = fragile;
        let is_plain = matches!(form, Form::Pane(_)) && pattern == Pattern::Crowded && inside.is_none();
        let mut palette = Palette::of_game(look, inside);
        palette.is_plain = is_plain;
        let (size, axes) = match &form {
            Form::Pane(size) => (size.as_dvec3(), Axes::new([true, true, false]).unwrap_or(Axes::XYZ)),
            Form::Solid(solid) => (solid.bounds().size(), Axes::XYZ),
        };
        let pane = Pane::rectangle(size.truncate(), size.z)?;
        let (shape, drawing, collider, mass) = match form {
            Form::Pane(size) => (
                Shape::Pane(Arc::new(pane.clone())),
                box_drawing(world, size),
                Collider::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
                ColliderMassProperties::Density(density_kg_m3 as f32),
            ),
            Form::Solid(solid) => {
                let (Body { shape, collider, unit_mass }, drawing) = Body::whole(world, &palette, solid, is_fixed);
                let mass = colliders::with_mass(unit_mass, (shape.volume() * density_kg_m3) as f32);
                (shape, drawing, collider, ColliderMassProperties::MassProperties(mass))
            }
        };
        let stock = Stock {
            id,
            material: Material { density_kg_m3, break_energy_j, ..glass() },
            fracture: Fracture {
                pieces,
                max_depth,
                min_size,
                pattern,
                axes,
                radius: None,
                prefab_from: Cutting::Voronoi,
                collider_fit: default(),
                variants: 1,
                prefab_depth: 0,
            },
            pane,
            mesh: None,
            palette,
            prefab_palette: None,
            is_fixed,
            has_support: false,
            seed,
        };
        Ok(Self { key, stock: Arc::new(stock), shape, drawing, collider, mass })
    }
}
