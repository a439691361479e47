//! `--by URL`: a language model on a server.

use std::num::{NonZeroU32, NonZeroUsize};

use anyhow::{Context, Result, ensure};
use clausekit_encoder::cache_folder;
use clausekit_prompting::{Examples, Prompt, Verdict, verdict};
use clausekit_records::Match;
use clausekit_server::{Chat, Reply, Server};
use itertools::Itertools;

use super::pairs::texts;
use super::{Method, Prediction};
use crate::manners::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "With --by URL (the key comes from OPENAI_API_KEY)")]
pub struct Flags {
    /// The server's name for the model
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// zero-shot, few-shot, cot (chain of thought), or a template file [default: zero-shot]
    #[arg(long, value_name = "NAME|FILE")]
    prompt: Option<String>,
    /// Examples in a few-shot prompt: from --train, else built in
    #[arg(long, value_name = "N", default_value_t = 4)]
    shots: usize,
    /// Chooses the examples
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The longest reply
    #[arg(long, value_name = "N", default_value = "1024")]
    max_tokens: NonZeroU32,
    /// Requests at a time
    #[arg(long, value_name = "N", default_value_t = NonZeroUsize::new(Server::DEFAULT_PARALLEL).unwrap())]
    parallel: NonZeroUsize,
}

pub struct Asking {
    server: Server,
    chat: Chat,
    prompt: Prompt,
    examples: Examples,
}

impl Flags {
    pub fn any(&self) -> bool {
        self.model.is_some() || self.prompt.is_some()
    }

    pub fn connect(&self, url: &str, train: Option<Vec<Match>>) -> Result<Asking> {
        let model = self
            .model
            .clone()
            .context("--by URL needs --model, the server's name for the model")?;
        let prompt = Prompt::load(self.prompt.as_deref().unwrap_or("zero-shot"))?;
        ensure!(
            train.is_none() || prompt.shows_examples(),
            "--train gives examples, and this prompt shows none (use --prompt few-shot)"
        );
        Ok(Asking {
            examples: Examples::new(
                &train.unwrap_or_else(Examples::built_in),
                self.shots,
                self.seed,
            )?,
            server: Server::new(url, self.parallel.get())?,
            chat: Chat {
                model,
                max_tokens: self.max_tokens.get(),
                cache: cache_folder("replies")?,
            },
            prompt,
        })
    }
}

impl Method for Asking {
    fn predict(&mut self, pairs: &[Match], console: &Console) -> Result<Vec<Prediction>> {
        let questions = pairs.iter().map(|pair| self.prompt.ask(texts(pair), &self.examples));
        let replies =
            self.server.chat(&self.chat, &questions.collect::<Result<Vec<_>>>()?, console)?;
        let reused = replies.iter().filter(|reply| reply.reused).count();
        console.count("requests answered", replies.len() - reused);
        console.count_if_any("replies from the cache", reused);
        let read = |reply: Reply| match verdict(&reply) {
            Some(Verdict { equivalent, probability }) => {
                Prediction::Label { equivalent, probability }
            }
            None => {
                console
                    .count_if_any("cut off by --max-tokens before a verdict", reply.cut_off.into());
                Prediction::Unreadable(reply.text)
            }
        };
        Ok(replies.into_iter().map(read).collect_vec())
    }
}
