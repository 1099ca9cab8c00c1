//! Times the fracture crate beside its peers. `scripts/compare-peers` builds those, and then runs this.

mod driver;
mod ours;
mod pinata;
mod rounds;
mod scaling;
mod serve;
mod table;
mod voro;

use std::path::PathBuf;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Setup {
    rounds: usize,
    /// The folder of the peers' drivers, ready to run.
    built: PathBuf,
    meshes: PathBuf,
}

fn main() -> ExitCode {
    let outcome = compare(&std::env::args().skip(1).collect::<Vec<_>>());
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn compare(arguments: &[String]) -> Result<()> {
    if let [flag, rest @ ..] = arguments
        && flag == serve::FLAG
    {
        return serve::serve(rest);
    }
    let [rounds, built, meshes, parts @ ..] = arguments else { return Err("run scripts/compare-peers".into()) };
    let setup = Setup { rounds: rounds.parse()?, built: built.into(), meshes: meshes.into() };
    println!("Each time and ratio is the median of {rounds} interleaved rounds, with their range in brackets.");
    println!("Both sides use one thread. Warm is after a second of calls; cold is the first call in a new process.");
    parts.iter().try_for_each(|part| match part.as_str() {
        "voro" => voro::compare(&setup),
        "pinata" => pinata::compare(&setup),
        "scaling" => scaling::compare(&setup),
        _ => Err(format!("there is no part called {part}").into()),
    })
}
