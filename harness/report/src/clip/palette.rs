//! Colour quantisation by NeuQuant: one palette for a whole clip. Dithering would flicker and not compress.

use color_quant::NeuQuant;
use image::{Rgb, RgbImage};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

/// The palette index that marks a pixel as unchanged from the picture before. All other indices are colours.
pub(super) const UNCHANGED: u8 = 255;
const COLOURS: usize = UNCHANGED as usize;
/// The number of colours that 8 bits a channel can hold.
const EVERY_COLOUR: usize = 1 << 24;
/// About how many pixels the quantiser learns from.
const SAMPLE_PIXELS: f64 = 300_000.0;

fn key(&Rgb([red, green, blue]): &Rgb<u8>) -> usize {
    u32::from_be_bytes([0, red, green, blue]) as usize
}

/// How many pixels have each colour.
pub(super) struct Histogram(Vec<u32>);

impl Histogram {
    pub(super) fn new() -> Self {
        Self(vec![0; EVERY_COLOUR])
    }

    pub(super) fn add(&mut self, image: &RgbImage) {
        for pixel in image.pixels() {
            let count = &mut self.0[key(pixel)];
            *count = count.saturating_add(1);
        }
    }

    fn counts(&self) -> Vec<([u8; 3], f64)> {
        let used = (0_u32..).zip(&self.0).filter(|(_, count)| **count > 0);
        used.map(|(key, count)| (key.to_be_bytes(), f64::from(*count))).map(|([_, rgb @ ..], n)| (rgb, n)).collect()
    }
}

pub(super) struct Palette {
    colours: Vec<[u8; 3]>,
    /// The palette index of each colour in the histogram, indexed by [`key`].
    index_by_key: Vec<u8>,
}

impl Palette {
    pub(super) fn of(histogram: &Histogram) -> Self {
        let counts = histogram.counts();
        let mut colours: Vec<[u8; 3]> = if counts.len() <= COLOURS {
            counts.iter().map(|(colour, _)| *colour).collect()
        } else {
            train_quantiser(&counts)
        };
        let mut index_by_key = vec![0; EVERY_COLOUR];
        let mut sums = vec![([0.0; 3], 0.0); colours.len()];
        for (colour, count) in counts {
            let distance = |other: [u8; 3]| (0..3).map(|c| u32::from(colour[c].abs_diff(other[c])).pow(2)).sum::<u32>();
            let nearest = (0..colours.len()).min_by_key(|index| distance(colours[*index])).unwrap_or_default();
            index_by_key[key(&Rgb(colour))] = nearest as u8;
            let (sum, pixels) = &mut sums[nearest];
            (0..3).for_each(|channel| sum[channel] += f64::from(colour[channel]) * count);
            *pixels += count;
        }
        // Each colour moves to the mean of its pixels, which makes a plain wall or sky exact.
        for (colour, (sum, pixels)) in colours.iter_mut().zip(sums).filter(|(_, (_, pixels))| *pixels > 0.0) {
            *colour = sum.map(|sum| (sum / pixels).round() as u8);
        }
        colours.resize(COLOURS + 1, [0; 3]);
        Self { colours, index_by_key }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.colours.as_flattened()
    }

    pub(super) fn indices(&self, image: &RgbImage) -> Vec<u8> {
        image.pixels().map(|pixel| self.index_by_key[key(pixel)]).collect()
    }
}

/// Trains the quantiser. Each colour is weighted by the square root of its count, since the background would otherwise
/// leave no colours for a ball or a crack.
fn train_quantiser(counts: &[([u8; 3], f64)]) -> Vec<[u8; 3]> {
    let share = SAMPLE_PIXELS / counts.iter().map(|(_, count)| count.sqrt()).sum::<f64>();
    let (mut sample, mut due) = (Vec::new(), 0.0);
    for &([red, green, blue], count) in counts {
        due += count.sqrt() * share;
        sample.resize(due as usize, [red, green, blue, u8::MAX]);
    }
    // NeuQuant forgets the samples that it saw first, so the colours must not come in order.
    sample.shuffle(&mut Pcg64Mcg::seed_from_u64(0));
    NeuQuant::new(1, COLOURS, sample.as_flattened()).color_map_rgb().as_chunks().0.to_vec()
}
