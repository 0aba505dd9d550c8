//! A route of the API with its description, and the document that those make. Schemas come from the routes' own types.

use std::borrow::Cow;

use axum::Extension;
use axum::handler::Handler;
use axum::http::Method;
use axum::routing::{MethodFilter, MethodRouter, on};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::App;
use super::body::TakesExports;
use super::error::ErrorReply;
use super::games::GAMES;
use crate::table::HistoryCommand;

const JSON: &str = "application/json";

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

pub struct Route {
    pub path: &'static str,
    pub handler: MethodRouter<App>,
    method: Method,
    operation: Value,
    request: Option<SchemaOf>,
    /// Its status, its content type and its schema.
    reply: Option<(u16, &'static str, SchemaOf)>,
}

pub enum Who {
    Anyone,
    Host,
    Gm,
    GmOrSeat,
}

impl Route {
    pub fn new<T: 'static>(method: Method, path: &'static str, handler: impl Handler<T, App>) -> Self {
        let filter = MethodFilter::try_from(method.clone()).expect("the API uses only the usual methods");
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameter = |name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } });
        let operation = json!({ "parameters": names.map(parameter).collect::<Vec<_>>() });
        Self { path, handler: on(filter, handler), method, operation, request: None, reply: None }
    }

    pub fn named(mut self, id: &str, who: Who, summary: &str) -> Self {
        let description = match who {
            Who::Anyone => {
                self.operation["security"] = json!([]);
                "For anyone."
            }
            Who::Host => "For the host.",
            Who::Gm => "For the GM.",
            Who::GmOrSeat => "For the GM or a seat.",
        };
        for (key, text) in [("operationId", id), ("summary", summary), ("description", description)] {
            self.operation[key] = text.into();
        }
        self
    }

    pub fn takes<T: JsonSchema>(self) -> Self {
        Self { request: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn takes_an_export(self) -> Self {
        Self { handler: self.handler.layer(Extension(TakesExports)), ..self }.takes::<ExportedTable>()
    }

    pub fn gives<T: JsonSchema>(self, status: u16) -> Self {
        Self { reply: Some((status, JSON, SchemaGenerator::subschema_for::<T>)), ..self }
    }

    pub fn streams<T: JsonSchema>(self) -> Self {
        Self { reply: Some((200, "text/event-stream", SchemaGenerator::subschema_for::<T>)), ..self }
    }

    pub fn with_idempotency_key(mut self) -> Self {
        let description = "Sent again under the same key, it changes nothing, and succeeds";
        if let Some(parameters) = self.operation["parameters"].as_array_mut() {
            parameters.push(json!({ "name": "Idempotency-Key", "in": "header", "description": description, "schema": { "type": "string" } }));
        }
        self
    }
}

pub fn document(routes: Vec<Route>) -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    // A key that is left out when it is empty is not required of a reply, whatever it would be of a request.
    let (mut requests, mut replies) = (settings.clone().into_generator(), settings.for_serialize().into_generator());
    let content = |kind: &str, schema: Schema| json!({ kind: { "schema": schema } });
    let refusal = content(JSON, replies.subschema_for::<ErrorReply>());
    let mut paths = json!({});
    for Route { path, method, mut operation, request, reply, .. } in routes {
        if let Some(schema) = request {
            operation["requestBody"] = json!({ "required": true, "content": content(JSON, schema(&mut requests)) });
        }
        operation["responses"] = match reply {
            Some((status, kind, schema)) => {
                json!({ status.to_string(): { "description": "Done", "content": content(kind, schema(&mut replies)) } })
            }
            None => json!({ "204": { "description": "Done" } }),
        };
        operation["responses"]["default"] =
            json!({ "description": "A refusal, which changes nothing", "content": refusal });
        paths[path][method.as_str().to_lowercase()] = operation;
    }
    let mut schemas = replies.take_definitions(true);
    // What is both sent and received reads back as it was written, so the request's schema fits both.
    schemas.extend(requests.take_definitions(true));
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Buckler", "version": env!("CARGO_PKG_VERSION") },
        "security": [{ "token": [] }],
        "paths": paths,
        "components": { "schemas": schemas, "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } } },
    })
}

/// A type that only names a schema.
macro_rules! schema {
    ($name:ident, $schema:expr) => {
        pub enum $name {}

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                let schema: SchemaOf = $schema;
                schema(generator)
            }
        }
    };
}

schema!(AnyFight, |generator| {
    json_schema!({ "anyOf": GAMES.iter().map(|game| (game.fight)(generator)).collect::<Vec<_>>() })
});
schema!(AnyCommand, |generator| {
    let mut commands: Vec<_> = GAMES.iter().map(|game| (game.command)(generator)).collect();
    commands.push(generator.subschema_for::<HistoryCommand>());
    json_schema!({ "anyOf": commands })
});
schema!(
    ExportedTable,
    |_| json_schema!({ "type": "object", "required": ["buckler_table", "name", "opening", "records"] })
);
