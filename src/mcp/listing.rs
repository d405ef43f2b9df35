//! Tool definitions as MCP has them.

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::Value;

use crate::credentials::Access;
use crate::tools::{Definition, Effect};

/// With the access unknown, every tool is listed; each call checks again.
pub fn tools_for(
    tools: &'static [Definition],
    access: Option<Access>,
) -> impl Iterator<Item = &'static Definition> {
    tools
        .iter()
        .filter(move |tool| access != Some(Access::ReadOnly) || tool.effect == Effect::Reads)
}

pub fn definitions(tools: &'static [Definition], access: Option<Access>) -> Vec<Tool> {
    let define = |tool: &Definition| {
        let annotations = match tool.effect {
            Effect::Reads => ToolAnnotations::new().read_only(true),
            Effect::Adds { .. } => ToolAnnotations::new().read_only(false).destructive(false),
            Effect::Destroys { .. } => ToolAnnotations::new().read_only(false).destructive(true),
        };
        let Value::Object(schema) = tool.schema() else { return None };
        Some(
            Tool::new(tool.name, tool.description(), schema)
                .with_annotations(annotations.open_world(false)),
        )
    };
    tools_for(tools, access).filter_map(define).collect()
}
