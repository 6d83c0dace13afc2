//! The card's YAML, which tells `datasets` and the hub where the splits are. It holds no user text.

use xxhash_rust::xxh3::xxh3_128;

use super::splits;
use crate::Manifest;

pub(super) fn front_matter(manifest: &Manifest) -> String {
    let mut yaml =
        "---\ntask_categories:\n- text-generation\ntags:\n- code\n- python\n- repoquarry\n"
            .to_owned();
    let splits = splits(manifest);
    for (index, config) in splits.chunk_by(|a, b| a.config == b.config).enumerate() {
        if index == 0 {
            yaml += "configs:\n";
        }
        // `datasets` caches a local folder by this YAML and not by its files. A digest of the
        // files in the description keeps it from loading stale rows after a rebuild.
        let digests: String = config.iter().map(|split| split.file.sha256.as_str()).collect();
        let (name, digest) = (&config[0].config, xxh3_128(digests.as_bytes()));
        yaml += &format!("- config_name: {name}\n  description: Build {digest:032x}\n");
        if index == 0 {
            yaml += "  default: true\n";
        }
        yaml += "  data_files:\n";
        for split in config {
            yaml +=
                &format!("  - split: {}\n    path: {}\n", split.table.stem(), split.table.path());
        }
    }
    yaml + "---"
}
