// `reactions`, `trigger_ids` and `events` come from the harness.
fn send(event) {
    let outcomes = [];
    if event == "regroup" {
        for id in 0..3 {
            if id !in this.party {
                this.roster[id].morale = 60;
                this.party.push(id);
            }
        }
        return outcomes;
    }
    for id in this.party {
        let delta = this.reactions[event][this.roster[id].role];
        if delta != 0 {
            this.roster[id].morale = max(0, min(100, this.roster[id].morale + delta));
            outcomes.push(#{ name: "approval", who: id, trigger: event, delta: delta });
        }
    }
    let index = 0;
    while index < this.party.len() {
        if this.roster[this.party[index]].morale <= 10 {
            outcomes.push(#{ name: "left", who: this.party.remove(index) });
        } else {
            index += 1;
        }
    }
    outcomes
}

let roster = [#{ role: "fighter", morale: 60 }, #{ role: "healer", morale: 60 }, #{ role: "diplomat", morale: 60 }];
let game = #{ roster: roster, party: [0, 1, 2], reactions: reactions };
let sum = 0;
let seen = 0;
for index in 0..count {
    for outcome in game.send(events[index]) {
        let code = if outcome.name == "left" {
            9000 + outcome.who
        } else {
            outcome.who * 1000 + trigger_ids[outcome.trigger] * 30 + outcome.delta
        };
        sum += code * (seen % 16 + 1);
        seen += 1;
    }
}
sum.to_float()
