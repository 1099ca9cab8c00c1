//! The report's clips: each scene's methods side by side.

use anyhow::{Context, Result};
use shatterbench_report::clip::PlaybackRate;
use shatterbench_results::{CaseId, Renderer, StoredClip, Warning};
use shatterbench_scene::{FRAMES_PER_SECOND, Profile};

use super::filming::MAX_METHODS;
use super::{Filming, Session, interrupt};
use crate::protocol::Assignment;
use crate::workload::convert;

const RESOLUTION: [u32; 2] = [480, 270];
const PLAYBACK_RATE: PlaybackRate = PlaybackRate { slow: 1.0, max_fps: 25 };
/// The most frames in a clip, which is ten seconds. A longer clip would not fit in the page.
const MAX_FRAMES: u64 = 600;

impl Session<'_> {
    /// Makes and stores a clip of each scene. A failure is only a warning, because the measurements do not depend on
    /// it.
    pub(super) fn make_clips(&mut self) -> Result<()> {
        let Some(renderer) = self.job.clips_renderer else { return Ok(()) };
        let mut clips = Vec::new();
        for cases in self.cases_to_picture().chunk_by(|a, b| a.scene == b.scene) {
            if interrupt::has_come() {
                self.warn(Warning::ClipsInterrupted);
                break;
            }
            let scene = &cases[0].scene;
            self.progress.say(format_args!("Recording a clip of {scene}"));
            if cases.len() > MAX_METHODS {
                self.warn(Warning::ClipLacksMethods { scene: scene.clone(), shown: MAX_METHODS });
            }
            match self.make_clip(&cases[..cases.len().min(MAX_METHODS)], renderer) {
                Ok(clip) => clips.push(clip),
                Err(error) => self.warn(Warning::NoClip { scene: scene.clone(), cause: error.to_string() }),
            }
        }
        Ok(self.writer.save_clips(clips)?)
    }

    fn make_clip(&self, cases: &[CaseId], renderer: Renderer) -> Result<StoredClip> {
        let take = |case| {
            let assignment = self.job.assignment(case)?;
            let profile = Profile { resolution: RESOLUTION, msaa: 4, shadows: true, ..convert(&assignment.profile)? };
            Ok(Assignment { profile: convert(&profile)?, ..assignment })
        };
        let (_, frames) =
            self.job.workload.cases().find(|(case, _)| *case == cases[0]).context("it is not in the job")?;
        let frames = frames.min(MAX_FRAMES) as u32;
        let takes = cases.iter().map(take).collect::<Result<_>>()?;
        let filmed = Filming::plan(takes, &vec![Vec::new(); cases.len()], 0..frames, PLAYBACK_RATE)?.make(
            self.launcher,
            renderer,
            "",
        )?;
        Ok(StoredClip {
            scene: cases[0].scene.clone(),
            methods: cases.iter().map(|case| case.method.clone()).collect(),
            drawn_by: filmed.drawn_by,
            seconds: f64::from(frames) / FRAMES_PER_SECOND,
            file: String::new(),
            gif: filmed.gif,
        })
    }
}
