//! A player over MCP.

use std::sync::atomic::{AtomicBool, Ordering};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use tokio::sync::Mutex;

use crate::live::Live;
use crate::players::{Allowance, IDENTIFIES_PER_SECOND};
use crate::tools::{self, IDENTIFY};

/// MCP over HTTP may keep no session, so any call can carry the player's key. No name in the rules starts with `_`.
const KEY: &str = "_key";

pub struct Client {
    live: Live,
    key: Mutex<Option<String>>,
    newcomer: Mutex<Allowance>,
    /// Without a session, a client lasts one request, and its player goes on by its key.
    has_session: AtomicBool,
}

impl Drop for Client {
    fn drop(&mut self) {
        if let (Some(key), true, Ok(runtime)) =
            (self.key.get_mut().take(), *self.has_session.get_mut(), tokio::runtime::Handle::try_current())
        {
            let live = self.live.clone();
            runtime.spawn(async move { live.with(|table| table.seats.leave(&key)).await });
        }
    }
}

impl Client {
    pub fn new(live: Live) -> Self {
        Self {
            live,
            key: Mutex::default(),
            newcomer: Allowance::new(IDENTIFIES_PER_SECOND).into(),
            has_session: false.into(),
        }
    }

    async fn call(&self, request: CallToolRequestParams) -> tagalong_runtime::Result<Vec<String>> {
        let mut args = request.arguments.unwrap_or_default();
        let given = args.shift_remove(KEY).and_then(|key| key.as_str().map(String::from));
        let key = given.or(self.key.lock().await.clone());
        if request.name != IDENTIFY {
            let advise = |mut error: tagalong_runtime::Error| {
                if error.code == "not-identified" {
                    error.message += &format!(", and pass the `{KEY}` that it gives");
                }
                error
            };
            return self
                .live
                .call(&key.unwrap_or_default(), &request.name, args)
                .await
                .map(|reply| vec![reply])
                .map_err(advise);
        }
        self.newcomer.lock().await.spend()?;
        let (key, envelope) = self.live.identify(key.as_deref(), args).await?;
        let advice = format!("Pass \"{KEY}\": \"{key}\" with every call.");
        *self.key.lock().await = Some(key);
        Ok(vec![envelope, advice])
    }
}

impl ServerHandler for Client {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tagalong", env!("CARGO_PKG_VERSION")))
            .with_instructions("Call `identify` with your name, then act. Each reply is all that you perceive.")
    }

    async fn on_initialized(&self, _: NotificationContext<RoleServer>) {
        self.has_session.store(true, Ordering::Relaxed);
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools =
            self.live.with(|table| tools::list(table.session.rules.manifest())).await.into_iter().map(|mut tool| {
                tool.parameters["properties"][KEY] =
                    json!({"type": "string", "description": "Your key, from `identify`."});
                let schema = tool.parameters.as_object().cloned().unwrap_or_default();
                Tool::new(tool.name, tool.description, schema)
                    .with_annotations(ToolAnnotations::new().read_only(tool.is_read_only).open_world(false))
            });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        Ok(match self.call(request).await {
            Ok(texts) => CallToolResult::success(texts.into_iter().map(ContentBlock::text).collect()),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.message)]),
        }
        .into())
    }
}
