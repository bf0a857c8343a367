//! Puts the static site together in `dist/`.
//!
//! What is built is named after its content, so a cached old worker never meets a new page. What a
//! teacher may edit or link to keeps its name.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::toolchain::WasmToolchain;
use crate::{modules, package};

pub const DIST: &str = "dist";
const FONTS: [&str; 2] = ["inter", "jetbrains-mono"];
const FOLDERS: [&str; 4] = ["lessons", "lectures", "puzzles", "recordings"];
const LICENCES: [(&str, &str); 4] = [
    ("Inter", "@fontsource-variable/inter"),
    ("JetBrains Mono", "@fontsource-variable/jetbrains-mono"),
    ("CodeMirror", "@codemirror/view"),
    ("modern-screenshot", "modern-screenshot"),
];

pub type Files = BTreeMap<String, Vec<u8>>;

/// Each by its plain name.
pub struct Site {
    pub built: Files,
    pub assets: Files,
    styles: String,
    page: String,
}

pub fn build(toolchain: &WasmToolchain) -> Result<()> {
    let site = Site::gather(toolchain)?;
    let mut files = site.hosted(&package::NAMES);
    files.extend(package::make(&site)?);
    if Path::new(DIST).exists() {
        fs::remove_dir_all(DIST)?;
    }
    for (name, content) in files {
        let path = Path::new(DIST).join(name);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        fs::write(path, content)?;
    }
    Ok(())
}

impl Site {
    fn gather(toolchain: &WasmToolchain) -> Result<Self> {
        let mut built = Files::from_iter(modules::build(toolchain)?);
        for font in FONTS {
            let file =
                format!("node_modules/@fontsource-variable/{font}/files/{font}-latin-wght-normal.woff2");
            built.insert(format!("{font}.woff2"), fs::read(file)?);
        }
        let mut assets = Files::new();
        for folder in FOLDERS {
            for path in listing(&format!("assets/{folder}"))? {
                let name = path.file_name().context("a file has a name")?.to_string_lossy();
                assets.insert(format!("{folder}/{name}"), fs::read(&path)?);
            }
        }
        let mut licences = format!("Warp & Weft\n\n{}", read("LICENSE")?);
        for (name, package) in LICENCES {
            licences += &format!("\n\n{name}\n\n{}", read(format!("node_modules/{package}/LICENSE"))?);
        }
        assets.insert("licences.txt".into(), licences.into());
        let styles = listing("style")?.iter().map(read).collect::<Result<_>>()?;
        Ok(Self { built, assets, styles, page: read("index.html")? })
    }

    /// `font` gives each font's address.
    pub fn styles(&self, font: impl Fn(&str, &[u8]) -> String) -> String {
        let names = FONTS.map(|font| format!("{font}.woff2"));
        names.iter().fold(self.styles.clone(), |css, name| {
            css.replace(&format!("{{{{{name}}}}}"), &font(name, &self.built[name]))
        })
    }

    /// `manifest` is a `Manifest` of `web/bindgen.d.ts`.
    pub fn page(&self, style: &str, manifest: &Value, script: &str) -> String {
        let filled = self.page.replacen("{{manifest}}", &manifest.to_string(), 1);
        filled.replacen("<!-- style -->", style, 1).replacen("<!-- script -->", script, 1)
    }

    /// For a static host. Its Teach page offers `downloads`, which the caller must put beside it.
    pub fn hosted(&self, downloads: &[&str]) -> Files {
        let mut built = self.built.clone();
        built.insert("style.css".into(), self.styles(hashed).into());
        let addresses =
            BTreeMap::from_iter(built.iter().map(|(name, content)| (name.clone(), hashed(name, content))));
        let page = self.page(
            &format!(r#"<link rel="stylesheet" href="{}">"#, addresses["style.css"]),
            &json!({ "addresses": addresses, "downloads": downloads }),
            &format!(
                r#"<script src="{}" onerror="document.getElementById('failure').hidden = false"></script>"#,
                addresses["page.js"]
            ),
        );
        let built = built.into_iter().map(|(name, content)| (addresses[&name].clone(), content));
        built.chain(self.assets.clone()).chain([("index.html".into(), page.into())]).collect()
    }
}

fn hashed(name: &str, content: &[u8]) -> String {
    let hash: String = Sha256::digest(content)[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    name.replacen('.', &format!("-{hash}."), 1)
}

/// In order, without the hidden files that editors leave.
fn listing(folder: &str) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.retain(|path| path.file_name().is_some_and(|name| !name.to_string_lossy().starts_with('.')));
    paths.sort();
    Ok(paths)
}

fn read(path: impl AsRef<Path>) -> Result<String> {
    fs::read_to_string(&path).with_context(|| format!("could not read {}", path.as_ref().display()))
}
