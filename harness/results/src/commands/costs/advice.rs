//! Recommends how to break a prop, from its prices (measured costs) alone. A *swap* is a method that swaps in
//! pre-fractured pieces, such as `prefab`.

use std::cmp::Reverse;

use super::asset::PricedAsset;
use super::price::Price;
use crate::Outcome;
use crate::analysis::stats::Estimate;

/// The recommended way to break a prop under one profile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Advice {
    /// Runtime fracture misses the target, and so does the swap.
    TooHeavy,
    /// Runtime fracture misses the target. The swap holds it, and is the faster.
    PreFracture,
    /// Runtime fracture misses the target, and no swap was measured.
    NotAtRuntime,
    /// An interval spans the limit, or the swap holds without being faster than runtime fracture.
    Borderline,
    /// The machine was too busy to give the verdict that the advice depends on.
    Disturbed,
    /// Runtime fracture holds the target.
    Runtime,
}

/// The advice, and the two prices that it rests on. Both are for the largest piece count at which the advised method
/// holds.
#[derive(Debug, Clone, Copy)]
pub struct Decision<'a> {
    /// The prop.
    pub asset: &'a PricedAsset,
    /// The recommended way to break the prop.
    pub advice: Advice,
    /// The best price of runtime fracture.
    pub runtime: &'a Price,
    /// The best price of a swap with the same piece count.
    pub swap: Option<&'a Price>,
    /// The best price of fracture ahead of the hit, with the same piece count. The advice does not depend on it.
    pub ahead: Option<&'a Price>,
}

impl PricedAsset {
    /// Returns the advice under one profile, or `None` if no runtime fracture was measured.
    pub fn decision(&self, profile: &str) -> Option<Decision<'_>> {
        // A game cannot predict every hit, so fracture ahead of the hit decides only if no other runtime fracture was
        // priced.
        let is_ahead = |price: &Price| price.facts.guesses.is_some();
        let has_other = self.prices_under(profile).any(|price| price.fractures_at_hit && !is_ahead(price));
        let deciding = || self.prices_under(profile).filter(move |price| !(has_other && is_ahead(price)));
        let prices = |at_hit: bool| deciding().filter(move |price| price.fractures_at_hit == at_hit);
        let rival_of =
            |own: &Price| best(prices(!own.fractures_at_hit).filter(|price| price.pieces_asked == own.pieces_asked));
        let runtime = best(prices(true))?;
        // If runtime fracture misses at every piece count, the count is chosen by the best swap.
        let swaps = prices(false).filter(|swap| rival_of(swap).is_some());
        let (runtime, swap) = match best(swaps).filter(|_| runtime.seed_summary.outcome() == Outcome::Misses) {
            Some(swap) => (rival_of(swap)?, Some(swap)),
            None => (runtime, rival_of(runtime)),
        };
        let is_beside = |price: &&Price| has_other && is_ahead(price) && price.pieces_asked == runtime.pieces_asked;
        let ahead = best(self.prices_under(profile).filter(is_beside));
        Some(Decision { asset: self, advice: advise(runtime, swap), runtime, swap, ahead })
    }
}

impl Decision<'_> {
    /// Returns the ratio of runtime fracture's worst frame to the swap's. Returns `None` if the machine was busy, which
    /// can move the ratio either way.
    pub fn ratio(&self) -> Option<Estimate> {
        self.runtime.worst_ratio_to(self.swap.filter(|swap| !swap.is_disturbed && !self.runtime.is_disturbed)?)
    }

    /// Returns the swap's price if pre-fracturing is advised, and otherwise that of runtime fracture.
    pub fn advised(&self) -> &Price {
        self.swap.filter(|_| self.advice == Advice::PreFracture).unwrap_or(self.runtime)
    }
}

/// Returns the price with the best outcome. Ties go to the most pieces if they hold, and then to the least share of the
/// budget or headroom.
fn best<'a>(prices: impl Iterator<Item = &'a Price>) -> Option<&'a Price> {
    let rank = |price: &Price| {
        let outcome = price.seed_summary.outcome();
        (outcome, Reverse(price.pieces_asked.filter(|_| outcome == Outcome::Holds)))
    };
    prices.min_by(|a, b| rank(a).cmp(&rank(b)).then(a.seed_summary.load.total_cmp(&b.seed_summary.load)))
}

fn advise(runtime: &Price, swap: Option<&Price>) -> Advice {
    // The verdicts do not show which method is faster: a headroom is judged on the added time, and only the ratio is
    // corrected for drift.
    let is_faster = |swap: &Price| {
        swap.seed_summary.worst.frame_ms.value < runtime.seed_summary.worst.frame_ms.value
            && runtime.worst_ratio_to(swap).is_none_or(|ratio| ratio.value > 1.0)
    };
    match (runtime.seed_summary.outcome(), swap.map(|swap| swap.seed_summary.outcome())) {
        (Outcome::Holds, _) => Advice::Runtime,
        (Outcome::Disturbed, _) | (Outcome::Misses, Some(Outcome::Disturbed)) => Advice::Disturbed,
        (Outcome::Misses, None) => Advice::NotAtRuntime,
        (Outcome::Misses, Some(Outcome::Misses)) => Advice::TooHeavy,
        (Outcome::Misses, Some(Outcome::Holds)) if swap.is_some_and(is_faster) => Advice::PreFracture,
        _ => Advice::Borderline,
    }
}
