//! Uploads the meshes of guessed pieces a few at a time, since Bevy uploads on the frame's own threads.

use bevy::prelude::*;

use crate::Piece;
use crate::budget::guesses::{Guess, GuessStage, Guesses};
use crate::step::Clocks;

/// The floor on a frame's allowance for mesh uploads, in bytes. This many take about a third of a millisecond.
const MIN_BYTES_PER_FRAME: usize = 200_000;

pub(super) fn upload_some(world: &mut World) {
    if world.resource::<Guesses>().0.iter().all(|guess| guess.stage != GuessStage::Sent) {
        return;
    }
    world.resource_scope(|world, mut guesses: Mut<Guesses>| {
        let clocks = world.resource::<Clocks>();
        // A guess's meshes are spread evenly over the frames that are left before its hit.
        let share_of = |guess: &Guess| {
            let bytes = with_pieces(guess, Piece::mesh_bytes)?;
            Some(bytes / clocks.frames_until(guess.due).max(1) as usize)
        };
        let waiting = guesses.0.iter().filter(|guess| guess.stage == GuessStage::Sent);
        let mut room = waiting.filter_map(share_of).sum::<usize>().max(MIN_BYTES_PER_FRAME);

        let mut soonest_first: Vec<&mut Guess> =
            guesses.0.iter_mut().filter(|guess| guess.stage == GuessStage::Sent).collect();
        soonest_first.sort_by_key(|guess| clocks.frames_until(guess.due));
        for guess in soonest_first {
            let upload = |pieces: &[Piece]| {
                Piece::submeshes(pieces).all(|submesh| {
                    let has_room = room > 0;
                    if has_room {
                        room = room.saturating_sub(submesh.bytes());
                        submesh.handle(world);
                    }
                    has_room
                })
            };
            if with_pieces(guess, upload) == Some(true) {
                guess.stage = GuessStage::Uploaded;
            }
        }
    });
}

/// Calls `look` on a guess's pieces. Returns `None` while they are still being made.
fn with_pieces<Seen>(guess: &Guess, look: impl FnOnce(&[Piece]) -> Seen) -> Option<Seen> {
    guess.job.peek(|made| look(made.iter().flatten().next().map_or(&[], Vec::as_slice)))
}
