//! Convex hulls for the collider of a whole solid or of a piece.

mod convex_decomposition;
pub(crate) mod fit;

use crate::brep::hull::Hull;
use crate::solid::Solid;
use crate::solid::prepared::ColliderFit;
use crate::threads::span;
use fit::HullLimits;

impl Solid {
    /// Returns convex hulls for a collider, relative to the centroid: at least one, of at most 32 corners each.
    ///
    /// A piece's hulls follow its [`ColliderFit`]. Those of a whole solid, or of what a partial fracture leaves, follow
    /// it to 1.5% of its diagonal. Unless the solid was [prepared](Solid::prepared), this runs the search of
    /// [`Solid::hulls`].
    pub fn collider_hulls(&self) -> Vec<Hull> {
        span!("colliders");
        let search =
            |HullLimits { gap_share, most_hulls }| self.hulls(gap_share * self.bounds().diagonal(), most_hulls);
        let hulls = match (&self.own_hulls, &self.prepared) {
            (Some(hulls), _) => hulls.to_vec(),
            _ if !self.is_piece => search(HullLimits::WHOLE),
            (_, Some(prepared)) => {
                let HullLimits { gap_share, most_hulls } = HullLimits::of_piece(prepared.fit);
                self.piece_hulls(&prepared.splits, gap_share, most_hulls)
            }
            (_, None) => search(HullLimits::of_piece(ColliderFit::default())),
        };
        if hulls.is_empty() { vec![self.sliver_hull()] } else { hulls }
    }
}
