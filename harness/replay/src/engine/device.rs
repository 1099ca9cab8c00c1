//! Opens the wgpu device, and waits for it. Bevy is not left to open it, because Bevy would never pick the no-op
//! backend, nor refuse a software adapter.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport};
use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderDevice, RenderInstance, RenderQueue, WgpuWrapper,
};
use bevy::render::settings::RenderResources;
use bevy::tasks::block_on;
use shatterbench_results::{Adapter, Renderer};
use wgpu::{DeviceType, Features, Limits};

use super::adapters::find_adapter;
use super::gpu_timer::GpuTimer;
use crate::ReplayError;

/// The longest that a poll counts as idle. A poll with nothing to free returns in well under this time.
const IDLE_POLL: Duration = Duration::from_micros(20);

/// Returns the features and limits for the renderer `none`. They are those of a desktop GPU that change Bevy's work on
/// the CPU: GPU culling, indirect draws and bindless materials. The no-op adapter's own cannot be used, as it claims
/// every feature and has no limits.
fn desktop_capabilities() -> (Features, Limits) {
    let features = Features::INDIRECT_FIRST_INSTANCE
        | Features::IMMEDIATES
        | Features::MULTI_DRAW_INDIRECT_COUNT
        | Features::DEPTH_CLIP_CONTROL
        | Features::SUBGROUP
        | Features::TEXTURE_BINDING_ARRAY
        | Features::BUFFER_BINDING_ARRAY
        | Features::STORAGE_RESOURCE_BINDING_ARRAY
        | Features::PARTIALLY_BOUND_BINDING_ARRAY
        | Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING;
    const PLENTY: u32 = 1 << 20;
    let limits = Limits {
        max_bind_groups: 8,
        max_immediate_size: 256,
        max_sampled_textures_per_shader_stage: PLENTY,
        max_samplers_per_shader_stage: PLENTY,
        max_storage_buffers_per_shader_stage: PLENTY,
        max_storage_textures_per_shader_stage: PLENTY,
        max_uniform_buffers_per_shader_stage: PLENTY,
        max_binding_array_elements_per_shader_stage: PLENTY,
        max_binding_array_sampler_elements_per_shader_stage: PLENTY,
        max_storage_buffer_binding_size: 1 << 30,
        max_buffer_size: 1 << 30,
        ..Limits::default()
    };
    (features, limits)
}

/// Opens a device, which several apps can share.
pub fn open_device(renderer: Renderer) -> Result<RenderResources, ReplayError> {
    let (instance, adapter) = find_adapter(renderer).ok_or(ReplayError::NoAdapter(renderer))?;
    let info = adapter.get_info();
    let mut descriptor = wgpu::DeviceDescriptor::default();
    if renderer == Renderer::None {
        (descriptor.required_features, descriptor.required_limits) = desktop_capabilities();
    } else {
        descriptor.required_limits = adapter.limits();
        descriptor.required_features = adapter.features() - Features::all_experimental_mask();
        // Bevy drops this feature too: on a discrete card it sends every buffer access over the bus.
        if info.device_type == DeviceType::DiscreteGpu {
            descriptor.required_features.remove(Features::MAPPABLE_PRIMARY_BUFFERS);
        }
    }
    let (device, queue) =
        block_on(adapter.request_device(&descriptor)).map_err(|error| ReplayError::Render(error.to_string()))?;
    Ok(RenderResources(
        RenderDevice::from(device),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(info)),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}

pub(crate) fn wait_for_device(device: &RenderDevice) {
    // With no timeout, a poll fails only on a lost device, which Bevy's error handler reports.
    let _ = device.poll(wgpu::PollType::wait_indefinitely());
}

/// Polls until the device has finished, and returns the part of that time which was only waiting. The other part is
/// wgpu freeing the frame's resources, which a game pays for in its next submit.
///
/// A blocking wait could not tell the two apart, and on Metal it sleeps in steps of a millisecond.
pub(crate) fn time_wait_for_device(device: &RenderDevice) -> Duration {
    let (mut waited, mut mark) = (Duration::ZERO, Instant::now());
    // A poll fails only on a lost device, which Bevy's error handler reports.
    while device.poll(wgpu::PollType::Poll).is_ok_and(|status| !status.is_queue_empty()) {
        let poll = mark.elapsed();
        std::thread::yield_now();
        let now = Instant::now();
        waited += now - mark - if poll > IDLE_POLL { poll } else { Duration::ZERO };
        mark = now;
    }
    waited
}

pub(crate) fn describe_adapter(app: &App) -> Adapter {
    let world = app.sub_app(RenderApp).world();
    let (info, device) = (world.resource::<RenderAdapterInfo>(), world.resource::<RenderDevice>());
    let gpu_preprocessing = match world.resource::<GpuPreprocessingSupport>().max_supported_mode {
        GpuPreprocessingMode::None => "none",
        GpuPreprocessingMode::PreprocessingOnly => "preprocessing",
        GpuPreprocessingMode::Culling => "preprocessing and culling",
    };
    let limits = device.limits();
    let limits = [
        ("max_binding_array_elements_per_shader_stage", limits.max_binding_array_elements_per_shader_stage),
        ("max_compute_workgroup_size_x", limits.max_compute_workgroup_size_x),
        ("max_compute_workgroup_storage_size", limits.max_compute_workgroup_storage_size),
        ("max_storage_buffers_per_shader_stage", limits.max_storage_buffers_per_shader_stage),
        ("max_storage_textures_per_shader_stage", limits.max_storage_textures_per_shader_stage),
    ];
    Adapter {
        name: info.name.clone(),
        backend: info.backend.to_string(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
        gpu_preprocessing: gpu_preprocessing.into(),
        timestamps: world.contains_resource::<GpuTimer>(),
        features: device.features().iter_names().map(|(name, _)| name.into()).collect(),
        limits: limits.into_iter().map(|(name, limit)| (name.into(), limit.into())).collect(),
    }
}
