//! Films a plate on a known path, with noise, in front of a cluttered wall.

use std::f64::consts::PI;
use std::io::Write;
use std::process::{Command, Stdio};

use rand::prelude::*;

use super::{Client, Value, json};

const WIDTH: usize = 120;
const HEIGHT: usize = 200;
const RADIUS: f64 = 16.0;

/// The file that ffmpeg makes of `input`, by some arguments that end with its name.
pub fn ffmpeg(arguments: &str, input: &[u8]) -> Vec<u8> {
    let folder = tempfile::TempDir::new().unwrap();
    let mut process = Command::new("ffmpeg")
        .args(["-v", "error"])
        .args(arguments.split(' '))
        .current_dir(folder.path())
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    process.stdin.take().unwrap().write_all(input).unwrap();
    assert!(process.wait().unwrap().success(), "{arguments}");
    std::fs::read(folder.path().join(arguments.rsplit(' ').next().unwrap())).unwrap()
}

#[derive(Clone, Copy)]
pub struct Clip {
    pub seconds: f64,
    pub rate: f64,
    /// From when until when somebody stands in front of it.
    pub hidden: (f64, f64),
}

impl Clip {
    pub const BOX_WIDTH: f64 = 2.0 * RADIUS;

    /// A repetition every second and a half, from the top.
    pub fn centre_at(seconds: f64) -> (f64, f64) {
        (60.0 + 8.0 * (2.1 * seconds).sin(), 40.0 + 50.0 * (1.0 - (seconds * PI / 0.75).cos()))
    }

    pub fn plate() -> Value {
        json!({ "x": 44, "y": 24, "width": 32, "height": 32 })
    }

    /// `output` is ffmpeg's arguments, and ends with a file name.
    pub fn filmed(self, output: &str) -> Vec<u8> {
        let mut random = StdRng::seed_from_u64(9);
        let wall: Vec<[i32; 3]> =
            (0..400).map(|_| [(); 3].map(|()| random.random_range(60..220))).collect();
        let mut pixels = Vec::new();
        for seconds in (0..(self.seconds * self.rate) as usize).map(|at| at as f64 / self.rate) {
            let (centre, is_hidden) =
                (Self::centre_at(seconds), (self.hidden.0..self.hidden.1).contains(&seconds));
            for (x, y) in (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y))) {
                let from_centre = (x as f64 + 0.5 - centre.0).hypot(y as f64 + 0.5 - centre.1);
                let colour = match from_centre {
                    _ if is_hidden && (25..95).contains(&x) => [170, 130, 110],
                    ..3.0 => [200; 3],
                    ..RADIUS => [30, 30, 35],
                    _ => wall[y / 11 * 20 + x / 11],
                };
                let noise = random.random_range(-14..=14);
                pixels.extend(colour.map(|level| (level + noise) as u8));
            }
        }
        let raw = format!("-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {} -i -", self.rate);
        ffmpeg(&format!("{raw} -pix_fmt yuv420p {output}"), &pixels)
    }
}

impl Client {
    /// Its bar path, or the status and why it was refused.
    pub async fn send_video(&self, file: Vec<u8>) -> Result<Value, (u16, String)> {
        let response = self.request_to("/lifting/videos").body(file).send().await.unwrap();
        let (status, reply) = (response.status().as_u16(), response.json::<Value>().await.unwrap());
        match reply["errors"][0]["message"].as_str() {
            Some(message) => Err((status, message.into())),
            None => Ok(reply),
        }
    }
}
