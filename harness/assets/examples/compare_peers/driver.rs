//! A peer's driver: a process that stays up between rounds and keeps its own time.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::Result;
use crate::rounds::{Batch, Contender};

pub(crate) struct Driver {
    child: Child,
    answers: BufReader<ChildStdout>,
    command: String,
}

impl Driver {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.map_err(|error| format!("{command:?} cannot start: {error}"))?;
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { child, answers, command: format!("{command:?}") })
    }

    pub(crate) fn ask(&mut self, calls: u64) -> Result<Vec<f64>> {
        writeln!(self.child.stdin.as_mut().expect("it is piped"), "{calls}")?;
        let mut line = String::new();
        if self.answers.read_line(&mut line)? == 0 {
            return Err(format!("{} ended without an answer", self.command).into());
        }
        let parse = |word: &str| word.parse().map_err(|_| format!("{} answered {line:?}", self.command).into());
        line.split_whitespace().map(parse).collect()
    }
}

impl Contender for Driver {
    fn time(&mut self, calls: u64) -> Result<Batch> {
        match self.ask(calls)?[..] {
            [seconds, pieces] => Ok(Batch { seconds, pieces: pieces as usize }),
            _ => Err(format!("{} did not answer with seconds and pieces", self.command).into()),
        }
    }
}

/// A driver that is started afresh for each call.
pub(crate) struct Cold(pub Command);

impl Contender for Cold {
    fn time(&mut self, calls: u64) -> Result<Batch> {
        (0..calls).try_fold(Batch { seconds: 0.0, pieces: 0 }, |sum, _| {
            let Batch { seconds, pieces } = Driver::start(&mut self.0)?.time(1)?;
            Ok(Batch { seconds: sum.seconds + seconds, pieces: sum.pieces + pieces })
        })
    }

    fn calls_per_turn(&mut self) -> Result<u64> {
        Ok(1)
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // `wait` first closes the driver's input, which makes the driver exit.
        let _ = self.child.wait();
    }
}
