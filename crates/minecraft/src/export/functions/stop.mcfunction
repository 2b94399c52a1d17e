# Run this as a player: the cue's steps that have not begun are dropped.
execute if score @s @NS@.age.@ROW@ matches 0.. run function @NS@:_/cue/@ROW@/end
scoreboard players set #word @NS@.work 0
function @NS@:_/set/@ROW@
