# Takes from hosts/conformance/linked one of each thing that its bindings use.
s/mira/myra/
s/healer/medic/
/^stat (actor?)friend/d
s/^event greet (actor)who/& (int)times/
s/^def (int)warmth-of/def (number)warmth-of/
s/greeted/welcomed/
