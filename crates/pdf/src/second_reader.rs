//! The pdf-extract crate as a source of glyphs.

use anyhow::{Context, Result, ensure};
use hayro::kurbo::{Affine, Point, Rect};
use pdf_extract::{
    ColorSpace, Document, MediaBox, OutputDev, OutputError, Path, PathOp, Transform,
};

use crate::canvas::Canvas;
use crate::font::Symbol;
use crate::{Keep, Page, interpreter};

pub fn pages(file: &hayro_syntax::Pdf, password: &str, keep: Keep) -> Result<Vec<Page>> {
    // pdf-extract has no limits of its own, so it gets only what has passed ours.
    let shared = interpreter::Shared::default();
    file.pages().iter().try_for_each(|page| interpreter::draw(page, &shared, keep).map(drop))?;

    let failure = "pdf-extract cannot read it (leave out --reader)";
    let options = pdf_extract::LoadOptions::with_password(password);
    let document =
        Document::load_mem_with_options(file.data().as_ref(), options).context(failure)?;
    ensure!(document.get_pages().len() == file.pages().len(), failure);
    let pages = file.pages().iter().zip(1..).map(|(page, number)| {
        let mut device = Device(Canvas::new(page));
        pdf_extract::output_doc_page(&document, &mut device, number).context(failure)?;
        Ok(device.0.into_page(page, keep))
    });
    pages.collect()
}

struct Device(Canvas);

type Drawn = Result<(), OutputError>;

impl Device {
    fn to_page(&self, matrix: &Transform) -> Affine {
        self.0.transform * Affine::new(matrix.to_row_major_array())
    }

    fn paint(&mut self, matrix: &Transform, path: &Path) -> Drawn {
        let matrix = self.to_page(matrix);
        for subpath in
            path.ops.chunk_by(|_, next| !matches!(next, PathOp::MoveTo(..) | PathOp::Rect(..)))
        {
            let boxes = subpath.iter().filter_map(|op| match *op {
                PathOp::MoveTo(x, y) | PathOp::LineTo(x, y) | PathOp::CurveTo(.., x, y) => {
                    Some(Rect::from_origin_size(Point::new(x, y), (0.0, 0.0)))
                }
                PathOp::Rect(x, y, width, height) => {
                    Some(Rect::from_origin_size((x, y), (width, height)))
                }
                PathOp::Close => None,
            });
            if let Some(bounds) = boxes.reduce(|a, b| a.union(b)) {
                self.0.shape(matrix.transform_rect_bbox(bounds));
            }
        }
        Ok(())
    }
}

impl OutputDev for Device {
    fn output_character(
        &mut self,
        matrix: &Transform,
        width: f64,
        _: f64,
        size: f64,
        text: &str,
    ) -> Drawn {
        if let Some(pen) = self.0.pen(self.to_page(matrix), size, false, self.0.bounds) {
            let symbol = Symbol::new(Some(text.into()), width as f32);
            self.0.write(&pen, &symbol.text, 0.0, (width * size) as f32);
        }
        Ok(())
    }

    fn stroke(&mut self, matrix: &Transform, _: &ColorSpace, _: &[f64], path: &Path) -> Drawn {
        self.paint(matrix, path)
    }

    fn fill(&mut self, matrix: &Transform, _: &ColorSpace, _: &[f64], path: &Path) -> Drawn {
        self.paint(matrix, path)
    }

    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Drawn {
        Ok(())
    }

    fn end_page(&mut self) -> Drawn {
        Ok(())
    }

    fn begin_word(&mut self) -> Drawn {
        Ok(())
    }

    fn end_word(&mut self) -> Drawn {
        Ok(())
    }

    fn end_line(&mut self) -> Drawn {
        Ok(())
    }
}
