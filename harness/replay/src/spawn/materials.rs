//! Bevy's materials, made from a scene's and from its files'.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_assets::{AssetError, UvChannels};
use shatterbench_destruction::{Palette, SurfaceMaterial};
use shatterbench_scene::{Finish, Material};

use super::standard_material::{Images, of_look};
use crate::files::{Looks, SceneFiles};

/// The assets that objects share.
#[derive(Default)]
pub(super) struct Materials {
    by_name: HashMap<String, Palette>,
    /// By a model's hash, the index of one of its materials, and the bits of the metres in one of its units.
    of_files: HashMap<(String, usize, u32), FileMaterial>,
    images: Images,
}

struct FileMaterial {
    /// `None` for faces that have no material of their own.
    handle: Option<Handle<StandardMaterial>>,
    channels: Option<UvChannels>,
}

impl Materials {
    /// Those of a box, or of a mesh whose faces without a material of their own get the scene's.
    /// A mesh's looks come with the metres in one of its units.
    pub(super) fn palette(
        &mut self,
        world: &mut World,
        files: &SceneFiles,
        material: &Material,
        looks: Option<(&Looks, f32)>,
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
        let Some((Looks { model, indices }, unit_m)) = looks else { return Ok(palette) };
        for &index in indices {
            let key = (model.sha256.clone(), index, unit_m.to_bits());
            if !self.of_files.contains_key(&key) {
                let (look, channels) = (&model.materials[index], UvChannels::of(model, index));
                let mut handle = None;
                if !look.is_default {
                    let material = of_look(world, &mut self.images, (model, unit_m), look, channels.as_ref())?;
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
