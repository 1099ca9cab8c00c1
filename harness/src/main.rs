//! The `shatterbench` command, with the built-in methods.

fn main() -> std::process::ExitCode {
    shatterbench::main(shatterbench::built_in_methods())
}
