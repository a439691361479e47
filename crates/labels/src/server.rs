//! The labelling page, served to this machine alone.

use std::io::Cursor;
use std::net::Ipv4Addr;

use anyhow::{Result, anyhow};
use clausekit_pages::{Compared, Pages};
use serde_json::json;
use tiny_http::{Header, Method, Request};

use crate::{Action, Session};

type Response = tiny_http::Response<Cursor<Vec<u8>>>;

pub struct Server {
    http: tiny_http::Server,
    port: u16,
    pages: Pages,
    session: Session,
    guideline: String,
}

impl Server {
    /// Port 0 takes any that is free.
    pub fn listen(port: u16, session: Session, guideline: String) -> Result<Self> {
        let http = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| anyhow!("cannot listen on port {port}: {error} (use --port)"))?;
        let port = http.server_addr().to_ip().map_or(port, |address| address.port());
        let pages = Pages::new(&[("label.html", include_str!("../templates/label.html"))]);
        Ok(Self { http, port, pages, session, guideline })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the process ends. Each answer is on the disk before its reply is sent.
    pub fn run(mut self) -> Result<()> {
        loop {
            let request = self.http.recv()?;
            let response = self.reply(&request)?;
            let response = response
                .with_header(header("Cache-Control", "no-store"))
                .with_header(header("Content-Security-Policy", "frame-ancestors 'none'"))
                .with_header(header("X-Content-Type-Options", "nosniff"));
            // A closed tab is no reason to stop.
            _ = request.respond(response);
        }
    }

    fn reply(&mut self, request: &Request) -> Result<Response> {
        if !is_own(request) {
            let advice = format!("Other sites may not use this page. Type in {}", self.url());
            return Ok(Response::from_string(advice).with_status_code(403));
        }
        match (request.method(), request.url(), parse_action(request.url())) {
            (Method::Get, "/", _) => self.page(200, ""),
            (Method::Post, _, Some((ticket, action))) => match self.session.act(ticket, action) {
                Ok(true) => {
                    let to_page = header("Location", "/");
                    Ok(Response::from_string("").with_status_code(303).with_header(to_page))
                }
                Ok(false) => self.page(409, "That page was out of date, so nothing was saved."),
                Err(error) => self.page(500, &format!("Your answer was NOT saved: {error:#}")),
            },
            _ => Ok(Response::from_string("Not found").with_status_code(404)),
        }
    }

    fn page(&self, status: u16, problem: &str) -> Result<Response> {
        let view = self.session.view();
        let texts =
            view.current.iter().flat_map(|now| &now.pair.clauses).map(|clause| &*clause.text);
        let compared = Compared::new(&texts.collect::<Vec<_>>());
        let context = json!({
            "view": view, "compared": compared, "guideline": self.guideline, "problem": problem,
        });
        let html = Response::from_data(self.pages.render("label.html", &context)?);
        let kind = header("Content-Type", "text/html; charset=utf-8");
        Ok(html.with_status_code(status).with_header(kind))
    }
}

/// Whether the request comes from the page itself or the address bar. The host's name is checked
/// because another site can point its own at 127.0.0.1; its port is not, so that SSH can forward it.
fn is_own(request: &Request) -> bool {
    let value = |name: &'static str| {
        let found = request.headers().iter().find(|header| header.field.equiv(name));
        found.map(|header| header.value.as_str())
    };
    let host = value("Host").unwrap_or_default();
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    matches!(name, "127.0.0.1" | "localhost")
        && value("Origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        && value("Sec-Fetch-Site").is_none_or(|site| matches!(site, "none" | "same-origin"))
}

/// `/answer/TICKET/ACTION`
fn parse_action(url: &str) -> Option<(&str, Action)> {
    let (ticket, action) = url.strip_prefix("/answer/")?.split_once('/')?;
    Some((ticket, serde_json::from_value(action.into()).ok()?))
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("our headers are ASCII")
}
