//! Where a server is.

use std::fmt;
use std::net::IpAddr;

use anyhow::{Context, Result};
use reqwest::Url;

/// Whether a `--by` value names a server rather than a model.
pub fn is_url(name: &str) -> bool {
    let scheme = name.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https"))
}

/// The base of the API. It prints without its password and query, which may be secret.
#[derive(Clone)]
pub struct Address(pub Url);

impl Address {
    /// Takes a bare host (for which `/v1` is assumed), the base, or an endpoint's full URL.
    pub fn parse(text: &str) -> Result<Self> {
        let mut url = Url::parse(text).context("the server's URL is not valid")?;
        let path = url.path().trim_end_matches('/').to_owned();
        let base =
            ["/chat/completions", "/embeddings"].iter().find_map(|end| path.strip_suffix(end));
        url.set_path(base.unwrap_or(if path.is_empty() { "/v1" } else { &path }));
        Ok(Self(url))
    }

    pub fn endpoint(&self, name: &str) -> Self {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{name}", self.0.path().trim_end_matches('/')));
        Self(url)
    }

    pub fn is_this_machine(&self) -> bool {
        let host = self.0.host_str().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.0.origin().ascii_serialization(), self.0.path())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_url_gives_the_endpoint_without_its_secrets() {
        for end in ["", "/", "/v1", "/v1/", "/v1/chat/completions", "/v1?key=secret"] {
            let address = Address::parse(&format!("http://me:secret@localhost:8080{end}")).unwrap();
            assert_eq!(
                address.endpoint("embeddings").to_string(),
                "http://localhost:8080/v1/embeddings"
            );
        }
    }
}
