//! Charges the cost of support code, such as `malloc` or a sort, to the functions that called it.
//!
//! A slowdown is often one more allocation or copy. By each function's own instructions, `malloc` would be blamed.

use std::collections::BTreeMap;

use crate::{Dump, FunctionId, Functions};

/// The most calls through which a cost is passed up. A recursion would pass it round for ever.
const MAX_DEPTH: usize = 64;

impl Dump {
    /// Returns each function's own instructions, together with those of the support code that it called.
    ///
    /// Callgrind records pairs of caller and callee, and not whole stacks. So a function's cost is shared among its
    /// callers in proportion to the inclusive cost of their calls, as gprof does with counts of calls.
    pub fn attributed(&self, functions: &Functions) -> BTreeMap<FunctionId, f64> {
        let mut callers = BTreeMap::<FunctionId, Vec<(FunctionId, f64)>>::new();
        for (&(caller, callee), calls) in &self.calls {
            if functions[callee].krate.is_none() && caller != callee && calls.inclusive > 0 {
                callers.entry(callee).or_default().push((caller, calls.inclusive as f64));
            }
        }
        let mut charged = BTreeMap::new();
        let mut moving: BTreeMap<FunctionId, f64> = self.own.iter().map(|(id, cost)| (*id, *cost as f64)).collect();
        for depth in 1..=MAX_DEPTH {
            for (function, cost) in std::mem::take(&mut moving) {
                let Some(callers) = callers.get(&function).filter(|_| depth < MAX_DEPTH) else {
                    *charged.entry(function).or_default() += cost;
                    continue;
                };
                let all: f64 = callers.iter().map(|(_, inclusive)| inclusive).sum();
                for (caller, inclusive) in callers {
                    *moving.entry(*caller).or_default() += cost * inclusive / all;
                }
            }
        }
        charged
    }
}
