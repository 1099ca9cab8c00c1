//! Copies the replay's picture into an image of the window's, and fits that to the window.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::extract_resource::{ExtractResource, ExtractResourcePlugin};
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{Extent3d, Texture, TextureDimension, TextureFormat};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::render::{Render, RenderApp, RenderSystems};

use super::Viewer;

#[derive(Resource, Clone, ExtractResource)]
pub(super) struct Picture {
    size: UVec2,
    source: Option<Texture>,
    shown: Handle<Image>,
}

#[derive(Component)]
pub(super) struct PictureNode;

impl Picture {
    /// Returns the largest rectangle with the picture's aspect ratio that fits in the middle of the window.
    pub(super) fn rect_in(&self, window: &Window) -> Rect {
        let (room, size) = (window.size().max(Vec2::ONE), self.size.as_vec2());
        Rect::from_center_size(room / 2.0, size * (room / size).min_element())
    }
}

pub(super) fn new_image(world: &mut World, size: UVec2) -> Handle<Image> {
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let image = Image::new_fill(
        size,
        TextureDimension::D2,
        &[0; 4],
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    world.resource_mut::<Assets<Image>>().add(image)
}

pub(super) fn add_to(app: &mut App, size: UVec2) {
    let shown = new_image(app.world_mut(), size);
    let image = ImageNode::new(shown.clone()).with_mode(NodeImageMode::Stretch);
    app.world_mut().spawn((PictureNode, image, GlobalZIndex(-1)));
    app.insert_resource(Picture { size, source: None, shown }).add_plugins(ExtractResourcePlugin::<Picture>::default());
    app.sub_app_mut(RenderApp).add_systems(Render, copy.in_set(RenderSystems::PrepareResources));
}

pub(super) fn show(
    viewer: NonSend<Viewer>,
    window: Single<&Window>,
    mut picture: ResMut<Picture>,
    mut node: Single<&mut Node, With<PictureNode>>,
) {
    picture.source = viewer.session.as_ref().and_then(|session| session.live().picture());
    node.set_if_neq(node_at(picture.rect_in(&window)));
}

pub(super) fn node_at(place: Rect) -> Node {
    let [left, top, width, height] = [place.min.x, place.min.y, place.width(), place.height()].map(Val::Px);
    Node { position_type: PositionType::Absolute, left, top, width, height, ..default() }
}

fn copy(
    picture: Res<Picture>,
    images: Res<RenderAssets<GpuImage>>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let Some((source, shown)) = picture.source.as_ref().zip(images.get(&picture.shown)) else { return };
    let mut encoder = device.create_command_encoder(&default());
    encoder.copy_texture_to_texture(source.as_image_copy(), shown.texture.as_image_copy(), source.size());
    queue.submit([encoder.finish()]);
}
