fn income() {
    let base = 0.0;
    let add = 0.0;
    let percent = 0.0;
    for building in this.buildings {
        base += building.owned * building.rate;
    }
    for member in this.hall {
        add += member.add;
        percent += member.percent;
    }
    for unlock in this.unlocks {
        if unlock.is_earned {
            percent += unlock.percent;
        }
    }
    (base + add) * (100.0 + percent) / 100.0
}

fn tick() {
    let outcomes = [];
    let amount = this.income();
    this.gold = max(0.0, this.gold + amount);
    this.earned = max(0.0, this.earned + amount);
    for id in 0..this.unlocks.len() {
        if !this.unlocks[id].is_earned && this.earned >= this.unlocks[id].goal {
            this.unlocks[id].is_earned = true;
            outcomes.push(#{ name: "unlocked", id: id });
        }
    }
    outcomes
}

let guild = #{
    gold: 0.0,
    earned: 0.0,
    buildings: [#{ owned: 10, rate: 0.5 }, #{ owned: 3, rate: 4.0 }, #{ owned: 1, rate: 30.0 }],
    hall: [#{ add: 0.0, percent: 20.0 }, #{ add: 0.0, percent: 0.0 }, #{ add: 5.0, percent: 0.0 }],
    unlocks: [
        #{ goal: 500.0, percent: 10.0, is_earned: false },
        #{ goal: 5000.0, percent: 25.0, is_earned: false },
        #{ goal: 40000.0, percent: 15.0, is_earned: false },
        #{ goal: 300000.0, percent: 40.0, is_earned: false },
        #{ goal: 2000000.0, percent: 20.0, is_earned: false },
        #{ goal: 9000000.0, percent: 50.0, is_earned: false },
        #{ goal: 1000000000000.0, percent: 100.0, is_earned: false },
        #{ goal: 1000000000000000.0, percent: 200.0, is_earned: false },
    ],
};
let sum = 0;
let seen = 0;
for index in 0..count {
    for outcome in guild.tick() {
        sum += (outcome.id + 1) * (seen % 16 + 1);
        seen += 1;
    }
}
sum + guild.gold.round()
