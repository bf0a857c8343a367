//! From text to a validated naga module with its overrides resolved.

use std::error::Error;

use naga::back::pipeline_constants::process_overrides;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage, Span};

use crate::CompileError;

const LONGEST_SOURCE: usize = 256 << 10;

/// Finds the line of a span without reading the source again.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(source: &str) -> Self {
        Self(std::iter::once(0).chain(source.match_indices('\n').map(|(end, _)| end + 1)).collect())
    }

    /// 0 for a span that is nowhere.
    pub fn number(&self, span: Span) -> u32 {
        span.to_range().map_or(0, |range| self.0.partition_point(|&start| start <= range.start) as u32)
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> CompileError {
        CompileError { line: self.number(span).max(1), span: span.to_range(), message: message.into() }
    }
}

pub fn parse(
    source: &str,
    overrides: &[(String, f64)],
    lines: &Lines,
) -> Result<(Module, ModuleInfo), CompileError> {
    let nowhere = Span::UNDEFINED;
    if source.len() > LONGEST_SOURCE {
        return Err(lines
            .error(nowhere, format!("the shader is longer than the limit of {} KiB", LONGEST_SOURCE >> 10)));
    }
    let module = naga::front::wgsl::parse_str(&without_enable_subgroups(source)).map_err(|error| {
        lines.error(error.labels().next().map_or(nowhere, |(span, _)| span), error.message())
    })?;
    let capabilities = Capabilities::SHADER_FLOAT16 | Capabilities::SUBGROUP | Capabilities::SUBGROUP_BARRIER;
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module).map_err(|error| {
        lines.error(error.spans().last().map_or(nowhere, |(span, _)| *span), with_causes(error.as_inner()))
    })?;

    let entries: Vec<_> =
        module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Compute).collect();
    let [entry] = entries[..] else {
        return Err(lines.error(
            nowhere,
            format!("the shader needs one @compute entry point, and has {}", entries.len()),
        ));
    };
    let values = overrides.iter().map(|(name, value)| Ok((override_key(&module, name, lines)?, *value)));
    let values = values.collect::<Result<_, CompileError>>()?;
    let (module, info) = process_overrides(&module, &info, Some((entry.stage, &entry.name)), &values)
        .map_err(|error| lines.error(nowhere, with_causes(&error)))?;
    Ok((module.into_owned(), info.into_owned()))
}

/// naga knows an override that has an `@id` only by that.
fn override_key(module: &Module, name: &str, lines: &Lines) -> Result<String, CompileError> {
    let found =
        module.overrides.iter().map(|(_, found)| (found.name.as_deref(), found.id.map(|id| id.to_string())));
    let mut found = found.filter(|(known, id)| *known == Some(name) || id.as_deref() == Some(name));
    let (_, id) =
        found.next().ok_or_else(|| lines.error(Span::UNDEFINED, format!("there is no override `{name}`")))?;
    Ok(id.unwrap_or_else(|| name.to_owned()))
}

/// Chrome needs this directive and naga cannot parse it. Spaces keep every span in its place.
fn without_enable_subgroups(source: &str) -> String {
    let mut text = source.to_owned();
    for (start, _) in source.match_indices("enable") {
        let Some(length) =
            source[start..].find([';', '\n']).filter(|&end| source.as_bytes()[start + end] == b';')
        else {
            continue;
        };
        let names: Vec<&str> =
            source[start + "enable".len()..start + length].split(',').map(str::trim).collect();
        if names.contains(&"subgroups") && names.iter().all(|name| name.is_ascii()) {
            let kept: Vec<&str> =
                names.into_iter().filter(|name| !["subgroups", ""].contains(name)).collect();
            let directive =
                if kept.is_empty() { String::new() } else { format!("enable {};", kept.join(",")) };
            text.replace_range(start..=start + length, &format!("{directive:width$}", width = length + 1));
        }
    }
    text
}

fn with_causes(error: &dyn Error) -> String {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
