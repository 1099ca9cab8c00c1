//! What a method is told of the thing that it is to break.

use std::sync::Arc;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use shatterbench_fracture::{Bounds, Pane, Recipe, Solid};
use shatterbench_scene::{Fracture, Material};

use crate::Abilities;
use crate::files::LoadedMesh;
use crate::stage::Palette;

/// A piece breaks into pieces that are, on average, at most this many times narrower than `min_size`.
/// Thousands of grains within each other's contact margin would cost seconds and gigabytes.
const GRAINS_ACROSS_MIN_SIZE: f64 = 4.0;

/// The hit that breaks an object.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// Where the ball struck, in the coordinates of the object's [`Pane`].
    pub point: DVec2,
    /// The same point, in the coordinates of the object's [`Solid`].
    pub position: DVec3,
    /// A seed that differs from break to break, and is the same in every run.
    pub seed: u64,
}

/// A breakable object, or a piece of one.
#[derive(Component, Debug, Clone)]
pub struct Breakable {
    /// The index in the scene of the object that it is, or came from.
    pub(crate) object: usize,
    /// That object's.
    pub(crate) name: Arc<str>,
    pub(crate) stock: Arc<Stock>,
    pub(crate) shape: Shape,
    /// What a partial fracture leaves standing keeps its parent's.
    pub(crate) depth: u32,
}

/// What objects of one form, material and way of breaking share with each other and with their pieces.
pub(crate) struct Stock {
    /// The index of the first such object.
    pub id: usize,
    pub material: Material,
    /// With its axes in the shape's coordinates.
    pub fracture: Fracture,
    /// A box, or the box round a mesh.
    pub pane: Pane,
    pub mesh: Option<Arc<LoadedMesh>>,
    pub palette: Palette,
    /// That of the artist's pieces.
    pub prefab_palette: Option<Palette>,
    pub is_fixed: bool,
    pub has_support: bool,
    pub seed: u64,
}

impl Stock {
    pub(crate) fn mass_kg(&self, shape: &Shape) -> f32 {
        (shape.volume() * self.material.density_kg_m3) as f32
    }

    pub(crate) fn gives_way_under(&self, energy_j: f32) -> bool {
        energy_j >= self.material.break_energy_j as f32
    }
}

impl std::fmt::Debug for Stock {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Stock").field("material", &self.material).field("fracture", &self.fracture).finish()
    }
}

/// In the coordinates of the whole object. A body's origin is its shape's centroid.
#[derive(Debug, Clone)]
pub(crate) enum Shape {
    Pane(Arc<Pane>),
    Solid(Arc<Solid>),
}

impl Shape {
    pub(crate) fn volume(&self) -> f64 {
        match self {
            Self::Pane(pane) => pane.volume(),
            Self::Solid(solid) => solid.volume(),
        }
    }

    pub(crate) fn centroid(&self) -> DVec3 {
        match self {
            Self::Pane(pane) => pane.outline().centroid().extend(0.0),
            Self::Solid(solid) => solid.centroid(),
        }
    }

    /// A point of the world, in these coordinates.
    pub(crate) fn local(&self, pose: &Transform, point: Vec3) -> DVec3 {
        (pose.rotation.inverse() * (point - pose.translation)).as_dvec3() + self.centroid()
    }

    /// The sides of the box round it.
    pub(crate) fn size(&self) -> DVec3 {
        match self {
            Self::Pane(pane) => Bounds::of(pane.outline().corners().iter().map(|corner| corner.extend(0.0)))
                .size()
                .with_z(pane.thickness()),
            Self::Solid(solid) => solid.bounds().size(),
        }
    }

    pub(crate) fn length(&self) -> f64 {
        match self {
            Self::Pane(pane) => pane.outline().diameter(),
            Self::Solid(_) => self.size().max_element(),
        }
    }

    /// Roughly what it covers when it lies flat.
    fn area(&self) -> f64 {
        match self {
            Self::Pane(pane) => pane.outline().area(),
            Self::Solid(_) => {
                let size = self.size();
                (size * size.yzx()).max_element() / 2.0
            }
        }
    }
}

impl Breakable {
    /// Its shape. A box is a pane whose thickness is its shortest side.
    ///
    /// A mesh, or a piece that was made of a [`Solid`], is no pane, and gives the box round the whole
    /// object. Only a method with [`Abilities::breaks_solids`] meets those.
    pub fn pane(&self) -> &Pane {
        match &self.shape {
            Shape::Pane(pane) => pane,
            Shape::Solid(_) => &self.stock.pane,
        }
    }

    /// Its shape, whatever it is. A box has the coordinates of its pane, and a mesh its own, in metres.
    pub fn solid(&self) -> Arc<Solid> {
        match &self.shape {
            Shape::Pane(pane) => Arc::new(pane.solid()),
            Shape::Solid(solid) => solid.clone(),
        }
    }

    /// The number of pieces to break it into: the scene's, or fewer for a piece that would turn to dust.
    pub fn piece_count(&self) -> usize {
        let Fracture { pieces, min_size, .. } = self.stock.fracture;
        let room = || self.shape.area() / (min_size / GRAINS_ACROSS_MIN_SIZE).powi(2);
        if self.depth == 0 { pieces as usize } else { (pieces as usize).min(room() as usize).max(2) }
    }

    /// The run's seed, the same for every object.
    pub fn seed(&self) -> u64 {
        self.stock.seed
    }

    /// How the scene says that [`Breakable::solid`] breaks. With no impact, all of it breaks, by the run's seed.
    pub fn recipe(&self, impact: Option<&Impact>) -> Recipe {
        let fracture = &self.stock.fracture;
        let mut recipe = Recipe::new(self.piece_count(), impact.map_or(self.seed(), |impact| impact.seed));
        recipe.hit = impact.map(|impact| impact.position);
        recipe.radius = impact.and(fracture.radius);
        recipe.pattern = fracture.pattern.clone();
        recipe.axes = fracture.axes;
        recipe
    }

    /// Its pane, if the scene asks for nothing that two dimensions and one material cannot give.
    pub(crate) fn plain_pane(&self) -> Option<&Pane> {
        (self.stock.palette.is_plain && matches!(self.shape, Shape::Pane(_))).then(|| self.pane())
    }

    pub(crate) fn breaks_under(&self, energy_j: f32, abilities: Abilities) -> bool {
        let fracture = &self.stock.fracture;
        let piece_may_break =
            || abilities.breaks_again && self.depth <= fracture.max_depth && self.shape.length() >= fracture.min_size;
        self.stock.gives_way_under(energy_j) && (self.depth == 0 || piece_may_break())
    }
}
