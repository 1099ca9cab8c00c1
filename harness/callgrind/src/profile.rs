//! Sums dumps into one file in callgrind's format, with a column for each kind of work.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use crate::{Dump, FunctionId, Functions};

/// The sum of many dumps. Its first column, `Ir`, counts every instruction, and each other column counts some dumps.
#[derive(Debug)]
pub struct Profile {
    columns: Vec<&'static str>,
    functions: BTreeMap<FunctionId, FunctionCosts>,
}

#[derive(Debug, Default)]
struct FunctionCosts {
    own: Vec<u64>,
    /// The count of calls to each callee, and their inclusive cost.
    calls: BTreeMap<FunctionId, (u64, Vec<u64>)>,
}

impl Profile {
    /// Returns an empty profile with these columns after `Ir`. Each name is one word.
    pub fn new(columns: impl IntoIterator<Item = &'static str>) -> Self {
        Self { columns: ["Ir"].into_iter().chain(columns).collect(), functions: BTreeMap::new() }
    }

    /// Adds a dump to `Ir` and to the named columns.
    pub fn add(&mut self, dump: &Dump, columns: &[&str]) {
        let is_counted: Vec<bool> = self.columns.iter().map(|name| *name == "Ir" || columns.contains(name)).collect();
        let add = |sums: &mut Vec<u64>, cost: u64| {
            sums.resize(is_counted.len(), 0);
            sums.iter_mut().zip(&is_counted).filter(|(_, is_counted)| **is_counted).for_each(|(sum, _)| *sum += cost);
        };
        for (function, cost) in &dump.own {
            add(&mut self.functions.entry(*function).or_default().own, *cost);
        }
        for (&(caller, callee), calls) in &dump.calls {
            let (count, inclusive) = self.functions.entry(caller).or_default().calls.entry(callee).or_default();
            *count += calls.count;
            add(inclusive, calls.inclusive);
        }
    }

    /// Returns the file's text. `title` stands where callgrind would name the command.
    pub fn text(&self, functions: &Functions, title: &str) -> String {
        let (title, columns) = (title.replace(char::is_control, " "), self.columns.join(" "));
        let sum = |column: usize| self.functions.values().filter_map(|costs| costs.own.get(column)).sum::<u64>();
        let summary = (0..self.columns.len()).map(|column| sum(column).to_string()).collect::<Vec<_>>().join(" ");
        let mut text =
            format!("# callgrind format\nversion: 1\ncmd: {title}\nevents: {columns}\nsummary: {summary}\n\nfl=???\n");
        let mut named = HashSet::new();
        // Viewers merge functions of one name, and would then see recursion between the instances of a generic one.
        let mut name = |id: FunctionId| match named.insert(id) {
            true => format!("({0}) {1} #{0}", id.0, functions[id].name),
            false => format!("({})", id.0),
        };
        let line = |costs: &[u64]| costs.iter().fold("0".to_owned(), |line, cost| format!("{line} {cost}"));
        for (function, FunctionCosts { own, calls }) in &self.functions {
            // Writing to a `String` cannot fail.
            let _ = writeln!(text, "\nfn={}\n{}", name(*function), line(own));
            for (callee, (count, inclusive)) in calls {
                // A call that began before the counting did has a cost, and a count of 0 that viewers would misread.
                let _ = writeln!(text, "cfn={}\ncalls={} 0\n{}", name(*callee), count.max(&1), line(inclusive));
            }
        }
        text
    }
}
