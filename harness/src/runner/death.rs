//! Works out why a worker ended without an answer, from its exit status and its error output.

use std::process::ExitStatus;

use super::Failure;

/// The most characters of a worker's error output that are kept, which is enough for a panic's message.
const MAX_MESSAGE_CHARS: usize = 400;
/// The phrases, in lower case, with which Rust's allocator, the C library, the C++ runtime and graphics drivers report
/// a lack of memory.
const NO_MEMORY: [&str; 4] = ["memory allocation of ", "cannot allocate memory", "bad_alloc", "out of memory"];

/// The part of a worker's error output that explains why it ended.
#[derive(Default)]
pub(super) struct ErrorOutput {
    /// The first panic's message, or the last line if there was no panic.
    text: String,
    lacked_memory: bool,
}

impl ErrorOutput {
    /// Summarises a worker's error output. It reads to the end, since the worker would block on a pipe that nobody
    /// reads.
    pub(super) fn of(lines: impl Iterator<Item = String>) -> Self {
        let (mut output, mut has_panicked) = (Self::default(), false);
        let mut lines = lines.filter(|line| !line.trim().is_empty());
        while let Some(mut line) = lines.next() {
            let is_panic = line.contains("panicked at");
            if is_panic {
                line = format!("panic: {}", lines.next().unwrap_or(line));
            }
            let lower = line.to_lowercase();
            output.lacked_memory |= NO_MEMORY.iter().any(|phrase| lower.contains(phrase));
            if !has_panicked {
                output.text = line.chars().filter(|c| !c.is_control()).take(MAX_MESSAGE_CHARS).collect();
            }
            has_panicked |= is_panic;
        }
        output
    }
}

/// Returns how many processes Linux has killed for lack of memory. Linux tells neither the killed process nor its
/// parent why.
pub(super) fn out_of_memory_kills() -> Option<u64> {
    let counters = std::fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

/// Returns the failure that a worker's exit amounts to. `has_oom_kill` is whether [`out_of_memory_kills`] rose while
/// the worker ran.
pub(super) fn cause(status: std::io::Result<ExitStatus>, output: ErrorOutput, has_oom_kill: bool) -> Failure {
    let was_killed = status.as_ref().is_ok_and(is_sigkill);
    if output.lacked_memory || was_killed && has_oom_kill {
        return Failure::NoMemory;
    }
    let status = status.map_or_else(|error| error.to_string(), |status| status.to_string());
    let hint = was_killed.then(|| "a system that is out of memory does that too".into());
    let parts = [Some(status), hint, Some(output.text).filter(|text| !text.is_empty())];
    Failure::Crashed(parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
}

#[cfg(unix)]
fn is_sigkill(status: &ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(status) == Some(9)
}

#[cfg(not(unix))]
fn is_sigkill(_: &ExitStatus) -> bool {
    false
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn a_kill_is_put_down_to_memory_only_if_the_system_has_killed_for_that() {
        let ended =
            |signal, has_oom_kill| cause(Ok(ExitStatus::from_raw(signal)), ErrorOutput::default(), has_oom_kill);
        assert!(matches!(ended(9, true), Failure::NoMemory));
        assert!(matches!(ended(9, false), Failure::Crashed(_)));
        assert!(matches!(ended(11, true), Failure::Crashed(_)));
    }
}
