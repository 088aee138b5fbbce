//! Names are the same in every encoding.

use encoding_rs::{
    BIG5, Encoding, GBK, ISO_2022_JP, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1252,
};

use super::{C6, SGF, STONES, import};
use crate::experiments::runs::{assert_says, column, sandbox_with};
use crate::support::output;

fn sgf(charset: &str, name: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(&format!("(;PB[{name}]{charset}{SGF})\n")).0.into()
}

#[test]
fn a_file_is_read_in_the_encoding_that_it_declares_or_else_shows() {
    let utf16 = |mark, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("{mark}(;CA[UTF-8]PB[云]{SGF})").encode_utf16().flat_map(bytes).collect()
    };
    let table = format!("black,moves\nMichał Żak,\"{STONES}\"\n");
    let cases = [
        ("李四", sgf("CA[GB2312]", "李四", GBK)),
        // The second bytes of these are `]` and `\`.
        ("因許", sgf("ca [Big5]", "因許", BIG5)),
        ("能", sgf("C[CA[x]CA[Shift_JIS]", "能", SHIFT_JIS)),
        ("山田", sgf("CA[ISO-2022-JP]", "山田", ISO_2022_JP)),
        ("Loïc", sgf("", "Loïc", WINDOWS_1252)),
        ("北京理工大学", sgf("", "北京理工大学", GBK)),
        ("Zoë", sgf("", "Zoë", UTF_8)),
        // The bytes of these are also valid UTF-8.
        ("Ã©", sgf("CA[ISO-8859-1]", "Ã©", WINDOWS_1252)),
        ("谢伟", sgf("CA[GB2312]", "谢伟", GBK)),
        ("Zoë", ["\u{feff}".into(), sgf("CA[ISO-8859-1]", "Zoë", UTF_8)].concat()),
        ("Oak", sgf("CA[UTF-16]", "Oak", UTF_8)),
        ("云", utf16("\u{feff}", u16::to_be_bytes)),
        ("云", utf16("", u16::to_be_bytes)),
        ("云", utf16("", u16::to_le_bytes)),
        ("Michał Żak", WINDOWS_1250.encode(&table).0.into()),
    ];
    let names: Vec<_> = (0..cases.len()).map(|number| number.to_string()).collect();
    let files: Vec<_> =
        names.iter().zip(&cases).map(|(name, it)| (&name[..], it.1.clone())).collect();
    let (games, said) = import(&files);
    assert_eq!(column(&games, "first"), cases.map(|(name, _)| name));
    assert!(!said.contains("warning"), "{said}");
}

#[test]
fn joined_files_each_keep_their_encoding() {
    let c6 = format!("{{[C6][重庆][云][先手胜];{C6}}}");
    let parts = [
        sgf("CA[GB2312]", "李四", GBK),
        sgf("CA[KOI8-R]", "Иван", KOI8_R),
        GBK.encode(&c6).0.into(),
        c6.clone().into(),
        sgf("CA[KOI8-R]", "Иван", KOI8_R),
        sgf("", "Zoë", UTF_8),
        ["\u{feff}".into(), sgf("CA[GB2312]", "李四", UTF_8)].concat(),
        sgf("CA[UTF-8]", "Zoë", WINDOWS_1252),
    ];
    let (games, said) = import(&[("all.txt", parts.concat())]);
    assert_eq!(
        column(&games, "first"),
        ["李四", "Иван", "重庆", "重庆", "Иван", "Zoë", "李四", "Zo\u{fffd}"]
    );
    assert_says(&said, &["is not valid in its file's encoding"]);
}

#[test]
fn a_results_file_may_be_saved_again_in_utf_16() {
    let sandbox = sandbox_with("");
    sandbox.write("a.sgf", sgf("", "云", UTF_8));
    output(&mut sandbox.plybench(&["import", "a.sgf", "--out", "out"]));
    let games = sandbox.read("out/games.csv");
    for mark in ["", "\u{feff}"] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let text = format!("{mark}{games}");
            sandbox.write("out/games.csv", text.encode_utf16().flat_map(bytes).collect::<Vec<_>>());
            assert_says(&output(&mut sandbox.plybench(&["report", "out"])), &["云"]);
        }
    }
}

#[test]
fn a_config_may_be_in_windows_1252() {
    let sandbox = sandbox_with("");
    for name in ["Loïc", "Benoît", "Søren", "£5"] {
        let config = format!("player = [{{ name = '{name}' }}, {{ name = 'Kira' }}]\n[tournament]");
        sandbox.write("c.toml", WINDOWS_1252.encode(&config).0);
        assert_says(&output(&mut sandbox.plybench(&["run", "c.toml", "--dry-run"])), &[name]);
    }
}
