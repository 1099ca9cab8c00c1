//! Sums the dumps of one counted run, by frame and by function.

use std::collections::BTreeMap;

use shatterbench_callgrind::{Dump, DumpError, FunctionId, Functions, Profile};
use shatterbench_results::compare::Quantity;
use shatterbench_results::{COUNTED_PHASES, FunctionCounts, Instructions};

use crate::protocol::CountedFrame;

/// The profile's column for the frames with a break, in which a slower fracture stands out.
const BREAKS_COLUMN: &str = "breaks";

/// The instructions of each function in each phase. They are fractions, since support code is shared among its callers.
type ByFunction = BTreeMap<FunctionId, [f64; 4]>;

pub(super) struct RunSums {
    functions: Functions,
    profile: Profile,
    pub frames: Vec<Instructions>,
    of_run: ByFunction,
    /// Each function's instruction counts in each frame that may be judged, and whether that frame has a break.
    of_frames: BTreeMap<usize, (ByFunction, bool)>,
}

impl RunSums {
    pub(super) fn new() -> Self {
        Self {
            functions: Functions::default(),
            profile: Profile::new(COUNTED_PHASES.map(|phase| phase.name()).into_iter().chain([BREAKS_COLUMN])),
            frames: Vec::new(),
            of_run: ByFunction::new(),
            of_frames: BTreeMap::new(),
        }
    }

    /// Adds the next frame, from the text of each of its dumps.
    pub(super) fn add(&mut self, frame: &CountedFrame, texts: &[String]) -> Result<(), DumpError> {
        let (mut instructions, mut of_frame) = (Instructions::default(), ByFunction::new());
        for (&phase, text) in frame.dumps.iter().zip(texts) {
            let dump = Dump::parse(text, &mut self.functions)?.with_fixed_allocations(&self.functions);
            instructions[phase] += dump.instructions();
            let columns = [COUNTED_PHASES[phase].name(), BREAKS_COLUMN];
            self.profile.add(&dump, &columns[..=usize::from(frame.has_break)]);
            for (function, count) in dump.attributed(&self.functions) {
                of_frame.entry(function).or_default()[phase] += count;
                self.of_run.entry(function).or_default()[phase] += count;
            }
        }
        self.of_frames.insert(self.frames.len(), (of_frame, frame.has_break));
        self.frames.push(instructions);
        let worst = Quantity::COUNTS.map(|quantity| quantity.worst_among(&self.frames));
        self.of_frames.retain(|number, (_, has_break)| *has_break || worst.contains(number));
        Ok(())
    }

    /// Returns the counts by function name, which sums the instances of a generic function.
    pub(super) fn by_name(&self) -> BTreeMap<String, FunctionCounts> {
        let add = |sums: &mut Instructions, counts: &[f64; 4]| {
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count.round() as u64);
        };
        let mut named = BTreeMap::<String, FunctionCounts>::new();
        for (id, counts) in &self.of_run {
            let function = &self.functions[*id];
            let sums = named.entry(function.name.clone()).or_default();
            sums.krate.clone_from(&function.krate);
            add(&mut sums.run, counts);
            for (number, (of_frame, _)) in &self.of_frames {
                of_frame.get(id).into_iter().for_each(|it| add(sums.frames.entry(number.to_string()).or_default(), it));
            }
        }
        named
    }

    pub(super) fn profile(&self, title: &str) -> String {
        self.profile.text(&self.functions, title)
    }
}
