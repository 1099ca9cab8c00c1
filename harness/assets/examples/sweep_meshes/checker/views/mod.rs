//! Depth images of a source and of its pieces, which must agree wherever a front face is seen.

mod camera;
mod source;

use std::fmt;
use std::path::Path;

use shatterbench_fracture::{Bounds, DVec3, Repair, Solid, Surface};

use camera::{Camera, SIDE};
pub(crate) use source::Source;
use source::directions;

/// The largest difference between depths that agree, as a share of the source's diagonal. It is twice the gap across
/// which parts count as touching.
const TOLERANCE: f64 = 2e-3;
/// The share of one image's front faces that may differ, since the cap of a narrow gap hides a line of pixels.
const MAX_CHANGED_SHARE: f64 = 0.005;
/// The tangent of half the field of view from outside, at which the source fills an image.
const OUTSIDE_TAN_HALF_FOV: f64 = 0.26;
/// The tangent of half the field of view from inside, at which six images overlap.
const INSIDE_TAN_HALF_FOV: f64 = 1.2;
/// The environment variable that names a folder for each comparison's worst view: the source, the pieces, and what
/// differs.
const IMAGES_VARIABLE: &str = "SWEEP_IMAGES";

/// The differences between the source and the pieces, over all views.
#[derive(Default)]
pub(crate) struct Comparison {
    /// The number of pixels that show a front face of the source.
    pub seen: usize,
    /// The number of pixels whose face the pieces cover.
    pub hidden: usize,
    /// The number of pixels whose face the pieces lack, or have flipped.
    pub lost: usize,
    /// The greatest share of one image that is hidden or lost.
    pub worst: f64,
    /// The depths of the worst image in the source and in the pieces, and 1 where they differ.
    worst_images: [Vec<f64>; 3],
}

impl Comparison {
    /// Compares views from 14 sides, and in six directions from each of the `eyes`.
    pub(crate) fn of(surfaces: &[Surface], repairs: &[Repair], pieces: &[Solid], eyes: &[DVec3]) -> Self {
        let source = Source::new(surfaces, repairs);
        let pieces: Vec<[DVec3; 3]> = pieces.iter().flat_map(Solid::triangles).collect();
        let bounds = Bounds::of(source.triangles.as_flattened().iter().copied());
        let outside = directions().map(|direction| {
            Camera::new(bounds.centre() + 2.0 * bounds.diagonal() * direction, -direction, OUTSIDE_TAN_HALF_FOV)
        });
        let inside = eyes.iter().flat_map(|&eye| {
            directions().take(6).map(move |direction| Camera::new(eye, direction, INSIDE_TAN_HALF_FOV))
        });
        let mut comparison = Self::default();
        for camera in outside.chain(inside) {
            comparison.add(&camera, &source, &pieces, TOLERANCE * bounds.diagonal());
        }
        comparison
    }

    pub(crate) fn agrees(&self) -> bool {
        self.seen > 0 && self.worst <= MAX_CHANGED_SHARE
    }

    /// Compares one view. A game culls back faces, so the source's nearest front face must still be there. It must also
    /// be the nearest face of the pieces, unless the source has a back face before it, which mending is free to draw.
    fn add(&mut self, camera: &Camera, source: &Source, pieces: &[[DVec3; 3]], tolerance: f64) {
        let [mut fronts, mut backs, mut mended] = [(); 3].map(|()| vec![f64::INFINITY; SIDE * SIDE]);
        camera.draw(&source.triangles, |it| {
            let nearest = if it.is_front { &mut fronts[it.pixel] } else { &mut backs[it.pixel] };
            *nearest = nearest.min(it.depth);
        });
        let mut is_kept = vec![false; SIDE * SIDE];
        camera.draw(pieces, |it| {
            mended[it.pixel] = mended[it.pixel].min(it.depth);
            is_kept[it.pixel] |= it.is_front && (it.depth - fronts[it.pixel]).abs() <= tolerance;
        });

        let (mut seen, mut changes) = (0, vec![0.0; SIDE * SIDE]);
        for pixel in (0..SIDE * SIDE).filter(|&pixel| fronts[pixel].is_finite()) {
            let (at, depth) = (|depth: f64| camera.eye + camera.ray(pixel) * depth, fronts[pixel]);
            let is_hidden = mended[pixel] < depth - tolerance
                && backs[pixel] > depth - tolerance
                && !source.is_in_thickness(at(mended[pixel]), tolerance)
                && !source.faces_backs(at(depth - tolerance));
            seen += 1;
            // The side of a two-sided sheet that thickening moved may be behind the edge of another sheet, as any face
            // may.
            let is_thickened = || {
                let has_moved = |depth: f64| source.is_by_two_sided_sheet(at(depth), tolerance);
                mended[pixel] < depth + tolerance
                    && (has_moved(mended[pixel])
                        || (has_moved(depth) && source.is_in_thickness(at(mended[pixel]), tolerance)))
            };
            if (is_hidden || !is_kept[pixel]) && !source.is_buried(at(depth - tolerance)) && !is_thickened() {
                *if is_kept[pixel] { &mut self.hidden } else { &mut self.lost } += 1;
                changes[pixel] = 1.0;
            }
        }
        self.seen += seen;
        // A view that shows next to nothing, as that of a sheet's edge does, counts as a tenth of an image.
        let share = changes.iter().sum::<f64>() / seen.max(SIDE * SIDE / 10) as f64;
        if share > self.worst || self.worst_images[0].is_empty() {
            (self.worst, self.worst_images) = (share, [fronts, mended, changes]);
        }
    }

    /// Writes the worst view as `NAME.png`, if the environment names a folder for it.
    pub(crate) fn save_images(&self, name: &str) -> image::ImageResult<()> {
        let Some(folder) = std::env::var_os(IMAGES_VARIABLE) else { return Ok(()) };
        let [source, pieces, changes] = &self.worst_images;
        let depths = || source.iter().chain(pieces).copied().filter(|depth| depth.is_finite());
        let (near, far) = (depths().fold(f64::MAX, f64::min), depths().fold(0.0, f64::max));
        let shade = |x: u32, y: u32| {
            let (panel, pixel) = (x as usize / SIDE, y as usize * SIDE + x as usize % SIDE);
            let grey = |depth: f64| 255.0 - 200.0 * (depth - near) / (far - near);
            image::Luma([[grey(source[pixel]), grey(pieces[pixel]), 255.0 * changes[pixel]][panel] as u8])
        };
        image::GrayImage::from_fn(3 * SIDE as u32, SIDE as u32, shade)
            .save(Path::new(&folder).join(format!("{name}.png")))
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { seen, hidden, lost, worst, .. } = self;
        write!(f, "of {seen} pixels of front faces, {hidden} hidden and {lost} lost; worst view {:.2}%", 100.0 * worst)
    }
}
