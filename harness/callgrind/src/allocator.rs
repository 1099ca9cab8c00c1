//! Counts each call of the memory allocator as a fixed number of instructions.
//!
//! What `malloc` really runs depends on the state of the heap, and so on every hash seed and every allocation since the
//! program began. That alone moves the count of one frame by about 1% from run to run.

use std::collections::BTreeSet;

use crate::{Dump, FunctionId, Functions};

/// The instructions that one call counts as. It is the mean of glibc 2.36's calls in the frames of the window scene.
pub const ALLOCATOR_CALL: u64 = 130;

/// The functions through which Rust's system allocator enters the C library.
const ENTRY_POINTS: [&str; 5] = ["malloc", "calloc", "realloc", "free", "posix_memalign"];

impl Dump {
    /// Replaces all that ran inside the allocator with [`ALLOCATOR_CALL`] instructions for each call of it.
    pub fn with_fixed_allocations(mut self, functions: &Functions) -> Self {
        // A versioned symbol ends in, say, `@@GLIBC_2.2.5`.
        let is_entry =
            |id: FunctionId| functions[id].name.split('@').next().is_some_and(|it| ENTRY_POINTS.contains(&it));
        let inside = self.reached_from(self.own.keys().copied().filter(|id| is_entry(*id)).collect());
        let from_outside = self.calls.keys().filter(|(caller, _)| !inside.contains(caller));
        let shared: BTreeSet<FunctionId> =
            from_outside.map(|(_, callee)| *callee).filter(|id| !is_entry(*id)).collect();

        self.own.retain(|id, _| !inside.contains(id) || shared.contains(id));
        self.calls.retain(|(caller, callee), calls| {
            if inside.contains(caller) {
                // The program calls `memcpy` and `memset` too, and keeps its own share of them.
                self.own.entry(*callee).and_modify(|own| {
                    *own -= if shared.contains(callee) { calls.inclusive.min(*own) } else { 0 };
                });
            } else if is_entry(*callee) {
                calls.inclusive = calls.count * ALLOCATOR_CALL;
                *self.own.entry(*callee).or_default() += calls.inclusive;
            }
            !inside.contains(caller)
        });
        self
    }

    /// Returns these functions, and all that they call, directly or not.
    fn reached_from(&self, mut pending: Vec<FunctionId>) -> BTreeSet<FunctionId> {
        let mut reached = BTreeSet::new();
        while let Some(caller) = pending.pop() {
            if reached.insert(caller) {
                let calls = self.calls.range((caller, FunctionId(0))..=(caller, FunctionId(usize::MAX)));
                pending.extend(calls.map(|((_, callee), _)| *callee));
            }
        }
        reached
    }
}
