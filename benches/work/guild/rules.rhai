// Rhai copies an argument, and an array that it loops over, so the state is in flat arrays of the one scope.
let owned = [10.0, 3.0, 1.0];
let rates = [0.5, 4.0, 30.0];
let adds = [0.0, 0.0, 5.0];
let percents = [20.0, 0.0, 0.0];
let goals = [500.0, 5000.0, 40000.0, 300000.0, 2000000.0, 9000000.0, 1000000000000.0, 1000000000000000.0];
let bonuses = [10.0, 25.0, 15.0, 40.0, 20.0, 50.0, 100.0, 200.0];
let gold = 0.0;
let earned = 0.0;
let bonus = 0.0;
let unlocked = 0;
let sum = 0;
// The income is kept until something changes it.
let amount = 0.0;
let is_stale = true;
for tick in 0..count {
    if is_stale {
        let base = 0.0;
        let percent = bonus;
        for index in 0..3 {
            base += owned[index] * rates[index] + adds[index];
            percent += percents[index];
        }
        amount = base * (100.0 + percent) / 100.0;
        is_stale = false;
    }
    gold += amount;
    earned += amount;
    if gold < 0.0 { gold = 0.0; }
    if earned < 0.0 { earned = 0.0; }
    // The goals ascend, so only one can be next.
    while unlocked < 8 && earned >= goals[unlocked] {
        bonus += bonuses[unlocked];
        sum += (unlocked + 1) * (unlocked % 16 + 1);
        unlocked += 1;
        is_stale = true;
    }
}
sum + gold.round()
