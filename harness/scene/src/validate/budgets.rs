//! Rules for `[limits]` and `[budget]`.

use super::values::within;
use crate::data::budget::Budget;
use crate::data::limits::SceneLimits;
use crate::error::Violation;
use crate::time::frame_at;

impl SceneLimits {
    pub(crate) fn validate(&self) -> Result<(), Violation> {
        let counts = [
            ("live_pieces", self.live_pieces, 1..=1_000_000),
            ("breaks_per_frame", self.breaks_per_frame, 1..=10_000),
            ("background_frames", self.background_frames, 1..=600),
        ];
        for (name, count, range) in counts {
            count.map_or(Ok(()), |count| within(&format!("limits.{name}"), count, range))?;
        }
        for (name, size) in [("small_size", self.small_size), ("simple_size", self.simple_size)] {
            size.map_or(Ok(()), |size| within(&format!("limits.{name}"), size, 0.001..=10_000.0))?;
        }
        let removals = [("rest_s", self.rest_s), ("life_s", self.life_s)];
        for (name, time_s) in
            [("small_life_s", self.small_life_s), ("freeze_s", self.freeze_s)].into_iter().chain(removals)
        {
            time_s.map_or(Ok(()), |time_s| within(&format!("limits.{name}"), time_s, 0.02..=3600.0))?;
        }
        if self.small_life_s.is_some() && self.small_size.is_none() {
            return Err(Violation::new("limits.small_life_s", "nothing counts as small", "add `small_size`"));
        }
        for (name, time_s) in removals {
            if time_s.map(frame_at).zip(self.freeze_frames()).is_some_and(|(removal, freezing)| removal <= freezing) {
                let cause = format!("`limits.{name}` removes every piece before `limits.freeze_s` can freeze it");
                let help = format!("make `freeze_s` shorter than `{name}`, or remove one of them");
                return Err(Violation::new("limits.freeze_s", cause, help));
            }
        }
        Ok(())
    }
}

impl Budget {
    pub(crate) fn validate(&self) -> Result<(), Violation> {
        let table = toml::Table::try_from(self).unwrap_or_default();
        let mut limits = table.iter().filter_map(|(key, limit)| Some((key, limit.as_float()?)));
        limits.try_for_each(|(key, limit)| within(&format!("budget.{key}"), limit, 0.001..=1_000_000.0))
    }
}
