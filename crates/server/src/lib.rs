//! A client for OpenAI-compatible servers: [`Server::chat`] and [`Server::embeddings`].
//!
//! `address` reads the URL, `client` sends a request, `retry` says when to send it again, and
//! `cache` keeps chat replies so that none is paid for twice.

mod address;
mod cache;
mod chat;
mod client;
mod embeddings;
mod retry;

pub use address::is_url;
pub use chat::{Chat, Reply, Token};
pub use client::Server;
