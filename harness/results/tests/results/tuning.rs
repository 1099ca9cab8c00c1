//! The search of `tune`, on a made-up game whose costs are known. Its budget is 20 ms, so the search aims at 16.

use shatterbench_results::tune::{
    Bench, Destruction, Lever, ObjectGroup, Settings, Tuning, TuningProgress, TuningStop, TuningSubject, search,
};
use shatterbench_results::{Frame, Outcome, Results, Run, SeedSummary, Summary};

use crate::{SCENE, broke, manifest, run_id};

const IMPACT: usize = 5;
const FRAMES: usize = 60;

/// A simulated game in which one blast breaks every group. A piece costs script time when it is made, and physics time
/// from then on.
#[derive(Default)]
struct Game {
    subject: TuningSubject,
    quiet_ms: f64,
    script_ms: f64,
    physics_ms: f64,
    /// The levers with which a run fails.
    failing: Vec<Lever>,
    /// A seed with which each piece costs half as much again.
    costly_seed: Option<u64>,
    runs_before_interrupt: Option<usize>,
    /// The seed of each trial run that the search asked for.
    trial_seeds: Vec<u64>,
}

fn game(groups: usize, script_ms: f64, physics_ms: f64) -> Game {
    let group = |number| ObjectGroup {
        names: vec![format!("wall-{number}")],
        pieces: Some(20),
        fractures_at_hit: true,
        ..ObjectGroup::default()
    };
    let subject =
        TuningSubject { scene: SCENE.into(), groups: (0..groups).map(group).collect(), ..TuningSubject::default() };
    Game { subject, quiet_ms: 1.0, script_ms, physics_ms, ..Game::default() }
}

impl Game {
    fn play(&self, settings: &Settings, seed: u64) -> Result<Run, String> {
        if settings.changes().iter().any(|change| self.failing.contains(&change.lever)) {
            return Err("a break was still waiting".into());
        }
        let value = |lever, group| self.subject.value(lever, settings.level(lever, group)?, group);
        let factor = if self.costly_seed == Some(seed) { 1.5 } else { 1.0 };
        let per_frame = value(Lever::BreaksPerFrame, 0).map_or(usize::MAX, |count| count as usize);
        let (mut run, mut script, mut made) = (Run::default(), [0.0; FRAMES], [0.0; FRAMES]);
        for (index, group) in self.subject.groups.iter().enumerate() {
            let (frame, pieces) = (IMPACT + index / per_frame, value(Lever::Pieces, index).unwrap_or(20.0));
            let is_free = value(Lever::Prefracture, index).or(value(Lever::EquivalentMethod, 0)).is_some();
            script[frame] += if is_free { 0.0 } else { pieces * self.script_ms * factor };
            made[frame] += pieces;
            run.events.push(broke(frame as u32, "blast.0", &group.names[0], 0, pieces as u32));
            run.facts.break_delay_ms = Some((frame - IMPACT) as f64 * 1000.0 / 60.0);
        }
        for frame in 0..FRAMES {
            let bodies: f64 = made[..=frame].iter().sum();
            let phases = [script[frame], bodies * self.physics_ms * factor, self.quiet_ms];
            run.frames.push(Frame {
                phases_ms: [Some(phases[0]), Some(phases[1]), Some(phases[2]), None, Some(0.0)],
                frame_ms: phases.iter().sum(),
                bodies: Some(bodies as u32),
                ..Frame::default()
            });
        }
        Ok(run)
    }

    fn tune(&mut self) -> Tuning {
        let profile = manifest(None).profiles.remove(0);
        let mut tuning = Tuning { subject: self.subject.clone(), profile, seeds_to_confirm: 2, ..Tuning::default() };
        search(&mut tuning, self, 1);
        tuning
    }
}

impl Bench for Game {
    fn run(&mut self, _: usize, settings: &Settings, seed: u64) -> Result<Result<Run, String>, TuningStop> {
        if self.runs_before_interrupt == Some(self.trial_seeds.len()) {
            return Err(TuningStop::Interrupted);
        }
        self.trial_seeds.push(seed);
        Ok(self.play(settings, seed))
    }

    fn check(&mut self, settings: &Settings, seed: u64) -> Result<Result<SeedSummary, String>, TuningStop> {
        Ok(self.play(settings, seed).map(|run| {
            let results = Results::from_runs(manifest(None), &[(run_id(0), run)]).unwrap();
            SeedSummary::of(&Summary::of(&results.cases[0]), seed)
        }))
    }

    fn time_left(&self) -> f64 {
        1.0
    }

    fn show(&mut self, _: &Tuning, _: TuningProgress) -> Result<(), TuningStop> {
        Ok(())
    }
}

fn changes(tuning: &Tuning) -> Vec<String> {
    tuning.best().unwrap().settings.changes().iter().map(|change| tuning.assignment(change)).collect()
}

#[test]
fn a_scene_that_fits_is_confirmed_and_not_changed() {
    let tuning = game(2, 0.45, 0.0).tune();
    assert_eq!((tuning.trials.len(), tuning.outcome()), (1, Some(Outcome::Holds)));
    assert_eq!(Vec::from_iter(tuning.checks.iter().map(|check| check.seed)), [2, 3]);
}

#[test]
fn a_spike_is_spread_over_frames_before_any_piece_is_given_up() {
    // Each break takes 5 ms, so three fit beside the quiet millisecond, and the twelfth is three frames late.
    let tuning = game(12, 0.25, 0.0).tune();
    assert_eq!(changes(&tuning), ["limits.breaks_per_frame = 3"]);
    let best = tuning.best().unwrap();
    assert_eq!((best.worst_ms(), best.destruction.pieces, best.destruction.delay_ms), (16.0, 240, 50.0));
    assert!((tuning.loss(best) - 50.0 / 1550.0).abs() < 1e-12);
    assert_eq!(tuning.best_without(&best.settings.changes()[0]).unwrap().worst_ms(), 61.0);
}

#[test]
fn pieces_are_given_up_only_where_no_delay_helps() {
    // Two breaks of 6 ms fit in a frame, which makes the last of 50 wait 400 ms.
    let tuning = game(50, 0.3, 0.0).tune();
    assert_eq!(changes(&tuning), ["limits.breaks_per_frame = 2"]);

    // The debris of 12 walls takes 0.96 ms for each piece of a wall, whenever they break.
    let tuning = game(12, 0.0, 0.08).tune();
    assert_eq!(changes(&tuning), ["fracture.pieces = 14"]);
}

#[test]
fn a_method_that_makes_the_same_pieces_wins_over_every_compromise() {
    let mut game = game(12, 0.25, 0.0);
    (game.subject.equivalent_method, game.subject.prefractured_method) = (Some("early".into()), Some("swap".into()));
    let tuning = game.tune();
    assert_eq!(changes(&tuning), [r#"methods = ["early"]"#]);
    assert_eq!(tuning.loss(tuning.best().unwrap()), 0.0);
}

#[test]
fn pieces_that_were_given_up_needlessly_are_given_back() {
    // 15 ms are left for 4 walls at 0.52 ms a piece: 7 pieces each fit, and 8 do not.
    let tuning = game(4, 0.0, 0.52).tune();
    assert_eq!(changes(&tuning), ["fracture.pieces = 7"]);
    assert_eq!(tuning.outcome(), Some(Outcome::Holds));
}

#[test]
fn a_change_that_fails_a_run_is_ruled_out_and_only_the_objects_that_must_are_prefractured() {
    let mut game = game(5, 0.25, 0.0);
    game.subject.prefractured_method = Some("swap".into());
    game.failing = vec![Lever::BreaksPerFrame];
    let tuning = game.tune();
    assert!(tuning.trials.iter().any(|trial| trial.failure.is_some()));
    assert_eq!(changes(&tuning), [r#"method = "swap""#]);
    assert_eq!(tuning.objects_of(&tuning.best().unwrap().settings.changes()[0]).len(), 2);
}

#[test]
fn a_seed_that_misses_steers_the_next_round_and_other_seeds_confirm() {
    let mut game = Game { costly_seed: Some(3), ..game(12, 0.25, 0.0) };
    let tuning = game.tune();
    assert_eq!(changes(&tuning), ["limits.breaks_per_frame = 2"]);
    assert_eq!(tuning.outcome(), Some(Outcome::Holds));
    assert_eq!(Vec::from_iter(tuning.final_checks().iter().map(|check| check.seed)), [4, 5]);
    game.trial_seeds.dedup();
    assert_eq!(game.trial_seeds, [1, 3]);
}

#[test]
fn where_nothing_fits_the_closest_is_kept_and_is_said_to_miss() {
    let tuning = game(4, 0.0, 3.0).tune();
    assert_eq!((changes(&tuning), tuning.outcome()), (vec!["fracture.pieces = 2".into()], Some(Outcome::Misses)));

    let tuning = Game { quiet_ms: 21.0, ..game(4, 1.0, 1.0) }.tune();
    assert_eq!((tuning.trials.len(), tuning.outcome()), (1, Some(Outcome::Misses)));
}

#[test]
fn an_interrupt_keeps_the_best_trial_and_claims_no_verdict() {
    let tuning = Game { runs_before_interrupt: Some(3), ..game(12, 0.25, 0.0) }.tune();
    assert_eq!((&tuning.stop, tuning.outcome()), (&Some(TuningStop::Interrupted), None));
    assert_eq!(changes(&tuning), ["limits.breaks_per_frame = 3"]);

    let folder = tempfile::tempdir().unwrap();
    Tuning::write_csv([&tuning], folder.path()).unwrap();
    let mut reader = csv::Reader::from_path(folder.path().join("tune.csv")).unwrap();
    let rows: Vec<csv::StringRecord> = reader.records().map(Result::unwrap).collect();
    assert_eq!([&rows[1][0], &rows[1][6], &rows[1][7]], [&format!("'{SCENE}"), "true", "limits.breaks_per_frame = 3"]);
}

#[test]
fn a_step_that_no_longer_breaks_anything_counts_as_a_loss() {
    let tuning = game(1, 0.0, 0.0).tune();
    let mut before = tuning.trials[0].destruction.clone();
    let now = before.clone();
    before.steps.insert("shot.0".into());
    assert_eq!((now.idle_steps(&before), now.loss(&before)), (vec!["shot.0"], 0.25));
}

#[test]
fn compromises_multiply_so_that_no_more_than_everything_is_lost() {
    let before = Destruction { pieces: 100, ..Destruction::default() };
    let now = Destruction { pieces: 50, prefractured: 50, delay_ms: 1500.0, ..Destruction::default() };
    assert_eq!(now.loss(&before), 1.0 - 0.5 * 0.5 * 0.5);
}
