//! Bevy's materials, made from a scene's and from its files'.

use std::sync::Arc;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::math::DVec3;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_assets::{AssetError, Model, UvChannels};
use shatterbench_fracture::{InsideUvs, Surface};
use shatterbench_scene::{Finish, Material};

use super::batch::Skins;
use super::meshes::{Layout, TINTED, layout_of, mesh_of};
use super::standard_material::{Images, of_look};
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
    of_file: Vec<FileMaterial>,
}

#[derive(Debug, Clone)]
struct FileMaterial {
    handle: Handle<StandardMaterial>,
    uv_channels: Option<Arc<UvChannels>>,
}

impl Palette {
    /// A game's own materials.
    pub(super) fn of_game(outside: Handle<StandardMaterial>, inside: Option<Handle<StandardMaterial>>) -> Self {
        let inside = inside.unwrap_or_else(|| outside.clone());
        Self { plain: outside, inside, inside_uvs: default(), is_plain: false, of_file: Vec::new() }
    }
    pub(crate) fn of(&self, material: Option<usize>) -> &Handle<StandardMaterial> {
        material.map_or(&self.inside, |index| self.of_file.get(index).map_or(&self.plain, |own| &own.handle))
    }

    /// Gives a surface the UVs that its material is drawn with, where those are not its own.
    pub(super) fn lay_uvs(&self, surface: &mut Surface) {
        if let Some(channels) = self.uv_channels(surface) {
            channels.apply(surface);
        }
    }

    fn uv_channels(&self, surface: &Surface) -> Option<&UvChannels> {
        self.of_file.get(surface.material?)?.uv_channels.as_deref()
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
    images: Images,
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
    /// A model comes with the metres in one of its units.
    pub(super) fn palette(
        &mut self,
        world: &mut World,
        files: &SceneFiles,
        material: &Material,
        model: Option<(&Model, f32)>,
    ) -> Result<Palette, AssetError> {
        if !self.by_material.contains_key(&material.name) {
            let mut inside = plain(material.inside);
            if let Some((model, texture)) = files.inside_textures.get(&material.name) {
                inside.base_color_texture = Some(self.images.of(world, model, *texture, true)?);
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
        let Some((model, unit_m)) = model else { return Ok(palette) };
        for (number, look) in model.materials.iter().enumerate() {
            let uv_channels = UvChannels::of(model, number).map(Arc::new);
            let mut handle = palette.plain.clone();
            if !look.is_default {
                let material = of_look(world, &mut self.images, (model, unit_m), look, uv_channels.as_deref())?;
                handle = world.resource_mut::<Assets<StandardMaterial>>().add(material);
            }
            palette.of_file.push(FileMaterial { handle, uv_channels });
        }
        for surface in model.nodes.iter().flat_map(|node| &node.surfaces) {
            let mut has = layout_of(surface);
            has[0] |= palette.uv_channels(surface).is_some();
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
}

fn plain(finish: Finish) -> StandardMaterial {
    // Converting a colour also picks blending if it is not opaque.
    let look = StandardMaterial::from(Color::from(Srgba::from_f32_array(finish.colour)));
    StandardMaterial { perceptual_roughness: finish.roughness, ..look }
}
