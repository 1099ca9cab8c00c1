//! The result of one capacity search, in sentences that claim only what was measured.

use shatterbench_results::Outcome;
use shatterbench_results::capacity::{Capacity, CapacityStop, Curve, Point};

use crate::model::{profile_title, scope};
use crate::verdicts::{target, verb};
use crate::words::{list, number, optional};

pub(super) fn answer(capacity: &Capacity, curve: &Curve) -> String {
    let (held, above) = curve.bracket();
    let (key, target) = (&capacity.key, target(&curve.profile));
    if curve.is_unmeasured() {
        let (profile, method) = (profile_title(&curve.profile), &curve.id.method);
        return format!("{profile}: {method} was not searched, as its cost on the GPU was not measured.");
    }
    let finding = match (held, above) {
        (None, None) => "has no measured value".into(),
        (None, Some(least)) => {
            let verb = verb(least.worst.outcome());
            format!("{verb} {target} even at {key} = {}", least.value)
        }
        (Some(held), None) => format!("holds {target} to at least {key} = {}", with_bodies(held)),
        (Some(held), Some(above)) => {
            let reach = if curve.stop.is_some() { "to at least" } else { "up to" };
            let fails = if above.worst.outcome() == Outcome::Misses { "misses" } else { "is borderline" };
            format!("holds {target} {reach} {key} = {}, and {fails} at {}", with_bodies(held), above.value)
        }
    };
    let first =
        format!("{}: {} {finding} ({}).", profile_title(&curve.profile), curve.id.method, scope(&capacity.manifest));
    let worst_seed = above.or(held).filter(|point| point.seeds.len() > 1);
    let notes = [
        Some(first),
        above.or(held).map(worst_frame),
        worst_seed.map(|point| {
            format!("That is with seed {1}, the worst of {0} seeds.", point.seeds.len(), point.worst.seed)
        }),
        above.and_then(|above| beyond_borderline(curve, above)),
        held.and_then(|held| borderline_below(curve, held)),
        ending(capacity, curve),
        curve.is_unaffected().then(|| "The key made no difference: every value ended in the same state.".into()),
    ];
    notes.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Formats a value with the peak count of bodies, since a scene may make fewer pieces than its key asks for.
fn with_bodies(point: &Point) -> String {
    let bodies = point.worst.peak_bodies.map(|bodies| format!(" ({bodies:.0} bodies)"));
    format!("{}{}", point.value, bodies.unwrap_or_default())
}

/// Gives the time of the worst frame at one value, and the phase that is most to blame for it.
fn worst_frame(Point { value, worst: seed_summary, .. }: &Point) -> String {
    let (phase, frame) = (seed_summary.heaviest_phase, seed_summary.worst);
    let does_headroom_decide = seed_summary.verdict.headroom > Some(seed_summary.verdict.budget);
    let added = frame.added_ms.filter(|_| does_headroom_decide);
    format!(
        "At {value}, the worst frame takes {} ms, of which {} takes {} ms.{}",
        number(frame.frame_ms.value),
        phase.name(),
        optional(frame.phase_ms(phase).map(|ms| ms.value)),
        added.map(|ms| format!(" Destruction adds {} ms to it.", number(ms.value))).unwrap_or_default()
    )
}

/// Names the first clear miss above a borderline value, since the true limit may lie anywhere between them.
fn beyond_borderline(curve: &Curve, above: &Point) -> Option<String> {
    let miss = curve.points.iter().find(|point| point.worst.outcome() == Outcome::Misses);
    (above.worst.outcome() == Outcome::Borderline).then(|| {
        let miss = miss.map_or("no value clearly missed".into(), |miss| format!("it clearly misses at {}", miss.value));
        format!("Borderline does not count as holding; {miss}.")
    })
}

fn borderline_below(curve: &Curve, held: &Point) -> Option<String> {
    let doubtful =
        curve.points.iter().filter(|point| point.value < held.value && point.worst.outcome() != Outcome::Holds);
    let values: Vec<String> = doubtful.map(|point| point.value.to_string()).collect();
    (!values.is_empty()).then(|| format!("It was borderline at {}, though a larger value held.", list(&values)))
}

fn ending(capacity: &Capacity, curve: &Curve) -> Option<String> {
    let why = match &curve.stop {
        Some(CapacityStop::Time { limit_s }) => format!("at the limit of {limit_s} s (--max-seconds)"),
        Some(CapacityStop::Memory { value, limit_mb }) => {
            format!("because a run at {value} took over {limit_mb} MB (--max-memory-mb)")
        }
        Some(CapacityStop::Busy { value }) => {
            format!("because the machine was too busy to judge {value}; search again when it is idle")
        }
        Some(CapacityStop::Interrupted) => "because it was interrupted".into(),
        Some(CapacityStop::Failed { value, reason }) => format!("because a run at {value} failed: {reason}"),
        None if curve.bracket().1.is_some() => return None,
        None if curve.method_limit.is_some() => "at the greatest value that the method accepts".into(),
        None if capacity.ends_at_keys_limit => "at the greatest value that the scene accepts".into(),
        None => "at the value of --to".into(),
    };
    Some(format!("The search stopped {why}."))
}
