//! Reads cargo's arguments for the benchmarks that do not use criterion.

/// Returns whether `cargo bench [FILTER]` selects this benchmark. `cargo test --benches` and `--list` do not run it.
pub(crate) fn is_selected(name: &str) -> bool {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let has = |flag: &str| args.iter().any(|arg| arg == flag);
    // The filter comes first. Any later word is the value of one of criterion's options.
    let matches = args.first().filter(|arg| !arg.starts_with('-')).is_none_or(|filter| name.contains(filter.as_str()));
    if matches && has("--list") {
        println!("{name}: benchmark");
    }
    matches && has("--bench") && !has("--list") && !has("--test") && !has("--help")
}
