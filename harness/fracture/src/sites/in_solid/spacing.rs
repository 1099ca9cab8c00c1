//! Poisson-disc sampling by dart throwing, with a spatial hash: keeps sites apart, so that no piece is tiny.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::{DVec3, IVec3};

/// The number of consecutive rejections after which the gap shrinks, so that drawing ends on any solid.
const MAX_REJECTIONS: u32 = 24;
const SHRINK: f64 = 0.7;
/// The most sites for which testing each is quicker than looking in the grid.
const FEW_SITES: usize = 64;

pub(super) struct PoissonDisc {
    pub sites: Vec<DVec3>,
    metric: DVec3,
    gap: f64,
    rejections: u32,
    /// The side of one cube of the spatial hash's grid: twice the first gap, so that eight cubes hold every site that
    /// is too near.
    cube: f64,
    last_in_cube: HashMap<IVec3, usize, FixedState>,
    before_in_cube: Vec<Option<usize>>,
}

impl PoissonDisc {
    pub(super) fn new(gap: f64, metric: DVec3) -> Self {
        let (sites, before_in_cube) = Default::default();
        Self { sites, metric, gap, rejections: 0, cube: 2.0 * gap, last_in_cube: HashMap::default(), before_in_cube }
    }

    /// Accepts the site, unless it is too near another.
    pub(super) fn offer(&mut self, site: DVec3) {
        let cube_of = |point: DVec3| (point * self.metric / self.cube).floor().as_ivec3();
        let is_near = |other: &DVec3| ((other - site) * self.metric).length_squared() < self.gap * self.gap;
        let is_rejected = if self.sites.len() <= FEW_SITES {
            self.sites.iter().any(is_near)
        } else {
            let low = (site * self.metric / self.cube - 0.5).floor().as_ivec3();
            (0..8).map(|corner| low.saturating_add(IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2))).any(|cube| {
                std::iter::successors(self.last_in_cube.get(&cube).copied(), |&index| self.before_in_cube[index])
                    .any(|index| is_near(&self.sites[index]))
            })
        };
        if !is_rejected {
            self.before_in_cube.push(self.last_in_cube.insert(cube_of(site), self.sites.len()));
            self.sites.push(site);
            self.rejections = 0;
        } else {
            self.rejections += 1;
            if self.rejections.is_multiple_of(MAX_REJECTIONS) {
                self.gap *= SHRINK;
            }
        }
    }
}
