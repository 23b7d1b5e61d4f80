//! Ctrl-C during a long calculation abandons the command, not the evening.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::error::{Error, Result};

static PRESSED: AtomicBool = AtomicBool::new(false);

pub fn press() {
    PRESSED.store(true, Ordering::Relaxed);
}

pub fn forget() {
    PRESSED.store(false, Ordering::Relaxed);
}

#[inline]
pub fn check() -> Result<()> {
    if PRESSED.load(Ordering::Relaxed) { Err(Error::abandoned()) } else { Ok(()) }
}
