use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clausekit_labels::exchange::{self, KnownPairs, Reply};
use clausekit_labels::{Action, Entry, Labeller, pair_key};
use clausekit_records::{Match, Source};
use itertools::Itertools;

use super::{Folder, held_out_beside, read_pairs, role};
use crate::manners::{Console, Output};

/// Add the answers in a sheet, a Label Studio export or a file of labelled pairs
///
/// Prints the labelled pairs. If any row cannot be read, nothing is stored. An answer that is
/// already stored is not stored twice, and one that differs from the labeller's earlier answer is
/// refused without --revise.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  label import sheet.csv --labeller me | score dataset")]
pub struct Args {
    /// The answers; the format is recognised
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    folder: Folder,
    /// Whose answers these are. Several Label Studio users become NAME-USER each
    #[arg(long, value_name = "NAME", env = "LABELLER")]
    labeller: Labeller,
    /// The pairs that were answered [default: those exported with this labels folder]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pairs: Vec<PathBuf>,
    /// The answers are rulings on disagreements
    #[arg(long)]
    adjudicate: bool,
    /// Let answers supersede the labeller's earlier ones, which stay on record
    #[arg(long)]
    revise: bool,
}

impl Args {
    pub fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let replies = exchange::read(Source::open(&self.file)?)?;
        let (store, answers) = self.folder.open(console)?;
        let known = KnownPairs::new(read_pairs(&self.pairs)?.into_iter().chain(store.pairs()?))?;
        let (role, read) = (role(self.adjudicate), replies.len());
        let answered =
            replies.iter().filter_map(|reply| Some((reply, reply.equivalent?))).collect_vec();
        let is_shared = !answered.iter().map(|(reply, _)| &reply.by).all_equal();
        console.count("answers read", answered.len());
        console.count_if_any("left open", read - answered.len());

        let mut new: BTreeMap<Labeller, Vec<Entry>> = BTreeMap::new();
        let (mut seen, mut labelled) = (BTreeMap::new(), Vec::new());
        for (reply, equivalent) in answered {
            let (pair, labeller) = (known.find(reply)?, self.labeller_of(reply, is_shared)?);
            let (key, place, name) = (pair_key(pair), &reply.place, labeller.name());
            let stored = answers.latest(&key, role).get(name).copied();
            let repeated = seen.insert((labeller.clone(), key), equivalent);
            ensure!(
                repeated != Some(!equivalent),
                "{place}: an earlier row gives this pair the other answer"
            );
            ensure!(
                stored != Some(!equivalent) || self.revise,
                "{place}: {name} gave the other answer before, so nothing was stored \
                 (use --revise for a change of mind, or --labeller for another person)"
            );
            if repeated.or(stored) == Some(equivalent) {
                console.count("stored before", 1);
            } else {
                let entry = Entry::new(&labeller, role, Action::answer(equivalent), pair);
                new.entry(labeller).or_default().push(Entry { note: reply.note.clone(), ..entry });
            }
            labelled.push(Match { equivalent: Some(equivalent), ..pair.clone() });
        }
        for (labeller, entries) in &new {
            store.freeze(&held_out_beside(&self.pairs)?)?;
            store.journal(labeller).append(entries)?;
            console.count(&format!("stored for {}", labeller.name()), entries.len());
        }
        out.records(&labelled)
    }

    fn labeller_of(&self, reply: &Reply, is_shared: bool) -> Result<Labeller> {
        match reply.by.as_ref().filter(|_| is_shared) {
            Some(user) => format!("{}-{user}", self.labeller.name())
                .parse::<Labeller>()
                .context(reply.place.clone()),
            None => Ok(self.labeller.clone()),
        }
    }
}
