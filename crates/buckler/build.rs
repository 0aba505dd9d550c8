//! Lists the manual's pages, which `web/pages/manual.rs` builds into the binary, and sizes the stack on Windows.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // Other systems give the main thread 8 MB, which the limits on nesting were tried with, and Windows gives 1 MB.
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }

    // `manual` is a link to `docs`, which `cargo package` replaces with a copy. Git for Windows makes no links.
    let folder = if Path::new("manual").is_dir() { "manual" } else { "../../docs" };
    println!("cargo::rerun-if-changed={folder}");
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && name.ends_with(".md") {
            let path = format!("/{folder}/{name}");
            files.push(format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?})))"));
        }
    }
    files.sort();
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&out).join("manual.rs"), format!("&[{}]", files.join(", ")))
}
