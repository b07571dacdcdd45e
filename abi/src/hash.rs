//! The hashes behind rolls, checksums and digests. Saves depend on them, so they can never change.

/// FNV-1a, 64 bits. Changing any one byte changes the result.
pub fn bytes(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// One step of SplitMix64.
pub fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// The random bits of one roll. `rule` and `actor` are hashes of names.
pub fn roll(seed: u64, rule: u64, actor: u64, counter: u64) -> u64 {
    mix(mix(mix(mix(seed) ^ rule) ^ actor) ^ counter)
}

#[cfg(test)]
mod tests {
    #[test]
    fn matches_the_published_vectors() {
        assert_eq!(super::bytes(b"foobar"), 0x8594_4171_f739_67e8);
        assert_eq!(super::mix(0), 0xe220_a839_7b1d_cdaf);
    }
}
