//! The kernel's functions that generated code calls. `kernel/src/ops.rs` has one for each.

macro_rules! ops {
    ($($op:ident $export:literal,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub enum Op { $($op,)* }

        /// The kernel's export for each, in order.
        pub const EXPORTS: &[&str] = &[$($export,)*];
    };
}

ops! {
    Fail "op_fail",
    Unlisted "op_unlisted",
    MissingRow "op_missing_row",
    GrowJournal "op_grow_journal",
    GrowOutput "op_grow_output",
    NotePlayed "op_note_played",
    Allocate "op_allocate",
    Push "op_push",
    Rank "op_rank",
    Equal "op_equal",
    Pow "op_pow",
    Modulo "op_modulo",
    Show "op_show",
    Styled "op_styled",
    Join "op_join",
    JoinRecipes "op_join_recipes",
    Message "op_message",
    Numeral "op_numeral",
    ChooseLanguage "op_choose_language",
    Translate "op_translate",
    Candidates "op_candidates",
    Position "op_position",
    Characters "op_characters",
    Contains "op_contains",
    Load "op_load",
    Store "op_store",
    Append "op_append",
    FirstKeys "op_first_keys",
    Members "op_members",
    SetTag "op_set_tag",
    Spawn "op_spawn",
    Despawn "op_despawn",
    Put "op_put",
    Enqueue "op_enqueue",
    Schedule "op_schedule",
    Cancel "op_cancel",
    Wake "op_wake",
    Attempt "op_attempt",
    Call "op_call",
    MoreSteps "op_more_steps",
    HasFirstKey "op_has_first_key",
    WakeAll "op_wake_all",
    WakeBetween "op_wake_between",
    ArmAll "op_arm_all",
    Foresee "op_foresee",
    ProfileEnter "op_profile_enter",
    ProfileLeave "op_profile_leave",
    ProfileSpend "op_profile_spend",
    ProfileTotal "op_profile_total",
    ProfileNodes "op_profile_nodes",
    StandBehindWall "op_stand_behind_wall",
    Chance "op_chance",
    Random "op_random",
    Pick "op_pick",
    PickWeighted "op_pick_weighted",
    PickLine "op_pick_line",
}
