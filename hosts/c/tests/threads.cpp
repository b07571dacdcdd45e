// threads PROBE.wasm: the header as C++, with one pack shared by a world on each thread.

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "expect.h"

using Pack = std::unique_ptr<TagalongPack, decltype(&tagalong_pack_free)>;
using World = std::unique_ptr<TagalongWorld, decltype(&tagalong_world_free)>;

static uint64_t play_a_game(const Pack &pack, const std::string &wrong_name) {
    World world(tagalong_world_new(pack.get(), 7), tagalong_world_free);
    const std::string mistake = R"({"send": ")" + wrong_name + R"("})";
    for (int turn = 0; turn < 500; turn++) {
        EXPECT_ERROR("unknown-event", tagalong_play(world.get(), mistake.c_str()));
        EXPECT(tagalong_play(world.get(), R"({"send": "spin", "args": {"turns": 10}})"));
        EXPECT(tagalong_error_message() == "there is no event called `" + wrong_name + "`");
    }
    EXPECT_ERROR("bad-argument", tagalong_play(world.get(), nullptr));
    uint64_t digest;
    EXPECT(tagalong_digest(world.get(), &digest));
    return digest;
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    const Pack pack(open_pack(arguments[1], nullptr), tagalong_pack_free);
    const uint64_t alone = play_a_game(pack, "dance");
    std::vector<std::thread> threads;
    for (const char *name : {"hop", "skip", "jump", "twirl"}) {
        threads.emplace_back([&, name] { EXPECT(play_a_game(pack, name) == alone); });
    }
    for (auto &thread : threads) thread.join();
}
