//! The work that does not depend on the hit, and so is done once, at load.

mod derived;
mod meshlets;
mod saddles;

use std::borrow::Cow;
use std::sync::Arc;

use crate::brep::hull::Hull;
use crate::brep::part::Part;
use crate::brep::tiling::Tiling;
use crate::collider::fit::HullLimits;
use crate::memory::bytes_of;
use crate::solid::Solid;
use crate::solid::contacts::Contacts;
use crate::solid::prepared::{ColliderFit, Prepared};

impl Solid {
    /// Returns the solid with the work done that need not wait for a hit: its convex decomposition, its
    /// [meshlets](Solid::meshlets), and where its parts touch and overlap. It breaks into the same pieces, sooner, and
    /// they are prepared too.
    #[doc(alias("convex_decomposition", "cook"))]
    #[must_use]
    pub fn prepared(self, fit: ColliderFit) -> Solid {
        if self.prepared.as_ref().is_some_and(|prepared| prepared.fit == fit) {
            return self;
        }
        let mut solid = self.unprepared();
        let HullLimits { gap_share, most_hulls } = HullLimits::WHOLE;
        let (splits, hulls) = solid.decomposed(gap_share * solid.bounds().diagonal(), most_hulls);
        let (excess, gap) = (solid.gross().volume - solid.volume(), solid.gap());
        let contacts =
            if solid.may_overlap() { Contacts::find(&mut solid.parts, excess, gap) } else { Contacts::default() };
        let own_hulls = (!solid.is_piece && !hulls.is_empty()).then(|| hulls.into());
        let tilings = solid.tilings();
        if tilings.iter().any(Option::is_some) {
            let tiled = |(part, tiling): (&Part, &Option<Arc<Tiling>>)| match tiling {
                Some(tiling) => part.with_shell(part.shell.tiled(tiling.clone())),
                None => part.clone(),
            };
            let parts = solid.parts.iter().zip(&tilings).map(tiled).collect();
            solid.untiled = Some(Arc::new(std::mem::replace(&mut solid.parts, parts)));
        }
        let tilings = tilings.into_iter().flatten().collect();
        Self { prepared: Some(Arc::new(Prepared { fit, splits, contacts, tilings })), own_hulls, ..solid }
    }

    /// Returns the bytes that [`Solid::prepared`] added. Most of them are shared with the solid's pieces.
    pub fn prepared_bytes(&self) -> usize {
        let shared = |prepared: &Prepared| {
            let splits = bytes_of(&prepared.splits) + prepared.splits.iter().map(bytes_of).sum::<usize>();
            let tilings = prepared.tilings.iter().map(|tiling| tiling.bytes()).sum::<usize>();
            size_of::<Prepared>() + splits + prepared.contacts.bytes() + tilings
        };
        let hull = |hull: &Hull| size_of::<Hull>() + bytes_of(&hull.points) + bytes_of(&hull.triangles);
        self.prepared.as_deref().map_or(0, shared)
            + self.own_hulls.iter().flat_map(|hulls| hulls.iter()).map(hull).sum::<usize>()
            + self.untiled.as_deref().map_or(0, |untiled| bytes_of_parts(&self.parts) + bytes_of_samples(untiled))
            + bytes_of_samples(&self.parts)
    }

    /// Returns the solid's heap memory in bytes, [`Solid::prepared_bytes`] included. What pieces share with the
    /// unbroken solid is counted in that solid alone, so the figures of a break's pieces can be added up.
    pub fn heap_bytes(&self) -> usize {
        if self.is_piece && self.untiled.is_none() {
            return bytes_of_parts(&self.parts) + bytes_of_samples(&self.parts);
        }
        let original = if self.is_piece { 0 } else { self.original.bytes() };
        bytes_of_parts(self.untiled.as_deref().unwrap_or(&self.parts)) + original + self.prepared_bytes()
    }

    fn unprepared(mut self) -> Self {
        if let Some(untiled) = self.untiled.take() {
            self.parts = Arc::unwrap_or_clone(untiled);
        } else if let Cow::Owned(parts) = self.flattened_parts() {
            self.parts = parts;
        }
        for (part, index) in self.parts.iter_mut().zip(0..) {
            (part.source_part, part.samples) = (index, Vec::new());
        }
        Self { prepared: None, own_hulls: None, ..self }
    }
}

fn bytes_of_parts(parts: &Vec<Part>) -> usize {
    bytes_of(parts) + parts.iter().map(Part::bytes).sum::<usize>()
}

fn bytes_of_samples(parts: &[Part]) -> usize {
    parts.iter().map(|part| bytes_of(&part.samples)).sum()
}
