//! The text of the panels. It must be ASCII, since the window's font has no other characters.

use shatterbench_results::{Frame, Phase, Renderer};
use shatterbench_scene::{FRAMES_PER_SECOND, Slowdown, TRIGGER_SITES};

use super::graph::Graph;
use crate::input::KEYS;
use crate::session::State;
use crate::{Command, Mode, Session};

/// The number of recent frames over which the FPS and the phases' means are taken.
const RECENT_FRAMES: usize = 30;

pub(super) fn greeting(session: &Session) -> String {
    let (scene, adapter) = (&session.live().scene().name, session.live().replay().adapter().name);
    format!("Showing `{scene}` with `{}`, drawn by {adapter}.", session.method_name())
}

fn recent_mean(frames: &[Frame], value: impl Fn(&Frame) -> Option<f64>) -> Option<f64> {
    let values: Vec<f64> = frames.iter().rev().take(RECENT_FRAMES).filter_map(value).collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub(super) fn status(session: &Session, window_fps: f64) -> String {
    let (live, setup) = (session.live(), &session.options.setup);
    let (frames, frame) = (live.replay().frames(), live.frame());
    let state = match (session.state, session.speed_divisor()) {
        (State::Paused, _) => ", paused".into(),
        (State::Stopped, _) => ", stopped".into(),
        (_, 1) => String::new(),
        (_, speed_divisor) => format!(", at 1/{speed_divisor} speed"),
    };
    let mut lines = vec![
        format!("{} / {} / {}", setup.scene.name, session.method_name(), setup.profile.name),
        format!("Frame {frame}, {:.2} s{state}", f64::from(frame) / FRAMES_PER_SECOND),
        match recent_mean(frames, |frame| Some(frame.frame_ms)) {
            Some(ms) => format!("{window_fps:.0} FPS shown, {:.0} FPS uncapped", 1000.0 / ms),
            None => format!("{window_fps:.0} FPS shown"),
        },
    ];
    if let Some(&Frame { bodies: Some(bodies), awake_bodies: Some(awake), triangles: Some(triangles), .. }) =
        frames.last()
    {
        lines.push(format!("{bodies} bodies ({awake} awake), {triangles} triangles"));
    }
    if setup.profile.slowdown != Slowdown::default() {
        lines.push("This profile is an emulated estimate".into());
    }
    if setup.renderer == Renderer::Software {
        lines.push("Drawn by a software rasteriser, not a GPU".into());
    }
    lines.join("\n")
}

pub(super) fn scale(graph: &Graph) -> String {
    let (top_ms, budget_ms) = (graph.top_ms(), graph.budget_ms);
    format!("0 to {top_ms} ms; the target is {budget_ms:.1} ms")
}

pub(super) const LEGEND_HEADING: &str = "ms         mean    worst";

pub(super) fn legend(graph: &Graph, phase: Phase) -> String {
    let worst = graph.frames.iter().filter_map(|frame| frame.phase_ms(phase)).reduce(f64::max);
    let [mean, worst] = [recent_mean(graph.frames, |frame| frame.phase_ms(phase)), worst]
        .map(|ms| ms.map_or("-".into(), |ms| format!("{ms:.2}")));
    let note = if phase == Phase::Gpu && !graph.has_gpu { " not plotted" } else { "" };
    format!("{:<7}{mean:>8} {worst:>8}{note}", phase.name())
}

pub(super) fn prompt(session: &Session) -> String {
    let click = match session.mode {
        Mode::Fire => "Click to fire".into(),
        Mode::Sites => {
            format!("Click to place sites ({} of {}), then Enter", session.sites().count(), TRIGGER_SITES.end())
        }
        Mode::Drag => "Drag something loose, and let go to throw it".into(),
    };
    match session.state {
        State::Ready if session.live().scene().last_scripted_frame().is_some() => {
            format!("{click}, or press Space to play the scene's script.")
        }
        State::Paused => format!("{click}. It happens in the next frame."),
        State::Stopped => "Stopped. S saves what led here, and R resets.".into(),
        State::Ready | State::Playing => format!("{click}."),
    }
}

pub(super) fn keys(mode: Mode, trigger_keys: &[String]) -> String {
    let is_for_sites = |command| matches!(command, Command::Shatter | Command::RemoveSite);
    let [mut clicks, mut others] = [Vec::new(), Vec::new()];
    for (key, label, command) in KEYS.into_iter().filter(|(.., command)| mode == Mode::Sites || !is_for_sites(*command))
    {
        let control = if trigger_keys.iter().any(|taken| taken.eq_ignore_ascii_case(key)) { "Ctrl+" } else { "" };
        let label = if command == Command::Choose(mode) { label.to_uppercase() } else { label.into() };
        let line =
            if is_for_sites(command) || matches!(command, Command::Choose(_)) { &mut clicks } else { &mut others };
        line.push(format!("[{control}{key}] {label}"));
    }
    clicks.extend(trigger_keys.iter().map(|key| format!("[{}] the scene's trigger", key.to_uppercase())));
    let camera = "[Right drag, arrows] turn  [with Shift] slide  [Wheel, + -] nearer and farther";
    format!("{}\n{}\n{camera}", clicks.join("  "), others.join("  "))
}
