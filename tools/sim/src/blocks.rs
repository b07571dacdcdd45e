//! Shares runs between threads, so that sums are taken in one order however many there are.

use anyhow::Result;
use rayon::prelude::*;

use crate::Plan;

const RUNS_PER_BLOCK: u64 = 32;
/// Bounds how many results wait in memory.
const BLOCKS_PER_THREAD: u64 = 32;

/// `block` plays some seeds. `fold` takes each block's result, in order.
pub fn play<T: Send>(
    plan: Plan,
    block: impl Fn(&mut dyn Iterator<Item = u64>) -> Result<T> + Sync,
    mut fold: impl FnMut(T),
) -> Result<()> {
    let (blocks, wave) = (plan.runs.div_ceil(RUNS_PER_BLOCK), BLOCKS_PER_THREAD * rayon::current_num_threads() as u64);
    for first in (0..blocks).step_by(wave as usize) {
        let results = (0..wave.min(blocks - first) as usize).into_par_iter().with_max_len(1).map(|index| {
            let start = (first + index as u64) * RUNS_PER_BLOCK;
            let count = RUNS_PER_BLOCK.min(plan.runs - start);
            block(&mut (start..start + count).map(|run| plan.seed.wrapping_add(run)))
                .inspect(|_| (plan.progress)(count))
        });
        results.collect::<Vec<_>>().into_iter().try_for_each(|result| result.map(&mut fold))?;
    }
    Ok(())
}
