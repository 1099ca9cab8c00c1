use crate::support::{Scratch, assert_contains, exits};

pub(crate) fn each_shell_gets_a_script_with_the_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = exits(0, Scratch::new().shatterbench(&format!("completions {shell}"))).stdout;
        assert_contains(&script, "skip-refused");
    }
}

pub(crate) fn bash_completes_commands_flags_and_values_but_not_the_worker() {
    let scratch = Scratch::new();
    scratch.write("script", &exits(0, scratch.shatterbench("completions bash")).stdout);
    for (typed, expected) in
        [("cap", "capacity"), ("study tally --k", "--key"), ("run --renderer so", "software"), ("wo", "")]
    {
        let mut bash = scratch.command("bash".into(), "-c");
        bash.arg(format!(
            r#"source ./script; COMP_WORDS=(shatterbench {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _shatterbench shatterbench "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo "${{COMPREPLY[*]}}""#
        ));
        assert_eq!(exits(0, bash).stdout.trim(), expected);
    }
}
