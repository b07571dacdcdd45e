// `reactions`, `trigger_ids` and `events` come from the harness. Rhai copies an argument, and an array that it loops
// over, so the state is in variables of the one scope, and no map is looped over or passed.
let roles = ["fighter", "healer", "diplomat"];
let morales = [60, 60, 60];
let party = [0, 1, 2];
let sum = 0;
let seen = 0;
for index in 0..count {
    let event = events[index];
    if event == "regroup" {
        for who in 0..3 {
            if who !in party {
                morales[who] = 60;
                party.push(who);
            }
        }
        continue;
    }
    let is_anyone_leaving = false;
    for who in party {
        let delta = reactions[event][roles[who]];
        if delta != 0 {
            let morale = morales[who] + delta;
            if morale > 100 {
                morale = 100;
            } else if morale <= 10 {
                morale = max(0, morale);
                is_anyone_leaving = true;
            }
            morales[who] = morale;
            sum += (who * 1000 + trigger_ids[event] * 30 + delta) * (seen % 16 + 1);
            seen += 1;
        }
    }
    if is_anyone_leaving {
        let staying = [];
        for who in party {
            if morales[who] > 10 {
                staying.push(who);
            } else {
                sum += (9000 + who) * (seen % 16 + 1);
                seen += 1;
            }
        }
        party = staying;
    }
}
sum.to_float()
