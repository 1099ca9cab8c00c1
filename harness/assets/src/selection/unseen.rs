//! Finds the nodes that a player does not see.

use std::collections::HashMap;

use super::conventions::{is_collision, is_helper, is_not_imported, level_of_detail};
use super::tree::Entry;

/// Why a node is left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unseen {
    Hidden,
    Collision,
    Helper,
    LowerDetail,
}

impl Unseen {
    pub(super) const ALL: [Self; 4] = [Self::Hidden, Self::Collision, Self::Helper, Self::LowerDetail];

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Hidden => "hidden",
            Self::Collision => "collision",
            Self::Helper => "marked as not drawn",
            Self::LowerDetail => "lower level of detail",
        }
    }
}

/// Returns, for each entry, which of `reasons` leaves it out. Only the nodes of `scope`, parents first, are checked.
pub(super) fn exclusions(
    entries: &[Entry],
    scope: &[usize],
    wanted: Option<&str>,
    reasons: &[Unseen],
) -> Vec<Option<Unseen>> {
    let exclusions_with = |first_levels: &FirstLevels| {
        let (mut excluded, mut inherited) = (vec![None; entries.len()], vec![None; entries.len()]);
        for &node in scope.iter().filter(|&&node| Some(entries[node].name.as_str()) != wanted) {
            let entry = &entries[node];
            let holds = |reason, is_so: bool| Some(reason).filter(|reason| is_so && reasons.contains(reason));
            let of_branch = (entry.parent.and_then(|parent| inherited[parent]))
                .or(holds(Unseen::Hidden, entry.is_hidden))
                .or(holds(Unseen::Helper, is_not_imported(&entry.name)));
            let of_mesh =
                holds(Unseen::Collision, is_collision(&entry.name)).or(holds(Unseen::Helper, is_helper(&entry.name)));
            let of_level = holds(Unseen::LowerDetail, entry.is_lower_detail || first_levels.is_after_first(entry));
            excluded[node] = of_branch.or(of_mesh).or(of_level);
            // Engines replace a collision mesh and keep its children. The name of a group with no mesh applies to its
            // members.
            inherited[node] = of_branch.or(of_mesh.filter(|_| !entry.has_mesh)).or(of_level);
        }
        excluded
    };
    // A level of detail that is left out anyway, such as `UCX_Rock_LOD0`, cannot be the first.
    let excluded = exclusions_with(&FirstLevels::default());
    exclusions_with(&FirstLevels::among(
        scope.iter().filter(|&&node| excluded[node].is_none()).map(|&node| &entries[node]),
    ))
}

/// The lowest level of detail that the names give for each mesh, and among each node's children. The latter is needed
/// because a distant level often merges several meshes under a name of its own.
#[derive(Default)]
struct FirstLevels {
    by_family: HashMap<String, u32>,
    by_parent: HashMap<Option<usize>, u32>,
}

impl FirstLevels {
    fn among<'a>(entries: impl Iterator<Item = &'a Entry>) -> Self {
        let mut first = Self::default();
        for entry in entries {
            let (family, level) = level_of_detail(&entry.name);
            let lower_to = |lowest: &mut u32| *lowest = level.unwrap_or(0).min(*lowest);
            // A plain `Rock` is level 0 of `Rock_LOD1`, unless it is only the group that holds the levels.
            if level.is_some() || entry.has_mesh {
                lower_to(first.by_family.entry(family).or_insert(u32::MAX));
            }
            if level.is_some() {
                lower_to(first.by_parent.entry(entry.parent).or_insert(u32::MAX));
            }
        }
        first
    }

    fn is_after_first(&self, entry: &Entry) -> bool {
        let (family, Some(level)) = level_of_detail(&entry.name) else { return false };
        self.by_family.get(&family).into_iter().chain(self.by_parent.get(&entry.parent)).any(|&first| first < level)
    }
}
