//! Bevy's materials, made from a scene's and from its files'.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::math::{Affine2, DVec3};
use bevy::mesh::UvChannel;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use shatterbench_assets::{self as assets, AssetError, Look, Model, Texture, Wrap};
use shatterbench_fracture::{InsideUvs, Surface};
use shatterbench_scene::{Finish, Material};

use super::batch::Skins;
use super::meshes::{Layout, TINTED, layout_of, mesh_of};
use crate::engine::StandIn;
use crate::files::SceneFiles;

const BALL_COLOUR: Color = Color::srgb(0.84, 0.37, 0.0);

/// The materials of one object and its pieces.
#[derive(Debug, Clone)]
pub(crate) struct Palette {
    /// The scene material's outside.
    pub plain: Handle<StandardMaterial>,
    inside: Handle<StandardMaterial>,
    pub inside_uvs: InsideUvs,
    /// Whether it is that of the paper's pane, whose pieces have one material whichever method makes them.
    pub is_plain: bool,
    /// By a surface's material.
    of_file: Vec<Handle<StandardMaterial>>,
}

impl Palette {
    /// A game's own materials.
    pub(super) fn of_game(outside: Handle<StandardMaterial>, inside: Option<Handle<StandardMaterial>>) -> Self {
        let inside = inside.unwrap_or_else(|| outside.clone());
        Self { plain: outside, inside, inside_uvs: default(), is_plain: false, of_file: Vec::new() }
    }
    pub(crate) fn of(&self, material: Option<usize>) -> &Handle<StandardMaterial> {
        material.map_or(&self.inside, |index| self.of_file.get(index).unwrap_or(&self.plain))
    }
}

/// The assets that objects and balls share.
#[derive(Resource)]
pub(crate) struct Looks {
    pub ball_material: Handle<StandardMaterial>,
    /// Of radius 1.
    pub ball_mesh: Handle<Mesh>,
    pub ball_triangles: u32,
    /// Each pairing of material and layout that can be drawn.
    foreseen: Vec<(Layout, Handle<StandardMaterial>)>,
    /// A plain and a skinned triangle of each layout. While they live, so do the buffers that it needs.
    layouts: HashMap<Layout, [Handle<Mesh>; 2]>,
    by_material: HashMap<String, Palette>,
    /// By the model's hash, and whether the image holds colours.
    images: HashMap<(String, Texture, bool), Handle<Image>>,
}

impl Looks {
    pub(super) fn new(world: &mut World) -> Self {
        let ball_material = world.resource_mut::<Assets<StandardMaterial>>().add(BALL_COLOUR);
        let sphere = Sphere::new(1.0).mesh().uv(16, 12);
        let ball_triangles = sphere.indices().map_or(0, |indices| indices.len() as u32 / 3);
        let ball_mesh = world.resource_mut::<Assets<Mesh>>().add(sphere);
        let mut looks = Self {
            foreseen: Vec::new(),
            layouts: default(),
            by_material: default(),
            images: default(),
            ball_material: ball_material.clone(),
            ball_mesh,
            ball_triangles,
        };
        looks.foresee(world, &ball_material, Layout::default());
        looks
    }

    /// Entities that make the renderer compile every pipeline that the scene can come to need.
    pub(crate) fn spawn_stand_ins(world: &mut World) {
        let (looks, skin) = (world.resource::<Self>(), world.resource::<Skins>().stand_in());
        let of_pairing = |(layout, look): &(Layout, Handle<StandardMaterial>)| {
            let stand_in = |mesh| (Mesh3d(mesh), MeshMaterial3d(look.clone()), NoFrustumCulling, StandIn);
            looks.layouts[layout].clone().map(stand_in)
        };
        let pairs: Vec<_> = looks.foreseen.iter().map(of_pairing).collect();
        for [plain, skinned] in pairs {
            world.spawn(plain);
            world.spawn((skinned, skin.clone()));
        }
    }

    /// The looks of a box, or of a model whose faces without a material of their own get the scene's.
    pub(super) fn palette(
        &mut self,
        world: &mut World,
        files: &SceneFiles,
        material: &Material,
        model: Option<&Model>,
    ) -> Result<Palette, AssetError> {
        if !self.by_material.contains_key(&material.name) {
            let mut inside = plain(material.inside);
            if let Some((model, texture)) = files.inside_textures.get(&material.name) {
                inside.base_color_texture = Some(self.image(world, model, *texture, true)?);
            }
            let [plain, inside] = [plain(material.outside), inside]
                .map(|look| world.resource_mut::<Assets<StandardMaterial>>().add(look));
            self.foresee(world, &plain, Layout::default());
            self.foresee(world, &plain, TINTED);
            self.foresee(world, &inside, Layout::default());
            let palette =
                Palette { plain, inside, inside_uvs: material.inside_uvs, is_plain: false, of_file: Vec::new() };
            self.by_material.insert(material.name.clone(), palette);
        }
        let mut palette = self.by_material[&material.name].clone();
        let Some(model) = model else { return Ok(palette) };
        for look in &model.materials {
            let handle = if look.is_default { palette.plain.clone() } else { self.of_look(world, model, look)? };
            palette.of_file.push(handle);
        }
        for surface in model.nodes.iter().flat_map(|node| &node.surfaces) {
            let has = layout_of(surface);
            self.foresee(world, palette.of(surface.material), has);
            self.foresee(world, palette.of(None), [false, has[1], false]);
        }
        Ok(palette)
    }

    fn foresee(&mut self, world: &mut World, look: &Handle<StandardMaterial>, layout: Layout) {
        self.layouts.entry(layout).or_insert_with(|| {
            let mut surface = Surface::new(DVec3::AXES.into(), vec![[0, 1, 2]]);
            let [second_uvs, tangents, colours] = layout.map(|has| if has { 3 } else { 0 });
            surface.normals = vec![Vec3::Y; 3];
            surface.second_uvs = vec![Vec2::ZERO; second_uvs];
            surface.tangents = vec![Vec3::X.extend(1.0); tangents];
            surface.colours = vec![Vec4::ONE; colours];
            let mut meshes = world.resource_mut::<Assets<Mesh>>();
            [&[][..], &[0; 3]].map(|joints| meshes.add(mesh_of(surface.clone(), DVec3::ZERO, joints)))
        });
        let pairing = (layout, look.clone());
        if !self.foreseen.contains(&pairing) {
            self.foreseen.push(pairing);
        }
    }

    fn of_look(
        &mut self,
        world: &mut World,
        model: &Model,
        look: &Look,
    ) -> Result<Handle<StandardMaterial>, AssetError> {
        let mut image = |texture: Option<Texture>, is_srgb| {
            texture.map(|texture| self.image(world, model, texture, is_srgb)).transpose()
        };
        let channel = |texture: Option<Texture>| match texture.map(|texture| texture.uv_set) {
            Some(1) => UvChannel::Uv1,
            _ => UvChannel::Uv0,
        };
        let assets::UvTransform { offset, rotation_radians, scale } = look.uv_transform;
        let material = StandardMaterial {
            base_color: LinearRgba::from_vec4(look.base_colour).into(),
            base_color_texture: image(look.base_colour_texture, true)?,
            base_color_channel: channel(look.base_colour_texture),
            emissive: LinearRgba::from_vec3(look.emissive),
            emissive_texture: image(look.emissive_texture, true)?,
            emissive_channel: channel(look.emissive_texture),
            metallic: look.metallic,
            perceptual_roughness: look.roughness,
            metallic_roughness_texture: image(look.metallic_roughness_texture, false)?,
            metallic_roughness_channel: channel(look.metallic_roughness_texture),
            normal_map_texture: image(look.normal_texture, false)?,
            normal_map_channel: channel(look.normal_texture),
            occlusion_texture: image(look.occlusion_texture, false)?,
            occlusion_channel: channel(look.occlusion_texture),
            alpha_mode: match look.alpha_mode {
                assets::AlphaMode::Opaque => AlphaMode::Opaque,
                assets::AlphaMode::Mask(cutoff) => AlphaMode::Mask(cutoff),
                assets::AlphaMode::Blend => AlphaMode::Blend,
            },
            double_sided: look.double_sided,
            cull_mode: (!look.double_sided).then_some(Face::Back),
            uv_transform: Affine2::from_scale_angle_translation(scale, -rotation_radians, offset),
            ..default()
        };
        Ok(world.resource_mut::<Assets<StandardMaterial>>().add(material))
    }

    fn image(
        &mut self,
        world: &mut World,
        model: &Model,
        texture: Texture,
        is_srgb: bool,
    ) -> Result<Handle<Image>, AssetError> {
        let key = (model.sha256.clone(), texture, is_srgb);
        if !self.images.contains_key(&key) {
            let pixels = model.decode_image(texture.image)?;
            let mut image = Image::from_dynamic(pixels.into(), is_srgb, RenderAssetUsages::RENDER_WORLD);
            let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
                Wrap::Repeat => ImageAddressMode::Repeat,
                Wrap::Mirror => ImageAddressMode::MirrorRepeat,
                Wrap::Clamp => ImageAddressMode::ClampToEdge,
            });
            let sampler = ImageSamplerDescriptor { address_mode_u, address_mode_v, ..ImageSamplerDescriptor::linear() };
            image.sampler = ImageSampler::Descriptor(sampler);
            self.images.insert(key.clone(), world.resource_mut::<Assets<Image>>().add(image));
        }
        Ok(self.images[&key].clone())
    }
}

fn plain(finish: Finish) -> StandardMaterial {
    // Converting a colour also picks blending if it is not opaque.
    let look = StandardMaterial::from(Color::from(Srgba::from_f32_array(finish.colour)));
    StandardMaterial { perceptual_roughness: finish.roughness, ..look }
}
