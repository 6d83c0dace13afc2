//! Reads the header of a commit object. It is parsed here, because old histories hold dates and
//! authors that strict parsers refuse.

use gix::ObjectId;
use gix::objs::Kind;
use jiff::Timestamp;
use jiff::tz::Offset;
use memchr::{memchr, memchr_iter};

use crate::error::{Error, Result};
use crate::objects::Reader;

#[derive(Clone, Debug)]
pub(crate) struct Commit {
    pub id: ObjectId,
    pub tree: ObjectId,
    pub parents: Vec<ObjectId>,
    pub authored: Date,
    pub committed: Date,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Date {
    pub instant: Timestamp,
    zone: Offset,
}

impl Commit {
    pub(crate) fn read(reader: &Reader, id: ObjectId) -> Result<Self> {
        let data = reader.read(id, Kind::Commit)?;
        let starts = [0].into_iter().chain(memchr_iter(b'\n', &data).map(|at| at + 1));
        let lines = starts.map(|at| &data[at..]).take_while(|rest| !rest.starts_with(b"\n"));
        // A signature's lines start with a space.
        let header = Vec::from_iter(lines.filter(|rest| !rest.starts_with(b" ")));
        let fields = |name: &'static [u8]| {
            let rests = header.iter().filter_map(move |rest| rest.strip_prefix(name));
            rests.map(|rest| &rest[..memchr(b'\n', rest).unwrap_or(rest.len())])
        };
        let object = |hex: &[u8]| {
            ObjectId::from_hex(hex).map_err(|error| Error::damaged(format!("commit {id}"), &error))
        };
        let date = |name| fields(name).next().and_then(Date::parse);
        let (authored, committed) = (date(b"author "), date(b"committer "));
        let unknown = Date { instant: Timestamp::UNIX_EPOCH, zone: Offset::UTC };
        Ok(Self {
            id,
            tree: object(fields(b"tree ").next().unwrap_or_default())?,
            parents: fields(b"parent ").map(object).collect::<Result<_>>()?,
            authored: authored.or(committed).unwrap_or(unknown),
            committed: committed.or(authored).unwrap_or(unknown),
        })
    }
}

impl Date {
    /// Reads the date in a signature such as `Name <address> 1700000000 +0530`. A malformed time
    /// zone counts as UTC.
    fn parse(signature: &[u8]) -> Option<Self> {
        let date = signature.rsplit(|&byte| byte == b'>').next()?;
        let mut words = str::from_utf8(date).ok()?.split_ascii_whitespace();
        let instant = Timestamp::from_second(words.next()?.parse().ok()?).ok()?;
        let zone = words
            .next()
            .filter(|zone| zone.len() == 5)
            .and_then(|zone| zone.parse::<i32>().ok())
            .filter(|zone| zone.abs() < 2400 && zone.abs() % 100 < 60)
            .and_then(|zone| Offset::from_seconds(zone / 100 * 3600 + zone % 100 * 60).ok());
        Some(Self { instant, zone: zone.unwrap_or(Offset::UTC) })
    }

    pub(crate) fn iso_8601(self) -> String {
        self.instant.display_with_offset(self.zone).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_keep_a_valid_zone() {
        let iso = |text: &str| Date::parse(text.as_bytes()).map(Date::iso_8601);
        assert_eq!(iso("A <a> 86400 -0330").unwrap(), "1970-01-01T20:30:00-03:30");
        assert_eq!(iso("A <a> 86400 +051800").unwrap(), "1970-01-02T00:00:00+00:00");
        assert_eq!(iso("A <a>"), None);
    }
}
