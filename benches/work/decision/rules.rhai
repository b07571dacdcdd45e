// Rhai copies an argument, and an array that it loops over, so the state is in flat arrays of the one scope.
const REST = 8;
let site_xs = [2.0, 9.0, 14.0, 5.0, 11.0, 1.0, 7.0, 15.0];
let site_ys = [3.0, 1.0, 8.0, 12.0, 14.0, 9.0, 7.0, 15.0];
let dangers = [1.0, 2.0, 3.0, 9.0, 6.0, 7.0, 0.0, 8.0];
let foods = [4.0, 7.0, 6.0, 9.0, 3.0, 8.0, 1.0, 10.0];
let xs = [];
let ys = [];
let fears = [];
let hungers = [];
for id in 0..1000 {
    xs.push((id % 16).to_float());
    ys.push((id % 13).to_float());
    fears.push((id % 7) / 2.0);
    hungers.push((id % 11).to_float());
}
let home_xs = xs;
let home_ys = ys;
let sum = 0;
let seen = 0;
for round in 0..count / 1000 {
    for id in 0..1000 {
        let x = xs[id];
        let y = ys[id];
        let fear = fears[id];
        let hunger = hungers[id];
        let best = REST;
        let second = REST;
        let best_score = -1000000.0;
        let second_score = best_score;
        for to in 0..REST {
            let score = foods[to] * hunger - dangers[to] * fear - abs(site_xs[to] - x) - abs(site_ys[to] - y);
            if score > best_score {
                second = best;
                second_score = best_score;
                best = to;
                best_score = score;
            } else if score > second_score {
                second = to;
                second_score = score;
            }
        }
        if 4.0 > best_score {
            second = best;
            best = REST;
        } else if 4.0 > second_score {
            second = REST;
        }

        // Reasons count from 1, and 0 is none: far, unsafe, fed and tired.
        let reason = 4;
        let favour = 4.0;
        let change = 1.5;
        let place = 0;
        if best != REST {
            place = best + 1;
            favour = foods[best] * hunger;
            reason = if favour > 0.0 { 3 } else { 0 };
            change = 2.5 - foods[best] / 2.0;
            xs[id] = (home_xs[id] + site_xs[best]) / 2.0;
            ys[id] = (home_ys[id] + site_ys[best]) / 2.0;
        }
        if second != REST {
            let far = abs(site_xs[second] - x) + abs(site_ys[second] - y);
            let danger = dangers[second] * fear;
            if far > favour || danger > favour {
                reason = if danger > far { 2 } else { 1 };
            }
        }
        hunger += change;
        hungers[id] = if hunger < 0.0 { 0.0 } else if hunger > 10.0 { 10.0 } else { hunger };
        sum += (id + place * 1000 + reason * 10000) * (seen % 16 + 1);
        seen += 1;
    }
}
sum.to_float()
