use shatterbench_results::{
    BackgroundJob, Emulation, GuessFacts, Phase, ProfileRecord, Results, Run, SlowdownRecord, Summary,
};

use crate::{manifest, run_id, run_of};

fn slowdown(script: f64, physics: f64, render: f64) -> SlowdownRecord {
    SlowdownRecord { script, physics, render, ..SlowdownRecord::default() }
}

fn slowed(script: f64, physics: f64, render: f64) -> Emulation {
    Emulation { slowdown: slowdown(script, physics, render), ..Emulation::default() }
}

fn script_ms(run: &Run) -> Vec<f64> {
    run.frames.iter().map(|frame| frame.phase_ms(Phase::Script).unwrap()).collect()
}

#[test]
fn each_phase_is_scaled_by_its_own_factor_and_the_raw_frame_is_kept() {
    let mut run = run_of(&[19.0], None);
    run.frames[0].phases_ms = [1.0, 2.0, 4.0, 8.0, 4.0].map(Some);
    let plain = slowdown(5.0, 0.5, 3.0);
    let stated = SlowdownRecord { gpu: Some(2.0), other: Some(0.25), ..plain };
    for (factors, phases_ms) in [(plain, [5.0, 1.0, 12.0, 8.0, 20.0]), (stated, [5.0, 1.0, 12.0, 16.0, 1.0])] {
        let frame = run.emulated(&Emulation { slowdown: factors, ..Emulation::default() }, &[]).frames[0];
        assert_eq!((frame.phases_ms, frame.frame_ms), (phases_ms.map(Some), phases_ms.iter().sum()));
        assert_eq!(frame.raw_frame_ms, Some(19.0));
    }
    assert!(ProfileRecord { slowdown: slowdown(1.0, 0.5, 1.0), ..ProfileRecord::default() }.is_emulated());
}

#[test]
fn the_wait_for_the_background_thread_is_worked_out_in_scaled_time() {
    // Frames of 4 ms, with 1 ms of script. Two jobs of 5 ms start in frame 1, and frame 3 waits 2 ms for the second.
    let mut run = run_of(&[4.0; 5], None);
    run.frames[3].phases_ms[Phase::Script as usize] = Some(3.0);
    run.facts.background_ms = Some(10.0);
    let jobs = [0.0, 2.0].map(|wait_ms| BackgroundJob {
        started_frame: 1,
        collected_frame: 3,
        work_ms: 5.0,
        wait_ms,
        ..Default::default()
    });

    // If all phases are slowed alike, so is the wait.
    assert_eq!(script_ms(&run.emulated(&slowed(3.0, 3.0, 3.0), &jobs)), [3.0, 3.0, 3.0, 9.0, 3.0]);
    // Two frames of 10 ms leave the thread time to finish.
    assert_eq!(script_ms(&run.emulated(&slowed(1.0, 1.0, 4.0), &jobs)), [1.0; 5]);
    // The thread has 40 ms of work, and only two frames of 7 ms to do it in.
    let slow_script = run.emulated(&slowed(4.0, 1.0, 1.0), &jobs);
    assert_eq!(script_ms(&slow_script), [4.0, 4.0, 4.0, 30.0, 4.0]);
    assert_eq!(slow_script.facts.background_ms, Some(40.0));
}

#[test]
fn paced_frames_give_the_thread_their_idle_time_and_no_frame_waits_for_a_wrong_guess() {
    // Slowed, the job takes 40 ms, and the frames 7 ms each.
    let run = run_of(&[4.0; 5], None);
    let job = BackgroundJob { started_frame: 1, collected_frame: 3, work_ms: 10.0, ..BackgroundJob::default() };
    let paced = Emulation { is_paced: true, ..slowed(4.0, 1.0, 1.0) };
    assert_eq!(script_ms(&run.emulated(&paced, &[job])), [4.0, 4.0, 4.0, 10.666667, 4.0]);
    assert_eq!(script_ms(&run.emulated(&paced, &[BackgroundJob { is_guess: true, ..job }]))[3], 17.666667);
    assert_eq!(script_ms(&run.emulated(&paced, &[BackgroundJob { is_wasted: true, ..job }])), [4.0; 5]);
}

#[test]
fn on_one_thread_the_frames_before_a_hit_pay_for_its_fracture_and_for_wrong_guesses() {
    let mut run = run_of(&[4.0; 5], None);
    run.frames[3].phases_ms[Phase::Script as usize] = Some(3.0);
    let used =
        BackgroundJob { started_frame: 1, collected_frame: 3, work_ms: 10.0, wait_ms: 2.0, ..Default::default() };
    let wasted =
        BackgroundJob { started_frame: 0, collected_frame: 1, work_ms: 3.0, is_wasted: true, ..Default::default() };
    for factor in [1.0, 5.0] {
        let emulated = run.emulated(&Emulation { has_one_thread: true, ..slowed(factor, 1.0, 1.0) }, &[wasted, used]);
        assert_eq!(script_ms(&emulated), [4.0, 6.0, 6.0, 1.0, 1.0].map(|ms| ms * factor));
    }
}

#[test]
fn the_frames_from_a_guess_to_its_break_are_not_quiet_and_count_towards_the_added_time() {
    let mut run = run_of(&[2.0, 2.0, 9.0, 9.0, 9.0, 3.0, 2.0], Some(5));
    run.facts.guesses = Some(GuessFacts { used: 1, first_frame: Some(2), ..GuessFacts::default() });
    let results = Results::from_runs(manifest(None), &[0, 1].map(|number| (run_id(number), run.clone()))).unwrap();
    let summary = Summary::of(&results.cases[0]);
    assert_eq!((summary.quiet_ms, summary.worst.added_ms.map(|added| added.value)), (Some(2.0), Some(7.0)));
}
