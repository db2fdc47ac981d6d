//! A ZIP archive that is sent on as it is written.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use platform::clock;
use platform::error::{Error, Result};
use serde_json::Value;
use tokio::sync::mpsc::Sender;
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

const CHUNK_BYTES: usize = 64 << 10;
const RECORDS_AT_ONCE: usize = 50;
const STALL_TIMEOUT: Duration = Duration::from_secs(60);

/// The library writes here, since it cannot wait for a reader.
#[derive(Clone, Default)]
struct Unsent(Arc<Mutex<Vec<u8>>>);

impl Write for Unsent {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Unsent {
    async fn send(&self, to: &Sender<Vec<u8>>) -> Result<()> {
        let chunk = std::mem::take(&mut *self.0.lock());
        to.send_timeout(chunk, STALL_TIMEOUT)
            .await
            .map_err(|_| Error::unavailable("its reader left or stalled"))
    }
}

pub struct Archive {
    zip: ZipWriter<StreamWriter<Unsent>>,
    unsent: Unsent,
    to: Sender<Vec<u8>>,
}

impl Archive {
    pub fn new(to: Sender<Vec<u8>>) -> Self {
        let unsent = Unsent::default();
        Self { zip: ZipWriter::new_stream(unsent.clone()), unsent, to }
    }

    /// Images are deflated too, since some readers refuse a stored entry in a streamed archive.
    pub fn start(&mut self, name: &str) -> Result<()> {
        let now = chrono::DateTime::from_timestamp_millis(clock::now()).unwrap_or_default();
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(2))
            .last_modified_time(now.naive_utc().try_into().unwrap_or_default());
        self.zip.start_file(name, options).map_err(Error::internal)
    }

    pub async fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.zip.write_all(bytes).map_err(Error::internal)?;
        let is_full = self.unsent.0.lock().len() >= CHUNK_BYTES;
        if is_full { self.unsent.send(&self.to).await } else { Ok(()) }
    }

    pub async fn add_object(&mut self, name: &str, object: &Value) -> Result<()> {
        self.start(name)?;
        self.add(&serde_json::to_vec_pretty(object)?).await
    }

    /// A JSON array with a record on each line, read a few at a time.
    pub async fn add_list<'k, T, F: Future<Output = Result<Vec<Value>>>>(
        &mut self,
        name: &str,
        keys: &'k [T],
        read: impl Fn(&'k [T]) -> F,
    ) -> Result<()> {
        self.start(name)?;
        self.add(b"[").await?;
        let mut separator = "\n";
        for keys in keys.chunks(RECORDS_AT_ONCE) {
            for record in read(keys).await? {
                self.add(format!("{separator}{record}").as_bytes()).await?;
                separator = ",\n";
            }
        }
        self.add(b"\n]\n").await
    }

    pub async fn finish(self) -> Result<()> {
        self.zip.finish().map_err(Error::internal)?;
        self.unsent.send(&self.to).await
    }
}
