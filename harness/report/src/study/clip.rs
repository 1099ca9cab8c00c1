//! Re-encodes a GIF with only its pictures and their timing, so that nothing in the file reveals the method.

use std::io::Read;
use std::path::Path;

use gif::{DecodeOptions, Encoder};
use shatterbench_results::ResultsError;

/// The size limit of a clip. Both clips go into one page, which a phone has to hold in memory.
const MAX_BYTES: usize = 32 << 20;
/// The greatest width or height of a clip.
const MAX_SIDE_PIXELS: u16 = 4096;
/// The limit on the pixels of all frames together. A small file can unpack to far more than this.
const MAX_PIXELS: usize = 1_000_000_000;

/// A clip with no comment, no program's name and no loop, so that it plays once.
#[derive(PartialEq)]
pub struct BlindClip {
    /// The clip's width and height in pixels.
    pub size: [u16; 2],
    pub(super) whole: Vec<u8>,
    /// A GIF of the first frame, which is shown until the participant plays the clip.
    pub(super) first_frame: Vec<u8>,
}

impl BlindClip {
    /// Reads every frame of a GIF file.
    pub fn read(path: &Path) -> Result<Self, ResultsError> {
        let refuse = |Refusal(cause, help)| ResultsError::Invalid {
            place: path.display().to_string(),
            cause,
            help: help.into(),
        };
        let unreadable = |cause| ResultsError::Io { path: path.into(), action: "read", cause };
        if !path.metadata().map_err(unreadable)?.is_file() {
            return Err(refuse(Refusal("is not a file".into(), RECORD_HELP)));
        }
        let mut bytes = Vec::new();
        let file = std::fs::File::open(path).map_err(unreadable)?;
        file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        Self::of(&bytes).map_err(refuse)
    }

    fn of(bytes: &[u8]) -> Result<Self, Refusal> {
        if !bytes.starts_with(b"GIF8") {
            return Err(Refusal("is not a GIF file".into(), RECORD_HELP));
        } else if bytes.len() > MAX_BYTES {
            return Err(Refusal(format!("is larger than {} MB", MAX_BYTES >> 20), SHRINK_HELP));
        }
        let mut options = DecodeOptions::new();
        options.check_frame_consistency(true);
        let mut decoder = options.read_info(bytes)?;
        let size @ [width, height] = [decoder.width(), decoder.height()];
        if size.iter().any(|side| !(1..=MAX_SIDE_PIXELS).contains(side)) {
            return Err(Refusal(
                format!("is {width}x{height} pixels; a side can be 1 to {MAX_SIDE_PIXELS}"),
                SHRINK_HELP,
            ));
        }
        let start = || Encoder::new(Vec::new(), width, height, decoder.global_palette().unwrap_or_default());
        let (mut whole, mut first_frame) = (start()?, start()?);
        let (mut frames, mut pixels) = (0, 0);
        while let Some(frame) = decoder.read_next_frame()? {
            (frames, pixels) = (frames + 1, pixels + frame.buffer.len());
            if pixels > MAX_PIXELS {
                return Err(Refusal(format!("has more than {MAX_PIXELS} pixels in all its frames"), SHRINK_HELP));
            }
            if frames == 1 {
                first_frame.write_frame(frame)?;
            }
            whole.write_frame(frame)?;
        }
        if frames < 2 {
            return Err(Refusal("is a still picture, not a clip".into(), RECORD_HELP));
        }
        Ok(Self { size, whole: whole.into_inner()?, first_frame: first_frame.into_inner()? })
    }
}

const RECORD_HELP: &str = "make a clip with `shatterbench record SCENE --method NAME --out FILE.gif`";
const SHRINK_HELP: &str = "record a shorter or smaller clip";

/// The reason why a file was refused, and the advice that goes with it.
struct Refusal(String, &'static str);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(format!("is a damaged GIF file: {error}"), RECORD_HELP)
    }
}
