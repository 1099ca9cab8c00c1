//! Chooses the adapter to draw with. It honours the same environment variables as Bevy, but never takes a software
//! rasteriser for a GPU.

use bevy::render::settings::RenderResources;
use bevy::tasks::block_on;
use shatterbench_results::Renderer;
use wgpu::{AdapterInfo, Backends, DeviceType, PowerPreference};

#[derive(Default)]
struct AdapterPreferences {
    backends: Option<Backends>,
    name: Option<String>,
    power: Option<PowerPreference>,
}

impl AdapterPreferences {
    fn from_env() -> Self {
        let name = std::env::var("WGPU_ADAPTER_NAME").ok().filter(|name| !name.is_empty());
        Self { backends: Backends::from_env(), name, power: PowerPreference::from_env() }
    }

    /// Ranks an adapter. Lower is better.
    fn rank(&self, info: &AdapterInfo) -> u8 {
        match (info.device_type, self.power) {
            (DeviceType::IntegratedGpu, Some(PowerPreference::LowPower | PowerPreference::None)) => 0,
            (DeviceType::DiscreteGpu, Some(PowerPreference::LowPower)) | (DeviceType::IntegratedGpu, _) => 1,
            (DeviceType::DiscreteGpu, _) => 0,
            (DeviceType::VirtualGpu | DeviceType::Other, _) => 2,
            (DeviceType::Cpu, _) => 3,
        }
    }

    fn choose(&self, renderer: Renderer, adapters: &[AdapterInfo]) -> Option<usize> {
        let is_named = |info: &AdapterInfo| {
            self.name.as_ref().is_none_or(|name| info.name.to_lowercase().contains(&name.to_lowercase()))
        };
        let fitting =
            (0..adapters.len()).filter(|at| renderer_of(&adapters[*at]) == renderer && is_named(&adapters[*at]));
        fitting.min_by_key(|at| self.rank(&adapters[*at]))
    }

    /// Explains why there is no hardware adapter. `has_render_node` is whether the kernel has a driver for a GPU.
    fn why_no_gpu(&self, adapters: &[AdapterInfo], has_render_node: bool) -> String {
        const NO_GL: &str = "OpenGL is not supported";
        let has_hardware = adapters.iter().any(|info| renderer_of(info) == Renderer::Gpu);
        let usable = wgpu::Instance::enabled_backend_features() & Backends::PRIMARY;
        match (&self.name, self.backends) {
            (_, Some(backends)) if !backends.intersects(usable) => {
                let names: Vec<String> = usable.iter_names().map(|(name, _)| name.to_lowercase()).collect();
                format!("WGPU_BACKEND names no backend that this build has ({}); {NO_GL}", names.join(", "))
            }
            (Some(name), _) if has_hardware || self.choose(Renderer::Software, adapters).is_none() => {
                format!("no hardware adapter has WGPU_ADAPTER_NAME, {name:?}, in its name")
            }
            (_, Some(backends)) if !backends.contains(usable) => {
                "WGPU_BACKEND's backend has no hardware adapter".into()
            }
            _ if has_render_node => format!("there is a GPU, but no Vulkan driver opened it, and {NO_GL}"),
            _ if adapters.is_empty() => format!("no Vulkan, Metal or DX12 driver was found, and {NO_GL}"),
            _ => "the only adapters are software rasterisers".into(),
        }
    }
}

fn renderer_of(info: &AdapterInfo) -> Renderer {
    if info.device_type == DeviceType::Cpu { Renderer::Software } else { Renderer::Gpu }
}

/// Lists the adapters of these backends. This loads the drivers, except for the no-op backend.
fn enumerate(backends: Backends) -> (wgpu::Instance, Vec<wgpu::Adapter>) {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backend_options.noop.enable = backends == Backends::NOOP;
    descriptor.backends = backends;
    let instance = wgpu::Instance::new(descriptor);
    let adapters = block_on(instance.enumerate_adapters(backends));
    (instance, adapters)
}

fn real_adapters(preferences: &AdapterPreferences) -> (wgpu::Instance, Vec<wgpu::Adapter>, Vec<AdapterInfo>) {
    let (instance, adapters) = enumerate(preferences.backends.unwrap_or(Backends::PRIMARY) - Backends::NOOP);
    let infos = adapters.iter().map(wgpu::Adapter::get_info).collect();
    (instance, adapters, infos)
}

pub(super) fn find_adapter(renderer: Renderer) -> Option<(wgpu::Instance, wgpu::Adapter)> {
    if renderer == Renderer::None {
        let (instance, mut adapters) = enumerate(Backends::NOOP);
        return Some((instance, adapters.pop()?));
    }
    let preferences = AdapterPreferences::from_env();
    let (instance, mut adapters, infos) = real_adapters(&preferences);
    Some((instance, adapters.swap_remove(preferences.choose(renderer, &infos)?)))
}

/// The adapters and renderers that this machine has.
#[derive(Debug, Clone)]
pub struct AdapterSurvey {
    /// The renderers that have an adapter, best first.
    pub available: Vec<Renderer>,
    /// A one-line description of each adapter.
    pub adapters: Vec<String>,
    /// The reason that the `gpu` renderer is not available, if it is not.
    pub why_no_gpu: Option<String>,
}

impl AdapterSurvey {
    /// Surveys this machine's adapters, which loads their drivers.
    pub fn take() -> Self {
        let preferences = AdapterPreferences::from_env();
        let (_, _, infos) = real_adapters(&preferences);
        let describe = |(index, info): (usize, &AdapterInfo)| {
            let kind = match info.device_type {
                DeviceType::DiscreteGpu => "discrete GPU",
                DeviceType::IntegratedGpu => "integrated GPU",
                DeviceType::VirtualGpu | DeviceType::Other => "GPU",
                DeviceType::Cpu => "software rasteriser",
            };
            let renderer = renderer_of(info);
            let is_chosen = preferences.choose(renderer, &infos) == Some(index);
            let choice = if is_chosen { format!("; --renderer {renderer} takes it") } else { String::new() };
            format!("{}: {kind}, {}{choice}", info.name, info.backend)
        };
        let drawing =
            [Renderer::Gpu, Renderer::Software].into_iter().filter(|it| preferences.choose(*it, &infos).is_some());
        let available: Vec<Renderer> = drawing.chain([Renderer::None]).collect();
        let mut nodes = std::fs::read_dir("/dev/dri").into_iter().flatten().flatten();
        let has_render_node = nodes.any(|node| node.file_name().to_string_lossy().starts_with("renderD"));
        Self {
            adapters: infos.iter().enumerate().map(describe).collect(),
            why_no_gpu: (available[0] != Renderer::Gpu).then(|| preferences.why_no_gpu(&infos, has_render_node)),
            available,
        }
    }
}

/// Returns the renderers that this machine has an adapter for, best first. This loads the drivers.
pub fn available_renderers() -> Vec<Renderer> {
    AdapterSurvey::take().available
}

/// Checks that a device can present to a window. If it cannot, the error names the best adapter that can, if any.
pub fn check_presents<'a>(
    RenderResources(_, _, _, own, instance): &RenderResources,
    window: impl Into<wgpu::SurfaceTarget<'a>>,
) -> Result<(), Option<String>> {
    let surface = instance.create_surface(window).map_err(|_| None)?;
    if own.is_surface_supported(&surface) {
        return Ok(());
    }
    let (adapters, preferences) =
        (block_on(instance.enumerate_adapters(Backends::all())), AdapterPreferences::from_env());
    let able = adapters.iter().filter(|adapter| adapter.is_surface_supported(&surface)).map(wgpu::Adapter::get_info);
    Err(able.min_by_key(|info| preferences.rank(info)).map(|info| info.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laptop() -> [AdapterInfo; 3] {
        let blank = enumerate(Backends::NOOP).1[0].get_info();
        [("llvmpipe", DeviceType::Cpu), ("Intel Iris", DeviceType::IntegratedGpu), ("GeForce", DeviceType::DiscreteGpu)]
            .map(|(name, device_type)| AdapterInfo { name: name.into(), device_type, ..blank.clone() })
    }

    fn named(name: &str) -> AdapterPreferences {
        AdapterPreferences { name: Some(name.into()), ..AdapterPreferences::default() }
    }

    #[test]
    fn a_laptops_integrated_gpu_is_chosen_by_power_or_by_name() {
        let by_power = |power| AdapterPreferences { power: Some(power), ..AdapterPreferences::default() };
        for (preferences, gpu, software) in [
            (AdapterPreferences::default(), Some(2), Some(0)),
            (by_power(PowerPreference::HighPerformance), Some(2), Some(0)),
            (by_power(PowerPreference::LowPower), Some(1), Some(0)),
            (named("IRIS"), Some(1), None),
            (AdapterPreferences { power: Some(PowerPreference::LowPower), ..named("geforce") }, Some(2), None),
            (named("llvm"), None, Some(0)),
        ] {
            assert_eq!(
                [Renderer::Gpu, Renderer::Software].map(|it| preferences.choose(it, &laptop())),
                [gpu, software]
            );
        }
    }

    #[test]
    fn each_cause_of_having_no_gpu_is_named() {
        let (all, plain) = (laptop(), AdapterPreferences::default());
        for (why, expected) in [
            (named("radeon").why_no_gpu(&all, true), "WGPU_ADAPTER_NAME, \"radeon\""),
            (
                AdapterPreferences { backends: Some(Backends::GL), ..AdapterPreferences::default() }
                    .why_no_gpu(&[], true),
                "WGPU_BACKEND",
            ),
            (plain.why_no_gpu(&all[..1], true), "no Vulkan driver opened it, and OpenGL"),
            (plain.why_no_gpu(&all[..1], false), "only adapters are software"),
            (plain.why_no_gpu(&[], false), "driver was found"),
        ] {
            assert!(why.contains(expected), "{why}");
        }
    }
}
