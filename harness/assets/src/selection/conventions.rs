//! The naming conventions by which engines mark collision meshes, helpers and levels of detail.

/// The prefixes of Unreal's convex hulls, boxes, capsules and spheres.
const COLLISION_PREFIXES: [&str; 5] = ["ucx_", "mcdcx_", "ubx_", "ucp_", "usp_"];
/// The suffixes of collision meshes. Godot keeps the mesh of `-col`, `-convcol`, `-occ` and `-rigid` visible, so those
/// are not here.
const COLLISION_SUFFIXES: [&str; 6] = ["colonly", "convcolonly", "collider", "colliders", "collision", "collisions"];
/// The suffixes of Godot's occluders and navigation meshes.
const HELPER_SUFFIXES: [&str; 2] = ["occonly", "navmesh"];

pub(super) fn is_collision(name: &str) -> bool {
    // Maya puts a namespace before the name.
    let local = name.rsplit(':').next().unwrap_or(name).to_ascii_lowercase();
    COLLISION_PREFIXES.iter().any(|prefix| local.starts_with(prefix))
        || COLLISION_SUFFIXES.iter().any(|suffix| has_suffix(&local, suffix))
        // Exporters add the mesh's name or a level of detail after the object's.
        || local.split(['-', '_', '.', ' ']).skip(1).any(|word| ["collider", "colonly", "convcolonly"].contains(&word))
        || name.split(['-', '_', '.', ' ']).any(|word| word.strip_suffix("Collider").is_some_and(|own| !own.is_empty()))
}

pub(super) fn is_helper(name: &str) -> bool {
    HELPER_SUFFIXES.iter().any(|suffix| has_suffix(name, suffix))
}

/// Returns whether Godot would drop a node of this name, with all its descendants.
pub(super) fn is_not_imported(name: &str) -> bool {
    has_suffix(name, "noimp")
}

/// Returns whether a name has a suffix as Godot matches one: in any case, and before any number that a copy was given.
/// A name that is only the suffix counts too.
fn has_suffix(name: &str, suffix: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || "._ ()".contains(c));
    unnumbered.rsplit(['-', '_', '.']).next() == Some(suffix) || name.contains(&format!("${suffix}"))
}

/// Splits a name into the part that all levels of detail of one mesh share, and the level if it gives one. `Rock_LOD2`,
/// `lod2-rock` and `RockLod_2.001` are all level 2 of `rock`.
pub(super) fn level_of_detail(name: &str) -> (String, Option<u32>) {
    let name = without_copy_number(name);
    let lower = name.to_ascii_lowercase();
    let family = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect();
    let level = |(at, word): (usize, &str)| {
        let before = &name[..at];
        let starts_word = !before.ends_with(char::is_alphabetic)
            || (before.ends_with(char::is_lowercase) && name[at..].starts_with('L'));
        let number = &lower[at + word.len()..];
        let number = number.strip_prefix(['_', '-', ' ']).unwrap_or(number);
        let after = number.trim_start_matches(|c: char| c.is_ascii_digit());
        let level = number[..number.len() - after.len()].parse().ok().filter(|_| starts_word)?;
        Some((family(&format!("{}{after}", &lower[..at])), Some(level)))
    };
    lower.rmatch_indices("lod").find_map(level).unwrap_or_else(|| (family(&lower), None))
}

/// Strips the `.001`, `.002` and so on with which Blender ends the names of copies.
fn without_copy_number(name: &str) -> &str {
    let is_number = |ending: &str| ending.len() >= 3 && ending.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('.').filter(|(_, ending)| is_number(ending)).map_or(name, |(stem, _)| stem)
}
