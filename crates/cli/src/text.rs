//! Paths and times, as the command line shows them.

use std::path::Path;
use std::time::Duration;

use repoquarry_text::escape_line;

/// Shows a path, relative to the current folder when it is inside that.
pub(crate) fn shown(path: &Path) -> String {
    let current = std::env::current_dir().unwrap_or_default();
    let inside = path.strip_prefix(current).or(path.strip_prefix("."));
    let short = inside.ok().filter(|inside| *inside != Path::new(""));
    escape_line(&short.unwrap_or(path).to_string_lossy())
}

/// Shows a duration as `0.4s`, `12s`, `3m 05s` or `2h 10m`.
pub(crate) fn time(duration: Duration) -> String {
    match duration.as_secs() {
        0..10 => format!("{:.1}s", duration.as_secs_f64()),
        seconds @ 10..60 => format!("{seconds}s"),
        seconds @ 60..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

#[test]
fn times_read_well() {
    let times = [0.44, 12.9, 185.0, 7830.0].map(|s| time(Duration::from_secs_f64(s)));
    assert_eq!(times, ["0.4s", "12s", "3m 05s", "2h 10m"]);
}
