//! How a prop had best be broken, decided from its prices alone.

use std::cmp::Reverse;

use super::asset::PricedAsset;
use super::price::Price;
use crate::Outcome;
use crate::analysis::stats::Estimate;

/// How a prop had best be broken under one profile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Advice {
    /// Runtime fracture misses the target, and so does the swap.
    TooHeavy,
    /// Runtime fracture misses the target. The swap holds it, and is the faster.
    PreFracture,
    /// Runtime fracture misses the target, and no swap was measured.
    NotAtRuntime,
    /// An interval spans the limit, or the swap holds without being the faster.
    Borderline,
    /// The machine was too busy for the verdict that would decide.
    Disturbed,
    /// Runtime fracture holds the target.
    Runtime,
}

/// The advice, and the two prices that it rests on. Both are of the most pieces that the advised method holds.
#[derive(Debug, Clone, Copy)]
pub struct Decision<'a> {
    /// The prop.
    pub asset: &'a PricedAsset,
    /// What to do with it.
    pub advice: Advice,
    /// The best runtime fracture.
    pub runtime: &'a Price,
    /// The best swap of as many pieces.
    pub swap: Option<&'a Price>,
    /// The best fracture ahead of the hit, of as many pieces. The advice does not rest on it.
    pub ahead: Option<&'a Price>,
}

impl PricedAsset {
    /// Absent if no runtime fracture was measured.
    pub fn decision(&self, profile: &str) -> Option<Decision<'_>> {
        // A game does not see every hit coming, so fracture ahead decides only where no other was priced.
        let is_ahead = |price: &Price| price.facts.guesses.is_some();
        let has_other = self.prices_under(profile).any(|price| price.fractures_at_hit && !is_ahead(price));
        let deciding = || self.prices_under(profile).filter(move |price| !(has_other && is_ahead(price)));
        let prices = |at_hit: bool| deciding().filter(move |price| price.fractures_at_hit == at_hit);
        let rival_of =
            |own: &Price| best(prices(!own.fractures_at_hit).filter(|price| price.pieces_asked == own.pieces_asked));
        let runtime = best(prices(true))?;
        // Where runtime fracture misses at every count, the swap chooses the count.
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
    /// Runtime fracture's worst frame over the swap's. Absent if the machine was busy, which can move it either way.
    pub fn ratio(&self) -> Option<Estimate> {
        self.runtime.worst_ratio_to(self.swap.filter(|swap| !swap.is_disturbed && !self.runtime.is_disturbed)?)
    }

    /// The swap if that is the advice, and else runtime fracture.
    pub fn advised(&self) -> &Price {
        self.swap.filter(|_| self.advice == Advice::PreFracture).unwrap_or(self.runtime)
    }
}

/// The best verdict; among those that hold, the most pieces; and then the least load.
fn best<'a>(prices: impl Iterator<Item = &'a Price>) -> Option<&'a Price> {
    let rank = |price: &Price| {
        let outcome = price.seed_summary.outcome();
        (outcome, Reverse(price.pieces_asked.filter(|_| outcome == Outcome::Holds)))
    };
    prices.min_by(|a, b| rank(a).cmp(&rank(b)).then(a.seed_summary.load.total_cmp(&b.seed_summary.load)))
}

fn advise(runtime: &Price, swap: Option<&Price>) -> Advice {
    // A headroom is judged on the added time, and a ratio allows for drift, so neither follows from the verdicts.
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
