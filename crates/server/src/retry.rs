//! Which failures pass, and how long to wait for them to.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};

pub const ATTEMPTS: u32 = 6;
/// A server that asks for more has no room today.
pub const LONGEST_WAIT: Duration = Duration::from_secs(600);
const FIRST_WAIT: Duration = Duration::from_millis(500);

/// An empty account also answers 429, and waiting does not fill it.
pub fn may_pass(status: StatusCode, body: &str) -> bool {
    matches!(status.as_u16(), 408 | 409 | 429 | 500..) && !body.contains("insufficient_quota")
}

/// The wait after failure number `attempt`, counted from 1.
pub fn backoff(attempt: u32) -> Duration {
    FIRST_WAIT * 2u32.pow(attempt - 1)
}

/// `Retry-After` holds seconds or a date.
pub fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    match value.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_forms_of_retry_after() {
        let wait = |value: &str| {
            asked_wait(&HeaderMap::from_iter([(RETRY_AFTER, value.parse().unwrap())]))
        };
        assert_eq!(wait("1.5"), Some(Duration::from_millis(1500)));
        assert!(wait("Fri, 31 Dec 9999 23:59:59 GMT") > Some(LONGEST_WAIT));
        assert_eq!([wait("Sun, 06 Nov 1994 08:49:37 GMT"), wait("-1"), wait("soon")], [None; 3]);
    }
}
