# A designer's edits to hosts/conformance/linked: a member, its row and column, an actor and a line, each put first.
s/^enum role /&bard /
s/^actor mira/actor odo role=bard\n&/
s/^    role  *tank  *healer/& bard\n    bard 20 21 22/
s/^    \(tank\|healer\) .*[0-9]$/& 23/
s/^barks remark { /&line "La la." id=song self=odo; /
