//! The worker's side of a counted run: it tells callgrind where each phase ends.

use std::cell::RefCell;

use anyhow::Result;
use shatterbench_callgrind::Request;
use shatterbench_replay::Replay;
use shatterbench_results::COUNTED_PHASES;

use crate::protocol::CountedFrame;

/// The number of callgrind dumps that are reserved for a frame, one for each stretch of one phase. It is more than a
/// frame has, so that noting a dump does not allocate inside the frame.
const MAX_DUMPS: usize = 64;

pub(super) fn count_frame(replay: &mut Replay) -> Result<CountedFrame> {
    let dumps = RefCell::new(Vec::with_capacity(MAX_DUMPS));
    replay.step_profiled(
        || Request::Zero.send(),
        |phase| {
            Request::Dump.send();
            dumps.borrow_mut().extend(COUNTED_PHASES.iter().position(|counted| *counted == phase));
        },
    )?;
    Ok(CountedFrame { dumps: dumps.take(), has_break: replay.has_just_broken(), is_last: replay.is_over() })
}
