fn strongest(option, sign) {
    let found = #{ reason: 0, size: 0.0 };
    for (weight, index) in option.weights {
        if weight * sign > found.size {
            found = #{ reason: option.first_reason + index, size: weight * sign };
        }
    }
    found
}

fn decide(sites) {
    let options = [];
    for (site, index) in sites {
        let weights = [-(abs(site.x - this.x) + abs(site.y - this.y)), -site.danger * this.fear, site.food * this.hunger];
        options.push(#{ to: index + 1, first_reason: 1, weights: weights, score: weights[0] + weights[1] + weights[2] });
    }
    options.push(#{ to: 0, first_reason: 4, weights: [4.0], score: 4.0 });
    let best = ();
    let second = ();
    for option in options {
        if best == () || option.score > best.score {
            second = best;
            best = option;
        } else if second == () || option.score > second.score {
            second = option;
        }
    }
    let change = 1.5;
    if best.to > 0 {
        let site = sites[best.to - 1];
        this.x = (this.x + site.x) / 2.0;
        this.y = (this.y + site.y) / 2.0;
        change = 2.5 - site.food / 2.0;
    }
    this.hunger = max(0.0, min(10.0, this.hunger + change));
    let in_favour = strongest(best, 1.0);
    let against = strongest(second, -1.0);
    #{ to: best.to, reason: if against.size > in_favour.size { against.reason } else { in_favour.reason } }
}

let sites = [
    #{ x: 2.0, y: 3.0, danger: 1.0, food: 4.0 },
    #{ x: 9.0, y: 1.0, danger: 2.0, food: 7.0 },
    #{ x: 14.0, y: 8.0, danger: 3.0, food: 6.0 },
    #{ x: 5.0, y: 12.0, danger: 9.0, food: 9.0 },
    #{ x: 11.0, y: 14.0, danger: 6.0, food: 3.0 },
    #{ x: 1.0, y: 9.0, danger: 7.0, food: 8.0 },
    #{ x: 7.0, y: 7.0, danger: 0.0, food: 1.0 },
    #{ x: 15.0, y: 15.0, danger: 8.0, food: 10.0 },
];
let actors = [];
for id in 0..1000 {
    actors.push(#{ x: (id % 16).to_float(), y: (id % 13).to_float(), fear: (id % 7) / 2.0, hunger: (id % 11).to_float() });
}
let sum = 0;
let seen = 0;
for round in 0..count / 1000 {
    for id in 0..1000 {
        let outcome = actors[id].decide(sites);
        sum += (id + outcome.to * 1000 + outcome.reason * 10000) * (seen % 16 + 1);
        seen += 1;
    }
}
sum.to_float()
