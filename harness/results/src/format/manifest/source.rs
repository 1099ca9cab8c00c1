/// The source of a folder's frames.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FrameSource {
    /// A scene, replayed alone.
    Replay,
    /// A scene, replayed frame by frame in turn with a gate's other side.
    Lockstep,
    /// A game that recorded itself.
    Game,
    /// Another tool's frame times.
    Capture,
}

impl FrameSource {
    /// Returns a short phrase for the source, as in "a replay".
    pub fn name(self) -> &'static str {
        ["a replay", "a gate's lockstep", "a game", "a capture"][self as usize]
    }

    /// Returns whether frame N does the same work in every run.
    pub fn is_deterministic(self) -> bool {
        matches!(self, Self::Replay | Self::Lockstep)
    }
}
