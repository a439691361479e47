//! Decompression within a limit. The parser's own has none.

use std::io::{self, Read};

use anyhow::{Result, anyhow, bail, ensure};
use flate2::bufread::DeflateDecoder;
use hayro_syntax::Filter;
use hayro_syntax::object::Stream;
use memchr::memmem;

/// The most that one stream may hold, or one page may draw.
pub const MAX_BYTES: usize = 64 << 20;
/// Deflate cannot shrink anything further than this.
const BEST_RATIO: usize = 1032;

const TOO_LARGE: &str = "a stream is over the limit of 64 MiB when decompressed";

pub fn decode(stream: &Stream) -> Result<Vec<u8>> {
    let has_parameters = ["DecodeParms", "DP"].iter().any(|key| stream.dict().contains_key(key));
    if stream.filters()[..] == [Filter::FlateDecode] && !has_parameters {
        return inflate(&stream.raw_data());
    }
    check(stream)?;
    let bytes = stream.decoded_data().map_err(|_| anyhow!("a stream is damaged"))?;
    Ok(bytes.into_owned())
}

/// Refuses a stream that the parser could not decompress within the limit.
pub fn check(stream: &Stream) -> Result<()> {
    let compresses = |filter: &&Filter| {
        matches!(filter, Filter::FlateDecode | Filter::LzwDecode | Filter::RunLengthDecode)
    };
    let filters = stream.filters();
    match filters.iter().filter(compresses).count() {
        0 => Ok(()),
        1 if filters[0] == Filter::FlateDecode => check_deflated(&stream.raw_data()),
        // Others cannot be tried first, so they pass only at the sizes that real ones have.
        1 if stream.raw_data().len() <= 1 << 20 => Ok(()),
        1 => bail!(TOO_LARGE),
        _ => check_layers(&stream.raw_data(), &filters),
    }
}

fn check_layers(bytes: &[u8], filters: &[Filter]) -> Result<()> {
    ensure!(filters == [Filter::FlateDecode; 2], "a stream is compressed too many times over");
    check_deflated(&inflate(bytes)?)
}

/// Checks the streams that the parser decompresses unasked.
pub fn check_object_streams(file: &[u8]) -> Result<()> {
    for name in ["/ObjStm", "/XRef"].map(str::as_bytes) {
        let mut rest = file;
        while let Some(found) = memmem::find(rest, name) {
            let Some(keyword) = memmem::find(&rest[found..], b"stream") else { break };
            let object = memmem::rfind(&rest[..found], b"obj").unwrap_or(0);
            let layers = memmem::find_iter(&rest[object..found + keyword], b"/Fl").count();
            let data = rest[found + keyword + "stream".len()..].trim_ascii_start();
            let (data, after) =
                data.split_at(memmem::find(data, b"endstream").unwrap_or(data.len()));
            match layers {
                0 | 1 => check_deflated(data)?,
                _ => check_layers(data, &vec![Filter::FlateDecode; layers])?,
            }
            rest = after;
        }
    }
    Ok(())
}

fn check_deflated(bytes: &[u8]) -> Result<()> {
    if bytes.len() > MAX_BYTES / BEST_RATIO {
        let mut reader = decoder(bytes);
        // Damage is for the parser to judge.
        _ = io::copy(&mut reader, &mut io::sink());
        ensure!(reader.limit() > 0, TOO_LARGE);
    }
    Ok(())
}

fn inflate(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut inflated = Vec::with_capacity((bytes.len() * 8).min(MAX_BYTES));
    match decoder(bytes).read_to_end(&mut inflated) {
        // Some writers leave out the last, empty block.
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => bail!("a stream is damaged"),
        _ => ensure!(inflated.len() <= MAX_BYTES, TOO_LARGE),
    }
    Ok(inflated)
}

/// Passes over zlib's header and checksum, which writers get wrong and viewers ignore.
fn decoder(bytes: &[u8]) -> io::Take<DeflateDecoder<&[u8]>> {
    let body = match bytes {
        [a, b, body @ ..] if a & 15 == 8 && u16::from_be_bytes([*a, *b]).is_multiple_of(31) => body,
        _ => bytes,
    };
    DeflateDecoder::new(body).take(MAX_BYTES as u64 + 1)
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::ZlibEncoder;

    use super::*;

    fn deflate(bytes: impl Read) -> Vec<u8> {
        let mut deflated = Vec::new();
        ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut deflated).unwrap();
        deflated
    }

    #[test]
    fn a_bomb_is_refused_in_a_page_and_among_the_objects() {
        let bomb = deflate(io::repeat(b' ').take(MAX_BYTES as u64 + 1));
        assert_eq!(inflate(&bomb).unwrap_err().to_string(), TOO_LARGE);
        for (filter, data) in [("/FlateDecode", bomb.clone()), ("[/Fl/Fl]", deflate(&bomb[..]))] {
            let head = format!("1 0 obj<</Type/ObjStm/Filter{filter}>>stream\n");
            let file = [head.as_bytes(), &data, b"\nendstream"].concat();
            assert_eq!(check_object_streams(&file).unwrap_err().to_string(), TOO_LARGE);
        }
    }
}
