//! A page's words by OCR: hayro draws the page, and the `tesseract` program reads it.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use hayro_syntax::object::{Dict, Stream};
use roxmltree::{Document, Node, ParsingOptions};

use crate::{Page, Word, streams};

const DOTS_PER_INCH: f32 = 300.0;
/// A3 at that resolution. Larger pages are drawn coarser.
const MAX_SIDE: f32 = 5000.0;
/// A4 at 1,200 dots per inch.
const MAX_PICTURE_PIXELS: f64 = 150e6;
const TIME_LIMIT: Duration = Duration::from_secs(300);

pub fn has_tesseract() -> bool {
    static FOUND: LazyLock<bool> =
        LazyLock::new(|| Command::new("tesseract").arg("--version").output().is_ok());
    *FOUND
}

pub fn recognise(page: &hayro_syntax::page::Page) -> Result<Page> {
    check_pictures(&page.resources().x_objects, 0)?;
    let (width, height) = page.render_dimensions();
    let scale = (DOTS_PER_INCH / 72.0).min(MAX_SIDE / width.max(height));
    let hocr = tesseract(&grey_picture(page, scale), scale * 72.0)?;
    let words = words(&hocr, scale).context("cannot understand Tesseract's answer")?;
    Ok(Page { words, ..Page::default() })
}

fn check_pictures(objects: &Dict, depth: usize) -> Result<()> {
    for object in objects.keys().filter_map(|name| objects.get::<Stream>(name)) {
        let [width, height] = ["Width", "Height"].map(|key| object.dict().get(key).unwrap_or(0.0));
        ensure!(
            width * height <= MAX_PICTURE_PIXELS,
            "a picture is over the limit of 150 megapixels"
        );
        streams::check(&object)?;
        let inner = object.dict().get::<Dict>("Resources").and_then(|own| own.get("XObject"));
        if let Some(inner) = inner.filter(|_| depth < 2) {
            check_pictures(&inner, depth + 1)?;
        }
    }
    Ok(())
}

/// The page in the PGM format.
fn grey_picture(page: &hayro_syntax::page::Page, scale: f32) -> Vec<u8> {
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let smooth = RenderSettings { force_image_interpolation: true, ..RenderSettings::default() };
    let pixmap = hayro::render(page, &RenderCache::new(), &Default::default(), &smooth, &size);
    let mut picture = format!("P5 {} {} 255\n", pixmap.width(), pixmap.height()).into_bytes();
    let grey =
        |&[r, g, b, _]: &[u8; 4]| ((u16::from(r) + 2 * u16::from(g) + u16::from(b)) / 4) as u8;
    picture.extend(pixmap.data_as_u8_slice().as_chunks().0.iter().map(grey));
    picture
}

/// The picture goes through a pipe, so that no copy of the page is left on disk.
fn tesseract(picture: &[u8], dots_per_inch: f32) -> Result<String> {
    let mut child = Command::new("tesseract")
        .args(["stdin", "stdout", "--dpi", &format!("{dots_per_inch:.0}")])
        // Tesseract's own search for columns loses the clause numbers in the margin.
        .args(["--psm", "4"])
        .args(["-c", "tessedit_create_hocr=1", "-c", "tessedit_do_invert=0"])
        // Pages are read side by side already.
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start tesseract")?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    let stderr = child.stderr.take().expect("it is piped");
    std::thread::scope(|scope| {
        let (sender, answer) = mpsc::channel();
        scope.spawn(move || stdin.write_all(picture));
        scope.spawn(move || sender.send(io::read_to_string(stdout)));
        let complaint = scope.spawn(move || io::read_to_string(stderr).unwrap_or_default());
        let Ok(hocr) = answer.recv_timeout(TIME_LIMIT) else {
            child.kill().and_then(|()| child.wait())?;
            bail!("Tesseract gave no answer in five minutes");
        };
        if !child.wait()?.success() {
            bail!(
                "Tesseract failed: {}",
                complaint.join().unwrap_or_default().trim().replace('\n', " ")
            );
        }
        Ok(hocr?)
    })
}

/// The words of an hOCR page, in points and with the scan's skew undone.
fn words(hocr: &str, scale: f32) -> Option<Vec<Word>> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(hocr, options).ok()?;
    let lines: Vec<_> = (document.descendants())
        .filter_map(|line| {
            Some((
                line,
                property(line, "bbox")?,
                property(line, "baseline")?,
                property(line, "x_size")?,
            ))
        })
        .collect();
    let skew = median(lines.iter().map(|(_, _, [slope, _], _)| *slope));
    let usual_size = median(lines.iter().map(|(.., [size])| *size));
    let mut words = Vec::new();
    for (line, [start, _, end, bottom], [slope, offset], [size]) in lines {
        let baseline = bottom + offset + slope * (end - start) / 2.0 - skew * (start + end) / 2.0;
        // A line's measured height varies with its letters.
        let size = if (0.7..1.25).contains(&(size / usual_size)) { usual_size } else { size };
        for word in line.children().filter(|word| word.attribute("class") == Some("ocrx_word")) {
            let [left, _, right, _] = property(word, "bbox")?;
            let text: String =
                word.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect();
            let [left, right, baseline, size] =
                [left + skew * baseline, right + skew * baseline, baseline, size.max(1.0)]
                    .map(|length| length / scale);
            words.push(Word {
                text: text.trim().into(),
                left,
                right,
                baseline,
                size,
                strong: false,
                spaced: true,
            });
        }
    }
    words.retain(|word| !word.text.is_empty());
    Some(words)
}

/// One of the properties in `title="bbox 1 2 3 4; baseline 0.01 -5"`.
fn property<const N: usize>(node: Node, name: &str) -> Option<[f32; N]> {
    let values =
        node.attribute("title")?.split(';').find_map(|one| one.trim().strip_prefix(name))?;
    Vec::from_iter(values.split_whitespace().filter_map(|value| value.parse().ok())).try_into().ok()
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
