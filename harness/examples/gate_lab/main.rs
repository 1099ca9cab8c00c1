//! The tools with which scripts/calibrate-gate and scripts/check-intervals measure how often a verdict is wrong.
//!
//! `gate_lab rates POOL EXPECTED` applies the gate's rule to blocks of a pool of pairs, and `gate_lab control POOL RUNS`
//! makes a job's figures from each block of a pool of runs. With any other arguments this is the harness, slowed in the
//! way that `GATE_LAB_SLOWDOWN` names, and with `voronoi` under a second name, `twin`.

mod control;
mod rates;
mod slowed;

use std::process::ExitCode;

fn main() -> anyhow::Result<ExitCode> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [command, pool, expected] if command == "rates" => {
            rates::print(pool.as_ref(), expected).map(|()| ExitCode::SUCCESS)
        }
        [command, pool, runs] if command == "control" => {
            control::print(pool.as_ref(), runs.parse()?).map(|()| ExitCode::SUCCESS)
        }
        _ => Ok(shatterbench::main(slowed::methods(&std::env::var("GATE_LAB_SLOWDOWN").unwrap_or_default())?)),
    }
}
