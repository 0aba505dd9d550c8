use super::{Failure, Globals, examples, grammar, output};

/// Print a script that completes Buckler's commands in a shell
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler completions bash --output ~/.local/share/bash-completion/completions/buckler",
    "buckler completions fish --output ~/.config/fish/completions/buckler.fish",
]))]
pub struct Args {
    /// The shell that you use
    shell: clap_complete::Shell,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut grammar(), "buckler", &mut script);
    if globals.json {
        return output::json(&serde_json::json!({ "script": String::from_utf8(script)? }));
    }
    output::raw(script);
    Ok(())
}
