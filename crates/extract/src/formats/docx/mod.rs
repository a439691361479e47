//! A DOCX file's paragraphs, with automatic numbers written out and tracked changes accepted.

mod body;
mod numbering;
mod styles;

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node, ParsingOptions};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::paragraph::Paragraph;
use numbering::Numbering;
use styles::Styles;

const MAX_PART_BYTES: u64 = 128 << 20;
const MAX_NODES: u32 = 5_000_000;
const MAX_NESTING: usize = 200;

pub fn paragraphs(bytes: &[u8]) -> Result<Vec<Paragraph>> {
    let cut_off = "the DOCX file is cut off or damaged (copy or download it again)";
    let mut archive = ZipArchive::new(Cursor::new(bytes)).context(cut_off)?;
    let relations = part(&mut archive, "_rels/.rels")?.unwrap_or_default();
    let main = main_part(&relations).unwrap_or_else(|| "word/document.xml".into());
    let Some(document) = part(&mut archive, &main)? else {
        bail!("is a ZIP archive with no Word document in it")
    };
    let [styles, numbering] =
        ["word/styles.xml", "word/numbering.xml"].map(|name| part(&mut archive, name));
    let [styles, numbering] =
        [styles?, numbering?].map(|xml| xml.unwrap_or_else(|| "<none/>".into()));
    let styles = Styles::read(parse(&styles)?.root_element());
    let numbering = Numbering::read(parse(&numbering)?.root_element(), &styles);
    let document = parse(&document)?;
    let body = child(document.root_element(), "body")
        .context("is an Office file, but not a Word document")?;
    Ok(body::paragraphs(body, &styles, numbering))
}

fn main_part(relations: &str) -> Option<String> {
    let relations = parse(relations).ok()?;
    let is_main =
        |node: &Node| node.attribute("Type").is_some_and(|kind| kind.ends_with("/officeDocument"));
    Some(relations.descendants().find(is_main)?.attribute("Target")?.trim_start_matches('/').into())
}

fn part(archive: &mut ZipArchive<Cursor<&[u8]>>, name: &str) -> Result<Option<String>> {
    let file = match archive.by_name(name) {
        Err(ZipError::FileNotFound) => return Ok(None),
        file => file.with_context(|| format!("cannot open {name} in it"))?,
    };
    let (mut xml, mut reader) = (String::new(), file.take(MAX_PART_BYTES + 1));
    let read = reader.read_to_string(&mut xml);
    ensure!(reader.limit() > 0, "{name} is over the limit of 128 MiB when decompressed");
    read.with_context(|| format!("{name} in it is damaged"))?;
    Ok(Some(xml))
}

fn parse(xml: &str) -> Result<Document<'_>> {
    ensure!(!is_too_deep(xml.as_bytes()), "its XML is nested over the limit of {MAX_NESTING} deep");
    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(xml, options)
        .context("its XML is damaged or over the limit of 5 million nodes")
}

/// Asked before parsing, because the parser recurses.
fn is_too_deep(xml: &[u8]) -> bool {
    let mut depth = 0_usize;
    memchr::memchr2_iter(b'<', b'>', xml).any(|at| {
        match (&xml[at.saturating_sub(1)..=at], &xml[at..]) {
            (b"/>", _) | (_, [b'<', b'/', ..]) => depth = depth.saturating_sub(1),
            (_, [b'<', next, ..]) if !b"?!".contains(next) => depth += 1,
            _ => {}
        }
        depth > MAX_NESTING
    })
}

// Names are matched without their namespace, which differs between strict and transitional files.

fn children<'a, 'x>(node: Node<'a, 'x>, name: &str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn child<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    children(node, name).next()
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

/// The `val` of a child.
fn value<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    attribute(child(node, name)?, "val")
}

fn number(node: Node, name: &str) -> Option<u32> {
    value(node, name)?.parse().ok()
}

/// A property that is on unless its value says otherwise.
fn switch(node: Node, name: &str) -> Option<bool> {
    Some(!matches!(attribute(child(node, name)?, "val"), Some("0" | "false" | "off" | "none")))
}
