//! The lines that a search prints as it goes.

use shatterbench_results::tune::{Settings, Tuning, TuningProgress, TuningTrial};

use super::answer::check_result;
use super::changes::{first_line, percent, title};
use crate::plain::wrapped;
use crate::words::{counted, number};

/// Returns the progress message for a step of the search, or `None` if that step needs none.
pub fn tune_progress(tuning: &Tuning, progress: TuningProgress) -> Option<String> {
    Some(match progress {
        TuningProgress::Tried(index, from) => {
            let trial = tuning.trials.get(index).filter(|trial| trial.runs <= 1)?;
            let line = format!("{}: {}", step(tuning, trial, from), figures(tuning, trial));
            wrapped(&line, &format!("{:>4}  ", index + 1), "        ")
        }
        TuningProgress::Kept(index) => {
            format!("      Continuing from trial {}: {}", index + 1, figures(tuning, &tuning.trials[index]))
        }
        TuningProgress::BackwardPass => "Undoing the changes that are not needed:".into(),
        TuningProgress::Confirming => {
            format!("Confirming on {}:", counted(tuning.seeds_to_confirm as u64, "fresh seed"))
        }
        TuningProgress::Checked => wrapped(&check_result(tuning.checks.last()?), "      ", "        "),
        TuningProgress::Attributing => "Measuring what each change saves:".into(),
    })
}

/// Says how a trial's settings differ from the settings `from`.
fn step(tuning: &Tuning, trial: &TuningTrial, from: &Settings) -> String {
    let titles = |settings: Settings| Vec::from_iter(settings.changes().iter().map(|change| title(tuning, change)));
    match (titles(trial.settings.beyond(from)), titles(from.beyond(&trial.settings))) {
        (added, _) if !added.is_empty() => added.join(", "),
        (_, removed) if !removed.is_empty() => format!("without {}", removed.join(", ")),
        _ if *from == Settings::default() => format!("no change, with seed {}", trial.seed),
        _ => format!("the changes so far, with seed {}", trial.seed),
    }
}

fn figures(tuning: &Tuning, trial: &TuningTrial) -> String {
    match &trial.failure {
        Some(reason) => format!("ruled out, because {}", first_line(reason)),
        None => format!("{} ms, {} given up", number(trial.worst_ms()), percent(tuning.loss(trial))),
    }
}
