//! A PDF's paragraphs, with OCR for the pages that have no usable text.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use clausekit_pdf::{Keep, Page, Pdf, has_tesseract};
use itertools::Itertools;
use rayon::prelude::*;

use crate::paragraph::{Anchor, Paragraph, Role, Styled};
use crate::{Options, Pages, layout, spelling};

pub fn read(bytes: Arc<Vec<u8>>, options: &Options) -> Result<(Vec<Paragraph>, Pages)> {
    let pdf = Pdf::open(bytes, &options.password)?;
    let mut pages =
        pdf.pages(options.reader, if options.plain { Keep::Everything } else { Keep::Content })?;
    let unread: Vec<_> =
        pages.par_iter().positions(|page| page.is_scan || spelling::is_garbled(page)).collect();
    let mut report = Pages { count: Some(pages.len() as u32), ..Pages::default() };
    if options.no_ocr {
        let has_garbage = unread.iter().any(|&index| !pages[index].is_scan);
        unread.iter().for_each(|&index| pages[index] = Page::default());
        let is_all_garbage = has_garbage && pages.iter().all(|page| page.words.is_empty());
        ensure!(
            !is_all_garbage,
            "its fonts give only garbage (OCR can read it: leave out --no-ocr)"
        );
        report.left_out = unread.iter().map(|&index| index as u32 + 1).collect();
    } else if !unread.is_empty() {
        recognise(&pdf, &mut pages, &unread)?;
        report.recognised = unread.len();
    }
    spelling::settle_doubts(&mut pages, !options.plain);
    Ok((if options.plain { as_drawn(&pages) } else { layout::of_pages(pages) }, report))
}

fn recognise(pdf: &Pdf, pages: &mut [Page], unread: &[usize]) -> Result<()> {
    let has_garbage = unread.iter().any(|&index| !pages[index].is_scan);
    if !has_tesseract() {
        let cause =
            if has_garbage { "fonts that give only garbage" } else { "a picture and no text" };
        let noun = if unread.len() == 1 { "page" } else { "pages" };
        bail!(
            "{noun} {}: {cause} (install Tesseract, the package tesseract-ocr, or use --no-ocr to leave such pages out)",
            ranges(unread)
        );
    }
    let recognised: Vec<_> =
        unread.par_iter().with_max_len(1).map(|&index| pdf.recognise(index)).collect();
    for (&index, page) in unread.iter().zip(recognised) {
        pages[index] = page?;
        spelling::mend_misreadings(&mut pages[index].words);
    }
    let is_readable = |page: &Page| !page.words.is_empty() && !spelling::is_garbled(page);
    ensure!(
        !has_garbage || pages.iter().any(is_readable),
        "its fonts give only garbage, and so does OCR"
    );
    Ok(())
}

/// Page numbers as "2, 5-9".
fn ranges(indices: &[usize]) -> String {
    let runs = indices.chunk_by(|a, b| a + 1 == *b);
    let mut runs = runs.map(|run| [run[0] + 1, run[run.len() - 1] + 1].iter().dedup().join("-"));
    runs.join(", ")
}

/// A paragraph of each page's words, in the order in which they were drawn.
fn as_drawn(pages: &[Page]) -> Vec<Paragraph> {
    let paragraphs = pages.iter().zip(1..).filter_map(|(page, number)| {
        let text =
            page.words.iter().map(|word| &word.text).filter(|text| !text.is_empty()).join(" ");
        let anchors = vec![Anchor { page: number, ..Anchor::default() }];
        Some(Paragraph {
            anchors,
            ..Paragraph::new(Styled { text, strong: 0..0 }, 0.0, Role::Body)?
        })
    });
    paragraphs.collect()
}
