//! Has a release start sooner on Linux, where loading it takes longer than a roll does.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |key| env::var(key).unwrap_or_default();
    let is_linked_to_glibc = setting("CARGO_CFG_TARGET_OS") == "linux"
        && setting("CARGO_CFG_TARGET_ENV") == "gnu"
        && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if is_linked_to_glibc && setting("PROFILE") == "release" {
        // At a fixed address, it has no tables of pointers to be rewritten at every start.
        // docs/releasing.md says what that gives up.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder inside it, it loads no library but the C library.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}
