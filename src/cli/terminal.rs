//! Standard input for a program that may be a shell's background job.

use std::io::{self, Read};

/// A shell stops a background job that reads the terminal. This waits for the foreground instead.
pub struct PatientInput;

impl Read for PatientInput {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        nix::sys::signal::SigSet::from(nix::sys::signal::SIGTTIN).thread_block()?;
        loop {
            match io::stdin().read(bytes) {
                Err(_) if cfg!(unix) && io::IsTerminal::is_terminal(&io::stdin()) => {
                    std::thread::sleep(std::time::Duration::from_millis(200));
                }
                read => return read,
            }
        }
    }
}
