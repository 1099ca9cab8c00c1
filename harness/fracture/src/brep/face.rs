//! The identity of a face, which it keeps through every cut.

/// The number of a face. Below [`FaceId::FIRST_CAP`] it is a triangle of the original surface, and from there on a cap.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FaceId(pub u32);

impl FaceId {
    pub(super) const FIRST_CAP: Self = Self(1 << 31);

    /// Returns the index of the original triangle, or `None` for a cap.
    pub(crate) fn source(self) -> Option<usize> {
        (self < Self::FIRST_CAP).then_some(self.0 as usize)
    }
}
