//! Small PDF and DOCX files, written by the tests.

use std::io::{Cursor, Write};

use itertools::Itertools;

pub fn stream(entries: &str, content: &str) -> String {
    format!("<<{entries}/Length {}>>\nstream\n{content}\nendstream", content.len())
}

/// The font /F is Courier, 6 points a character at size 10. `objects` are numbered from 3.
pub fn pdf(pages: &[String], resources: &str, objects: &[String]) -> Vec<u8> {
    let first = 3 + objects.len();
    let kids = (0..pages.len()).map(|index| format!("{} 0 R", first + 2 * index)).join(" ");
    let fonts = "/Font<</F<</Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>/G 3 0 R>>";
    let tree = format!(
        "<</Type/Pages/Kids[{kids}]/Count {}/MediaBox[0 0 600 800]/Resources<<{fonts}{resources}>>>>",
        pages.len()
    );
    let mut all = [&["<</Type/Catalog/Pages 2 0 R>>".into(), tree], objects].concat();
    for content in pages {
        all.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R>>", all.len() + 2));
        all.push(stream("", content));
    }
    let (mut file, mut table) = (String::from("%PDF-1.4\n"), String::new());
    for (object, number) in all.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (all.len() + 1, file.len());
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n").into()
}

/// Lines 12 points apart, the first `y` from the top.
pub fn lines(x: u32, y: u32, lines: &[&str]) -> String {
    let shown = lines.iter().map(|line| format!("({line}) Tj T*")).join(" ");
    format!("BT /F 10 Tf 12 TL {x} {} Td {shown} ET\n", 800 - y)
}

pub fn docx(body: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_level(Some(1));
    archive.start_file("word/document.xml", options).unwrap();
    write!(archive, r#"<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>"#).unwrap();
    archive.finish().unwrap().into_inner()
}
