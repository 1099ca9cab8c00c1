use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use crate::console;

#[derive(clap::Args)]
#[command(after_help = "Example: shatterbench completions bash > ~/.shatterbench.bash\n\
                        Then add `source ~/.shatterbench.bash` to ~/.bashrc.")]
pub(super) struct Args {
    /// The shell to write the script for
    shell: Shell,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let all = Cli::command();
    // clap_complete would offer the hidden commands too.
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut command = Command::new(env!("CARGO_PKG_NAME")).version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    // The script goes into a buffer, because clap_complete panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, all.get_name(), &mut script);
    console::result(String::from_utf8_lossy(&script).trim_end())
}
