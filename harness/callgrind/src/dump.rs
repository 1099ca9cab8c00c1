//! Reads one of callgrind's files, as "Callgrind Format Specification" in valgrind's manual defines them.

use std::collections::{BTreeMap, HashMap};

use crate::{FunctionId, Functions};

/// Why a dump could not be read.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DumpError {
    /// A line does not follow the format.
    #[error("line {0} is not in callgrind's format")]
    Malformed(usize),
    /// The counts do not add up to the file's own total, as when the disk is full.
    #[error("it is cut short")]
    CutShort,
}

/// All calls from one function to another.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Calls {
    pub count: u64,
    /// The instructions of the callee and of all that it called.
    pub inclusive: u64,
}

/// The instructions that ran between two requests.
#[derive(Debug, Default)]
pub struct Dump {
    /// The instructions in each function's own code.
    pub(crate) own: BTreeMap<FunctionId, u64>,
    /// The calls, by caller and then callee.
    pub(crate) calls: BTreeMap<(FunctionId, FunctionId), Calls>,
}

impl Dump {
    /// Reads a file that has one position and one event on each cost line, as [`command`](crate::command) asks for.
    pub fn parse(text: &str, functions: &mut Functions) -> Result<Self, DumpError> {
        let mut reader = Reader::default();
        for (line, number) in text.lines().zip(1..) {
            reader.read(line, functions).ok_or(DumpError::Malformed(number))?;
        }
        if reader.total == Some(reader.dump.instructions()) { Ok(reader.dump) } else { Err(DumpError::CutShort) }
    }

    /// Returns the count of all instructions.
    pub fn instructions(&self) -> u64 {
        self.own.values().sum()
    }
}

#[derive(Default)]
struct Reader<'a> {
    dump: Dump,
    /// A file names a function once, as `(12) name`, and from then on as `(12)`.
    abbreviations: HashMap<&'a str, FunctionId>,
    caller: Option<FunctionId>,
    callee: Option<FunctionId>,
    /// The count on a `calls=` line. The next cost line is the inclusive cost of those calls.
    pending_calls: Option<u64>,
    total: Option<u64>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, line: &'a str, functions: &mut Functions) -> Option<()> {
        if line.starts_with(|first: char| first.is_ascii_digit() || "+-*".contains(first)) {
            let cost = line.split(' ').nth(1).map_or(Some(0), |cost| cost.parse().ok())?;
            self.add(cost)?;
        } else if let Some(name) = line.strip_prefix("fn=") {
            self.caller = Some(self.function(name, functions)?);
        } else if let Some(name) = line.strip_prefix("cfn=") {
            self.callee = Some(self.function(name, functions)?);
        } else if let Some(calls) = line.strip_prefix("calls=") {
            self.pending_calls = Some(calls.split(' ').next()?.parse().ok()?);
        } else if let Some(total) = line.strip_prefix("totals:") {
            self.total = Some(total.trim().parse().ok()?);
        }
        Some(())
    }

    fn add(&mut self, cost: u64) -> Option<()> {
        match self.pending_calls.take() {
            None => *self.dump.own.entry(self.caller?).or_default() += cost,
            Some(count) => {
                let calls = self.dump.calls.entry((self.caller?, self.callee?)).or_default();
                calls.count += count;
                calls.inclusive += cost;
            }
        }
        Some(())
    }

    fn function(&mut self, name: &'a str, functions: &mut Functions) -> Option<FunctionId> {
        let (number, symbol) = name.split_once(')')?;
        if let Some(symbol) = symbol.strip_prefix(' ') {
            self.abbreviations.insert(number, functions.id_of(symbol));
        }
        self.abbreviations.get(number).copied()
    }
}
