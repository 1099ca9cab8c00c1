use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessStatus, ProcessesToUpdate, System};

use crate::rigged::HUNG_PID_FILE;
use crate::support::{AS_HARNESS, BUILT_IN, QUICK, Scratch, assert_contains, exits};

/// Asserts that the result folder `out` opens, holds `finished` whole runs, and gives `reason` for the missing ones.
#[track_caller]
fn assert_readable(scratch: &Scratch, finished: usize, reason: &str) {
    assert_eq!(scratch.json("out/run.json")["runs"].as_array().unwrap().len(), finished);
    assert_eq!(scratch.rows("out/frames.csv").len(), 72 * finished);
    assert_contains(&exits(0, scratch.shatterbench("report out")).stdout, reason);
    assert_contains(&scratch.read("out/report.html"), "Missing: window / ");
}

fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub(crate) fn hung_worker(scratch: &Scratch) -> Pid {
    wait_for("a hang", || std::fs::read_to_string(scratch.path(HUNG_PID_FILE)).ok()?.parse().ok())
}

pub(crate) fn is_running(pid: Pid) -> bool {
    let mut system = System::new().unwrap();
    system.refresh_processes(ProcessesToUpdate::Some(&[pid]), true);
    system.process(pid).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

pub(crate) fn a_crashed_run_is_named_and_the_others_are_kept() {
    let scratch = Scratch::new();
    let output = exits(
        2,
        scratch.rigged(&format!("{QUICK} --runs 4 --profile native --method prefab --method crash --out out")),
    );
    assert_contains(&output.stdout, "crash / native, runs 0 to 1: crashed");
    assert_contains(&output.stdout, "crash / native, runs 2 to 3: not started");
    assert_readable(&scratch, 4, "panic: on purpose");
}

pub(crate) fn a_run_that_is_refused_memory_says_so_and_nothing_is_called_kept() {
    let scratch = Scratch::new();
    let output = exits(2, scratch.rigged(&format!("{QUICK} --runs 1 --profile native --method insatiable --out out")));
    assert_readable(&scratch, 0, "run 0: ran out of memory");
    assert_contains(&output.stderr, "none finished");
    assert!(!output.stderr.contains("SIGABRT") && !output.stderr.contains("are kept"), "{}", output.stderr);
}

pub(crate) fn a_scene_that_needs_gigabytes_is_warned_of_before_it_runs() {
    let scratch = Scratch::new();
    let scene = |count: u32| {
        format!(
            "format = 1\nduration_s = 1\ncamera = {{ position = [0, 0, 4], look_at = [0, 0, 0] }}\nfracture.pieces = 100
            [[object]]\nname = 'pane'\nbox = [1, 1, 0.01]\nmaterial = 'glass'\nbreakable = true
            repeat = {{ count = {count}, step = [2, 0, 0] }}"
        )
    };
    scratch.write("huge.toml", &scene(2000));
    scratch.write("small.toml", &scene(20));
    assert_contains(&exits(0, scratch.shatterbench("check huge.toml")).stderr, "200000 pieces at once needs about");
    assert_eq!(exits(0, scratch.shatterbench("check small.toml")).stderr, "");
}

pub(crate) fn a_long_run_tells_of_its_frames() {
    let scratch = Scratch::new();
    // Each frame of the method `sleepy` takes over 25 ms.
    let output =
        exits(0, scratch.rigged(&format!("{QUICK} --set duration_s=8 --runs 1 --profile native --method sleepy")));
    let line = output.stderr.lines().find_map(|line| line.strip_prefix("window / sleepy / native run 0: frame "));
    assert!(line.is_some_and(|line| line.ends_with(" of 480")), "{}", output.stderr);
}

pub(crate) fn a_hung_run_is_stopped() {
    let scratch = Scratch::new();
    exits(
        2,
        scratch
            .rigged(&format!("{QUICK} --runs 1 --profile native --method prefab --method hang --timeout 5 --out out")),
    );
    assert!(!is_running(hung_worker(&scratch)));
    assert_readable(&scratch, 1, "hang / native, run 0: hung");
}

pub(crate) fn a_slow_compile_at_load_is_no_hang_but_a_methods_own_is() {
    let scratch = Scratch::new();
    let job = format!("{QUICK} --runs 1 --profile native --timeout 5");
    exits(0, scratch.rigged(&format!("{job} --method slow-compile")));
    assert_contains(&exits(2, scratch.rigged(&format!("{job} --method slow-start"))).stdout, "run 0: hung");
}

pub(crate) fn a_script_that_did_not_happen_is_no_result() {
    let scratch = Scratch::new();
    exits(
        2,
        scratch.shatterbench(&format!(
            "{QUICK} --runs 1 --profile native --set shot.0.at=[0,9,0] --set shot.1.time_s=1.18 --out out"
        )),
    );
    assert_readable(&scratch, 0, "`expect.min_breaks` is 1, but the run had 0");
    assert_contains(&scratch.read("out/run.json"), "`shot.0` (built-in `window`:58) had no effect");
}

pub(crate) fn a_run_in_which_nothing_breaks_is_flagged() {
    let scratch = Scratch::new();
    let lenient =
        format!("{QUICK} --runs 1 --profile native --method prefab --set expect={{}} --set shot.1.at=[0,9,0]");
    assert_contains(&exits(0, scratch.shatterbench(&lenient)).stdout, "`shot.1` (built-in `window`:63) had no effect");
    assert_contains(
        &exits(0, scratch.shatterbench(&format!("{lenient} --set shot.0.at=[0,9,0] --out out"))).stdout,
        "nothing broke",
    );
    assert_eq!(scratch.rows("out/summary.csv")[0].text("added_ms"), "");
}

/// Starts a job and waits until a worker hangs. Returns the runner, the hung worker's process id and the number of
/// finished runs.
fn start_and_hang(scratch: &Scratch) -> (Child, Pid, usize) {
    let arguments =
        format!("{QUICK} --runs 3 --profile native --method prefab --method voronoi --method hang --out out");
    let runner = scratch.rigged(&arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let worker = hung_worker(scratch);
    let finished = scratch.json("out/run.json")["runs"].as_array().unwrap().len();
    assert!(finished > 0 && is_running(worker), "the default seed's order must put a sound run first");
    (runner, worker, finished)
}

pub(crate) fn an_interrupt_keeps_the_finished_runs() {
    let scratch = Scratch::new();
    let (mut runner, worker, finished) = start_and_hang(&scratch);
    let mut interrupt = scratch.command("sh".into(), "-c");
    interrupt.arg(format!("kill -INT {}", runner.id()));
    exits(0, interrupt);
    assert_eq!(runner.wait().unwrap().code(), Some(2));
    assert!(!is_running(worker) && scratch.path("out/report.html").exists());
    assert_readable(&scratch, finished, "hang / native, runs 0 to 2: interrupted");
}

pub(crate) fn a_killed_runner_leaves_no_worker_and_a_readable_folder() {
    let scratch = Scratch::new();
    let (mut runner, worker, finished) = start_and_hang(&scratch);
    runner.kill().unwrap();
    runner.wait().unwrap();
    wait_for("the worker to end", || (!is_running(worker)).then_some(()));
    assert_readable(&scratch, finished, "the job stopped before this run was saved");
}

pub(crate) fn a_full_disk_keeps_the_finished_runs() {
    let scratch = Scratch::new();
    // A file size limit of 40 blocks of 512 bytes makes the third run's rows fail to be written, as a full disk would.
    let mut limited = scratch.command("sh".into(), "-c");
    limited.arg(format!(
        "trap '' XFSZ; ulimit -f 40; exec \"$0\" {QUICK} --runs 5 --profile native --method prefab --out out"
    ));
    limited.arg(std::env::current_exe().unwrap()).env(AS_HARNESS, BUILT_IN).env("POSIXLY_CORRECT", "1");
    let output = exits(2, limited);
    assert_contains(&output.stderr, "frames.csv: cannot write");
    assert_contains(&output.stdout, "Worst frame: prefab takes ");
    assert_readable(&scratch, 2, "runs 2 to 4: the results could not be saved");
}
