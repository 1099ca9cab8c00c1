//! Opens the wgpu device. Bevy would never pick the no-op backend, nor refuse a software one.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport};
use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderDevice, RenderInstance, RenderQueue, WgpuWrapper,
};
use bevy::render::settings::RenderResources;
use bevy::tasks::block_on;
use shatterbench_results::{Adapter, Renderer};
use wgpu::{Backends, DeviceType, Features};

use crate::ReplayError;

/// The renderers that this machine has an adapter for, best first. It loads the drivers.
pub fn available_renderers() -> Vec<Renderer> {
    let all = [Renderer::Gpu, Renderer::Software, Renderer::None];
    all.into_iter().filter(|renderer| find_adapter(*renderer).is_some()).collect()
}

fn find_adapter(renderer: Renderer) -> Option<(wgpu::Instance, wgpu::Adapter)> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backend_options.noop.enable = renderer == Renderer::None;
    descriptor.backends = match renderer {
        Renderer::None => Backends::NOOP,
        Renderer::Gpu | Renderer::Software => Backends::from_env().unwrap_or(Backends::PRIMARY),
    };
    let wanted: &[DeviceType] = match renderer {
        Renderer::Gpu => {
            &[DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::VirtualGpu, DeviceType::Other]
        }
        Renderer::Software | Renderer::None => &[DeviceType::Cpu],
    };
    let backends = descriptor.backends;
    let instance = wgpu::Instance::new(descriptor);
    let adapters = block_on(instance.enumerate_adapters(backends));
    let adapter =
        wanted.iter().find_map(|kind| adapters.iter().find(|adapter| adapter.get_info().device_type == *kind))?;
    Some((instance, adapter.clone()))
}

/// Opens a device, which several apps can share.
pub fn open_device(renderer: Renderer) -> Result<RenderResources, ReplayError> {
    let (instance, adapter) = find_adapter(renderer).ok_or(ReplayError::NoAdapter(renderer))?;
    let info = adapter.get_info();
    let mut descriptor = wgpu::DeviceDescriptor::default();
    // The no-op adapter claims every feature, so it gets WebGPU's defaults instead.
    if renderer != Renderer::None {
        descriptor.required_limits = adapter.limits();
        descriptor.required_features = adapter.features() - Features::all_experimental_mask();
        // Bevy drops this too: on a discrete card it sends every buffer access over the bus.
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

/// Blocks until the device has finished all that was submitted.
pub(crate) fn wait_for_device(device: &RenderDevice) {
    // With no timeout, a poll fails only on a lost device, which Bevy's error handler reports.
    let _ = device.poll(wgpu::PollType::wait_indefinitely());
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
        features: device.features().iter_names().map(|(name, _)| name.into()).collect(),
        limits: limits.into_iter().map(|(name, limit)| (name.into(), limit.into())).collect(),
    }
}
