//! Chooses the game's process among those of a capture.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use shatterbench_results::ResultsError;

use crate::stream::Stream;
use crate::{list_first_few, one_line};

/// Compositors, shells, launchers and overlays, which present beside any game and are never taken for it by default.
const BACKGROUND_PROCESSES: [&str; 13] = [
    "dwm",
    "explorer",
    "csrss",
    "applicationframehost",
    "shellexperiencehost",
    "textinputhost",
    "searchhost",
    "windowsterminal",
    "steam",
    "steamwebhelper",
    "epicwebhelper",
    "presentmon",
    "capframex",
];
/// Jaro-Winkler similarity below which a name is a different word, not a typo.
const MIN_SIMILARITY: f64 = 0.75;

/// Returns a process's name in lower case, without `.exe`.
pub(crate) fn stem(process: &str) -> String {
    let name = one_line(process).to_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name).trim().into()
}

/// Returns the swap chains of the process `wanted`, or else of the only likely game. Those without frames are dropped,
/// and the one with the most comes first.
pub(crate) fn choose(
    path: &Path,
    mut streams: Vec<Stream>,
    wanted: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<Vec<Stream>, ResultsError> {
    streams.retain(|stream| stream.timed_rows() > 0);
    streams.sort_by_key(|stream| Reverse(stream.timed_rows()));
    // Each process is represented by its swap chain with the most frames.
    let mut busiest = BTreeMap::new();
    for (index, stream) in streams.iter().enumerate() {
        busiest.entry(stem(stream.name())).or_insert(index);
    }
    let mut processes: Vec<usize> = busiest.into_values().collect();
    processes.sort_unstable();
    let listed = |indices: &[usize]| {
        list_first_few(
            indices.iter().map(|index| format!("{} ({} frames)", streams[*index].name(), streams[*index].timed_rows())),
        )
    };

    let index = match (wanted, &processes[..]) {
        (_, []) => return Err(ResultsError::invalid(path, "holds no frame with a time above 0", "capture again")),
        (None, [only]) => *only,
        (Some(_), [only]) if streams[*only].name().is_empty() => {
            notes.push("it names no process, so --process was not used".into());
            *only
        }
        (Some(wanted), _) => {
            let name = stem(wanted);
            let found = streams.iter().position(|stream| stem(&stream.process) == name || stream.process_id == name);
            found.ok_or_else(|| {
                let similarity = |stream: &Stream| strsim::jaro_winkler(&name, &stem(&stream.process));
                let likely = streams.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
                let help = match likely.filter(|stream| similarity(stream) >= MIN_SIMILARITY) {
                    Some(stream) => format!("did you mean `{}`?", one_line(&stream.process)),
                    None => "give one of these to --process".into(),
                };
                let cause = format!("has no frames of `{}`, only of {}", one_line(wanted), listed(&processes));
                ResultsError::invalid(path, cause, help)
            })?
        }
        (None, _) => {
            let (others, games): (Vec<usize>, Vec<usize>) = processes
                .iter()
                .partition(|index| BACKGROUND_PROCESSES.contains(&stem(&streams[**index].process).as_str()));
            let [game] = games[..] else {
                let cause = format!("holds several processes: {}", listed(&processes));
                return Err(ResultsError::invalid(path, cause, "choose one with --process NAME"));
            };
            notes.push(format!("took {}, not {}; --process chooses another", streams[game].name(), listed(&others)));
            game
        }
    };

    let (name, id) = (stem(streams[index].name()), streams[index].process_id.clone());
    let is_chosen_by_id = wanted.is_some_and(|wanted| stem(wanted) == id);
    streams.retain(|stream| stem(stream.name()) == name && (!is_chosen_by_id || stream.process_id == id));
    Ok(streams)
}
