//! Puts every warning, and every obstacle of a comparison, into words.

use shatterbench_results::compare::{MIN_RUNS, Obstacle};
use shatterbench_results::stats::MIN_RUNS_FOR_CONFIDENCE;
use shatterbench_results::{CalibrationRecord, CaseId, Damage, Renderer, Role, Warning};

use crate::words::{list, some_names};

/// Returns the text of each warning.
pub fn warning_texts(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(warning_text).collect()
}

/// Returns the text of a warning, which is both printed and stored in result files.
pub fn warning_text(warning: &Warning) -> String {
    use Warning::*;
    match warning {
        Text(sentence) => sentence.clone(),

        Emulated { profile, slowdown } => format!(
            "{profile} is an estimate, made by scaling this machine's times: {slowdown}. For real figures, run with \
             --profile native on the device itself."
        ),
        Calibrated { profile, slowdown, fit } => format!(
            "{profile} is an estimate of {}, made by scaling this machine's times ({slowdown}); {}.",
            fit.device,
            error_of(fit)
        ),
        GpuNotModelled { profile, percent } => {
            format!("{profile} leaves out the device's GPU, which took {percent:.0}% of its worst frame.")
        }
        FittedElsewhere { profile, fit, host, renderer } => format!(
            "{profile} was fitted on {} with renderer {}, and this is {host} with renderer {renderer}: its factors \
             and its error do not hold here. Calibrate again.",
            fit.host, fit.renderer
        ),
        NoGpu => "No GPU was measured: renderer none does Bevy's CPU work, but draws nothing.".into(),
        FellBackToNoGpu { cause } => format!("The job fell back to renderer none: {cause}."),
        SoftwareRenderer => "A software rasteriser drew the frames: gpu_ms is its time on this CPU, and says \
             nothing about a GPU."
            .into(),
        GpuMethodUnmeasured { method } => format!(
            "The cost of {method} lies on the GPU and was not measured: its times are CPU work only, and \
             cannot be compared with another method's. Run it with --renderer gpu."
        ),
        Paced { profiles } => format!(
            "The frames of {} are paced at 60 Hz, as a game's are. Each starts with colder caches, so it takes longer \
             than in an unpaced job.",
            list(profiles)
        ),
        NoBodies { method } => format!(
            "The pieces of {method} cannot collide: they are only drawn, so nothing can hit them and they cost no \
             physics."
        ),
        MethodsCannotDiffer { scene } => format!(
            "{scene}: every breakable object has a method of its own, so the methods compared cannot differ. Remove \
             `method` from the objects that they should break."
        ),
        Unoptimised => "This build is not optimised, so its times are far too long. Build with --release.".into(),
        OnBattery => "The machine is on battery power, which slows most laptops. Plug it in, unless that is what you \
                      measure."
            .into(),
        TooManyThreads { profile, cores } => {
            format!("{profile} asks for more threads than this machine's {cores} cores.")
        }

        RunFailed { run, cause } => format!("{run}: {cause}"),
        NothingBroke { case } => {
            format!("{}: nothing broke, so its figures say nothing about destruction.", scene_and_method(case))
        }
        IdleStep { case, sentence } => format!("{}: {sentence}", scene_and_method(case)),
        LostBodies { case, count } => format!(
            "{}: {count} {} fell out of the world, through a floor or over its edge, so the physics had less to do. \
             Widen the floor, or put walls round it.",
            scene_and_method(case),
            if *count == 1 { "body" } else { "bodies" }
        ),
        BreaksDelayed { case, delay_ms, in_background } => {
            let thread =
                ", and fracture ran in the background, where its time counts only under a profile with one thread";
            let thread = if *in_background { thread } else { "" };
            format!("{}: the scene's limits delayed breaks by up to {delay_ms:.0} ms{thread}.", scene_and_method(case))
        }
        TimestampsFailed { case } => {
            format!("{case}: the GPU's timestamps failed in some frames. Their gpu_ms is the CPU's wait instead.")
        }
        FittedWithOtherAdapter { profile, fitted_with, adapter } => {
            format!("{profile} was fitted with {fitted_with}, and {adapter} draws here. Calibrate again.")
        }
        LatePipeline { case } => {
            format!("{case}: a render pipeline was compiled inside a timed frame, and its cost is in the figures.")
        }

        TooFewRuns => format!(
            "With fewer than {MIN_RUNS_FOR_CONFIDENCE} runs there are no 95% intervals, so the figures are rough. \
             Raise --runs."
        ),
        MachineBusy { limit_cores, disturbed_runs, runs } => format!(
            "The machine was busy: other processes used over {limit_cores:.1} cores in {disturbed_runs} of {runs} \
             runs. Close them and measure again."
        ),
        DidNotRepeat { scene, method } => format!(
            "{scene} / {method} did not repeat: its runs ended in different states, so they did not all do the \
             same work."
        ),

        TracesInterrupted => "The job was interrupted before all its traces were taken.".into(),
        PicturesInterrupted => "The job was interrupted before all its pictures were taken.".into(),
        ClipsInterrupted => "The job was interrupted before all its clips were made.".into(),
        NoTrace { case, cause } => format!("No trace of {case}: {cause}."),
        NoPictures { scene, method, renderer, cause } => {
            let what = if *renderer == Renderer::None { "crack patterns or looks" } else { "stills" };
            format!("No {what} of {scene} / {method}: {cause}.")
        }
        NoLooks { case, cause } => format!("The looks of {} were not measured: {cause}.", scene_and_method(case)),
        NoClip { scene, cause } => format!("No clip of {scene}: {cause}."),
        ClipLacksMethods { scene, shown } => format!("The clip of {scene} shows only its first {shown} methods."),

        MissingRuns { case, runs, reason } => format!("Missing: {case}, {}: {reason}", run_numbers(runs)),
        EmulatedWithPauses { profile } => {
            format!("{profile} was emulated with pauses, which cool the caches and overstate its times. Measure again.")
        }
        Damaged(damage) => damage_text(damage),
        RecordingLost => "A recording ended before it could be saved, and is not among the runs.".into(),

        Lockstep => "The two sides took turns frame by frame, which inflates their times: trust the ratios. \
                     They shared one core and used one thread, unless a profile asks for more."
            .into(),
        BudgetsNotChecked => "Budgets were not checked, because lockstep inflates times.".into(),
        ComparedWithItself => {
            "Both sides have the same binary, scenes and profiles: this build is being compared with itself.".into()
        }
        MeasuredApart => "The two sides were measured at different times, so a change in the machine's speed \
             may show as a difference."
            .into(),
        SceneChanged { scene } => format!("The scene {scene} has changed."),
        ProfileChanged { profile } => format!("The profile {profile} has changed."),
        SidesDiffer(difference) => format!("The sides differ in {difference}."),
        Unmatched { side, case } => format!("Only the {} has {case}, so it was not compared.", role_name(*side)),
        OfSide(side, warning) => format!("({}) {}", role_name(*side), warning_text(warning)),
        OfBudgets(warning) => format!("For the budgets: {}", warning_text(warning)),

        CodeUnknown { on_device } => format!(
            "{} does not record which code it measured. If the two ran different code, the difference is \
             mistaken for the device's speed. To be sure, build both from one checkout and measure again.",
            if *on_device { "The device's folder" } else { "This build" }
        ),
        CodeDiffers(difference) => {
            format!(
                "The device and this machine differ in {difference}, so the slowdown factors include that \
                 change of code."
            )
        }
        FeaturesDiffer => "Renderer none had other features on the device, so Bevy did other work there, which \
                           distorts the factor for `render`. Measure the device again with this version."
            .into(),
        PiecesDiffer { case, on_device, here } => {
            format!(
                "{case} made {on_device} pieces on the device and {here} here, which distorts the slowdown \
                 factors."
            )
        }
        OfDevice(warning) => format!("On the device: {}", warning_text(warning)),

        AtValues { key, values, warning } => {
            let values: Vec<String> = values.iter().map(u32::to_string).collect();
            format!("At {key} = {}: {}", values.join(", "), warning_text(warning))
        }

        PatternShadowed { pattern } => format!(
            "--material '{pattern}' has no effect: an earlier pattern matches each of its props, and the first wins."
        ),
        PatternUnmatched { pattern, example } => format!(
            "--material '{pattern}' has no effect: it matches no prop. A pattern has to match a whole name, such as \
             {example}."
        ),
        RoutineRepairs { files, meshes } => format!(
            "{}: {meshes} {} needed routine repairs. `shatterbench check` lists them, and so does the end of a report.",
            some_names(files.iter().map(String::as_str)),
            if *meshes == 1 { "mesh" } else { "meshes" }
        ),
        PropLeftOut { prop, cause } => format!("{prop} is left out: {cause}"),
        SheetNotDrawn { first_prop, cause } => {
            format!("A sheet of pictures, from {first_prop} on, was not drawn: {cause}.")
        }
        TrialDamaged { folder, job, cause } => format!(
            "Its runs in {} are damaged: {cause}. To price it again, repeat the job's command with --out {}.",
            folder.display(),
            job.display()
        ),
        UnlikeMachines { topic } => format!(
            "Not like for like: the folders differ in their {topic}, so a prop's times and advice hold only \
             for the machine that priced it, which `label` in costs.csv names. Ratios are less affected."
        ),
    }
}

pub(crate) fn obstacle_texts(obstacles: &[Obstacle]) -> Vec<String> {
    let text = |obstacle: &Obstacle| match obstacle {
        Obstacle::CutShort(side, missing) => {
            format!("The {} is cut short. {}", role_name(*side), warning_text(missing))
        }
        Obstacle::TooFewRuns => format!("There are fewer than {MIN_RUNS} runs a side, which is too few to judge."),
        Obstacle::BusyBaseline => {
            "The baseline was measured on a busy machine, which could hide a regression. Measure it again.".into()
        }
        Obstacle::RecordingsWithoutBreak => "Nothing broke in some of the recordings, so no break was judged.".into(),
    };
    obstacles.iter().map(text).collect()
}

fn damage_text(damage: &Damage) -> String {
    match damage {
        Damage::MediaList { file, cause } => {
            format!("There are no {}: {file} is damaged ({cause}).", file.trim_end_matches(".json"))
        }
        Damage::MediaFile { noun, path, extension } => {
            format!("The {noun} {path} is missing or is not a {} file.", extension.to_uppercase())
        }
        Damage::Looks { file, scene, method } => {
            format!("The looks of {scene} / {method} are left out: {file} has a figure out of range.")
        }
        Damage::Trace { file, cause } => format!("There is no trace: {file} is damaged ({cause})."),
    }
}

/// Names a case without its profile, so that a warning that holds under every profile has only one text.
fn scene_and_method(case: &CaseId) -> String {
    format!("{} / {}", case.scene, case.method)
}

fn role_name(side: Role) -> &'static str {
    match side {
        Role::Baseline => "baseline",
        Role::Candidate => "candidate",
    }
}

/// Formats run numbers, as in "run 2" or "runs 0 to 3, 5".
fn run_numbers(runs: &[u32]) -> String {
    let range = |runs: &[u32]| match runs {
        [first, .., last] => format!("{first} to {last}"),
        _ => runs[0].to_string(),
    };
    let ranges: Vec<String> = runs.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(range).collect();
    format!("{} {}", if runs.len() == 1 { "run" } else { "runs" }, ranges.join(", "))
}

/// Describes the error of a calibration, as the end of a sentence.
fn error_of(fit: &CalibrationRecord) -> String {
    let CalibrationRecord { left_out, typical_error_percent: typical, worst_frame_error_percent: worst, .. } = fit;
    format!(
        "on {left_out} left out of the fit, it was off by {typical:.0}% in a typical frame and by up to \
         {worst:+.0}% in a worst frame"
    )
}
