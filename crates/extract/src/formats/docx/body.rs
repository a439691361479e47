//! The walk over a document's paragraphs, runs and tables.

use roxmltree::Node;

use super::numbering::Numbering;
use super::styles::{Properties, Styles};
use super::{attribute, child, value};
use crate::drafting::{Ending, Marker};
use crate::paragraph::{Paragraph, Role, Styled};

struct Writer<'a> {
    styles: &'a Styles,
    numbering: Numbering,
    paragraphs: Vec<Paragraph>,
    current: Styled,
    /// That of the next paragraph, by its place in a table.
    role: Role,
}

pub fn paragraphs(body: Node, styles: &Styles, numbering: Numbering) -> Vec<Paragraph> {
    let mut writer = Writer {
        styles,
        numbering,
        paragraphs: Vec::new(),
        current: Styled::default(),
        role: Role::Body,
    };
    writer.blocks(body);
    writer.end(Properties::default(), "");
    writer.paragraphs
}

/// Whether tracked changes remove a row or a paragraph's mark, given its properties.
fn is_deleted(properties: Option<Node>) -> bool {
    properties.is_some_and(|properties| {
        ["del", "moveFrom"].iter().any(|name| child(properties, name).is_some())
    })
}

impl Writer<'_> {
    fn blocks(&mut self, parent: Node) {
        for node in parent.children() {
            match node.tag_name().name() {
                "p" => self.paragraph(node),
                "tr" if is_deleted(child(node, "trPr")) => {}
                "tr" => self.row(node),
                "del" | "moveFrom" | "Fallback" => {}
                _ => self.blocks(node),
            }
        }
    }

    fn row(&mut self, row: Node) {
        let is_cell = |node: &Node| node.tag_name().name() == "tc";
        let cells = row.children().filter_map(|node| node.descendants().find(is_cell));
        let mut starts = Vec::new();
        for cell in cells {
            starts.push(self.paragraphs.len());
            self.role = Role::Cell;
            self.blocks(cell);
        }
        starts.push(self.paragraphs.len());
        starts.dedup();
        // A cell of one paragraph labels the last cell, or numbers the next.
        for (index, cell) in starts.windows(2).enumerate().take(starts.len().saturating_sub(2)) {
            let paragraph = &mut self.paragraphs[cell[0]];
            if cell[1] == cell[0] + 1
                && (index + 3 == starts.len() || Marker::is_alone(paragraph.text()))
            {
                paragraph.role = Role::Label;
            }
        }
        self.role = Role::Cell;
    }

    fn paragraph(&mut self, paragraph: Node) {
        let own = child(paragraph, "pPr");
        let style = own.and_then(|own| value(own, "pStyle"));
        let mut properties = Properties::read(paragraph).or(self.styles.get(style));
        if properties.is_contents {
            return;
        }
        let mut boxes = Vec::new();
        self.inline(paragraph, properties, &mut boxes);
        // With its mark deleted, a paragraph runs on into the next.
        if !is_deleted(own.and_then(|own| child(own, "rPr"))) {
            let (number, indent) = self.numbering.next(properties, style).unwrap_or_default();
            properties.indent = Properties::read(paragraph).indent.or(indent).or(properties.indent);
            self.end(properties, &number);
        }
        boxes.into_iter().for_each(|text_box| self.blocks(text_box));
    }

    fn inline<'a, 'x>(
        &mut self,
        parent: Node<'a, 'x>,
        properties: Properties,
        boxes: &mut Vec<Node<'a, 'x>>,
    ) {
        let strong = properties.strong == Some(true);
        for node in parent.children() {
            match node.tag_name().name() {
                "r" => {
                    let style =
                        self.styles.get(child(node, "rPr").and_then(|own| value(own, "rStyle")));
                    let properties = Properties::read(node).or(style).or(properties);
                    if properties.erased != Some(true) {
                        self.inline(node, properties, boxes);
                    }
                }
                "t" => self.current.push_raw(node.text().unwrap_or_default(), strong),
                "tab" | "ptab" => self.current.push_raw("\t", false),
                "noBreakHyphen" => self.current.push_raw("-", strong),
                "br" | "cr"
                    if attribute(node, "type").is_none_or(|kind| kind == "textWrapping") =>
                {
                    self.current.text.push('\n');
                }
                "br" => self.current.push_raw(" ", false),
                "txbxContent" => boxes.push(node),
                "del" | "moveFrom" | "Fallback" | "pPr" | "rPr" => {}
                _ => self.inline(node, properties, boxes),
            }
        }
    }

    fn end(&mut self, properties: Properties, number: &str) {
        let Styled { text, strong } = std::mem::take(&mut self.current);
        let mut styled = Styled::default();
        if !text.trim().is_empty() && !number.is_empty() {
            styled.push_raw(&format!("{number}\t"), false);
        }
        let mut at = 0;
        // A line break parts paragraphs too, unless a sentence runs on over it.
        for line in text.split_inclusive('\n') {
            let before = styled.text.trim_end();
            if at > 0
                && (Ending::of(before) != Ending::Open
                    || styled.is_all_strong()
                    || Marker::parse(line.trim()).is_some())
            {
                self.push(std::mem::take(&mut styled), properties);
            }
            let [start, end] =
                [strong.start, strong.end].map(|edge| edge.clamp(at, at + line.len()) - at);
            for (range, is_strong) in
                [(0..start, false), (start..end, true), (end..line.len(), false)]
            {
                styled.push_raw(&line[range], is_strong);
            }
            at += line.len();
        }
        self.push(styled, properties);
    }

    fn push(&mut self, styled: Styled, properties: Properties) {
        // Drafters use heading styles for whole clauses too, to get their numbers.
        let is_heading = properties.is_heading
            && Ending::of(styled.text.trim_end()) == Ending::Open
            && styled.is_all_strong();
        let role = if is_heading { Role::Heading } else { self.role };
        if let Some(paragraph) = Paragraph::new(styled, properties.indent.unwrap_or(0.0), role) {
            self.paragraphs.push(paragraph);
            self.role = Role::Body;
        }
    }
}
