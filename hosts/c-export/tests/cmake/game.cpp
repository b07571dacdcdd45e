// Threads share two packs, through their typed bindings and by name. The second is the probe.

#include <string>
#include <thread>
#include <vector>

#include "../../../c/tests/expect.h"
#include "first_bindings.h"
#include "first_pack.h"
#include "second_game_bindings.h"
#include "second_game_pack.h"

static void play(const TagalongPack *first_pack, const TagalongPack *probe_pack, const std::string &wrong_name) {
    FirstGame first;
    ProbeGame probe;
    EXPECT(first_open(&first, first_pack, 7) && probe_open(&probe, probe_pack, 7));
    const std::string mistake = R"({"send": ")" + wrong_name + R"("})";
    for (int turn = 0; turn < 500; turn++) {
        EXPECT_ERROR("unknown-event", tagalong_play(first.world, mistake.c_str()));
        EXPECT(first_send_combat_won(&first) && probe_send_tally(&probe, 2));
        EXPECT(strstr(tagalong_error_message(), wrong_name.c_str()));
    }
    int64_t total;
    EXPECT(probe_get_total(&probe, &total) && total == 1000);
    first_close(&first);
    probe_close(&probe);
}

int main() {
    TagalongPack *first = first_pack_new(nullptr), *probe = second_game_pack_new(nullptr);
    std::vector<std::thread> threads;
    for (const char *name : {"hop", "skip", "jump", "twirl"}) threads.emplace_back(play, first, probe, name);
    for (auto &thread : threads) thread.join();
    tagalong_pack_free(first);
    tagalong_pack_free(probe);
}
