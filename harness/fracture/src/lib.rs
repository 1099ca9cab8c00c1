//! Fracture geometry, with no engine in it.
//!
//! # Any mesh
//!
//! Make a [`Solid`] of your triangles, and break it by a [`Recipe`]: into Voronoi cells, or by slicing.
//! Each piece is a closed `Solid` too, so it can break again.
//!
//! ```
//! use shatterbench_fracture::{ColliderFit, DVec3, Mending, Pattern, Recipe, Solid, Surface};
//!
//! let corners = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
//! let surface = Surface::new(corners, vec![[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]);
//! let (solid, repairs) = Solid::new(vec![surface], &Mending::default())?;
//! assert!(repairs.is_empty());
//! // At load, so that the hit has less to do.
//! let solid = solid.prepared(ColliderFit::Balanced);
//!
//! let mut recipe = Recipe::new(20, 7);
//! recipe.hit = Some(DVec3::new(0.2, 0.2, 0.0));
//! recipe.pattern = Pattern::Chunks;
//! let pieces = solid.voronoi(&recipe)?.pieces;
//!
//! assert_eq!(pieces.len(), 20);
//! let volume: f64 = pieces.iter().map(Solid::volume).sum();
//! assert!((volume - 1.0 / 6.0).abs() < 1e-9);
//! for piece in &pieces {
//!     // To draw: a surface for each material, and one with none for the cut faces.
//!     assert!(piece.surfaces().iter().any(|surface| surface.material.is_none()));
//!     // To collide: convex hulls round the centroid.
//!     assert_eq!(piece.collider_hulls().len(), 1);
//! }
//! assert_eq!(pieces[0].slice(&Recipe::new(3, 7))?.pieces.len(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With the feature `parallel`, a break shares its work with rayon's current pool. The pieces are the same with any
//! number of threads.
//!
//! # Flat panes
//!
//! A rectangle that cracks straight through has a quicker way, in two dimensions.
//! Draw [`sites`] on a [`Pane`], and break it into the Voronoi cells of those sites. Each piece is
//! a `Pane` too, so it can break again.
//!
//! ```
//! use shatterbench_fracture::{DVec2, Pane, sites};
//!
//! let pane = Pane::rectangle(DVec2::new(2.0, 1.5), 0.01)?;
//! let hit = DVec2::new(0.3, 0.1);
//! let pieces = pane.fracture(&sites::crowded(pane.outline(), hit, 15, 7)?)?;
//!
//! assert_eq!(pieces.len(), 15);
//! let volume: f64 = pieces.iter().map(Pane::volume).sum();
//! assert!((volume - 0.03).abs() < 1e-12);
//! let mesh = pieces[0].mesh();
//! assert_eq!(mesh.positions.len(), mesh.uvs.len());
//! # Ok::<(), shatterbench_fracture::FractureError>(())
//! ```

mod brep;
mod collider;
mod error;
mod fracture;
mod math;
mod memory;
mod pane;
mod polygon;
mod prepare;
mod recipe;
mod repair;
pub mod sites;
mod solid;
mod spatial;
mod threads;
mod voronoi;

pub use brep::hull::Hull;
pub use error::FractureError;
pub use fracture::Broken;
pub use glam::{DMat3, DVec2, DVec3, Vec2, Vec3, Vec4};
pub use math::bounds::Bounds;
pub use math::plane::Plane;
pub use pane::Pane;
pub use pane::extrude::PieceMesh;
pub use polygon::outline::Outline;
pub use recipe::{Axes, Axis, Pattern, Recipe};
pub use repair::Mending;
pub use repair::report::{MeshError, Repair};
pub use solid::Solid;
pub use solid::attributes::InsideUvs;
pub use solid::prepared::ColliderFit;
pub use solid::surface::Surface;
pub use voronoi::cells_2d::voronoi_cells;
pub use voronoi::cells_3d::{Cell, voronoi_cells_3d};
