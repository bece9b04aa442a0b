//! Writes the log from a thread of its own, so that no game waits for whoever reads the log.
//!
//! Sessions add lines to a queue, and the thread writes them in batches. The queue is bounded: when
//! it is full, new lines are dropped and counted.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;
use std::{mem, thread};

use parking_lot::{Condvar, Mutex};
use prometheus_client::metrics::counter::Counter;
use tracing::Level;

use super::format::{Line, Style};

/// Lines that would take the queue past this many bytes are dropped.
const CAPACITY: usize = 4 << 20;
/// A batch is written when it is this large, or this old.
const BATCH_SIZE: usize = 64 << 10;
const BATCH_AGE: Duration = Duration::from_millis(10);
const EXIT_WAIT: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Queue {
    lines: Vec<u8>,
    /// Dropped lines that the log has not mentioned yet.
    unreported: u64,
    /// The server is exiting, and has asked the thread to write what is left.
    closing: bool,
    /// The thread has written its last batch.
    closed: bool,
}

pub(crate) struct Writer {
    queue: Mutex<Queue>,
    changed: Condvar,
    dropped: Counter,
}

impl Writer {
    pub(super) fn start(
        output: impl Write + Send + 'static,
        style: Style,
        dropped: Counter,
    ) -> io::Result<Arc<Self>> {
        let writer = Arc::new(Self { queue: Mutex::default(), changed: Condvar::new(), dropped });
        let shared = Arc::clone(&writer);
        thread::Builder::new().name("log".into()).spawn(move || shared.run(output, style))?;
        Ok(writer)
    }

    pub(super) fn push(&self, line: &[u8]) {
        let mut queue = self.queue.lock();
        let before = queue.lines.len();
        if before + line.len() > CAPACITY {
            queue.unreported += 1;
            self.dropped.inc();
            return;
        }
        queue.lines.extend_from_slice(line);
        // The thread waits for the first line of a batch, and then for the batch to fill.
        if before == 0 || queue.lines.len() >= BATCH_SIZE {
            self.changed.notify_all();
        }
    }

    /// Waits until everything is written. If the reader is stuck, gives up after [`EXIT_WAIT`].
    pub(crate) fn close(&self) {
        let mut queue = self.queue.lock();
        queue.closing = true;
        self.changed.notify_all();
        self.changed.wait_while_for(&mut queue, |queue| !queue.closed, EXIT_WAIT);
    }

    fn run(&self, mut output: impl Write, style: Style) {
        let mut batch = Vec::new();
        let mut mid_line = false;
        let mut unreported = 0;
        loop {
            let (newly_dropped, last) = self.next_batch(&mut batch);
            unreported += newly_dropped;

            // A full disk can cut a line short. End that line before writing more, so that the next
            // line is not joined to it. If even the newline fails, this whole batch is lost.
            mid_line = mid_line && write_some(&mut output, b"\n") == 0;
            let written = if mid_line { 0 } else { write_some(&mut output, &batch) };
            let (sent, lost) = batch.split_at(written);
            mid_line |= sent.last().is_some_and(|&byte| byte != b'\n');
            let lost = lost.iter().filter(|&&byte| byte == b'\n').count() as u64;
            self.dropped.inc_by(lost);
            unreported += lost;

            // Once writing works again, say in the log how many lines are missing.
            if unreported > 0 && lost == 0 && !mid_line {
                let report = report(style, unreported);
                match write_some(&mut output, &report) {
                    written if written == report.len() => unreported = 0,
                    written => mid_line = written > 0,
                }
            }
            if last {
                self.queue.lock().closed = true;
                self.changed.notify_all();
                return;
            }
        }
    }

    /// Waits for lines, and moves them into `batch`. Returns how many lines the queue has dropped
    /// since the previous batch, and whether this batch is the last.
    fn next_batch(&self, batch: &mut Vec<u8>) -> (u64, bool) {
        batch.clear();
        batch.shrink_to(4 * BATCH_SIZE);
        let mut queue = self.queue.lock();
        self.changed.wait_while(&mut queue, |queue| queue.lines.is_empty() && !queue.closing);
        let filling = |queue: &mut Queue| queue.lines.len() < BATCH_SIZE && !queue.closing;
        self.changed.wait_while_for(&mut queue, filling, BATCH_AGE);
        mem::swap(&mut queue.lines, batch);
        (mem::take(&mut queue.unreported), queue.closing)
    }
}

/// The warning that lines were dropped. It is written directly, because the queue could drop it too.
fn report(style: Style, dropped: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut line = Line::begin(&mut bytes, style, Level::WARN);
    line.text("message", "log lines dropped");
    line.value("count", dropped);
    line.end();
    bytes
}

/// Writes until all of `bytes` are out or a write fails. Returns how many went out.
fn write_some(output: &mut impl Write, bytes: &[u8]) -> usize {
    let mut written = 0;
    while written < bytes.len() {
        match output.write(&bytes[written..]).map_err(|error| error.kind()) {
            Ok(count @ 1..) => written += count,
            Err(io::ErrorKind::Interrupted) => {}
            // Whoever started us may have left the pipe non-blocking.
            Err(io::ErrorKind::WouldBlock) => thread::sleep(BATCH_AGE),
            Ok(0) | Err(_) => break,
        }
    }
    written
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{self, Receiver, Sender};

    use super::*;
    use crate::telemetry::LogFormat;

    /// Gives each write the next scripted result, then takes everything. It reports what it took.
    struct Disk {
        script: Receiver<io::Result<usize>>,
        taken: Sender<Vec<u8>>,
    }

    impl Write for Disk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let result = self.script.try_recv().unwrap_or(Ok(bytes.len()));
            self.taken.send(bytes[..*result.as_ref().unwrap_or(&0)].to_vec()).unwrap();
            result
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn lines_lost_to_a_full_disk_are_counted_and_spoil_no_later_line() {
        let (results, script) = mpsc::channel();
        let (taken, writes) = mpsc::channel();
        let busy = || Err(io::ErrorKind::WouldBlock.into());
        for result in [busy(), Ok(6), Err(io::ErrorKind::StorageFull.into())] {
            results.send(result).unwrap();
        }
        let style = Style { format: LogFormat::Text, color: false, journal: false };
        let writer = Writer::start(Disk { script, taken }, style, Counter::default()).unwrap();
        writer.push(b"one\ntwo\nthree\n");
        let mut written: Vec<u8> = writes.iter().take(3).flatten().collect();
        writer.push(b"four\n");
        writer.close();
        written.extend(writes.iter().flatten());

        let written = String::from_utf8(written).unwrap();
        assert!(written.starts_with("one\ntw\nfour\n"), "{written}");
        assert!(written.ends_with("WARN log lines dropped count=2\n"), "{written}");
        assert_eq!(writer.dropped.get(), 2);
    }
}
