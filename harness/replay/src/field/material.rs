//! The material that passes a break to the shader. Its data is uploaded once; field.wgsl explains the values.

use bevy::asset::uuid_handle;
use bevy::math::DVec2;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::encase::internal::WriteInto;
use bevy::render::render_resource::{
    AsBindGroup, Buffer, BufferInitDescriptor, BufferUsages, Face, RenderPipelineDescriptor, ShaderType,
    SpecializedMeshPipelineError, encase,
};
use bevy::render::renderer::RenderDevice;
use bevy::shader::ShaderRef;
use shatterbench_destruction::Breakable;
use shatterbench_fracture::Outline;

use super::launch::Launch;
use super::trajectories::{OPENING_S, Trajectories};
use crate::flat::Flat;
use crate::playback::STEP_S;

const SHADER: Handle<Shader> = uuid_handle!("6f1d7c0e-52b4-4a8e-9d37-c41e0b8a75f2");
/// An open seam's width, as a share of the side of a square as large as the mean piece.
const SEAM_SHARE: f64 = 0.02;
/// The shortest edge that gets a bisector, as a share of the shape's size. A shorter edge is less than a pixel long,
/// and rounding has spoiled its direction.
const NEGLIGIBLE_SHARE: f64 = 1e-7;

pub(super) fn add_to(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("field.wgsl"), "shatterbench/field.wgsl");
    // Insertion fails only for the id of a dropped handle, and this handle is a constant.
    let _ = app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader);
    app.add_plugins(MaterialPlugin::<FieldMaterial>::default());
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct FieldMaterial {
    #[uniform(0)]
    field: FieldData,
    // These are not `ShaderBuffer` assets, because a material can be prepared before such assets are, and would then
    // miss a frame.
    #[storage(1, read_only, buffer, visibility(fragment))]
    pieces: Buffer,
    #[storage(2, read_only, buffer, visibility(fragment))]
    bisectors: Buffer,
}

#[derive(ShaderType, Clone, Default)]
struct FieldData {
    world_from_pane: Mat3,
    origin: Vec3,
    scale: f32,
    half_size: Vec3,
    is_disc: u32,
    gravity: Vec3,
    piece_count: u32,
    colour: Vec4,
    roughness: f32,
    metallic: f32,
    reflectance: f32,
    seam_m: f32,
    opening_s: f32,
    step_s: f32,
}

#[derive(ShaderType, Default)]
struct PieceData {
    centre: Vec2,
    radius: f32,
    wait_s: f32,
    velocity: Vec3,
    first_bisector: u32,
    spin: Vec3,
    bisector_count: u32,
}

impl FieldMaterial {
    /// Returns a material with the object's size and appearance, and no pieces.
    pub(super) fn of_whole(world: &World, object: &Breakable, whole: &Flat) -> Self {
        let unknown = StandardMaterial::default();
        let standard = object.palette().of(Some(0)).standard();
        let standard = standard
            .and_then(|standard| world.resource::<Assets<StandardMaterial>>().get(standard))
            .unwrap_or(&unknown);
        let colour = standard.base_color.to_linear();
        let is_opaque = matches!(standard.alpha_mode, AlphaMode::Opaque | AlphaMode::Mask(_));
        let half_size = whole.pane.whole_size().extend(whole.pane.thickness()).as_vec3() / 2.0;
        let scale = half_size.max_element();
        let field = FieldData {
            scale,
            half_size: half_size / scale,
            is_disc: whole.is_disc.into(),
            colour: if is_opaque { colour.with_alpha(1.0) } else { colour }.to_vec4(),
            roughness: standard.perceptual_roughness,
            metallic: standard.metallic,
            reflectance: standard.reflectance,
            opening_s: OPENING_S,
            step_s: STEP_S,
            ..default()
        };
        let empty = upload(world, &vec![PieceData::default()]);
        Self { field, pieces: empty.clone(), bisectors: empty }
    }

    pub(super) fn broken(
        self,
        world: &World,
        Launch { whole, cells, .. }: &Launch,
        trajectories: &Trajectories,
    ) -> Self {
        let (scale, mut bisectors, mut data) = (self.field.scale, Vec::new(), Vec::new());
        for (cell, trajectory) in cells.iter().zip(&trajectories.each) {
            let first_bisector = bisectors.len() as u32;
            bisectors.extend(
                bisectors_of(cell.outline(), whole)
                    .map(|(normal, offset)| normal.as_vec2().extend(offset as f32 / scale)),
            );
            data.push(PieceData {
                centre: trajectory.centre / scale,
                radius: trajectory.radius / scale,
                wait_s: trajectory.wait_s,
                velocity: trajectory.velocity / scale,
                first_bisector,
                spin: trajectory.spin,
                bisector_count: bisectors.len() as u32 - first_bisector,
            });
        }
        let field = FieldData {
            world_from_pane: Mat3::from_quat(trajectories.pose.rotation),
            origin: trajectories.pose.translation,
            gravity: trajectories.gravity() / scale,
            piece_count: data.len() as u32,
            seam_m: (SEAM_SHARE * (whole.pane.outline().area() / data.len() as f64).sqrt()) as f32,
            ..self.field
        };
        Self { field, pieces: upload(world, &data), bisectors: upload(world, &bisectors) }
    }
}

/// Returns how far the drawn outline may lie outside the pane's: a disc is a circle to the shader, and a polygon to its
/// cells.
pub(super) fn outline_margin(whole: &Flat) -> f32 {
    let (corners, radius) = (whole.pane.outline().corners(), whole.pane.whole_size().max_element() / 2.0);
    let sagitta = if whole.is_disc { radius - corners[0].midpoint(corners[1]).length() } else { 0.0 };
    (sagitta + NEGLIGIBLE_SHARE * radius) as f32
}

/// Returns the outward normal and the offset of each edge that a cell shares with another.
fn bisectors_of(cell: &Outline, whole: &Flat) -> impl Iterator<Item = (DVec2, f64)> {
    let (half, margin) = (whole.pane.whole_size() / 2.0, f64::from(outline_margin(whole)));
    let edges = cell.corners().iter().zip(cell.corners().iter().cycle().skip(1));
    edges.filter_map(move |(&from, &to)| {
        let middle = from.midpoint(to);
        let depth = if whole.is_disc { half.x - middle.length() } else { (half - middle.abs()).min_element() };
        let normal = (from - to).perp().normalize();
        (depth > margin && from.distance(to) > NEGLIGIBLE_SHARE * half.max_element())
            .then(|| (normal, normal.dot(middle)))
    })
}

fn upload(world: &World, values: &(impl ShaderType + WriteInto)) -> Buffer {
    let mut bytes = encase::StorageBuffer::new(Vec::new());
    // Writing cannot fail, because a `Vec` grows to any size.
    let _ = bytes.write(values);
    let descriptor =
        BufferInitDescriptor { label: Some("field"), contents: bytes.as_ref(), usage: BufferUsages::STORAGE };
    world.resource::<RenderDevice>().create_buffer_with_data(&descriptor)
}

impl Material for FieldMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.field.colour.w < 1.0 { AlphaMode::Blend } else { AlphaMode::Mask(0.5) }
    }

    // The prepass and shadows are off, because they would draw the proxy box instead of the pieces.
    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // The box's back faces are drawn, because they stay in view when the camera is inside it.
        descriptor.primitive.cull_mode = Some(Face::Front);
        Ok(())
    }
}
