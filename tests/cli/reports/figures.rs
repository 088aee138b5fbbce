//! The charts' files: PDF, and the forms for a paper.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;

use flate2::read::ZlibDecoder;

use super::assert_says;
use super::made::Made;
use crate::support::output;

/// A match, with the report's `flags`.
fn drawn(players: [&str; 2], flags: &[&str]) -> Made {
    let mut made = Made::new("connect6", &players, "tournament", "iterations = 4");
    (1..=4).for_each(|iteration| made.pair(iteration, players, iteration));
    output(made.command().args(flags));
    made
}

fn bytes(made: &Made, file: &str) -> Vec<u8> {
    fs::read(made.sandbox.path(&format!("out/charts/connect6-{file}"))).unwrap()
}

/// A PDF's streams, decompressed. The last is what the page draws.
fn streams(pdf: &[u8]) -> Vec<String> {
    let decompress = |start: usize| {
        let mut bytes = Vec::new();
        ZlibDecoder::new(&pdf[start + ">>\nstream\n".len()..]).read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    };
    memchr::memmem::find_iter(pdf, ">>\nstream\n").map(decompress).collect()
}

/// Every colour of an SVG, as six digits.
fn colours(svg: &str) -> BTreeSet<&str> {
    svg.split("=\"#").skip(1).map(|rest| &rest[..6]).collect()
}

#[test]
fn a_pdf_is_all_vectors_and_embeds_only_the_glyphs_that_it_uses() {
    let made = drawn(["Ωmega", "Bob"], &[]);
    let pdf = bytes(&made, "standings.pdf");
    let text = String::from_utf8_lossy(&pdf);
    assert!(text.starts_with("%PDF-1.4") && !text.contains("/Image"));
    assert_eq!(text.matches("/FontFile2").count(), 2, "the regular face and the bold one");
    assert!(pdf.len() < 50_000, "{} bytes", pdf.len());
    let all = streams(&pdf).concat();
    assert!(all.contains("<03A9>"), "Ω can be copied as text");
    made.report();
    assert!(bytes(&made, "standings.pdf") == pdf, "the same rows give the same file");
}

/// A match of `name` against Bob on a machine whose only fonts are `fonts`, and what it warns of.
#[cfg(target_os = "linux")]
fn drawn_with_fonts(name: &str, fonts: &[&[u8]]) -> (Made, String) {
    let mut made = Made::new("connect6", &[name, "Bob"], "tournament", "iterations = 1");
    made.pair(1, [name, "Bob"], 3);
    for (number, font) in fonts.iter().enumerate() {
        made.sandbox.write(&format!("fonts/{number}.ttf"), font);
    }
    let folder = made.sandbox.path("fonts");
    let config = format!("<fontconfig><dir>{}</dir></fontconfig>", folder.display());
    made.sandbox.write("fonts.conf", config);
    let done = made.command().env("FONTCONFIG_FILE", made.sandbox.path("fonts.conf")).unwrap();
    (made, String::from_utf8(done.stderr).unwrap())
}

#[test]
#[cfg(target_os = "linux")]
fn a_letter_that_the_built_in_font_lacks_comes_from_the_machines_fonts() {
    // Of the DejaVu fonts, only the monospaced ones have this sign.
    let (made, warnings) = drawn_with_fonts("Ann⍟", &[dejavu::sans_mono::regular()]);
    let pdf = bytes(&made, "standings.pdf");
    assert_says(&String::from_utf8_lossy(&pdf), "+DejaVuSansMono");
    assert_says(&streams(&pdf).concat(), "<235F>");
    assert_eq!(warnings, "");
    assert!(!made.read("report.html").contains("Key to"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_font_for_a_name_the_page_has_a_key_and_says_which_to_install() {
    let (made, warnings) = drawn_with_fonts("王 芳", &[]);
    let page = made.read("report.html");
    assert_says(&warnings, "install Noto Sans CJK");
    assert_says(&page, "install Noto Sans CJK");
    assert_says(&page, "[1] is 王 芳");
    assert_says(&streams(&bytes(&made, "standings.pdf")).concat(), "<005B>");
    assert_says(&made.read("charts/connect6-standings.svg"), "王 芳");
}

#[test]
fn a_bare_file_has_no_title_and_the_page_keeps_it() {
    let made = drawn(["Ann", "Bob"], &["--bare"]);
    let svg = made.read("charts/connect6-standings.svg");
    assert!(!svg.contains("standings") && !svg.contains("brackets"));
    assert_says(&svg, "Share of the points");
    assert!(!String::from_utf8_lossy(&bytes(&made, "standings.pdf")).contains("Bold"));
    assert_says(&made.read("report.html"), "> Connect6: standings </text>");
}

#[test]
fn greyscale_has_no_colour_in_any_file_and_hatches_bars() {
    let is_grey = |colour: &&str| colour[..2] == colour[2..4] && colour[2..4] == colour[4..];
    let [usual, grey] = [&[][..], &["--greyscale"]].map(|flags| drawn(["Ann", "Bob"], flags));
    for (made, is_greyscale) in [(usual, false), (grey, true)] {
        for chart in ["standings", "ratings", "scores"] {
            let svg = made.read(&format!("charts/connect6-{chart}.svg"));
            assert_eq!(colours(&svg).iter().all(is_grey), is_greyscale, "{chart}");
            let drawing = streams(&bytes(&made, &format!("{chart}.pdf"))).pop().unwrap();
            assert_eq!(!drawing.to_lowercase().contains(" rg\n"), is_greyscale, "{chart}");
            let png = bytes(&made, &format!("{chart}.png"));
            let kind = png::Decoder::new(&png[..]).read_info().unwrap().info().color_type;
            assert_eq!(kind == png::ColorType::Grayscale, is_greyscale, "{chart}");
        }
        let lines = made.read("charts/connect6-standings.svg").matches("<polyline").count();
        assert_eq!(lines > 10, is_greyscale);
    }
}
