//! Decoding with the system's ffmpeg, which reads one local file, under limits.

use std::fs::File;
use std::io::{ErrorKind, Seek};
use std::process::Stdio;
use std::time::Duration;

use entity::Millis;
use image::RgbImage;
use platform::error::Error;
use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStdout, Command};
use tokio::time::{Instant, timeout_at};

/// The shell sets the limits, and its arguments stay arguments: 3 GiB of addresses, 20 minutes of
/// processor time, no file written, and the lowest priority.
const LAUNCH: &str =
    r#"ulimit -v 3145728; ulimit -t 1200; ulimit -f 0; exec nice -n 19 ffmpeg "$@""#;
const NOT_FOUND: i32 = 127;
/// Not the playlists, which would name other files. 4K is the largest frame.
const INPUT: &str = "-nostdin -v quiet -protocol_whitelist file -format_whitelist mov,matroska,avi \
    -max_pixels 17000000 -i file:/dev/stdin -map 0:V:0 -filter_threads 1";
const MAX_THREADS: usize = 4;
const GLANCE_TIME: Duration = Duration::from_secs(20);
const DECODING_TIME: Duration = Duration::from_secs(600);
const MAX_OUTPUT_BYTES: u64 = 16 << 20;
/// The first frame is shrunk to fit this many pixels a side.
const FRAME_SIDE: u32 = 1280;

pub enum Trouble {
    NotInstalled,
    /// Or it takes more time or memory than is allowed.
    Unreadable,
    Ours(Error),
}

impl From<std::io::Error> for Trouble {
    fn from(error: std::io::Error) -> Self {
        Self::Ours(Error::unavailable(format!("cannot run ffmpeg: {error}")))
    }
}

/// Dropping it ends the process.
struct Run {
    process: Child,
    output: ChildStdout,
    deadline: Instant,
}

impl Run {
    fn start(mut video: &File, output: &str, time: Duration) -> Result<Self, Trouble> {
        video.rewind()?;
        let threads =
            std::thread::available_parallelism().map_or(1, |it| it.get().min(MAX_THREADS));
        let mut process = Command::new("/bin/sh")
            .args(["-c", LAUNCH, "ffmpeg", "-threads", &threads.to_string()])
            .args(INPUT.split(' ').chain(output.split(' ')).chain(["pipe:1"]))
            // The rest of the environment holds the site's secrets.
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .stdin(video.try_clone()?)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()?;
        let output = process.stdout.take().ok_or(Trouble::Unreadable)?;
        Ok(Self { process, output, deadline: Instant::now() + time })
    }

    async fn end(&mut self) -> Result<(), Trouble> {
        let ended = timeout_at(self.deadline, self.process.wait()).await;
        match ended.map_err(|_| Trouble::Unreadable)??.code() {
            Some(0) => Ok(()),
            Some(NOT_FOUND) => Err(Trouble::NotInstalled),
            _ => Err(Trouble::Unreadable),
        }
    }

    async fn whole(video: &File, output: &str) -> Result<Vec<u8>, Trouble> {
        let (mut run, mut bytes) = (Self::start(video, output, GLANCE_TIME)?, Vec::new());
        let mut bounded = (&mut run.output).take(MAX_OUTPUT_BYTES);
        let read = timeout_at(run.deadline, bounded.read_to_end(&mut bytes)).await;
        read.map_err(|_| Trouble::Unreadable)??;
        run.end().await.map(|()| bytes)
    }
}

pub struct Length {
    pub duration: Millis,
    pub frame_count: i32,
}

/// From the frames themselves, up to `most`, since a browser's recording states no length.
pub async fn length(video: &File, most: Duration) -> Result<Length, Trouble> {
    let listing = Run::whole(video, &format!("-t {} -c copy -f framecrc", most.as_secs())).await?;
    let listing = String::from_utf8_lossy(&listing);
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let tick = listing.lines().find_map(|line| {
        let (above, below) = line.strip_prefix("#tb 0:")?.split_once('/')?;
        Some(number(above)? / number(below)?)
    });
    // Each line gives a stream, a time to decode, a time to show, and how long for.
    let spans = listing.lines().filter_map(|line| {
        let mut fields = line.strip_prefix("0,")?.split(',').map(number);
        let (decoded, shown) = (fields.next()??, fields.next()??);
        // An AVI file has only the first.
        Some((if shown == i64::MIN as f64 { decoded } else { shown }, fields.next()??))
    });
    // A trimmed clip keeps frames from before its start.
    let shown: Vec<_> = spans.filter(|(start, _)| *start >= 0.0).collect();
    let first = shown.iter().map(|(start, _)| *start).fold(f64::MAX, f64::min);
    let ticks = shown.iter().map(|(start, length)| start + length - first).fold(0.0, f64::max);
    let duration = (ticks * tick.ok_or(Trouble::Unreadable)? * 1000.0).round() as Millis;
    Ok(Length { duration, frame_count: shown.len() as i32 })
}

/// As a JPEG, upright and with square pixels.
pub async fn first_frame(video: &File) -> Result<Vec<u8>, Trouble> {
    let shrink = format!("min(1\\,{FRAME_SIDE}/max(iw*sar\\,ih))");
    let filter = format!("scale=iw*sar*{shrink}:ih*{shrink},setsar=1");
    let output = format!("-frames:v 1 -vf {filter} -pix_fmt yuvj420p -q:v 3 -threads 1 -f mjpeg");
    Some(Run::whole(video, &output).await?).filter(|it| !it.is_empty()).ok_or(Trouble::Unreadable)
}

/// The frames of a video, upright, at one size and an even rate.
pub struct Frames {
    run: Run,
    size: [u32; 2],
}

impl Frames {
    pub fn of(video: &File, size: [u32; 2], a_second: f32) -> Result<Self, Trouble> {
        let filter =
            format!("setpts=PTS-STARTPTS,fps={a_second},scale={}:{}:flags=area", size[0], size[1]);
        let output = format!("-vf {filter} -pix_fmt rgb24 -threads 1 -f rawvideo");
        Ok(Self { run: Run::start(video, &output, DECODING_TIME)?, size })
    }

    pub async fn next(&mut self) -> Result<Option<RgbImage>, Trouble> {
        let mut frame = RgbImage::new(self.size[0], self.size[1]);
        let read = timeout_at(self.run.deadline, self.run.output.read_exact(&mut frame)).await;
        match read.map_err(|_| Trouble::Unreadable)? {
            Ok(_) => Ok(Some(frame)),
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                self.run.end().await.map(|()| None)
            }
            Err(error) => Err(error.into()),
        }
    }
}
