//! Where a clause stands, as a lawyer would look it up.

use clausekit_records::Clause;
use itertools::Itertools;

/// `core-terms.pdf · PDF page 7 · Schedule 2 · 12.3 Liability`. The corpus is shown beside it.
pub fn citation(clause: &Clause) -> String {
    let doc = clause.doc.as_deref().map(|doc| {
        doc.strip_prefix(&clause.corpus)
            .and_then(|rest| rest.strip_prefix('/'))
            .unwrap_or(doc)
            .to_owned()
    });
    doc.into_iter().chain(Some(place(clause)).filter(|place| !place.is_empty())).join(" · ")
}

/// The same without the document. The page is the file's, which may not be the printed number.
pub fn place(clause: &Clause) -> String {
    let page = clause.page.map(|page| format!("PDF page {page}"));
    let section = [&clause.section, &clause.heading].into_iter().flatten().join(" ");
    [page, clause.part.clone(), Some(section)]
        .into_iter()
        .flatten()
        .filter(|part| !part.is_empty())
        .join(" · ")
}
