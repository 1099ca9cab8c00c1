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
//! // Prepare the solid at load, so that the hit has less to do.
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
//! With the feature `parallel`, a break shares its work with rayon's current pool, and [`Threads`] gives it another.
//! The pieces are the same with any number of threads.
//!
//! # Dense meshes
//!
//! A break cuts few of a dense mesh's triangles. From 3,000 triangles on, [`Solid::prepared`] groups them into
//! meshlets, and a piece holds those that no cut has touched by reference. An engine can upload [`Solid::meshlets`]
//! once, at load, and ask each piece only for [`Solid::surfaces_beside_meshlets`].
//!
//! The pieces are those of the unprepared solid, with their triangles in another order. Seeded sites depend on that
//! order, so a piece of a dense solid breaks again in the same way only if the solid is prepared both times, or
//! neither.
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
//!
//! # Structures
//!
//! [`structure`] finds where pieces touch, the loads that they carry under gravity, and the bonds that give way.
//!
//! # The path of one break
//!
//! Steps 1 and 2 run once, at load. Steps 3 to 9 run at the hit.
//!
//! 1. [`Solid::new`] welds and closes the triangles, and sorts them into parts (`repair/`).
//! 2. [`Solid::prepared`] finds the convex decomposition, the meshlets, and where the parts touch (`prepare/`).
//! 3. [`Solid::voronoi`] finds the impact point. With a radius, it cuts out the region that breaks (`fracture/mod.rs`).
//! 4. Sites are drawn in the solid, by the recipe's pattern and seed (`sites/`).
//! 5. Each site gets its Voronoi cell (`voronoi/`).
//! 6. Each part is clipped by each cell near it, and the cuts are capped (`fracture/cell_clipping.rs`, `brep/shell/`).
//! 7. A cell's fragments that touch become one piece, and small islands join a neighbour (`fracture/components.rs`).
//! 8. [`Solid::collider_hulls`] fits convex hulls to a piece (`collider/`).
//! 9. [`Solid::surfaces`] interpolates a piece's normals, UVs and colours (`solid/attributes.rs`).
//!
//! [`Solid::slice`] replaces steps 4 to 6 with one plane cut after another (`fracture/slicing.rs`).
//!
//! # Map of the source
//!
//! Each row imports only from the rows below it.
//!
//! | Module | Job |
//! |---|---|
//! | `structure/` | The loads in bonded pieces under gravity, and the bonds that fail |
//! | `pane/` | The 2D fast path |
//! | `fracture/` | Voronoi fracture and slicing, and the grouping of fragments into pieces |
//! | `prepare/` | The work that need not wait for a hit |
//! | `collider/` | Convex hulls and convex decomposition |
//! | `repair/` | Closed solids from faulty meshes, hollowing, and the report of repairs |
//! | `sites/` | The impact point, and seeded patterns of sites |
//! | `voronoi/` | The cells of given sites, in 2D and 3D |
//! | `recipe.rs` | The settings of a break |
//! | `solid/` | [`Solid`]: its vertex attributes, and its parts' contacts and overlap |
//! | `brep/` | Shells, parts and tiles, and their clipping by planes |
//! | `polygon/` | Convex outlines, and triangulation |
//! | `spatial/` | BVH, k-d tree, and queries and samples on triangles |
//! | `math/` | Boxes, planes, triangles, mass properties, union-find |
//! | `error.rs`, `memory.rs`, `threads.rs` | Errors, byte counts, thread pools and spans |
//!
//! # Glossary
//!
//! | Word | Meaning |
//! |---|---|
//! | solid | A closed volume with its vertex attributes. It has one part or several |
//! | part | One connected volume of a solid, with its cavities. Parts may overlap, and each is cut on its own |
//! | shell | The boundary of a part, as flat faces that share edges. During repair, a shell can still be open |
//! | meshlet | A compact set of a dense solid's original triangles, in one part and one surface |
//! | tile | Up to 64 triangles of a meshlet, with their box and mass. Most meshlets are one tile |
//! | ring | A loop of corners that is the outline of a face, or a hole in it |
//! | intact triangle | A tile's triangle that no cut has touched. A shell holds it as one bit, and not as a ring |
//! | tiling number | A point's index in the part that was tiled. By it, a ring shares a point with intact triangles |
//! | rim | A loop of open edges in a mesh that is being repaired |
//! | sheet | An open surface that encloses nothing, such as a banner, and so is given a thickness |
//! | cap | A face that closes a cut, or a hole in a mesh |
//! | fragment | One connected volume that a cut leaves of a part |
//! | body | Fragments that touch, and so move as one |
//! | island | A body other than the largest in its cell. A cell across both arms of a U makes one |
//! | crumb | An island that is too small to be a piece, and joins a neighbour |
//! | dust | A fragment that is thinner than rounding error, and is dropped |
//! | core | The convex region round the hit that a partial fracture breaks |
//! | piece | A solid that a break returns, made of one body and the islands that joined it |

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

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
pub mod structure;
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
pub use threads::Threads;
pub use voronoi::cells_2d::voronoi_cells;
pub use voronoi::cells_3d::{Cell, voronoi_cells_3d};
