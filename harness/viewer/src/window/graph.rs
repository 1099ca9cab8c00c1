//! The live graph: a stack of phases for each of the latest frames.

use bevy::prelude::*;
use shatterbench_results::{Frame, Phase, Renderer};

use super::Viewer;
use crate::Session;

const FRAMES: usize = 150;
const BAR_WIDTH: usize = 2;
const HEIGHT: usize = 100;
pub(super) const SIZE: UVec2 = UVec2::new((FRAMES * BAR_WIDTH) as u32, HEIGHT as u32);

type Rgba = [u8; 4];
/// The colour of each phase. They are the colours of the report's plots, with a stronger blue that shows on a pale
/// panel.
pub(super) const COLOURS: [Rgba; 5] = [
    [0x00, 0x3a, 0x66, 255],
    [0xe6, 0x9f, 0x00, 255],
    [0x56, 0xb4, 0xe9, 255],
    [0x00, 0x9e, 0x73, 255],
    [0x55, 0x55, 0x55, 255],
];
const BACKGROUND: Rgba = [255; 4];
const FOREGROUND: Rgba = [0x1a, 0x1a, 0x1a, 255];
const BREAK: Rgba = [0xf6, 0xc4, 0xd8, 255];

#[derive(Component)]
pub(super) struct GraphNode;

pub(super) struct Graph<'a> {
    pub frames: &'a [Frame],
    /// The indices in `frames` of the frames that have a break.
    breaks: Vec<usize>,
    /// Whether the `gpu` phase is plotted. A software rasteriser's time would dwarf every other phase, and says nothing
    /// of a GPU.
    pub has_gpu: bool,
    pub budget_ms: f64,
}

impl<'a> Graph<'a> {
    pub(super) fn of(session: &'a Session) -> Self {
        let (all, setup) = (session.live().replay().frames(), &session.options.setup);
        let first = all.len().saturating_sub(FRAMES);
        Self {
            frames: &all[first..],
            breaks: session.break_frames.iter().filter_map(|&frame| (frame as usize).checked_sub(first)).collect(),
            has_gpu: setup.renderer == Renderer::Gpu,
            budget_ms: 1000.0 / setup.profile.target_fps,
        }
    }

    fn stack_ms(&self, frame: &Frame) -> [f64; 5] {
        Phase::ALL.map(|phase| frame.phase_ms(phase).filter(|_| self.has_gpu || phase != Phase::Gpu).unwrap_or(0.0))
    }

    /// Returns the top of the vertical axis in milliseconds: the least of 1, 2, 5, 10 and so on that every stack fits
    /// under.
    pub(super) fn top_ms(&self) -> f64 {
        let tallest = self.frames.iter().map(|frame| self.stack_ms(frame).iter().sum()).fold(1.0, f64::max);
        let decade = 10_f64.powf(tallest.log10().floor());
        [1.0, 2.0, 5.0].map(|step| step * decade).into_iter().find(|top| *top >= tallest).unwrap_or(10.0 * decade)
    }

    /// Draws the graph, and returns its pixels row by row from the top.
    fn pixels(&self) -> Vec<Rgba> {
        let (width, row_ms) = (FRAMES * BAR_WIDTH, self.top_ms() / HEIGHT as f64);
        let mut pixels = vec![BACKGROUND; width * HEIGHT];
        let mut rows: Vec<&mut [Rgba]> = pixels.chunks_mut(width).rev().collect();
        for (index, frame) in self.frames.iter().enumerate() {
            let (stack, behind) = (self.stack_ms(frame), if self.breaks.contains(&index) { BREAK } else { BACKGROUND });
            for (height, row) in rows.iter_mut().enumerate() {
                let mut left_ms = (height as f64 + 0.5) * row_ms;
                let phase = stack.iter().position(|phase_ms| {
                    left_ms -= phase_ms;
                    left_ms < 0.0
                });
                row[index * BAR_WIDTH..][..BAR_WIDTH].fill(phase.map_or(behind, |phase| COLOURS[phase]));
            }
        }
        if let Some(row) = rows.get_mut((self.budget_ms / row_ms) as usize) {
            row.chunks_mut(4).step_by(2).for_each(|dash| dash.fill(FOREGROUND));
        }
        pixels
    }
}

pub(super) fn draw(
    viewer: NonSend<Viewer>,
    node: Single<&ImageNode, With<GraphNode>>,
    mut images: ResMut<Assets<Image>>,
) {
    if let Some(session) = viewer.session.as_ref().filter(|_| viewer.shows_panels)
        && let Some(mut image) = images.get_mut(&node.image)
    {
        image.data = Some(Graph::of(session).pixels().into_flattened());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phase_is_as_tall_as_it_is_long() {
        let frame = |phases_ms: [f64; 5]| Frame { phases_ms: phases_ms.map(Some), ..default() };
        let frames = [frame([0.1, 0.2, 0.3, 0.4, 0.0]), frame([4.0, 2.0, 1.0, 11.0, 0.4])];
        for (has_gpu, top_ms, rows) in [(true, 20.0, [20, 10, 5, 55, 2]), (false, 10.0, [40, 20, 10, 0, 4])] {
            let graph = Graph { frames: &frames, breaks: vec![1], has_gpu, budget_ms: 33.3 };
            let column: Vec<Rgba> = graph.pixels().into_iter().skip(BAR_WIDTH).step_by(SIZE.x as usize).collect();
            assert_eq!(graph.top_ms(), top_ms);
            assert_eq!(COLOURS.map(|colour| column.iter().filter(|pixel| **pixel == colour).count()), rows);
            assert_eq!([column[0], column[HEIGHT - 1]], [BREAK, COLOURS[0]]);
        }
    }
}
