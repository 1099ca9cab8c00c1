//! Checks the intervals on jobs that are drawn from a pool of runs with a known answer: every ratio is 1, or no time is
//! added.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use shatterbench_results::stats::{Estimate, median};
use shatterbench_results::{Case, Event, EventKind, Figure, Ratios, Results, RunId, Summary};

const RESAMPLED_JOBS: usize = 2000;
/// The most rounds that are added to a job: about as many as the default job has time for in its minute.
const FURTHER_ROUNDS: usize = 4;
/// The frame of the break that is added to runs with none. The window scene breaks in this frame.
const PRETENDED_BREAK: u32 = 33;

pub(crate) fn print(pool: &Path, runs: usize) -> Result<()> {
    let pool = Results::read(pool)?;
    for cases in pool.cases.chunk_by(|a, b| a.id.profile == b.id.profile) {
        let rounds = cases[0].runs().len();
        ensure!(
            pool.manifest.missing.is_empty() && (1..=rounds).contains(&runs),
            "the pool is too small, or cut short"
        );
        let (mut jobs, mut start) = (Vec::new(), 0);
        while start + runs <= rounds {
            let job = job_with_extra_rounds(&pool, cases, start, runs, &vec![false; rounds])?;
            start += job.cases[0].runs().len();
            jobs.push(job);
        }
        println!("{}: {} separate jobs of {runs} runs", cases[0].id.profile, jobs.len());
        if cases[0].impact_frame().is_none() {
            print_added(&jobs);
            continue;
        }
        print_ratios(jobs.iter().map(ratios).collect());

        println!("{RESAMPLED_JOBS} jobs from any round on, with the names in each round shuffled");
        let mut random = Pcg64Mcg::seed_from_u64(1);
        let resampled = (0..RESAMPLED_JOBS).map(|_| {
            let swaps: Vec<bool> = (0..rounds).map(|_| random.random()).collect();
            Ok(ratios(&job_with_extra_rounds(&pool, cases, random.random_range(0..=rounds - runs), runs, &swaps)?))
        });
        print_ratios(resampled.collect::<Result<_>>()?);
    }
    Ok(())
}

/// Draws a job from the pool, adding rounds while its ratio's interval is wide, as the default job does. `swaps` says
/// for each round of the pool whether the methods' runs are swapped.
fn job_with_extra_rounds(pool: &Results, cases: &[Case], start: usize, runs: usize, swaps: &[bool]) -> Result<Results> {
    let mut end = start + runs;
    loop {
        let job = job(pool, cases, start..end, swaps)?;
        if end == swaps.len().min(start + runs + FURTHER_ROUNDS)
            || !Ratios::among(&job.cases).iter().any(Ratios::needs_more_runs)
        {
            return Ok(job);
        }
        end += 1;
    }
}

fn job(pool: &Results, cases: &[Case], rounds: Range<usize>, swaps: &[bool]) -> Result<Results> {
    let mut all = Vec::new();
    for round in rounds {
        let shift = usize::from(swaps[round]);
        for (index, case) in cases.iter().enumerate() {
            let mut run = cases[(index + shift) % cases.len()].runs()[round].clone();
            if case.impact_frame().is_none() {
                let (frame, kind, object) = (PRETENDED_BREAK, EventKind::Break, String::new());
                run.events.push(Event {
                    frame,
                    kind,
                    object,
                    position: [0.0; 3],
                    depth: None,
                    pieces: None,
                    cause: None,
                });
            }
            all.push((RunId { case: case.id.clone(), run: round as u32 }, run));
        }
    }
    Ok(Results::from_runs(pool.manifest.clone(), &all)?)
}

fn ratios(job: &Results) -> [Option<Estimate>; Figure::ALL.len()] {
    let ratios = Ratios::among(&job.cases);
    Figure::ALL.map(|figure| ratios.first()?.get(figure))
}

fn print_ratios(jobs: Vec<[Option<Estimate>; Figure::ALL.len()]>) {
    for (index, figure) in Figure::ALL.into_iter().enumerate() {
        let ratios = || jobs.iter().filter_map(|job| job[index]);
        let half_widths =
            || ratios().map(|ratio| 100.0 * (ratio.high() / ratio.value - 1.0).max(1.0 - ratio.low() / ratio.value));
        println!(
            "  {:<24} holds 1 in {}; median ±{:.1}%, within ±8% in {}",
            figure.name(),
            ratios().filter(|ratio| !ratio.excludes(1.0)).count(),
            median(half_widths().collect()).unwrap_or(f64::NAN),
            half_widths().filter(|percent| *percent <= 8.0).count()
        );
    }
}

fn print_added(jobs: &[Results]) {
    for summary in jobs.iter().flat_map(|job| &job.cases).map(Summary::of) {
        let Some((added, quiet_ms)) = summary.worst.added_ms.zip(summary.quiet_ms) else { continue };
        println!(
            "  adds {:.3} ms ({:.3} to {:.3}) to a quiet frame of {quiet_ms:.3}; the plain maximum adds {:.3}",
            added.value,
            added.low(),
            added.high(),
            summary.worst.frame_ms.value - quiet_ms
        );
    }
}
