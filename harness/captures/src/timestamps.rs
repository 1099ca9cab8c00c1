//! Checks each frame time against the capture's own timestamps.

use shatterbench_results::stats::sorted;

use crate::clock::{Clock, Edge};
use crate::list_first_few;
use crate::stream::{ImageSource, Present};

/// The number of counts in a millisecond, for clocks that count nanoseconds, microseconds, milliseconds and seconds.
const COUNTS_PER_MS: [f64; 4] = [1e6, 1e3, 1.0, 1e-3];
/// The least share of the timestamps' span that the frames have to fill. Below it, rows are missing.
const MIN_FILLED_SHARE: f64 = 0.8;
/// The least tolerance between a frame time and its timestamps. A tool reads its clock separately from its frame timer,
/// and can be preempted between the two.
const MIN_SLACK_MS: f64 = 5.0;
/// The longest frame that is accepted at the start or end of a capture, where it has no timestamp at its far end.
const MAX_UNCONFIRMED_MS: f64 = 1000.0;
/// The number of rows that are checked on each side of a possible restart of the clock. It is a restart if the
/// timestamps rise on each side, and those after it are all lower than those before it.
const RESTART_ROWS: usize = 5;

struct StampedRow {
    /// The row's index among the presents.
    index: usize,
    /// The timestamp: at first in the clock's unit, and in milliseconds once the timeline is built.
    stamp: f64,
    /// The frame time.
    ms: f64,
}

/// A capture's rows in order of time, on a clock whose unit and edge are known.
struct Timeline {
    rows: Vec<StampedRow>,
    edge: Edge,
    typical_ms: f64,
    /// How far a timestamp may lie inside a frame: the clock may be rounded to about its usual step.
    slack_ms: f64,
    /// Whether the rows were written at fixed intervals, and not once for each frame.
    is_sampled: bool,
    /// Whether the clock may be the game's own, which engines clamp during a hitch.
    may_be_game_time: bool,
}

/// Rejects the rows whose frame time cannot be true. `noun` is what warnings call a row's number, such as "line".
pub(crate) fn check(presents: &mut [Present], clock: Clock, noun: &str, notes: &mut Vec<String>) {
    let restarts = |rows: &[Present]| {
        let ([before, after], stamp) = ([&rows[..RESTART_ROWS], &rows[RESTART_ROWS..]], |row: &Present| row.timestamp);
        stamp(&after[RESTART_ROWS - 1]) < stamp(&before[0])
            && [before, after]
                .iter()
                .all(|rows| stamp(&rows[0]).is_some() && rows.is_sorted_by(|a, b| stamp(a) < stamp(b)))
    };
    let starts = presents.windows(2 * RESTART_ROWS).enumerate().filter(|(_, rows)| restarts(rows));
    let ends: Vec<usize> = starts.map(|(first, _)| first + RESTART_ROWS).chain([presents.len()]).collect();
    // Captures that were joined into one file are each checked against their own clock.
    for (start, end) in [0].into_iter().chain(ends.clone()).zip(ends) {
        check_segment(&mut presents[start..end], clock, noun, notes);
    }
}

/// Does the work of [`check`] for rows in which the clock does not restart.
fn check_segment(presents: &mut [Present], clock: Clock, noun: &str, notes: &mut Vec<String>) {
    let Some(timeline) = Timeline::new(presents, clock) else { return };
    let ranks = || 0..timeline.rows.len();
    let is_impossible = |rank: &usize| timeline.is_too_long(*rank) || timeline.outlasts_its_game_frame(*rank, presents);
    let (clamped, mut contradicted): (Vec<usize>, Vec<usize>) =
        ranks().filter(is_impossible).partition(|rank| timeline.is_clamped(*rank));
    let unconfirmed: Vec<usize> =
        ranks().filter(|rank| timeline.is_unconfirmed(*rank) && !contradicted.contains(rank)).collect();
    contradicted.extend(timeline.too_short());

    for (ranks, reason) in [
        (contradicted, "the file's timestamps contradict their frame time"),
        (unconfirmed, "they lie outside the capture, and no timestamp confirms their frame time"),
    ] {
        let mut indices: Vec<usize> = ranks.into_iter().map(|rank| timeline.rows[rank].index).collect();
        indices.sort_unstable();
        indices.iter().for_each(|index| presents[*index].is_rejected = true);
        if !indices.is_empty() {
            let rejected = indices.iter().map(|index| presents[*index]);
            let listed = list_first_few(rejected.map(|row| format!("{:.2} ms at {noun} {}", row.time, row.line)));
            notes.push(format!("rows left out because {reason}: {} ({listed})", indices.len()));
        }
    }

    let doubtful = ranks().filter(|rank| timeline.is_unchecked_hitch(*rank)).chain(clamped);
    for row in doubtful.map(|rank| presents[timeline.rows[rank].index]).filter(|row| !row.is_rejected).take(3) {
        notes.push(format!(
            "the hitch of {:.2} ms at {noun} {} is kept, though no timestamp confirms it",
            row.time, row.line
        ));
    }

    let share = timeline.share_filled(presents);
    if clock == Clock::MangoHud && (timeline.is_sampled || share < MIN_FILLED_SHARE) {
        notes.push(
            "its rows are samples and not every frame, so hitches are missed and every figure is rough; \
             log with MangoHud's log_interval=0"
                .into(),
        );
    } else if share < MIN_FILLED_SHARE {
        let percent = 100.0 * share;
        notes.push(format!(
            "its frames fill only {percent:.0}% of the time that its timestamps span, so rows are missing"
        ));
    } else if let Some((index, gap_ms)) = timeline.longest_gap(presents) {
        let line = presents[index].line;
        notes.push(format!(
            "no frame accounts for {gap_ms:.0} ms of its timestamps at {noun} {line}, so a hitch may be missing"
        ));
    }
}

impl Timeline {
    /// Builds the timeline. Returns `None` if the timestamps are too few, too coarse, or unrelated to these frames.
    fn new(presents: &[Present], clock: Clock) -> Option<Self> {
        // A generated frame with no time of its own lies within a rendered one.
        let bounds_a_frame = |present: &Present| present.is_timed() || present.origin != ImageSource::Generated;
        let stamped = presents.iter().enumerate().filter(|(_, present)| bounds_a_frame(present));
        let mut rows: Vec<StampedRow> = stamped
            .filter_map(|(index, present)| Some(StampedRow { index, stamp: present.timestamp?, ms: present.time }))
            .collect();
        rows.sort_by(|a, b| a.stamp.total_cmp(&b.stamp));
        let typical_ms = upper_median(rows.iter().map(|row| row.ms).filter(|ms| *ms > 0.0))?;
        let edge = match clock {
            Clock::Time(edge) | Clock::Ticks(edge) => edge,
            Clock::MangoHud => Edge::End,
            Clock::Unknown => closer_edge(&rows),
        };
        let mut timeline = Self {
            rows,
            edge,
            typical_ms,
            slack_ms: 0.0,
            is_sampled: false,
            may_be_game_time: clock == Clock::Unknown,
        };

        // The unit is taken from the rows, because PresentMon can write milliseconds under `TimeInSeconds`.
        let ratio = upper_median(timeline.steps().map(|(step, ms)| step / ms))?;
        let counts_per_ms = match clock {
            Clock::Ticks(_) => Some(ratio).filter(|ratio| *ratio > 0.0)?,
            _ => COUNTS_PER_MS.into_iter().find(|counts| ratio / counts >= MIN_FILLED_SHARE)?,
        };
        timeline.rows.iter_mut().for_each(|row| row.stamp /= counts_per_ms);
        timeline.is_sampled = clock == Clock::MangoHud && counts_per_ms / ratio < MIN_FILLED_SHARE;
        timeline.slack_ms = upper_median(timeline.steps().map(|(step, _)| step))?.max(typical_ms).max(MIN_SLACK_MS);
        (clock != Clock::Unknown || timeline.follows_the_frames()).then_some(timeline)
    }

    /// Returns the time between a row's timestamp and that of its neighbour at the other end of its frame.
    fn step(&self, rank: usize) -> Option<f64> {
        let other = if self.edge == Edge::End { rank.checked_sub(1)? } else { rank + 1 };
        Some((self.rows.get(other)?.stamp - self.rows[rank].stamp).abs())
    }

    /// Returns each timed row's step and its frame time.
    fn steps(&self) -> impl Iterator<Item = (f64, f64)> {
        (0..self.rows.len()).filter_map(|rank| Some((self.step(rank)?, self.rows[rank].ms))).filter(|(_, ms)| *ms > 0.0)
    }

    /// Returns whether the steps predict the frame times better than a constant does. A fixed time step does not.
    fn follows_the_frames(&self) -> bool {
        let jitter_ms = upper_median(self.steps().map(|(_, ms)| (ms - self.typical_ms).abs())).unwrap_or_default();
        let error_ms = upper_median(self.steps().map(|(step, ms)| (step - ms).abs())).unwrap_or_default();
        let is_multiple =
            |unit: &f64| self.rows.iter().all(|row| (row.stamp / unit - (row.stamp / unit).round()).abs() < 1e-3);
        let resolution_ms = [1.0, 0.1, 0.01].into_iter().find(is_multiple).unwrap_or(0.001);
        let (first, last) = (self.rows[0].stamp, self.rows[self.rows.len() - 1].stamp);
        let on_fixed_step = |rank: usize| first + (last - first) * rank as f64 / (self.rows.len() - 1) as f64;
        // However little the frames jitter, a real clock soon wanders off a straight line.
        let is_fixed = jitter_ms > 0.0
            && error_ms > jitter_ms / 2.0
            && self.rows.iter().enumerate().all(|(rank, row)| (row.stamp - on_fixed_step(rank)).abs() <= resolution_ms);
        !is_fixed && error_ms <= jitter_ms / 2.0 + (self.typical_ms / 1000.0).max(resolution_ms / 2.0)
    }

    fn start_ms(&self, row: &StampedRow) -> f64 {
        if self.edge == Edge::End { row.stamp - row.ms } else { row.stamp }
    }

    /// Returns whether a long frame is impossible: other frames happened during it, or it began before the clock did.
    fn is_too_long(&self, rank: usize) -> bool {
        let row = &self.rows[rank];
        // Only a row over twice the median frame is checked, since a shorter one is no hitch.
        if row.ms <= 2.0 * self.typical_ms {
            return false;
        }
        let starts_at_zero = self.rows.get(1).is_some_and(|second| second.stamp >= 0.0);
        if starts_at_zero && self.start_ms(row) < -2.0 * self.slack_ms {
            return true;
        }
        if !self.is_sampled {
            return self.step(rank).is_some_and(|step| row.ms - step > self.slack_ms);
        }
        // Sampling goes on through a true hitch, and repeats the last frame's time until it is over.
        matches!(&self.rows[..rank], [.., a, b] if a.stamp > self.start_ms(row) && a.ms != b.ms && b.ms != row.ms)
    }

    /// Returns whether a hitch that no step can check is over four times the game's own time for that frame.
    fn outlasts_its_game_frame(&self, rank: usize, presents: &[Present]) -> bool {
        let (row, game_ms) = (&self.rows[rank], presents[self.rows[rank].index].game_frame_ms);
        // A real hitch shows in the row's `MsBetweenAppStart` too, and so is kept.
        self.is_unchecked_hitch(rank) && game_ms > 0.0 && row.ms > 4.0 * game_ms
    }

    /// Returns whether the first or last row is over ten typical frames long, with nothing to confirm it. Beginning at
    /// the clock's zero counts as confirmation.
    fn is_unchecked_hitch(&self, rank: usize) -> bool {
        let row = &self.rows[rank];
        let begins_with_clock = self.edge == Edge::End && self.start_ms(row).abs() <= self.slack_ms;
        row.ms > 10.0 * self.typical_ms && self.step(rank).is_none() && !begins_with_clock
    }

    /// Returns whether the clock may be game time and shows a hitch too, only a shorter one, as Unity's `Time.time`
    /// does.
    fn is_clamped(&self, rank: usize) -> bool {
        self.may_be_game_time && self.step(rank).is_some_and(|step| step > 2.0 * self.typical_ms + self.slack_ms)
    }

    /// Returns whether a row is a long frame whose far end is neither at another row nor at the start of the recording.
    fn is_unconfirmed(&self, rank: usize) -> bool {
        let row = &self.rows[rank];
        let is_long = row.ms > MAX_UNCONFIRMED_MS.max(10.0 * self.typical_ms);
        is_long && self.step(rank).is_none() && (self.edge == Edge::Start || self.start_ms(row) > MAX_UNCONFIRMED_MS)
    }

    /// Returns the rows whose time is a fraction of a typical frame, and about a frame short of their step. Bursts of
    /// presents are as short, and missing rows leave steps as long, so rows are returned only where both are rare.
    fn too_short(&self) -> Vec<usize> {
        // A row is too short if it lasts under a quarter of the median frame while its timestamps show about a whole
        // one. That counts only if at most one row in 20 is short or has a gap.
        let is_tiny = |rank: &usize| self.rows[*rank].ms < self.typical_ms / 4.0;
        let has_gap =
            |rank: &usize| self.step(*rank).is_some_and(|step| step - self.rows[*rank].ms > 0.75 * self.typical_ms);
        let timed = (0..self.rows.len()).filter(|rank| self.rows[*rank].ms > 0.0);
        let odd: Vec<usize> = timed.filter(|rank| is_tiny(rank) || has_gap(rank)).collect();
        let are_rare = odd.len() <= self.rows.len().div_ceil(20);
        odd.into_iter().filter(|rank| are_rare && is_tiny(rank) && has_gap(rank)).collect()
    }

    /// Returns the row whose step most exceeds its frame time, and the excess in milliseconds, if that is several
    /// frames.
    fn longest_gap(&self, presents: &[Present]) -> Option<(usize, f64)> {
        let kept = self.rows.iter().enumerate().filter(|(_, row)| !presents[row.index].is_rejected);
        let gaps = kept.filter_map(|(rank, row)| Some((row.index, self.step(rank)? - row.ms)));
        gaps.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, gap_ms)| *gap_ms > 3.0 * self.slack_ms)
    }

    /// Returns the share of the clock's time that the frames account for, without the rows that were left out.
    fn share_filled(&self, presents: &[Present]) -> f64 {
        let is_kept = |rank: &usize| self.rows[*rank].ms > 0.0 && !presents[self.rows[*rank].index].is_rejected;
        let steps =
            (0..self.rows.len()).filter(is_kept).filter_map(|rank| Some((self.rows[rank].ms, self.step(rank)?)));
        let (frames_ms, clock_ms) = steps.fold((0.0, 0.0), |(frames, clock), (ms, step)| (frames + ms, clock + step));
        if clock_ms > 0.0 { frames_ms / clock_ms } else { 1.0 }
    }
}

/// Returns the edge at which the steps are more nearly in proportion to the frame times.
fn closer_edge(rows: &[StampedRow]) -> Edge {
    let spread = |first: usize| {
        let inner = rows.windows(3).filter(|three| three[1].ms > 0.0);
        let ratios = inner.map(|three| (three[first + 1].stamp - three[first].stamp) / three[1].ms);
        let usual = upper_median(ratios.clone()).unwrap_or_default();
        ratios.map(|ratio| (ratio / usual - 1.0).abs().min(1.0)).sum::<f64>()
    };
    if spread(1) < spread(0) { Edge::Start } else { Edge::End }
}

/// Returns the upper median, which unlike the mean of two is always one of the values.
fn upper_median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values = sorted(values.collect());
    values.get(values.len() / 2).copied()
}
