//! Contact patches and the loads in structures, against beam theory, statics and Blast's solver.

mod beams;
#[cfg(target_os = "linux")]
mod blast;
mod bodies;
mod collapse;
mod equilibrium;
mod joints;
mod patches;
