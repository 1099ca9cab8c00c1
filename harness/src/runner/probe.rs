//! Finds this machine's renderers. It uses a worker, because a broken driver can crash the process that loads it.

use anyhow::{Result, bail};

use super::{Failure, Launcher};
use crate::console;
use crate::protocol::Renderers;

pub(crate) const ADAPTER_VARIABLE: &str = "WGPU_ADAPTER_NAME";

pub(crate) fn named_adapter() -> Option<String> {
    std::env::var(ADAPTER_VARIABLE).ok().filter(|name| !name.is_empty())
}

pub(crate) fn probe(launcher: &Launcher) -> Result<Renderers> {
    match launcher.start().and_then(|mut worker| worker.probe()) {
        Ok(renderers) => Ok(renderers),
        Err(Failure::Interrupted) => bail!("interrupted before the first run"),
        Err(failure) => {
            let why = format!("the search for graphics adapters failed: {failure}");
            console::warn([&why]);
            Ok(Renderers { why_no_gpu: Some(why), ..Renderers::default() })
        }
    }
}
