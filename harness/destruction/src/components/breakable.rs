//! What a method is told of the thing that it is to break.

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

/// A piece breaks into pieces that are, on average, at most this many times narrower than `min_size`.
/// Thousands of grains within each other's contact margin would cost seconds and gigabytes.
const GRAINS_ACROSS_MIN_SIZE: f64 = 4.0;

/// The hit that breaks an object.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// Where the ball struck, in the coordinates of the object's [`Pane`].
    pub point: DVec2,
    /// The same point, in the coordinates of the object's [`Solid`].
    pub position: DVec3,
    /// A seed that differs from break to break, and is the same in every run.
    pub seed: u64,
    /// Whether all of the object gives way, whatever its `radius`: it has fallen, or snapped under load.
    pub is_total: bool,
}

impl Impact {
    /// A hit at a point of the object's own coordinates.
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
    /// The breaks that led to it. Unlike `depth`, it counts those that left it as a partial fracture's rest.
    pub(crate) generation: u32,
    pub(crate) tag: Option<u32>,
    /// Whether it is, or came of, one of an artist's pieces, which have materials of their own.
    pub(crate) is_artists: bool,
    /// A hash of the breaks that led to it, which names it in any app that has made them. A whole object's is 0.
    pub(crate) lineage: u64,
    pub(crate) triangles: u32,
    pub(crate) damage_j: f32,
    pub(crate) material_swaps: MaterialSwaps,
}

/// What one object shares with its pieces.
#[derive(Debug)]
pub(crate) struct Whole {
    pub entity: Entity,
    pub name: String,
    pub breaks_on_collision: bool,
    pub support: Option<Support>,
    /// The entities that draw it, each with the material that it had when the object was prepared.
    pub meshes: Vec<(Entity, AnyMaterial)>,
    /// Keeps its prepared prop alive. There is none yet while its method prepares.
    pub asset: Option<UntypedHandle>,
}

/// What objects of one form, material and way of breaking share with each other and with their pieces.
#[derive(Debug)]
pub(crate) struct Kind {
    pub id: usize,
    pub settings: Fragile,
    /// A box, or the box round a solid.
    pub pane: Pane,
    pub palette: Palette,
    pub is_fixed: bool,
    /// Its place among the plugin's methods.
    pub method: usize,
    pub abilities: Abilities,
    pub seed: u64,
    /// The thickness that Rapier's tolerances have to suit once it has broken.
    pub thickness_m: f64,
    /// The whole object's collider, and the point of the object's coordinates that is its origin.
    pub outline: (Collider, Vec3),
    /// The convex hulls that a supported mesh collides by once it falls.
    pub falling_collider: Option<Collider>,
    /// What its method has prepared.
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

    /// How many triangles the plugin draws for it. A prop that is still drawn by its own meshes has none.
    pub fn triangle_count(&self) -> u32 {
        self.triangles
    }

    /// The entity that the object was while it was whole. All its pieces give the same one.
    pub fn object(&self) -> Entity {
        self.whole.entity
    }

    /// That entity's `Name`.
    pub fn name(&self) -> &str {
        &self.whole.name
    }

    /// A number that objects share if they were prepared together, since their settings are equal.
    pub fn kind(&self) -> usize {
        self.kind.id
    }

    /// What it was made breakable with.
    pub fn settings(&self) -> &Fragile {
        &self.kind.settings
    }

    /// Its materials.
    pub fn palette(&self) -> &Palette {
        let artists = self.settings().pre_fractured.as_ref().filter(|_| self.is_artists);
        artists.map_or(&self.kind.palette, |artists| &artists.palette)
    }

    /// 0 for a whole object, 1 for a piece of one, and so on. What a partial fracture leaves keeps its parent's.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// What its method gave it with [`Piece::set_tag`](crate::Piece::set_tag).
    pub fn tag(&self) -> Option<u32> {
        self.tag
    }

    /// Whether the whole object was fixed in place.
    pub fn is_fixed(&self) -> bool {
        self.kind.is_fixed
    }

    /// Whether the object had a [`Support`].
    pub fn has_support(&self) -> bool {
        self.whole.support.is_some()
    }

    /// Its geometry, as it is.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Its shape. A box is a pane whose thickness is its shortest side.
    ///
    /// A mesh, or a piece that was made of a [`Solid`], is no pane, and gives the box round the whole
    /// object. Only a method with [`Abilities::breaks_solids`] meets those.
    pub fn pane(&self) -> &Pane {
        match &self.shape {
            Shape::Pane(pane) => pane,
            Shape::Solid(_) => &self.kind.pane,
        }
    }

    /// Its pane, if it is one and its settings ask for nothing that two dimensions cannot give.
    pub fn flat_pane(&self) -> Option<&Pane> {
        (self.settings().cracks_flat() && matches!(self.shape, Shape::Pane(_))).then(|| self.pane())
    }

    /// Its shape, whatever it is. A box has the coordinates of its pane, and a mesh its own, in metres.
    pub fn solid(&self) -> Arc<Solid> {
        match &self.shape {
            Shape::Pane(pane) => Arc::new(pane.solid().prepared(self.settings().collider_fit)),
            Shape::Solid(solid) => solid.clone(),
        }
    }

    /// The number of pieces to break it into: that of its settings, or fewer for a piece that would turn to dust.
    pub fn piece_count(&self) -> usize {
        let Fragile { pieces, min_size, .. } = self.kind.settings;
        let grain = min_size / GRAINS_ACROSS_MIN_SIZE;
        let room = || self.shape.area() / (grain * grain);
        if self.depth == 0 { pieces as usize } else { (pieces as usize).min(room() as usize).max(2) }
    }

    /// The plugin's seed, the same for every object.
    pub fn seed(&self) -> u64 {
        self.kind.seed
    }

    /// How its settings say that [`Breakable::solid`] breaks. With no impact, all of it breaks, by the plugin's seed.
    pub fn recipe(&self, impact: Option<&Impact>) -> Recipe {
        let settings = self.settings();
        let mut recipe = Recipe::new(self.piece_count(), impact.map_or(self.seed(), |impact| impact.seed));
        recipe.hit = impact.map(|impact| impact.position);
        recipe.radius = impact.filter(|impact| !impact.is_total).and(settings.radius);
        recipe.pattern = settings.pattern.clone();
        recipe.axes = settings.axes;
        recipe
    }

    /// Whether `max_depth` and `min_size` allow it to break.
    pub fn is_within_limits(&self) -> bool {
        let Fragile { max_depth, min_size, .. } = self.kind.settings;
        self.depth == 0 || (self.depth <= max_depth && self.shape.length() >= min_size)
    }

    /// As its object's [`Fragile`] had it. [`settings`](Self::settings) are shared by objects that differ in this.
    pub fn breaks_on_collision(&self) -> bool {
        self.whole.breaks_on_collision
    }

    /// Whether a hard enough hit would break it.
    pub fn can_break(&self) -> bool {
        (self.depth == 0 || self.kind.abilities.breaks_again || self.tag.is_some()) && self.is_within_limits()
    }

    /// The energy of the blows that it has withstood so far, of those that reached its `min_damage_j`.
    pub fn damage_j(&self) -> f32 {
        self.damage_j
    }

    pub(crate) fn is_damaged_by(&self, energy_j: f32) -> bool {
        self.kind.settings.min_damage_j.is_some_and(|least| energy_j >= least as f32)
    }

    /// The energy that it takes to break it, after the damage so far.
    pub(crate) fn energy_to_break_j(&self) -> f32 {
        (self.kind.settings.break_energy_j as f32 - self.damage_j).max(0.0)
    }

    pub(crate) fn gives_way_under(&self, energy_j: f32) -> bool {
        energy_j >= self.kind.settings.break_energy_j as f32
            || self.is_damaged_by(energy_j) && energy_j >= self.energy_to_break_j()
    }

    /// Whether it is a whole object, or a large part of one that partial fracture can go on chipping. In a structure,
    /// such a body breaks where a chunk would be knocked out.
    pub(crate) fn is_bulk(&self) -> bool {
        let is_large = |radius: f64| self.shape.length() > 2.0 * radius;
        self.depth == 0
            || self.kind.abilities.fractures_at_hit && self.can_break() && self.settings().radius.is_some_and(is_large)
    }

    pub(crate) fn mass_kg(&self, volume: f64) -> f32 {
        (volume * self.kind.settings.density_kg_m3) as f32
    }
}
