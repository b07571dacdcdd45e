-- The rules of `packs/fantasy`, for every event that its playstyles send. `campaigns` and `ids` come from the harness.
local campaigns, ids = campaigns, ids
local floor, min, max = math.floor, math.min, math.max
local PARTY_SIZE, STARTING_MORALE, DEPARTURE_MORALE, MAX_HP = 3, 60, 10, 20

local cast = {
  player = { name = "You", zone = "tavern", tags = {} },
  mira = {
    name = "Mira", zone = "tavern", role = "fighter", loyalty = "allied", faction = "crown",
    tags = { recruitable = true, intimidation_backup = true },
    appalled = "Mira says she has served a captain like you before.",
  },
  kael = {
    name = "Kael", zone = "tavern", role = "diplomat", loyalty = "wavering", faction = "crown",
    tags = { recruitable = true, faction_route = true, witness_calming = true },
    appalled = "Kael asks, very quietly, what your word is worth.",
  },
  osk = {
    name = "Osk", zone = "tavern", role = "healer", faction = "cloister",
    tags = { companion_ready = true, medical_support = true },
  },
  vesna = {
    name = "Vesna", zone = "tavern", role = "smuggler", loyalty = "hostile", faction = "river-guild",
    tags = { recruitable = true, smuggling_contact = true, trade_advantage = true },
  },
  wren = {
    name = "Wren", zone = "marsh", loyalty = "compromised",
    tags = { recruitable = true, tracker = true, rumor_suppression = true },
  },
  aldous = {
    name = "Aldous", zone = "abbey", faction = "cloister",
    tags = { companion_ready = true, sage = true, scholarly_insight = true, medical_support = true },
  },
  brannoch = { name = "Brannoch", zone = "tavern", tags = {} },
}

local function by_role(fighter, scout, healer, diplomat, smuggler, scholar)
  return {
    fighter = fighter, scout = scout, healer = healer, diplomat = diplomat, smuggler = smuggler, scholar = scholar,
  }
end

local reactions = {
  ["leverage-sabotage"] = by_role(0, 2, -3, -5, 3, -2),
  ["leverage-diplomacy"] = by_role(-1, 0, 2, 5, 0, 3),
  ["leverage-rumor"] = by_role(-1, 1, -1, 0, 3, 0),
  ["leverage-social"] = by_role(0, 0, 1, 2, 1, 1),
  ["combat-won"] = by_role(3, 1, -1, 0, 0, 0),
  ["combat-lost"] = by_role(-2, -2, -1, -3, -3, -2),
  ["betrayal-witnessed"] = by_role(-5, -3, -5, -8, -2, -5),
  ["district-grim"] = by_role(-1, -1, -2, -2, 0, -1),
  ["district-prosperous"] = by_role(1, 0, 1, 2, 2, 1),
  ["obligation-betrayed"] = by_role(-8, -5, -8, -10, -3, -5),
  ["pressure-resolved-well"] = by_role(2, 1, 2, 3, 1, 2),
  ["pressure-resolved-badly"] = by_role(-2, -2, -3, -3, -1, -2),
  ["item-faction-recognized"] = by_role(1, 0, 0, 2, 0, 1),
  ["item-stolen-recognized"] = by_role(-1, 1, -2, -3, 2, -1),
  ["item-cursed-recognized"] = by_role(-2, -1, -5, -2, -1, 1),
  ["item-trophy-recognized"] = by_role(3, 1, -1, 0, 1, 2),
}

local gestures = by_role({
  appalled = "drives a blade into the dirt and walks off",
  displeased = "tightens a strap that was already tight",
  pleased = "gives one short nod",
  delighted = "laughs and thumps your shoulder",
}, {
  appalled = "takes the far watch, and stays there",
  displeased = "glances back along the road",
  pleased = "whistles two soft notes",
  delighted = "runs ahead, grinning",
}, {
  appalled = "stares at you as at a wound gone bad",
  displeased = "counts the bandages in silence",
  pleased = "hums over the herb satchel",
  delighted = "clasps both your hands",
}, {
  appalled = "turns pale and will not meet your eye",
  displeased = "smiles with great effort",
  pleased = "offers a small bow",
  delighted = "is already composing the toast",
}, {
  appalled = "starts counting the exits",
  displeased = "mutters about bad business",
  pleased = "walks a coin across four knuckles",
  delighted = "winks and stands the next round",
}, {
  appalled = "shuts the journal with a crack",
  displeased = "strikes out a line of notes",
  pleased = "makes a note in the margin",
  delighted = "fills a page without looking up",
})

local significance = {
  ["companion-joined"] = 0.6,
  ["companion-departed"] = 0.7,
  ["companion-betrayed"] = 0.9,
  ["companion-saved-player"] = 0.8,
  ["companion-died"] = 1,
}

local partings = {
  ["low-morale"] = { moment = "companion-departed", words = "lost heart and left" },
  betrayal = { moment = "companion-betrayed", words = "betrayed you" },
  death = { moment = "companion-died", words = "died" },
}

local outcome_ids, trigger_ids = ids.outcome, ids["approval-trigger"]
local actors, player, party, funds, reputation, notoriety, news, sum, seen
-- `gestured`, like a companion's `spoke`, is the roll on which that line was used.
local hint_dice, rumor_dice, blow_dice, gestured

local function report(outcome, a, b, c)
  sum, seen = sum + (outcome_ids[outcome] + a * 7 + b * 101 + c * 1009) * (seen % 16 + 1), seen + 1
end

local function refuse(event, reason)
  report("refused", ids["refused-event"][event], ids["refused-reason"][reason], 0)
end

-- In place of `math.random()`: the harness has worked out the fractions that Tagalong will roll.
local function roll(dice)
  dice.count = dice.count + 1
  return dice.fractions[dice.count]
end

local function new_dice(fractions)
  return { count = 0, fractions = fractions }
end

local function remember(moment, actor)
  report("chronicle", ids.moment[moment], actor.id, floor(significance[moment] * 1000 + 0.5))
end

local function party_has(ability, faction)
  for index = 1, #party do
    local companion = party[index]
    if companion.tags[ability] and not companion.away and (not faction or companion.faction == faction) then
      return true
    end
  end
  return false
end

local function parting_cause(companion)
  if companion.hp == 0 then
    return "death"
  elseif companion.morale <= DEPARTURE_MORALE then
    return companion.loyalty == "hostile" and "betrayal" or companion.loyalty == "wavering" and "low-morale"
  end
end

local function part_ways()
  local index, gone = 1, {}
  while party[index] do
    local cause = parting_cause(party[index])
    if cause then
      local companion = table.remove(party, index)
      companion.in_party, gone[#gone + 1] = false, companion
      report("left", companion.id, ids.parting[cause], 0)
    else
      index = index + 1
    end
  end
  for _, companion in ipairs(gone) do
    local parting = partings[parting_cause(companion)]
    remember(parting.moment, companion)
    news[#news + 1] = companion.name .. " " .. parting.words .. "."
  end
end

-- A personal line takes turns with the role's gesture: the one that is unused, or else the one not said last.
local function hint(companion, delta)
  local feeling = delta >= 3 and "delighted" or delta > 0 and "pleased" or delta > -5 and "displeased" or "appalled"
  local fraction, is_personal = roll(hint_dice), false
  if feeling == "appalled" and companion.appalled then
    local spoke = companion.spoke
    if gestured and spoke then
      is_personal, gestured, companion.spoke = gestured > spoke, false, false
    elseif gestured or spoke then
      is_personal = not spoke
    else
      is_personal = fraction >= 0.5
    end
  end
  if is_personal then
    companion.spoke = hint_dice.count
    return companion.appalled
  end
  gestured = hint_dice.count
  return companion.name .. " " .. gestures[companion.party_role][feeling] .. "."
end

-- `meanwhile` is another rule on the same event, which runs before the hints.
local function react(trigger, meanwhile)
  local row, is_anyone_leaving = reactions[trigger], false
  for index = 1, #party do
    local companion = party[index]
    local delta = row[companion.party_role]
    if delta ~= 0 and not companion.away then
      companion.morale = max(0, min(100, companion.morale + delta))
      report("approval", companion.id, trigger_ids[trigger], delta)
      is_anyone_leaving = is_anyone_leaving or parting_cause(companion)
    end
  end
  if meanwhile then
    meanwhile()
  end
  for index = 1, #party do
    local companion = party[index]
    local delta = row[companion.party_role]
    if delta ~= 0 and not companion.away then
      report("hint", companion.id, #hint(companion, delta), 0)
    end
  end
  if is_anyone_leaving then
    part_ways()
  end
end

local function recover()
  local gain = min(party_has("medical_support") and 3 or 1, player.max_hp - player.hp)
  if player.hp > 0 and gain > 0 then
    player.hp = player.hp + gain
    report("recovered", gain, 0, 0)
  end
end

local function pay(event, cost)
  if funds < cost then
    refuse(event, "cannot-afford")
    return false
  end
  funds = funds - cost
  report("paid", cost, 0, 0)
  return true
end

local function role_from(tags)
  return tags.soldier and "fighter" or tags.tracker and "scout" or tags.medic and "healer"
    or tags.envoy and "diplomat" or tags.fence and "smuggler" or tags.sage and "scholar" or "scout"
end

local handlers = {}

for trigger in pairs(reactions) do
  local meanwhile = (trigger == "combat-won" or trigger == "combat-lost") and recover
  handlers[trigger] = function()
    react(trigger, meanwhile)
  end
end

function handlers.recruit(who, role)
  local actor = actors[who]
  local objection = actor.hp <= 0 and "dead"
    or actor.zone ~= player.zone and "not-here"
    or not (actor.tags.recruitable or actor.tags.companion_ready) and "not-recruitable"
    or actor.in_party and "already-in-party"
    or #party >= PARTY_SIZE and "party-full"
  if objection then
    return refuse("recruit", objection)
  end
  party[#party + 1] = actor
  actor.in_party, actor.morale, actor.away = true, STARTING_MORALE, false
  actor.party_role = role or actor.role or role_from(actor.tags)
  report("joined", actor.id, ids.role[actor.party_role], 0)
  remember("companion-joined", actor)
  news[#news + 1] = actor.name .. " joined."
end

function handlers.travel(to)
  player.zone = to
  for index = 1, #party do
    if not party[index].away then
      party[index].zone = to
    end
  end
end

function handlers.sabotage()
  if pay("sabotage", party_has("intimidation_backup") and 3 or 4) then
    react("leverage-sabotage")
  end
end

handlers["spread-rumor"] = function()
  if pay("spread-rumor", party_has("smuggling_contact") and 1 or 2) then
    react("leverage-rumor")
  end
end

function handlers.socialize()
  if pay("socialize", party_has("smuggling_contact") and 1 or 2) then
    react("leverage-social")
  end
end

function handlers.negotiate(faction)
  if pay("negotiate", 3) then
    local gain = party_has("faction_route", faction) and 15 or 5
    reputation[faction] = reputation[faction] + gain
    report("reputation-gained", ids.faction[faction], gain, 0)
    react("leverage-diplomacy")
  end
end

function handlers.sell(worth)
  if worth <= 0 then
    return refuse("sell", "worthless")
  end
  local gain = party_has("trade_advantage") and worth + 1 or worth
  funds = funds + gain
  report("earned", gain, 0, 0)
end

handlers["bad-rumor"] = function()
  if roll(rumor_dice) < (party_has("rumor_suppression") and 0.3 or 0) then
    return report("rumor-buried", 0, 0, 0)
  end
  local listeners = floor(10 * (party_has("witness_calming") and 0.7 or 1) + 0.5)
  notoriety = notoriety + listeners
  report("rumor-heard", listeners, 0, 0)
end

local function protector()
  for index = 1, #party do
    local companion = party[index]
    if companion.party_role == "fighter" and not companion.away and companion.hp > 0
      and companion.zone == player.zone then
      return companion
    end
  end
end

handlers["attack-player"] = function(damage)
  if damage <= 0 then
    return refuse("attack-player", "harmless")
  end
  local shield = protector()
  if shield and roll(blow_dice) < 0.3 then
    shield.hp = max(0, shield.hp - damage)
    report("saved-player", shield.id, damage, 0)
    remember("companion-saved-player", shield)
    if shield.hp == 0 then
      part_ways()
    end
  else
    player.hp = max(0, player.hp - damage)
    report("player-hurt", damage, 0, 0)
  end
end

handlers["set hp"] = function(who, hp)
  local actor = actors[who]
  actor.hp = max(0, min(actor.max_hp, hp))
  if actor.hp == 0 then
    part_ways()
  end
end

local function start(rolls)
  actors = {}
  for who, sheet in pairs(cast) do
    actors[who] = {
      id = ids.actor[who], name = sheet.name, zone = sheet.zone, role = sheet.role, faction = sheet.faction,
      loyalty = sheet.loyalty or "favorable", tags = sheet.tags, hp = MAX_HP, max_hp = MAX_HP,
      in_party = false, party_role = false, morale = STARTING_MORALE, away = false,
      appalled = sheet.appalled or false, spoke = false,
    }
  end
  player, party, funds, notoriety, news = actors.player, {}, 20, 0, {}
  reputation = { crown = 0, ["river-guild"] = 0, cloister = 0 }
  hint_dice, rumor_dice, blow_dice = new_dice(rolls.hints), new_dice(rolls.rumors), new_dice(rolls.blows)
  gestured = false
end

-- Plays every campaign, each from a new game.
function play()
  sum, seen = 0, 0
  for _, campaign in ipairs(campaigns) do
    start(campaign.rolls)
    local events, firsts, seconds = campaign.stream.events, campaign.stream.firsts, campaign.stream.seconds
    for index = 1, #events do
      handlers[events[index]](firsts[index], seconds[index])
    end
  end
  return sum
end
