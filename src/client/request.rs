//! A request: a reviewed route, and parameters that cannot leave it.

use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Url;
use serde_json::{Value, json};

use super::{ApiBase, Query};
use crate::problem::{Code, Result, invalid};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Get,
    Post,
    Put,
    Delete,
}

/// A path template below the API base. The catalog holds all of them.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub method: Method,
    pub template: &'static str,
    /// Grocy runs this route in steps, so even a familiar refusal can follow a committed change.
    pub commits_in_steps: bool,
}

#[derive(Clone)]
pub(super) enum Body {
    None,
    Json(Value),
    File(Vec<u8>),
}

#[derive(Clone)]
pub struct Request {
    pub(super) route: Route,
    pub(super) body: Body,
    pub(super) merged_away: Option<Box<Query>>,
    parameters: Vec<String>,
    query: Vec<(&'static str, String)>,
}

impl Route {
    pub fn request(self) -> Request {
        // Grocy answers 500 to an action without a body, even if it takes no parameters.
        let body = if self.method == Method::Post { Body::Json(json!({})) } else { Body::None };
        Request { route: self, body, merged_away: None, parameters: Vec::new(), query: Vec::new() }
    }

    pub fn at(self, parameter: impl Display) -> Request {
        self.request().at(parameter)
    }
}

impl Request {
    /// Fills the next `{parameter}` of the template.
    pub fn at(mut self, parameter: impl Display) -> Self {
        self.parameters.push(parameter.to_string());
        self
    }

    /// Leaves out nulls: Grocy would store each as an empty string, which breaks its own queries.
    pub fn body(self, mut fields: Value) -> Self {
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        self.clearing(fields)
    }

    /// A body whose nulls clear their fields.
    pub fn clearing(self, fields: Value) -> Self {
        Self { body: Body::Json(fields), ..self }
    }

    pub fn json_mut(&mut self) -> Option<&mut Value> {
        if let Body::Json(fields) = &mut self.body { Some(fields) } else { None }
    }

    pub fn file(self, bytes: Vec<u8>) -> Self {
        Self { body: Body::File(bytes), ..self }
    }

    /// A merge can take minutes, so it is waited for as long as the call may last. It is also one
    /// transaction, so after an unclear reply it counts as done if this row is gone.
    pub fn merging_away(self, row: Query) -> Self {
        Self { merged_away: Some(Box::new(row)), ..self }
    }

    pub(super) fn query(mut self, name: &'static str, value: impl Display) -> Self {
        self.query.push((name, value.to_string()));
        self
    }

    pub fn url(&self, base: &ApiBase) -> Result<Url> {
        let mismatch =
            || Code::Internal.because("A request did not fit its route. Please report this.");
        let mut url = base.as_str().to_owned();
        let mut parameters = self.parameters.iter();
        for segment in self.route.template.split('/').skip(1) {
            url.push('/');
            if segment.starts_with('{') {
                url.push_str(&path_segment(parameters.next().ok_or_else(mismatch)?)?);
            } else {
                url.push_str(segment);
            }
        }
        if parameters.next().is_some() {
            return Err(mismatch());
        }
        for (index, (name, value)) in self.query.iter().enumerate() {
            let separator = if index == 0 { '?' } else { '&' };
            url.push_str(&format!("{separator}{}={}", encode(name), encode(value)));
        }
        Url::parse(&url).map_err(|_| mismatch())
    }

    /// Names the operation and its targets, without the address.
    pub fn describe(&self) -> String {
        let mut parameters = self.parameters.iter().map(String::as_str);
        let segments = self.route.template.split('/');
        let path: Vec<&str> = segments
            .map(
                |part| if part.starts_with('{') { parameters.next().unwrap_or(part) } else { part },
            )
            .collect();
        format!("{} {}", format!("{:?}", self.route.method).to_uppercase(), path.join("/"))
    }
}

fn encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

fn path_segment(parameter: &str) -> Result<String> {
    if matches!(parameter, "" | ".") || parameter.contains("..") || parameter.contains('\\') {
        return Err(
            invalid("That name cannot be part of a request.").with_advice("Rename it in Grocy.")
        );
    }
    // Grocy decodes a path twice, the first time before routing.
    Ok(encode(&parameter.replace('%', "%25").replace('/', "%2F")))
}
