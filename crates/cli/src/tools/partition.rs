use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use clausekit_dataset::Split;
use clausekit_dataset::partition::{self, Account, By, Fixed, Settings, Size};
use clausekit_labels::{HeldOut, Store};
use clausekit_records::{Match, WholeFile};
use rustc_hash::FxHashMap;

use super::dedup::check_length;
use crate::manners::{Console, Inputs, Output, Tool};

/// Split matches into train, dev and test files of pairs
///
/// No clause or near-duplicate (plain ratio 90) lands in two splits, and the matcher's score is left
/// out. Sizes count matches: a number (200) or a share (0.1, 10%). The defaults are LAUKIN's
/// proportions. All the matches are held in memory.
#[derive(Parser)]
#[command(
    name = "partition",
    after_help = "Example:\n  anonymise < matches.jsonl | partition --out pairs --labels labels"
)]
pub struct Partition {
    #[command(flatten)]
    inputs: Inputs,
    /// The folder for train.jsonl, dev.jsonl, test.jsonl and partition.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The labels folder. Once labelling has begun, dev and test stay as they are, and labelled
    /// pairs come back in their own split
    #[arg(long, value_name = "DIR")]
    labels: Option<PathBuf>,
    /// The size of train [default: the rest]
    #[arg(long, value_name = "SIZE")]
    train: Option<Size>,
    /// The size of dev [default: 4.1%]
    #[arg(long, value_name = "SIZE")]
    dev: Option<Size>,
    /// The size of test [default: 10.2%]
    #[arg(long, value_name = "SIZE")]
    test: Option<Size>,
    /// How much of train is marked "to_label" [default: 7.1%]
    #[arg(long, value_name = "SIZE")]
    labelled: Option<Size>,
    /// What two splits may not share
    #[arg(long, value_enum, default_value = "match")]
    by: Unit,
    /// Draw what is to be labelled evenly from N bands of the score's range
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    bands: u8,
    /// Leave out clauses whose "licence" field is missing or says that it is unknown
    #[arg(long)]
    known_licences: bool,
    /// The seed of the draw
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Unit {
    /// Matches, clauses and near-duplicates
    Match,
    /// Documents too; matches that straddle two splits are left out
    Doc,
}

impl Tool for Partition {
    fn run(self, _: &mut Output, console: &Console) -> Result<()> {
        let matches = self.read(console)?;
        let store = self.labels.as_deref().map(Store::new);
        let fixed = store.map_or(Ok(Fixed::default()), |store| self.fixed(&store, console))?;
        let made = partition::partition(matches, fixed, &self.settings(), console)?;
        std::fs::create_dir_all(&self.out)
            .with_context(|| format!("cannot create {}", self.out.display()))?;
        let mut files = Vec::new();
        for (split, pairs) in Split::ALL.into_iter().zip(&made.splits) {
            let mut file = WholeFile::create(&self.out.join(format!("{}.jsonl", split.name())))?;
            pairs.iter().try_for_each(|pair| file.write_record(pair))?;
            files.push(file);
            console.count(&format!("{} pairs", split.name()), pairs.len());
        }
        let mut account = WholeFile::create(&self.out.join("partition.json"))?;
        account.write_record(&made.account)?;
        files.push(account);
        WholeFile::commit_all(files)?;
        tell(&made.account, console);
        Ok(())
    }
}

impl Partition {
    fn read(&self, console: &Console) -> Result<Vec<Match>> {
        let (mut matches, mut positions) = (Vec::<Match>::new(), FxHashMap::default());
        console.count("matches read", 0);
        for source in self.inputs.sources()? {
            let mut records = source.records::<Match>();
            while let Some(found) = records.next().transpose()? {
                partition::check(&found).with_context(|| records.place())?;
                found.clauses.iter().try_for_each(check_length).with_context(|| records.place())?;
                console.count("matches read", 1);
                let position = *positions.entry(found.id.clone()).or_insert(matches.len());
                match matches.get(position) {
                    None => matches.push(found),
                    Some(first) => {
                        let (place, id) = (records.place(), &found.id);
                        let is_repeat =
                            clausekit_labels::pair_key(first) == clausekit_labels::pair_key(&found);
                        ensure!(is_repeat, "{place}: the id {id:?} is repeated with other clauses");
                        console.count("repeats dropped", 1);
                    }
                }
            }
        }
        Ok(matches)
    }

    fn fixed(&self, store: &Store, console: &Console) -> Result<Fixed> {
        let stored = store.pairs()?;
        if stored.iter().any(|pair| Split::of(pair).is_some()) {
            // `label` cannot freeze what it read from a pipe.
            store.freeze(&HeldOut::read(&self.out)?)?;
        }
        let mut fixed = Fixed::default();
        let frozen = store.frozen()?;
        fixed.frozen.extend(
            Split::ALL
                .into_iter()
                .filter(|split| frozen.0.iter().any(|(name, _)| *name == split.name())),
        );
        for pair in frozen.0.into_iter().flat_map(|(_, pairs)| pairs).chain(stored) {
            match Split::of(&pair) {
                Some(split) => fixed.pairs.push((split, pair)),
                None => console.count("stored pairs of no split left out", 1),
            }
        }
        Ok(fixed)
    }

    fn settings(&self) -> Settings {
        let usual = Settings::default();
        Settings {
            train: self.train,
            dev: self.dev.unwrap_or(usual.dev),
            test: self.test.unwrap_or(usual.test),
            labelled: self.labelled.unwrap_or(usual.labelled),
            by: match self.by {
                Unit::Match => By::Match,
                Unit::Doc => By::Doc,
            },
            bands: self.bands.into(),
            known_licences: self.known_licences,
            seed: self.seed,
        }
    }
}

fn tell(account: &Account, console: &Console) {
    console.count_if_any("of the pairs from the labels folder", account.fixed_pairs);
    console.count_if_any("matches dropped to keep the splits apart", account.overlapping);
    console.count_if_any("matches over the sizes dropped", account.surplus);
    console.count_if_any("pairs of unknown licence dropped", account.unlicensed);
    for split in &account.frozen {
        console.note(format_args!("{} is frozen", split.name()));
    }
    for (split, count, wanted) in &account.short {
        let split = split.name();
        console.say(format_args!(
            "{split} has {count} matches, not {wanted}: no more can be kept apart"
        ));
    }
}
