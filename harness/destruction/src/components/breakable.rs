//! The description of a breakable body, and of the hit on it, that a method is given.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use shatterbench_fracture::{Pane, Recipe, Solid};

use super::fragile::Fragile;
use super::support::Support;
use crate::material::MaterialSwaps;
use crate::{Abilities, AnyMaterial, Palette, Shape};

/// When a piece breaks again, the mean width of its grains (the new pieces) is at least `min_size` divided by this
/// factor. Thousands of grains within each other's contact margin would cost seconds and gigabytes.
const GRAINS_ACROSS_MIN_SIZE: f64 = 4.0;

/// The hit that breaks an object.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The point of the hit, in the coordinates of the object's [`Pane`].
    pub point: DVec2,
    /// The point of the hit, in the coordinates of the object's [`Solid`].
    pub position: DVec3,
    /// A seed that differs from break to break, and is the same in every run.
    pub seed: u64,
    /// Whether the whole object is to break, whatever its `radius`, because it has fallen or has snapped under load.
    pub is_total: bool,
}

impl Impact {
    /// Creates a hit at a point in the object's own coordinates.
    pub fn new(position: DVec3, seed: u64) -> Self {
        Self { point: position.truncate(), position, seed, is_total: false }
    }
}

/// A breakable object, or a piece of one.
#[derive(Component, Reflect, Debug, Clone)]
#[reflect(opaque, Component, Debug, Clone)]
pub struct Breakable {
    pub(crate) whole: Arc<Whole>,
    pub(crate) kind: Arc<Kind>,
    pub(crate) shape: Shape,
    pub(crate) depth: u32,
    /// The number of breaks that led to this body. Unlike `depth`, it counts those that left it as a partial fracture's
    /// remainder.
    pub(crate) generation: u32,
    pub(crate) tag: Option<u32>,
    /// Whether this body is one of an artist's pieces, or a piece of one. Those have materials of their own.
    pub(crate) is_artists: bool,
    /// A hash of the breaks that led to this body, which identifies it in any app that has made them. A whole object's
    /// is 0.
    pub(crate) lineage: u64,
    pub(crate) triangles: u32,
    pub(crate) damage_j: f32,
    pub(crate) material_swaps: MaterialSwaps,
}

/// The data that one object shares with its pieces.
#[derive(Debug)]
pub(crate) struct Whole {
    pub entity: Entity,
    pub name: String,
    pub breaks_on_collision: bool,
    pub support: Option<Support>,
    /// The entities that draw the object, each with the material that it had when the object was prepared.
    pub meshes: Vec<(Entity, AnyMaterial)>,
    /// The handle that keeps the object's prepared prop alive. It is `None` while the method is still preparing.
    pub asset: Option<UntypedHandle>,
}

/// The data that objects with the same shape, materials and settings share with each other and with their pieces.
#[derive(Debug)]
pub(crate) struct Kind {
    pub id: usize,
    pub settings: Fragile,
    /// The object's box, or the bounding box of its solid.
    pub pane: Pane,
    pub palette: Palette,
    pub is_fixed: bool,
    /// The index of the objects' method among the plugin's methods.
    pub method: usize,
    pub abilities: Abilities,
    pub seed: u64,
    /// The thickness that Rapier's tolerances have to suit once such an object has broken.
    pub thickness_m: f64,
    /// The whole object's collider, and the point of the object's coordinates that is its origin.
    pub whole_collider: (Collider, Vec3),
    /// The convex hulls that replace a supported mesh's triangle collider once it falls.
    pub falling_collider: Option<Collider>,
    /// The [`Prepared`](crate::Prepared) that the method has made for this kind.
    pub prepared: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Breakable {
    pub(crate) fn unbroken(whole: Whole, kind: Arc<Kind>, shape: Shape, triangles: u32) -> Self {
        let (whole, material_swaps) = (Arc::new(whole), default());
        Self {
            whole,
            kind,
            shape,
            depth: 0,
            generation: 0,
            tag: None,
            is_artists: false,
            lineage: 0,
            triangles,
            damage_j: 0.0,
            material_swaps,
        }
    }

    /// Returns the number of triangles that the plugin draws for this body. That is 0 for a prop that is still drawn by
    /// its own meshes.
    pub fn triangle_count(&self) -> u32 {
        self.triangles
    }

    /// Returns the entity that the object was while it was whole. All its pieces return the same one.
    pub fn object(&self) -> Entity {
        self.whole.entity
    }

    /// Returns the whole object's `Name`.
    pub fn name(&self) -> &str {
        &self.whole.name
    }

    /// Returns a number that is shared by objects which were prepared together because their settings are equal.
    pub fn kind(&self) -> usize {
        self.kind.id
    }

    /// Returns the settings that the object was made breakable with.
    pub fn settings(&self) -> &Fragile {
        &self.kind.settings
    }

    /// Returns this body's materials.
    pub fn palette(&self) -> &Palette {
        let artists = self.settings().pre_fractured.as_ref().filter(|_| self.is_artists);
        artists.map_or(&self.kind.palette, |artists| &artists.palette)
    }

    /// Returns 0 for a whole object, 1 for a piece of one, and so on. The remainder of a partial fracture keeps its
    /// parent's depth.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// Returns the tag that the method gave this piece with [`Piece::set_tag`](crate::Piece::set_tag).
    pub fn tag(&self) -> Option<u32> {
        self.tag
    }

    /// Returns whether the whole object was fixed in place.
    pub fn is_fixed(&self) -> bool {
        self.kind.is_fixed
    }

    /// Returns whether the object had a [`Support`].
    pub fn has_support(&self) -> bool {
        self.whole.support.is_some()
    }

    /// Returns this body's geometry.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Returns this body's shape as a [`Pane`]: a flat convex outline with a thickness along Z. Any box is one.
    ///
    /// For a mesh, or a piece that was cut from a [`Solid`], this is the whole object's bounding box. Only a method
    /// with [`Abilities::breaks_solids`] is given such bodies.
    pub fn pane(&self) -> &Pane {
        match &self.shape {
            Shape::Pane(pane) => pane,
            Shape::Solid(_) => &self.kind.pane,
        }
    }

    /// Returns this body's shape as a flat pane, if it is one and its settings allow it to be fractured in two
    /// dimensions.
    pub fn flat_pane(&self) -> Option<&Pane> {
        (self.settings().cracks_flat() && matches!(self.shape, Shape::Pane(_))).then(|| self.pane())
    }

    /// Returns this body's shape as a solid, in metres. A box has the coordinates of its pane, and a mesh has its own.
    pub fn solid(&self) -> Arc<Solid> {
        match &self.shape {
            Shape::Pane(pane) => Arc::new(pane.solid().prepared(self.settings().collider_fit)),
            Shape::Solid(solid) => solid.clone(),
        }
    }

    /// Returns the number of pieces to break this body into: the `pieces` of its settings, or fewer for a piece that
    /// would turn to dust.
    pub fn piece_count(&self) -> usize {
        let Fragile { pieces, min_size, .. } = self.kind.settings;
        let grain = min_size / GRAINS_ACROSS_MIN_SIZE;
        let room = || self.shape.area() / (grain * grain);
        if self.depth == 0 { pieces as usize } else { (pieces as usize).min(room() as usize).max(2) }
    }

    /// Returns the plugin's seed, which is the same for every object.
    pub fn seed(&self) -> u64 {
        self.kind.seed
    }

    /// Returns the recipe by which the settings break [`Breakable::solid`]. With no impact, the whole solid breaks, by
    /// the plugin's seed.
    pub fn recipe(&self, impact: Option<&Impact>) -> Recipe {
        let settings = self.settings();
        let mut recipe = Recipe::new(self.piece_count(), impact.map_or(self.seed(), |impact| impact.seed));
        recipe.hit = impact.map(|impact| impact.position);
        recipe.radius = impact.filter(|impact| !impact.is_total).and(settings.radius);
        recipe.pattern = settings.pattern.clone();
        recipe.axes = settings.axes;
        recipe
    }

    /// Returns whether `max_depth` and `min_size` allow this body to break.
    pub fn is_within_limits(&self) -> bool {
        let Fragile { max_depth, min_size, .. } = self.kind.settings;
        self.depth == 0 || (self.depth <= max_depth && self.shape.length() >= min_size)
    }

    /// Returns the object's own [`Fragile::breaks_on_collision`]. Do not read that from [`settings`](Self::settings),
    /// which are shared by objects that differ in it.
    pub fn breaks_on_collision(&self) -> bool {
        self.whole.breaks_on_collision
    }

    /// Returns whether a hard enough hit would break this body.
    pub fn can_break(&self) -> bool {
        (self.depth == 0 || self.kind.abilities.breaks_again || self.tag.is_some()) && self.is_within_limits()
    }

    /// Returns the total energy in joules of the blows that this body has withstood, counting only those of at least
    /// `min_damage_j`.
    pub fn damage_j(&self) -> f32 {
        self.damage_j
    }

    pub(crate) fn is_damaged_by(&self, energy_j: f32) -> bool {
        self.kind.settings.min_damage_j.is_some_and(|least| energy_j >= least as f32)
    }

    /// Returns the energy that is needed to break this body, after its damage so far.
    pub(crate) fn energy_to_break_j(&self) -> f32 {
        (self.kind.settings.break_energy_j as f32 - self.damage_j).max(0.0)
    }

    pub(crate) fn gives_way_under(&self, energy_j: f32) -> bool {
        energy_j >= self.kind.settings.break_energy_j as f32
            || self.is_damaged_by(energy_j) && energy_j >= self.energy_to_break_j()
    }

    /// Returns whether this body is bulk: a whole object, or a large part of one that partial fracture can go on
    /// chipping. In a structure, a bulk body breaks where a smaller piece would be knocked out.
    pub(crate) fn is_bulk(&self) -> bool {
        let is_large = |radius: f64| self.shape.length() > 2.0 * radius;
        self.depth == 0
            || self.kind.abilities.fractures_at_hit && self.can_break() && self.settings().radius.is_some_and(is_large)
    }

    pub(crate) fn mass_kg(&self, volume: f64) -> f32 {
        (volume * self.kind.settings.density_kg_m3) as f32
    }
}
