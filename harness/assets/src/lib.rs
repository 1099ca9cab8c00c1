//! Reads mesh and texture files, and writes pieces as GLB.
//!
//! [`Model::read`] gives the surfaces and materials that a player would see of a glTF, GLB, FBX, OBJ or STL
//! file, and [`Model::read_node`] those of one node. [`Asset::load`] also makes a solid of them, and
//! [`PieceSet::load`] a solid of each node. [`Level::read`] keeps a file's instances, and [`write_glb`] saves pieces.
//!
//! ```
//! use shatterbench_assets::{Asset, BakedPiece, PbrMaterial, write_glb};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("tetrahedron.obj");
//! std::fs::write(&path, "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n")?;
//!
//! let Asset { model, solid, .. } = Asset::load(&path, Default::default())?;
//! assert!((solid.volume() - 1.0).abs() < 1e-12);
//!
//! let piece = BakedPiece { name: "whole".into(), origin: solid.centroid(), surfaces: solid.surfaces() };
//! let inside = PbrMaterial::plain("inside", [0.6, 0.5, 0.4, 1.0], 0.9);
//! write_glb(path.with_extension("glb"), &model, &[piece], &inside)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod asset;
mod attributes;
mod cache;
mod completion;
mod error;
mod fbx;
mod files;
mod format;
mod glb_out;
mod gltf_in;
mod images;
mod layout;
mod level;
mod limits;
mod material_json;
mod model;
mod names;
mod obj;
mod pbr;
mod pieces;
mod read;
mod repairs;
mod selection;
mod shapes;
mod stl;
mod stopping;
mod tangents;
mod text;
mod uv_channels;

pub use asset::{Asset, LoadOptions};
pub use cache::cache_mending_in;
pub use error::AssetError;
pub use format::{is_model, is_readable_model};
pub use glb_out::{BakedPiece, write_glb};
pub use level::{Instances, Level, LevelNode, Shape};
pub use model::{Model, Node};
pub use pbr::{AlphaMode, PbrMaterial, Texture, Transmission, UvTransform, Wrap};
pub use pieces::PieceSet;
pub use shapes::{is_built_in, resolve_mesh_path};
pub use stopping::stop_mending_if;
pub use uv_channels::UvChannels;
