//! Rules for a profile.

use super::format::check_format;
use super::values::{each_within, usable_name, within};
use crate::data::profile::{Profile, Slowdown, Threads};
use crate::error::Violation;

impl Profile {
    pub(crate) fn validate(&self) -> Result<(), Violation> {
        check_format(self.format.into())?;
        usable_name("name", &self.name)?;
        within("target_fps", self.target_fps, 1.0..=1000.0)?;
        if let Some(headroom_ms) = self.headroom_ms {
            within("headroom_ms", headroom_ms, 0.001..=1000.0)?;
        }
        if let Threads::Count(count) = self.threads {
            within("threads", count, 1..=256)?;
        }
        let Slowdown { script, physics, render, gpu, other } = self.slowdown;
        let stated = [("gpu", gpu), ("other", other)].into_iter().filter_map(|(phase, factor)| Some((phase, factor?)));
        for (phase, factor) in [("script", script), ("physics", physics), ("render", render)].into_iter().chain(stated)
        {
            within(&format!("slowdown.{phase}"), factor, 0.001..=1000.0)?;
        }
        if let Some(fit) = &self.calibration {
            within("calibration.typical_error_percent", fit.typical_error_percent, 0.0..=1e6)?;
            within("calibration.worst_frame_error_percent", fit.worst_frame_error_percent, -100.0..=1e6)?;
            within("calibration.unmodelled_gpu_percent", fit.unmodelled_gpu_percent.unwrap_or_default(), 0.0..=100.0)?;
        }
        self.budget.validate()?;
        each_within("resolution", &self.resolution, 16..=8192)?;
        if ![1, 4].contains(&self.msaa) {
            let help = "use 1 (off) or 4, the counts that every adapter supports";
            return Err(Violation::new("msaa", format!("`msaa` is {}", self.msaa), help));
        }
        Ok(())
    }
}
