//! Living with a terminal, as a program that may be a shell's background job.

use std::io::{self, IsTerminal, Read};

/// `nohup` takes the terminal away and ignores hang-ups, which catching Ctrl-C would undo. Call it before any
/// thread starts.
#[cfg(unix)]
pub fn outlive_a_terminal_that_is_not_ours() {
    if !(io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal()) {
        _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGHUP).thread_block();
    }
}

/// A shell stops a background job that reads the terminal. This waits for the foreground instead.
pub struct PatientInput;

impl Read for PatientInput {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        nix::sys::signal::SigSet::from(nix::sys::signal::SIGTTIN).thread_block()?;
        loop {
            match io::stdin().read(bytes) {
                Err(_) if cfg!(unix) && io::stdin().is_terminal() => {
                    std::thread::sleep(std::time::Duration::from_millis(200));
                }
                read => return read,
            }
        }
    }
}
