//! Times the geometry of one break of each mesh, with no engine: cold, as the first in a process, and warm.
//!
//! `cargo run --release --example break_cost -- ../shared/props/*.glb built-in:vase`

mod stages;

use std::error::Error;
use std::process::Command;

use shatterbench_assets::Asset;
use shatterbench_fracture::{ColliderFit, Solid};

use stages::{Cost, STAGES, cost, recipe, timed};

const USAGE: &str = "usage: break_cost [--fit hull|balanced|close|unprepared] [--threads N] [--slice] FILE...";
/// The number of seeds over which each figure is the median. A cold figure takes a new process for each seed.
const SEEDS: u64 = 5;
/// The number of warm breaks with each seed, of which the quickest counts.
const REPEATS: usize = 3;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

struct Options {
    fit: Option<ColliderFit>,
    threads: usize,
    slices: bool,
    /// The seed for a child process, which breaks once and prints the milliseconds. `None` in the parent.
    cold_seed: Option<u64>,
    /// The flags as they were given, for a child process.
    flags: Vec<String>,
    files: Vec<String>,
}

fn main() -> Result<()> {
    let options = parse(std::env::args().skip(1)).ok_or(USAGE)?;
    rayon::ThreadPoolBuilder::new().num_threads(options.threads).build()?.install(|| match options.cold_seed {
        Some(seed) => {
            let solid = load(&options.files[0], &options)?.0;
            println!("{}", total_ms(&cost(&solid, &recipe(&solid, seed), options.slices)?));
            Ok(())
        }
        None => table(&options),
    })
}

fn table(options: &Options) -> Result<()> {
    let columns =
        [&["triangles", "prepare", "kB", "pieces", "hulls", "corners"][..], &STAGES, &["warm", "cold"]].concat();
    println!("{:22}{}", "times in ms", columns.iter().map(|name| format!("{name:>10}")).collect::<String>());
    let print = |name: &str, row: &[f64]| {
        let figure = |(figure, digits): (&f64, usize)| format!("{figure:10.digits$}");
        println!("{name:22}{}", row.iter().zip([0, 1, 0, 0, 0, 0, 2, 2, 2, 2]).map(figure).collect::<String>());
    };
    let mut rows = Vec::new();
    for file in &options.files {
        rows.push(row(file, options)?);
        print(file.rsplit(['/', '\\']).next().unwrap_or(file), &rows[rows.len() - 1]);
    }
    print("median", &medians(&rows));
    Ok(())
}

fn row(file: &str, options: &Options) -> Result<Vec<f64>> {
    let (solid, prepare_ms) = load(file, options)?;
    let of_seed = |seed: u64| {
        let recipe = recipe(&solid, seed);
        let mut best = cost(&solid, &recipe, options.slices)?;
        for _ in 1..REPEATS {
            let next = cost(&solid, &recipe, options.slices)?;
            best = if total_ms(&next) < total_ms(&best) { next } else { best };
        }
        let mut child = Command::new(std::env::current_exe()?);
        let cold = child.args(&options.flags).args(["--cold-seed", &seed.to_string(), file]).output()?.stdout;
        let load = [solid.triangle_count() as f64, prepare_ms, solid.prepared_bytes() as f64 / 1e3];
        let totals = [total_ms(&best), String::from_utf8(cold)?.trim().parse()?];
        Ok([&load[..], &[best.pieces as f64, best.hulls as f64, best.corners as f64], &best.stages_ms, &totals]
            .concat())
    };
    Ok(medians(&(1..=SEEDS).map(of_seed).collect::<Result<Vec<_>>>()?))
}

/// Loads and prepares a solid. Also returns the milliseconds that preparing took.
fn load(file: &str, options: &Options) -> Result<(Solid, f64)> {
    let solid = Asset::load(file, Default::default()).map_err(|error| error.to_string())?.solid;
    Ok(match options.fit {
        Some(fit) => timed(|| solid.prepared(fit)),
        None => (solid, 0.0),
    })
}

fn total_ms(cost: &Cost) -> f64 {
    cost.stages_ms.iter().sum()
}

fn medians(rows: &[Vec<f64>]) -> Vec<f64> {
    let median = |column: usize| {
        let mut figures: Vec<f64> = rows.iter().map(|row| row[column]).collect();
        figures.sort_by(f64::total_cmp);
        figures[(rows.len() - 1) / 2].midpoint(figures[rows.len() / 2])
    };
    (0..rows[0].len()).map(median).collect()
}

fn parse(mut arguments: impl Iterator<Item = String>) -> Option<Options> {
    let (flags, files) = Default::default();
    let mut options =
        Options { fit: Some(ColliderFit::default()), threads: 2, slices: false, cold_seed: None, flags, files };
    while let Some(argument) = arguments.next() {
        if argument == "--slice" {
            options.slices = true;
            options.flags.push(argument);
        } else if argument.starts_with('-') {
            let value = arguments.next()?;
            match (argument.as_str(), value.as_str()) {
                ("--fit", "hull") => options.fit = Some(ColliderFit::Hull),
                ("--fit", "balanced") => options.fit = Some(ColliderFit::Balanced),
                ("--fit", "close") => options.fit = Some(ColliderFit::Close),
                ("--fit", "unprepared") => options.fit = None,
                ("--threads", count) => options.threads = count.parse().ok()?,
                ("--cold-seed", seed) => options.cold_seed = Some(seed.parse().ok()?),
                _ => return None,
            }
            options.flags.extend([argument, value]);
        } else {
            options.files.push(argument);
        }
    }
    (!options.files.is_empty()).then_some(options)
}
