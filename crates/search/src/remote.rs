//! Embeddings from an OpenAI-compatible server, cached like a local model's.

use anyhow::Result;
use clausekit_encoder::{Cache, Embeddings, dot, normalise};
use clausekit_records::{Progress, Silent};
use clausekit_server::Server;

/// Its vector tells whether a server still runs the model that filled a cache.
const PROBE: &str = "Either party may terminate this agreement by written notice.";

pub struct RemoteEmbedder {
    request: Request,
    cache: Cache,
}

struct Request {
    server: Server,
    model: String,
    prefix: String,
}

impl RemoteEmbedder {
    pub fn connect(url: &str, model: &str, prefix: &str) -> Result<Self> {
        let server = Server::new(url, Server::DEFAULT_PARALLEL)?;
        let request = Request { server, model: model.into(), prefix: prefix.into() };
        let probe = request.send(&[PROBE], &Silent)?;
        let mut generation = 0;
        loop {
            let recipe = format!("{url} {model:?} {prefix:?} {} {generation}", probe[0].0.len());
            let cache = Cache::open("embeddings", &recipe, probe[0].0.len())?;
            let before = cache.vectors(&[PROBE], drop, |_| Ok(probe.clone()))?;
            // A GPU's sums vary a little from call to call.
            if before.computed == 1 || dot(before.vectors.row(0), &probe[0].0) > 0.9999 {
                return Ok(Self { request, cache });
            }
            generation += 1;
        }
    }

    pub fn embed(&self, texts: &[&str], progress: &dyn Progress) -> Result<Embeddings> {
        let start = |count| progress.start("embedding on the server", count);
        self.cache.vectors(texts, start, |texts| self.request.send(texts, progress))
    }
}

impl Request {
    fn send(&self, texts: &[&str], progress: &dyn Progress) -> Result<Vec<(Vec<f32>, bool)>> {
        let texts: Vec<_> = texts.iter().map(|text| format!("{}{text}", self.prefix)).collect();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let mut vectors = self.server.embeddings(&self.model, &texts, progress)?;
        vectors.iter_mut().for_each(|vector| normalise(vector));
        Ok(vectors.into_iter().map(|vector| (vector, false)).collect())
    }
}
