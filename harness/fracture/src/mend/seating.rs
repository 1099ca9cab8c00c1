//! Finds the rims and sheets that other shells hide. Modellers leave those open, as nobody sees in.

use std::cell::OnceCell;

use glam::DVec3;

use super::holes::{Hole, Holed};
use super::mesh::Mesh;
use super::probe::Probe;
use super::tree::Tree;
use crate::bounds::Bounds;

/// The gap between a rim and what it sits on, as a share of its diagonal: a lid's play in its pot.
const PLAY: f64 = 0.05;
/// The gap under a decal, as a share of its diagonal.
const DECAL_GAP: f64 = 0.01;
/// How many points of a rim or a sheet are tried.
const SAMPLES: usize = 12;
/// The share of a rim that must be hidden. A handle's end often shows a little.
const HIDDEN: f64 = 0.75;
/// The most openness of a shell that is plainly a body: a little above a hemisphere's. Of two
/// shells that close each other one must be a body, or the shreds of a sheet would all become lumps.
const BODY: f64 = 0.65;
/// The most shells tried at one point, so that a heap of them does not take quadratic time.
const NEIGHBOURS: usize = 32;

pub(super) struct Surroundings<'a> {
    mesh: &'a Mesh,
    shells: &'a [Holed],
    tree: Tree,
    probes: Vec<OnceCell<Probe>>,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(mesh: &'a Mesh, shells: &'a [Holed], is_present: impl Fn(&Holed) -> bool) -> Self {
        let present: Vec<u32> = (0..shells.len() as u32).filter(|&shell| is_present(&shells[shell as usize])).collect();
        let tree = Tree::new(&present, |shell| shells[shell as usize].shell.bounds);
        Self { mesh, shells, tree, probes: shells.iter().map(|_| OnceCell::new()).collect() }
    }

    pub(super) fn seats(&self, shell: usize, hole: &Hole) -> bool {
        let is_body = |shell: usize| self.shells[shell].openness <= BODY;
        let play = PLAY * hole.rim.bounds().diagonal();
        let points = &hole.rim.points;
        let samples = points.iter().step_by(points.len().div_ceil(SAMPLES));
        let count = samples.len() as f64;
        let hidden = samples.filter(|&&point| {
            let mut others =
                self.near(point, play).filter(|&other| other != shell && (is_body(shell) || is_body(other)));
            others.any(|other| self.probe(other).is_near(point, play) || self.probe(other).contains(point))
        });
        hidden.count() as f64 >= HIDDEN * count
    }

    /// Whether a sheet is inside the shells, or on them as a decal is.
    pub(super) fn hides(&self, sheet: &Holed) -> bool {
        let gap = self.mesh.seam.max(DECAL_GAP * sheet.shell.bounds.diagonal());
        let corners = sheet
            .holes
            .iter()
            .flat_map(|hole| hole.rim.points.iter().copied().step_by(hole.rim.points.len().div_ceil(SAMPLES)));
        sheet.shell.samples(self.mesh, SAMPLES).chain(corners).all(|point| {
            self.near(point, gap)
                .any(|other| self.probe(other).is_near(point, gap) || self.probe(other).contains(point))
        })
    }

    fn near(&self, point: DVec3, gap: f64) -> impl Iterator<Item = usize> {
        let reach = Bounds::of([point]).grown(gap);
        let found = self.tree.search(move |bounds| bounds.overlaps(&reach)).map(|shell| shell as usize);
        found.take(NEIGHBOURS).filter(move |&shell| self.shells[shell].shell.bounds.overlaps(&reach))
    }

    fn probe(&self, shell: usize) -> &Probe {
        self.probes[shell].get_or_init(|| {
            let Holed { shell, holes, .. } = &self.shells[shell];
            let faces = shell.faces.iter().map(|&face| self.mesh.corners(face));
            Probe::new(faces.chain(holes.iter().flat_map(Hole::cap_corners)).collect())
        })
    }
}
