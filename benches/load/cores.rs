//! Keeps the server and the driver on a core each. Only Linux offers that.

use std::io;

#[derive(Clone, Copy)]
pub enum Core {
    Server,
    Driver,
}

/// Moves this thread to `core`. A process that the thread then starts stays there too.
#[cfg(target_os = "linux")]
pub fn move_to(core: Core) -> io::Result<()> {
    use std::sync::LazyLock;

    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    // Chosen once, because after the first move this thread is allowed only one core.
    static CORES: LazyLock<[CpuSet; 2]> = LazyLock::new(|| {
        let allowed = sched_getaffinity(None).expect("the list of cores");
        let mut cores = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core));
        [cores.next(), cores.next_back()].map(|core| {
            let mut set = CpuSet::new();
            set.set(core.expect("two cores"));
            set
        })
    });
    Ok(sched_setaffinity(None, &CORES[core as usize])?)
}

#[cfg(not(target_os = "linux"))]
pub fn move_to(_: Core) -> io::Result<()> {
    Err(io::Error::other("the benchmark needs Linux"))
}
