//! The identity of a face, which it keeps through every cut.

/// A triangle of the original surface, or from [`FaceId::FIRST_CAP`] on, a face that a cut made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FaceId(pub u32);

impl FaceId {
    pub(super) const FIRST_CAP: Self = Self(1 << 31);

    pub(crate) fn source(self) -> Option<usize> {
        (self < Self::FIRST_CAP).then_some(self.0 as usize)
    }
}
