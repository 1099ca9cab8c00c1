//! The runner's handle on a worker process: it starts the process, sends requests, watches the limits, and always ends
//! it.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::anyhow;
use shatterbench_results::{Adapter, Pictures, Trace};

use super::death::{self, ErrorOutput, out_of_memory_kills};
use super::limits::resident_mb;
use super::{Failure, Measured, WorkerLimits, interrupt};
use crate::mend_cache;
use crate::protocol::{Assignment, CountedFrame, REPLY_MARK, Renderers, Reply, Request, WORKER_COMMAND};
use crate::workload::{Selection, Workload};

/// The interval at which the runner checks for Ctrl-C and for the limits.
const POLL: Duration = Duration::from_millis(200);
/// About how many times as long a frame takes under callgrind.
const CALLGRIND_SLOWDOWN: u32 = 50;

pub(crate) fn this_executable() -> anyhow::Result<PathBuf> {
    std::env::current_exe().map_err(|error| anyhow!("cannot find this program to start a run: {error}"))
}

/// Starts workers from one executable.
pub(crate) struct Launcher {
    pub executable: PathBuf,
    /// The longest that a worker may be silent.
    pub timeout: Duration,
    pub limits: WorkerLimits,
}

impl Launcher {
    pub(crate) fn new(executable: PathBuf, timeout: Duration) -> Self {
        Self { executable, timeout, limits: WorkerLimits::default() }
    }

    pub(crate) fn start(&self) -> Result<Worker, Failure> {
        self.spawn(Command::new(&self.executable), self.timeout)
    }

    /// Starts a worker under callgrind, which writes its dumps into `folder`.
    pub(crate) fn start_counted(&self, folder: &Path) -> Result<Worker, Failure> {
        self.spawn(shatterbench_callgrind::command(&self.executable, folder), self.timeout * CALLGRIND_SLOWDOWN)
    }

    fn spawn(&self, mut command: Command, timeout: Duration) -> Result<Worker, Failure> {
        command
            .arg(WORKER_COMMAND)
            .env("NO_COLOR", "1")
            .env(mend_cache::VARIABLE, mend_cache::turn_on())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // The worker gets its own process group, so that the terminal's Ctrl-C does not reach it and look like a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x200); // CREATE_NEW_PROCESS_GROUP
        let earlier_oom_kills = out_of_memory_kills();
        let mut child =
            command.spawn().map_err(|error| Failure::Failed(format!("could not start a process: {error}")))?;

        let (sender, replies) = mpsc::channel();
        if let Some(output) = child.stdout.take() {
            thread::spawn(move || {
                let marked = lines(output).filter_map(|line| Some(line.split_once(REPLY_MARK)?.1.to_owned()));
                marked.into_iter().try_for_each(|reply| sender.send(reply))
            });
        }
        let error_output = child.stderr.take().map(|errors| thread::spawn(move || ErrorOutput::of(lines(errors))));
        Ok(Worker { child, replies, error_output, earlier_oom_kills, timeout, limits: self.limits })
    }
}

fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    BufReader::new(stream).split(b'\n').map_while(Result::ok).map(|line| String::from_utf8_lossy(&line).into_owned())
}

/// A worker process. Dropping this ends the process.
pub(crate) struct Worker {
    child: Child,
    replies: Receiver<String>,
    error_output: Option<JoinHandle<ErrorOutput>>,
    earlier_oom_kills: Option<u64>,
    timeout: Duration,
    limits: WorkerLimits,
}

impl Worker {
    /// Returns the number of the protocol that the worker speaks, or `None` if it refuses the question.
    pub(crate) fn protocol(&mut self) -> Result<Option<u32>, Failure> {
        match self.ask(&Request::Hello) {
            Ok(Reply::Hello { protocol }) => Ok(Some(protocol)),
            Ok(_) | Err(Failure::Failed(_)) => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    pub(crate) fn probe(&mut self) -> Result<Renderers, Failure> {
        let Reply::Renderers(renderers) = self.ask(&Request::Probe)? else { return Err(unexpected_reply()) };
        Ok(renderers)
    }

    pub(crate) fn resolve(&mut self, selection: Selection) -> Result<Workload, Failure> {
        let Reply::Resolved { workload } = self.ask(&Request::Resolve { selection: selection.into() })? else {
            return Err(unexpected_reply());
        };
        Ok(workload)
    }

    pub(crate) fn load(&mut self, assignment: Assignment) -> Result<Adapter, Failure> {
        let Reply::Loaded { adapter } = self.ask(&Request::Load { assignment: assignment.into() })? else {
            return Err(unexpected_reply());
        };
        Ok(adapter)
    }

    /// Runs the next frames, and returns whether the scene is over.
    pub(crate) fn step(&mut self, frames: u32) -> Result<bool, Failure> {
        let Reply::Stepped { is_over, .. } = self.ask(&Request::Step { frames })? else {
            return Err(unexpected_reply());
        };
        Ok(is_over)
    }

    /// Loads a scene and starts to count its frames. Returns the adapter and the processor's features.
    pub(crate) fn load_counted(&mut self, assignment: Assignment) -> Result<(Adapter, Vec<String>), Failure> {
        let request = Request::LoadCounted { assignment: assignment.into() };
        let Reply::Counting { adapter, processor_features } = self.ask(&request)? else {
            return Err(unexpected_reply());
        };
        self.send(&Request::CountFrames)?;
        Ok((adapter, processor_features))
    }

    pub(crate) fn next_counted_frame(&mut self) -> Result<CountedFrame, Failure> {
        let Reply::Counted(frame) = self.receive(drop)? else { return Err(unexpected_reply()) };
        Ok(frame)
    }

    /// Runs all the frames that are left. About once a second, `watch` is told how many are done.
    pub(crate) fn run_to_end(&mut self, watch: impl FnMut(usize)) -> Result<(), Failure> {
        let reply = self.ask_watching(&Request::Step { frames: u32::MAX }, watch)?;
        if matches!(reply, Reply::Stepped { .. }) { Ok(()) } else { Err(unexpected_reply()) }
    }

    /// Ends the run, and returns its measurements. `adapter` is the one that `load` returned.
    pub(crate) fn finish(&mut self, adapter: Adapter) -> Result<Measured, Failure> {
        let Reply::Finished { run, late_pipelines, cpu_ms, background_jobs, idle_steps } =
            self.ask(&Request::Finish)?
        else {
            return Err(unexpected_reply());
        };
        // The peak is checked here too, because it can come and go between two polls.
        self.limits.check_memory(|| run.facts.peak_memory_mb)?;
        Ok(Measured { run, adapter, late_pipelines, cpu_ms, background_jobs, idle_steps })
    }

    pub(super) fn take_pictures(&mut self, assignment: Assignment) -> Result<Pictures, Failure> {
        let request = Request::TakePictures { assignment: assignment.into() };
        let Reply::Pictures { pictures } = self.ask(&request)? else { return Err(unexpected_reply()) };
        Ok(pictures)
    }

    pub(super) fn take_trace(&mut self, assignment: Assignment, worst_frames: Vec<u32>) -> Result<Trace, Failure> {
        let request = Request::TakeTrace { assignment: assignment.into(), worst_frames };
        let Reply::Trace { trace } = self.ask(&request)? else { return Err(unexpected_reply()) };
        Ok(trace)
    }

    pub(crate) fn load_film(&mut self, assignment: Assignment) -> Result<Adapter, Failure> {
        let request = Request::LoadFilm { assignment: assignment.into() };
        let Reply::Loaded { adapter } = self.ask(&request)? else { return Err(unexpected_reply()) };
        Ok(adapter)
    }

    /// Runs on to a frame, and returns its picture as a PNG file.
    pub(crate) fn draw(&mut self, frame: u32) -> Result<Vec<u8>, Failure> {
        let Reply::Drawn { png } = self.ask(&Request::Draw { frame })? else { return Err(unexpected_reply()) };
        Ok(png)
    }

    fn ask(&mut self, request: &Request) -> Result<Reply, Failure> {
        self.ask_watching(request, drop)
    }

    fn ask_watching(&mut self, request: &Request, watch: impl FnMut(usize)) -> Result<Reply, Failure> {
        self.send(request)?;
        self.receive(watch)
    }

    fn send(&mut self, request: &Request) -> Result<(), Failure> {
        let line = serde_json::to_string(request).map_err(garbled)? + "\n";
        if let Some(input) = &mut self.child.stdin {
            // If the worker has died, `receive` reports that with a better message than a broken pipe.
            let _ = input.write_all(line.as_bytes());
        }
        Ok(())
    }

    fn receive(&mut self, mut watch: impl FnMut(usize)) -> Result<Reply, Failure> {
        // Silence is counted in polls and not by the clock, so that a suspended job is not taken for hung.
        let mut silence = Duration::ZERO;
        while silence < self.timeout {
            if interrupt::has_come() {
                return Err(Failure::Interrupted);
            }
            self.limits.check_time()?;
            self.limits.check_memory(|| resident_mb(self.child.id()))?;
            match self.replies.recv_timeout(POLL) {
                Ok(line) => match serde_json::from_str(&line).map_err(garbled)? {
                    Reply::Alive { frames_done } => {
                        silence = Duration::ZERO;
                        frames_done.into_iter().for_each(&mut watch);
                    }
                    Reply::Failed { reason } => return Err(Failure::Failed(reason)),
                    reply => return Ok(reply),
                },
                Err(RecvTimeoutError::Timeout) => silence += POLL,
                Err(RecvTimeoutError::Disconnected) => return Err(self.exit_failure()),
            }
        }
        Err(Failure::Hung(self.timeout.as_secs()))
    }

    fn exit_failure(&mut self) -> Failure {
        let status = self.end();
        let error_output = self.error_output.take().and_then(|reader| reader.join().ok()).unwrap_or_default();
        death::cause(status, error_output, out_of_memory_kills() > self.earlier_oom_kills)
    }

    fn end(&mut self) -> std::io::Result<ExitStatus> {
        // Killing fails only if the process has already ended.
        let _ = self.child.kill();
        self.child.wait()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

fn garbled(error: serde_json::Error) -> Failure {
    Failure::Failed(format!("the runner and the run did not understand each other: {error}"))
}

fn unexpected_reply() -> Failure {
    Failure::Failed("the run answered another request than the one it was sent".into())
}
