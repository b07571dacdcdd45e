//! A language server for Tagalong rules. `docs/editors.md` says how to use it.

mod analysis;
mod completion;
mod editing;
mod navigation;
mod workspace;

use anyhow::Result;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CodeActionProviderCapability, CompletionOptions, HoverProviderCapability, OneOf, RenameOptions, ServerCapabilities,
    TextDocumentSyncKind, TextDocumentSyncOptions, WorkDoneProgressOptions,
};
use serde_json::Value;

use workspace::Workspace;

/// Serves on standard input and output until the editor says to stop.
pub fn serve() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(serde_json::to_value(capabilities())?)?;
    let mut workspace = Workspace::default();
    while let Ok(message) = connection.receiver.recv() {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => {
                workspace.refresh();
                connection.sender.send(respond(&mut workspace, request).into())?;
            }
            Message::Notification(notification) if notification.method == notification::Exit::METHOD => break,
            // A malformed notification has no reply to carry its error.
            Message::Notification(notification) => drop(take_note(&mut workspace, notification)),
            Message::Response(_) => {}
        }
        // Keystrokes that are already waiting would only outdate the diagnostics.
        if connection.receiver.is_empty() {
            for diagnostics in workspace.take_diagnostics() {
                connection
                    .sender
                    .send(Notification::new(notification::PublishDiagnostics::METHOD.into(), diagnostics).into())?;
            }
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..TextDocumentSyncOptions::default()
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some([".", "(", "=", ":", "{", "["].map(String::from).into()),
            ..CompletionOptions::default()
        }),
        hover_provider: Some(HoverProviderCapability::Simple(true)),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: WorkDoneProgressOptions::default(),
        })),
        document_formatting_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(CodeActionProviderCapability::Simple(true)),
        ..ServerCapabilities::default()
    }
}

fn take_note(workspace: &mut Workspace, Notification { method, params }: Notification) -> Result<()> {
    match method.as_str() {
        notification::DidOpenTextDocument::METHOD => {
            let document = serde_json::from_value::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
            workspace.edit(document.uri, Some(document.text));
        }
        notification::DidChangeTextDocument::METHOD => {
            let mut change: lsp_types::DidChangeTextDocumentParams = serde_json::from_value(params)?;
            change
                .content_changes
                .pop()
                .into_iter()
                .for_each(|last| workspace.edit(change.text_document.uri.clone(), Some(last.text)));
        }
        notification::DidCloseTextDocument::METHOD => workspace
            .edit(serde_json::from_value::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document.uri, None),
        notification::DidSaveTextDocument::METHOD | notification::DidChangeWatchedFiles::METHOD => {
            workspace.is_stale = true
        }
        _ => {}
    }
    Ok(())
}

fn answer<R: request::Request>(params: Value, handle: impl FnOnce(R::Params) -> Result<R::Result>) -> Result<Value> {
    Ok(serde_json::to_value(handle(serde_json::from_value(params)?)?)?)
}

fn respond(workspace: &mut Workspace, Request { id, method, params }: Request) -> Response {
    let result = match method.as_str() {
        request::Completion::METHOD => answer::<request::Completion>(params, |at| {
            Ok(workspace.complete(&at.text_document_position).map(Into::into))
        }),
        request::HoverRequest::METHOD => {
            answer::<request::HoverRequest>(params, |at| Ok(workspace.hover(&at.text_document_position_params)))
        }
        request::GotoDefinition::METHOD => answer::<request::GotoDefinition>(params, |at| {
            Ok(workspace.definition(&at.text_document_position_params).map(Into::into))
        }),
        request::References::METHOD => answer::<request::References>(params, |at| {
            Ok(workspace.references(&at.text_document_position, at.context.include_declaration))
        }),
        request::DocumentSymbolRequest::METHOD => answer::<request::DocumentSymbolRequest>(params, |of| {
            Ok(workspace.symbols(&of.text_document.uri).map(Into::into))
        }),
        request::PrepareRenameRequest::METHOD => answer::<request::PrepareRenameRequest>(params, |at| {
            Ok(workspace.renamable(&at).map(lsp_types::PrepareRenameResponse::Range))
        }),
        request::Rename::METHOD => {
            answer::<request::Rename>(params, |to| workspace.rename(&to.text_document_position, &to.new_name).map(Some))
        }
        request::Formatting::METHOD => {
            answer::<request::Formatting>(params, |of| Ok(workspace.format(&of.text_document.uri)))
        }
        request::CodeActionRequest::METHOD => {
            answer::<request::CodeActionRequest>(
                params,
                |at| Ok(workspace.quick_fixes(&at.text_document.uri, at.range)),
            )
        }
        _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("`{method}` is not supported")),
    };
    match result {
        Ok(value) => Response::new_ok(id, value),
        Err(error) => Response::new_err(id, ErrorCode::RequestFailed as i32, error.to_string()),
    }
}
