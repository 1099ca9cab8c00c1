//! The methods that `tune` starts from, and those that it may put in their place.

use shatterbench_destruction::Abilities;
use shatterbench_results::tune::Lever;

use crate::catalog::Catalog;

/// The lever under which a method with the abilities `other` may replace one with the abilities `own`.
fn lever_for(own: Abilities, other: Abilities) -> Option<Lever> {
    match other {
        _ if other.makes_no_bodies || !other.breaks_solids => None,
        _ if own.fractures_at_hit && !other.fractures_at_hit => Some(Lever::Prefracture),
        _ => None,
    }
}

/// The name of the first method in the catalog that may replace this one under a lever.
pub(super) fn replacement(catalog: &Catalog, own: Abilities, lever: Lever) -> Option<String> {
    let found = catalog.methods().iter().find(|other| lever_for(own, other.abilities()) == Some(lever));
    found.map(|method| method.name().into())
}

/// Of a scene's methods, the first that fractures at the hit and makes bodies, or else the first.
pub(crate) fn default_method<'a>(catalog: &Catalog, names: &[&'a str]) -> Option<&'a str> {
    let is_runtime = |name: &&&str| {
        let abilities = catalog.method(name).map(|method| method.abilities());
        abilities.is_ok_and(|abilities| abilities.fractures_at_hit && !abilities.makes_no_bodies)
    };
    names.iter().find(is_runtime).or(names.first()).copied()
}
