//! Runs each `$ buckler …` in the manual's `console` blocks.
//!
//! A command must print the lines shown under it, in order; `…` stands for anything within a line. It must succeed,
//! unless an error is shown. A command that serves is kept to the loopback address, and stopped once it is listening.
//! A `toml` block that opens with `# NAME.toml` is saved under that name, for the commands of its page.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

struct Example {
    line: String,
    shown: Vec<String>,
}

fn examples(page: &str) -> Vec<Example> {
    let blocks = page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    let mut found = Vec::new();
    for block in blocks.map(|block| format!("\n{}", block.replace("\\\n", ""))) {
        for mut lines in block.split("\n$ ").skip(1).map(str::lines) {
            let line = lines.next().unwrap_or_default().split(" # ").next().unwrap_or_default().trim().to_owned();
            found.push(Example { line, shown: lines.map(String::from).collect() });
        }
    }
    found.retain(|example| example.line.split('|').any(|part| part.split_whitespace().next() == Some("buckler")));
    found
}

/// A folder that looks like the repository's root, in which a command may leave files.
struct Desk(TempDir);

impl Desk {
    fn new(root: &Path) -> Self {
        let desk = TempDir::new().unwrap();
        for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
            std::os::unix::fs::symlink(entry.path(), desk.path().join(entry.file_name())).unwrap();
        }
        Self(desk)
    }

    fn save_files_of(&self, page: &str) {
        for block in page.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next()) {
            let name = block.lines().next().and_then(|line| line.strip_prefix("# ")).filter(|it| it.ends_with(".toml"));
            // It is never written through a link into the repository.
            let file = name.map(|name| fs::File::create_new(self.0.path().join(name)).unwrap());
            file.into_iter().for_each(|mut file| file.write_all(block.as_bytes()).unwrap());
        }
    }

    fn shell(&self, script: &str) -> Command {
        let built = Path::new(env!("CARGO_BIN_EXE_buckler")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(&self.0).stdin(Stdio::null());
        shell.env("PATH", format!("{}:{}", built.display(), std::env::var("PATH").unwrap()));
        shell.env("BUCKLER_DATA", self.0.path().join("data")).env("HOME", self.0.path()).env("NO_COLOR", "1");
        shell
    }

    fn run(&self, Example { line, shown }: &Example) -> Result<(), String> {
        let words: Vec<_> = line.split_whitespace().collect();
        let serves = words[0] == "buckler" && words.get(1).is_none_or(|word| *word == "serve" || word.starts_with('-'));
        if serves && !words.iter().any(|word| ["--help", "-h", "--version", "-V"].contains(word)) {
            return self.serve(&words);
        }
        let done = self.shell(&format!("exec 2>&1; {line}")).output().unwrap();
        let printed = String::from_utf8_lossy(&done.stdout);
        if !done.status.success() && !shown.iter().any(|line| line.starts_with("error")) {
            return Err(format!("it failed:\n{printed}"));
        }
        let mut lines = printed.lines();
        match shown
            .iter()
            .filter(|line| !["", "…"].contains(&line.trim()))
            .find(|shown| !lines.any(|line| fits(line, shown)))
        {
            Some(missing) => Err(format!("it does not print {missing:?}, but:\n{printed}")),
            None => Ok(()),
        }
    }

    fn serve(&self, words: &[&str]) -> Result<(), String> {
        let replaced = |word: &str| ["--bind", "--port", "--data"].contains(&word);
        let kept = words.windows(2).filter(|pair| !replaced(pair[0]) && !replaced(pair[1])).map(|pair| pair[1]);
        let script = format!("exec buckler {} --bind 127.0.0.1 --port 0", kept.collect::<Vec<_>>().join(" "));
        let mut server = self.shell(&script).stdout(Stdio::piped()).spawn().unwrap();
        let greeted = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().is_some();
        server.kill().and_then(|()| server.wait()).unwrap();
        if greeted { Ok(()) } else { Err("it did not start".to_owned()) }
    }
}

fn fits(printed: &str, shown: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let (printed, shown) = (squeezed(printed), squeezed(shown));
    let Some((start, others)) = shown.split_once('…') else { return printed == shown };
    let rest = printed.strip_prefix(start);
    rest.and_then(|rest| others.split('…').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

#[test]
fn the_manual_s_commands_do_what_it_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let is_page = |path: &PathBuf| path.exists() && path.extension().is_some_and(|extension| extension == "md");
    let (mut run, mut faults) = (0, Vec::new());
    for page in docs.chain([root.join("README.md")]).filter(is_page) {
        let (desk, text) = (Desk::new(&root), fs::read_to_string(&page).unwrap());
        desk.save_files_of(&text);
        for example in examples(&text) {
            run += 1;
            let name = page.file_name().unwrap().display();
            faults.extend(desk.run(&example).err().map(|fault| format!("{name}: `{}`: {fault}", example.line)));
        }
    }
    assert!(run > 0 && faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn an_example_that_is_wrong_is_caught() {
    let page = "```console\n$ buckler roll d6 --dice 4 --json\n{…\"total\":4…}\n$ buckler roll d6 --dice 4 --json\n\
                {…\"total\":5…}\n$ buckler roll d\n$ buckler serve missing.toml\n$ cargo build\n```";
    let desk = Desk(TempDir::new().unwrap());
    assert_eq!(
        examples(page).iter().map(|example| desk.run(example).is_ok()).collect::<Vec<_>>(),
        [true, false, false, false]
    );
}
