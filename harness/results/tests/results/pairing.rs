//! Which frames with a break a comparison sets against each other.

use shatterbench_results::compare::{Comparison, Judgement, MetricSpan, Quantity, Rule};
use shatterbench_results::{Event, Results};

use crate::{broke, manifest, run_id, run_of};

/// Makes five runs of 100 frames of 2 ms. A frame takes 0.1 ms more for each piece that it makes.
fn side(events: &[Event]) -> Results {
    let mut frames_ms = [2.0; 100];
    events.iter().for_each(|event| frames_ms[event.frame as usize] += 0.1 * f64::from(event.pieces.unwrap()));
    let mut run = run_of(&frames_ms, None);
    run.events = events.into();
    Results::from_runs(manifest(None), &Vec::from_iter((0..5).map(|number| (run_id(number), run.clone())))).unwrap()
}

fn compare(baseline: &[Event], candidate: &[Event]) -> Comparison {
    Comparison::of(&side(baseline), &side(candidate), Rule::default()).unwrap()
}

/// Returns the cause of each pair, its frame in the candidate, and the baseline's time for it.
fn pairs(comparison: &Comparison) -> Vec<(&str, usize, f64)> {
    let breaks = comparison.cases[0].metrics.iter().filter(|metric| matches!(metric.span, MetricSpan::Break { .. }));
    let whole = breaks.filter(|metric| metric.quantity == Quantity::Frame);
    whole.map(|metric| (metric.cause.as_deref().unwrap_or_default(), metric.frames.0, metric.baseline)).collect()
}

/// Returns a level's breaks. The second bullet finds something to break only if there are many pieces.
fn level(pieces: u32) -> Vec<Event> {
    let second_bullet = (pieces > 20).then(|| broke(20, "shot.1", "wall", 1, pieces));
    let grenade = ["roof", "door", "stairs"].map(|object| broke(90, "blast.0", object, 0, 10 * pieces));
    [broke(10, "shot.0", "wall", 0, pieces)].into_iter().chain(second_bullet).chain(grenade).collect()
}

#[test]
fn fewer_pieces_pass_though_a_break_is_gone_and_more_pieces_fail() {
    let lighter = compare(&level(30), &level(10));
    assert_eq!(pairs(&lighter), [("shot.0", 10, 5.0), ("blast.0", 90, 92.0)]);
    assert_eq!((lighter.verdict, lighter.cases[0].unpaired_breaks), (Judgement::Passed, [1, 0]));
    assert_eq!(compare(&level(10), &level(30)).verdict, Judgement::Regressed);
}

#[test]
fn folders_without_causes_are_paired_by_the_frame() {
    let unnamed = |pieces| Vec::from_iter(level(pieces).into_iter().map(|event| Event { cause: None, ..event }));
    for candidate in [unnamed(10), level(10)] {
        let comparison = compare(&unnamed(30), &candidate);
        assert_eq!((pairs(&comparison), comparison.verdict), (vec![("", 10, 5.0), ("", 90, 92.0)], Judgement::Passed));
    }
}

#[test]
fn a_step_keeps_its_partner_when_it_moves_in_time() {
    let before = [broke(10, "shot.0", "wall", 0, 10), broke(50, "blast.0", "roof", 0, 80)];
    let after = [broke(5, "blast.0", "roof", 0, 80), broke(60, "shot.0", "wall", 0, 10)];
    assert_eq!(pairs(&compare(&before, &after)), [("blast.0", 5, 10.0), ("shot.0", 60, 3.0)]);
}

#[test]
fn a_step_that_breaks_another_body_has_no_partner() {
    let shots =
        |first_pieces, object| [broke(10, "shot.0", "wall", 0, first_pieces), broke(20, "shot.1", object, 1, 10)];
    assert_eq!(pairs(&compare(&shots(10, "wall"), &shots(10, "wall"))).len(), 2);
    for other in [shots(10, "door"), shots(20, "wall")] {
        assert_eq!(pairs(&compare(&shots(10, "wall"), &other)), [("shot.0", 10, 3.0)]);
    }
}

#[test]
fn collisions_are_partners_only_if_the_same_bodies_break() {
    let falls = |plates: [(u32, &str); 3]| plates.map(|(frame, plate)| broke(frame, Event::COLLISION, plate, 0, 10));
    let comparison = compare(&falls([(10, "a"), (11, "b"), (30, "c")]), &falls([(10, "a"), (10, "b"), (35, "c")]));
    assert_eq!(pairs(&comparison), [("collision, part 2", 35, 3.0)]);
}

#[test]
fn a_new_break_with_no_partner_fails_as_the_worst_frame() {
    let shot = broke(10, "shot.0", "wall", 0, 10);
    let comparison = compare(std::slice::from_ref(&shot), &[shot.clone(), broke(50, "blast.0", "roof", 0, 40)]);
    let mut regressed = comparison.cases[0].metrics.iter().filter(|metric| metric.judgement == Judgement::Regressed);
    assert!(
        comparison.verdict == Judgement::Regressed && regressed.all(|metric| metric.span == MetricSpan::WorstFrame)
    );
}
