//! The counted gate: one count of each side, and more seeds only where the pieces fall another way.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use shatterbench_results::compare::{
    CaseComparison, Comparison, Judgement, MIN_RUNS, Rule, SEED_CHECKS, unlike_counts, unmatched,
};
use shatterbench_results::{CaseId, Counts, Warning, claim_folder};

use super::sides::{Side, cases_in_common};
use crate::console;
use crate::counting::{Counter, Valgrind};
use crate::runner::interrupt;

/// If this many seeds all end in the same state, the scene has no random pattern, and more seeds would add nothing.
const SEEDS_TO_SEE_A_NEW_FALL: usize = 3;

pub(crate) enum Baseline<'a> {
    Side(&'a Side),
    Stored { folder: &'a Path, counts: Box<Counts> },
}

/// The baseline's counts, as they are made or as they were stored.
enum Reference<'a> {
    Live(Box<Counter<'a>>),
    Stored(Box<Counts>),
}

impl Reference<'_> {
    fn counts(&self) -> &Counts {
        match self {
            Self::Live(counter) => &counter.counts,
            Self::Stored(counts) => counts,
        }
    }

    fn can_give(&self, case: &CaseId, seed: u64) -> bool {
        matches!(self, Self::Live(_)) || self.counts().runs_of(case).any(|run| run.seed == seed)
    }
}

pub(crate) struct CountedGate<'a> {
    baseline: Reference<'a>,
    candidate: Counter<'a>,
    /// What the verdict calls the baseline and the candidate.
    descriptions: [String; 2],
    /// The cases that both the baseline and the candidate have.
    cases: Vec<CaseId>,
    first_seed: u64,
    warnings: Vec<Warning>,
}

impl<'a> CountedGate<'a> {
    pub(crate) fn new(
        valgrind: &Valgrind,
        baseline: Baseline<'a>,
        candidate: &'a Side,
        first_seed: u64,
        label: Option<&String>,
    ) -> Result<Self> {
        let counter_of = |side: &'a Side| {
            Counter::new(valgrind.clone(), &side.launcher, side.workload.clone(), first_seed, label.cloned())
        };
        let (before, description, mut baseline) = match baseline {
            Baseline::Side(side) => {
                let counter = counter_of(side);
                (counter.cases(), side.description(), Reference::Live(counter.into()))
            }
            Baseline::Stored { folder, counts } => {
                let description = format!("{}, counted at {}", folder.display(), counts.manifest.started);
                (counts.first_runs().map(|run| run.case.clone()).collect(), description, Reference::Stored(counts))
            }
        };
        let (descriptions, mut candidate) = ([description, candidate.description()], counter_of(candidate));
        let cases = cases_in_common(&before, &candidate.cases())?;
        ensure!(
            cases.iter().all(|case| baseline.can_give(case, first_seed)),
            "the stored baseline was not counted with seed {first_seed}\n  help: pass --seed {}",
            baseline.counts().manifest.seed
        );
        candidate.plan(&cases, 1);
        if let Reference::Live(counter) = &mut baseline {
            counter.plan(&cases, 1);
        }
        let warnings = unmatched(&before, &candidate.cases());
        Ok(Self { baseline, candidate, descriptions, cases, first_seed, warnings })
    }

    /// Counts every case once, and then the undecided ones with further seeds until `time_limit` is up.
    pub(crate) fn run(&mut self, rule: Rule, time_limit: Duration) -> Result<Comparison> {
        let (start, rule) = (Instant::now(), Rule { checks: SEED_CHECKS.len() + 1, ..rule });
        let (mut seeds, mut open_cases) = (0, self.cases.clone());
        loop {
            let seed = self.first_seed.wrapping_add(seeds as u64);
            open_cases.iter().try_for_each(|case| self.count(case, seed))?;
            seeds += 1;

            let comparison = self.judge(rule)?;
            let is_check = SEED_CHECKS.contains(&seeds);
            // A verdict is final only if it is exact, or if it has an interval and the number of seeds is one of the
            // planned checks.
            let is_settled =
                |case: &CaseComparison| case.over_seeds.is_none_or(|it| is_check && it.distinct >= MIN_RUNS);
            let has =
                |case: &CaseComparison, judgement| case.metrics.iter().any(|metric| metric.judgement == judgement);
            let needs_more = |case: &CaseComparison| {
                let has_new_falls =
                    case.over_seeds.is_some_and(|it| it.distinct > 1 || seeds < SEEDS_TO_SEE_A_NEW_FALL);
                let is_open = !is_settled(case) || has(case, Judgement::Inconclusive);
                has_new_falls && is_open && self.baseline.can_give(&case.id, seed.wrapping_add(1))
            };
            open_cases.retain(|id| comparison.cases.iter().any(|case| case.id == *id && needs_more(case)));
            let is_clear = comparison.cases.iter().any(|case| is_settled(case) && has(case, Judgement::Regressed));
            if is_clear || open_cases.is_empty() || Some(&seeds) == SEED_CHECKS.last() || start.elapsed() >= time_limit
            {
                return Ok(comparison);
            } else if seeds == 1 {
                console::note("The pieces fell another way on the two sides, so more seeds are counted.");
            }
        }
    }

    /// Counts both sides at once, since one cannot disturb the other's count.
    fn count(&mut self, case: &CaseId, seed: u64) -> Result<()> {
        console::note(format_args!("Counting {case}, seed {seed}"));
        let Self { baseline, candidate, .. } = self;
        let (before, after) = std::thread::scope(|scope| {
            let before = scope.spawn(|| match baseline {
                Reference::Live(counter) => counter.count(case, seed),
                Reference::Stored(_) => Ok(()),
            });
            let after = candidate.count(case, seed);
            (before.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), after)
        });
        // The user did not choose the added seeds, so a scene that fails with one of them is no fault of the candidate.
        if let Some(error) = before.as_ref().err().filter(|_| seed != self.first_seed && !interrupt::has_come()) {
            self.warnings
                .push(Warning::Text(format!("{case}: seed {seed} was left out, since the baseline fails: {error}")));
            return Ok(());
        }
        after.map_err(|error| anyhow!("{case}: the candidate: {error}"))?;
        before.map_err(|error| anyhow!("{case}: the baseline: {error}"))?;

        // Two live sides may differ in their compiler on purpose. The verdict then names that.
        let unlike = unlike_counts(baseline.counts(), &candidate.counts);
        ensure!(
            unlike.is_empty() || matches!(baseline, Reference::Live(_)),
            "the stored baseline was not counted as the candidate is:\n  {}\n  \
             help: count the baseline again with `shatterbench count`, or give --baseline a git ref",
            unlike.join("\n  ")
        );
        Ok(())
    }

    fn judge(&self, rule: Rule) -> Result<Comparison> {
        let comparison = Comparison::of_counts(self.baseline.counts(), &self.candidate.counts, rule);
        let mut comparison = comparison.context("nothing was counted")?;
        [comparison.baseline, comparison.candidate] = self.descriptions.clone();
        // A case that only one side has is never counted, so the comparison cannot find it. The gate's own warnings
        // list such cases.
        comparison.warnings.retain(|warning| !matches!(warning, Warning::Unmatched { .. }));
        comparison.warnings.splice(..0, self.warnings.iter().cloned());
        Ok(comparison)
    }

    /// Writes the counts and profiles of each side that ran.
    pub(crate) fn store(&self, parent: &Path) -> Result<()> {
        let baseline =
            if let Reference::Live(counter) = &self.baseline { Some(("baseline", &**counter)) } else { None };
        let sides = baseline.into_iter().chain([("candidate", &self.candidate)]);
        for (role, counter) in sides.filter(|(_, counter)| !counter.counts.runs.is_empty()) {
            claim_folder(&parent.join(role))?;
            counter.store(&parent.join(role))?;
        }
        Ok(())
    }
}
