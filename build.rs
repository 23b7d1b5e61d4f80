//! Has the program start sooner on Linux, where loading it takes longer than a roll does.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        // At a fixed address, it has no tables of pointers to be rewritten at every start.
        // docs/performance.md says what that gives up.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
