//! What a capture says of the machine that it was made on.

use shatterbench_results::sheet::{Header, key, possible_headers};

use crate::one_line;

#[derive(Debug, Default)]
pub(crate) struct CapturedHost {
    pub cpu: Option<String>,
    pub gpu: Option<String>,
    pub os: Option<String>,
}

impl CapturedHost {
    /// Keeps a value if its name is one that a capture tool uses for a part of the machine.
    pub(crate) fn record_part(&mut self, name: &str, value: &str) {
        let part = match key(name).as_str() {
            "cpu" | "processor" => &mut self.cpu,
            "gpu" => &mut self.gpu,
            "os" => &mut self.os,
            _ => return,
        };
        // A column named `cpu` may just as well hold a load or a time.
        let is_name = value.chars().filter(|c| c.is_alphabetic()).count() > 2;
        if part.is_none() && is_name {
            *part = Some(one_line(value.trim_matches('\'')));
        }
    }

    /// Reads CapFrameX's `//Name=value` lines, and MangoHud's row of names over a row of values.
    pub(crate) fn above(header: &Header, text: &str) -> Self {
        let lines = possible_headers(text).take_while(|line| line.line < header.line);
        let lines: Vec<Header> = lines.filter(|line| line.delimiter == header.delimiter).collect();
        let mut machine = Self::default();
        for (index, line) in lines.iter().enumerate() {
            if let Some((name, value)) = line.names.join(", ").strip_prefix("//").and_then(|pair| pair.split_once('='))
            {
                machine.record_part(name, value);
            } else if let Some(values) = lines.get(index + 1).filter(|_| line.has("os") && line.has("cpu")) {
                line.names.iter().zip(&values.names).for_each(|(name, value)| machine.record_part(name, value));
            }
        }
        machine
    }

    /// Fills the missing fields from another capture's machine. Returns false, and changes nothing, if the two name
    /// different processors or GPUs.
    pub(crate) fn merge(&mut self, other: Self) -> bool {
        let differ = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
        if differ(&self.cpu, &other.cpu) || differ(&self.gpu, &other.gpu) {
            return false;
        }
        let Self { cpu, gpu, os } = std::mem::take(self);
        *self = Self { cpu: cpu.or(other.cpu), gpu: gpu.or(other.gpu), os: os.or(other.os) };
        true
    }
}
