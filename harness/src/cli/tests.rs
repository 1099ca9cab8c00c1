use clap::{Command, CommandFactory};

use super::Cli;

/// Checks the examples of a command and its subcommands, and returns the number of commands checked.
fn check_examples(command: &Command, path: &str) -> usize {
    let help = command.clone().render_long_help().to_string();
    let (_, examples) = help.split_once("Example").unwrap_or_else(|| panic!("`{path} --help` has no example"));
    let examples: Vec<&str> =
        examples.lines().filter_map(|line| line.find("shatterbench ").map(|at| &line[at..])).collect();
    assert!(examples.iter().any(|example| example.starts_with(path)), "no example of `{path}` in:\n{help}");
    for example in examples {
        let words = example.split_whitespace().take_while(|word| ![">", "|", "#"].contains(word));
        if let Err(error) = Cli::command().try_get_matches_from(words) {
            panic!("`{example}` is not accepted: {error}");
        }
    }
    let below = command.get_subcommands().filter(|command| !command.is_hide_set());
    1 + below.map(|command| check_examples(command, &format!("{path} {}", command.get_name()))).sum::<usize>()
}

#[test]
fn every_commands_help_has_an_example_that_is_accepted() {
    assert!(check_examples(&Cli::command(), "shatterbench") > 10);
}
