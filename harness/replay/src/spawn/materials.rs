//! Makes Bevy's materials from those of a scene and of its mesh files.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_assets::{AssetError, UvChannels};
use shatterbench_destruction::{Palette, SurfaceMaterial};
use shatterbench_scene::{Finish, Material};

use super::standard_material::{ImageCache, to_standard_material};
use crate::files::{MeshMaterials, SceneFiles};

#[derive(Default)]
pub(super) struct MaterialCache {
    by_name: HashMap<String, Palette>,
    /// The materials of mesh files, by the model's hash, the material's index, and the bits of the model's scale.
    of_files: HashMap<(String, usize, u32), FileMaterial>,
    images: ImageCache,
}

struct FileMaterial {
    /// The material, or `None` for faces that have no material of their own.
    handle: Option<Handle<StandardMaterial>>,
    channels: Option<UvChannels>,
}

impl MaterialCache {
    /// Returns the palette of a box or a mesh. Faces with no material of their own get the scene's `material`. For a
    /// mesh, `mesh_materials` has its materials and the metres in one of its units.
    pub(super) fn palette(
        &mut self,
        world: &mut World,
        files: &SceneFiles,
        material: &Material,
        mesh_materials: Option<(&MeshMaterials, f32)>,
    ) -> Result<Palette, AssetError> {
        if !self.by_name.contains_key(&material.name) {
            let mut inside = plain(material.inside);
            if let Some((model, texture)) = files.inside_textures.get(&material.name) {
                inside.base_color_texture = Some(self.images.of(world, model, *texture, true)?);
            }
            let [outside, inside] = [plain(material.outside), inside].map(|material| add(world, material));
            let mut palette = Palette::new(outside);
            (palette.inside, palette.inside_uvs) = (Some(inside.into()), material.inside_uvs);
            self.by_name.insert(material.name.clone(), palette);
        }
        let mut palette = self.by_name[&material.name].clone();
        let Some((MeshMaterials { model, indices }, unit_m)) = mesh_materials else { return Ok(palette) };
        for &index in indices {
            let key = (model.sha256.clone(), index, unit_m.to_bits());
            if !self.of_files.contains_key(&key) {
                let (pbr, channels) = (&model.materials[index], UvChannels::of(model, index));
                let mut handle = None;
                if !pbr.is_default {
                    let material =
                        to_standard_material(world, &mut self.images, (model, unit_m), pbr, channels.as_ref())?;
                    handle = Some(add(world, material));
                }
                self.of_files.insert(key.clone(), FileMaterial { handle, channels });
            }
            let FileMaterial { handle, channels } = &self.of_files[&key];
            let mut own = SurfaceMaterial::new(handle.clone().map_or_else(|| palette.outside.clone(), Into::into));
            if let Some(channels) = channels.clone() {
                own = own.with_uv_mapping(move |surface| channels.apply(surface));
            }
            palette.materials.push(own);
        }
        Ok(palette)
    }
}

fn add(world: &mut World, material: StandardMaterial) -> Handle<StandardMaterial> {
    world.resource_mut::<Assets<StandardMaterial>>().add(material)
}

fn plain(finish: Finish) -> StandardMaterial {
    // Converting a colour also picks blending if it is not opaque.
    let material = StandardMaterial::from(Color::from(Srgba::from_f32_array(finish.colour)));
    StandardMaterial { perceptual_roughness: finish.roughness, ..material }
}
