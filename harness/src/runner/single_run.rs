use super::{Failure, Launcher, LoadMeter, Measured};
use crate::protocol::Assignment;

/// Makes one run alone, and asks for all its frames at once. During a long run, `watch` is called with the number of
/// frames done.
pub(crate) fn make_run(
    launcher: &Launcher,
    assignment: Assignment,
    watch: impl FnMut(usize),
) -> Result<Measured, Failure> {
    let meter = LoadMeter::start();
    let mut worker = launcher.start()?;
    let adapter = worker.load(assignment)?;
    worker.run_to_end(watch)?;
    let mut measured = worker.finish(adapter)?;
    Measured::note_background([&mut measured], meter);
    Ok(measured)
}
