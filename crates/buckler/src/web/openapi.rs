//! The API's document. Its schemas come from the types that the routes read and write.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::api::{Answer, Renaming, SeatToken, Seating, Tables};
use super::error::ErrorReply;
use super::games::GAMES;
use crate::games::View;
use crate::store::saved::Created;
use crate::table::HistoryCommand;

pub fn document() -> Value {
    let mut generator = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into())
        .into_generator();
    let g = &mut generator;
    let mut commands: Vec<_> = GAMES.iter().map(|game| (game.command)(g)).collect();
    commands.push(g.subschema_for::<HistoryCommand>());
    let fight = json!({ "anyOf": GAMES.iter().map(|game| (game.fight)(g)).collect::<Vec<_>>() });
    let export = json!({ "type": "object", "required": ["buckler_table", "name", "opening", "records"] });
    let (view, created, seating) = (of::<View>(g), of::<Created>(g), of::<Seating>(g));

    let routes = [
        Route::new("get /api/openapi.json", "anyone", "This document").gives(200, &json!({ "type": "object" })),
        Route::new("get /api/tables", "the host", "List the tables").gives(200, &of::<Tables>(g)),
        Route::new("post /api/tables", "the host", "Make a table of a fight").takes(&fight).gives(201, &created),
        Route::new("post /api/imports", "the host", "Make a table of an export").takes(&export).gives(201, &created),
        Route::new("get /api/tables/{id}", "the GM or a seat", "The asker's view").gives(200, &view),
        Route::new("patch /api/tables/{id}", "the GM", "Rename the table").takes(&of::<Renaming>(g)),
        Route::new("delete /api/tables/{id}", "the host", "Delete the table"),
        Route::new(
            "get /api/tables/{id}/stream",
            "the GM or a seat",
            "Events named `view`: at once, then at each change",
        )
        .streams(&view),
        Route::new("post /api/tables/{id}/commands", "the GM or a seat", "One command, answered once it is on disk")
            .takes(&json!({ "anyOf": commands }))
            .with_idempotency_key()
            .gives(200, &of::<Answer>(g)),
        Route::new("get /api/tables/{id}/export", "the GM", "The whole table as one file").gives(200, &export),
        Route::new("post /api/tables/{id}/invitation", "the GM", "Renew the invitation and the shared screen's link")
            .gives(200, &seating),
        Route::new("get /api/tables/{id}/seats", "the GM", "The invitation, and which seats are claimed")
            .gives(200, &seating),
        Route::new("delete /api/tables/{id}/seats", "the GM", "Free every seat"),
        Route::new("post /api/tables/{id}/seats/{hero}", "the GM", "A new token for a hero, which ends the old one")
            .gives(200, &of::<SeatToken>(g)),
        Route::new("delete /api/tables/{id}/seats/{hero}", "the GM", "Free a hero's seat"),
    ];
    let refusal =
        json!({ "description": "A refusal, which changes nothing", "content": content(&of::<ErrorReply>(g)) });
    let mut paths = json!({});
    for Route { method, path, mut operation } in routes {
        operation["responses"]["default"] = refusal.clone();
        paths[path][method] = operation;
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Buckler", "version": env!("CARGO_PKG_VERSION") },
        "security": [{ "token": [] }],
        "paths": paths,
        "components": {
            "schemas": generator.take_definitions(true),
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        },
    })
}

fn of<T: JsonSchema>(generator: &mut SchemaGenerator) -> Value {
    generator.subschema_for::<T>().to_value()
}

fn content(schema: &Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}

struct Route {
    method: &'static str,
    path: &'static str,
    operation: Value,
}

impl Route {
    fn new(route: &'static str, who: &str, summary: &str) -> Self {
        let (method, path) = route.split_once(' ').unwrap_or_default();
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameters: Vec<_> = names
            .map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } }))
            .collect();
        let mut operation = json!({
            "summary": summary,
            "description": format!("For {who}."),
            "parameters": parameters,
            "responses": { "204": { "description": "Done" } },
        });
        if who == "anyone" {
            operation["security"] = json!([]);
        }
        Self { method, path, operation }
    }

    fn takes(mut self, schema: &Value) -> Self {
        self.operation["requestBody"] = json!({ "required": true, "content": content(schema) });
        self
    }

    fn gives(mut self, status: u16, schema: &Value) -> Self {
        self.operation["responses"] =
            json!({ status.to_string(): { "description": "Done", "content": content(schema) } });
        self
    }

    fn streams(mut self, schema: &Value) -> Self {
        let events = json!({ "text/event-stream": { "schema": schema } });
        self.operation["responses"] = json!({ "200": { "description": "Each event's data", "content": events } });
        self
    }

    fn with_idempotency_key(mut self) -> Self {
        let description = "A command sent again under the same key changes nothing, and answers 200";
        if let Some(parameters) = self.operation["parameters"].as_array_mut() {
            parameters.push(json!({ "name": "Idempotency-Key", "in": "header", "description": description, "schema": { "type": "string" } }));
        }
        self
    }
}
