//! The keys that `tune` can change, and the values that it tries for each.

use std::collections::BTreeMap;

use crate::LimitsRecord;

const FEWEST_PIECES: f64 = 2.0;

/// A kind of change, ordered from the least to the most noticeable to a player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the others are the keys of their names")]
pub enum Lever {
    /// Replaces the scene's method by one that makes the same pieces.
    EquivalentMethod,
    ColliderFit,
    Freeze,
    BackgroundFrames,
    SimpleSize,
    BreaksPerFrame,
    LivePieces,
    MaxDepth,
    Pieces,
    /// Gives objects a method that swaps in pieces made at load.
    Prefracture,
}

impl Lever {
    /// Returns the key that the lever sets, in a scene or in an object.
    pub fn key(self) -> &'static str {
        match self {
            Self::EquivalentMethod => "methods",
            Self::ColliderFit => "fracture.collider_fit",
            Self::Freeze => "limits.freeze_s",
            Self::BackgroundFrames => "limits.background_frames",
            Self::SimpleSize => "limits.simple_size",
            Self::BreaksPerFrame => "limits.breaks_per_frame",
            Self::LivePieces => "limits.live_pieces",
            Self::MaxDepth => "fracture.max_depth",
            Self::Pieces => "fracture.pieces",
            Self::Prefracture => "method",
        }
    }

    /// Returns whether each object can have a value of its own.
    pub fn is_per_object(self) -> bool {
        matches!(self, Self::ColliderFit | Self::MaxDepth | Self::Pieces | Self::Prefracture)
    }

    /// Returns whether the lever keeps every piece, cut where the hit was.
    pub fn keeps_pieces(self) -> bool {
        self <= Self::BreaksPerFrame
    }

    /// Returns the values to try, from the mildest to the harshest. An index into them is a *level*.
    ///
    /// The values of `Pieces` are shares of an object's own count, and those of `ColliderFit` are coded as in
    /// [`ObjectGroup`].
    pub fn values(self) -> &'static [f64] {
        match self {
            Self::EquivalentMethod | Self::Prefracture => &[1.0],
            Self::ColliderFit => &[1.0, 0.0],
            Self::Freeze => &[1.0, 0.5, 0.25, 0.1],
            Self::BackgroundFrames => &[1.0, 2.0, 4.0, 8.0, 16.0],
            Self::SimpleSize => &[0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 1.2, 2.0],
            Self::BreaksPerFrame => &[256.0, 128.0, 64.0, 48.0, 32.0, 24.0, 16.0, 12.0, 8.0, 6.0, 4.0, 3.0, 2.0, 1.0],
            Self::LivePieces => &[
                10_000.0, 7000.0, 5000.0, 3500.0, 2500.0, 1800.0, 1300.0, 1000.0, 800.0, 650.0, 500.0, 400.0, 300.0,
                200.0, 150.0, 100.0, 70.0, 50.0, 35.0, 25.0,
            ],
            Self::MaxDepth => &[7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0, 0.0],
            Self::Pieces => &[
                0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.33, 0.25, 0.2, 0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002,
                0.0002,
            ],
        }
    }
}

/// Breakable objects that are changed together: those of one `[[object]]` that break alike.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ObjectGroup {
    /// The name of each object and copy, as events have it.
    pub names: Vec<String>,
    /// The number of pieces in a break, or `None` if a list of sites fixes it.
    pub pieces: Option<u32>,
    /// The objects' `fracture.max_depth`.
    pub max_depth: u32,
    /// The objects' collider fit: 0 for `hull`, 1 for `balanced` and 2 for `close`.
    pub collider_fit: u32,
    /// Whether the objects' method computes the pieces after the hit.
    pub fractures_at_hit: bool,
}

/// The scene that is tuned, as it is before any change.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TuningSubject {
    /// The scene's name.
    pub scene: String,
    /// The method that the scene runs with.
    pub method: String,
    /// A method that makes the same pieces as `method`, so that switching to it loses nothing.
    pub equivalent_method: Option<String>,
    /// A method that swaps in pieces made at load.
    pub prefractured_method: Option<String>,
    /// The scene's own `[limits]`.
    pub limits: LimitsRecord,
    /// The scene's breakable objects.
    pub groups: Vec<ObjectGroup>,
}

/// One lever at one level.
#[derive(Debug, Clone, PartialEq)]
pub struct LeverChange {
    /// The lever that is changed.
    pub lever: Lever,
    /// An index into the lever's values.
    pub level: usize,
    /// The indices of the groups that the change applies to. A lever of the whole scene has only the index 0.
    pub groups: Vec<usize>,
}

/// A set of changes to a scene: the level of each lever for each group. The default is no change.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings(BTreeMap<(Lever, usize), usize>);

impl Settings {
    /// Returns a lever's level for a group, or `None` if the scene's own value applies.
    pub fn level(&self, lever: Lever, group: usize) -> Option<usize> {
        self.0.get(&(lever, group)).copied()
    }

    /// Returns one change for each lever and level, with its groups, from the mildest lever up.
    pub fn changes(&self) -> Vec<LeverChange> {
        let mut groups = BTreeMap::<(Lever, usize), Vec<usize>>::new();
        self.0.iter().for_each(|(&(lever, group), &level)| groups.entry((lever, level)).or_default().push(group));
        groups.into_iter().map(|((lever, level), groups)| LeverChange { lever, level, groups }).collect()
    }

    /// Returns these settings with the scene's own values in place of a change.
    pub fn without(&self, change: &LeverChange) -> Self {
        let mut rest = self.clone();
        change.groups.iter().for_each(|group| _ = rest.0.remove(&(change.lever, *group)));
        rest
    }

    /// Returns these settings with the harsher of the two levels wherever `floor` has one.
    pub(super) fn at_least(mut self, floor: &Self) -> Self {
        floor
            .0
            .iter()
            .for_each(|(key, level)| _ = self.0.entry(*key).and_modify(|own| *own = *level.max(own)).or_insert(*level));
        self
    }

    /// Returns the settings that are in `self` and not in `other`.
    pub fn beyond(&self, other: &Self) -> Self {
        Self(self.0.iter().filter(|(key, level)| other.0.get(key) != Some(level)).map(|(a, b)| (*a, *b)).collect())
    }
}

impl TuningSubject {
    /// Returns the value that a level gives a group's key, or `None` if the scene's own value is already as harsh.
    pub fn value(&self, lever: Lever, level: usize, group: usize) -> Option<f64> {
        let (value, limits) = (*lever.values().get(level)?, &self.limits);
        let is_below = |own: Option<u64>| own.is_none_or(|own| value < own as f64);
        let is_harsher = match lever {
            Lever::EquivalentMethod => self.equivalent_method.is_some(),
            Lever::Prefracture => self.prefractured_method.is_some() && self.groups[group].fractures_at_hit,
            Lever::ColliderFit => value < f64::from(self.groups[group].collider_fit),
            Lever::MaxDepth => value < f64::from(self.groups[group].max_depth),
            Lever::Freeze => limits.freeze_s.is_none_or(|own| value < own),
            Lever::SimpleSize => limits.simple_size_m.is_none_or(|own| value > own),
            Lever::BackgroundFrames => limits.background_frames.is_none_or(|own| value > own as f64),
            Lever::BreaksPerFrame => is_below(limits.breaks_per_frame),
            Lever::LivePieces => is_below(limits.live_pieces),
            Lever::Pieces => {
                let own = f64::from(self.groups[group].pieces?);
                return Some((own * value).round().max(FEWEST_PIECES)).filter(|pieces| *pieces < own);
            }
        };
        is_harsher.then_some(value)
    }

    /// Returns the value that a level gives a group's key, as TOML.
    pub fn toml_value(&self, lever: Lever, level: usize, group: usize) -> Option<String> {
        let value = self.value(lever, level, group)?;
        // JSON's escapes are all TOML's too.
        let quoted = |name: &Option<String>| serde_json::to_string(name.as_ref()?).ok();
        match lever {
            Lever::EquivalentMethod => Some(format!("[{}]", quoted(&self.equivalent_method)?)),
            Lever::Prefracture => quoted(&self.prefractured_method),
            Lever::ColliderFit => Some(if value == 0.0 { "\"hull\"" } else { "\"balanced\"" }.into()),
            Lever::Freeze | Lever::SimpleSize => Some(format!("{value:?}")),
            _ => Some(value.to_string()),
        }
    }

    /// Returns `settings` with a change applied to those of its groups for which it is harsher than their present
    /// value.
    pub fn with(&self, settings: &Settings, &LeverChange { lever, level, ref groups }: &LeverChange) -> Settings {
        let mut changed = settings.clone();
        for &group in groups {
            let (now, value) = (settings.level(lever, group), self.value(lever, level, group));
            if value.is_some() && now < Some(level) && value != now.and_then(|now| self.value(lever, now, group)) {
                changed.0.insert((lever, group), level);
            }
        }
        changed
    }

    /// Returns the group indices that apply a lever to the whole scene.
    pub fn everywhere(&self, lever: Lever) -> Vec<usize> {
        (0..if lever.is_per_object() { self.groups.len() } else { 1 }).collect()
    }

    /// Returns the number of pieces that these breaks made in each group.
    pub(super) fn pieces_by_group<'a>(&self, breaks: impl IntoIterator<Item = &'a crate::Event>) -> Vec<u64> {
        let mut by_name = BTreeMap::<&str, u64>::new();
        for event in breaks {
            *by_name.entry(&event.object).or_default() += u64::from(event.pieces.unwrap_or(0));
        }
        let of_group = |group: &ObjectGroup| group.names.iter().filter_map(|name| by_name.get(name.as_str())).sum();
        self.groups.iter().map(of_group).collect()
    }
}
