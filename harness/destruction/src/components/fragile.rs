use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_fracture::structure::Strength;
use shatterbench_fracture::{Axes, ColliderFit, Mending, Pattern, Solid, Surface};

use crate::Palette;

pub(crate) const PIECES: std::ops::RangeInclusive<u32> = 2..=10_000;
/// The most pre-fractured pieces that one object's settings may ask for.
const MAX_PREPARED: u64 = 200_000;
/// The depth in which a projectile loses `break_energy_j` by default. A rifle round then goes about 0.15 m into the
/// scenes' concrete and 0.5 m into their wood, as real ones do.
const PENETRATION_DEPTH_M: f64 = 0.02;

/// Makes an entity breakable, under [`BreakablePlugin`](crate::BreakablePlugin). The default settings are those of
/// glass.
///
/// The entity is fixed unless it has a `RigidBody` that says otherwise. Once it is prepared, it gets its collider and a
/// [`Breakable`](crate::Breakable). Later changes to the fields have no effect, and removing the component makes the
/// entity unbreakable. Entities with equal settings share one [`PreparedProp`](crate::PreparedProp).
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(Transform, RigidBody::Fixed)]
#[non_exhaustive]
pub struct Fragile {
    #[reflect(ignore)]
    pub(crate) form: Form,
    /// The number of pieces that one break makes, from 2 to 10,000.
    pub pieces: u32,
    /// The greatest depth at which a body can break: 0 lets only the whole object break, and 1 lets its pieces break
    /// too.
    pub max_depth: u32,
    /// The length in metres below which a piece does not break again.
    pub min_size: f64,
    /// The pattern in which the fracture's sites are placed.
    #[reflect(ignore)]
    pub pattern: Pattern,
    /// The object's own axes along which the normals of cuts may point.
    #[reflect(ignore)]
    pub axes: Axes,
    /// The radius of a partial fracture, in metres: only material this near to the hit comes loose. With `None`, the
    /// whole object breaks.
    pub radius: Option<f64>,
    /// The density, in kilograms a cubic metre.
    pub density_kg_m3: f64,
    /// The least energy of a hit that breaks the object, in joules.
    pub break_energy_j: f64,
    /// The least energy in joules of a blow that adds to the object's damage, towards `break_energy_j`. With `None`,
    /// each blow counts alone.
    pub min_damage_j: Option<f64>,
    /// The energy in joules that a projectile loses in each metre of the object. With `None`, it loses `break_energy_j`
    /// for every 2 cm.
    pub penetration_j_m: Option<f64>,
    /// The stresses that the object's bonds can bear, if it has [`Support`](crate::Support).
    #[reflect(ignore)]
    pub strength: Strength,
    /// Whether a collision with any body can break the object, as it can by default. Projectiles and events break it
    /// either way.
    pub breaks_on_collision: bool,
    /// The material of the cut faces, if it is not that of the outside.
    pub inside: Option<Handle<StandardMaterial>>,
    /// The materials of a solid that has several. They replace the entity's own material and `inside`.
    #[reflect(ignore)]
    pub palette: Option<Palette>,
    /// How closely the pieces' colliders follow their shapes. The cheapest fit is one hull a piece.
    #[reflect(ignore)]
    pub collider_fit: ColliderFit,
    /// The number of pre-fractured patterns, from 1 to 32. With several, each is centred on a different point, and a
    /// hit gets the nearest.
    pub variants: u32,
    /// The number of further levels to which pieces are pre-fractured, from 0 to 2, within `max_depth` and `min_size`.
    pub prefab_depth: u32,
    /// The algorithm that cuts the pre-fractured pieces.
    pub prefab_from: Cutting,
    /// An artist's pieces, for a method that swaps them in.
    #[reflect(ignore)]
    pub pre_fractured: Option<PreFractured>,
    /// The name of one of the plugin's `other_methods`, which then breaks this object in place of the default method.
    pub method: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) enum Form {
    Pane(DVec3),
    /// A solid, and the surfaces that draw it while it is whole if those differ from its own.
    Solid(Arc<Solid>, Option<Arc<[Surface]>>),
    Meshes(Mending),
}

impl PartialEq for Form {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pane(a), Self::Pane(b)) => a == b,
            (Self::Solid(a, a_drawn), Self::Solid(b, b_drawn)) => {
                Arc::ptr_eq(a, b) && a_drawn.as_ref().map(Arc::as_ptr) == b_drawn.as_ref().map(Arc::as_ptr)
            }
            (Self::Meshes(a), Self::Meshes(b)) => a == b,
            _ => false,
        }
    }
}

/// An algorithm that cuts a solid into pieces.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cutting {
    /// Cuts the solid into Voronoi cells.
    #[default]
    Voronoi,
    /// Cuts the solid repeatedly with planes.
    Slice,
}

/// An object's pieces as an artist made them, in the object's coordinates.
#[derive(Debug, Clone)]
pub struct PreFractured {
    /// The pieces, which together should fill the object.
    pub pieces: Arc<[Solid]>,
    /// The pieces' materials.
    pub palette: Palette,
}

impl PartialEq for PreFractured {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pieces, &other.pieces) && self.palette == other.palette
    }
}

impl Default for Fragile {
    fn default() -> Self {
        Self::from_meshes()
    }
}

impl Fragile {
    /// Makes a breakable of the solid that the entity's `Mesh3d` and those of its visible descendants enclose, as in a
    /// spawned glTF scene.
    ///
    /// The plugin waits for the meshes to load, and prepares the prop again when they change. Of the meshes with a
    /// `VisibilityRange`, only the nearest level of detail counts. With no `inside`, cut faces have one colour taken
    /// from the outside.
    ///
    /// The entity keeps its meshes and its scale, and its collider is replaced.
    pub fn from_meshes() -> Self {
        Self::from_meshes_with(Mending::default())
    }

    /// Works as [`Fragile::from_meshes`] does, with a [`Mending`] that gives sheets or a hollow wall a thickness, in
    /// metres.
    pub fn from_meshes_with(mending: Mending) -> Self {
        Self::of(Form::Meshes(mending))
    }

    /// Makes a breakable box of this width, height and thickness in metres, whose cracks go through it along Z. The
    /// plugin gives the entity a mesh. The entity must not be scaled.
    pub fn pane(size: Vec3) -> Self {
        Self::exact_pane(size.as_dvec3())
    }

    /// Works as [`Fragile::pane`] does, but takes the size in `f64`, the precision of the fracture geometry.
    pub fn exact_pane(size: DVec3) -> Self {
        Self { axes: through_z(), ..Self::of(Form::Pane(size)) }
    }

    /// Makes a breakable of any solid, in metres, which breaks in three dimensions. The plugin gives the entity a mesh,
    /// and moves its `Transform` to the centroid. The entity must not be scaled.
    pub fn solid(solid: Arc<Solid>) -> Self {
        Self::of(Form::Solid(solid, None))
    }

    /// Works as [`Fragile::solid`] does, but draws these surfaces until the solid breaks. They may be those that it was
    /// mended from.
    pub fn solid_drawn_as(solid: Arc<Solid>, surfaces: Arc<[Surface]>) -> Self {
        Self::of(Form::Solid(solid, Some(surfaces)))
    }

    fn of(form: Form) -> Self {
        Self {
            form,
            pieces: 15,
            max_depth: 1,
            min_size: 0.05,
            pattern: Pattern::Crowded,
            axes: Axes::XYZ,
            radius: None,
            density_kg_m3: 2500.0,
            break_energy_j: 5.0,
            min_damage_j: None,
            penetration_j_m: None,
            strength: Strength { compression: 10e6, tension: 3e6, shear: 3e6 },
            breaks_on_collision: true,
            inside: None,
            palette: None,
            collider_fit: default(),
            variants: 1,
            prefab_depth: 0,
            prefab_from: Cutting::Voronoi,
            pre_fractured: None,
            method: None,
        }
    }

    /// Returns whether the object is a flat pane, whose fracture can be computed in two dimensions.
    pub fn cracks_flat(&self) -> bool {
        matches!(self.form, Form::Pane(_))
            && self.pattern == Pattern::Crowded
            && self.axes == through_z()
            && self.radius.is_none()
    }

    /// Returns the most pieces that pre-fracture would make on its last level.
    pub(crate) fn pre_fractured_count(&self) -> u64 {
        u64::from(self.pieces).pow(self.prefab_depth.min(self.max_depth) + 1) * u64::from(self.variants)
    }

    pub(crate) fn resistance_j_m(&self) -> f32 {
        self.penetration_j_m.unwrap_or(self.break_energy_j / PENETRATION_DEPTH_M) as f32
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let is_positive = |value: f64| value.is_finite() && value > 0.0;
        let Strength { compression, tension, shear } = self.strength;
        if !PIECES.contains(&self.pieces) {
            Err("`pieces` is not 2 to 10,000")
        } else if !(1..=32).contains(&self.variants) || self.prefab_depth > 2 {
            Err("`variants` is not 1 to 32, or `prefab_depth` is not 0 to 2")
        } else if self.pre_fractured_count() > MAX_PREPARED {
            Err("it asks for over 200,000 pre-fractured pieces; lower `prefab_depth`, `variants` or `pieces`")
        } else if ![self.min_size, self.density_kg_m3].into_iter().chain(self.radius).all(is_positive) {
            Err("`min_size`, `density_kg_m3` and `radius` are not all above zero")
        } else if self.break_energy_j.is_nan() || self.break_energy_j < 0.0 {
            Err("`break_energy_j` is not zero or more")
        } else if self.penetration_j_m.is_some_and(|energy| energy.is_nan() || energy < 0.0) {
            Err("`penetration_j_m` is not zero or more")
        } else if ![compression, tension, shear].into_iter().chain(self.min_damage_j).all(is_positive) {
            Err("`strength` and `min_damage_j` are not all above zero")
        } else {
            Ok(())
        }
    }
}

/// Generates a `with_*` method for each listed field. `=> Some` wraps the argument in an `Option`.
macro_rules! builders {
    ($($method:ident($field:ident: $type:ty) $(=> $wrap:ident)?;)*) => {
        impl Fragile {$(
            #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
            pub fn $method(self, $field: $type) -> Self {
                $(let $field = $wrap($field.into());)?
                Self { $field, ..self }
            }
        )*}
    };
}

builders! {
    with_pieces(pieces: u32);
    with_max_depth(max_depth: u32);
    with_min_size(min_size: f64);
    with_pattern(pattern: Pattern);
    with_axes(axes: Axes);
    with_radius(radius: f64) => Some;
    with_density_kg_m3(density_kg_m3: f64);
    with_break_energy_j(break_energy_j: f64);
    with_min_damage_j(min_damage_j: f64) => Some;
    with_penetration_j_m(penetration_j_m: f64) => Some;
    with_strength(strength: Strength);
    with_breaks_on_collision(breaks_on_collision: bool);
    with_inside(inside: Handle<StandardMaterial>) => Some;
    with_palette(palette: Palette) => Some;
    with_collider_fit(collider_fit: ColliderFit);
    with_variants(variants: u32);
    with_prefab_depth(prefab_depth: u32);
    with_prefab_from(prefab_from: Cutting);
    with_pre_fractured(pre_fractured: PreFractured) => Some;
    with_method(method: &str) => Some;
}

fn through_z() -> Axes {
    Axes::new([true, true, false]).unwrap_or(Axes::XYZ)
}
