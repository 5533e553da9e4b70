use std::io;
use std::io::{Cursor, Write};
use std::path::Path;
use std::time::Duration;

use flate2::write::GzEncoder;
use image::{ImageFormat, Rgba, RgbaImage};
use kurbo::Point;
use zip::write::SimpleFileOptions;

use super::source::WorldError;
use super::test_run::WorldTest;
use super::*;
use crate::robots::sheet::Pose;
use crate::simulator::collisions::hull;
use crate::simulator::convex;
use crate::simulator::scenery::ObstacleKind;
use crate::simulator::world::World;

const AHEAD: &[u8] = b"motor.left.target = 300\nmotor.right.target = 300";
const WALL: &str = "[[wall]]\nfrom = [400, -3000]\nto = [400, 3000]\n";
/// An SVG that is black in its upper left quarter, and transparent elsewhere.
const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><path d="M0 0H1V1H0z"/></svg>"#;
/// SVG elements that editors leave in a drawing, and that are not visible in it.
const UNSEEN: &str = r##"<metadata><text>a</text></metadata><x:view xmlns:x="urn:x"><x:text>b</x:text></x:view>
    <defs><text id="unused">c</text><filter id="f"><feTurbulence/></filter></defs><text><tspan x="1 2"/></text>
    <g style="display:none"><text>d</text><image href="gone.png"/></g>
    <style>/* e */ .a, g > rect { fill: #000 } @font-face { src: url(f.ttf) }</style>
    <g style="-inkscape-font-specification:'Sans, Bold';vector-effect:none;stroke-width:1px;fill:rgb(0,0,0)"/>"##;
const SCENE: &str = r#"<!DOCTYPE aseba-playground>
<aseba-playground><description>R&D&nbsp;<i>!</i></description>
  <color name="grey" r="0.6" g="0.6" b="0.6"/>
  <world w="200" h="100" color="grey" groundTexture="floor.svg"/>
  <wall x="150" y="50" l1="40" l2="2" h="10" angle="1.5708"/>
  <wall x="120" y="20" l1="2" l2="20" h="1" mass="50"/>
  <cylinder x=" 20" y="20" r="5" h="10"/>
  <robot type="e-puck" x="30" y="30"/>
  <robot type="thymio2" x="100" y="50" name="Tim" port="40000"/>
  <robot x="100" y="20" name="Tim"/>
  <process command="touch ran"/>
</aseba-playground>"#;

fn read(world: impl AsRef<[u8]>, files: &[(&str, &[u8])]) -> Result<WorldFile, WorldError> {
    let all = [("world", world.as_ref()), ("ahead", AHEAD)];
    WorldFile::read_with(Path::new("world"), &|path| {
        let (_, bytes) = all
            .iter()
            .chain(files)
            .find(|(name, _)| Path::new(name) == path)
            .ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(bytes.to_vec())))
    })
}

fn robot(at: &str, program: &str) -> String {
    format!("[[robot]]\nat = [{at}]\nprogram = '{program}'\n")
}

/// Runs a world with `ideal` robots. Returns the world's final state, and each failure's time and message.
fn run(world: &str, files: &[(&str, &[u8])], seconds: u64) -> (World, Vec<(f64, String)>) {
    let file = read(format!("profile = 'ideal'\n{world}"), files).unwrap();
    let test = WorldTest::new(&file, file.compile_programs().unwrap(), Duration::from_secs(seconds)).unwrap();
    let (world, failures) = test.run(1, |_| {});
    (
        world,
        failures
            .into_iter()
            .map(|failure| (failure.time.as_secs_f64(), failure.found.english()))
            .collect(),
    )
}

fn variable(world: &World, robot: usize, name: &str) -> Vec<i16> {
    let thymio = &world.robots[robot].thymio;
    thymio.memory()[thymio.description().place(name).unwrap().range()].to_vec()
}

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Returns an SVG whose whole area is covered by the picture at this address.
fn with_image(address: &str) -> String {
    SVG.replace(
        r#"<path d="M0 0H1V1H0z"/>"#,
        &format!(r#"<image width="2" height="2" href="{address}"/>"#),
    )
}

fn embedded(bytes: &[u8]) -> String {
    format!(
        "data:,{}",
        percent_encoding::percent_encode(bytes, percent_encoding::NON_ALPHANUMERIC)
    )
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_robot_stalls_at_a_wall_that_it_meets_head_on_and_slides_along_one_that_it_meets_aslant() {
    for (degrees, slides) in [(0, false), (10, false), (40, true)] {
        let (world, _) = run(&(robot(&format!("200, 0, {degrees}"), "ahead") + WALL), &[], 20);
        let Point { x, y } = world.pose_of(0).position;
        assert!(
            (319.0..321.0).contains(&x) && (y > 500.0) == slides,
            "{degrees}: {x}, {y}"
        );
        assert_eq!(world.robots[0].mishaps.collisions, 1);
    }
}

#[test]
fn robots_and_cylinders_are_solid_and_a_robot_that_is_run_into_counts_it_too() {
    let cylinder = "[[cylinder]]\nat = [300, 500]\nradius_mm = 50\n";
    let (world, _) = run(
        &[
            &robot("0, 0", "ahead"),
            "[[robot]]\nat = [400, 0]\n",
            &robot("0, 500", "ahead"),
            cylinder,
        ]
        .concat(),
        &[],
        10,
    );
    assert_eq!(
        [0, 1, 2].map(|robot| world.pose_of(robot).position.x.round()),
        [290.0, 400.0, 170.0]
    );
    assert_eq!([0, 1, 2].map(|robot| world.robots[robot].mishaps.collisions), [1; 3]);
}

#[test]
fn no_robot_gets_through_a_corner_or_into_another_however_it_drives() {
    let wild = b"var speeds[2]\ntimer.period[0] = 700\nonevent timer0\ncall math.rand(speeds)\n\
        motor.left.target = speeds[0] / 60 + 250\nmotor.right.target = speeds[1] / 60 + 250";
    let robots: String = (-2..=2)
        .map(|row| robot(&format!("0, {}", 120 * row), "wild"))
        .collect();
    let file = read(
        format!("[floor]\nsize_mm = [400, 620]\nfence = true\n{robots}"),
        &[("wild", wild)],
    )
    .unwrap();
    let test = WorldTest::new(&file, file.compile_programs().unwrap(), Duration::from_secs(60)).unwrap();
    let (world, _) = test.run(3, |world| {
        let hulls: Vec<_> = world.robots.iter().map(|robot| hull(robot.body.pose)).collect();
        for (number, own) in hulls.iter().enumerate() {
            assert!(
                own.iter()
                    .all(|side| side.corner.x.abs() < 200.01 && side.corner.y.abs() < 310.01)
            );
            assert!(
                hulls[..number]
                    .iter()
                    .all(|other| convex::separation(own, other).is_none())
            );
        }
    });
    assert!(world.robots.iter().all(|robot| robot.mishaps.collisions > 3));
}

#[test]
fn the_sensors_see_a_wall_and_it_blocks_infrared() {
    let talker = b"call prox.comm.enable(1)\nprox.comm.tx = 7";
    let pair = robot("235, 0", "talker") + &robot("565, 0, 180", "talker");
    let (open, _) = run(&pair, &[("talker", talker)], 1);
    let (walled, _) = run(&(pair + WALL), &[("talker", talker)], 1);
    assert_eq!(
        [&open, &walled].map(|world| variable(world, 0, "prox.comm.rx")),
        [[7], [0]]
    );
    assert_eq!(variable(&open, 0, "prox.horizontal"), [0; 7]);
    // At 85 mm, the reading has fallen to half.
    assert!((2240..2260).contains(&variable(&walled, 0, "prox.horizontal")[2]));
}

#[test]
fn a_robot_falls_off_the_floors_edge_which_fails_only_a_check_that_says_so() {
    let world = "[floor]\nsize_mm = [600, 400]\n".to_owned() + &robot("0, 0", "ahead");
    let (end, failures) = run(&world, &[], 10);
    assert!(failures.is_empty() && end.pose_of(0).position.x < 302.0);
    let (_, failures) = run(&(world + "[[check]]\nstays_on_floor = true"), &[], 10);
    let left = end.robots[0].mishaps.left_floor.unwrap().as_secs_f64();
    assert!(
        (2.9..3.2).contains(&left) && (failures[0].0 - left).abs() < 0.011,
        "{left} {failures:?}"
    );
}

#[test]
fn each_check_passes_and_fails_at_the_right_time() {
    let program = b"var n[2] = [0, 5]\nmotor.left.target = 300\nmotor.right.target = 300\nonevent button.left\nn[0] += button.left";
    let world = robot("0, 0", "counts") + WALL + "[[press]]\ntime = 1\nbutton = 'Left'\n";
    for (check, fails_at) in [
        ("reaches = [200, 0, 10]", None),
        ("reaches = [200, 0, 10]\ntime = 1", Some(1.0)),
        ("reaches = [200, 0, 10]\nafter = 3", Some(5.0)),
        ("ends_at = [320, 0, 2]", None),
        ("ends_at = [200, 0, 10]", Some(5.0)),
        ("stays_within = [0, 0, 330]", None),
        ("stays_within = [0, 0, 200]", Some(2.0)),
        ("avoids = [300, 0, 100]", Some(2.0)),
        ("avoids = [300, 200, 100]", None),
        ("collisions = 0", Some(3.2)),
        ("collisions = 0\ntime = 3", None),
        ("collisions = [1, 3]", None),
        ("collisions = 2", Some(5.0)),
        ("variable = 'n'\nequals = [1, 5]", None),
        ("variable = 'n[0]'\nequals = 1\ntime = 0.5", Some(0.5)),
        ("variable = 'n[0]'\nat_most = 0\nalways = true", Some(1.1)),
        ("variable = 'prox.horizontal[2]'\nat_least = 4000", None),
    ] {
        let (_, failures) = run(&format!("{world}[[check]]\n{check}"), &[("counts", program)], 5);
        let found = failures.first().map(|(time, _)| (time * 10.0).round() / 10.0);
        assert_eq!(
            (found, failures.len()),
            (fails_at, usize::from(fails_at.is_some())),
            "{check}: {failures:?}"
        );
    }
}

#[test]
fn a_fault_fails_the_run_with_its_line() {
    let (_, failures) = run(
        &robot("0, 0", "faulty"),
        &[("faulty", b"var n = 0\nonevent prox\nn = 1 / n")],
        1,
    );
    assert!(
        failures.len() == 1 && failures[0].1.starts_with("faulty:3"),
        "{failures:?}"
    );
}

#[test]
fn every_kind_of_picture_lies_the_right_way_up_on_white() {
    let pixels = RgbaImage::from_fn(64, 64, |x, y| Rgba([0, 0, 0, if x < 32 && y < 32 { 255 } else { 0 }]));
    let encoded = |format| {
        let mut bytes = Cursor::new(Vec::new());
        pixels.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    };
    for picture in [
        SVG.into(),
        gzip(SVG.as_bytes()),
        SVG.replace("<path", &format!("{UNSEEN}<path")).into(),
        with_image("my%20pictures/corner.gif").into(),
        with_image(&embedded(&encoded(ImageFormat::Bmp))).into(),
        encoded(ImageFormat::Png),
        encoded(ImageFormat::Gif),
    ] {
        let file = read(
            "[floor]\npicture = 'floor'\nsize_mm = [400, 200]",
            &[
                ("floor", &picture),
                ("my pictures/corner.gif", &encoded(ImageFormat::Gif)),
            ],
        )
        .unwrap();
        let floor = file.scenery.floor.as_ref().unwrap();
        let places = [
            (-100.0, 50.0),
            (100.0, 50.0),
            (-100.0, -50.0),
            (0.0, 50.0),
            (200.0, -50.0),
            (900.0, 0.0),
        ];
        let tenths = places.map(|place| (floor.brightness(place.into(), 2.6) * 10.0).round());
        assert_eq!(tenths, [0.0, 10.0, 10.0, 5.0, 5.0, 0.0]);
    }
}

#[test]
fn a_linked_picture_is_found_beside_its_svg_and_in_an_archive() {
    let mut black = Cursor::new(Vec::new());
    image::RgbImage::new(1, 1)
        .write_to(&mut black, ImageFormat::Png)
        .unwrap();
    let svg = with_image("./black.png");
    let files = [("art/floor.svg", svg.as_bytes()), ("art/black.png", black.get_ref())];
    let scene = SCENE.replace("floor.svg", "art/floor.svg");
    for world in [
        "[floor]\npicture = 'art/floor.svg'\nsize_mm = [400, 200]".into(),
        scene.clone().into(),
        archive(&[("world.xml", scene.as_bytes()), files[0], files[1]]),
    ] {
        let file = read(world, &files).unwrap();
        assert!(file.scenery.floor.as_ref().unwrap().brightness(Point::ZERO, 2.6) < 0.01);
    }
}

#[test]
fn an_svg_of_which_a_part_would_be_left_out_is_refused() {
    let image = |address: &str| format!(r#"<image href="{address}"/>"#);
    for (part, words) in [
        ("<text>START</text>", "convert the text to paths"),
        ("<flowRoot><flowPara>START</flowPara></flowRoot>", "convert the text"),
        (
            r##"<defs><text id="t">A</text></defs><use href="#t"/>"##,
            "convert the text",
        ),
        (
            r#"<filter id="f"><feTurbulence numOctaves="255"/></filter><circle r="1" style="filter:url(#f)"/>"#,
            "`filter`",
        ),
        ("<foreignObject/>", "`<foreignObject>`"),
        (r#"<circle r="1"><set attributeName="r" to="2"/></circle>"#, "`<set>`"),
        (r#"<use href="other.svg#line"/>"#, "other.svg#line"),
        (r#"<circle r="1" fill="url(other.svg#dots)"/>"#, "other.svg#dots"),
        (r#"<circle r="1" style="stroke: var(--ink)"/>"#, "var(--ink)"),
        (r#"<circle style="r: 1px"/>"#, "r: 1px"),
        (r#"<circle r="50vw"/>"#, "r: 50vw"),
        (
            r#"<circle r="1" vector-effect="non-scaling-stroke"/>"#,
            "non-scaling-stroke",
        ),
        ("<style>@import 'ink.css';</style>", "@import"),
        ("<style>path:nth-child(2) { stroke: black }</style>", "nth-child"),
        (&image("gone.png"), "line 1: gone.png: cannot read"),
        (&image("https://example.org/a.png"), "downloads nothing"),
        (&image("floor"), "must be PNG, JPEG, BMP or GIF"),
        (&image(&embedded(b"\x89PNG\r\n\x1a\n")), "not a whole PNG"),
    ] {
        let svg = SVG.replace("<path", &format!("{part}<path"));
        let read = read(
            "[floor]\nsize_mm = [90, 90]\npicture = 'floor'",
            &[("floor", svg.as_bytes())],
        );
        let message = read.err().map(|error| error.message().to_owned());
        assert!(
            message.as_ref().is_some_and(|message| message.contains(words)),
            "{part}: {message:?}"
        );
    }
}

#[test]
fn a_key_that_a_check_would_ignore_is_refused() {
    for (others, ignored) in [
        ("variable = 'acc'\nequals = 0", "at_least = 10"),
        ("variable = 'acc'\nequals = 0", "at_most = -10"),
        ("variable = 'acc'\nat_least = 5", "at_most = 4"),
        ("variable = 'acc'\nat_least = 5", "after = 3"),
        ("time = 4\nends_at = [0, 0, 9]", "after = 3"),
        ("collisions = 0\navoids = [0, 0, 9]", "after = 3"),
        ("time = 4\nreaches = [0, 0, 9]", "always = true"),
        ("time = 4\nstays_within = [0, 0, 9]", "always = false"),
        ("time = 4\ncollisions = 0", "stays_on_floor = false"),
    ] {
        assert!(read(format!("[[check]]\n{others}"), &[]).is_ok(), "{others}");
        let error = read(format!("[[check]]\n{others}\n{ignored}"), &[]).unwrap_err();
        assert_eq!(error.position().unwrap().0, 4, "{ignored}: {error}");
    }
}

#[test]
fn a_mistake_names_its_line_and_its_cure() {
    let mut huge = Cursor::new(Vec::new());
    RgbaImage::new(1, 1).write_to(&mut huge, ImageFormat::Bmp).unwrap();
    huge.get_mut()[18..26].copy_from_slice(&[0x10, 0x27, 0, 0, 0x10, 0x27, 0, 0]);
    let bomb = gzip(&vec![b' '; 33 << 20]);
    let corridor = r#"<wall x="100" y="44" l1="20" l2="2"/><wall x="100" y="56" l1="20" l2="2"/>"#;
    let files = [
        ("huge", &huge.get_ref()[..]),
        ("bomb", &bomb),
        ("scene", SCENE.as_bytes()),
    ];
    let floor = |picture| format!("[floor]\nsize_mm = [900, 900]\npicture = '{picture}'");
    let crowd: String = (0..51)
        .map(|number| format!("[[robot]]\nat = [{}, 0]\n", 200 * number))
        .collect();
    for (world, line, words) in [
        ("\nsecond = 3", 2, "did you mean `seconds`"),
        ("# A failed export", 1, "is empty"),
        (r#"base = "my\track""#, 1, "write / in a path"),
        (r#"base = "my\world""#, 1, "write / in a path"),
        ("base = 'scene'\n[[robot]]\nname = 'tim'", 3, "did you mean `Tim`"),
        ("[[check]]\nstays_on_floor = true", 2, "no edge"),
        (
            &SCENE.replace("<process", &format!("{corridor}<process")),
            9,
            "inside a wall",
        ),
        ("base = 'scene'\n[[check]]\ncollisions = 0", 4, "floor.svg: cannot read"),
        ("[[floor]]\n[[floor]]", 2, "only one floor"),
        ("[[walls]]", 1, "did you mean `wall`"),
        ("[[cylinder]]\nat = [0, 0]\nradius = 5", 3, "did you mean `radius_mm`"),
        ("[[wall]]\nfrom = [0, 900]", 1, "`to` is missing"),
        ("seconds = nan", 1, "from 0 to 3600"),
        ("seconds\u{a0}= 2", 1, "non-breaking space"),
        ("seconds =\u{a0}2", 1, "non-breaking space"),
        ("seconds = 2,5", 1, "not valid TOML"),
        ("profile = 'idael'", 1, "did you mean `ideal`"),
        ("[[robot]]\nat = [0]", 2, "[x, y, degrees]"),
        (&format!("{WALL}[[robot]]\nat = [350, 0]"), 5, "inside a wall"),
        ("[[robot]]\nat = [0, 0]\n[[robot]]\nat = [50, 0]", 4, "inside `thymio`"),
        (
            "[floor]\nsize_mm = [90, 90]\n[[robot]]\nat = [50, 0]",
            4,
            "off the floor",
        ),
        (
            "[[robot]]\nname = 'a'\nat = [0, 0]\n[[robot]]\nname = 'a'",
            5,
            "two robots",
        ),
        (&robot("0, 0", "gone.aesl"), 3, "gone.aesl: cannot read"),
        (&floor("gone.png"), 3, "gone.png: cannot read"),
        (&floor("ahead"), 3, "not a whole PNG"),
        (&floor("huge"), 3, "50 million"),
        (&floor("bomb"), 3, "32 MiB"),
        (&crowd, 101, "at most 50 robots"),
        (&WALL.repeat(2001), 6001, "at most 2000 walls"),
        ("[[press]]\ntime = 1\nbutton = 'foward'", 3, "did you mean `forward`"),
        (
            "[[check]]\nrobot = 'thimio'\ncollisions = 0",
            2,
            "did you mean `thymio`",
        ),
        ("[[check]]\ntime = 3", 1, "demands nothing"),
        (
            "[[check]]\nvariable = 'prox.horizontl'\nequals = 0",
            2,
            "`prox.horizontal`",
        ),
        ("[[check]]\nvariable = 'acc[3]'\nequals = 0", 2, "has 3 values"),
        ("[[check]]\ncollisions = 0\ntime = 21", 2, "outside the run"),
        (&SCENE.replace("l1=\"40\"", "l1=\"4,0\""), 5, "`l1` must be a number"),
        (
            &SCENE.replace("x=\"100\" y=\"20\"", "x=\"20\" y=\"20\""),
            10,
            "inside a wall",
        ),
        (&SCENE.replace("r=\"5\"", "r=5"), 7, "not valid XML"),
    ] {
        let error = match read(world, &files) {
            Ok(file) => file
                .compile_programs()
                .and_then(|programs| WorldTest::new(&file, programs, Duration::from_secs(20)))
                .err()
                .unwrap(),
            Err(error) => error,
        };
        assert!(
            error.position().unwrap().0 == line && error.message().contains(words),
            "{words}: {error}"
        );
    }
}

#[test]
fn a_drawing_that_is_magnified_without_end_is_refused() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="?" height="800mm">
        <rect x="-450" y="-500" width="900" height="500" rx="250" stroke="black"/></svg>"#;
    let error = read("[floor]\nsize_mm = [90, 90]\npicture = 'a'", &[("a", svg.as_bytes())]).unwrap_err();
    assert!(error.message().contains("beyond its page"), "{error}");
}

#[test]
fn an_archive_past_a_limit_is_refused() {
    let names: Vec<String> = (0..1001).map(|number| number.to_string()).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), &[][..])).collect();
    for (bytes, words) in [
        (archive(&many), "at most 1000 files"),
        (archive(&[("world.xml", &vec![b' '; 2 << 20])]), "1 MiB"),
        (archive(&[("notes.txt", b"")]), "no world.xml"),
        (archive(&[("world.xml", SCENE.as_bytes())])[..200].to_vec(), "damaged"),
    ] {
        let error = read(bytes, &[]).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn a_playground_file_is_the_same_plain_zipped_or_from_notepad_and_says_what_it_leaves_out() {
    let floor = ("floor.svg", SVG.as_bytes());
    let utf16: Vec<u8> = format!("\u{feff}{}", SCENE.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let in_a_folder = [("my/world.xml", SCENE.as_bytes()), ("my/floor.svg", floor.1)];
    for bytes in [
        SCENE.into(),
        utf16,
        archive(&[("world.xml", SCENE.as_bytes()), floor]),
        archive(&in_a_folder),
    ] {
        let beside = if bytes.starts_with(b"PK") { &[][..] } else { &[floor] };
        let file = read(bytes, beside).unwrap();
        assert_eq!(
            [ObstacleKind::Wall, ObstacleKind::Cylinder, ObstacleKind::Fence].map(|kind| file.scenery.count(kind)),
            [2, 1, 4]
        );
        assert_eq!(file.names(), ["Tim", "Tim 2"]);
        assert_eq!(
            (file.robots[1].place, file.robots[0].port),
            (Pose::new(0.0, -300.0, 0.0), Some(40000))
        );
        assert!(
            file.scenery
                .floor
                .as_ref()
                .unwrap()
                .brightness(Point::new(-500.0, 250.0), 2.6)
                < 0.01
        );
        let warnings: Vec<&str> = file
            .warnings
            .iter()
            .map(|warning| {
                warning
                    .get(crate::message::Language::ENGLISH)
                    .split_once(':')
                    .unwrap()
                    .1
            })
            .collect();
        assert_eq!(warnings.len(), 3);
        for (warning, start) in warnings.iter().zip([
            "8: `e-puck` is left out",
            "6: an obstacle with a mass",
            "11: a `process` is never run",
        ]) {
            assert!(warning.starts_with(start), "{warning}");
        }
    }
    assert!(
        read(SCENE, &[]).unwrap().warnings[0]
            .english()
            .contains("for want of floor.svg")
    );
}

#[test]
fn a_toml_file_gives_a_playgrounds_robots_their_programs_and_a_low_wall_stops_one_unseen() {
    let world =
        "base = 'scene'\n[[robot]]\nname = 'Tim'\nprogram = 'ahead'\n[[robot]]\nname = 'Tim 2'\nprogram = 'ahead'";
    let (end, _) = run(world, &[("scene", SCENE.as_bytes())], 10);
    assert_eq!(
        [0, 1].map(|robot| end.pose_of(robot).position.x.round()),
        [410.0, 110.0]
    );
    assert_eq!(
        [0, 1].map(|robot| variable(&end, robot, "prox.horizontal")[2] > 0),
        [true, false]
    );
}
