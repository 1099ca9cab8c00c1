use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use shatterbench_results::stats::{
    fisher_test, holm, median_estimate, percentile, ratio_estimate, share_estimate, sign_test,
};

#[test]
fn percentiles_interpolate_as_numpy_does() {
    let values = [15.0, 20.0, 35.0, 40.0, 50.0];
    let found = [0.0, 40.0, 50.0, 99.0, 100.0].map(|percent| percentile(&values, percent).unwrap());
    assert!(found.iter().zip([15.0, 29.0, 35.0, 49.6, 50.0]).all(|(found, expected)| (found - expected).abs() < 1e-12));
    assert_eq!(percentile(&[], 50.0), None);
}

#[test]
fn the_medians_interval_has_the_ranks_of_the_sign_tests_table() {
    for (count, low, high) in
        [(2, 1, 2), (6, 1, 6), (9, 2, 8), (15, 4, 12), (20, 6, 15), (100, 40, 61), (1000, 469, 532)]
    {
        let estimate = median_estimate((1..=count).rev().map(f64::from).collect()).unwrap();
        assert_eq!(estimate.interval, Some((low.into(), high.into())), "{count} values");
    }
    assert_eq!(median_estimate(vec![3.0]).unwrap().interval, None);
}

#[test]
fn intervals_cover_the_truth_on_skewed_times() {
    const TRIALS: u32 = 300;
    let mut random = Pcg64Mcg::seed_from_u64(1);
    // The times have a floor of 1 and an exponential tail, so their median is 1 + ln 2.
    let mut sample = |scale: f64| (0..15).map(|_| scale * (1.0 - random.random::<f64>().ln())).collect::<Vec<_>>();
    let (mut medians, mut ratios) = (0, 0);
    for _ in 0..TRIALS {
        let median = median_estimate(sample(1.0)).unwrap();
        medians += u32::from((median.low()..median.high()).contains(&(1.0 + std::f64::consts::LN_2)));
        let ratio = ratio_estimate(&sample(3.0), &sample(1.0), 0.95).unwrap();
        ratios += u32::from((ratio.low()..ratio.high()).contains(&3.0));
    }
    for covered in [medians, ratios] {
        assert!((0.93..0.995).contains(&(f64::from(covered) / f64::from(TRIALS))), "{covered} of {TRIALS}");
    }
}

#[test]
fn the_ratios_interval_has_the_ranks_of_the_mann_whitney_table() {
    for (above, below, critical) in [(6, 6, 5), (8, 10, 17), (10, 10, 23), (15, 15, 64), (20, 20, 127)] {
        // Every pair has its own ratio, whose logarithm is a hundredth of its rank.
        let sample = |count: u32, step: f64| (0..count).map(|at| (step * f64::from(at)).exp()).collect::<Vec<_>>();
        let ratio = ratio_estimate(&sample(above, 0.01 * f64::from(below)), &sample(below, -0.01), 0.95).unwrap();
        let ranks = [ratio.low(), ratio.high()].map(|end| (100.0 * end.ln()).round() as u32);
        assert_eq!(ranks, [critical, above * below - 1 - critical]);
    }
    assert_eq!(ratio_estimate(&[2.0; 5], &[1.0; 9], 0.95).unwrap().interval, None);
    assert_eq!(ratio_estimate(&[2.0], &[0.0], 0.95), None);
}

fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-6 * expected, "{found} is not {expected}");
}

#[test]
fn the_sign_test_and_its_interval_are_those_of_scipys_binomtest() {
    for (first, second, p, low, high) in [
        (16, 3, 0.004425048828, 0.6042154487, 0.966173751),
        (0, 6, 0.03125, 0.0, 0.4592581264),
        (1, 0, 1.0, 0.025, 1.0),
        (10, 10, 1.0, 0.2719578496, 0.7280421504),
        (7, 12, 0.3592834473, 0.1628858722, 0.6164220767),
        (60, 40, 0.05688793364, 0.4972091504, 0.6967052313),
        (10_100, 9900, 0.159383436, 0.4980455233, 0.5119530227),
        (1, 19_999, 0.0, 1.265889522e-6, 0.0002785503322),
    ] {
        let share = share_estimate(first, second).unwrap();
        assert_close(sign_test(first, second).unwrap(), p);
        assert_close(share.low(), low);
        assert_close(share.high(), high);
    }
    assert_eq!((sign_test(0, 0), share_estimate(0, 0)), (None, None));
}

#[test]
fn the_sign_test_counts_the_tosses_that_are_as_uneven() {
    for people in 1..=16_u32 {
        for first in 0..=people {
            let as_uneven = |tosses: &u32| (2 * tosses.count_ones()).abs_diff(people) >= (2 * first).abs_diff(people);
            let share = (0..1 << people).filter(as_uneven).count() as f64 / f64::from(1 << people);
            assert_close(sign_test(first as usize, (people - first) as usize).unwrap(), share);
        }
    }
}

#[test]
fn fishers_test_is_that_of_scipy() {
    for (groups, p) in [
        ([[3, 1], [1, 3]], 0.4857142857),
        ([[1, 9], [11, 3]], 0.002759456185),
        ([[10, 0], [0, 10]], 1.082508822e-5),
        ([[5, 0], [7, 0]], 1.0),
        ([[2600, 2400], [2500, 2500]], 0.04765361356),
    ] {
        assert_close(fisher_test(groups).unwrap(), p);
    }
    assert_eq!(fisher_test([[0, 0], [4, 1]]), None);
}

/// The first table is the example in SciPy's manual, and the others are from its tests. The last two overflow an `f64`
/// unless they are worked out in logarithms.
#[test]
fn fishers_test_gives_the_published_values_to_their_last_digit() {
    for (groups, published) in [
        ([[6, 2], [1, 4]], "0.10256410"),
        ([[2, 7], [8, 2]], "0.0230141"),
        ([[5, 15], [20, 20]], "0.0958044"),
        ([[14_500, 20_000], [30_000, 40_000]], "0.01106"),
        ([[18_000, 80_000], [20_000, 90_000]], "0.2751"),
    ] {
        assert_eq!(format!("{:.*}", published.len() - "0.".len(), fisher_test(groups).unwrap()), published);
    }
}

#[test]
fn holms_correction_steps_down_and_keeps_the_order() {
    // 5 x 0.005, 4 x 0.01, 3 x 0.03, and 2 x 0.04 raised to the one before it.
    let corrected = holm(&[Some(0.01), Some(0.04), None, Some(0.03), Some(0.005)]);
    assert_eq!(corrected[2], None);
    corrected.iter().flatten().zip([0.04, 0.09, 0.09, 0.025]).for_each(|(found, p)| assert_close(*found, p));
    assert_eq!(holm(&[Some(0.25), Some(0.25), Some(0.75)]), [Some(0.75); 3]);
}
