//! The table as many clients share it, with its clock and its watch on the files.

use std::sync::Arc;
use std::time::Duration;

use tagalong_runtime::Result;
use tagalong_runtime::script::Call;
use tagalong_session::Rules;
use tokio::sync::{Mutex, watch};
use tokio::task::block_in_place;
use tokio::time::{MissedTickBehavior, interval, sleep};

use crate::players::{Arguments, Begun, LONGEST_ACTION};
use crate::table::Table;

const WATCH_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Live(Arc<Shared>);

struct Shared {
    /// Fair, so that clients are served in the order they asked.
    table: Mutex<Table>,
    tick: Option<Duration>,
    changes: watch::Sender<u64>,
    /// The tick, and how often the workbench has stepped in: what can end an action.
    clock: watch::Sender<(u64, u64)>,
}

impl Live {
    pub fn start(table: Table, tick: Option<Duration>) -> Self {
        let live = Self(Arc::new(Shared {
            table: table.into(),
            tick,
            changes: watch::Sender::new(0),
            clock: watch::Sender::new((0, 0)),
        }));
        tick.map(|tick| tokio::spawn(live.clone().keep_time(tick)));
        tokio::spawn(live.clone().watch_files());
        live
    }

    pub async fn with<T>(&self, work: impl FnOnce(&mut Table) -> T) -> T {
        let mut table = self.0.table.lock().await;
        let result = block_in_place(|| work(&mut table));
        self.0
            .clock
            .send_if_modified(|told| std::mem::replace(told, (table.tick, table.orders)) != (table.tick, table.orders));
        self.0.changes.send_if_modified(|told| std::mem::replace(told, table.changes) != table.changes);
        result
    }

    pub fn changes(&self) -> watch::Receiver<u64> {
        self.0.changes.subscribe()
    }

    pub fn has_clock(&self) -> bool {
        self.0.tick.is_some()
    }

    /// Time stands still while nobody plays.
    async fn keep_time(self, tick: Duration) {
        let mut ticks = interval(tick);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            ticks.tick().await;
            self.with(|table| {
                (!table.is_paused && table.seats.actors().next().is_some()).then(|| table.play(Call::Advance(1)))
            })
            .await;
        }
    }

    async fn watch_files(self) {
        loop {
            sleep(WATCH_INTERVAL).await;
            let changed = self.with(|table| table.files.have_changed().then(|| table.files.selection().clone())).await;
            // An editor may remove a file for a moment as it saves, so a pack that cannot be found is tried again.
            if let Some(Ok(opened)) = changed.map(|packs| block_in_place(|| Rules::select(&packs, Table::options()))) {
                self.with(|table| table.reload(opened)).await;
            }
        }
    }

    pub async fn identify(&self, held: Option<&str>, args: Arguments) -> Result<(String, String)> {
        self.with(|table| table.identify(held, args)).await
    }

    /// An action answers when it ends. Others play meanwhile.
    pub async fn call(&self, key: &str, tool: &str, args: Arguments) -> Result<String> {
        let turn = self
            .with(|table| table.seats.get(key).and_then(|seat| seat.allowance.spend().map(|()| seat.turn.clone())))
            .await?;
        let _turn = turn.lock().await;
        if !self.has_clock() {
            return self.with(|table| table.take_turn(key, tool, args)).await;
        }
        let mut clock = self.0.clock.subscribe();
        if let Begun::Answered(answer) = self.with(|table| table.begin(key, tool, args)).await? {
            return Ok(answer);
        }
        let last_tick = clock.borrow().0.saturating_add(LONGEST_ACTION);
        while self.with(|table| table.is_busy(key).map(|is_busy| is_busy && table.tick < last_tick)).await?
            && clock.changed().await.is_ok()
        {}
        self.with(|table| table.reply(key, None)).await
    }
}
