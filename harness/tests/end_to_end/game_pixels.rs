//! Tests of what a game's camera sees in the frame of a break, with Rapier in its default schedule.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use image::RgbImage;
use shatterbench::bevy::app::TerminalCtrlCHandlerPlugin;
use shatterbench::bevy::asset::uuid_handle;
use shatterbench::bevy::camera::RenderTarget;
use shatterbench::bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass};
use shatterbench::bevy::core_pipeline::tonemapping::Tonemapping;
use shatterbench::bevy::log::LogPlugin;
use shatterbench::bevy::pbr::{ExtendedMaterial, MaterialExtension};
use shatterbench::bevy::prelude::*;
use shatterbench::bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use shatterbench::bevy::render::render_resource::{
    AsBindGroup, CachedPipelineState, Face, PipelineCache, TextureFormat,
};
use shatterbench::bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use shatterbench::bevy::render::{RenderApp, RenderPlugin};
use shatterbench::bevy::shader::ShaderRef;
use shatterbench::bevy::time::TimeUpdateStrategy;
use shatterbench::bevy::window::ExitCondition;
use shatterbench::bevy::winit::WinitPlugin;
// Bevy's derive macros look for these names.
use shatterbench::bevy::{asset as bevy_asset, ecs as bevy_ecs, reflect as bevy_reflect, render as bevy_render};
use shatterbench::bevy_rapier3d::prelude::*;
use shatterbench::destruction::{StandIn, Strike, make_breakable, spawn_stand_ins};
use shatterbench::{Breakable, BreakablePlugin, Fragile};
use shatterbench_results::Renderer;

const SIDE: u32 = 48;
const MOTION_SHADER: Handle<Shader> = uuid_handle!("6f1d0c52-8a0e-4b7b-9a57-3f4c1e2d9b60");
const MOTION_WGSL: &str = "
#import bevy_pbr::{forward_io::VertexOutput, prepass_utils}
@fragment fn fragment(mesh: VertexOutput) -> @location(0) vec4<f32> {
    let is_still = length(prepass_utils::prepass_motion_vector(mesh.position, 0u)) < 0.01;
    let is_covered = prepass_utils::prepass_depth(mesh.position, 0u) > 0.0;
    return vec4(f32(is_covered && !is_still), f32(is_covered && is_still), 0.0, 1.0);
}";

/// A material that shows the motion vectors of the surfaces behind it: green for a still surface, and red for a moving
/// one.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct MotionView {}

impl Material for MotionView {
    fn fragment_shader() -> ShaderRef {
        MOTION_SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_prepass() -> bool {
        false
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Extension {}

impl MaterialExtension for Extension {}

type Extended = ExtendedMaterial<StandardMaterial, Extension>;

struct Game {
    app: App,
    target: RenderTarget,
}

impl Game {
    fn new() -> Self {
        let device = shatterbench_replay::open_device(Renderer::Software).unwrap();
        let plugins = DefaultPlugins
            .set(RenderPlugin { render_creation: device.into(), synchronous_pipeline_compilation: true, ..default() })
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, RapierPhysicsPlugin::<NoUserData>::default(), BreakablePlugin::default()))
            .add_plugins((MaterialPlugin::<MotionView>::default(), MaterialPlugin::<Extended>::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(1)))
            .insert_resource(ClearColor(Color::BLACK));
        app.finish();
        app.cleanup();
        let world = app.world_mut();
        world.resource_mut::<Assets<Shader>>().insert(&MOTION_SHADER, Shader::from_wgsl(MOTION_WGSL, file!())).unwrap();
        let image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        let target = RenderTarget::from(world.resource_mut::<Assets<Image>>().add(image));
        let camera =
            (Camera3d::default(), target.clone(), Msaa::Off, Tonemapping::None, DepthPrepass, MotionVectorPrepass);
        world.spawn((camera, Transform::from_xyz(1.5, 1.0, 2.5).looking_at(Vec3::ZERO, Vec3::Y)));
        Self { app, target }
    }

    fn add<Added: Asset>(&mut self, asset: impl Into<Added>) -> Handle<Added> {
        self.app.world_mut().resource_mut::<Assets<Added>>().add(asset)
    }

    /// Returns the picture of a whole prop, and that of the very frame in which it breaks.
    fn before_and_at_the_break(mut self, fragile: Fragile, model: impl Bundle) -> [RgbImage; 2] {
        let prop = self.app.world_mut().spawn((fragile, model)).id();
        make_breakable(self.app.world_mut());
        spawn_stand_ins(self.app.world_mut());
        self.compile_pipelines();
        let world = self.app.world_mut();
        let stand_ins: Vec<Entity> = world.query_filtered::<Entity, With<StandIn>>().iter(world).collect();
        stand_ins.into_iter().for_each(|stand_in| _ = world.despawn(stand_in));
        self.picture();
        let before = self.picture();
        self.app.world_mut().trigger(Strike::new(prop, Vec3::Z / 2.0, 0.0));
        let at_the_break = self.picture();
        assert_eq!(self.app.world_mut().query::<&Breakable>().iter(self.app.world()).count(), 15);
        [before, at_the_break]
    }

    fn compile_pipelines(&mut self) {
        let mut settled = 0;
        let has_settled = (0..2000).any(|_| {
            self.app.update();
            let mut pipelines = self.app.sub_app(RenderApp).world().resource::<PipelineCache>().pipelines();
            settled = if pipelines.all(|it| matches!(it.state, CachedPipelineState::Ok(_))) { settled + 1 } else { 0 };
            settled == 10
        });
        assert!(has_settled, "a pipeline did not compile");
    }

    /// Returns the next frame's picture, which arrives some frames later.
    fn picture(&mut self) -> RgbImage {
        let taken = Arc::new(Mutex::new(None));
        let slot = taken.clone();
        let keep = move |captured: On<ScreenshotCaptured>| *slot.lock().unwrap() = Some(captured.image.clone());
        self.app.world_mut().spawn(Screenshot(self.target.clone())).observe(keep);
        let arrival = (0..2000).find_map(|_| {
            self.app.update();
            std::thread::sleep(Duration::from_millis(5));
            taken.lock().unwrap().take()
        });
        arrival.expect("no picture came").try_into_dynamic().unwrap().to_rgb8()
    }
}

/// Asserts that the prop is green, and that its pieces cover the same pixels in the same green.
#[track_caller]
fn assert_green_and_alike([before, at_the_break]: [RgbImage; 2]) {
    let is_green = |pixel: &&image::Rgb<u8>| pixel[1] > 200 && pixel[0] < 50;
    let green = before.pixels().filter(is_green).count();
    let changed =
        before.pixels().zip(at_the_break.pixels()).filter(|(old, new)| is_green(old) != is_green(new)).count();
    assert!(green > 300 && changed < green / 50, "{green} pixels were green, and {changed} have changed");
}

fn unlit(colour: LinearRgba) -> StandardMaterial {
    StandardMaterial { base_color: colour.into(), unlit: true, ..default() }
}

pub(crate) fn pieces_have_no_false_motion_vectors_in_their_first_frame() {
    let mut game = Game::new();
    let view = (Mesh3d(game.add(Sphere::new(1.5))), MeshMaterial3d::<MotionView>(game.add(MotionView {})));
    game.app.world_mut().spawn(view);
    let material = MeshMaterial3d::<StandardMaterial>(game.add(unlit(LinearRgba::BLUE)));
    let prop = (Mesh3d(game.add(Cuboid::from_length(1.0))), material);
    assert_green_and_alike(game.before_and_at_the_break(Fragile::from_meshes(), prop));
}

pub(crate) fn a_mirrored_node_with_an_extended_material_looks_the_same_in_pieces() {
    let mut game = Game::new();
    // Bevy's glTF loader culls a mirrored node's front faces. Pieces that were inside out would show their cut faces.
    let base = StandardMaterial { cull_mode: Some(Face::Front), ..unlit(LinearRgba::GREEN) };
    let material = MeshMaterial3d::<Extended>(game.add(Extended { base, extension: Extension {} }));
    let node = (Mesh3d(game.add(Cuboid::from_length(1.0))), material, Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
    let fragile = Fragile::from_meshes().with_inside(game.add(unlit(LinearRgba::RED)));
    assert_green_and_alike(game.before_and_at_the_break(fragile, children![node]));
}
