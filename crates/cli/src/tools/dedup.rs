use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use clausekit_duplicates::{Rule, Threshold, ratio};
use clausekit_records::{Clause, Source, WholeFile};
use itertools::Itertools;

use crate::manners::{Console, Inputs, Output, TextField, Tool};

/// Comparing two texts takes time that grows with the square of their length.
const LONGEST_TEXT: usize = 1 << 20;

/// Drop near-duplicate clauses within each corpus
///
/// A clause goes only for a kept clause that is near it by fuzz.ratio and differs only in what
/// cannot change the meaning: spelling, case, punctuation, numbering, cross-references, articles,
/// or one party label for another. The longest stays, then the earliest. The output keeps the
/// input's order. All clauses are held in memory.
#[derive(Parser)]
#[command(
    name = "dedup",
    after_help = "Example:\n  pdf2clauses contracts/UK | dedup --dropped dropped.jsonl > UK.jsonl"
)]
pub struct Dedup {
    #[command(flatten)]
    inputs: Inputs,
    /// The least fuzz.ratio of two duplicates, up to 100
    #[arg(long, default_value_t = Threshold::PAPER.0, value_name = "RATIO")]
    threshold: f64,
    /// The paper's rule: keep one clause of each connected cluster, whatever the differences mean
    #[arg(long)]
    plain: bool,
    /// Also drop duplicates of this file's clauses, whatever their corpus
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
    /// Write the dropped clauses here, each with the id that it is `replaced_by`
    #[arg(long, value_name = "FILE")]
    dropped: Option<PathBuf>,
    #[command(flatten)]
    text: TextField,
}

#[derive(Clone, Copy)]
enum Fate<'a> {
    Kept,
    ReplacedBy(&'a Clause),
    FoundElsewhere(&'a Clause),
}

impl Tool for Dedup {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let rule = self.rule()?;
        let dropped = self.dropped.as_deref().map(WholeFile::create).transpose()?;
        let against = self.against.iter().map(|path| Source::open(path)).try_collect()?;
        let (others, clauses) = (self.read(against)?, self.read(self.inputs.sources()?)?);
        let fates = fates(rule, &clauses, &others, console);
        if let Some(file) = dropped {
            write_dropped(file, &clauses, &fates)?;
        }
        let kept = clauses.iter().zip(&fates).filter(|(_, fate)| matches!(fate, Fate::Kept));
        let kept = kept.map(|(clause, _)| clause).collect_vec();
        let elsewhere = fates.iter().filter(|fate| matches!(fate, Fate::FoundElsewhere(_))).count();
        console.count("clauses read", clauses.len());
        console.count("written", kept.len());
        console.count("dropped as duplicates", clauses.len() - kept.len() - elsewhere);
        console.count_if_any("dropped as found in --against", elsewhere);
        out.records(&kept)
    }
}

impl Dedup {
    fn rule(&self) -> Result<Rule> {
        ensure!(
            self.threshold > 1.0 && self.threshold <= 100.0,
            "--threshold is a ratio above 1 and up to 100, such as 90, not {}",
            self.threshold
        );
        let threshold = Threshold(self.threshold);
        Ok(if self.plain { Rule::Plain(threshold) } else { Rule::SameMeaning(threshold) })
    }

    fn read(&self, sources: Vec<Source>) -> Result<Vec<Clause>> {
        let mut all = Vec::new();
        for source in sources {
            let mut clauses = source.clauses(self.text.name());
            while let Some(clause) = clauses.next().transpose()? {
                check_length(&clause).with_context(|| clauses.place())?;
                all.push(clause);
            }
        }
        Ok(all)
    }
}

pub(super) fn check_length(clause: &Clause) -> Result<()> {
    ensure!(
        clause.text.len() <= LONGEST_TEXT,
        "the text is over the limit of 1 MiB (`pdf2clauses` cuts a document into clauses)"
    );
    Ok(())
}

fn fates<'a>(
    rule: Rule,
    clauses: &'a [Clause],
    others: &'a [Clause],
    console: &Console,
) -> Vec<Fate<'a>> {
    let mut fates = vec![Fate::Kept; clauses.len()];
    if !others.is_empty() {
        let [texts, other_texts] =
            [clauses, others].map(|all| all.iter().map(|it| &*it.text).collect_vec());
        for (fate, found) in fates.iter_mut().zip(rule.found_among(&texts, &other_texts, console)) {
            *fate = found.map_or(Fate::Kept, |other| Fate::FoundElsewhere(&others[other]));
        }
    }
    let left = (0..clauses.len()).filter(|&at| matches!(fates[at], Fate::Kept));
    for corpus in left.into_group_map_by(|&at| &clauses[at].corpus).into_values() {
        let texts = corpus.iter().map(|&at| &*clauses[at].text).collect_vec();
        for (&at, keeper) in corpus.iter().zip(rule.keepers(&texts, console)) {
            if corpus[keeper] != at {
                fates[at] = Fate::ReplacedBy(&clauses[corpus[keeper]]);
            }
        }
    }
    fates
}

fn write_dropped(mut file: WholeFile, clauses: &[Clause], fates: &[Fate]) -> Result<()> {
    for (clause, fate) in clauses.iter().zip(fates) {
        let (Fate::ReplacedBy(keeper) | Fate::FoundElsewhere(keeper)) = fate else { continue };
        let mut record = clause.clone();
        record.other.insert("replaced_by".into(), keeper.id.clone().into());
        if matches!(fate, Fate::FoundElsewhere(_)) {
            record.other.insert("replaced_in".into(), keeper.corpus.clone().into());
        }
        let ratio = (ratio(&clause.text, &keeper.text) * 100.0).round() / 100.0;
        record.other.insert("ratio".into(), ratio.into());
        file.write_record(&record)?;
    }
    file.commit()
}
