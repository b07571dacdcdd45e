use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use tagalong_files::{read_argument, write_atomically};
use tagalong_server::{Addresses, Table};

use crate::packs;
use crate::print::Printer;

/// The world that a server holds.
#[derive(clap::Args)]
pub struct Hosted {
    /// A pack, or a built `.wasm`.
    pack: PathBuf,

    /// The same seed gives the same rolls.
    #[arg(long, default_value_t = 0, conflicts_with = "load")]
    seed: u64,

    /// Go on from a save.
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,

    /// Write a save on stopping.
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Milliseconds to a tick while anyone plays. With 0, time moves only as players act [default: 250; for `mcp`, 0]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=3_600_000))]
    tick_ms: Option<u64>,
}

#[derive(clap::Args)]
pub struct Serve {
    #[command(flatten)]
    hosted: Hosted,

    /// On 127.0.0.1. With 0, any that is free.
    #[arg(long, default_value_t = 7340)]
    port: u16,
}

impl Hosted {
    fn table(&self, printer: Printer) -> Result<Table> {
        let save = self.load.as_ref().map(|path| read_argument(path, tagalong_runtime::SAVE_BYTES)).transpose()?;
        Table::new(&self.pack, packs::open(&self.pack, Table::options(), printer)?, self.seed, save.as_deref())
    }

    fn tick(&self, default: u64) -> Option<Duration> {
        Some(Duration::from_millis(self.tick_ms.unwrap_or(default))).filter(|tick| !tick.is_zero())
    }

    fn end(&self, table: &mut Table) -> Result<()> {
        self.save.as_ref().map_or(Ok(()), |path| write_atomically(path, &table.session.world.save()?))
    }

    /// Standard output belongs to the protocol, so diagnostics are always text.
    pub fn mcp(&self) -> Result<bool> {
        tagalong_server::serve_stdio(self.table(Printer::TEXT)?, self.tick(0), |table| self.end(table)).map(|()| true)
    }
}

impl Serve {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let ready = |Addresses { workbench, players, mcp }| {
            let text = || format!("Workbench  {workbench}\nPlayers    {players}\nMCP        {mcp}\nCtrl-C stops.");
            printer.say(text, json!({"workbench": workbench, "players": players, "mcp": mcp}))
        };
        tagalong_server::serve(self.hosted.table(printer)?, self.port, self.hosted.tick(250), ready, |table| {
            self.hosted.end(table)
        })
        .map(|()| true)
    }
}
