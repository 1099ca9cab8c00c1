//! Breaks meshes with many seeds and checks every piece. `scripts/sweep-meshes` runs it.

mod checker;

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use checker::{Method, Sweep};

const USAGE: &str = "usage: scripts/sweep-meshes [--seeds N | --seed S] [FILE...]";
const DEFAULT_SEEDS: u64 = 100;

struct Options {
    seeds: RangeInclusive<u64>,
    files: Vec<PathBuf>,
}

fn main() -> ExitCode {
    let Options { seeds, files } = match parse(std::env::args_os().skip(1)) {
        Ok(options) => options,
        Err(cause) => {
            eprintln!("{cause}\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    let failures: usize = files.iter().map(|file| count_failures(file, &seeds)).sum();
    println!("Failures: {failures}");
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn count_failures(file: &Path, seeds: &RangeInclusive<u64>) -> usize {
    let sweep = match Sweep::of(file) {
        Ok(sweep) => sweep,
        Err(error) => {
            println!("FAILED to load {error}");
            return 1;
        }
    };
    let run = |method| {
        let tally = sweep.run(method, seeds.clone());
        println!("{}", sweep.report(method, &tally));
        tally.failures.len()
    };
    let views = sweep.compare_views(*seeds.start());
    match &views {
        Ok(figures) => println!("{figures}"),
        Err(fault) => println!("FAILED {fault}"),
    }
    usize::from(views.is_err()) + Method::ALL.into_iter().map(run).sum::<usize>()
}

fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Options, String> {
    let mut options = Options { seeds: 1..=DEFAULT_SEEDS, files: Vec::new() };
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some(flag @ ("--seeds" | "--seed")) => {
                let number = arguments.next().and_then(|text| text.to_str()?.parse().ok()).filter(|&number| number > 0);
                let last = number.ok_or_else(|| format!("{flag} takes a whole number above 0"))?;
                options.seeds = if flag == "--seed" { last..=last } else { 1..=last };
            }
            Some(flag) if flag.starts_with('-') => return Err(format!("there is no option {flag}")),
            _ => options.files.push(argument.into()),
        }
    }
    if options.files.is_empty() {
        options.files = shared_meshes().ok_or("../shared/meshes is absent or empty, so name the files to break")?;
    }
    Ok(options)
}

fn shared_meshes() -> Option<Vec<PathBuf>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/meshes").canonicalize().ok()?;
    let mut files: Vec<_> = folder.read_dir().ok()?.map(|entry| Some(entry.ok()?.path())).collect::<Option<_>>()?;
    files.sort();
    (!files.is_empty()).then_some(files)
}
