# Moves every id of awkward.kdl, and adds and reorders fields. The examples must not notice.
s/^enum role /tag early-tag\nactor early\nstat (int)early-stat\nevent early-event\noutcome early-outcome\ndef (int)early-bird "1"\n&bard /
s/^record spot (number)x (number)y/record spot (text)note (number)y (spot-kind...)kinds (number)x\nenum spot-kind a/
s/^outcome summoned /&(parcel?)with /
s/^action heal /&(text?)how /
s/^def (int)digits .*type /def (int)digits (int)type (int)max_hp (int)max-hp /
