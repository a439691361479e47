//! Files past the stated limits are refused within a cap on memory and time.
#![cfg(target_os = "linux")]

use std::process::Command;

use super::drawing::{docx, lines, pdf, stream};
use crate::running::{CAPS, Ran, Scratch, finish, tools_folder};

fn read_capped(path: &str) -> Ran {
    let script = &format!(r#"{CAPS} && exec "$0" --threads 2 "$1""#);
    finish(
        Command::new("bash").args(["-c", script]).arg(tools_folder().join("pdf2clauses")).arg(path),
        "",
    )
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let error = read_capped(&Scratch::new().write(name, bytes)).error();
    assert!(error.contains(name) && error.contains(cause), "{error}");
}

#[test]
fn a_huge_file() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("huge.pdf")).unwrap().set_len(3 << 30).unwrap();
    assert!(read_capped(&scratch.path("huge.pdf")).error().contains("limit of 1 GiB"));
    assert_refused("long.txt", "word ".repeat(4 << 20), "limit of 16 MiB");
    assert_refused("lines.txt", "a\n".repeat(1 << 20), "limit of a million lines");
}

#[test]
fn too_many_pages_or_glyphs() {
    assert_refused("pages.pdf", pdf(&vec![String::new(); 20_001], "", &[]), "limit of 20000");
    let page = format!("BT /F 10 Tf -6 Tc 72 700 Td ({}) Tj ET", "a".repeat(1 << 20));
    assert_refused("glyphs.pdf", pdf(&[page], "", &[]), "limit of 200000 characters");
}

#[test]
fn forms_that_draw_themselves_or_multiply() {
    let form = |next: usize| {
        stream(
            &format!("/Subtype/Form/Resources<</XObject<</X {next} 0 R>>>>"),
            "/X Do /X Do /X Do",
        )
    };
    let file = |forms: &[String]| pdf(&["/X Do".into()], "/XObject<</X 3 0 R>>", forms);
    assert_refused("loop.pdf", file(&[form(3)]), "holds no text");
    assert_refused("deep.pdf", file(&Vec::from_iter((4..50).map(form))), "limit of 32 deep");
    let tree = Vec::from_iter((4..30).map(form).chain([stream("/Subtype/Form", "")]));
    assert_refused("tree.pdf", file(&tree), "limit of 64 MiB");
}

#[test]
fn a_word_file_that_inflates_or_nests() {
    assert_refused("bomb.docx", docx(&" ".repeat(129 << 20)), "limit of 128 MiB");
    assert_refused("deep.docx", docx(&"<w:sdt>".repeat(100_000)), "limit of 200 deep");
}

#[test]
fn deep_or_endless_input_within_the_limits_ends_in_time() {
    let scratch = Scratch::new();
    let sentence =
        lines(72, 100, &["The Buyer shall pay for the goods within thirty days after delivery."]);
    let nested = format!("/Deep {}{}", "[".repeat(100_000), "]".repeat(100_000));
    let files = [
        scratch.write("nested.pdf", pdf(&[sentence + &"[q".repeat(100_000)], &nested, &[])),
        scratch.write("dots.txt", "abc.".repeat(300_000)),
        scratch.write("numbers.txt", "1.1 The Fee. It is due. (a) The fee: 7 ".repeat(30_000)),
        scratch.write("headings.txt", "Contents\n\n".repeat(100_000)),
        scratch.write("lists.md", "- ".repeat(50_000) + "deep"),
    ];
    for file in files {
        let stderr = read_capped(&file).stderr;
        assert!(stderr.contains("documents read"), "{file}: {stderr}");
    }
}
