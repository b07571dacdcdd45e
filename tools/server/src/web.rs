//! The routes, and the checks that keep other sites' pages out.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Query, Request, State, WebSocketUpgrade};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use subtle::ConstantTimeEq;
use tokio::sync::Semaphore;

use crate::live::Live;
use crate::{mcp, sockets};

const PLAYER_MESSAGE_BYTES: usize = 64 << 10;
const WORKBENCH_MESSAGE_BYTES: usize = 1 << 20;
const MOST_PLAYER_SOCKETS: usize = 400;
const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

#[derive(rust_embed::Embed)]
#[folder = "page"]
struct Page;

struct Site {
    live: Live,
    hosts: [String; 2],
    token: String,
    sockets: Arc<Semaphore>,
}

pub fn router(live: Live, port: u16, token: String) -> Router {
    let hosts = ["127.0.0.1", "localhost"].map(|host| if port == 80 { host.into() } else { format!("{host}:{port}") });
    let site = Arc::new(Site { live: live.clone(), hosts, token, sockets: Semaphore::new(MOST_PLAYER_SOCKETS).into() });
    let config = StreamableHttpServerConfig::default().with_max_request_body_bytes(PLAYER_MESSAGE_BYTES);
    let mcp = StreamableHttpService::new(
        move || Ok(mcp::Client::new(live.clone())),
        Arc::new(LocalSessionManager::default()),
        config,
    );
    Router::new()
        .route("/ws/player", get(player))
        .route("/ws/workbench", get(workbench))
        .nest_service("/mcp", mcp)
        .fallback(get(page))
        .layer(middleware::from_fn_with_state(site.clone(), guard))
        .with_state(site)
}

/// `Host` stops a name that resolves to loopback, and `Origin` a page that calls from elsewhere.
async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let is_ours = |value: &HeaderValue, scheme: &str| site.hosts.iter().any(|host| *value == format!("{scheme}{host}"));
    let headers = request.headers();
    if !headers.get(header::HOST).is_some_and(|host| is_ours(host, ""))
        || !headers.get_all(header::ORIGIN).iter().all(|origin| is_ours(origin, "http://"))
    {
        return (StatusCode::FORBIDDEN, "this server answers only its own pages, at its loopback address")
            .into_response();
    }
    next.run(request).await
}

async fn page(uri: Uri) -> Response {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let Some(file) = Page::iter().find(|known| known == name).and_then(|known| Page::get(&known)) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, file.data.clone()).into_response()
}

async fn player(State(site): State<Arc<Site>>, upgrade: WebSocketUpgrade) -> Response {
    let Ok(place) = site.sockets.clone().try_acquire_owned() else {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    };
    upgrade.max_message_size(PLAYER_MESSAGE_BYTES).max_frame_size(PLAYER_MESSAGE_BYTES).on_upgrade(
        async move |socket| {
            sockets::player(socket, &site.live).await;
            drop(place);
        },
    )
}

async fn workbench(
    State(site): State<Arc<Site>>,
    Query(query): Query<HashMap<String, String>>,
    upgrade: WebSocketUpgrade,
) -> Response {
    if !query.get("token").is_some_and(|token| token.as_bytes().ct_eq(site.token.as_bytes()).into()) {
        return (StatusCode::FORBIDDEN, "the workbench needs the token that `tagalong serve` printed").into_response();
    }
    upgrade
        .max_message_size(WORKBENCH_MESSAGE_BYTES)
        .max_frame_size(WORKBENCH_MESSAGE_BYTES)
        .on_upgrade(async move |socket| _ = sockets::workbench(socket, &site.live).await)
}
