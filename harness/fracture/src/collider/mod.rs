//! Convex hulls for the collider of a whole solid or of a piece.

mod convex_decomposition;
pub(crate) mod fit;

use crate::brep::hull::Hull;
use crate::solid::Solid;
use crate::solid::prepared::ColliderFit;
use crate::threads::span;
use fit::Allowance;

impl Solid {
    /// Returns convex hulls for a collider, relative to the centroid: at least one, of at most 32 corners each.
    ///
    /// A piece's hulls follow its [`ColliderFit`]. Those of a whole solid, or of what a partial fracture leaves, follow
    /// it to 1.5% of its diagonal. Unless the solid was [prepared](Solid::prepared), this runs the search of
    /// [`Solid::hulls`].
    pub fn collider_hulls(&self) -> Vec<Hull> {
        span!("colliders");
        let search = |Allowance { gap_share, most_hulls }| self.hulls(gap_share * self.bounds().diagonal(), most_hulls);
        let hulls = match (&self.own_hulls, &self.prepared) {
            (Some(hulls), _) => hulls.to_vec(),
            _ if !self.is_piece => search(Allowance::WHOLE),
            (_, Some(prepared)) => {
                let Allowance { gap_share, most_hulls } = Allowance::of_piece(prepared.fit);
                self.piece_hulls(&prepared.splits, gap_share, most_hulls)
            }
            (_, None) => search(Allowance::of_piece(ColliderFit::default())),
        };
        if hulls.is_empty() { vec![self.sliver_hull()] } else { hulls }
    }
}
