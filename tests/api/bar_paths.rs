use crate::support::*;

const WHOLE: Clip = Clip { seconds: 3.2, rate: 25.0, hidden: (0.0, 0.0) };
const SHORT: Clip = Clip { seconds: 0.8, ..WHOLE };
const MP4: &str = "-preset ultrafast clip.mp4";
const RESULT: &str = "state failure failureMessage percent hasVideo picture { url width height } \
    path { seconds x y isEstimated } repetitions { start { seconds } end { seconds } }";

/// The states that its subscription reported, and the last report.
pub async fn analyse(member: &Client, video: &Value, plate: Value) -> (Vec<String>, Value) {
    let query =
        format!("subscription($id: ID!) {{ barPathChanged(barPathId: $id) {{ {RESULT} }} }}");
    let mut socket = member.watch(&query, json!({ "id": video["id"] })).await;
    socket.event().await;
    let input = json!({ "barPathId": video["id"], "plate": plate });
    let queued = member.mutate("trackBarPath", input, "barPath { state }").await;
    assert_eq!(queued["barPath"]["state"], "QUEUED", "{queued}");
    let mut states = Vec::new();
    loop {
        let report = socket.event().await;
        states.push(report["state"].as_str().unwrap().to_owned());
        if report["percent"] == 100 {
            states.dedup();
            return (states, report);
        }
    }
}

/// As a share of the box's width.
fn mean_error(result: &Value) -> f64 {
    let errors = result["path"].as_array().unwrap().iter().map(|point| {
        let [seconds, x, y] = ["seconds", "x", "y"].map(|field| point[field].as_f64().unwrap());
        let (true_x, true_y) = Clip::centre_at(seconds);
        (x - true_x).hypot(y - true_y) / Clip::BOX_WIDTH
    });
    errors.sum::<f64>() / result["path"].as_array().unwrap().len() as f64
}

fn videos(site: &Site) -> usize {
    let folders = site.folder.path().join("uploads").read_dir().unwrap().flatten();
    let files = folders.flat_map(|folder| folder.path().read_dir().unwrap().flatten());
    files.filter(|file| file.path().extension().is_some_and(|kind| kind == "video")).count()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs ffmpeg"]
async fn a_plate_is_followed_through_noise_and_a_passer_by() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let video = ann.send_video(Clip { hidden: (1.0, 1.2), ..WHOLE }.filmed(MP4)).await.unwrap();
    assert_eq!((&video["seconds"], &video["frame"]["width"]), (&json!(3.2), &json!(120)));
    let (states, result) = analyse(&ann, &video, Clip::plate()).await;
    assert!(states.ends_with(&["RUNNING".into(), "DONE".into()]), "{states:?} {result}");
    assert!(mean_error(&result) < 0.1, "{}", mean_error(&result));

    let estimated = pluck(&result["path"], "/isEstimated");
    assert_eq!(estimated, Value::from_iter((0..80).map(|frame| (25..30).contains(&frame))));
    let starts = pluck(&result["repetitions"], "/start/seconds");
    let starts: Vec<_> = starts.as_array().unwrap().iter().flat_map(Value::as_f64).collect();
    assert!(matches!(starts[..], [0.7..0.9, 2.2..2.4]), "{starts:?}");

    let picture = image::load_from_memory(&node.download(&result["picture"]["url"]).await).unwrap();
    let (x, y) = Clip::centre_at(2.6);
    let [red, _, blue] = picture.into_rgb8().get_pixel(x as u32, y as u32).0;
    assert!(
        blue > red.saturating_add(60),
        "a rise is drawn in blue, not {red} red and {blue} blue"
    );
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs ffmpeg"]
async fn phone_videos_are_read_upright_at_their_own_rate() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let mut turned = Clip { rate: 60.0, ..SHORT }.filmed(&format!("-vf transpose=cclock {MP4}"));
    // The track's matrix, as a phone that is held upright writes it.
    let matrix = turned.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
    let quarter_turn = [0, 0x10000, 0, -0x10000, 0].map(i32::to_be_bytes);
    turned[matrix..matrix + 20].copy_from_slice(quarter_turn.as_flattened());
    let lengthless = SHORT.filmed("-c:v libvpx -deadline realtime -b:v 1M -live 1 clip.webm");
    let timeless = SHORT.filmed("-c:v libx264 -bf 2 clip.avi");
    for (file, points) in [(turned, 24), (lengthless, 20), (timeless, 20)] {
        let video = ann.send_video(file).await.unwrap();
        assert_eq!(
            (&video["frame"]["width"], &video["frame"]["height"]),
            (&json!(120), &json!(200))
        );
        let (_, result) = analyse(&ann, &video, Clip::plate()).await;
        assert_eq!(result["path"].as_array().unwrap().len(), points, "{result}");
        assert!(mean_error(&result) < 0.1, "{}", mean_error(&result));
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs ffmpeg"]
async fn a_lost_plate_is_reported_and_no_path_is_made_up() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    for seconds in [2.0, 1.0] {
        let clip = Clip { seconds, rate: 10.0, hidden: (0.35, 9.0) };
        let (_, result) =
            analyse(&ann, &ann.send_video(clip.filmed(MP4)).await.unwrap(), Clip::plate()).await;
        assert_eq!(
            (&result["state"], &result["failure"]),
            (&json!("FAILED"), &json!("TARGET_LOST"))
        );
        assert_eq!(pluck(&result["path"], "/seconds"), json!([0.0, 0.1, 0.2, 0.3]));
        assert!(result["picture"].is_object());
    }

    let blank = ann.send_video(ffmpeg("-f lavfi -i color=gray:s=120x200:d=1 clip.mp4", &[])).await;
    let (_, result) = analyse(&ann, &blank.unwrap(), Clip::plate()).await;
    assert_eq!((&result["failure"], &result["path"]), (&json!("NOTHING_TO_FOLLOW"), &json!([])));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs ffmpeg"]
async fn what_is_no_short_video_is_refused_and_nothing_is_kept() {
    let (site, node) = Site::running().await;
    let (ann, good) = (node.member("ann").await, SHORT.filmed(MP4));
    std::fs::write(site.path("other.mp4"), &good).unwrap();
    let playlist = format!("ffconcat version 1.0\nfile {}\n", site.path("other.mp4"));
    for (file, message) in [
        (Vec::new(), "cannot be read"),
        (picture(40), "cannot be read"),
        (good[..good.len() / 2].to_vec(), "cannot be read"),
        (playlist.into_bytes(), "cannot be read"),
        (ffmpeg("-f lavfi -i sine=d=1 sound.m4a", &[]), "cannot be read"),
        (ffmpeg("-f lavfi -i color=s=32x32:r=1:d=125 clip.mp4", &[]), "at most 2 minutes"),
        (ffmpeg("-f lavfi -i color=s=32x32:d=0.1 clip.mp4", &[]), "too short"),
    ] {
        let (status, said) = ann.send_video(file).await.unwrap_err();
        assert!(status == 400 && said.contains(message), "{message}: {status} {said}");
    }
    assert_eq!(node.send_video(good.clone()).await.unwrap_err().0, 401);
    assert_eq!(site.count("bar_path").await + site.count("upload").await, 0);

    let id = ann.send_video(good).await.unwrap()["id"].take();
    for [x, y, width, height] in
        [[-1, 0, 20, 20], [101, 0, 20, 20], [0, 0, 20, 15], [1, 1, i32::MAX, 20]]
    {
        let input = json!({ "barPathId": id, "plate": { "x": x, "y": y, "width": width, "height": height } });
        assert_eq!(ann.mistakes("trackBarPath", input).await, ["INVALID plate"]);
    }
}

#[tokio::test]
async fn a_video_of_over_200_mib_is_refused_before_it_is_sent() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    let (_site, node) = Site::running().await;
    let (token, length) = (node.member("ann").await.token.unwrap(), (200 << 20) + 1);
    let head = format!(
        "POST /lifting/videos HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}\r\n\r\n"
    );
    let (mut stream, mut status) =
        (tokio::net::TcpStream::connect(&node.address).await.unwrap(), [0; 12]);
    stream.write_all(head.as_bytes()).await.unwrap();
    stream.read_exact(&mut status).await.unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
}

#[tokio::test]
async fn a_server_without_ffmpeg_says_so() {
    let site = Site::new().await;
    let mut command = site.command();
    command.env("WENDA_LIFTING", "on").env("PATH", site.folder.path());
    let (_process, node) = Site::spawn_from(command).await;
    let (_, said) = node.member("ann").await.send_video(vec![0; 100]).await.unwrap_err();
    assert!(said.contains("ffmpeg is not installed"), "{said}");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs ffmpeg"]
async fn videos_are_kept_few_and_briefly_and_go_with_their_member() {
    let (site, node) = Site::running().await;
    let (ann, file, mut sent) = (node.member("ann").await, SHORT.filmed(MP4), Vec::new());
    for _ in 0..4 {
        sent.push(ann.send_video(file.clone()).await.unwrap());
    }
    let kept = async |member: &Client| {
        pluck(&member.get("{ barPaths { nodes { hasVideo } } }").await["nodes"], "/hasVideo")
    };
    assert_eq!(kept(&ann).await, json!([true, true, true, false]));
    let input = json!({ "barPathId": sent[0]["id"], "plate": Clip::plate() });
    assert_eq!(ann.mistakes("trackBarPath", input).await, ["CONFLICT -"]);

    let picture = analyse(&ann, &sent[3], Clip::plate()).await.1["picture"]["url"].take();
    ann.change(
        "askQuestion",
        json!({ "title": "My form?", "body": format!("![]({})", picture.as_str().unwrap()) }),
    )
    .await;
    ann.change("deleteBarPath", json!({ "barPathId": sent[3]["id"] })).await;
    assert_eq!(node.fetch(&picture).await.status(), 200);
    assert_eq!(node.fetch(&sent[3]["frame"]["url"]).await.status(), 404);

    site.sql("UPDATE bar_path SET created_at = 0 WHERE id = 2").await;
    node.stop().await;
    let node = site.start().await;
    let ann = ann.at(&node);
    eventually("one video", async || videos(&site) == 1).await;
    assert_eq!(kept(&ann).await, json!([true, false, false]));
    assert!(crate::own_data::export(&ann).await.contains_key("lifting.json"));
    ann.change("deleteAccount", json!({ "password": PASSWORD, "posts": "PURGE" })).await;
    eventually("no video", async || videos(&site) == 0).await;
    assert_eq!(site.count("bar_path").await + site.count("upload").await, 0);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs ffmpeg"]
async fn an_analysis_that_a_stop_cut_off_is_done_again() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let id = ann.send_video(WHOLE.filmed(MP4)).await.unwrap()["id"].take();
    ann.change("trackBarPath", json!({ "barPathId": id, "plate": Clip::plate() })).await;
    let read = async |member: &Client| {
        member.get(&format!("{{ barPath(id: {id}) {{ {RESULT} }} }}")).await
    };
    eventually("its start", async || read(&ann).await["state"] != "QUEUED").await;
    node.stop().await;
    site.sql("UPDATE job SET run_at = 0").await;
    let node = site.start().await;
    eventually("its end", async || read(&ann.at(&node)).await["state"] == "DONE").await;
    assert!(mean_error(&read(&ann.at(&node)).await) < 0.1);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs ffmpeg and an S3 server"]
async fn a_large_video_goes_through_s3_in_parts() {
    let variable = |name| std::env::var(format!("WENDA_TEST_S3_{name}")).unwrap();
    let site = Site::new().await;
    let node = site.start_with(|settings| {
        settings.services.s3_url =
            Some(format!("{}/test/{:x}", variable("URL"), rand::random::<u64>()));
        (settings.services.s3_key_id, settings.services.s3_secret) =
            (Some(variable("KEY_ID")), Some(variable("SECRET")));
    });
    let node = node.await;
    let ann = node.member("ann").await;
    let file = Clip { rate: 30.0, ..SHORT }.filmed("-vf scale=480:800 -c:v rawvideo clip.avi");
    assert!(file.len() > 10 << 20);
    let plate = json!({ "x": 176, "y": 96, "width": 128, "height": 128 });
    let (_, result) = analyse(&ann, &ann.send_video(file).await.unwrap(), plate).await;
    assert_eq!((&result["state"], result["path"].as_array().unwrap().len()), (&json!("DONE"), 24));
}
