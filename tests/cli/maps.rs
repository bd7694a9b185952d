//! Map files.

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use lawnpath::read_map;

use crate::support::random::Random;
use crate::{Desk, metadata};

#[test]
fn each_mode_reads_greys_as_map_server_does() {
    let desk = Desk::new();
    desk.write("greys.pgm", "P2\n# a comment\n7 1 255\n0 89 90 100 101 205 206\n");
    let modes = [
        ("", [100, 100, -1, -1, -1, -1, 0]),
        ("negate: true", [0, -1, -1, -1, -1, 100, 100]),
        ("mode: Scale", [100, 100, 99, 91, 90, 0, 0]),
        ("mode: raw\nnegate: 1", [0, 89, 90, 100, -1, -1, -1]),
    ];
    for (changes, expected) in modes {
        assert_eq!(read_map(desk.write("map.yaml", metadata("greys.pgm", changes))).unwrap().grid.values(), expected);
    }
}

#[test]
fn the_images_top_row_is_the_last_and_colour_and_transparency_count() {
    let desk = Desk::new();
    let colours = [[0, 0, 255], [255, 255, 0], [255; 3]];
    RgbImage::from_fn(1, 3, |_, y| Rgb(colours[y as usize])).save(desk.0.join("map.bmp")).unwrap();
    RgbaImage::from_fn(1, 3, |_, y| Rgba([0, 0, 0, 253 + y as u8])).save(desk.0.join("map.png")).unwrap();
    for (image, expected) in [("map.bmp", [0, 0, 100]), ("map.png", [100, -1, -1])] {
        assert_eq!(read_map(desk.write("map.yaml", metadata(image, ""))).unwrap().grid.values(), expected);
    }
}

#[test]
fn a_savers_quirks_load_with_a_warning() {
    let desk = Desk::new();
    let clean = read_map(desk.0.join("lawn.yaml")).unwrap();
    assert!(clean.warnings.is_empty());
    let quirks = [
        ("lawn.pgm", "origin: [-1, -1, -nan]", "yaw"),
        ("/elsewhere/maps/lawn.pgm", "", "does not exist"),
        (r"C:\maps\lawn.pgm", "", "does not exist"),
    ];
    for (image, changes, warning) in quirks {
        let map = read_map(desk.write("map.yaml", metadata(image, changes))).unwrap();
        assert!(map.grid == clean.grid && map.warnings[0].contains(warning), "{map:?}");
    }
}

#[test]
fn the_savers_grey_stays_unknown_unless_it_is_one_shade_among_many() {
    let desk = Desk::new();
    desk.write("map.yaml", metadata("grey.pgm", "free_thresh: 0.25"));
    desk.write("grey.pgm", "P2 4 1 255 254 204 205 206\n");
    assert_eq!(read_map(desk.0.join("map.yaml")).unwrap().grid.values(), [0; 4]);
    desk.write("grey.pgm", "P2 4 1 255 254 205 205 254\n");
    assert_eq!(read_map(desk.0.join("map.yaml")).unwrap().grid.values(), [0, -1, -1, 0]);
    let plan = "lawnpath plan --map map.yaml --from -0.75,-0.75 --to 0.75,-0.75";
    desk.run(plan).assert_fails(1, "unknown space (205)");
    assert_eq!(desk.json(&format!("{plan} --allow-unknown"))["length"], 1.5);
}

#[test]
fn an_image_that_claims_more_than_the_memory_is_refused() {
    let desk = Desk::new();
    desk.write("lawn.pgm", "P6 16000 16000 65535\n");
    desk.run("ulimit -v 1000000; lawnpath plan --map lawn.yaml --from 0,0 --to 0,0").assert_fails(2, "16000 x 16000");
}

#[test]
fn every_spelling_of_a_map_gives_the_same_cells() {
    let desk = Desk::new();
    let image = image::open(desk.0.join("lawn.pgm")).unwrap().into_luma8();
    for name in ["lawn.jpg", "lawn.tif"] {
        image.save(desk.0.join(name)).unwrap();
    }
    let usual = metadata("lawn.pgm", "");
    let spellings = [
        ("map.yaml", metadata("lawn.jpg", "")),
        ("map.yaml", metadata("lawn.tif", "")),
        ("map.yaml", metadata("lawn.pgm", "resolution: '0.5'\nmode:\nnotes: {by: [me]}")),
        ("map.yaml", format!("%YAML:1.0\n{usual}")),
        ("map.yaml", format!("---\n{usual}negate: 0\n---\n")),
        ("map.csv", "sep=;\n.;.;.;.;.\n\".\";\"#\";\"#\";\".\";\".\"\n.;#;#;.;.\n.;.;.;.;.\n;;;;\n".to_owned()),
        ("a.map", "type octile\nheight 4\nwidth 5\nmap\nE...S\n.@@..\n.TT..\n.....".to_owned()),
    ];
    for (name, text) in spellings {
        let map = read_map(desk.write(name, &text)).unwrap();
        assert!(map.grid.to_string() == ".....\n.##..\n.##..\n.....\n" && map.warnings.is_empty(), "{text}");
    }
    assert!(read_map(desk.write("map.csv", ".,#,\n.,.,")).unwrap().warnings[0].contains("blank"));
}

#[test]
fn a_bad_map_is_refused_with_the_cause() {
    let desk = Desk::new();
    desk.write("huge.pgm", "P5 65536 65536 255\n");
    let cases = [
        ("map.yaml", metadata("huge.pgm", ""), "too large"),
        ("map.yaml", metadata("absent.pgm", ""), "absent.pgm"),
        ("map.yaml", metadata("lawn.pgm", "resolution: 0"), "resolution"),
        ("map.yaml", metadata("lawn.pgm", "mode: fancy"), "fancy"),
        ("map.yaml", metadata("lawn.pgm", "free_thresh: 19.6"), "under 1"),
        ("map.yaml", "image: lawn.pgm".to_owned(), "resolution"),
        ("map.yaml", metadata("lawn.pgm", "") + "negate: 1", "negate is given twice"),
        ("map.yaml", metadata("lawn.pgm", "origin: [0,5, 1,5, 0]"), "three numbers"),
        ("map.yaml", metadata(r#""a\e[2J\nb.pgm""#, ""), r"a\u{1b}[2J\nb.pgm"),
        ("map.csv", ".,#,,.\n.,,#,.".to_owned(), "line 1: a cell is blank"),
        ("map.csv", ".,#,\n,#,.".to_owned(), "line 2: a cell is blank"),
        ("map.png", String::new(), "YAML"),
        ("a.map", "type octile\nheight 2\nwidth 2\nmap\n..\n".to_owned(), "2 x 2 cells, but there are 2 x 1"),
        ("a.map", "type octile\nheight 1\nwidth 2\nmap\n.x\n".to_owned(), "line 5"),
    ];
    for (name, text, cause) in cases {
        let error = read_map(desk.write(name, text)).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(cause) && !error.contains('\n'), "{error}");
    }
}

#[test]
fn mangled_maps_load_or_are_refused() {
    let (desk, mut random) = (Desk::new(), Random::new(1));
    let moving_ai = desk.write("lawn.map", "type octile\nheight 2\nwidth 3\nmap\n.G@\nSTW\n");
    assert_eq!(read_map(moving_ai).unwrap().grid.to_string(), "..#\n.##\n");
    for (file, map) in
        [("lawn.txt", "lawn.txt"), ("lawn.map", "lawn.map"), ("lawn.pgm", "lawn.yaml"), ("lawn.yaml", "lawn.yaml")]
    {
        let (clean, mut loaded) = (std::fs::read(desk.0.join(file)).unwrap(), 0);
        for _ in 0..2000 {
            desk.write(file, random.mangled(&clean));
            loaded += usize::from(read_map(desk.0.join(map)).is_ok());
        }
        assert!((1..2000).contains(&loaded), "{file}: {loaded}");
        desk.write(file, clean);
    }
}
