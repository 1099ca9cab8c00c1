use shatterbench_results::calibration::{Fit, fit_warnings, work_mismatch};
use shatterbench_results::{
    Adapter, Case, Emulation, Manifest, Phase, Renderer, Results, Run, SlowdownRecord, Warning,
};

use crate::{manifest, run_id, run_of};

/// Makes a case with frames of 4 ms and a break of 8 ms.
fn case(scene: &str, slowdown: SlowdownRecord, change: fn(&mut Run)) -> Case {
    let mut run =
        run_of(&[4.0, 4.0, 4.0, 8.0, 4.0, 4.0], Some(3)).emulated(&Emulation { slowdown, ..Default::default() }, &[]);
    change(&mut run);
    let mut case = Results::from_runs(manifest(None), &[(run_id(0), run)]).unwrap().cases.remove(0);
    case.id.scene = scene.into();
    case
}

fn evenly(factor: f64) -> SlowdownRecord {
    SlowdownRecord { script: factor, physics: factor, render: factor, ..SlowdownRecord::default() }
}

#[test]
fn known_factors_are_found_with_no_error_whatever_is_left_out() {
    let truth = SlowdownRecord { script: 5.0, physics: 0.5, render: 8.0, ..SlowdownRecord::default() };
    for (scenes, left_out) in [(&["a"][..], "frames"), (&["a", "a"], "frames"), (&["a", "a", "b"], "scenes")] {
        let cases: Vec<_> = scenes.iter().map(|it| (case(it, evenly(1.0), |_| ()), case(it, truth, |_| ()))).collect();
        let fit = Fit::of(&cases.iter().map(|(here, device)| (here, device)).collect::<Vec<_>>()).unwrap();
        let phases = [Phase::Script, Phase::Physics, Phase::Render];
        assert!(phases.into_iter().all(|phase| (fit.slowdown.of(phase) - truth.of(phase)).abs() < 1e-9), "{fit:?}");
        assert!(fit.typical_error_percent < 1e-6 && fit.worst_frame_error_percent.abs() < 1e-6, "{fit:?}");
        assert_eq!((fit.left_out, fit.slowdown.gpu, fit.unmodelled_gpu_percent), (left_out, None, None));
    }
}

#[test]
fn the_error_is_that_of_a_fit_which_never_saw_the_scene() {
    let here = ["a", "b"].map(|scene| case(scene, evenly(1.0), |_| ()));
    let device = [("a", 2.0), ("b", 4.0)].map(|(scene, factor)| case(scene, evenly(factor), |_| ()));
    let fit = Fit::of(&[(&here[0], &device[0]), (&here[1], &device[1])]).unwrap();
    // With the fit to b, a's estimate is twice the truth. With the fit to a, b's is half of it. Both together give 3.
    let found = [fit.slowdown.render, fit.worst_frame_error_percent, fit.typical_error_percent];
    assert!(found.iter().zip([3.0, 100.0, 75.0]).all(|(found, expected)| (found - expected).abs() < 1e-9), "{fit:?}");
}

#[test]
fn a_gpu_gets_a_factor_only_if_both_machines_measured_one() {
    let with_gpu = |run: &mut Run| run.frames.iter_mut().for_each(|it| it.phases_ms[3] = Some(it.frame_ms));
    let device = case("a", evenly(2.0), with_gpu);
    let fit = |change| Fit::of(&[(&case("a", evenly(1.0), change), &device)]).unwrap();
    let (both, alone) = (fit(with_gpu), fit(|_| ()));
    assert!((both.slowdown.gpu.unwrap() - 2.0).abs() < 1e-9 && both.unmodelled_gpu_percent.is_none());
    assert_eq!((alone.slowdown.gpu, alone.unmodelled_gpu_percent), (None, Some(50.0)));
}

fn measured_by(code: Option<&str>, renderer: Renderer, features: &[&str]) -> Manifest {
    let adapter = Adapter { features: features.iter().map(|name| name.to_string()).collect(), ..Adapter::default() };
    let mut manifest = Manifest { renderer, adapter: Some(adapter), ..manifest(None) };
    manifest.build.code = code.map(String::from);
    manifest
}

#[test]
fn unknown_code_and_other_features_of_renderer_none_are_warned_of() {
    let here = measured_by(Some("a"), Renderer::None, &["IMMEDIATES"]);
    let said_of = |device: Manifest| fit_warnings(&here, &device, &[]);
    assert_eq!(said_of(here.clone()), []);
    assert_eq!(said_of(measured_by(Some("a"), Renderer::Gpu, &[])), []);
    assert_eq!(said_of(measured_by(None, Renderer::Gpu, &[])), [Warning::CodeUnknown { on_device: true }]);
    assert_eq!(said_of(measured_by(Some("a"), Renderer::None, &[])), [Warning::FeaturesDiffer]);
}

#[test]
fn another_first_break_is_other_work_and_other_later_ones_are_warned_of() {
    let here = case("a", evenly(1.0), |_| ());
    let first = case("a", evenly(1.0), |run| run.events[0].pieces = Some(16));
    let later = case("a", evenly(1.0), |run| run.events.push(run.events[0].clone()));
    assert!(work_mismatch(&[(&here, &first)]).is_some() && work_mismatch(&[(&here, &later)]).is_none());
    let manifest = measured_by(Some("a"), Renderer::None, &[]);
    let said_of = |device| fit_warnings(&manifest, &manifest, &[(&here, device)]);
    assert_eq!(said_of(&first), []);
    assert_eq!(said_of(&later), [Warning::PiecesDiffer { case: here.id.clone(), on_device: 30.0, here: 15.0 }]);
}
