use std::time::Duration;

use anyhow::Result;
use shatterbench_scene::Materials;

use super::measuring::DEFAULT_TIMEOUT_S;
use crate::catalog::{self, Catalog, PROFILES, SCENES};
use crate::console;
use crate::runner::{Launcher, probe, this_executable};

pub(super) fn execute(catalog: &Catalog) -> Result<()> {
    let entry = |name: &str, description: &str| format!("  {name:<15} {description}");
    let mut lines = vec!["Scenes".to_owned()];
    for (name, _) in SCENES {
        lines.push(entry(name, &catalog.scene(name.as_ref(), &[])?.description));
    }
    lines.push("\nMethods".into());
    lines.extend(catalog.methods().iter().map(|method| entry(method.name(), method.description())));
    lines.push("\nMaterials".into());
    let materials = Materials::default();
    for material in materials.names().filter_map(|name| materials.get(name)) {
        let mut figures = format!(
            "{} kg/m³, friction {}, breaks at {} J; pattern {}",
            material.density_kg_m3, material.friction, material.break_energy_j, material.pattern
        );
        if material.box_pattern != material.pattern {
            figures += &format!(", or {} on a box", material.box_pattern);
        }
        lines.push(entry(&material.name, &figures));
    }
    lines.push("\nProfiles".into());
    for (name, _) in PROFILES {
        let profile = catalog::profile(name.as_ref(), &[])?;
        lines.push(entry(name, &format!("{} FPS. {}", profile.target_fps, profile.description)));
    }
    lines.push("\nAdapters (choose with WGPU_POWER_PREF=low|high, WGPU_ADAPTER_NAME or WGPU_BACKEND)".into());
    let found = probe(&Launcher::new(this_executable()?, Duration::from_secs(DEFAULT_TIMEOUT_S)))?;
    let no_gpu = found.why_no_gpu.map(|why| format!("No GPU: {why}"));
    lines.extend(found.adapters.into_iter().chain(no_gpu).map(|line| format!("  {line}")));
    console::result(lines.join("\n"))
}
