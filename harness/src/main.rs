//! The `shatterbench` command, with the built-in methods.

// A break asks for megabytes at once. With glibc's allocator, page faults are a quarter of its frame.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    shatterbench::main(shatterbench::built_in_methods())
}
