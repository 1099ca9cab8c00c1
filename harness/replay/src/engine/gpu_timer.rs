//! Measures the device's own time for a frame, from timestamp queries before and after its commands.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{PendingCommandBuffers, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue};
use shatterbench_results::Renderer;
use wgpu::{Buffer, BufferUsages, CommandBuffer, Features, QuerySet};

const REQUIRED_FEATURES: Features = Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
const TIMESTAMP_COUNT: u32 = 2;
const BYTES: u64 = (TIMESTAMP_COUNT * wgpu::QUERY_SIZE) as u64;

/// A pair of timestamp queries round a frame. Their commands are encoded between frames, so that the timed frame only
/// has to submit them.
#[derive(Resource)]
pub(crate) struct GpuTimer {
    device: wgpu::Device,
    tick_ns: f64,
    queries: QuerySet,
    resolved: Buffer,
    readback: Buffer,
    is_mapped: Arc<AtomicBool>,
    opening: Option<CommandBuffer>,
    closing: Option<CommandBuffer>,
}

impl GpuTimer {
    /// Adds the timer to the render app, unless the device has no timestamps. Call it once the plugins have finished.
    pub(crate) fn add_to(app: &mut App, renderer: Renderer) {
        let Some(render_app) = app.get_sub_app_mut(RenderApp).filter(|_| renderer != Renderer::None) else { return };
        let (device, queue) =
            (render_app.world().resource::<RenderDevice>(), render_app.world().resource::<RenderQueue>());
        if !device.features().contains(REQUIRED_FEATURES) {
            return;
        }
        let (device, tick_ns) = (device.wgpu_device().clone(), queue.get_timestamp_period().into());
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size: BYTES, usage, mapped_at_creation: false })
        };
        let queries = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: TIMESTAMP_COUNT };
        let timer = Self {
            queries: device.create_query_set(&queries),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readback: buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ),
            device,
            tick_ns,
            is_mapped: default(),
            opening: None,
            closing: None,
        };
        let open =
            |mut timer: ResMut<Self>, mut pending: ResMut<PendingCommandBuffers>| pending.push(timer.opening.take());
        let close =
            |mut timer: ResMut<Self>, mut pending: ResMut<PendingCommandBuffers>| pending.push(timer.closing.take());
        let close = close.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
        render_app.insert_resource(timer).add_systems(RenderGraph, (open.in_set(RenderGraphSystems::Begin), close));
    }

    /// Encodes the timestamp commands for the next frame.
    pub(crate) fn arm(&mut self) {
        let [opening, mut closing] = [0, 1].map(|index| {
            let mut encoder = self.device.create_command_encoder(&default());
            encoder.write_timestamp(&self.queries, index);
            encoder
        });
        closing.resolve_query_set(&self.queries, 0..TIMESTAMP_COUNT, &self.resolved, 0);
        closing.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, 0, BYTES);
        let is_mapped = self.is_mapped.clone();
        let note = move |mapping: Result<(), _>| is_mapped.store(mapping.is_ok(), Ordering::Release);
        closing.map_buffer_on_submit(&self.readback, wgpu::MapMode::Read, .., note);
        (self.opening, self.closing) = (Some(opening.finish()), Some(closing.finish()));
    }

    /// Returns the time between the frame's timestamps, or `None` if nothing was drawn or they are out of order. Call
    /// it once the device has finished.
    pub(crate) fn read(&mut self) -> Option<Duration> {
        if !self.is_mapped.swap(false, Ordering::Acquire) {
            return None;
        }
        let ticks = match self.readback.get_mapped_range(..).as_chunks().0 {
            [start, end] => u64::from_le_bytes(*end).checked_sub(u64::from_le_bytes(*start)),
            _ => None,
        };
        self.readback.unmap();
        ticks.map(|ticks| Duration::from_nanos((ticks as f64 * self.tick_ns) as u64))
    }
}

/// Returns the time of the `gpu` phase, or `None` if the timestamps are missing or impossible. Timestamps miss buffer
/// uploads, and the CPU's wait misses what the device did during the submit, so the longer of the two is used.
pub(crate) fn gpu_time(stamped: Option<Duration>, waited: Duration, whole_frame: Duration) -> Option<Duration> {
    let possible = stamped.filter(|stamped| !stamped.is_zero() && *stamped <= whole_frame);
    possible.map(|stamped| stamped.max(waited))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_the_wait_is_dropped_and_impossible_stamps_are_refused() {
        for (stamped, waited, expected) in [
            (Some(300), 200, Some(300)),
            (Some(300), 400, Some(400)),
            (Some(300), 5000, Some(5000)),
            (Some(0), 1000, None),
            (Some(9001), 1000, None),
            (None, 700, None),
        ] {
            let micros = Duration::from_micros;
            assert_eq!(gpu_time(stamped.map(micros), micros(waited), micros(9000)), expected.map(micros));
        }
    }
}
