//! Joins the swap chains of a process that follow one another, and keeps apart those that present side by side.

use std::collections::BTreeSet;

use crate::list_first_few;
use crate::stream::{Present, Stream};

/// The most sequences of swap chains that are considered as the game's.
const MAX_SEQUENCES: usize = 16;
/// A swap chain is allowed one extra switch for this many of its rows. A switch is a change, from one row to the next,
/// between the chain and the sequence that it may join. A game recreates its swap chain at once, so one switch is
/// usual. But an address can come back, and an old chain's last present can be late.
const ROWS_PER_EXTRA_SWITCH: usize = 10;
/// The most extra switches between a swap chain and a sequence, however many rows the chain has.
const MAX_EXTRA_SWITCHES: usize = 8;

/// Swap chains that follow one another.
#[derive(Default)]
struct Sequence {
    chains: Vec<usize>,
    /// The ranks of the chains' rows among all of the process's rows, in order of time.
    ranks: BTreeSet<usize>,
    frames: usize,
}

impl Sequence {
    /// Returns whether a chain with rows at `ranks` alternates with this sequence seldom enough to be part of it.
    fn is_followed_by(&self, ranks: &[usize]) -> bool {
        let (Some(first), Some(last)) = (ranks.first(), ranks.last()) else { return false };
        let interruptions = ranks.windows(2).filter(|pair| self.ranks.range(pair[0]..pair[1]).next().is_some()).count();
        let ends = [self.ranks.first() < Some(first), self.ranks.last() > Some(last)];
        let switches = 2 * interruptions + ends.into_iter().filter(|has_switch| *has_switch).count();
        switches <= 1 + (ranks.len() / ROWS_PER_EXTRA_SWITCH).min(MAX_EXTRA_SWITCHES)
    }
}

/// Returns the rows of the sequence with the most frames. `chains` share a process name, and the busiest comes first.
pub(crate) fn join(mut chains: Vec<Stream>, notes: &mut Vec<String>) -> Vec<Present> {
    if chains.len() == 1 {
        return chains.remove(0).into_presents();
    }
    let mut sequences: Vec<Sequence> = Vec::new();
    for (index, (chain, ranks)) in chains.iter().zip(ranks(&chains)).enumerate() {
        let fits =
            |sequence: &Sequence| can_join(&chains[sequence.chains[0]], chain) && sequence.is_followed_by(&ranks);
        let place = sequences.iter().position(fits).unwrap_or(sequences.len());
        if place == sequences.len() && place < MAX_SEQUENCES {
            sequences.push(Sequence::default());
        }
        if let Some(sequence) = sequences.get_mut(place) {
            sequence.chains.push(index);
            sequence.ranks.extend(ranks);
            sequence.frames += chain.timed_rows();
        }
    }
    let longest = sequences.into_iter().rev().max_by_key(|sequence| sequence.frames).unwrap_or_default();
    let mut taken: Vec<&Stream> = longest.chains.iter().map(|index| &chains[*index]).collect();
    taken.sort_by_key(|chain| chain.presents()[0].line);

    let name = chains[0].name();
    let listed =
        list_first_few(taken.iter().map(|chain| format!("{} with {} frames", chain.swap_chain, chain.timed_rows())));
    if taken.len() > 1 {
        notes.push(format!("the swap chains of {name} that follow one another are one run ({listed})"));
    }
    let left_out = chains.iter().map(Stream::timed_rows).sum::<usize>() - longest.frames;
    if left_out > 0 {
        let plural = if taken.len() > 1 { "s" } else { "" };
        notes.push(format!(
            "took the busiest swap chain{plural} of {name} ({listed}); frames on its others, left out: {left_out}"
        ));
    }
    let mut presents: Vec<Present> = taken.into_iter().flat_map(Stream::presents).copied().collect();
    presents.sort_by_key(|present| present.line);
    presents
}

/// Returns whether two swap chains have the same process ID and known addresses. PresentMon gives the address 0 to
/// presents that it could not trace to a swap chain.
fn can_join(a: &Stream, b: &Stream) -> bool {
    let is_known = |chain: &Stream| chain.swap_chain.contains(|c| !matches!(c, '0' | 'x' | 'X'));
    a.process_id == b.process_id && is_known(a) && is_known(b)
}

/// Returns the ascending ranks of each chain's rows among all timed rows: by timestamp if all have one, or else by
/// line.
fn ranks(chains: &[Stream]) -> Vec<Vec<usize>> {
    let mut rows: Vec<(usize, &Present)> = Vec::new();
    for (index, chain) in chains.iter().enumerate() {
        rows.extend(chain.presents().iter().filter(|present| present.is_timed()).map(|present| (index, present)));
    }
    rows.sort_by_key(|(_, present)| present.line);
    if rows.iter().all(|(_, present)| present.timestamp.is_some()) {
        rows.sort_by(|(_, a), (_, b)| a.timestamp.unwrap_or_default().total_cmp(&b.timestamp.unwrap_or_default()));
    }
    let mut ranks = vec![Vec::new(); chains.len()];
    for (rank, (chain, _)) in rows.into_iter().enumerate() {
        ranks[chain].push(rank);
    }
    ranks
}
