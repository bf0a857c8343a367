//! The site as one file, as a zip for a host, and as a SCORM 1.2 package.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::site::{DIST, Files, Site};

pub const NAMES: [&str; 3] = ["warpweft.html", "warpweft-scorm.zip", "warpweft-site.zip"];
const FOLDER: &str = "target/package";

pub fn make(site: &Site) -> Result<Files> {
    let mut packed = BTreeMap::new();
    for (name, content) in site.built.iter().chain(&site.assets) {
        if name != "page.js" && !name.ends_with(".woff2") {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(content)?;
            packed.insert(name, BASE64_STANDARD.encode(encoder.finish()?));
        }
    }
    let script = String::from_utf8(site.built["page.js"].clone())?;
    ensure!(
        !script.contains("</script") && !script.contains("<!--"),
        "page.js cannot stand inside a script element"
    );
    let styles = site.styles(|_, font| format!("data:font/woff2;base64,{}", BASE64_STANDARD.encode(font)));
    let licences = String::from_utf8_lossy(&site.assets["licences.txt"]).replace("--", "- ");
    let single = |is_scorm: bool| -> Vec<u8> {
        let manifest = json!({ "packed": packed, "scorm": is_scorm });
        let script = format!("<script>{script}</script>\n<!--\n{licences}\n-->");
        site.page(&format!("<style>{styles}</style>"), &manifest, &script).into()
    };

    let scorm = [
        ("index.html".into(), single(true)),
        ("imsmanifest.xml".into(), include_str!("imsmanifest.xml").into()),
    ];
    let mut files = Files::from([(NAMES[0].into(), single(false)), (NAMES[1].into(), zip(&scorm.into())?)]);
    let mut hosted = site.hosted(&NAMES[..2]);
    hosted.extend(files.clone());
    files.insert(NAMES[2].into(), zip(&hosted)?);
    Ok(files)
}

fn zip(files: &Files) -> Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// From the built site.
pub fn copy_out() -> Result<()> {
    fs::create_dir_all(FOLDER)?;
    for name in NAMES {
        let bytes = fs::copy(format!("{DIST}/{name}"), format!("{FOLDER}/{name}"))?;
        println!("{FOLDER}/{name}  {:.1} MB", bytes as f64 / 1e6);
    }
    Ok(())
}
