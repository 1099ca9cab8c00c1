//! The methods that `tune` starts from, and those that it may put in their place.

use shatterbench_destruction::{Abilities, Method, Predictive, Voronoi};
use shatterbench_scene::Scene;

use crate::catalog::Catalog;

/// Returns the method that makes the same pieces as this one ahead of the hit, if the scene gives it the time.
pub(super) fn equivalent(catalog: &Catalog, method: &str, scene: &Scene) -> Option<String> {
    let is_of_use = method == Voronoi.name() && scene.gives_warning() && catalog.method(Predictive.name()).is_ok();
    is_of_use.then(|| Predictive.name().into())
}

/// Returns the first method in the catalog that can swap in pre-fractured bodies for one with these abilities.
pub(super) fn prefractured(catalog: &Catalog, own: Abilities) -> Option<String> {
    let is_swap = |other: Abilities| other.breaks_solids && !other.fractures_at_hit && !other.makes_no_bodies;
    let found = catalog.methods().iter().find(|other| own.fractures_at_hit && is_swap(other.abilities()));
    found.map(|method| method.name().into())
}

/// Returns the first of `names` that fractures at the hit and makes bodies, or the first of all if none does.
pub(crate) fn default_method<'a>(catalog: &Catalog, names: &[&'a str]) -> Option<&'a str> {
    let is_runtime = |name: &&&str| {
        let abilities = catalog.method(name).map(|method| method.abilities());
        abilities.is_ok_and(|abilities| abilities.fractures_at_hit && !abilities.makes_no_bodies)
    };
    names.iter().find(is_runtime).or(names.first()).copied()
}
