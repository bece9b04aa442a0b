//! What it costs to migrate a large score file from format 1.

use std::path::Path;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};
use std::{fs, io};

use crate::process::Contender;
use crate::store::query;
use crate::students::State;

/// For the whole start, which also checks the file.
const SLOWEST_START: Duration = Duration::from_secs(30);
const MEGABYTE: u64 = 1_000_000;

/// Starts a server on the `old` file, and gives that file as the server leaves it.
pub fn measure(old: State, missed: &mut Vec<String>) -> io::Result<State> {
    let folder = old.folder.path().to_owned();
    let size_before = disk_used(&folder);
    let mut most_disk = size_before;
    let starting = Instant::now();
    let mut server = thread::scope(|scope| {
        let start = scope.spawn(|| Contender::Text.start_in(old.folder, &[]));
        while !start.is_finished() {
            most_disk = most_disk.max(disk_used(&folder));
            sleep(Duration::from_millis(20));
        }
        start.join().expect("the starting thread")
    })?;
    let took = starting.elapsed();
    let memory = server.peak_resident_bytes()?;
    server.stop_and_audit(0, &[])?;
    let free = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size";
    let free: u32 =
        query(&server.file("scores.db"), |db| db.query_row(free, [], |row| row.get(0)))?;

    println!(
        "\n| Format 1, MB | Start, s | Memory, MB | Extra disk, MB | Afterwards, MB | Free in it, MB |"
    );
    println!("|---:|---:|---:|---:|---:|---:|");
    println!(
        "| {} | {:.1} | {} | {} | {} | {} |",
        size_before / MEGABYTE,
        took.as_secs_f64(),
        memory / MEGABYTE,
        (most_disk - size_before) / MEGABYTE,
        disk_used(&folder) / MEGABYTE,
        u64::from(free) / MEGABYTE,
    );
    if took > SLOWEST_START {
        missed.push("the migration".to_owned());
    }
    Ok(State { folder: server.into_folder() })
}

/// By the score file, and by its journal if there is one.
fn disk_used(folder: &Path) -> u64 {
    let size = |name| fs::metadata(folder.join(name)).map_or(0, |it| it.len());
    size("scores.db") + size("scores.db-journal")
}
