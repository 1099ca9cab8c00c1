//! The volume that open shells would enclose with their caps.

use glam::DVec3;

use crate::math::mass::Moments;
use crate::repair::stitch::mesh::Mesh;
use crate::repair::stitch::shells::{MIN_THICKNESS_SHARE, MeshShell};
use crate::solid::overlap::COARSE_CROSSINGS;
use crate::spatial::scanline::intervals;

/// The greatest share of a solid's volume that may be inside out. A wavy sheet crosses its cap, and has more.
pub(super) const MAX_INSIDE_OUT_SHARE: f64 = 0.1;

pub(super) struct Enclosed {
    pub triangles: Vec<[DVec3; 3]>,
    /// The signed volume, which is negative if the triangles face inward.
    pub volume: f64,
}

impl Enclosed {
    pub(super) fn by(triangles: Vec<[DVec3; 3]>) -> Self {
        Self { volume: Moments::of(triangles.iter().copied()).volume, triangles }
    }

    /// Returns whether the volume is more than rounding, for a shell of that size.
    pub(super) fn has_volume(&self, shell: &MeshShell) -> bool {
        self.volume.abs() > MIN_THICKNESS_SHARE * shell.bounds.diagonal() * shell.area
    }

    /// Returns the volume that faces the other way, as a share of the rest.
    pub(super) fn inside_out_share(&self, mesh: &Mesh) -> f64 {
        let intervals = intervals(&self.triangles, COARSE_CROSSINGS, mesh.rounding);
        let [inside, inverted] = [1, -1].map(|sign| {
            intervals.iter().filter(|it| it.winding_number.signum() == sign).map(|it| it.length).sum::<f64>()
        });
        inside.min(inverted) / inside.max(inverted).max(f64::MIN_POSITIVE)
    }
}
